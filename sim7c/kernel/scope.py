"""Whom a lasting effect reaches, and whom it forbids an action."""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.conditions import holds
from sim7c.kernel.lasting import NARROWED, covers
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Ongoing


@rare
def _reaches_narrowly(game: GameState, index: int, seats: int, site: int) -> bool:
    """As `reaches`, for an effect that has a condition or an area."""
    entry = game.lasting[index]
    condition = game.tables.modifiers[entry.modifier].condition
    if not entry.seats & seats or not covers(game, index, site):
        return False
    return condition == 0 or holds(game, condition, seats, site, entry.seats & seats)


@kernel
def reaches(game: GameState, index: int, seats: int, site: int) -> bool:
    """Whether an effect in play serves any of these characters, on this terrain."""
    entry = game.lasting[index]
    if unlikely(entry.site == NARROWED):
        return _reaches_narrowly(game, index, seats, site)
    return (entry.seats & seats != 0) & ((entry.site == 0) | (entry.site == site))


@rare
def forbidden_seats(game: GameState, action: int, site: int, seats: int) -> int:
    """Return those of these seats that a lasting effect forbids to take this action or to help with it."""
    forbidden = 0
    for index in range(game.lasting_count):
        effect = game.tables.modifiers[game.lasting[index].modifier]
        if effect.ongoing == Ongoing.FORBIDS and effect.concerns & game.tables.actions[action].type_bit:
            for seat in range(game.seats):
                if seats >> seat & 1 and reaches(game, index, 1 << seat, site):
                    forbidden |= 1 << seat
    return forbidden


@kernel
def allowed_seats(game: GameState, action: int, site: int, seats: int) -> int:
    """Return those of these seats that are not forbidden this action."""
    if unlikely(game.tables.actions[action].type_bit & game.forbidden != 0):
        return seats & ~forbidden_seats(game, action, site, seats)
    return seats
