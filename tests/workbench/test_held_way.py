"""After an edit, figures on the earlier way are shown until those of the true run replace them."""

import pytest

import sim7c
from sim7c.workbench.held_way import HeldWay, wins_more_on_earlier_way, wins_more_than_compared
from sim7c.workbench.jobs import Job
from sim7c.workbench.state import with_edits
from sim7c.workbench.steering import pinning
from tests.support.command import CASES
from tests.support.workbench import WatchedJobs, edit, finished, questions_about

FORK = CASES / "ways/fork.toml"
FLOODED_MEADOW = tuple(edit(f"cards.{card}.actions.move.cost", 3, 25) for card in ("meadow", "vale", "ridge"))


@pytest.fixture(scope="module")
def questions():
    return questions_about(FORK, games=200)


def test_provisional_figures_keep_the_old_way_and_the_true_run_replaces_them(questions):
    jobs = WatchedJobs()
    held = HeldWay(jobs)
    assert held.provisional_specs(questions, ()) == []
    assert "803" in jobs.wait_for(*jobs.schedule("live", [questions.cell(())])).data.way.terrains

    first, early = map(finished, held.provisional_specs(questions, FLOODED_MEADOW, rough=True))
    spec = questions.cell(FLOODED_MEADOW)
    rough = held.live_cell([first, Job(early.spec, lambda: None)], Job(spec, lambda: None))
    assert rough.provisional and rough.figures.rate["games"] < 200 and rough.figures.way == early.data.way
    assert rough.figures.curve.survival[-1] == rough.figures.rate["win_rate"]
    live = held.live_cell([first, early], Job(spec, lambda: None))
    assert live.provisional and live.note.startswith("Provisional")
    assert live.figures.visits["802"]["visited"] > 0.9 and live.figures.visits["811"]["visited"] == 0

    live = held.live_cell([early], jobs.wait_for(*jobs.schedule("live", [spec])))
    true_run = sim7c.run(FORK, games=200, overrides=[change.override for change in FLOODED_MEADOW])
    assert not live.provisional and live.figures.rate == true_run.to_dict()["cells"][0]
    assert "another way, which passes 811, 812 and 807, and leaves out 802" in live.note
    assert held.provisional_specs(questions, FLOODED_MEADOW) == []


def test_a_new_way_that_wins_less_is_noticed_and_the_earlier_one_can_be_pinned(questions):
    by_the_bog = (edit("curses.far-beacon.route", "none", '["812", "beacon.dive"]'),)
    before, now = (finished(questions.cell(edits)).data for edits in ((), by_the_bog))
    held = {"win_rate_after": before.rate["win_rate"]}
    assert wins_more_on_earlier_way(now, before, held) and not wins_more_on_earlier_way(before, before, held)
    assert not wins_more_on_earlier_way(now, before, {"win_rate_after": now.rate["high"]})
    pins = pinning(vars(before.way) | {"description": ""}, questions.opened.scenario)
    assert finished(questions.cell(with_edits(by_the_bog, pins))).data.curve == before.curve


def test_a_run_that_clearly_wins_more_than_its_comparison_is_noticed(questions):
    now = finished(questions.cell((edit("rules.strain", 0, 150),))).data
    assert wins_more_than_compared(now, {"win_rate_after": now.rate["win_rate"] - 0.2})
    assert not any(wins_more_than_compared(now, {"win_rate_after": rate}) for rate in (None, now.rate["low"], 1))


def test_a_run_on_an_earlier_way_searches_for_none(monkeypatch, tmp_path):
    earlier = sim7c.run(FORK, games=10)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))  # No stored choice of way can hide a search.
    held = sim7c.run(FORK, games=10, overrides="cards.meadow.actions.move.cost=24", way_from=earlier)
    assert held.played_ways == earlier.played_ways
    assert not list(tmp_path.rglob("*.json"))


def test_a_run_records_the_way_that_it_played(tmp_path):
    (way,) = (played := sim7c.run(FORK, games=50, out=tmp_path / "games.parquet")).to_dict()["played_ways"]
    visited = played.tables["visits"].set_index("site")["visited"]
    (route,) = way["routes"].values()
    assert len(route) > 3 and all(visited[entry] > 0 for entry in route if "." not in entry)
    saved = sim7c.read_results(played.path)
    assert saved.played_ways == [way]
    with pytest.raises(sim7c.InputError, match="way_from: must be a result that"):
        sim7c.run(FORK, way_from=saved)
    with pytest.raises(sim7c.InputError, match="way_from: such a run cannot be saved"):
        sim7c.run(FORK, way_from=played, out=tmp_path / "more.parquet")
