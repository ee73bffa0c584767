"""A command that is stopped and resumed gives what it would have given, and plays no saved game again."""

import os
import pickle
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from functools import partial
from unittest import mock

import pandas as pd
import pytest

from sim7c import read_results, run
from sim7c.runner import checkpoints
from sim7c.runner.blocks import Span
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.fingerprints import fingerprint
from sim7c.runner.pool import Pool
from tests.support.blocks import numbered
from tests.support.command import LEDGE, ROOT, sim7c, timeless
from tests.support.ledges import CLIMB, small
from tests.support.playing import COMMANDS, PowerCut, counting_games


@pytest.fixture(autouse=True)
def saving_every_block(tmp_path, monkeypatch, without_figures):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", 0.0)
    monkeypatch.setattr(checkpoints, "_SHARE_AT_RISK", 0.0)


def stop(*command, after=1000):
    """Blocks are kept small, because a command can be stopped only between two of them."""
    with mock.patch("sim7c.runner.pool._MOST_GRAINS", 16), counting_games(after) as played, pytest.raises(PowerCut):
        sim7c(*command, "--threads", 1)
    return sum(played)


def kept_in(folder):
    return sorted(folder.rglob("*.checkpoint"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_stopped_command_goes_on(tmp_path, name):
    command = [name, small(tmp_path), *COMMANDS[name], "--json"]
    with counting_games() as whole:
        expected = timeless(sim7c(*command).json)
    before = stop(*command, after=sum(whole) // 3)
    assert len(kept_in(tmp_path)) == 1
    with counting_games() as rest:
        resumed = sim7c(*command, "--resume", "--threads", 3)
    assert timeless(resumed.json) == expected
    assert 0 < sum(rest) <= sum(whole) - before / 2  # the block under way is lost
    assert "Resuming from" in resumed.err
    assert not kept_in(tmp_path)


@pytest.mark.parametrize("seconds_between_saves", [0, 3600])  # blocks that wait for a save are joined
def test_kept_blocks_are_used_around_gaps_and_overlaps(monkeypatch, seconds_between_saves):
    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", seconds_between_saves)
    work = partial(numbered)
    with Checkpoint("test", (), out="a", resume=False) as checkpoint:
        for first, count in [(3, 10), (10, 5), (15, 5), (13, 7), (40, 5), (48, 5)]:
            # The negative sign tells these games from those that are played anew.
            checkpoint.keep(fingerprint(work), numbered(first, count, -1), Span(work, 0, 100, with_rows=True))
        checkpoint.keep("other work", numbered(20, 5, 0), Span(work, 0, 100, with_rows=True))
        checkpoint.unfinished = True
    with Pool(2, checkpoint=Checkpoint("test", (), out="a", resume=True)) as pool:
        games = [game for _, block in pool.play([Span(work, 0, 50)]) for game in block.rows]
    assert games == [-game if 3 <= game < 20 or 40 <= game < 45 else game for game in range(50)]


@pytest.mark.parametrize("name", ["run", "compare", "sweep"])
def test_blocks_that_are_joined_give_the_same(tmp_path, monkeypatch, name):
    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", 3600)
    command = [name, small(tmp_path), *COMMANDS[name], "--json", *["--out", "games.parquet"] * (name == "run")]
    with monkeypatch.context() as patch:  # saved once, at the end, and not removed
        patch.setattr(Checkpoint, "flush", lambda self: self._save())
        patch.setattr(Checkpoint, "discard", lambda self: None)
        expected = timeless(sim7c(*command).json)
    rows = pd.read_parquet("games.parquet") if name == "run" else None
    with counting_games() as played:
        assert timeless(sim7c(*command, "--resume").json) == expected
    assert sum(played) == 0
    assert rows is None or rows.equals(pd.read_parquet("games.parquet"))


@pytest.mark.parametrize("out", [[], ["--out", "games.parquet"]])
@pytest.mark.parametrize(
    ("other", "named"),
    [
        (["--set", f"{CLIMB}.cost=2"], "content"),
        (["--seed", 1], "seed"),
        (["--games", 9000], "games"),
        (["--players", 2], "players"),
        (["--mode", "easy", "--agent", "random"], "mode, agent"),
    ],
)
def test_a_checkpoint_of_other_content_or_settings_is_refused_and_stays(tmp_path, out, other, named):
    stop("run", LEDGE, *out)
    (path,) = kept_in(tmp_path)
    before = path.read_bytes()
    assert (
        f"cannot resume: this checkpoint differs in {named} (" in sim7c("run", LEDGE, *out, *other, "--resume").refusal
    )
    assert sim7c("run", LEDGE, *out, *other).code == 0
    assert (kept_in(tmp_path), path.read_bytes()) == ([path], before)


def test_another_range_or_version_is_refused(monkeypatch):
    stop("sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..4")
    assert "differs in vary" in sim7c("sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..5", "--resume").refusal
    monkeypatch.setattr("sim7c.runner.fingerprints.build", lambda: "99.0")
    assert "differs in version" in sim7c("sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..4", "--resume").refusal


def test_with_no_checkpoint_it_starts_afresh():
    finished = sim7c("run", LEDGE, "--games", 50, "--resume", "--json")
    assert finished.json["cells"][0]["games"] == 50
    assert "no checkpoint" in finished.err


class Planted:
    def __reduce__(self):
        return os.mkdir, ("planted",)


@pytest.mark.parametrize("damage", ["cut", "garbage", "block", "code"])
def test_damage_costs_only_games(tmp_path, damage):
    expected = timeless(sim7c("run", LEDGE, "--json").json)
    stop("run", LEDGE)
    (path,) = kept_in(tmp_path)
    if damage in ("cut", "garbage"):
        path.write_bytes(path.read_bytes()[:5000] if damage == "cut" else b"not a database" * 100)
    else:
        data = b"\x78\x01 no block" if damage == "block" else zlib.compress(pickle.dumps(Planted()))
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE blocks SET result = ? WHERE first = 0", (data,))
    assert timeless(sim7c("run", LEDGE, "--json", "--resume").json) == expected
    assert not (tmp_path / "planted").exists()


def test_a_run_goes_on_where_no_checkpoint_can_be_kept(tmp_path):
    (tmp_path / "state").write_text("a file")
    finished = sim7c("run", LEDGE, "--json")
    assert finished.json["cells"][0]["games"] == 10_000
    assert finished.err.count("cannot keep a checkpoint") == 1


def test_the_games_outlive_an_output_that_cannot_be_written(monkeypatch):
    def full_disk(file):
        raise OSError(28, "No space left on device")

    command = ["sweep", LEDGE, "--vary", f"{CLIMB}.cost=1..2", "--out", "sweep.csv"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        assert "--resume" in sim7c(*command).refusal
    with counting_games() as played:
        assert sim7c(*command, "--resume").code == 0
    assert (sum(played), len(pd.read_csv("sweep.csv"))) == (0, 2)


def test_a_run_killed_outright_resumes_to_the_same_file(tmp_path):
    whole, out = run(LEDGE, games=300_000, out=tmp_path / "whole.parquet"), tmp_path / "out" / "games.parquet"
    command = ["run", str(LEDGE), "--games", "300000", "--out", str(out)]
    # The process is held at its 200,000th game, so that the kill cannot come too late.
    held = (
        "import time, sim7c.cli, sim7c.runner.checkpoints as kept; from sim7c.engine.games import Cell\n"
        "play, kept.LEAST_SECONDS = Cell.play, 0\n"
        "Cell.play = lambda cell, *more: time.sleep(600 * (more[1] >= 200_000)) or play(cell, *more)\n"
        "sim7c.cli.main()"
    )
    with subprocess.Popen([sys.executable, "-c", held, *command], cwd=ROOT) as process:
        while process.poll() is None and not any(path.stat().st_size > 100_000 for path in kept_in(tmp_path)):
            time.sleep(0.05)
        process.kill()
    assert not out.exists()
    with counting_games() as played:
        assert sim7c(*command, "--resume").code == 0
    assert 0 < sum(played) < 300_000
    assert timeless(read_results(out).to_dict()) == timeless(whole.to_dict())
    assert read_results(out).games.equals(whole.games)
    assert list(out.parent.iterdir()) == [out]
