"""The agent's own random stream, and the `random` agent."""

from sim7c.agents.plan import AgentState
from sim7c.compiler.intrinsics import lowest_bit, mix
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.choices import CONCEDE, Move, move_of
from sim7c.kernel.legal import list_choices
from sim7c.kernel.rng import below
from sim7c.kernel.state import Game, Step

_HALF = 1 << 30


@kernel
def roll(agent: AgentState) -> int:
    agent.rolls += 1
    return mix(agent.key, agent.rolls)


@kernel
def happens(agent: AgentState, chance: float) -> bool:
    return below(roll(agent), _HALF) < chance * _HALF


@rare
def any_choice(game: Game, agent: AgentState) -> int:
    """Any legal choice. So that games get somewhere, each larger draw is half as likely, and items are let go less."""
    choices = agent.choices
    list_choices(game, choices)
    if choices.count == 0:
        return CONCEDE
    if game.step == Step.DRAW:
        return choices.entries[lowest_bit(roll(agent) | 1 << 62) % choices.count]
    choice = choices.entries[below(roll(agent), choices.count)]
    if move_of(choice) == Move.DROP or move_of(choice) == Move.TRADE:
        choice = choices.entries[below(roll(agent), choices.count)]
    return choice
