"""The lasting effects in play, in one list, so that those which bear on an action are found in a few vector steps."""

from sim7c import limits
from sim7c.compiler.intrinsics import LANES, copy, equal, lowest_bit, unlikely
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Ongoing
from sim7c.tables.layout import OWN_AREA

EVERY_SEAT = (1 << limits.PLAYERS) - 1
NO_DIE = -1
NARROWED = -1


@rare
def _summarize(game: GameState) -> None:
    """Work out again which action types and resources the effects in play bear on."""
    game.hinders = game.forbidden = game.triggering = game.supplied = 0
    for index in range(game.lasting_count):
        effect = game.tables.modifiers[game.lasting[index].modifier]
        game.hinders |= game.early_types[index] * effect.hinders
        game.forbidden |= effect.concerns * (effect.ongoing == Ongoing.FORBIDS)
        game.triggering |= effect.concerns * (effect.ongoing == Ongoing.TRIGGERS)
        game.supplied |= effect.concerns * (effect.ongoing == Ongoing.SUPPLIES)


@rare
def _mark_unusual(game: GameState, first: int) -> None:
    """Complete the entries from `first` on, which belong to a card that is `unusual`.

    An effect with a condition or an area is marked NARROWED, so that `scope.reaches` looks at it closely. An item's
    priced effects and further draws lose their die, so that they are offered apart from the item.
    """
    for index in range(first, game.lasting_count):
        entry = game.lasting[index]
        effect = game.tables.modifiers[entry.modifier]
        entry.home = entry.site
        if effect.condition or effect.area:
            entry.site = NARROWED
        if effect.price or effect.redraw:
            entry.die = NO_DIE
    _summarize(game)


@kernel
def activate_effects(game: GameState, card: int, seats: int, site: int, die: int) -> None:
    """Put a card's lasting effects in play for these seats. Site 0 is anywhere, and NO_DIE is in no item."""
    printed = game.tables.cards[card]
    game.lasting_changes += 1
    first = game.lasting_count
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
    if unlikely(printed.unusual):
        _mark_unusual(game, first)


@kernel
def deactivate_effects(game: GameState, card: int) -> None:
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
    if game.tables.cards[card].hinders | game.tables.cards[card].unusual:
        _summarize(game)


@kernel
def area_at(game: GameState, site: int) -> int:
    """Return the area of the terrain at this site."""
    return game.tables.cards[game.places[site].card].area


@kernel
def covers(game: GameState, index: int, site: int) -> bool:
    """Whether a terrain lies within the range of an effect whose card is `unusual`."""
    home, area = game.lasting[index].home, game.tables.modifiers[game.lasting[index].modifier].area
    if area:
        return area_at(game, site) == (area_at(game, home) if area == OWN_AREA else area)
    return home == 0 or home == site


@rare
def supplied_at(game: GameState, site: int) -> int:
    """Return the resources that lasting effects supply on a terrain. A held card supplies where its holder stands."""
    resources = 0
    for index in range(game.lasting_count):
        entry = game.lasting[index]
        effect = game.tables.modifiers[entry.modifier]
        at_hand = entry.seats == EVERY_SEAT or entry.seats & game.places[site].seats & game.present != 0
        if effect.ongoing == Ongoing.SUPPLIES and at_hand and covers(game, index, site):
            resources |= effect.concerns
    return resources
