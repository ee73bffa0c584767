"""No game is played twice while it is cached, and the cache changes no result."""

import pandas as pd
import pytest

import sim7c
from sim7c.engine.games import Outcome
from sim7c.runner import CellSpec, cache
from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.playing import Runner
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker
from tests.support.command import timeless
from tests.support.ledges import CLIMB, small
from tests.support.playing import counting_games

GAMES = 3000
DEARER = f"{CLIMB}.cost=4"


@pytest.fixture
def ledge(tmp_path):
    return small(tmp_path)


def data(result):
    return timeless(result.to_dict())


def test_a_second_run_plays_nothing_and_gives_the_same_tables(ledge, tmp_path):
    with counting_games() as played:
        first = sim7c.run(ledge, games=GAMES, out=tmp_path / "first.parquet")
        second = sim7c.run(ledge, games=GAMES, out=tmp_path / "second.parquet", threads=1)
    assert sum(played) == GAMES
    assert second.games.equals(first.games)
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(second.tables[name], table)


def test_a_longer_run_plays_only_the_further_games(ledge):
    with counting_games() as cold:
        expected = data(sim7c.run(ledge, games=GAMES))
    with counting_games() as warm:
        sim7c.run(ledge, games=1000)
        assert data(sim7c.run(ledge, games=GAMES)) == expected
    assert sum(cold) == sum(warm) == GAMES


@pytest.mark.parametrize(("threads", "played_ahead"), [(1, 0), (2, 50)])
def test_games_that_are_played_ahead_count_only_when_asked_for_and_are_not_played_again(ledge, threads, played_ahead):
    variant = BaseVariant(CellSpec(sim7c.load(ledge), 1, "normal", "steady"))
    with counting_games() as played, Pool(threads) as pool:
        runner = Runner(pool, 7, ProgressTracker())
        (tally,) = runner.play([variant], 100)
        for _ in range(2):
            with runner.playing_ahead(variant, 50):
                pass
        assert (tally.games, sum(played)) == (100, 100 + played_ahead)
        runner.play([variant], 200)
    assert sum(played) == 200
    assert tally.column().tolist() == (variant.built().play(7, 0, 200).rows["outcome"] == Outcome.WON).tolist()


def test_a_shorter_run_counts_only_its_own_games(ledge):
    expected = sim7c.run(ledge, games=777)
    cache.forget_games()
    sim7c.run(ledge, games=GAMES)
    shorter = sim7c.run(ledge, games=777)
    assert data(shorter) == data(expected)
    pd.testing.assert_frame_equal(shorter.tables["spending"], expected.tables["spending"])


def test_commands_share_games_however_the_edit_is_written(ledge):
    with counting_games() as played:
        sim7c.run(ledge, games=GAMES, overrides=DEARER)
        sim7c.compare(ledge, change=DEARER, games=GAMES)
        sim7c.run(ledge, games=GAMES)
        sim7c.sweep(ledge, vary=f"{CLIMB}.cost=3..4", games=GAMES)
    assert sim7c.load(ledge).amounts(f"{CLIMB}.cost") == {f"{CLIMB}.cost": 3}
    assert sum(played) == 2 * GAMES


@pytest.mark.parametrize(
    "other",
    [{"seed": 1}, {"players": 2}, {"mode": "easy"}, {"agent": "random"}, {"overrides": "rules.strain=20"}],
)
def test_other_games_are_not_taken_from_the_cache(ledge, other):
    expected = data(sim7c.run(ledge, games=500, **other))
    with counting_games() as played:
        sim7c.run(ledge, games=500)
        assert data(sim7c.run(ledge, games=500, **other)) == expected
    assert sum(played) == 1000


def test_only_the_first_games_of_a_long_run_are_kept(ledge, monkeypatch):
    monkeypatch.setattr(cache, "CACHED_GAMES", 64)
    with counting_games() as played:
        first = data(sim7c.run(ledge, games=GAMES, threads=1))
        assert data(sim7c.run(ledge, games=GAMES)) == first
    assert sum(played) == 2 * GAMES - 64
