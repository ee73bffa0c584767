"""Sobol indices: the share of a result's variance that each guessed value, or group of such values, explains.

The variance is taken over worlds. A world is one plausible version of the game, with a sampled value for everything
that had to be guessed.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.report import Row
from sim7c.runner import Budget, CellSpec
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import Scale
from sim7c.studies.robust.screening import AssumptionGroup
from sim7c.studies.robust.worlds import Worlds

_MOST_FACTORS = 8  # the most guessed values, or groups of them, that each get a Sobol index of their own
# If there are too many groups of guessed values, only this many of the most important get their own Sobol index.
_LEADING_GROUPS = 3
_FEWEST_WORLDS = 6  # the fewest pairs of sampled versions of the game from which a Sobol index is estimated
# A Sobol index is estimated by replaying pairs of sampled versions of the game. At least this many pairs are replayed,
# or all of them if there are fewer.
_FEWEST_SCREENED = 16
_SCREENED_SHARE = 3 / 8  # by default, this share of the pairs of sampled versions is replayed for each Sobol index
# For each kind of guessed value, the name under which its less important groups share one Sobol index.
_SHARED_NAMES = {
    **dict.fromkeys(("skill", "advanced", "characters"), "other Skill cards and characters"),
    **dict.fromkeys(("rules", "modes", "deck"), "other rules and modes"),
}


class Factor(NamedTuple):
    """One input of the sensitivity analysis: a guessed value, a group of them, or the choice of agent."""

    name: str
    path: str | None  # the path in the content of what is varied; None for the agent, or for several cards or rules
    columns: list[int]  # the columns of the matrix of sampled values (`Worlds.picks`) that belong to this input


class FactorRow(Row):
    """The first-order and total Sobol index of one guessed value or group of them.

    `values` is the size of the group.
    """

    factor: str
    path: str | None
    values: int
    first: Estimate
    total: Estimate


def factor_rows(
    cell: CellSpec, worlds: Worlds, ranked: Sequence[AssumptionGroup], scale: Scale, games: int, *, screened: bool
) -> list[FactorRow]:
    """Return the Sobol indices of each guessed input (factor) at one player count and mode, the largest total first.

    The two halves of the sample form pairs of worlds. For each factor, the first world of each pair is played again
    with that factor's values from the second. A pair is left out if any of its games has no margin. `ranked` holds
    the groups of assumptions, from the most important to the least. With `screened`, only some of the pairs
    are played again, with half of the games.

    A world is one plausible version of the game, with a sampled value for everything that had to be guessed. A factor
    is one guessed value, a group of them, or the agent.
    """
    factors, variants, half = _factors(worlds, ranked), worlds.variants(cell), len(worlds.picks) // 2
    count = max(round(_SCREENED_SHARE * half), _FEWEST_SCREENED) if screened else half
    crossed = [worlds.crossed(factor.columns).variants(cell)[:count] for factor in factors]
    scale.play([variant for sample in crossed for variant in sample], Budget(games))
    pairs = zip(variants[:half], variants[half:], *crossed, strict=False)
    usable = [pair for pair in pairs if all(scale.value(variant).known for variant in pair)]
    if not factors or len(usable) < _FEWEST_WORLDS:
        return []
    values = np.array([[scale.value(variant).value for variant in pair] for pair in usable]).T
    gaps = [[scale.difference(variant, pair[0]) for variant in pair[2:]] for pair in usable]
    # Each sampled version of the game is played again with one input altered. The original may have played more games
    # than its altered copy. So measure their difference on the games that both played, and add it to the original's
    # result to get the copy's result.
    values[2:] = values[0] + np.array([[gap.value for gap in of_a_pair] for of_a_pair in gaps]).T
    gap_variances = np.array([[gap.variance for gap in of_a_pair] for of_a_pair in gaps])
    variances = np.array([[scale.value(variant).variance for variant in pair[:2]] for pair in usable]).mean(axis=1)
    indices = cancellable(indices_with_intervals, values, gap_variances.T, variances).tolist()
    rows = [
        FactorRow(
            factor=factor.name,
            path=factor.path,
            values=len(factor.columns),
            first=Estimate(Unit.RATE, *figures[:3]),
            total=Estimate(Unit.RATE, *figures[3:]),
        )
        for factor, figures in zip(factors, indices, strict=True)
    ]
    return sorted(rows, key=lambda row: -row.total.value)


def _factors(worlds: Worlds, ranked: Sequence[AssumptionGroup]) -> list[Factor]:
    """Return the inputs (factors) that each get a Sobol index.

    `ranked` holds the groups of guessed values, from the most important to the least.

    If there are few assumed values, each is a factor. Otherwise each leading group is one, and the remaining groups
    share a factor for each kind. The agent is a factor too, if there are several.
    """
    column = {path: index for index, path in enumerate(worlds.edits)}
    few_values, factors = sum(group.values for group in ranked) <= _MOST_FACTORS, dict[str, Factor]()
    for rank, group in enumerate(ranked):
        for assumption in (assumption for assumption in group.assumptions if assumption.path in column):
            if few_values:
                factor = Factor(assumption.path, assumption.path, [])
            elif len(ranked) <= _MOST_FACTORS or rank < _LEADING_GROUPS:
                factor = Factor(group.name, group.path, [])
            else:
                factor = Factor(_SHARED_NAMES.get(group.kind, "other Adventure and Exploration cards"), None, [])
            factors.setdefault(factor.path or factor.name, factor).columns.append(column[assumption.path])
    agent = [Factor("how well the party plays", None, [len(column)])] if len(worlds.agents) > 1 else []
    return [*factors.values(), *agent]


def indices_with_intervals(values: NDArray[Any], gap_variances: NDArray[Any], variances: NDArray[Any]) -> NDArray[Any]:
    """Estimate Sobol indices, with Student's 95% intervals from jackknife standard errors.

    A total index is a mean of squares, so a larger index has a larger variance. The upper end of its interval is
    therefore computed as for a score interval, which allows for that growth. Bootstrap intervals would be too narrow
    when there are few worlds.

    A world is one plausible version of the game, with a sampled value for everything that had to be guessed. A factor
    is one guessed value or a group of them.

    Args:
        values: Win rates or margins, with a column for each pair of worlds. The rows are the first world, the second
            world, and then for each factor the first world with that factor's values from the second.
        gap_variances: For each factor and pair, the sampling variance of that factor's value minus the first world's.
        variances: For each pair, the mean sampling variance of its two worlds' values.

    Returns:
        A row for each factor: the first-order index, its low and high end, the total index, and its low and high end.
    """
    from scipy.special import stdtrit

    estimate, pairs = partial(_indices, values, gap_variances, variances), np.arange(values.shape[1])
    index, jackknife = estimate(pairs), np.array([estimate(np.delete(pairs, pair)) for pair in pairs])
    half_width = stdtrit(len(pairs) - 1, 0.975) * np.sqrt((len(pairs) - 1) * jackknife.var(axis=0))
    growth = half_width**2 / np.maximum(np.abs(index), half_width / 4 + 1e-12)
    growth[0] = 0  # the first row holds the first-order indices, whose intervals are symmetric
    high = index + growth / 2 + np.sqrt(half_width**2 + growth**2 / 4)
    first, total = np.clip(np.stack([index, index - half_width, high], axis=-1), 0, 1)
    # A first-order index cannot truly exceed the total index, and is the noisier estimate of the two.
    return np.hstack([np.minimum(first, total), total])


def _indices(
    values: NDArray[Any], gap_variances: NDArray[Any], variances: NDArray[Any], pairs: NDArray[Any]
) -> NDArray[Any]:
    """Return a row of first-order indices and a row of total indices, using only these `pairs` of worlds.

    The estimators are those of Saltelli and others (2010), with the sampling variance subtracted. SciPy has them too,
    but only for a power of two of worlds, which a jackknife does not leave. The indices are 0 if the values vary by no
    more than chance would explain.

    A world is one plausible version of the game, with a sampled value for everything that had to be guessed.
    """
    centred = values[:, pairs] - values[:2, pairs].mean()
    true_variance, gaps = centred[:2].var() - variances[pairs].mean(), centred[2:] - centred[0]
    explained = np.array([(centred[1] * gaps).mean(axis=1), (gaps**2 - gap_variances[:, pairs]).mean(axis=1) / 2])
    return np.asarray(explained / true_variance) if true_variance > 1e-12 else np.zeros_like(explained)
