"""`sim7c.solve`: the best possible win rate of a small scenario, and how far each agent is from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim7c.api.run import DEFAULT_GAMES, play
from sim7c.content.scenario import ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.odds.solver.optimum import Problem
from sim7c.runner import cells
from sim7c.runner.choices import Names, PlayerCounts, checked_seed
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Row = dict[str, Any]
_PLAYED = ("curse", "players", "mode", "agent", "games", "stalled", "win_rate", "low", "high")


@dataclass(frozen=True, kw_only=True)
class SolveResult:
    """The best play for each player count and mode, beside the agents' play."""

    stand_ins: StandIns
    seed: int
    precision: float | None
    precision_reached: bool
    _optima: list[Row] = field(repr=False)
    _cells: list[Row] = field(repr=False)

    @property
    def optimum(self) -> float:
        """The best win rate, for the first player count and mode."""
        return float(self._optima[0]["optimum"])

    @property
    def optima(self) -> "pd.DataFrame":
        """A row for each player count and mode."""
        return _frame(self._optima, ["curse", "players", "mode", "optimum"])

    @property
    def summary(self) -> "pd.DataFrame":
        """A row for each agent too: its win rate, and its `gap` below the optimum with that gap's 95% interval."""
        return _frame(self._cells, [*_PLAYED, "optimum", "gap", "gap_low", "gap_high"])

    @property
    def openings(self) -> "pd.DataFrame":
        """Every first action and draw, with the chance to win if the best play follows it."""
        rows = [{**best, **opening} for best in self._optima for opening in best["openings"]]
        return _frame(rows, ["curse", "players", "mode", "action", "involved", "draw", "win_rate"])

    def plot(self) -> "Figure":
        """Each agent's win rate against the optimum."""
        from sim7c.report import figures, solver_figures

        panels = solver_figures.gap_panels(self._optima, self._cells)
        return figures.sheet(panels, footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "optimum": self.optimum,
            "optima": self._optima,
            "cells": self._cells,
            "seed": self.seed,
            "precision": self.precision,
            "precision_reached": self.precision_reached,
            "stand_ins": self.stand_ins.to_dict(),
        }


def solve(
    scenario: ScenarioLike,
    *,
    players: PlayerCounts = 1,
    mode: Names = "normal",
    agent: Names | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    progress: bool = False,
) -> SolveResult:
    """Find the exact best win rate, and play each agent (all by default) for `games` games; with 0, none is played.

    With `precision` each plays until its interval is that narrow.
    The scenario must be on one terrain, with no cards kept. Any other, and one that is too large, raises `InputError`.
    """
    budget, seed = None if games == 0 else Budget.of(games, precision, default=DEFAULT_GAMES), checked_seed(seed)
    loaded = load(scenario, curses=curses, overrides=overrides)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=loaded.content.agents if agent is None else agent)
    problems = {key: Problem(loaded, *key) for key in dict.fromkeys((one.players, one.mode) for one in chosen)}
    optima: dict[tuple[int, str], Row] = {}
    for (count, modes), problem in problems.items():
        optimum, openings = problem.solve()
        optima[count, modes] = {"curse": loaded.name, "players": count, "mode": modes, "optimum": optimum}
        optima[count, modes]["openings"] = [opening._asdict() for opening in openings]
    played = []
    if budget:
        played = play(chosen, budget, seed=seed, threads=threads, cluster=cluster, progress=progress).to_dict()["cells"]
    return SolveResult(
        stand_ins=stand_ins(loaded, [one.mode for one in chosen]),
        seed=seed,
        precision=budget.precision if budget else None,
        precision_reached=not budget or all(budget.met((cell["high"] - cell["low"]) / 2) for cell in played),
        _optima=list(optima.values()),
        _cells=[_with_gap(cell, optima[cell["players"], cell["mode"]]["optimum"]) for cell in played],
    )


def _with_gap(cell: Row, optimum: float) -> Row:
    gaps = {"gap": optimum - cell["win_rate"], "gap_low": optimum - cell["high"], "gap_high": optimum - cell["low"]}
    return {**{key: cell[key] for key in _PLAYED}, "optimum": optimum, **gaps}


def _frame(rows: list[Row], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
