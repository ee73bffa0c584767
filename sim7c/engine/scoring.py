"""A game's score: an unbiased estimate of its chance of a win, with less variance than the win itself.

A draw from the discard pile ends the game with a chance that is known exactly. So a game that such a draw has ended is
played on, in a copy, as if the draw had shown no Curse card. If it is then won, it scores the chance of coming through
all its draws from the pile. A loss that a revival covers is played as it falls; only the last life is treated so.

Once that chance is below `_THRESHOLD`, the game goes on only with a probability in proportion to it, and then scores
the threshold (Russian roulette). That keeps the estimate unbiased and saves playing games that could add little.
"""

from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import copy, mix
from sim7c.compiler.jit import kernel
from sim7c.engine.lookahead import RolloutState, play_on
from sim7c.engine.units import SURE
from sim7c.kernel.deck import survive_pile
from sim7c.kernel.state import GameState, Outcome

_THRESHOLD = 0.2
_ROULETTE = -1  # the place in the deck's stream; the actions use those from 0 up


@kernel
def _lost_to_the_pile(game: GameState) -> bool:
    return game.outcome == Outcome.LOST_DRAW or game.outcome == Outcome.LOST_DISCARD


@kernel
def score(game: GameState, agent: AgentState, rollout: RolloutState) -> int:
    """Return the score of a game that has ended, from 0 to SURE. The game itself is left as it is."""
    luck = (mix(game.deck_key, _ROULETTE) >> 10) / (1 << 53)
    least = luck * _THRESHOLD
    ended = game
    if _lost_to_the_pile(game) and game.survival > least:
        ended = rollout.game
        copy(ended, game)
        copy(rollout.agent, agent)
        while _lost_to_the_pile(ended) and ended.survival > least:
            survive_pile(ended)
            play_on(ended, rollout.agent, rollout)
    if ended.outcome != Outcome.WON or ended.survival <= least:
        return 0
    return int(max(ended.survival, _THRESHOLD) * SURE + 0.5)
