"""Fitting the chance to win from a game's state, by logistic regression with partial pooling between groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEWTON_STEPS = 6
_LARGEST_STEP = 2.0  # the most that one Newton step may change a coefficient, which keeps a perfect fit from diverging
# The ridge penalties that keep the regression's coefficients small. Each is the inverse of a prior variance, where a
# coefficient is the change in the log-odds of a win for one standard deviation of its feature.
_INTERCEPT_PENALTY, _POOLED_PENALTY, _GROUP_PENALTY = 0.1, 1.0, 8.0
# A group with fewer observations than this gets no regression slopes of its own, and uses those of all groups together.
_FEWEST_ROWS = 30


def logistic(log_odds: Any) -> Floats:
    """Return the probabilities that have these log-odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


@dataclass(frozen=True)
class WinChances:
    """A logistic regression of winning on some features, with an intercept and slopes for each group of rows.

    Attributes:
        intercepts: The log-odds of a win in each group when all features are 0.
        slopes: The change in log-odds for one unit of a feature, with a row for each group.
    """

    intercepts: Floats
    slopes: Floats

    @classmethod
    def fit(cls, groups: NDArray[Any], features: Floats, won: NDArray[Any], group_count: int) -> "WinChances":
        """Fit the model. Each group's slopes are shrunk towards slopes that are fitted to all groups together.

        Args:
            groups: The group of each row, from 0 to `group_count - 1`.
            features: A table with a row for each observed state, and a column for each feature.
            won: Whether the game of each row was won.
            group_count: The number of groups. A group may have no rows.
        """
        sizes = np.bincount(groups, minlength=group_count)
        sums = np.column_stack([np.bincount(groups, column, group_count) for column in features.T])
        means = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], features.mean(axis=0))
        centred = features - means[groups]
        spreads = np.maximum(centred.std(axis=0), 0.1)
        design = np.column_stack([np.ones(len(groups)), centred / spreads])
        rates = (np.bincount(groups, won, group_count) + (won.sum() + 0.5) / (len(won) + 1)) / (sizes + 1)
        offsets = np.log(rates / (1 - rates))
        pooled = _ridge_fit(design, won, offsets[groups], _POOLED_PENALTY)
        coefficients = np.tile(pooled, (group_count, 1))
        for group, rows in enumerate(np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])):
            if len(rows) >= _FEWEST_ROWS:
                prior = offsets[group] + design[rows] @ pooled
                coefficients[group] += _ridge_fit(design[rows], won[rows], prior, _GROUP_PENALTY)
        slopes = coefficients[:, 1:] / spreads
        return cls(offsets + coefficients[:, 0] - (slopes * means).sum(axis=1), slopes)

    def at(self, groups: NDArray[Any], features: Floats) -> Floats:
        """Return the chance to win for each row of features, given the group that each row is in."""
        return logistic(self.intercepts[groups] + np.einsum("ij,ij->i", self.slopes[groups], features))


def _ridge_fit(design: Floats, won: NDArray[Any], offsets: Floats, penalty: float) -> Floats:
    """Return the coefficients of a penalized logistic regression. The design's first column is the intercept's."""
    penalties = np.array([_INTERCEPT_PENALTY, *[penalty] * (design.shape[1] - 1)])
    coefficients = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = logistic(offsets + design @ coefficients)
        # Unlike a matrix product, `einsum` adds in the same order on any number of threads.
        gradient = np.einsum("ij,i->j", design, won - chances) - penalties * coefficients
        curvature = np.einsum("ij,ik->jk", design * (chances * (1 - chances))[:, None], design) + np.diag(penalties)
        step = np.linalg.solve(curvature, gradient)
        coefficients += step / max(np.abs(step).max() / _LARGEST_STEP, 1)
    return coefficients
