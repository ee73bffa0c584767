"""Two variants on the same game numbers: sums that merge in any order, and the interval of their difference."""

import math
from dataclasses import astuple, dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim7c.engine.units import SURE
from sim7c.runner.intervals import Interval, Z, sum_of_products, widened

_HALVINGS = 50


def joint_z(comparisons: int) -> float:
    """Return the standard errors at which this many intervals all hold at once 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


@dataclass(frozen=True)
class Pairs:
    """Sums of one whole-number measure, over games that were each played before and after a change."""

    games: int = 0
    before: int = 0
    after: int = 0
    before_squared: int = 0
    after_squared: int = 0
    product: int = 0
    gaps: int = 0  # the sum of the differences, each taken as positive
    unit: int = 1  # what stands for 1 in the sums

    @classmethod
    def of(cls, before: NDArray[Any], after: NDArray[Any]) -> "Pairs":
        """Return the sums for two arrays that hold each game's value before and after. No value is negative."""
        x, y = (values.view(np.int8) if values.dtype == bool else values for values in (before, after))
        old, new, gaps = (int(values.sum(dtype=np.int64)) for values in (x, y, np.abs(y - x)))
        return cls(len(x), old, new, sum_of_products(x, x), sum_of_products(y, y), sum_of_products(x, y), gaps)

    @classmethod
    def of_scores(cls, before: NDArray[Any], after: NDArray[Any]) -> "Pairs":
        """As `of`, for the scores of games. The figures are then win rates."""
        return replace(cls.of(before, after), unit=SURE)

    def __add__(self, other: "Pairs") -> "Pairs":
        *sums, _ = map(sum, zip(astuple(self), astuple(other), strict=True))
        return replace(Pairs(*sums), unit=max(self.unit, other.unit))

    @property
    def mean_before(self) -> float:
        """The mean before the change."""
        return self.before / (self.unit * self.games)

    @property
    def mean_after(self) -> float:
        """The mean after it."""
        return self.after / (self.unit * self.games)

    @property
    def difference(self) -> float:
        """The mean after, less the mean before."""
        return (self.after - self.before) / (self.unit * self.games)

    @property
    def _squared_gaps(self) -> int:
        return self.before_squared + self.after_squared - 2 * self.product

    @property
    def variance(self) -> float:
        """The sample variance of one game's difference."""
        return self._variance(self.after - self.before, self._squared_gaps)

    @property
    def variance_saved(self) -> float | None:
        """The share of the variance of two independent runs that pairing removed; None if they would have none."""
        apart = self._variance(self.before, self.before_squared) + self._variance(self.after, self.after_squared)
        return 1 - self.variance / apart if apart else None

    def mean_interval(self, z: float = Z) -> Interval:
        """Return the normal interval for the difference of two means."""
        reach = z * math.sqrt(self.variance / self.games)
        return Interval(self.difference - reach, self.difference + reach)

    def rate_interval(self, z: float = Z) -> Interval:
        """Tango's score interval for the difference of two rates. It holds even when few games end differently.

        Scores differ by fractions of a win. They count as so many gains and losses of one size as give the same mean
        and variance.
        """
        if not self.games:
            return Interval(-1.0, 1.0)
        gaps, net = self.gaps / self.unit, (self.after - self.before) / self.unit
        size = (self._squared_gaps / self.unit**2 + 1) / (gaps + 1)  # as if one more game had differed by a whole win
        gained, lost = (gaps + net) / 2 / size, (gaps - net) / 2 / size
        low, high = -_upper_end(lost, gained, self.games, z), _upper_end(gained, lost, self.games, z)
        if size == 1:
            return Interval(low, high)
        return widened(Interval(size * low, size * high), self.difference, -1, self.games, z)

    def _variance(self, total: int, squares: int) -> float:
        return (self.games * squares - total * total) / (self.unit**2 * self.games * max(self.games - 1, 1))


def _upper_end(gained: float, lost: float, games: int, z: float) -> float:
    low, high = (gained - lost) / games, 1.0
    for _ in range(_HALVINGS):
        gap = (low + high) / 2
        b = (2 * games - gained + lost) * gap - gained - lost
        losing = (math.sqrt(max(b * b + 8 * games * lost * gap * (1 - gap), 0)) - b) / (4 * games)
        fits = (gained - lost - games * gap) ** 2 <= z * z * games * (2 * losing + gap * (1 - gap))
        low, high = (gap, high) if fits else (low, gap)
    return high
