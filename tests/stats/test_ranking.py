"""Which candidates stay in a race."""

import numpy as np

from sim7c.stats.ranking import contenders


def test_the_best_come_first_and_ties_go_to_the_earlier():
    assert contenders([48, 50, 52, 50], 100, 3) == [2, 1, 3]


def test_a_candidate_that_is_far_behind_drops_out_even_if_there_is_room():
    assert contenders([500, 400, 490], 1000, 3) == [0, 2]


def test_of_two_equal_candidates_one_seldom_drops_out():
    """The difference exceeds 2.5 standard errors, either way, in 1.2% of races."""
    races = np.random.default_rng(0).binomial(200, 0.5, (4000, 2)).tolist()
    assert 0.005 < np.mean([len(contenders(wins, 200, 2)) == 1 for wins in races]) < 0.02
