"""Comparing the win rates of many candidates, for a race in which the worse ones drop out."""

import math
from collections.abc import Sequence

# A candidate drops out of a race once it is behind the leader by this many standard errors.
_HOPELESS_Z = 2.5


def log_odds(wins: float, games: float) -> float:
    """Return the log-odds of a win, with half a win and half a loss added so that it is always finite."""
    return math.log((wins + 0.5) / (games - wins + 0.5))


def contenders(wins: Sequence[int], games: int, most: int) -> list[int]:
    """Return the indices of the candidates that may still be the best, with the most wins first.

    Args:
        wins: Each candidate's number of wins. Of candidates with equally many, the earlier one is preferred.
        games: The number of games that each has played.
        most: The most candidates to return.

    >>> contenders([40, 62, 10, 55], 100, 3)
    [1, 3]
    """
    ranking = sorted(range(len(wins)), key=lambda index: -wins[index])[:most]
    rate = (wins[ranking[0]] + 1) / (games + 2)
    allowance = _HOPELESS_Z * math.sqrt(2 * games * rate * (1 - rate))
    return [index for index in ranking if wins[ranking[0]] - wins[index] <= allowance]
