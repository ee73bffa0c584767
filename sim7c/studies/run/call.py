"""`sim7c.run` and `sim7c.read_results`: playing a scenario, and reading a run that was saved."""

import copy
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypedDict, Unpack

import sim7c
from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.standins import StandIns
from sim7c.errors import InputError
from sim7c.outputs import FilePath, Target, replacing
from sim7c.report import Document, Result, data_frame, grouped
from sim7c.report.results import ARCHIVE, DATA, FIGURES, PARQUET
from sim7c.runner import CellResult, CellSpec, Keep, Labels, PlayOptions, StudyOptions, Variant, with_play_options
from sim7c.studies.common import StudySession
from sim7c.studies.run.charts import survival_charts
from sim7c.studies.run.summary import SummaryRow, summary_row, summary_table
from sim7c.studies.run.tables import TABLES
from sim7c.words import counted

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DEFAULT_GAMES = 10_000


class PlayedWay(TypedDict):
    """One party's way through the map: each curse's goals and terrain numbers in order, and the terrains avoided."""

    curse: str
    players: int
    mode: str
    agent: str
    routes: dict[str, list[str]]
    avoid: list[str]


@dataclass(frozen=True, kw_only=True)
class RunResult(Result):
    """The games of a run. Every table starts with the columns `curse`, `players`, `mode` and `agent`.

    Attributes:
        seed: The random seed.
        seconds: The time spent playing, which leaves out the time to prepare each player count, mode and agent.
        precision: The half-width that was asked of the intervals, if any.
        rules_version: A number that rises whenever the same content and seed would give other games.
        path: The Parquet file that holds a row for each game, if the run was saved to one.
        played_ways: The way through the curse that each party took. It is empty if a saved run does not record them.
    """

    ENDINGS: ClassVar[tuple[str, ...]] = (*PARQUET, *DATA, *FIGURES, ARCHIVE)

    seed: int
    seconds: float
    precision: float | None
    rules_version: int
    path: Path | None = None
    played_ways: Sequence[PlayedWay] = field(default=(), repr=False)
    _cells: Sequence[CellResult] = field(repr=False)
    _scenarios: Sequence[Scenario] = field(default=(), repr=False, compare=False)  # empty if read from a file

    @property
    def stand_ins(self) -> StandIns:
        """The invented content and assumed values that the rates depend on."""
        return reduce(or_, (cell.stand_ins for cell in self._cells))

    @property
    def precision_reached(self) -> bool:
        """False if, for some player count, mode and agent, the games ran out before the interval was narrow enough."""
        return self.precision is None or all(row.win_rate.half_width <= self.precision for row in self._rows)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each player count, mode and agent, with its win rate, its means and its games by outcome."""
        return data_frame(self._rows)

    @cached_property
    def survival(self) -> "pd.DataFrame":
        """After each number of actions, the shares of games not lost, playing, won, lost by each cause and stalled."""
        return TABLES["survival"](self._cells)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table by name: summary, survival, stages, visits, ranking and the others of docs/results.md."""
        return {"summary": self.summary, **{name: table(self._cells) for name, table in TABLES.items()}}

    @cached_property
    def games(self) -> "pd.DataFrame":
        """A row for each game, read from the file that the run was saved to."""
        from sim7c.runner import saved

        return saved.read_games(self._games_file())

    def plot(self) -> "Figure":
        """Return survival curves: a chart for each curse, mode and agent, with a line for each player count."""
        from sim7c.report.figures import figure_of

        return figure_of(survival_charts(self._cells), footnote=self.stand_ins.footnote)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        names = ("seconds", "seed", "precision", "precision_reached", "rules_version")
        return {
            "cells": [row.to_dict() for row in self._rows],
            **{name: getattr(self, name) for name in names},
            "stand_ins": self.stand_ins.to_dict(),
            **({"played_ways": list(self.played_ways)} if self.played_ways else {}),
        }

    @cached_property
    def _rows(self) -> list[SummaryRow]:
        return [summary_row(cell) for cell in self._cells]

    def _document(self) -> Document:
        position = next((scenario.provenance.position for scenario in self._scenarios if scenario.position), "")
        start = f" from {position}" if position else ""
        groups = grouped(self._rows, lambda row: f"{row.cell.curse}{start}, played by {row.cell.agent}")
        games = counted(sum(row.games for row in self._rows), "game")
        closing = f"{games} in {self.seconds:.2f} s, seed {self.seed}. Actions and cards are means for a game."
        blocks = [summary_table(rows, title) for title, rows in groups.items()]
        return Document(self._cells[0].title, [], blocks, stand_ins=self.stand_ins, closing=[closing])

    def _inputs(self) -> Iterable[Scenario]:
        return self._scenarios

    def _games_file(self) -> Path:
        """Return the Parquet file. Raises InputError if there is none, or if it now holds another run."""
        if self.path is None:
            raise InputError('games: a run keeps its rows only on disk; give it out="FILE.parquet"')
        if read_results(self.path).to_dict() != self.to_dict():
            raise InputError(f"{self.path}: another run has been saved there since")
        return self.path

    def _csv_tables(self) -> "Mapping[str, pd.DataFrame]":
        return {name: rows.assign(rests_on_stand_ins=self.stand_ins.used) for name, rows in self.tables.items()}

    def _write(self, target: Target) -> Path:
        if target.path.suffix.lower() not in PARQUET:
            return super()._write(target)
        with replacing(target) as output:
            shutil.copyfile(self._games_file(), output.scratch)
        return output.path


@with_play_options()
def run(
    scenario: ScenarioLike,
    *,
    way_from: RunResult | None = None,
    out: FilePath | None = None,
    **options: Unpack[PlayOptions],
) -> RunResult:
    """Play a scenario many times, for each combination of player count, mode and agent.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        way_from: A run of an earlier version of the same curse. The party keeps the way that was chosen for that
            version, which spares a search of some seconds, but it may miss a way that has become better.
        out: A Parquet file, to which a row is written for each game.
        **options: The shared options; see docs/api.md. Each combination plays 10,000 games by default. The default
            party is one player in normal mode, unless the `position` to start from says otherwise.

    Returns:
        The win rates with their intervals, the survival curves and further tables.

    Example:
        >>> result = sim7c.run("first-island", players="1-2", games=100)
        >>> result.summary[["players", "games"]].values.tolist()
        [[1, 100], [2, 100]]
    """
    if way_from is not None and not (isinstance(way_from, RunResult) and way_from._scenarios):
        raise InputError("way_from: must be a result that sim7c.run returned, and not one that was read from a file")
    if way_from is not None and out is not None:
        raise InputError("way_from: such a run cannot be saved with out, since its replays would choose their own way")
    with StudySession("run", StudyOptions(**options, out=out), default_games=DEFAULT_GAMES) as session:
        cells = session.cells([session.load(scenario)])
        # Collect the names of terrains and actions. This builds each game's tables, so bad input is refused before any
        # play.
        labels = [Labels.of(Variant(cell).unplanned()) for cell in cells]
        session.start(cells, endings=PARQUET)
        if out is None:
            result = _play_cells(session, cells, None if way_from is None else way_from._scenarios[0])
            session.stop_playing()
            return result
        with replacing(session.outputs[0]) as output:
            result = _play_into(output.scratch, session, dict(zip(cells, labels, strict=True)))
            session.stop_playing()
        return replace(result, path=output.path.absolute())


def _play_cells(session: StudySession, cells: Sequence[CellSpec], way_from: Scenario | None = None) -> RunResult:
    """Play each combination of player count, mode and agent in turn, and return the run with detailed statistics.

    If `way_from` is given, each party keeps its way through the map from that other version of the scenario.
    """
    from sim7c.engine.games import RULES_VERSION

    scenarios = list({id(cell.scenario): cell.scenario for cell in cells}.values())
    played, ways = list[CellResult](), list[PlayedWay]()
    result = partial(RunResult, seed=session.seed, precision=session.budget.precision, rules_version=RULES_VERSION)
    seconds = 0.0
    session.progress.result = lambda: result(
        seconds=seconds, played_ways=ways[:], _cells=copy.deepcopy(played), _scenarios=scenarios
    )
    for cell in session.progress.each(cells):
        variant = Variant(cell, keep=Keep.DETAILS, baseline=cell._replace(scenario=way_from) if way_from else None)
        played.append(CellResult.of(cell, Labels.of(variant.built()), session.runner.tally(variant)))
        ways.append(_played_way(variant))
        started = time.perf_counter()
        session.runner.play([variant], session.budget)
        seconds += time.perf_counter() - started
    return result(seconds=seconds, played_ways=ways, _cells=played, _scenarios=scenarios)


def _played_way(variant: Variant) -> PlayedWay:
    way, (curse, players, mode, agent) = variant.played_way, variant.cell.key
    routes = dict(zip(variant.cell.scenario.curses, map(list, way.routes), strict=False))
    return PlayedWay(curse=curse, players=players, mode=mode, agent=agent, routes=routes, avoid=list(way.avoid))


def _play_into(file: Path, session: StudySession, labels: Mapping[CellSpec, Labels]) -> RunResult:
    """Play each combination of player count, mode and agent in `labels`, and write the games to a Parquet file."""
    from sim7c.engine.games import RULES_VERSION

    # Import pandas now, where it can be cancelled. Otherwise pyarrow imports it with the first rows, which takes a
    # second.
    cancellable(import_module, "pandas")
    from sim7c.runner import saved

    scenario = next(iter(labels)).scenario
    stamp = {"version": sim7c.__version__, "rules_version": RULES_VERSION, "seed": session.seed}
    with saved.writing(file, stamp | {"content_hash": scenario.digest}, labels.values()) as writer:
        session.runner.each_rows = lambda variant, first, rows: writer.add(
            variant.cell.key, labels[variant.cell], first, rows
        )
        result = _play_cells(session, list(labels))
        summary = {"seconds": result.seconds, "precision": result.precision, "scenario": scenario.to_dict()}
        cells = [cell.to_dict() for cell in result._cells]
        writer.finish(summary | {"played_ways": result.played_ways, "cells": cells})
    return result


def read_results(path: FilePath) -> RunResult:
    """Read a run that was saved with `out`.

    Args:
        path: The Parquet file. Its rows are read only if the result's `games` is used.

    Returns:
        The run, with the same tables as when it was played.

    Example:
        >>> _ = sim7c.run("first-island", games=100, out="games.parquet")
        >>> len(sim7c.read_results("games.parquet").games)
        100
    """
    from sim7c.runner import saved

    found = saved.read_run(path)
    settings = {name: found[name] for name in ("seed", "seconds", "precision", "rules_version")}
    ways = found.get("played_ways", ())
    return RunResult(**settings, path=Path(path).absolute(), played_ways=ways, _cells=found["cells"])
