"""`sim7c.solve`: the best possible win rate of a small scenario, and how far each agent is from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.standins import StandIns, stand_ins
from sim7c.odds.solver.optimum import Problem
from sim7c.report.results import (
    PlottedResult,
    data_frame,
)
from sim7c.runner import PlayOptions, with_play_options
from sim7c.runner.cells import CellQueue
from sim7c.runner.session import StudySession
from sim7c.studies.run.call import DEFAULT_GAMES, play

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Row = dict[str, Any]
_PLAYED = ("curse", "players", "mode", "agent", "games", "stalled", "win_rate", "low", "high")


@dataclass(frozen=True, kw_only=True)
class SolveResult(PlottedResult):
    """The best play for each player count and mode, beside the agents' play."""

    stand_ins: StandIns
    seed: int
    precision: float | None
    precision_reached: bool
    _scenario: Scenario = field(repr=False, compare=False)
    _optima: list[Row] = field(repr=False)
    _cells: list[Row] = field(repr=False)

    @property
    def optimum(self) -> float:
        """The best win rate, for the first player count and mode."""
        return float(self._optima[0]["optimum"])

    @property
    def optima(self) -> "pd.DataFrame":
        """A row for each player count and mode."""
        return data_frame(self._optima, ["curse", "players", "mode", "optimum"])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each cell: its win rate, and its `gap` below the optimum with that gap's 95% interval."""
        return data_frame(self._cells, [*_PLAYED, "optimum", "gap", "gap_low", "gap_high"])

    @property
    def openings(self) -> "pd.DataFrame":
        """Every first action and draw, with the chance to win if the best play follows it."""
        rows = [{**best, **opening} for best in self._optima for opening in best["openings"]]
        return data_frame(rows, ["curse", "players", "mode", "action", "involved", "draw", "win_rate"])

    def plot(self) -> "Figure":
        """Return a figure of each agent's win rate against the optimum."""
        from sim7c.studies.run import charts as figures
        from sim7c.studies.solve import charts as solver_figures

        panels = solver_figures.gap_panels(self._optima, self._cells)
        return figures.sheet(panels, footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            "optimum": self.optimum,
            "optima": self._optima,
            "cells": self._cells,
            "seed": self.seed,
            "precision": self.precision,
            "precision_reached": self.precision_reached,
            "stand_ins": self.stand_ins.to_dict(),
        }

    def _inputs(self) -> Iterable[Scenario]:
        return [self._scenario]


@with_play_options(players=1, mode="normal", agent=None)
def solve(scenario: ScenarioLike, **options: Unpack[PlayOptions]) -> SolveResult:
    """Find the exact best win rate, and play each agent (all by default) for `games` games; with 0, none is played.

    With `precision` each plays until its interval is that narrow.
    The scenario must be on one terrain, with no cards kept and no `position`. Any other, and one that is too large,
    raises `InputError`.
    """
    with StudySession("solve", options) as session:
        budget = None if options["games"] == 0 else session.set_budget(DEFAULT_GAMES)
        loaded = session.load(scenario)
        specs = session.cells([loaded], default_agents=loaded.content.agents)
        keys = dict.fromkeys((spec.players, spec.mode) for spec in specs)
        problems = {key: cancellable(partial(Problem, loaded, *key)) for key in keys}
        optima: dict[tuple[int, str], Row] = {}
        for (players, mode), problem in problems.items():
            optimum, openings = cancellable(problem.solve)
            optima[players, mode] = {"curse": loaded.name, "players": players, "mode": mode, "optimum": optimum}
            optima[players, mode]["openings"] = [opening._asdict() for opening in openings]
        played = []
        if budget:
            queue = CellQueue(specs)
            session.start(specs, None, ())
            played = play(session, queue).to_dict()["cells"]
        session.progress.finish()
    return SolveResult(
        stand_ins=stand_ins(loaded, [spec.mode for spec in specs]),
        seed=session.seed,
        precision=budget.precision if budget else None,
        precision_reached=not budget or all(budget.met((cell["high"] - cell["low"]) / 2) for cell in played),
        _scenario=loaded,
        _optima=list(optima.values()),
        _cells=[_with_gap(cell, optima[cell["players"], cell["mode"]]["optimum"]) for cell in played],
    )


def _with_gap(cell: Row, optimum: float) -> Row:
    gaps = {"gap": optimum - cell["win_rate"], "gap_low": optimum - cell["high"], "gap_high": optimum - cell["low"]}
    return {**{key: cell[key] for key in _PLAYED}, "optimum": optimum, **gaps}
