"""Comparing the win rates of many candidates, for a race in which the worse ones drop out."""

import math

# A candidate drops out of a race once it is behind the leader by this many standard errors.
_HOPELESS_Z = 2.5


def log_odds(wins: float, games: float) -> float:
    """Return the log-odds of a win, with half a win and half a loss added so that it is always finite."""
    return math.log((wins + 0.5) / (games - wins + 0.5))


def can_catch_up(wins: int, leading_wins: int, games: int) -> bool:
    """Return whether a candidate may be the best although it has fewer wins than the leader in as many games.

    >>> can_catch_up(55, 62, 100), can_catch_up(40, 62, 100)
    (True, False)
    """
    rate = (leading_wins + 1) / (games + 2)
    return leading_wins - wins <= _HOPELESS_Z * math.sqrt(2 * games * rate * (1 - rate))
