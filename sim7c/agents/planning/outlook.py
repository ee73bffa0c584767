"""The chance to win once only the curse's final action remains, by the successes still needed and the deck size.

The chances are found by value iteration with the odds of a full deck. During play, agents/counting.py looks one draw
ahead with the cards that are really left, and uses this table for what follows.
"""

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import COUNTED_DRAWS, DRAWS, NEEDS, OUTLOOK_DECKS, OUTLOOK_STEPS, Ending
from sim7c.agents.planning.odds import FullDeckOdds
from sim7c.tables.layout import ActionRecord

_MAX_ITERATIONS = 300
_TOLERANCE = 1e-5


def outlook(odds: FullDeckOdds, printed: ActionRecord, ending: Ending, steps: int) -> list[float]:
    """Return the chance to win, flattened from [successes still needed, cards in the deck].

    The game is won once the action `printed` has succeeded `steps` times. `ending` gives the side effects of each
    attempt.
    """
    steps = min(steps, OUTLOOK_STEPS - 1)
    largest = min(odds.cards, OUTLOOK_DECKS - 1)
    decks = np.arange(largest + 1)[:, None]
    draws = np.arange(printed.cost, printed.cost + (1 if printed.locked else COUNTED_DRAWS))[None, :]
    left, beyond = np.maximum(decks - draws, 0), np.maximum(draws - decks, 0)
    row = min(printed.need, NEEDS - 1) * DRAWS + draws
    # A party that survives a draw from the discard pile has drawn no Curse card from it, which improves its odds.
    from_pile = beyond / np.maximum(draws, 1)
    miss = (1 - from_pile) * np.array(odds.misses)[row] + from_pile * np.array(odds.survived_misses())[row]
    alive = _survival(odds, beyond)
    succeeds = alive * (1 - miss)
    fails = alive * miss * _survival(odds, np.maximum(ending.discarded - left, 0))
    after_success, after_failure = np.minimum(left + ending.recovered, largest), np.maximum(left - ending.discarded, 0)
    chances = np.zeros((steps + 1, largest + 1))
    chances[0] = 1
    set_back = np.minimum(np.arange(1, steps + 1) + ending.setback, steps)
    for _ in range(_MAX_ITERATIONS):
        better = (succeeds * chances[:-1][:, after_success] + fails * chances[set_back][:, after_failure]).max(axis=2)
        change, chances[1:] = np.abs(better - chances[1:]).max(), better
        if change < _TOLERANCE:
            break
    whole = np.pad(chances, ((0, OUTLOOK_STEPS - 1 - steps), (0, OUTLOOK_DECKS - 1 - largest)), mode="edge")
    return list(map(float, whole.round(7).ravel()))


def _survival(odds: FullDeckOdds, drawn: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the chance that none of `drawn` cards taken from the discard pile is a Curse card."""
    taken = np.arange(odds.cards)
    chances = np.cumprod(np.append(1, np.maximum(odds.cards - odds.curses - taken, 0) / (odds.cards - taken)))
    return np.take(chances, np.minimum(drawn, odds.cards))
