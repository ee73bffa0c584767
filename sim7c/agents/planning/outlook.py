"""The chance to win when successes of one action are all that is missing, by how many and by the size of the deck.

It goes by the odds of a full deck, as a player's feel for the end would. agents/counting.py looks one draw ahead of
it with the cards that are really left.
"""

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import COUNTED_DRAWS, DRAWS, NEEDS, OUTLOOK_DECKS, OUTLOOK_STEPS, Ending
from sim7c.agents.planning.odds import Odds
from sim7c.tables.layout import ActionRecord

_SWEEPS = 300
_SETTLED = 1e-5


def outlook(odds: Odds, printed: ActionRecord, ending: Ending, steps: int) -> list[float]:
    """[successes missing, cards in the deck], flattened, for an action that must succeed `steps` times."""
    steps = min(steps, OUTLOOK_STEPS - 1)
    largest = min(odds.cards, OUTLOOK_DECKS - 1)
    decks = np.arange(largest + 1)[:, None]
    draws = np.arange(printed.cost, printed.cost + (1 if printed.locked else COUNTED_DRAWS))[None, :]
    left, beyond = np.maximum(decks - draws, 0), np.maximum(draws - decks, 0)
    row = min(printed.need, NEEDS - 1) * DRAWS + draws
    from_pile = beyond / np.maximum(draws, 1)  # cards that are survived there are no Curse cards
    miss = (1 - from_pile) * np.array(odds.misses)[row] + from_pile * np.array(odds.survived_misses)[row]
    alive = _survival(odds, beyond)
    succeeds = alive * (1 - miss)
    fails = alive * miss * _survival(odds, np.maximum(ending.discarded - left, 0))
    after_success, after_failure = np.minimum(left + ending.recovered, largest), np.maximum(left - ending.discarded, 0)
    chances = np.zeros((steps + 1, largest + 1))
    chances[0] = 1
    set_back = np.minimum(np.arange(1, steps + 1) + ending.setback, steps)
    for _ in range(_SWEEPS):
        better = (succeeds * chances[:-1][:, after_success] + fails * chances[set_back][:, after_failure]).max(axis=2)
        change, chances[1:] = np.abs(better - chances[1:]).max(), better
        if change < _SETTLED:
            break
    whole = np.pad(chances, ((0, OUTLOOK_STEPS - 1 - steps), (0, OUTLOOK_DECKS - 1 - largest)), mode="edge")
    return list(map(float, whole.round(7).ravel()))


def _survival(odds: Odds, drawn: NDArray[np.int64]) -> NDArray[np.float64]:
    """The chance of no Curse card among so many cards of the pile."""
    taken = np.arange(odds.cards)
    chances = np.cumprod(np.append(1, np.maximum(odds.cards - odds.curses - taken, 0) / (odds.cards - taken)))
    survived: NDArray[np.float64] = chances[np.minimum(drawn, odds.cards)]
    return survived
