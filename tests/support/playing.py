"""The commands that play many games, in small sizes, and a count of the games that they really play."""

import threading
from contextlib import contextmanager

import pytest
import typer

from sim7c.cli.app import app
from sim7c.content.loading import load
from sim7c.engine.games import Cell, Outcome
from sim7c.runner import CellSpec, Variant
from sim7c.runner.cache import forget_games
from sim7c.runner.tally import STALLED, outcome_index
from tests.support.ledges import CLIMB

COMMANDS = {
    "run": ["--players", "1-2", "--precision", 0.01],
    "report": ["--players", "1-2", "--mode", "normal", "--games", 3000],
    "margin": ["--players", "1-2", "--games", 3000],
    "explain": ["--games", 3000],
    "compare": ["--change", f"{CLIMB}.cost=2", "--precision", 0.01],
    "sweep": ["--vary", f"{CLIMB}.cost=1..4", "--games", 3000],
    "cards": ["--games", 3000],
    "tune": ["--vary", f"{CLIMB}.cost=1..5", "--target", 0.5, "--tolerance", 0.1],
    "verify": ["--goal", "wins 40-60%", "--games", 6000],
    "prices": ["--games", 3000, "--pairs"],
    "train": ["--generations", 2, "--batch", 100, "--games", 200],
    "robust": ["--agent", "steady,random", "--mode", "normal", "--worlds", 16, "--games", 50],
    "ways": ["--games", 1500],
    "costs": ["--games", 600],
    "advise": ["--games", 3000],
    "solve": ["--agent", "steady,random", "--games", 1500],
}
_EVERY_COMMAND = typer.main.get_command(app).commands
STUDIES = [
    name for name, command in _EVERY_COMMAND.items() if {"agent", "threads"} <= {one.name for one in command.params}
]
"""The commands that play many whole games."""


def won_games(rows):
    """Whether each of the engine's rows is a game that was won."""
    return rows["outcome"] == Outcome.WON


def stalled_games(rows):
    """Whether each of the engine's rows is a game that was neither won nor lost."""
    return outcome_index(rows) >= STALLED.start


def played_cell(scenario, agent="steady", mode="normal", players=1):
    """The engine's cell on the way that `run` takes."""
    return Variant(CellSpec(scenario, players, mode, agent)).built()


def whole_route(curse):
    """The edit that prescribes a shipped curse's chosen way. With it, a changed copy of the curse needs no search."""
    return f"curses.{curse}.route={played_cell(load(curse)).way.entries}"


def wins_of(scenario, games, players=1):
    """Whether each of the first games is won with the default settings, straight from the engine."""
    return won_games(played_cell(scenario, players=players).play(0, 0, games).rows)


class PowerCut(Exception):
    pass


@contextmanager
def counting_games(stop_after=None):
    """Yields the sizes of the blocks that are really played."""
    played, play = [], Cell.play
    forget_games()

    def counted(cell, seed, first, count, *more, **options):
        if stop_after is not None and sum(played) >= stop_after:
            raise PowerCut
        played.append(count)
        return play(cell, seed, first, count, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Cell, "play", counted)
        try:
            yield played
        finally:  # a block that has begun would otherwise be counted by the next caller
            for thread in threading.enumerate():
                if thread.name.startswith("sim7c_"):
                    thread.join()
