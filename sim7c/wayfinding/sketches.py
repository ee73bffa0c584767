"""A simplified map, on which paths are proposed.

It usually rounds every cost and every reward to a few broad classes. A small edit then seldom changes it, so the
same paths are proposed before and after the edit, and only the games that compare those paths see the difference.
Otherwise an edit that helps could still lower the win rate, by making the search miss a good path.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from statistics import median_low

from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST
from sim7c.agents.planning.roads import Roads

# A step counts as an ordinary one if its cost is between these multiples of the map's median.
_ORDINARY = 1 / 3, 9 / 4
# The rewards on a simplified map are rounded to four classes. These are the limits between the classes, and the value
# that stands for each class, all in cards.
_PRIZE_LIMITS, _PRIZE_CLASSES = (2.5, 6.5, 16.0), (0.0, 4.0, 9.0, 20.0)
# The cost of an ordinary step is rounded to three classes. These are the limits between the classes, and the value that
# stands for each class, all in cards.
_COST_LIMITS, _COST_CLASSES = (2.75, 8.25), (1.7, 5.0, 15.0)


class MapSketch:
    """The steps between the sites of a map, and the reward on each site.

    Args:
        roads: The map. Passages that must first be opened are left out.
        prizes: For each site, the cards that its optional actions are expected to bring.
        exact: Whether to keep the costs and rewards as they are, instead of rounding them.

    Attributes:
        steps_from: For each site, the sites that one step leads to, each with the cost of that step in cards.
        steps_into: The same for the sites from which one step leads to it.
        step_cost: The cost of an ordinary step, in cards.
        prizes: For each site, its reward in cards.
        feeds: For each site, whether its reward recovers cards, which is of no use to a party with a full deck.
    """

    def __init__(self, roads: Roads, prizes: Sequence[float], *, exact: bool) -> None:
        edges = [edge for edge in roads.edges[1:] if edge.length < GATED_COST * DISTANCE_UNITS]
        median = median_low([edge.length for edge in edges] or [1])
        self.step_cost = _COST_CLASSES[bisect(_COST_LIMITS, median / DISTANCE_UNITS)]
        self.steps_from: list[list[tuple[int, float]]] = [[] for _ in prizes]
        self.steps_into: list[list[tuple[int, float]]] = [[] for _ in prizes]
        for edge in edges:
            cost = edge.length / DISTANCE_UNITS if exact else self.step_cost * _rounded(edge.length / median)
            self.steps_from[edge.origin].append((edge.to, cost))
            self.steps_into[edge.to].append((edge.origin, cost))
        self.prizes = [prize if exact else _PRIZE_CLASSES[bisect(_PRIZE_LIMITS, prize)] for prize in prizes]
        gains = (roads.values.success(roads.values.best_prize(site)) for site in range(len(prizes)))
        self.feeds = [gain.food + gain.recovered > 0 for gain in gains]


def _rounded(ratio: float) -> float:
    """Return 1 if a step with this multiple of the median cost is ordinary, and otherwise the nearest power of 3."""
    return 1.0 if _ORDINARY[0] <= ratio <= _ORDINARY[1] else 3.0 ** round(math.log(ratio, 3))
