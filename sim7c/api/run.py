"""`sim7c.run` and `sim7c.read_results`: playing games, and reading a saved run."""

import copy
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import sim7c
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import ARCHIVE, PARQUET, FilePath, PlottedResult
from sim7c.api.session import StudySession
from sim7c.cancellation import cancellable
from sim7c.content import setup
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.standins import StandIns, stand_ins
from sim7c.errors import InputError
from sim7c.outputs import Target, replacing
from sim7c.report.sheets import write_archive
from sim7c.runner.cells import CellQueue, Labels, RowSink
from sim7c.runner.counts import Counts
from sim7c.runner.results import CellResult
from sim7c.runner.specs import CellSpec

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DEFAULT_GAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class RunResult(PlottedResult):
    """The games of a run. Every table starts with the columns `curse`, `players`, `mode` and `agent`."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PARQUET, *PlottedResult.ENDINGS, ARCHIVE)

    seed: int
    seconds: float  # spent playing
    precision: float | None
    rules_version: int
    path: Path | None  # the Parquet file
    _cells: tuple[CellResult, ...] = field(repr=False)
    _scenarios: tuple[Scenario, ...] = field(default=(), repr=False, compare=False)  # none, if read from a file

    @property
    def stand_ins(self) -> StandIns:
        """The invented content and assumed values that the rates depend on."""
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
        from sim7c.analysis import survival

        return survival.stacked(survival.curve, self._cells)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table by name: summary, survival, stages, visits, ranking and the others of docs/results.md."""
        from sim7c.analysis import survival

        by_cell = {name: survival.stacked(table, self._cells) for name, table in survival.TABLES.items()}
        return {"summary": self.summary, **by_cell, "ranking": survival.ranking(self.summary)}

    @cached_property
    def games(self) -> "pd.DataFrame":
        """A row for each game, read from the file that the run was saved to."""
        from sim7c.runner import saved

        return saved.read_games(self._games_file())

    def plot(self) -> "Figure":
        """Return survival curves: a panel for each curse, mode and agent, a line for each player count."""
        from sim7c.report import figures

        return figures.sheet(figures.survival_panels(self._cells), footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            "cells": [cell.summary() for cell in self._cells],
            "seconds": self.seconds,
            "seed": self.seed,
            "precision": self.precision,
            "precision_reached": self.precision_reached,
            "rules_version": self.rules_version,
            "stand_ins": self.stand_ins.to_dict(),
        }

    def _inputs(self) -> Iterable[Scenario]:
        return self._scenarios

    def _games_file(self) -> Path:
        """Return the Parquet file. Raises InputError if there is none, or it now holds another run."""
        if self.path is None:
            raise InputError('games: a run keeps its rows only on disk; give it out="FILE.parquet"')
        if read_results(self.path).to_dict() != self.to_dict():
            raise InputError(f"{self.path}: another run has been saved there since")
        return self.path

    def _write(self, path: Target, ending: str) -> Path:
        if ending == ARCHIVE:
            return write_archive(self.tables, path, stand_ins=self.stand_ins.used)
        if ending not in PARQUET:
            return super()._write(path, ending)
        source = self._games_file()
        with replacing(path) as output:
            shutil.copyfile(source, output.scratch)
        return output.path


@with_play_options()
def run(scenario: ScenarioLike, *, out: FilePath | None = None, **options: Unpack[PlayOptions]) -> RunResult:
    """Play a cell for each player count, mode and agent.

    Each cell plays `games` games (10,000 by default), or with `precision` until the half-width of its win rate's 95%
    interval is that small. `out` names a Parquet file for the rows of the games. The default is one player in normal
    mode, unless the `position` to start from says otherwise.
    """
    with StudySession("run", options) as session:
        session.set_budget(DEFAULT_GAMES)
        queue = CellQueue(session.cells([session.load(scenario)]))
        session.start(queue.specs, out, PARQUET)
        session.progress.result = lambda: _result(session, queue, copy.deepcopy(queue.totals))
        if out is None:
            result = play(session, queue)
            session.stop_playing()
            return result
        with replacing(session.outputs[0]) as output:
            result = _play_into(output.scratch, session, queue)
            session.stop_playing()
        return replace(result, path=output.path.absolute())


def play(session: StudySession, queue: CellQueue, sink: RowSink | None = None, *, later: int = 0) -> RunResult:
    """Play every cell in a session that has been started. The sink, if any, gets the rows of the games.

    `later` is the number of games that the call expects to play afterwards.
    """
    totals = queue.play(
        session.pool, seed=session.seed, budget=session.budget, progress=session.progress, sink=sink, later=later
    )
    return cancellable(partial(_result, session, queue, totals))


def _result(session: StudySession, queue: CellQueue, totals: list[Counts]) -> RunResult:
    """Return the result of the first cells, as many as have totals."""
    from sim7c.engine.games import RULES_VERSION

    return RunResult(
        seed=session.seed,
        seconds=queue.seconds,
        precision=session.budget.precision,
        rules_version=RULES_VERSION,
        path=None,
        _cells=tuple(map(_cell_result, queue.specs, queue.labels, totals)),
        _scenarios=tuple({id(spec.scenario): spec.scenario for spec in queue.specs}.values()),
    )


def _play_into(file: Path, session: StudySession, queue: CellQueue) -> RunResult:
    """As `play`, writing the games and the run's summary to a Parquet file."""
    from sim7c.engine.games import RULES_VERSION

    cancellable(partial(import_module, "pandas"))  # pyarrow loads it with the first rows, which takes a second
    from sim7c.runner import saved

    scenario = queue.specs[0].scenario
    stamp = {"version": sim7c.__version__, "rules_version": RULES_VERSION, "seed": session.seed}
    cells = [(spec.key, labels) for spec, labels in zip(queue.specs, queue.labels, strict=True)]
    with saved.writing(file, stamp | {"content_hash": scenario.digest}, cells) as writer:
        result = play(session, queue, writer.add)
        writer.finish(
            {
                "seconds": result.seconds,
                "precision": result.precision,
                "cells": [cell.to_dict() for cell in result._cells],
                "scenario": scenario.to_dict(),
            }
        )
    return result


def read_results(path: str | os.PathLike[str]) -> RunResult:
    """Return a run that was saved with `out`. Its rows are read only if `.games` is used."""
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


def _cell_result(spec: CellSpec, labels: Labels, counts: Counts) -> CellResult:
    scenario = spec.scenario
    return CellResult(
        key=spec.key,
        title=scenario.title,
        content_hash=scenario.digest,
        stand_ins=stand_ins(scenario, [spec.mode]),
        has_fates=setup.combined_mode(scenario.content, spec.mode).fates > 0,
        labels=labels,
        counts=counts,
    )
