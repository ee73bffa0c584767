"""The agent's own random stream, and the `random` agent."""

from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import lowest_bit, mix
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.choices import CONCEDE, MoveKind, move_of
from sim7c.kernel.legal import list_choices
from sim7c.kernel.rng import below
from sim7c.kernel.state import GameState, GameStep

_HALF = 1 << 30


@kernel
def roll(agent: AgentState) -> int:
    agent.rolls += 1
    return mix(agent.key, agent.rolls)


@kernel
def hunch(agent: AgentState, key: int, occasion: int) -> float:
    """Return a random number from 0 to 1 that is the same whenever it is asked for with this key and occasion."""
    return below(mix(mix(agent.key, -1 - key), occasion), _HALF) / _HALF


@kernel
def happens(agent: AgentState, chance: float) -> bool:
    return below(roll(agent), _HALF) < chance * _HALF


@rare
def any_choice(game: GameState, agent: AgentState) -> int:
    """Return a random legal choice. So that games get somewhere, large draws, drops and trades are less likely."""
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
