"""Finding the cost at which a card would be worth as much as the typical card.

Raising a cost by 1 takes one card from the party each time that the cost is paid. How often it is paid therefore
predicts the fair cost. Games played with the predicted cost then check the prediction.
"""

import math
from collections.abc import Callable
from itertools import pairwise

# When guessing a card's fair cost, its worth is taken to fall by at least this many cards for each card added to its
# cost. This keeps the guess finite for a card that is never used.
_LEAST_SLOPE = 0.05


def worths_by_cost(
    own: int, worth: float, typical: float, slope: float, *, highest: int, tries: int, play: Callable[[int], float]
) -> dict[int, float]:
    """Search for the cost that gives a card the typical worth, and return its worth at each cost that was tried.

    Args:
        own: The card's own cost.
        worth: The worth of one copy at that cost.
        typical: The worth to aim at.
        slope: The estimated fall in worth when the cost rises by 1.
        highest: The highest cost that may be tried.
        tries: The most costs to play.
        play: Plays a cost, and returns the worth of one copy at that cost.
    """
    worths = {own: worth}
    for done in range(tries):
        if bracket := _bracket(worths, typical):
            cost = min(max(round(_interpolated(worths, typical, *bracket)), bracket[0] + 1), bracket[1] - 1)
        else:
            # Continue from the highest cost tried if the card is still worth too much, and otherwise from the lowest. A
            # card's worth hardly changes once it is too expensive to use, so each further step in cost is made twice as
            # large.
            last = max(worths) if worth > typical else min(worths)
            distance = 2**done * (worths[last] - typical) / max(slope, _LEAST_SLOPE)
            cost = min(max(last + round(math.copysign(max(abs(distance), 1), distance)), 0), highest)
        if cost in worths:
            break
        worths[cost] = play(cost)
    return worths


def fair_cost(worths: dict[int, float], own: int, typical: float, *, interpolate: bool) -> int:
    """Return the cost at which a card is worth as much as the typical card, given its worth at several costs.

    That is the tried cost whose worth is nearest to `typical` or, with `interpolate`, a cost between two of them.
    """
    if interpolate and (bracket := _bracket(worths, typical)):
        return round(_interpolated(worths, typical, *bracket))
    return min(worths, key=lambda cost: (round(abs(worths[cost] - typical), 1), abs(cost - own)))


def _bracket(worths: dict[int, float], typical: float) -> tuple[int, int] | None:
    """Return the first two neighbouring costs of a card between which its worth falls to `typical`, if any."""
    return next(((low, high) for low, high in pairwise(sorted(worths)) if worths[low] > typical >= worths[high]), None)


def _interpolated(worths: dict[int, float], typical: float, low: int, high: int) -> float:
    return low + (high - low) * (worths[low] - typical) / (worths[low] - worths[high])
