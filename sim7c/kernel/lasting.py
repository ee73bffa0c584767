"""The lasting effects in play, in one list, so that those which bear on an action are found in a few vector steps."""

from sim7c import limits
from sim7c.kernel.jit import kernel
from sim7c.kernel.machine import LANES, copy, equal, lowest_bit
from sim7c.kernel.state import Game

EVERY_SEAT = (1 << limits.PLAYERS) - 1
NO_DIE = -1


@kernel
def enlist(game: Game, card: int, seats: int, site: int, die: int) -> None:
    """Put a card's effects in play: for these seats, at a site or with 0 anywhere, and in an item or not."""
    printed = game.tables.cards[card]
    game.lasting_changes += 1
    for modifier in range(printed.first_modifier, printed.end_modifier):
        index = game.lasting_count
        if index < limits.LASTING:
            game.lasting_count += 1
            game.early_types[index] = game.tables.modifiers[modifier].early_types
            game.late_types[index] = game.tables.modifiers[modifier].late_types
            game.hinders |= game.early_types[index] * game.tables.modifiers[modifier].hinders
            game.lasting_cards[index] = card
            entry = game.lasting[index]
            entry.modifier = modifier
            entry.site = site
            entry.seats = seats
            entry.die = die


@kernel
def withdraw(game: Game, card: int) -> None:
    """Take a card's effects out of play."""
    game.lasting_changes += 1
    first = 0
    while first < game.lasting_count:
        found = equal(game.lasting_cards, first, card)
        if not found:
            first += LANES
            continue
        index, last = first + lowest_bit(found), game.lasting_count - 1
        game.lasting_count = last
        game.early_types[index] = game.early_types[last]
        game.late_types[index] = game.late_types[last]
        game.lasting_cards[index] = game.lasting_cards[last]
        copy(game.lasting[index], game.lasting[last])
        game.early_types[last] = game.late_types[last] = game.lasting_cards[last] = 0
        if game.tables.cards[card].end_modifier - game.tables.cards[card].first_modifier == 1:
            break
    if game.tables.cards[card].hinders:
        game.hinders = 0
        for index in range(game.lasting_count):
            game.hinders |= game.early_types[index] * game.tables.modifiers[game.lasting[index].modifier].hinders


@kernel
def reaches(game: Game, index: int, seats: int, site: int) -> bool:
    """Whether an effect in play serves any of these characters, on this terrain."""
    entry = game.lasting[index]
    return (entry.seats & seats != 0) & ((entry.site == 0) | (entry.site == site))
