"""Ranking many similar candidates from few games each, by Bayesian linear regression on their features.

Each candidate's log-odds of winning is modelled as a sum of the effects of its features. A game played by one
candidate therefore also says something about every other candidate that shares a feature with it.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Features(NamedTuple):
    """What is known about a candidate (one of the alternatives being ranked by win rate) before it plays any games.

    Attributes:
        guess: A first guess at its log-odds of winning. Only the differences between candidates matter.
        values: The value of each of its features, scaled so that a typical effect on the log-odds is that value.
    """

    guess: float
    values: Mapping[Hashable, float]


class Sample(NamedTuple):
    """The wins and games of one candidate (an alternative being ranked) in one round of simulation.

    Different rounds may be played at different difficulties.
    """

    candidate: int
    round: int
    wins: int
    games: int


def log_odds(wins: float, games: float) -> float:
    """Return the log-odds of a win, with half a win and half a loss added so that it is always finite."""
    return float(np.log((wins + 0.5) / (games - wins + 0.5)))


def posterior_scores(
    candidates: Sequence[Features], samples: Sequence[Sample], draws: int, random: np.random.Generator
) -> NDArray[np.float64]:
    """Return each candidate's estimated log-odds of winning, up to a constant that is the same for all.

    Args:
        candidates: The features of every candidate, whether or not it has been played.
        samples: The games played so far.
        draws: The number of random draws from the posterior distribution to return.
        random: The source of those draws.

    Returns:
        An array with a row for each candidate. Column 0 is the posterior mean, and each further column is one draw.
        The candidate that is highest in a draw is a good one to play next (Thompson sampling).
    """
    columns = {name: index for index, name in enumerate({name: 0 for row in candidates for name in row.values})}
    design = np.zeros((len(candidates), len(columns)))
    for row, (_, values) in enumerate(candidates):
        design[row, [columns[name] for name in values]] = list(values.values())
    design -= design[0]
    played, rounds, wins, games = np.array(samples, int).reshape(-1, 4).T
    noise = 1 / (wins + 0.5) + 1 / (games - wins + 0.5)
    # Build the covariance of the observed log-odds. The term with 25 gives each round its own baseline difficulty, with
    # a prior variance so large that only the games determine it.
    covariance = design[played] @ design[played].T + 25 * (rounds[:, None] == rounds) + np.diag(noise)
    is_draw = np.arange(1 + draws) > 0
    prior = (
        np.array([row.guess for row in candidates])[:, None]
        + design @ random.normal(size=(len(columns), 1 + draws)) * is_draw
    )
    observed = np.log((wins + 0.5) / (games - wins + 0.5))[:, None]
    observed = observed + np.sqrt(noise)[:, None] * random.normal(size=(len(samples), 1 + draws)) * is_draw
    scores = prior + design @ design[played].T @ np.linalg.solve(covariance, observed - prior[played])
    return np.asarray(scores.round(6))  # the last digits differ between processors, and must not decide a tie
