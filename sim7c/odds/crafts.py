"""Whether crafting an item pays: the cards that it saves over its uses, compared with the cards that it costs."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from sim7c.odds.advice import Cost, DrawOption, Effects, advice_on
from sim7c.odds.position import DeckState

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Craft:
    """The costs and savings of crafting an item, with the recommended draws.

    A figure is None if it depends on an action that cannot succeed.
    """

    crafting: DrawOption
    without_item: DrawOption
    with_item: DrawOption
    uses: int
    # The expected number of cards drawn to craft the item.
    cost: float | None
    # The expected cards saved by each use; None if the action can succeed only with the item.
    saving: float | None
    net: float | None
    # The fewest uses for which the item saves more cards than it cost.
    break_even: int | None
    pays: bool


def weigh(position: DeckState, craft: Cost, used_on: Cost, item: Effects, *, uses: int, confidence: float) -> Craft:
    """Return whether an item pays for its `craft` action if it helps with the action `used_on` `uses` times.

    The craft draws from the deck as it is now. The uses come later, so they are assumed to draw from the deck and the
    discard pile shuffled together. Each draw aims for a chance of success of `confidence`.
    """
    later = replace(position, deck=position.deck + position.pile, pile=Counter())
    crafting = advice_on(position, craft, Effects(), confidence=confidence).best
    plain, helped = (advice_on(later, used_on, own, confidence=confidence).best for own in (Effects(), item))
    cost, before, after = map(_cards_for_a_success, (crafting, plain, helped))
    saving = 0.0 if after is None else None if before is None else max(before - after, 0.0)
    if cost is None or saving is None:
        return Craft(crafting, plain, helped, uses, cost, saving, None, None if cost is None else 1, cost is not None)
    break_even = math.floor(cost / saving + _ROUNDING) + 1 if saving > _ROUNDING else None
    pays = break_even is not None and uses >= break_even
    return Craft(crafting, plain, helped, uses, cost, saving, uses * saving - cost, break_even, pays)


def _cards_for_a_success(option: DrawOption) -> float | None:
    """Return the mean cards drawn if the draw `option` is repeated until it succeeds; None if it never can."""
    return option.draw / option.success if option.success else None
