"""`sim7c.write_report`: a run, presented as one HTML page."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from sim7c.analysis.knowledge import Attempts, with_both
from sim7c.api.options import PlayOptions, with_play_options
from sim7c.api.results import (
    PAGES,
    FilePath,
    PlottedResult,
)
from sim7c.api.robust import DEFAULT_GAMES as GAMES_IN_A_WORLD
from sim7c.api.robust import RobustResult
from sim7c.api.robust import robust as sample_worlds
from sim7c.api.run import RunResult, play
from sim7c.api.session import Scenarios, StudySession
from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario
from sim7c.files import require_writable
from sim7c.runner.cells import CellQueue
from sim7c.runner.results import CellResult
from sim7c.words import command_line

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim7c.report.overview import Chapter

DEFAULT_SCENARIO = "voracious-goddess"
DEFAULT_GAMES = 2000
_WORLDS = 64


@dataclass(frozen=True, kw_only=True)
class ReportResult(RunResult):
    """A run, with the page that was written about it. `save` also writes the page (.html) again."""

    ENDINGS: ClassVar[tuple[str, ...]] = (*PAGES, *PlottedResult.ENDINGS)

    page: Path
    robustness: RobustResult | None = field(default=None, repr=False)
    _attempts: tuple[Attempts, ...] = field(repr=False)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The tables of a run, and `knowledge`: the win rates of veterans and first-timers, if both were played."""
        import pandas as pd

        rows = [one.row() for one in self._attempts]
        return super().tables | ({"knowledge": pd.DataFrame(rows)} if rows else {})

    def figures(self) -> "dict[str, Figure]":
        """Return every figure of the page, by name."""
        from sim7c.report import figures

        chapters, footnote = self._chapters(), self.stand_ins.footnote
        made = {}
        if len(self._scenarios) > 1:
            made["ranking"] = figures.sheet(figures.ranking_panels(self._cells), footnote=footnote)
        for chapter in chapters:
            prefix = re.sub(r"[^\w+-]", "_", f"{chapter.scenario.name[:100]}-{chapter.agent[:40]}-") * (
                len(chapters) > 1
            )
            for name, panels in chapter.panels().items():
                if panels:
                    made[prefix + name] = figures.sheet(panels, footnote=footnote, title=chapter.scenario.title)
        return made

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Save every figure as PNG and SVG, and every table as CSV."""
        from sim7c.report.sheets import write_csv
        from sim7c.report.style import save_figure

        for name, figure in self.figures().items():
            for kind in ("png", "svg"):
                save_figure(figure, Path(folder, f"{name}.{kind}"))
        marks = self.summary[["curse", "players", "mode", "agent", "stand_in"]]
        for name, table in self.tables.items():
            keys = [key for key in marks.columns if key in table and key != "stand_in"]
            marked = (
                table if "stand_in" in table else table.merge(marks.groupby(keys, as_index=False)[["stand_in"]].any())
            )
            write_csv(marked, Path(folder, f"{name}.csv"))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        robustness = {"robustness": self.robustness.to_dict()} if self.robustness else {}
        knowledge = [one.row() for one in self._attempts]
        return {**super().to_dict(), "knowledge": knowledge, "page": str(self.page), **robustness}

    def _write(self, path: Path, ending: str) -> Path:
        if ending not in PAGES:
            return super()._write(path, ending)
        from sim7c.report import overview
        from sim7c.report.studies import charts

        page = overview.page(
            self._chapters(), stand_ins=self.stand_ins, seed=self.seed, rules_version=self.rules_version
        )
        if self.robustness:
            page = charts.with_study(page, self.robustness._report(), title="What survives the assumptions")
        return page.save(path)

    def _chapters(self) -> "list[Chapter]":
        from sim7c.report.overview import Chapter

        chapters = []
        for scenario in self._scenarios:
            own = [cell for cell in self._cells if cell.key.curse == scenario.name]
            for agent in dict.fromkeys(cell.key.agent for cell in own):
                played = [cell for cell in own if cell.key.agent == agent]
                keys = {cell.key for cell in played}
                attempts = [one for one in self._attempts if any(side.key in keys for side in one)]
                chapters.append(Chapter(scenario, played, partial(_replay_command, scenario, self.seed), attempts))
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

    Each cell is played both by veterans, who know the map, and by first-timers, who do not.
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
        if export is not None:
            require_writable(Path(export, "summary.csv"))
        everything, pairs = cancellable(partial(with_both, specs))
        queue = CellQueue(everything)
        session.start(everything, out, PAGES)
        run = play(session, queue)
        played = {one.name: getattr(run, one.name) for one in fields(run)}
        played.update(_cells=run._cells[: len(specs)], _scenarios=tuple(loaded))
        result = ReportResult(
            **played,
            page=Path(out),
            robustness=_robustness(session, loaded) if robust else None,
            _attempts=tuple(Attempts(run._cells[veteran], run._cells[first_time]) for veteran, first_time in pairs),
        )
        result = replace(result, page=cancellable(partial(result.save, out)))
        if export is not None:
            cancellable(partial(result.export, export))
        return result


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
    return command_line("sim7c", "replay", provenance.label, game, *(word for pair in options for word in pair))
