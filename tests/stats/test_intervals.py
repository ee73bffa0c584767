"""Intervals for paired differences, against simulated games whose true rates are known."""

import numpy as np
import pytest
from scipy import stats

from sim7c.stats.intervals import mean, paired_rate_difference


@pytest.mark.parametrize("games", [20, 100, 400])
@pytest.mark.parametrize(("both", "gained", "lost"), [(0.4, 0.15, 0.05), (0.9, 0.02, 0.0), (0.01, 0.01, 0.03)])
def test_the_interval_of_a_paired_difference_covers_the_true_difference(games, both, gained, lost):
    kinds = np.random.default_rng(3).choice(4, (1000, games), p=[both, gained, lost, 1 - both - gained - lost])
    found = [paired_rate_difference(np.isin(run, (0, 1)), np.isin(run, (0, 2))) for run in kinds]
    assert np.mean([estimate.low <= gained - lost <= estimate.high for estimate in found]) >= 0.93
    assert np.mean([estimate.value for estimate in found]) == pytest.approx(gained - lost, abs=0.01)


def test_a_paired_difference_uses_the_games_that_both_sides_played():
    after, before = np.array([1, 1, 0, 1, 1, 1], bool), np.array([0, 1, 1, 0], bool)
    found = paired_rate_difference(after, before)
    assert (found.games, found.value) == (4, 0.25)
    assert found.variance == pytest.approx(np.var([1, 0, -1, 1], ddof=1) / 4)


def test_the_interval_of_a_mean_agrees_with_scipy():
    values = np.random.default_rng(1).poisson(4, 300)
    found = mean(values)
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, values.mean(), stats.sem(values)))
