"""A full disk or an unwritable path leaves earlier output whole, and a bad path is reported before any game."""

import gc
import os
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from tests.support.command import CASES, IN_A_PROCESS, LEDGE, ROOT, sim7c
from tests.support.ledges import CLIMB
from tests.support.playing import counting_games

resource = pytest.importorskip("resource")

VARY = ["--vary", f"{CLIMB}.cost=2..3"]
WRITERS = {
    "games.parquet": ["run", LEDGE, "--games", 100, "--out"],
    "report.html": ["report", LEDGE, "--games", 20, "--players", 1, "--mode", "normal", "--out"],
    "compare.csv": ["compare", LEDGE, "--change", f"{CLIMB}.cost=2", "--games", 20, "--out"],
    "sweep.png": ["sweep", LEDGE, *VARY, "--games", 20, "--out"],
    "route.pdf": ["route", CASES / "trek.csv", "--games", 20, "--plot"],
    "new.toml": ["new", "--force"],
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, without_figures):
    monkeypatch.chdir(tmp_path)


@contextmanager
def full_disk(room=50):
    """The system itself refuses to let any file grow past this many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        # Python would store a module that it first imports now as a truncated file, which no later test could load.
        with patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".checkpoint"}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_earlier_file(tmp_path, name):
    assert sim7c(*WRITERS[name], name).code == 0
    earlier = files_in(tmp_path)
    with full_disk():
        finished = sim7c(*WRITERS[name], name)
    assert f"{name}: cannot write it" in finished.refusal
    assert files_in(tmp_path) == earlier


@pytest.mark.parametrize("sheets", ["csv", "xlsx"])
def test_a_full_disk_leaves_an_earlier_export(tmp_path, sheets):
    command = ["export", LEDGE, "copy", "--sheets", sheets, "--force"]
    assert sim7c(*command).code == 0
    earlier = files_in(tmp_path)
    with full_disk():
        finished = sim7c(*command, "--set", f"{CLIMB}.cost=9")
    assert "cannot write it" in finished.refusal
    assert files_in(tmp_path) == earlier


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("room", [0, 3000, 5000])
@pytest.mark.parametrize(
    "command",
    [
        ["new", "new.xlsx"],
        ["export", CASES / "files" / "beacon.xlsx", "all.xlsx"],
        ["apply", CASES / "files" / "beacon.xlsx", "copy", "--set", "cards.beach.actions.move.cost=4"],
    ],
    ids=lambda command: command[0],
)
def test_a_full_temporary_folder_gives_a_message_and_no_traceback(tmp_path, command, room):
    with full_disk(room):
        assert "temporary folder: File too large" in sim7c(*command).refusal
        gc.collect()  # A file that was left open would fail now.
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("fault", ["under a file", "a folder", "read-only", "too long"])
def test_an_unwritable_path_is_reported_before_any_game(tmp_path, monkeypatch, name, fault):
    path = {"under a file": tmp_path / "file" / name, "too long": tmp_path / ("a" * 300 + name)}.get(
        fault, tmp_path / name
    )
    (tmp_path / "file").write_text("kept")
    if fault == "a folder":
        path.mkdir()
    elif fault == "read-only":
        path.write_text("kept")
        monkeypatch.setattr(
            os, "access", lambda asked, mode, **more: (asked, mode) != (path, os.W_OK)
        )  # root may write anything
    earlier = files_in(tmp_path)
    with counting_games() as played:
        assert "cannot write it" in sim7c(*WRITERS[name], path).refusal
    assert (played, files_in(tmp_path)) == ([], earlier)


def test_a_file_that_is_replaced_keeps_its_permissions(tmp_path):
    (tmp_path / "new.toml").touch(0o600)
    assert sim7c("new", "new.toml", "--force").code == 0
    assert (tmp_path / "new.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        finished = subprocess.run(
            [*IN_A_PROCESS, "--version"], cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (finished.returncode, finished.stderr) == (2, "error: No space left on device\n")
