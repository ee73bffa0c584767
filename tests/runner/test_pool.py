"""The pool, the intervals and the stopping rule, apart from any game."""

import math

import numpy as np
import pytest
from scipy import stats

from sim7c import InputError
from sim7c.cancellation import interruptibly
from sim7c.runner.arguments import player_counts
from sim7c.runner.blocks import Span
from sim7c.runner.pool import Pool
from sim7c.runner.stopping import Budget
from sim7c.stats.intervals import rate as win_rate
from tests.support.blocks import numbered
from tests.support.command import LEDGE, sim7c
from tests.support.playing import counting_games


@pytest.mark.parametrize("block", [None, 1, 7])
@pytest.mark.parametrize("threads", [1, 3])
def test_every_game_is_played_once_and_in_order(threads, block):
    with Pool(threads, block=block) as pool:
        blocks = list(pool.play([Span(numbered, 5, 300), Span(numbered, 0, 0), Span(numbered, 0, 41)]))
    played = [(span, game) for span, block in blocks for game in block.rows]
    assert played == [(0, game) for game in range(5, 305)] + [(2, game) for game in range(41)]


def test_blocks_keep_to_the_grain():
    with Pool(2) as pool:
        counts = [block.tally.games for _, block in pool.play([Span(numbered, 0, 10_000, grain=64)])]
    assert sum(counts) == 10_000
    assert all(count % 64 == 0 for count in counts[:-1])


def test_the_last_blocks_of_a_job_are_smaller_so_that_the_threads_finish_together(monkeypatch):
    monkeypatch.setattr("sim7c.runner.pool._timed", lambda play, first, count: (play(first, count), count / 10_000))
    with Pool(2) as pool:
        blocks = list(pool.play([Span(numbered, 0, 10_000)] * 2, 20_000))
    first, last = ([block.tally.games for span, block in blocks if span == index] for index in (0, 1))
    assert sum(first) == sum(last) == 10_000
    assert first[-2] == pytest.approx(max(last), abs=1)  # the first span is followed by more work, and does not shrink
    assert max(last[-3:]) < max(last) / 4


def test_a_failure_on_another_thread_reaches_the_caller():
    with Pool(2) as pool, pytest.raises(ZeroDivisionError):
        list(pool.play([Span(lambda first, count: 1 / first, 0, 100)]))
    with pytest.raises(ZeroDivisionError):
        interruptibly(lambda: 1 / 0)


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (0, 50), (7, 50), (50, 50), (123_456, 10**7)])
def test_wilson_agrees_with_scipy(hits, trials):
    found, expected = win_rate(hits, trials), stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("rate", "precision"), [(0.5, 0.05), (0.3, 0.01), (0.97, 0.02), (0.02, 0.01), (0.9, 0.1)])
def test_the_interval_still_covers_after_stopping(rate, precision):
    random, budget, covered = np.random.default_rng(7), Budget.of(None, precision, default=1), 0
    for _ in range(3000):
        played = wins = 0
        while (total := budget.next_total(played, win_rate(wins, played).half_width)) > played:
            wins, played = wins + random.binomial(total - played, rate), total
        interval = win_rate(wins, played)
        assert interval.half_width <= precision
        covered += interval.low <= rate <= interval.high
    assert 0.93 <= covered / 3000 <= 0.98


def test_games_caps_a_precision():
    budget = Budget.of(500, 0.001, default=1)
    assert budget.next_total(0, math.inf) == budget.next_total(500, 0.04) == 500
    assert not budget.met(0.04)


@pytest.mark.parametrize("precision", [0, -0.1, 0.5, 5, math.nan, math.inf, 1e-9])
def test_a_senseless_precision_is_refused(precision):
    with pytest.raises(InputError, match="precision"):
        Budget.of(None, precision, default=1)


@pytest.mark.parametrize(
    ("given", "counts"), [(2, [2]), ("1-4", [1, 2, 3, 4]), ("3, 1,3", [3, 1]), (range(2, 4), [2, 3])]
)
def test_player_counts_are_read(given, counts):
    assert player_counts(given) == counts


@pytest.mark.parametrize(
    "command", [["run"], ["compare", "--change", "rules.action_cap=90"], ["sweep", "--vary", "rules.action_cap=90,91"]]
)
def test_an_agent_that_looks_ahead_starts_with_single_games(command):
    with counting_games() as blocks:
        assert sim7c(*command, LEDGE, "--agent", "planner", "--games", 40, "--threads", 2).code == 0
    assert [count for count in blocks if count][:4] == [1] * 4
