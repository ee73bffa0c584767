"""`sim7c.write_report`: a run, presented as one HTML page."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario
from sim7c.outputs import Target, require_folder, write_together
from sim7c.report.document import Row
from sim7c.report.geography import invented_map
from sim7c.report.results import PAGES, FilePath, PlottedResult, checked_outputs
from sim7c.runner import Budget, CellResult, CellSpec, PlayOptions, Scenarios, with_play_options
from sim7c.runner.cells import CellQueue
from sim7c.runner.session import StudySession
from sim7c.runner.trials import Trials, most_games
from sim7c.words import command_line, file_argument
from sim7c.studies.difficulty import explanation
from sim7c.studies.difficulty.knowledge import LADDER, SIDES, Attempts, ladder_rows, with_both
from sim7c.studies.robust.call import DEFAULT_GAMES as GAMES_IN_A_WORLD, RobustResult, robust as sample_worlds
from sim7c.studies.run.call import RunResult, play

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim7c.studies.difficulty.page import Chapter

DEFAULT_SCENARIO = "voracious-goddess"
DEFAULT_GAMES = 2000
_WORLDS = 64
_MOST_GAMES_FOR_A_CAUSE = 4000  # and for a level of skill
_EXPORTED_ROWS = ("margins", "ladder", "causes", "branches")
_EXPORTED_FORMATS = ("png", "svg")
_OF_THE_LEAD_CELL = ("causes", "stages", "terrains", "branches")


@dataclass(frozen=True, kw_only=True)
class ReportResult(RunResult):
    """A run, with the page that was written about it. `save` also writes the page (.html) again."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PAGES, *PlottedResult.ENDINGS)

    page: Path
    robustness: RobustResult | None = field(default=None, repr=False)
    _attempts: tuple[Attempts, ...] = field(repr=False)
    _rows: Mapping[str, list[Row]] = field(repr=False)  # margins, ladder, and the tables of each lead cell
    _further_games: int = field(repr=False)  # those that they took

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The tables of a run, and those of `knowledge`, `margins`, `ladder`, `causes` and `branches` with any row."""
        import pandas as pd

        own = {name: self._rows[name] for name in _EXPORTED_ROWS}
        own["knowledge"] = [one.row() for one in self._attempts]
        return super().tables | {name: pd.DataFrame(rows) for name, rows in own.items() if rows}

    def figures(self) -> "dict[str, Figure]":
        """Return every figure of the page, by name."""
        from sim7c.studies.run import charts as figures

        chapters, footnote = self._chapters(), self.stand_ins.footnote
        made = {}
        if len(self._scenarios) > 1:
            made["ranking"] = figures.sheet(figures.ranking_panels(self._cells), footnote=footnote)
        for chapter in chapters:
            prefix = _figure_prefix(chapter.scenario.name, chapter.agent) if len(chapters) > 1 else ""
            for name, panels in chapter.panels().items():
                if panels:
                    made[prefix + name] = figures.sheet(panels, footnote=footnote, title=chapter.scenario.title)
        return made

    def export(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Save every figure as PNG and SVG, and every table as CSV. `force` is as for `save`."""
        files = self._exported_files()
        targets = _claim_in(folder, files, self._scenarios, force=force)
        write_together({target: files[name] for name, target in targets.items()})

    def _export_to(self, targets: Mapping[str, Target]) -> None:
        write_together({targets[name]: data for name, data in self._exported_files().items()})

    def _exported_files(self) -> dict[str, bytes]:
        from sim7c.report.sheets import csv_bytes
        from sim7c.report.style import rendered

        figures = self.figures().items()
        files = {f"{name}.{kind}": rendered(figure, kind) for name, figure in figures for kind in _EXPORTED_FORMATS}
        marks = self.summary[["curse", "players", "mode", "stand_in"]]
        for name, table in self.tables.items():
            keys = [key for key in ("curse", "players", "mode") if key in table]
            marked = (
                table if "stand_in" in table else table.merge(marks.groupby(keys, as_index=False)[["stand_in"]].any())
            )
            files[f"{name}.csv"] = csv_bytes(marked)
        return files

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        robustness = {"robustness": self.robustness.to_dict()} if self.robustness else {}
        knowledge = [one.row() for one in self._attempts]
        chapters = self._chapters()
        return {
            **super().to_dict(),
            "knowledge": knowledge,
            **{name: [dict(row) for row in self._rows[name]] for name in ("margins", "ladder", "causes", "stages")},
            "further_games": self._further_games,
            "invented": invented_map(self._scenarios),
            "findings": [
                f"{one.scenario.title}. " * (len(chapters) > 1) + f"{lead} {rest}"
                for one in chapters
                for lead, rest in one.difficulty.findings()[: 1 if len(chapters) > 1 else None]
            ],
            "page": str(self.page),
            **robustness,
        }

    def _write(self, path: Target, ending: str) -> Path:
        if ending not in PAGES:
            return super()._write(path, ending)
        from sim7c.report import charts
        from sim7c.studies.difficulty import page as overview

        page = overview.page(
            self._chapters(),
            stand_ins=self.stand_ins,
            seed=self.seed,
            rules_version=self.rules_version,
            further=self._further_games,
        )
        if self.robustness:
            page = charts.with_study(page, self.robustness._report(), title="What survives the assumptions")
        return page.save(path)

    def _chapters(self) -> "list[Chapter]":
        from sim7c.studies.difficulty.page import Chapter
        from sim7c.studies.difficulty.verdict import Difficulty

        chapters = []
        for scenario in self._scenarios:
            own = [cell for cell in self._cells if cell.key.curse == scenario.name]
            for agent in dict.fromkeys(cell.key.agent for cell in own):
                played = [cell for cell in own if cell.key.agent == agent]
                keys = {cell.key for cell in played}
                attempts = [one for one in self._attempts if any(side.key in keys for side in one)]
                rows = {
                    name: [
                        row
                        for row in table
                        if row["curse"] == scenario.name and (name == "ladder" or row["agent"] == agent)
                    ]
                    for name, table in self._rows.items()
                }
                replay = partial(_replay_command, scenario, self.seed)
                chapters.append(Chapter(scenario, played, replay, attempts, Difficulty(scenario, rows)))
        return chapters


@with_play_options()
def write_report(
    scenarios: Scenarios = DEFAULT_SCENARIO,
    *,
    out: FilePath = "report.html",
    export: FilePath | None = None,
    robust: bool = False,
    **options: Unpack[PlayOptions],
) -> ReportResult:
    """Play as `run` does (2,000 games a cell by default), and write the page. Several scenarios are ranked.

    Each cell is played both by veterans, who know the map, and by first-timers, who do not, and gets a margin.
    The first cell in normal mode is also explained, and played by `novice`, `steady` and `expert`.
    `export` names a folder for the figures as PNG and SVG and the tables as CSV. `robust` adds which conclusions
    survive the assumed values. The default is 1-4 players in normal, easy, prodigy and hardcore; from a `position` it
    is that of `run`.
    """
    with StudySession("report", options) as session:
        session.set_budget(DEFAULT_GAMES)
        loaded = session.load_all(scenarios or DEFAULT_SCENARIO)
        if not any(scenario.position for scenario in loaded):
            players, mode = options["players"], options["mode"]
            session.options["players"] = "1-4" if players is None else players
            session.options["mode"] = "normal,easy,prodigy,hardcore" if mode is None else mode
        specs = session.cells(loaded)
        exported = {} if export is None else _claim_export(export, specs, force=options["force"])
        everything, pairs = cancellable(partial(with_both, specs))
        queue = CellQueue(everything)
        trials, leads = session.start(everything, out, PAGES), _lead_cells(specs)
        budget = Budget(min(most_games(session.budget), _MOST_GAMES_FOR_A_CAUSE))
        trials.expected = explanation.expected_games(budget, margins=len(specs), explained=len(leads))
        trials.expected += len(loaded) * len(LADDER) * len(SIDES) * budget.games
        run = play(session, queue, later=trials.expected)
        rows = _difficulty_rows(specs, run._cells, leads, trials, budget)
        session.stop_playing()
        played = {one.name: getattr(run, one.name) for one in fields(run)}
        played.update(_cells=run._cells[: len(specs)], _scenarios=tuple(loaded))
        result = ReportResult(
            **played,
            page=Path(out),
            _rows=rows,
            _further_games=trials.played,
            robustness=_robustness(session, loaded) if robust else None,
            _attempts=tuple(Attempts(run._cells[veteran], run._cells[first_time]) for veteran, first_time in pairs),
        )
        result = replace(result, page=cancellable(partial(result._save_to, session.outputs[0])))
        if export is not None:
            cancellable(partial(result._export_to, exported))
        return result


def _figure_prefix(curse: str, agent: str) -> str:
    """Return the start of the file names of one chapter's figures, in a report that has several chapters."""
    return re.sub(r"[^\w+-]", "_", f"{curse[:100]}-{agent[:40]}-")


def _claim_export(folder: FilePath, specs: Sequence[CellSpec], *, force: bool) -> dict[str, Target]:
    """Claim, before any game is played, every file that the report on these cells may export."""
    from sim7c.studies.difficulty.page import FIGURE_NAMES
    from sim7c.studies.run import tables as survival

    chapters = {(spec.scenario.name, spec.key.agent) for spec in specs}
    prefixes = sorted(_figure_prefix(*chapter) for chapter in chapters) if len(chapters) > 1 else [""]
    figures = ["ranking", *(prefix + name for prefix in prefixes for name in FIGURE_NAMES)]
    tables = ["summary", *survival.TABLES, "ranking", "knowledge", *_EXPORTED_ROWS]
    names = [f"{name}.{kind}" for name in figures for kind in _EXPORTED_FORMATS] + [f"{name}.csv" for name in tables]
    return _claim_in(folder, names, [spec.scenario for spec in specs], force=force)


def _claim_in(folder: FilePath, names: Iterable[str], inputs: Iterable[Scenario], *, force: bool) -> dict[str, Target]:
    """Claim files in a folder, and return the targets by their names."""
    require_folder(folder)
    targets = checked_outputs([Path(folder, name) for name in names], inputs, (), force=force)
    return {target.path.name: target for target in targets}


def _lead_cells(specs: Sequence[CellSpec]) -> list[int]:
    """Return the index of the cell to explain for each scenario and agent: the first in normal mode, or the first."""
    leads: dict[tuple[str, str], int] = {}
    for index, spec in sorted(enumerate(specs), key=lambda item: item[1].mode != "normal"):
        leads.setdefault((spec.scenario.name, spec.agent), index)
    return list(leads.values())


def _difficulty_rows(
    specs: Sequence[CellSpec], cells: Sequence[CellResult], leads: Sequence[int], trials: Trials, budget: Budget
) -> dict[str, list[Row]]:
    """Play for the margin of every cell, the causes of each lead cell, and the ladder of each scenario."""
    rows: dict[str, list[Row]] = {name: [] for name in ("margins", "ladder", *_OF_THE_LEAD_CELL)}
    for index, (spec, cell) in enumerate(zip(specs, cells, strict=False)):
        if index not in leads:
            rows["margins"].append(explanation.margin_row(spec, cell, trials, budget)[0] | {"lead": False})
            continue
        found = explanation.explained(spec, cell, trials, budget)
        rows["margins"].append(found["cells"][0] | {"lead": True})
        for name in _OF_THE_LEAD_CELL:
            rows[name] += found[name]
        if not any(row["curse"] == spec.scenario.name for row in rows["ladder"]):
            rows["ladder"] += ladder_rows(spec, trials, budget.games)
    return rows


def _robustness(session: StudySession, scenarios: Sequence[Scenario]) -> RobustResult:
    """Run a small robustness study of the report's scenarios, which have their overrides and position already."""
    options = session.options | PlayOptions(overrides=(), curses=(), position=None, agent=None, precision=None)
    options["games"] = min(session.budget.games, GAMES_IN_A_WORLD)
    options["progress"] = session.progress.follow_on()
    return sample_worlds(scenarios, worlds=_WORLDS, **options)


def _replay_command(scenario: Scenario, seed: int, cell: CellResult, game: int) -> str:
    """Return the command that replays one game of a cell."""
    key, provenance = cell.key, scenario.provenance
    options = [("--players", key.players), ("--mode", key.mode), ("--agent", key.agent), ("--seed", seed)]
    options += [("--curse", "+".join(scenario.curses))] if scenario.curses != provenance.plays else []
    options += [("--position", provenance.position)] if scenario.position else []
    options += [("--set", change) for change, _ in provenance.changes]
    return command_line(
        "sim7c", "replay", file_argument(provenance.label), game, *(word for pair in options for word in pair)
    )
