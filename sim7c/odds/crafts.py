"""Whether a craft pays: the cards that an item saves over its uses, against the cards that it takes to make."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from sim7c.odds.advice import Cost, DrawOption, Effects, advice_on
from sim7c.odds.position import Position

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Craft:
    """The advised draws, and what follows from them. A figure is None where an action cannot succeed."""

    crafting: DrawOption
    without_item: DrawOption
    with_item: DrawOption
    uses: int
    cost: float | None  # cards, to craft it
    saving: float | None  # cards, at each use; None if only the item makes a success possible
    net: float | None
    break_even: int | None  # the fewest uses that save more than the cost
    pays: bool


def weigh(position: Position, craft: Cost, used_on: Cost, item: Effects, *, uses: int, confidence: float) -> Craft:
    """The craft is drawn from the deck as it is. The uses come later, so they draw from the deck and pile together."""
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
    """Return the mean cards drawn if the action is tried in this way until it succeeds."""
    return option.draw / option.success if option.success else None
