"""Estimating the chances of many similar candidates together, so that each candidate's games also inform the others.

A candidate is any strategy whose games can be played, such as one way through a curse.

A game is divided into stages. A stage's hazard is minus the logarithm of the chance to survive it, so the hazards of
all stages add up to minus the logarithm of the chance to win. The logarithm of each stage's hazard is modelled as a
Gaussian process over the candidates' features, and fitted by Laplace's method (Rasmussen and Williams, 2006, ch. 3).

Judging each stage by its own losses needs fewer games than judging by wins alone, because a difference in one stage
is then not hidden by the luck of all the others.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The prior variances of a stage's log hazard. The first part is shared by all candidates, the second by those in the
# same group, and the third by those with similar features. The last is shared only if the features are equal.
_SHARED_VARIANCE, _GROUP_VARIANCE, _FEATURE_VARIANCE, _OWN_VARIANCE = 2.0, 0.3, 1.5, 0.06**2
_USUAL_LOG_HAZARD = -2.0
# Features matter more in some curses than in others, so all are multiplied by whichever of these scales fits best.
_SCALES = 0.7, 1.0, 1.5, 2.2
_NEWTON_STEPS, _LARGEST_STEP = 3, 2.0
# Estimates are rounded to this many decimals. Their last digits differ between processors, and must not decide a tie.
_DECIMALS = 6


class Candidates(NamedTuple):
    """What is known about some candidates before they are played.

    Attributes:
        features: An array indexed by stage, candidate and feature. A feature is scaled so that a difference of 1 in it
            is expected to change the stage's log hazard by about 1.
        has_stage: For each stage and each candidate, whether that candidate's games have that stage.
        groups: A number for each candidate. Candidates that are played under the same conditions have the same number.
    """

    features: Floats
    has_stage: NDArray[np.bool_]
    groups: NDArray[np.int64]


class Belief(NamedTuple):
    """The joint normal distribution of the logarithms of some candidates' chances to win."""

    means: Floats
    covariance: Floats

    def deviations(self, random: np.random.Generator, count: int) -> Floats:
        """Return `count` random samples of the differences from the means, one sample in each row."""
        root = np.linalg.cholesky(self.covariance + 10.0**-_DECIMALS * np.eye(len(self.means)))
        return (random.standard_normal((count, len(self.means))) @ root.T).round(_DECIMALS)

    def contenders(self, z: float) -> list[int]:
        """Return the indices of the candidates that trail the best by at most `z` standard deviations, best first."""
        order = np.argsort(-self.means, kind="stable")
        best, variances = order[0], self.covariance.diagonal()
        spreads = np.sqrt((variances + variances[best] - 2 * self.covariance[best]).clip(0))
        return [int(index) for index in order if self.means[best] - self.means[index] <= z * spreads[index]]


class HazardModel:
    """What the games of some candidates say about them, and about any others.

    Args:
        played: The candidates that have been played. The games of different ones must be independent of each other.
        arrivals: For each stage and each of these candidates, how many games reached the stage.
        losses: How many of those games ended in that stage without a win.
    """

    def __init__(self, played: Candidates, arrivals: Floats, losses: Floats) -> None:
        distances = _distances(played.features, played.features)
        priors = {scale: _prior(distances, scale, played, played) for scale in _SCALES}
        log_hazards = np.log(-np.log1p(-(losses + 0.5) / (arrivals + 1)))
        self._played, self._scale = played, 1.0
        for steps_left in reversed(range(_NEWTON_STEPS)):
            measured, variances = _as_measurements(log_hazards, arrivals, losses)
            if not steps_left:
                misfits = {scale: _misfit(priors[scale], variances, measured) for scale in _SCALES}
                self._scale = min(misfits, key=misfits.__getitem__)
            self._covariance = _add_to_diagonals(priors[self._scale].copy(), variances)
            self._weights = np.linalg.solve(self._covariance, measured)
            log_hazards = _USUAL_LOG_HAZARD + (priors[self._scale] @ self._weights)[..., 0]
        self._log_hazards = log_hazards

    def means_in_group(self, group: int) -> Floats:
        """Return the estimated logarithm of each played candidate's chance to win, if it were in this group.

        This equals the `means` of a `belief` about those candidates, but is much quicker to work out.
        """
        groups = self._played.groups
        moved = _GROUP_VARIANCE * ((groups[:, None] == group).astype(float) - (groups[:, None] == groups))
        hazards = np.exp(self._log_hazards + self._weights[..., 0] @ moved)
        return np.asarray(-hazards.sum(axis=0, where=self._played.has_stage).round(_DECIMALS))

    def belief(self, candidates: Candidates) -> Belief:
        """Return the estimated chances of some candidates.

        They may have extra features at the end, which count as 0 for the candidates that were played.
        """
        between = _prior(_distances(self._played.features, candidates.features), self._scale, self._played, candidates)
        hazards = np.exp(_USUAL_LOG_HAZARD + (between.mT @ self._weights)[..., 0]) * candidates.has_stage
        covariance = _prior(_distances(candidates.features, candidates.features), self._scale, candidates, candidates)
        covariance -= between.mT @ (np.linalg.inv(self._covariance) @ between)
        return Belief(-hazards.sum(axis=0).round(_DECIMALS), np.einsum("si,sij,sj->ij", hazards, covariance, hazards))


def _as_measurements(log_hazards: Floats, arrivals: Floats, losses: Floats) -> tuple[Floats, Floats]:
    """Approximate the results by normally distributed measurements of the log hazards, with their variances.

    The approximation is accurate near `log_hazards`. The measurements are relative to the usual log hazard, and
    are returned as one column for each stage.
    """
    hazards = np.exp(log_hazards.clip(-12, 2))
    chances, slopes = -np.expm1(-hazards), hazards * np.exp(-hazards)
    steps = ((losses / np.maximum(arrivals, 1) - chances) / slopes).clip(-_LARGEST_STEP, _LARGEST_STEP)
    variances = chances * (1 - chances) / (arrivals * slopes**2 + 1e-15)
    return (np.log(hazards) + steps - _USUAL_LOG_HAZARD)[..., None], variances


def _add_to_diagonals(matrices: Floats, diagonals: Floats) -> Floats:
    """Add one row of `diagonals` to the diagonal of each matrix, in place, and return the matrices."""
    np.einsum("sii->si", matrices)[...] += diagonals
    return matrices


def _prior(distances: Floats, scale: float, rows: Candidates, columns: Candidates) -> Floats:
    """Return the covariance of two sets of candidates' log hazards before any games, for each stage."""
    covariance = distances * (scale**2 / (-2 * _FEATURE_VARIANCE))
    np.exp(covariance, out=covariance)  # the arrays are large, and working in place saves allocating more of them
    covariance *= _FEATURE_VARIANCE
    covariance[distances < 1e-9] += scale**2 * _OWN_VARIANCE
    covariance += _SHARED_VARIANCE + _GROUP_VARIANCE * (rows.groups[:, None] == columns.groups)
    return covariance


def _distances(rows: Floats, columns: Floats) -> Floats:
    """Return the squared distances between two sets of features. Features that only `columns` has are 0 in `rows`."""
    distances = rows @ columns[..., : rows.shape[2]].mT  # NumPy halves this work if both are the same array
    distances *= -2
    distances += np.vecdot(rows, rows)[:, :, None]
    distances += np.vecdot(columns, columns)[:, None]
    return distances


def _misfit(prior: Floats, variances: Floats, measured: Floats) -> float:
    """Return minus twice the log likelihood of some normal measurements, apart from a constant.

    Their covariance is `prior` with `variances` added to its diagonal.
    """
    # With the measurements as an extra last row, one Cholesky factorisation gives both the determinant and, in its last
    # row, the standardised measurements. It reads only the lower triangle, and the corner need only be large.
    bordered = np.zeros((len(prior), prior.shape[1] + 1, prior.shape[1] + 1))
    bordered[:, :-1, :-1], bordered[:, -1, :-1], bordered[:, -1, -1] = prior, measured[..., 0], 1e100
    _add_to_diagonals(bordered[:, :-1, :-1], variances)
    roots = np.linalg.cholesky(bordered)
    log_determinant = 2 * np.log(roots.diagonal(axis1=1, axis2=2)[:, :-1]).sum()
    return round(float(np.square(roots[:, -1, :-1]).sum() + log_determinant), _DECIMALS)
