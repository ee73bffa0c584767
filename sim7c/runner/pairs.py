"""Two variants on the same game numbers: sums that merge in any order, and the interval of their difference."""

import math
from dataclasses import astuple, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim7c.runner.intervals import Interval, Z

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

    @classmethod
    def of(cls, before: NDArray[Any], after: NDArray[Any]) -> "Pairs":
        """Return the sums for two arrays that hold each game's value before and after."""
        if before.dtype == bool:
            old, new, both = (int(np.count_nonzero(won)) for won in (before, after, before & after))
            return cls(len(before), old, new, old, new, both)
        x, y = before.astype(np.int64), after.astype(np.int64)
        return cls(len(x), int(x.sum()), int(y.sum()), int(x @ x), int(y @ y), int(x @ y))

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def difference(self) -> float:
        """The mean after, less the mean before."""
        return (self.after - self.before) / self.games

    @property
    def squared_gaps(self) -> int:
        """The sum of the squared differences. For wins, it is the games that ended differently."""
        return self.before_squared + self.after_squared - 2 * self.product

    @property
    def variance(self) -> float:
        """The sample variance of one game's difference."""
        return self._variance(self.after - self.before, self.squared_gaps)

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
        """Tango's score interval for the difference of two rates. It holds even when few games end differently."""
        if not self.games:
            return Interval(-1.0, 1.0)
        gained, lost = self.after - self.product, self.before - self.product
        return Interval(-_upper_end(lost, gained, self.games, z), _upper_end(gained, lost, self.games, z))

    def _variance(self, total: int, squares: int) -> float:
        return (self.games * squares - total * total) / (self.games * max(self.games - 1, 1))


def _upper_end(gained: int, lost: int, games: int, z: float) -> float:
    low, high = (gained - lost) / games, 1.0
    for _ in range(_HALVINGS):
        gap = (low + high) / 2
        b = (2 * games - gained + lost) * gap - gained - lost
        losing = (math.sqrt(max(b * b + 8 * games * lost * gap * (1 - gap), 0)) - b) / (4 * games)
        fits = (gained - lost - games * gap) ** 2 <= z * z * games * (2 * losing + gap * (1 - gap))
        low, high = (gap, high) if fits else (low, gap)
    return high
