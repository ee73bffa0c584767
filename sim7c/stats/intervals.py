"""Confidence intervals for a rate, a mean, and the difference between two versions that played the same games."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim7c.stats.estimates import Z_95, Estimate, Unit

_BISECTION_STEPS = 50


def rate(hits: int, games: int, z: float = Z_95) -> Estimate:
    """Return the share of games in which something happened, with Wilson's score interval.

    Unlike the normal approximation, this interval keeps a width when nearly every game is won or lost.

    Args:
        hits: The number of games in which it happened.
        games: The number of games played. With none, the value is NaN and the interval runs from 0 to 1.
        z: The number of standard errors on each side of the interval.
    """
    hits, games = int(hits), int(games)
    if not games:
        return Estimate(Unit.RATE, low=0.0, high=1.0)
    centre = (hits + z * z / 2) / (games + z * z)
    half_width = z * math.sqrt(hits * (games - hits) / games + z * z / 4) / (games + z * z)
    low, high = centre - half_width if hits else 0.0, centre + half_width if hits < games else 1.0
    return Estimate(Unit.RATE, hits / games, low, high, games, hits * (games - hits) / games**2 / max(games - 1, 1))


def mean(values: NDArray[Any], z: float = Z_95) -> Estimate:
    """Return the mean of one value for each game, with the normal interval of `z` standard errors."""
    variance = float(values.var(ddof=1)) / len(values) if len(values) > 1 else 0.0
    return Estimate.normal(Unit.COUNT, float(values.mean()), variance, len(values), z)


def paired_rate_difference(after: NDArray[np.bool_], before: NDArray[np.bool_], z: float = Z_95) -> Estimate:
    """Return the win rate after a change minus the win rate before it, over the games that both versions played.

    The interval is Tango's score interval, which holds even when only a few games end differently.

    Args:
        after: Whether each game was won after the change.
        before: Whether the game of the same number was won before it.
        z: The number of standard errors on each side of the interval.
    """
    games = min(len(after), len(before))
    gained = int(np.count_nonzero(after[:games] > before[:games]))
    lost = int(np.count_nonzero(after[:games] < before[:games]))
    low, high = -_tango_upper_limit(lost, gained, games, z), _tango_upper_limit(gained, lost, games, z)
    variance = (gained + lost - (gained - lost) ** 2 / games) / games / max(games - 1, 1)
    return Estimate(Unit.RATE_DIFFERENCE, (gained - lost) / games, low, high, games, variance)


def _tango_upper_limit(gained: int, lost: int, games: int, z: float) -> float:
    """Return the largest difference in win rate that Tango's score test does not reject, found by bisection."""
    low, high = (gained - lost) / games, 1.0
    for _ in range(_BISECTION_STEPS):
        gap = (low + high) / 2
        linear_term = (2 * games - gained + lost) * gap - gained - lost
        losing_rate = (math.sqrt(max(linear_term**2 + 8 * games * lost * gap * (1 - gap), 0)) - linear_term) / games / 4
        accepted = (gained - lost - games * gap) ** 2 <= z * z * games * (2 * losing_rate + gap * (1 - gap))
        low, high = (gap, high) if accepted else (low, gap)
    return high
