"""With a check on every index and narrow store, games run without an error. It costs a compile of its own."""

import json
import os
import subprocess
import sys

import pytest

from sim7c.compiler.jit import interpreted
from tests.support.command import ROOT

pytestmark = pytest.mark.skipif(interpreted(), reason="the interpreter always checks")


def checked(*arguments):
    settings = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refereed(options):
    return json.loads(checked("-m", "tests.support.referee", *options.split()))


def test_20_000_random_games_on_every_curse_and_mode():
    seen = refereed("--games 20000 --every 200")
    assert seen["played"] >= 20_000
    assert seen["games"] >= 100


@pytest.mark.slow
def test_every_agent_on_the_shipped_curses():
    assert refereed("--agent all --games 490 --every 0")["played"] > 400


def test_nonsense():
    assert refereed("--agent all --nonsense 63 --games 3780 --every 60")["won"]


def test_more_than_the_kernel_has_room_for():
    assert refereed("--agent all --excess 9 --games 90 --every 10")["games"] == 9


@pytest.mark.slow
def test_content_at_capacity():
    checked("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/kernel/test_capacity.py")


def test_the_check_is_really_on():
    overrun = """
from sim7c.content.loading import load
from sim7c.engine.games import Cell

cell = Cell(load("tests/cases/ledge.toml"), 1, "normal", "random")
cell.built.tables.start = len(cell.built.tables.cards) + 30_000
try:
    cell.play(0, 0, 1)
except IndexError:
    print("caught")
"""
    assert checked("-c", overrun).strip() == "caught"
