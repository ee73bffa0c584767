"""95% intervals for a rate, from counts of wins or from sums of scores."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.engine.units import SURE

Z = 1.959963984540054
"""Standard errors on either side of a 95% interval."""


class Interval(NamedTuple):
    """The ends of an interval."""

    low: float
    high: float

    @property
    def half_width(self) -> float:
        """What `--precision` bounds."""
        return (self.high - self.low) / 2


def wilson(hits: float, trials: float, *, z: float = Z) -> Interval:
    """Wilson's score interval for a rate. Unlike the normal one, it keeps a width at 0% and 100%."""
    hits, trials = float(hits), float(trials)
    if not trials:
        return Interval(0.0, 1.0)
    centre = (hits + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return Interval(centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0)


def sum_of_products(first: NDArray[Any], second: NDArray[Any]) -> int:
    """Return the dot product of two arrays of small whole numbers, with no overflow and no widened copies."""
    return int(np.einsum("i,i", first, second, dtype=np.int64))


def widened(interval: Interval, mean: float, least: float, games: int, z: float) -> Interval:
    """Widen an interval to allow for a kind of game too rare to have shown, whose value is `least` or 1."""
    unseen = z * z / (games + z * z)
    return Interval(min(interval.low, mean + unseen * (least - mean)), max(interval.high, mean + unseen * (1 - mean)))


class ScoreSums(NamedTuple):
    """Sums over the scores of some games; see engine/scoring.py. Plain games are the case of scores 0 and SURE."""

    games: int = 0
    total: int = 0
    squares: int = 0

    def plus(self, scores: NDArray[Any]) -> "ScoreSums":
        """Return the sums with those of further games."""
        total, squares = int(scores.sum(dtype=np.int64)), sum_of_products(scores, scores)
        return ScoreSums(self.games + len(scores), self.total + total, self.squares + squares)

    @property
    def rate(self) -> float:
        """The estimate of the win rate."""
        return self.total / (SURE * self.games)

    @property
    def variance(self) -> float:
        """The sample variance of one game's score, as a share of SURE."""
        return (self.games * self.squares - self.total**2) / (SURE**2 * self.games * max(self.games - 1, 1))

    def interval(self, z: float = Z) -> Interval:
        """Wilson's interval for as many plain games as would have the same variance."""
        games, saved = self.games, (SURE * self.total - self.squares) / SURE**2  # the sum of score * (1 - score)
        if not saved:
            return wilson(self.total // SURE, games, z=z)
        rate = self.rate
        worth = games / (1 - saved / (games * rate * (1 - rate) + 1))  # the 1 keeps a few games from claiming much
        return widened(wilson(rate * worth, worth, z=z), rate, 0, games, z)
