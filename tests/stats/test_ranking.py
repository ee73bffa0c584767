"""Which candidates stay in a race."""

import numpy as np

from sim7c.stats.ranking import can_catch_up


def test_a_candidate_drops_out_only_if_it_is_far_behind():
    assert [can_catch_up(wins, 500, 1000) for wins in (500, 490, 400)] == [True, True, False]


def test_of_two_equal_candidates_one_seldom_drops_out():
    """The difference exceeds 2.5 standard errors, either way, in 1.2% of races."""
    races = np.random.default_rng(0).binomial(200, 0.5, (4000, 2)).tolist()
    assert 0.005 < np.mean([not can_catch_up(min(wins), max(wins), 200) for wins in races]) < 0.02
