"""After an edit, figures on the earlier way are shown until those of the true run replace them."""

import pytest

import sim7c
from sim7c.runner.way_search import WayRace
from sim7c.workbench.held_way import HeldWay
from sim7c.workbench.jobs import Job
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
    assert "803" in jobs.wait_for(*jobs.schedule("live", [questions.way(())])).data.terrains

    (early,) = map(finished, held.provisional_specs(questions, FLOODED_MEADOW))
    specs = [questions.cell(FLOODED_MEADOW), questions.way(FLOODED_MEADOW)]
    live = held.live_cell([early], *(Job(spec, lambda: None) for spec in specs))
    assert live.provisional and live.note.startswith("Provisional")
    assert live.figures.visits["802"]["visited"] > 0.9 and live.figures.visits["811"]["visited"] == 0

    live = held.live_cell([early], *map(jobs.wait_for, jobs.schedule("live", specs)))
    true_run = sim7c.run(FORK, games=200, overrides=[change.override for change in FLOODED_MEADOW])
    assert not live.provisional and live.figures.rate == true_run.to_dict()["cells"][0]
    assert "another way, which passes 811, 812 and 807, and leaves out 802" in live.note
    assert held.provisional_specs(questions, FLOODED_MEADOW) == []


def test_a_run_on_the_held_way_races_no_ways_and_plays_the_same_games(questions, monkeypatch, tmp_path):
    way, true_run = finished(questions.way(())).data, finished(questions.cell(())).data
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))  # No stored choice of way can hide a race.
    monkeypatch.delattr(WayRace, "_add")
    assert finished(questions.cell_on(way, ())).data.curve == true_run.curve
