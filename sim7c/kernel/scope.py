"""Decides which characters a lasting effect applies to, and which characters are forbidden to take an action."""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.conditions import holds
from sim7c.kernel.lasting import NARROWED, covers
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Ongoing


@rare
def _limited_effect_reaches(game: GameState, index: int, seats: int, site: int) -> bool:
    """Return whether a lasting effect that is limited by a condition or to an area applies.

    The effect is `game.lasting[index]`, and it must apply at `site` to a character in the bit mask `seats`.
    """
    entry = game.lasting[index]
    condition = game.tables.modifiers[entry.modifier].condition
    if not entry.seats & seats or not covers(game, index, site):
        return False
    return condition == 0 or holds(game, condition, seats, site, entry.seats & seats)


@kernel
def reaches(game: GameState, index: int, seats: int, site: int) -> bool:
    """Return whether the effect `game.lasting[index]` applies at `site` to any character in the bit mask `seats`."""
    entry = game.lasting[index]
    if unlikely(entry.site == NARROWED):
        return _limited_effect_reaches(game, index, seats, site)
    return (entry.seats & seats != 0) & ((entry.site == 0) | (entry.site == site))


@rare
def forbidden_seats(game: GameState, action: int, site: int, seats: int) -> int:
    """Return a bit mask of the characters in `seats` whom a lasting effect forbids to take or join an action."""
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
    """Return a bit mask of the characters in `seats` whom no lasting effect forbids to take an action."""
    if unlikely(game.tables.actions[action].type_bit & game.forbidden != 0):
        return seats & ~forbidden_seats(game, action, site, seats)
    return seats
