"""`sim7c.run` and `sim7c.read_results`: playing games, and what comes of it."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sim7c
from sim7c.content import setup
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import ScenarioLike, load
from sim7c.content.standins import StandIns, stand_ins
from sim7c.errors import InputError
from sim7c.files import require_output
from sim7c.runner import cells
from sim7c.runner.cells import Choice, Labels
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts, checked_seed
from sim7c.runner.counts import Counts
from sim7c.runner.pool import Pool
from sim7c.runner.progress import progress_bar
from sim7c.runner.results import CellKey, CellResult
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DEFAULT_GAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """The games of a run. Every table starts with the columns `curse`, `players`, `mode` and `agent`."""

    seed: int
    seconds: float  # spent playing
    precision: float | None
    rules_version: int
    path: Path | None  # the Parquet file
    _cells: tuple[CellResult, ...] = field(repr=False)

    @property
    def stand_ins(self) -> StandIns:
        """What the rates rest on."""
        return reduce(or_, (cell.stand_ins for cell in self._cells))

    @property
    def precision_reached(self) -> bool:
        """False if a cell ran out of games before its interval was as narrow as was asked."""
        return self.precision is None or all(cell.counts.interval.half_width <= self.precision for cell in self._cells)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each cell: its win rate and interval, its means, and its games by outcome."""
        from sim7c.analysis import survival

        return survival.summary(self._cells)

    @cached_property
    def survival(self) -> "pd.DataFrame":
        """The shares not lost, playing, won, lost by cause and stalled, after each number of actions."""
        return self.tables["survival"]

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table by name: summary, survival, revivals, deck, spending, lost_at, lost_on, examples, ranking."""
        from sim7c.analysis import survival

        by_cell = {name: survival.stacked(table, self._cells) for name, table in survival.TABLES.items()}
        return {"summary": self.summary, **by_cell, "ranking": survival.ranking(self.summary)}

    @cached_property
    def games(self) -> "pd.DataFrame":
        """A row for each game, read from the file that the run was saved to."""
        if self.path is None:
            raise InputError('games: a run keeps its rows only on disk; give it out="FILE.parquet"')
        from sim7c.runner import saved

        if read_results(self.path).to_dict() != self.to_dict():
            raise InputError(f"{self.path}: another run has been saved there since")
        return saved.read_games(self.path)

    def plot(self) -> "Figure":
        """Survival curves with their bands: a panel for each curse, mode and agent, a line for each player count."""
        from sim7c.report import figures

        return figures.sheet(figures.survival_panels(self._cells), footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "cells": [cell.summary() for cell in self._cells],
            "seconds": self.seconds,
            "seed": self.seed,
            "precision": self.precision,
            "precision_reached": self.precision_reached,
            "rules_version": self.rules_version,
            "stand_ins": self.stand_ins.to_dict(),
        }


def run(
    scenario: ScenarioLike,
    *,
    players: PlayerCounts | None = None,
    mode: Names | None = None,
    agent: Names = "steady",
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    overrides: Iterable[str] = (),
    curses: str | Sequence[str] = (),
    position: PositionLike | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> RunResult:
    """Play a cell for each player count, mode and agent.

    Each cell plays `games` games (10,000 by default), or with `precision` until the half-width of its win rate's 95%
    interval is that small. `out` names a Parquet file for the rows of the games. The default is one player in normal
    mode, unless the `position` to start from says otherwise.
    """
    budget = Budget.of(games, precision, default=DEFAULT_GAMES)
    loaded = load(scenario, curses=curses, overrides=overrides, position=position)
    chosen = cells.grid([loaded], players=players, modes=mode, agents=agent)
    if out is not None:
        require_output(out, ".parquet", ".pq")
    kept = Checkpoint("run", chosen, out=out, resume=resume, seed=seed, **asdict(budget))
    result = play(
        chosen, budget, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress, out=out
    )
    kept.discard()
    return result


def play(
    chosen: Sequence[Choice],
    budget: Budget,
    *,
    seed: int,
    threads: int | None,
    cluster: str | None,
    progress: bool,
    checkpoint: Checkpoint | None = None,
    out: str | os.PathLike[str] | None = None,
) -> RunResult:
    """Play cells that `cells.grid` has checked."""
    seed = checked_seed(seed)
    with ExitStack() as stack:
        pool = stack.enter_context(Pool(threads, cluster=cluster, checkpoint=checkpoint))
        built = cells.build(chosen)
        from sim7c.engine.games import RULES_VERSION

        labels = [Labels.of(cell) for cell in built]
        writer = None
        if out is not None:
            from sim7c.runner import saved

            stamp = {"version": sim7c.__version__, "rules_version": RULES_VERSION, "seed": seed}
            stamp["content_hash"] = chosen[0].scenario.digest
            writer = stack.enter_context(saved.writing(out, stamp, list(zip(map(_key, chosen), labels, strict=True))))
        bar = stack.enter_context(progress_bar(progress))
        start = time.perf_counter()
        totals = cells.play(built, pool, seed=seed, budget=budget, progress=bar, sink=writer.add if writer else None)
        seconds = time.perf_counter() - start
        results = tuple(map(_result, chosen, labels, totals))
        if writer:
            writer.finish(
                {
                    "seconds": seconds,
                    "precision": budget.precision,
                    "cells": [cell.to_dict() for cell in results],
                    "scenario": chosen[0].scenario.to_dict(),
                }
            )
    return RunResult(
        seed=seed,
        seconds=seconds,
        precision=budget.precision,
        rules_version=RULES_VERSION,
        path=None if out is None else Path(out).absolute(),
        _cells=results,
    )


def read_results(path: str | os.PathLike[str]) -> RunResult:
    """A run that was saved with `out`. Its rows are read only if `.games` is used."""
    from sim7c.runner import saved

    found = saved.read_run(path)
    return RunResult(
        seed=found["seed"],
        seconds=found["seconds"],
        precision=found["precision"],
        rules_version=found["rules_version"],
        path=Path(path).absolute(),
        _cells=found["cells"],
    )


def _key(choice: Choice) -> CellKey:
    return CellKey(choice.scenario.name, choice.players, choice.mode, choice.agent)


def _result(choice: Choice, labels: Labels, counts: Counts) -> CellResult:
    scenario = choice.scenario
    return CellResult(
        key=_key(choice),
        title=scenario.title,
        content_hash=scenario.digest,
        stand_ins=stand_ins(scenario, [choice.mode]),
        has_fates=setup.combined_mode(scenario.content, choice.mode).fates > 0,
        labels=labels,
        counts=counts,
    )
