"""Estimating a margin from games that were played at several strains. docs/methods.md gives the method.

The *strain* is a handicap: forced discards for every 100 cards drawn. The *margin* is the strain at which half of the
games are won. Only whole strains can be played, so the win rate between two played strains is interpolated linearly.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.stats.estimates import Z_95, Estimate, Unit

# The 33 win-rate levels around 50% at which the handicap is interpolated, as offsets in standard errors. The first and
# last levels give the ends of the 95% interval for the handicap at which half of the games are won.
_STANDARD_ERRORS = Z_95 * np.linspace(1, -1, 33)
# Sixty equally likely values of a standard normal variable.
_NORMAL_GRID = [NormalDist().inv_cdf((index + 0.5) / 60) for index in range(60)]


class Crossing(NamedTuple):
    """The handicap at which the win rate falls to a given level, interpolated between two simulated handicaps.

    The handicap (strain) is a number of forced discards for every 100 cards drawn. `left` and `right` are the simulated
    strains on either side of the point.
    """

    left: int
    right: int
    fraction: float  # how far the point lies from `left` towards `right`, from 0 to 1

    @property
    def strain(self) -> float:
        """The handicap (forced discards for every 100 cards drawn) at this point, found by linear interpolation."""
        return self.left + self.fraction * (self.right - self.left)


@dataclass(frozen=True)
class Margin:
    """An estimate of a curse's margin with the data needed to compare it with another, or the reason it has none.

    The margin is the strain at which half of the games are won. The strain is a handicap, measured in forced discards
    for every 100 cards drawn.

    Attributes:
        games: The number of games played at each strain.
        reason: Why there is no margin, or None if there is one.
        final: False if there is no margin, but more games might find one.
        crossings: The strains at which the win rate falls through a series of levels around 50%.
        cards_per_point: The cards that one point of strain costs a party that wins at this margin.
        in_ticks: Whether the handicap is a head start on a clock, so that it has no equivalent in cards.
        wins: For each game, its result at the margin: a weighted mean of its wins at the two nearest strains.
    """

    games: int
    reason: str | None = None
    final: bool = True
    crossings: Sequence[Crossing] = ()
    cards_per_point: float = 0.0
    wins: NDArray[np.float32] | None = None
    in_ticks: bool = False

    @property
    def estimate(self) -> Estimate:
        """The handicap at which half of the games are won, with its 95% interval and its equivalent in spare cards."""
        if self.reason:
            return Estimate(Unit.MARGIN, games=self.games, reason=self.reason)
        low, value, high = (crossing.strain for crossing in ends_and_middle(self.crossings))
        variance = ((high - low) / 2 / Z_95) ** 2
        cards = None if self.in_ticks else value * self.cards_per_point
        return Estimate(Unit.MARGIN, value, low, high, self.games, variance, cards)

    @property
    def strains(self) -> list[int]:
        """The handicaps that were played just below and above the 50% win rate and its confidence limits, sorted."""
        crossings = ends_and_middle(self.crossings) if self.crossings else ()
        return sorted({strain for crossing in crossings for strain in (crossing.left, crossing.right)})

    def corrected_by(self, standard_errors: NDArray[Any]) -> NDArray[Any]:
        """Return what the handicap for a 50% win rate would be, after correcting the win rates for sampling error.

        The result has a handicap for each entry of `standard_errors`. An entry of 2, for example, assumes that the
        measured win rates are 2 standard errors too low.
        """
        strains = [crossing.strain for crossing in self.crossings]
        slopes = np.diff(strains) / -np.diff(_STANDARD_ERRORS)
        below, above = np.minimum(standard_errors + Z_95, 0), np.maximum(standard_errors - Z_95, 0)
        return np.asarray(
            np.interp(standard_errors, -_STANDARD_ERRORS, strains) + below * slopes[0] + above * slopes[-1]
        )


def ends_and_middle(crossings: Sequence[Crossing]) -> tuple[Crossing, Crossing, Crossing]:
    """Return the first, middle and last of the points at which the win rate crosses a series of levels around 50%.

    They give the lower confidence limit, the estimate and the upper confidence limit of the margin, which is the
    handicap at which half of the games are won.
    """
    return crossings[0], crossings[len(crossings) // 2], crossings[-1]


def find_crossings(strains: Sequence[int], wins: NDArray[np.bool_]) -> list[Crossing]:
    """Return the handicaps (strains) at which the win rate falls through each of 33 levels around 50%.

    A strain is a number of forced discards for every 100 cards drawn. The levels run in even steps from 1.96 standard
    errors above 50% to 1.96 standard errors below it.

    Chance can make the curve cross a level more than once. The outermost crossing is then used.

    Args:
        strains: The played strains, in rising order. The win rate must be above every level at the first of them, and
            below every level at the last.
        wins: Whether each game was won, with a row for each strain and a column for each game.
    """
    games, rates = wins.shape[1], wins.mean(axis=1).tolist()
    changed_outcomes = (wins[1:] != wins[:-1]).mean(axis=1).tolist()
    crossings = []
    for errors in _STANDARD_ERRORS.tolist():
        above = [rate > 0.5 + errors * math.sqrt(0.25 / games) for rate in rates]
        falls = [index for index, (before, after) in enumerate(pairwise(above)) if before and not after]
        index, fraction = falls[-1 if errors < 0 else 0], 0.5
        # Find by fixed-point iteration where the win rate crosses this level. The level depends on the standard error
        # of the interpolated win rate, which in turn depends on how far the crossing lies between the two simulated
        # handicaps.
        for _ in range(8):
            variance = 0.25 - fraction * (1 - fraction) * changed_outcomes[index]
            level = 0.5 + errors * math.sqrt(max(variance, 0) / games)
            fraction = min(max((rates[index] - level) / max(rates[index] - rates[index + 1], 1e-12), 0), 1)
        crossings.append(Crossing(strains[index], strains[index + 1], fraction))
    return crossings


def margin_difference(after: Margin, before: Margin, z: float = Z_95) -> Estimate:
    """Return one margin minus another, where both were measured on games with the same random seeds.

    A margin is the handicap, in forced discards for every 100 cards drawn, at which half of the games are won.

    The interval is the middle 95% of the difference over the correlated sampling errors of the two win rates. Unlike
    the usual interval for a paired difference, it also holds where the win rate falls in steps.

    Args:
        after: The margin after a change.
        before: The margin before it.
        z: The number of standard errors on each side of the interval.

    Returns:
        The difference, in forced discards for every 100 cards drawn. Its `cards` field gives the change in the number
        of cards that a party has to spare.
    """
    if after.wins is None or before.wins is None:
        return Estimate(Unit.MARGIN, games=after.games, reason=before.reason or after.reason)
    shared, most = sorted((after.games, before.games))
    wins = np.array([after.wins[:shared], before.wins[:shared]], float)
    correlation = float(np.corrcoef(wins)[0, 1]) * (shared / most) ** 0.5 if wins.var(axis=1).all() else 0.0
    # Cap the correlation between the two versions' results, because versions that have had the same result in every
    # game so far might still differ in further games.
    correlation = min(correlation, max(1 - 2 * Z_95**2 / shared, 0))
    common, independent = np.meshgrid(_NORMAL_GRID, _NORMAL_GRID)
    errors_before = correlation * common + math.sqrt(1 - correlation**2) * independent
    differences = after.corrected_by(common) - before.corrected_by(errors_before)
    new, old = after.estimate, before.estimate
    value = new.value - old.value
    below, above = ((np.quantile(differences, [0.025, 0.975]) - value) * z / Z_95).tolist()
    low, high = value + min(below, 0), value + max(above, 0)
    cards = None if new.cards is None or old.cards is None else new.cards - old.cards
    return Estimate(Unit.MARGIN, value, low, high, after.games, ((high - low) / 2 / z) ** 2, cards)
