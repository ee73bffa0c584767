"""Whether crafting an item pays: the cards that it saves over its uses, compared with the cards that it costs."""

import math
from dataclasses import dataclass

from sim7c.odds.advice import Cost, DrawOption, Effects, Preferences, advice_on
from sim7c.odds.position import DeckState

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Craft:
    """The costs and savings of crafting an item, with the recommended draws.

    A figure is None if it depends on an action that cannot succeed.
    """

    crafting: DrawOption
    safest_crafting: DrawOption
    without_item: DrawOption
    with_item: DrawOption
    uses: int
    # The expected number of cards drawn to craft the item.
    cost: float | None
    # The crafting's risk of death, converted into cards.
    risk: float | None
    # The expected cards saved by each use; None if the action can succeed only with the item.
    saving: float | None
    net: float | None
    # The fewest uses for which the item saves more cards than its cost and its risk together.
    break_even: int | None
    pays: bool


def weigh(position: DeckState, craft: Cost, used_on: Cost, item: Effects, *, uses: int, wanted: Preferences) -> Craft:
    """Compare the cost of crafting an item with the cards that it saves in `uses` attempts at the action `used_on`.

    The `craft` action draws from the deck as it is now. The uses come later, so they are assumed to draw from the deck
    and the discard pile shuffled together. If `used_on` can succeed only with the item, the item is valued at the whole
    deck.
    """
    later, advice = position.reshuffled(), advice_on(position, craft, Effects(), wanted)
    crafting = advice.best
    plain, helped = (advice_on(later, used_on, own, wanted).best for own in (Effects(), item))
    cost, before, after = map(_cards_for_a_success, (crafting, plain, helped))
    saving = 0.0 if after is None else None if before is None else max(before - after, 0.0)
    draws = crafting, advice.safest, plain, helped
    if cost is None:
        return Craft(*draws, uses, None, None, saving, None, None, pays=False)
    risk = crafting.death * wanted.death_cost / crafting.success
    if saving is None:
        pays = risk < position.whole_deck
        return Craft(*draws, uses, cost, risk, None, None, 1 if pays else None, pays)
    break_even = math.floor((cost + risk) / saving + _ROUNDING) + 1 if saving > _ROUNDING else None
    pays = break_even is not None and uses >= break_even
    return Craft(*draws, uses, cost, risk, saving, uses * saving - cost - risk, break_even, pays)


def _cards_for_a_success(option: DrawOption) -> float | None:
    """Return the mean cards drawn if the draw `option` is repeated until it succeeds; None if it never can."""
    return option.draw / option.success if option.success else None
