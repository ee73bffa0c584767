"""The agent's own random stream, and the `random` agent."""

from sim7c.agents.plan import Mind
from sim7c.kernel.choices import CONCEDE, Move, move_of
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.legal import list_choices
from sim7c.kernel.machine import lowest_bit, mix
from sim7c.kernel.rng import below
from sim7c.kernel.state import Game, Step

_HALF = 1 << 30


@kernel
def roll(mind: Mind) -> int:
    mind.rolls += 1
    return mix(mind.key, mind.rolls)


@kernel
def happens(mind: Mind, chance: float) -> bool:
    return below(roll(mind), _HALF) < chance * _HALF


@rare
def any_choice(game: Game, mind: Mind) -> int:
    """Any legal choice. So that games get somewhere, each larger draw is half as likely, and items are let go less."""
    choices = mind.choices
    list_choices(game, choices)
    if choices.count == 0:
        return CONCEDE
    if game.step == Step.DRAW:
        return choices.entries[lowest_bit(roll(mind) | 1 << 62) % choices.count]
    choice = choices.entries[below(roll(mind), choices.count)]
    if move_of(choice) == Move.DROP or move_of(choice) == Move.TRADE:
        choice = choices.entries[below(roll(mind), choices.count)]
    return choice
