"""What a second front end needs of every call that plays games: progress, cancelling, threads and saving."""

import gc
import json
import logging
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pandas as pd
import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.runner.session import monitored
from tests.support.command import CASES, ROOT, timeless
from tests.support.ledges import CLIMB, small
from tests.support.playing import counting_games

MARK = f'[assumed]\n"{CLIMB}.success.3" = {{ spread = 1 }}\n'
STEP_ASIDE = "[cards.shore.actions.rest]\ncost = 1\n"
CALLS = {
    "run": {"games": 3000},
    "write_report": {"games": 2000, "players": 1, "mode": "normal"},
    "margin": {"games": 2000},
    "explain": {"games": 2000},
    "costs": {"games": 200},
    "ways": {"games": 500},
    "prices": {"games": 500},
    "verify": {"games": 2000, "goal": "wins 40-60%"},
    "compare": {"games": 2000, "change": f"{CLIMB}.cost=2"},
    "sweep": {"games": 2000, "vary": f"{CLIMB}.cost=2..3"},
    "cards": {"games": 2000},
    "tune": {"games": 500, "vary": f"{CLIMB}.need=1..3", "target": 0.9, "tolerance": 0.1},
    "robust": {"games": 100, "worlds": 16, "mode": "normal", "agent": "steady"},
    "train": {"games": 200, "generations": 1},
    "advise": {"games": 2000},
    "route": {"games": 200_000},
    "solve": {"games": 2000, "agent": "steady"},
}
SETTLING_TABLES = {"explain": ["costs", "stages"], "write_report": ["stages", "causes"], "robust": ["rates"]}
STUDIES = [name for name in CALLS if name not in ("route", "solve")]


@pytest.fixture
def call(tmp_path, monkeypatch, without_figures):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    ledge = small(tmp_path, STEP_ASIDE + MARK)
    given = {"route": CASES / "trek.csv", "solve": small(tmp_path, name="plain.toml")}
    return lambda name, **more: getattr(sim7c, name)(given.get(name, ledge), **CALLS[name] | more)


@pytest.mark.parametrize("name", CALLS)
def test_updates_count_up_to_the_total_and_carry_estimates(call, name, capfd):
    updates = []
    result = call(name, progress=updates.append)
    for table in SETTLING_TABLES.get(name, ()):
        shown = [update for update in updates if update.tables.get(table)]
        assert set(shown[0].tables[table][0]) == set(result.to_dict()[table][0])
        assert shown[0].done < updates[-1].done
    done = [update.done for update in updates]
    assert done == sorted(done)
    assert all(update.done <= update.total for update in updates)
    assert updates[-1].done == updates[-1].total > 0
    estimates = [row for update in updates for row in update.estimates]
    assert estimates
    assert all(row["low"] <= row["high"] for row in estimates if row["low"] is not None)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(("progress", "makes_rows"), [(True, False), (lambda update: None, True)])
def test_rows_are_worked_out_for_a_function_but_not_for_the_progress_bar(progress, makes_rows):
    rows = mock.Mock(return_value={})
    with monitored(progress, None) as tracker:
        tracker.show("a variant", rows)
        tracker.publish("cards", "a cell", rows)
    assert rows.call_count == 2 * makes_rows


@pytest.mark.parametrize("name", CALLS)
def test_a_cancelled_call_resumes_to_the_same_result(call, name, caplog):
    with counting_games() as whole:
        expected = timeless(call(name).to_dict())
    cancel = threading.Event()
    with pytest.raises(sim7c.Cancelled):
        call(name, cancel=cancel, threads=1, progress=lambda update: update.done and cancel.set())
    with counting_games() as rest:
        assert timeless(call(name, resume=True).to_dict()) == expected
    assert 0 < sum(rest) < sum(whole) or name == "route"  # whose lanes are not counted
    assert "Resuming" in caplog.text


@pytest.mark.parametrize("name", CALLS)
def test_a_call_that_is_cancelled_beforehand_plays_nothing(call, name):
    cancel = threading.Event()
    cancel.set()
    with counting_games() as played, pytest.raises(sim7c.Cancelled):
        call(name, cancel=cancel)
    assert not played


def settings():
    logger = logging.getLogger("sim7c")
    return gc.get_threshold(), gc.isenabled(), sys.getrecursionlimit(), [*warnings.filters], sys.stderr, logger.level


def test_calls_on_several_threads_give_what_they_give_alone_and_change_no_setting(call):
    names = ["compare", "sweep", "run", "compare", "robust", "cards", "route"]
    alone = [timeless(call(name).to_dict()) for name in names]
    before = settings()
    with ThreadPoolExecutor(len(names)) as threads:
        together = list(threads.map(lambda name: timeless(call(name, progress=True).to_dict()), names))
    assert together == alone
    assert settings() == before


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_starts_from_a_position(call, name):
    position = {"format": 1, "counters": {"foothold": 3}, "pile": ["curse", "curse", "-", "-"]}
    with mock.patch.object(Cell, "play", autospec=True, side_effect=Cell.play) as play:
        call(name, position=position)
    assert {block.args[0].scenario.position.counters["foothold"] for block in play.call_args_list} == {3}


@pytest.mark.parametrize(
    "make",
    [
        lambda call: call("run"),
        lambda call: call("write_report"),
        lambda call: call("compare"),
        lambda call: call("route"),
        lambda call: call("solve"),
        lambda call: sim7c.replay(CASES / "ledge.toml", 0),
        lambda call: sim7c.draw_odds("3+/2"),
        lambda call: sim7c.check(ROOT / "tests/cases/misread/counter-typo.toml"),
        lambda call: sim7c.catalogue(),
    ],
)
def test_every_result_saves_its_data_and_its_table(call, make, tmp_path):
    result = make(call)
    assert json.loads(result.save(tmp_path / "saved.json").read_text(encoding="utf-8")) == json.loads(
        json.dumps(result.to_dict())
    )
    assert len(pd.read_csv(result.save(tmp_path / "saved.csv"))) == len(result.summary) > 0
    with pytest.raises(sim7c.InputError, match="must end in"):
        result.save(tmp_path / "saved.docx")
