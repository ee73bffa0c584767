"""The one type in which every study holds a measured figure together with its uncertainty."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from statistics import NormalDist, fmean
from typing import Any, Self

Z_95 = 1.959963984540054
"""The number of standard errors on each side of a 95% confidence interval."""


def bonferroni_z(comparisons: int) -> float:
    """Return the z value (half-width in standard errors) for simultaneous 95% intervals, by Bonferroni's correction.

    Args:
        comparisons: The number of intervals. All of them then contain their true values in 95% of repeated runs.
    """
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


class Unit(Enum):
    """What an estimate measures, which decides how it is written and charted."""

    RATE = auto()  # a share of games from 0 to 1, shown as a percentage
    RATE_DIFFERENCE = auto()  # one share of games minus another, shown in percentage points
    # A margin, or a difference between two margins. A margin is the handicap, in forced discards for every 100 cards
    # drawn, at which half of the games are won.
    MARGIN = auto()
    COUNT = auto()  # a number of cards, actions or the like


@dataclass(frozen=True)
class Estimate:
    """A measured figure with its confidence interval. If the figure could not be measured, its numbers are NaN.

    Some fields apply only to a margin, which is the handicap (strain) at which half of the games are won. The strain is
    a number of forced discards for every 100 cards drawn.

    Attributes:
        unit: What the figure measures.
        value: The point estimate.
        low: The lower end of the confidence interval.
        high: The upper end of the confidence interval.
        games: The number of games behind it. For a margin, this many were played at each strain.
        variance: The sampling variance of `value`.
        cards: For a margin, the same figure as a number of cards that a party has to spare.
        reason: For a margin that does not exist, why it does not.
    """

    unit: Unit
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    games: int = 0
    variance: float = math.nan
    cards: float | None = None
    reason: str | None = None

    @classmethod
    def normal(cls, unit: Unit, value: float, variance: float, games: int, z: float = Z_95) -> Self:
        """Return an estimate whose interval reaches `z` standard errors to each side of the value."""
        half_width = z * math.sqrt(variance)
        return cls(unit, value, value - half_width, value + half_width, games, variance)

    @classmethod
    def mean_of(cls, estimates: Sequence[Self]) -> Self:
        """Return the mean of one or more estimates.

        The ends of their intervals are averaged too, which gives a valid interval however they are correlated.
        """
        names = [name for name in ("value", "low", "high", "cards") if getattr(estimates[0], name) is not None]
        means: dict[str, Any] = {name: fmean(getattr(estimate, name) for estimate in estimates) for name in names}
        return cls(estimates[0].unit, games=estimates[0].games, **means)

    @property
    def known(self) -> bool:
        """Whether the figure could be measured."""
        return not math.isnan(self.value)

    @property
    def half_width(self) -> float:
        """Half the width of the confidence interval. The option `precision` sets an upper limit on this."""
        return (self.high - self.low) / 2

    @property
    def significant_sign(self) -> int:
        """1 if the whole interval lies above zero, -1 if it lies below zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def exact(self) -> Self:
        """Return the same value with an interval of no width, for a figure that is known not to depend on chance."""
        return replace(self, low=self.value, high=self.value, variance=0.0)

    def __neg__(self) -> Self:
        # Negate the number of cards by subtracting it from zero, because a minus sign would turn 0.0 into -0.0.
        cards = None if self.cards is None else 0.0 - self.cards
        return replace(self, value=0.0 - self.value, low=0.0 - self.high, high=0.0 - self.low, cards=cards)
