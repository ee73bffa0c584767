"""Converting counts of wins to log-odds."""

import math


def log_odds(wins: float, games: float) -> float:
    """Return the log-odds of a win, with half a win and half a loss added so that it is always finite."""
    return math.log((wins + 0.5) / (games - wins + 0.5))
