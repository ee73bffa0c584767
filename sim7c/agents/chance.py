"""The agent's own stream of random numbers, and the random choices that the `random` agent makes."""

from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import lowest_bit, mix
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.choices import CONCEDE, MoveKind, move_of
from sim7c.kernel.legal import list_choices
from sim7c.kernel.rng import below
from sim7c.kernel.state import GameState, GameStep

_RESOLUTION = 1 << 30  # A random event is decided by generating a random integer below this number.


@kernel
def roll(agent: AgentState) -> int:
    """Return the next random integer from the agent's own stream."""
    agent.rolls += 1
    return mix(agent.key, agent.rolls)


@kernel
def repeatable_random(agent: AgentState, key: int, occasion: int) -> float:
    """Return a random number from 0 to 1 that stays the same within a game for the same `key` and `occasion`."""
    return below(mix(mix(agent.key, -1 - key), occasion), _RESOLUTION) / _RESOLUTION


@kernel
def happens(agent: AgentState, chance: float) -> bool:
    """Return True with probability `chance`, using the agent's own random stream."""
    return below(roll(agent), _RESOLUTION) < chance * _RESOLUTION


@rare
def any_choice(game: GameState, agent: AgentState) -> int:
    """Return a random legal choice, or CONCEDE if there is none.

    Large draws, dropping items and trading are made less likely, so that random games still make progress.
    """
    choices = agent.choices
    list_choices(game, choices)
    if choices.count == 0:
        return CONCEDE
    if game.step == GameStep.DRAW:
        return choices.entries[lowest_bit(roll(agent) | 1 << 62) % choices.count]
    choice = choices.entries[below(roll(agent), choices.count)]
    if move_of(choice) == MoveKind.DROP or move_of(choice) == MoveKind.TRADE:
        choice = choices.entries[below(roll(agent), choices.count)]
    return choice
