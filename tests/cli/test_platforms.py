"""What Windows, shared drives and odd terminals do, imitated here."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from sim7c import InputError, read_results, run
from sim7c.runner import checkpoints
from sim7c.words import command_line
from sim7c.workbench.questions import command_for
from tests.support.command import IN_A_PROCESS, LEDGE, ROOT, sim7c
from tests.support.ledges import CLIMB, small
from tests.support.playing import PowerCut, counting_games


def test_a_face_is_not_expanded_into_file_names(monkeypatch):
    """typer expands arguments only on Windows, and there only if it is let."""
    asked = {}
    monkeypatch.setattr("sim7c.cli.app.app", lambda **options: asked.update(options) or exit(0))
    sim7c("odds", "--deck", "*")
    assert asked["windows_expand_args"] is False


def test_a_suggested_command_has_only_double_quotes():
    suggested = command_line("sim7c", "replay", "my curse.toml", "--set", "cards.*.cost+=1", 3)
    assert suggested == 'sim7c replay "my curse.toml" --set "cards.*.cost+=1" 3'


def test_the_suggested_commands_work_for_a_file_whose_name_starts_with_a_dash(tmp_path, monkeypatch, without_figures):
    monkeypatch.chdir(tmp_path)
    suggested = [re.search("sim7c run .*", sim7c("new", "--", "-odd.toml").out)[0] + " --games 5"]
    sim7c("report", "--games", 5, "--players", 1, "--mode", "normal", "--", "-odd.toml")
    suggested.append(re.search("sim7c replay [^<]*", Path("report.html").read_text(encoding="utf-8"))[0])
    suggested.append(command_for("check", ["-odd.toml"], {}))
    assert [sim7c(*shlex.split(command)[1:]).code for command in suggested] == [0, 0, 0]


@pytest.mark.parametrize(
    ("command", "name"), [(["run"], "games.parquet"), (["compare", "--change", f"{CLIMB}.cost=2"], "table.csv")]
)
def test_an_output_that_is_open_in_another_program_is_saved_beside_it(tmp_path, monkeypatch, command, name):
    held, replace = tmp_path / name, os.replace
    held.write_text("open in Excel")

    def refuse_the_held_file(source, target):
        if Path(target) == held:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_the_held_file)
    finished = sim7c(*command, LEDGE, "--games", 50, "--out", held, "--force")
    beside = held.with_stem(f"{held.stem}-2")
    assert finished.code == 0
    assert str(beside) in finished.err
    assert held.read_text() == "open in Excel"
    assert len(pd.read_csv(beside)) == 1 if name.endswith("csv") else len(read_results(beside).games) == 50


def test_a_checkpoint_needs_no_file_uri(tmp_path, monkeypatch):
    """SQLite refuses the URI of a network share, whose server stands where a host would."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server/share{path}")
    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", 0.0)
    monkeypatch.setattr(checkpoints, "_SHARE_AT_RISK", 0.0)
    monkeypatch.setattr("sim7c.runner.pool._MOST_GRAINS", 16)  # A run can be stopped only between two blocks.
    command = ["run", small(tmp_path), "--games", 9000, "--threads", 1, "--out", tmp_path / "a #1?" / "games.parquet"]
    with counting_games(3000), pytest.raises(PowerCut):
        sim7c(*command)
    with counting_games() as played:
        assert sim7c(*command, "--resume").code == 0
    assert sum(played) < 9000


def test_no_flipped_bit_reads_back_as_other_games(tmp_path):
    path = run(LEDGE, games=40, out=tmp_path / "games.parquet").path
    whole, good = path.read_bytes(), read_results(path).games
    refused = 0
    for place in range(0, len(whole), len(whole) // 150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        try:
            assert read_results(path).games.equals(good)
        except InputError:
            refused += 1
    assert refused > 140


@pytest.mark.parametrize(
    "command",
    [
        ["run", "--games=9", "--out={}.parquet"],
        ["report", "--games=9", "--players=1", "--mode=normal", "--out={}.html"],
        ["compare", str(LEDGE), "--games=9", "--out={}.csv"],
        ["check"],
        ["replay", "0"],
    ],
)
def test_file_names_that_are_not_utf8(tmp_path, without_figures, command):
    name = os.fsdecode(b"caf\xe9")
    finished = sim7c(
        command[0], small(tmp_path, name=f"{name}.toml"), *(one.format(tmp_path / name) for one in command[1:])
    )
    assert finished.code == 0, finished.err


@pytest.mark.parametrize("how", ["{} >&-", "{} | true", "{} --json >&- 2>&-"])
def test_a_closed_standard_output_gives_no_traceback(how):
    command = how.format(command_line(*IN_A_PROCESS, "list"))
    finished = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, text=True)
    assert finished.stderr == ""
    assert finished.returncode in (0, 1)
