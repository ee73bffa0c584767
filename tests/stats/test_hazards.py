"""The model of each stage's hazard, against games whose true chances are known."""

import numpy as np
import pytest
from scipy import stats

from sim7c.stats.hazards import Belief, Candidates, HazardModel, _misfit

BASE_HAZARDS = np.array([[0.2], [0.3], [0.2]])


def candidates(switches):
    """Candidates with three stages, where each stage sees only its own switches."""
    return Candidates(0.4 * switches, np.ones(switches.shape[:2], bool), np.zeros(switches.shape[1], int))


def fitted(switches, hazards, games, random):
    arrivals, losses, alive = np.zeros(hazards.shape), np.zeros(hazards.shape), np.full(hazards.shape[1], games)
    for stage, hazard in enumerate(hazards):
        arrivals[stage], losses[stage] = alive, (lost := random.binomial(alive, 1 - np.exp(-hazard)))
        alive = alive - lost
    return HazardModel(candidates(switches), arrivals, losses), alive / games


def world(seed, count):
    random = np.random.default_rng(seed)
    switches, effects = random.integers(2, size=(3, count, 4)).astype(float), random.normal(0, 0.4, (3, 4, 1))
    return switches, BASE_HAZARDS * np.exp(((switches - 0.5) @ effects)[..., 0]), random


def test_many_games_give_each_candidate_its_own_win_rate():
    switches, hazards, random = world(0, 8)
    model, rates = fitted(switches, hazards, 100_000, random)
    assert np.exp(model.belief(candidates(switches)).means) == pytest.approx(rates, abs=0.003)


def test_unplayed_candidates_are_estimated_better_than_played_ones_are_by_their_own_wins():
    switches, hazards, random = world(1, 120)
    model, rates = fitted(switches[:, :60], hazards[:, :60], 64, random)
    truth, estimates = np.exp(-hazards.sum(axis=0)), np.exp(model.belief(candidates(switches[:, 60:])).means)
    assert np.std(estimates - truth[60:]) < 0.6 * np.std(rates - truth[:60])


def test_the_truth_is_within_two_standard_deviations_about_as_often_as_it_should_be():
    covered = []
    for seed in range(20):
        switches, hazards, random = world(seed, 40)
        belief = fitted(switches[:, :20], hazards[:, :20], 64, random)[0].belief(candidates(switches))
        covered += list(abs(belief.means + hazards.sum(axis=0)) < 2 * np.sqrt(belief.covariance.diagonal()))
    assert 0.9 < np.mean(covered) < 0.999


@pytest.mark.parametrize("group", [0, 1, 2])
def test_the_quick_estimates_of_the_played_candidates_equal_their_belief_in_any_group(group):
    switches, _, random = world(2, 30)
    has_stage = random.random((3, 30)) < 0.8
    played = Candidates(0.4 * switches, has_stage, np.arange(30) % 2)
    model = HazardModel(played, 60.0 * has_stage, random.binomial(60, 0.1 + 0.2 * played.groups, (3, 30)) * has_stage)
    believed = model.belief(played._replace(groups=np.full(30, group))).means
    assert model.means_in_group(group) == pytest.approx(believed, abs=2e-6)


def test_the_misfit_is_minus_twice_the_normal_log_likelihood():
    random = np.random.default_rng(3)
    factors, variances, measured = random.normal(size=(2, 6, 3)), random.random((2, 6)), random.normal(size=(2, 6, 1))
    variances[0, 0] = 1e14  # as for a stage that no game has reached
    priors = factors @ factors.mT
    likelihoods = (
        stats.multivariate_normal(cov=stats.Covariance.from_cholesky(np.linalg.cholesky(prior + np.diag(own))))
        for prior, own in zip(priors, variances, strict=True)
    )
    expected = -2 * sum(normal.logpdf(own[:, 0]) for normal, own in zip(likelihoods, measured, strict=True))
    assert _misfit(priors, variances, measured) == pytest.approx(expected - 12 * np.log(2 * np.pi), abs=1e-5)


def test_stages_that_no_game_reaches_or_loses_still_give_a_ranking():
    switches = np.eye(3)[None].repeat(3, axis=0)
    arrivals, losses = np.array([[[50, 50, 50], [0, 50, 25], [0, 50, 25]], [[50, 0, 25], [0, 0, 0], [0, 0, 0]]], float)
    means = HazardModel(candidates(switches), arrivals, losses).belief(candidates(switches)).means
    assert means[0] < means[2] < means[1] < 0


def test_a_candidate_stays_a_contender_while_its_difference_from_the_best_is_uncertain():
    """The first two have the same mean and variance, but the second shares nearly all its error with the best."""
    covariance = np.array([[1, 0, 0], [0, 1, 0.99], [0, 0.99, 1]])
    assert Belief(np.array([-1.0, -1.0, 0.0]), covariance).contenders(2.5) == [2, 0]


def test_deviations_have_the_covariance_of_the_belief():
    covariance = np.array([[1.0, 0.6], [0.6, 2.0]])
    deviations = Belief(np.zeros(2), covariance).deviations(np.random.default_rng(0), 20_000)
    assert np.cov(deviations.T) == pytest.approx(covariance, abs=0.06)
