"""Maintains the list of active lasting effects.

A lasting effect, also called a modifier, applies for as long as its card is in play: for example, "draw one card fewer
to climb". All active ones are kept in the parallel arrays `game.lasting`, `lasting_cards`, `early_types` and
`late_types`, so that a few SIMD comparisons find those that apply to an action.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import LANES, copy, equal, lowest_bit, unlikely
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Ongoing
from sim7c.tables.layout import OWN_AREA

EVERY_SEAT = (1 << limits.PLAYERS) - 1  # the bit mask of all seats, for an effect that applies to every character
NO_DIE = -1  # the item index (`die`) of a lasting effect that does not come from using an item
# A special value for the `site` field of a lasting effect. It means that the effect has a condition or is limited to
# one area, which must be checked before the effect is applied.
NARROWED = -1


@rare
def _recompute_effect_masks(game: GameState) -> None:
    """Recompute the game's bit masks that summarize the active lasting effects.

    They hold the action types that some effect makes harder, forbids or is triggered by, and the resources that some
    effect supplies.
    """
    game.hinders = game.forbidden = game.triggering = game.supplied = 0
    for index in range(game.lasting_count):
        effect = game.tables.modifiers[game.lasting[index].modifier]
        game.hinders |= game.early_types[index] * effect.hinders
        game.forbidden |= effect.concerns * (effect.ongoing == Ongoing.FORBIDS)
        game.triggering |= effect.concerns * (effect.ongoing == Ongoing.TRIGGERS)
        game.supplied |= effect.concerns * (effect.ongoing == Ongoing.SUPPLIES)


@rare
def _finish_special_effects(game: GameState, first: int) -> None:
    """Finish activating the lasting effects `game.lasting[first:]`, whose card has the flag `unusual`.

    If an effect applies only under a condition or in one area, its `site` is set to the marker NARROWED. The condition
    and the area are then checked whenever the effect is looked up. If an effect has a price or grants an extra draw,
    its `die` (item index) is cleared, so that the players can choose the effect without choosing the whole item.
    """
    for index in range(first, game.lasting_count):
        entry = game.lasting[index]
        effect = game.tables.modifiers[entry.modifier]
        entry.home = entry.site
        if effect.condition or effect.area:
            entry.site = NARROWED
        if effect.price or effect.redraw:
            entry.die = NO_DIE
    _recompute_effect_masks(game)


@kernel
def activate_effects(game: GameState, card: int, seats: int, site: int, die: int) -> None:
    """Add a card's lasting effects to the list of active effects.

    Args:
        game: The game.
        card: The card that has come into play.
        seats: A bit mask of the characters that the effects apply to.
        site: The map site where the effects apply, or 0 for everywhere.
        die: The index of the item that the card is part of, or NO_DIE.
    """
    printed_card = game.tables.cards[card]
    game.lasting_changes += 1
    first = game.lasting_count
    for modifier in range(printed_card.first_modifier, printed_card.end_modifier):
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
    if unlikely(printed_card.unusual):
        _finish_special_effects(game, first)


@kernel
def deactivate_effects(game: GameState, card: int) -> None:
    """Remove a card's lasting effects from the list of active effects."""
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
        _recompute_effect_masks(game)


@kernel
def area_at(game: GameState, site: int) -> int:
    """Return the index of the map area that the terrain at a site belongs to."""
    return game.tables.cards[game.places[site].card].area


@kernel
def covers(game: GameState, index: int, site: int) -> bool:
    """Return whether a map site is within the place or area where the effect `game.lasting[index]` applies.

    The effect's card must have the flag `unusual`. This function reads the effect's `home` field, which is filled in
    only for such cards.
    """
    home, area = game.lasting[index].home, game.tables.modifiers[game.lasting[index].modifier].area
    if area:
        return area_at(game, site) == (area_at(game, home) if area == OWN_AREA else area)
    return home == 0 or home == site


@rare
def supplied_at(game: GameState, site: int) -> int:
    """Return a bit mask of the resources that lasting effects provide at a map site.

    A card that a character holds provides its resources where that character stands.
    """
    resources = 0
    for index in range(game.lasting_count):
        entry = game.lasting[index]
        effect = game.tables.modifiers[entry.modifier]
        at_hand = entry.seats == EVERY_SEAT or entry.seats & game.places[site].seats & game.present != 0
        if effect.ongoing == Ongoing.SUPPLIES and at_hand and covers(game, index, site):
            resources |= effect.concerns
    return resources
