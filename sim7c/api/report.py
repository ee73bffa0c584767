"""`sim7c.write_report`: a run, told as one HTML page."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim7c.analysis.knowledge import Attempts, with_both
from sim7c.api.robust import DEFAULT_GAMES as GAMES_IN_A_WORLD
from sim7c.api.robust import RobustResult
from sim7c.api.robust import robust as sample_worlds
from sim7c.api.run import RunResult, play
from sim7c.api.study import load_all
from sim7c.content.readers.position import PositionLike
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.files import require_output, require_writable
from sim7c.runner import cells
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.choices import Names, PlayerCounts
from sim7c.runner.results import CellResult
from sim7c.runner.stopping import Budget

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim7c.report.overview import Chapter

DEFAULT_SCENARIO = "voracious-goddess"
DEFAULT_GAMES = 2000
_WORLDS = 64


@dataclass(frozen=True, kw_only=True)
class ReportResult(RunResult):
    """A run, with the page that was written about it."""

    page: Path
    robustness: RobustResult | None = field(default=None, repr=False)
    _scenarios: tuple[Scenario, ...] = field(repr=False)
    _attempts: tuple[Attempts, ...] = field(repr=False)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Those of a run, and `knowledge`: the win rates of veterans and first-timers, if the agent can be both."""
        import pandas as pd

        rows = [one.row() for one in self._attempts]
        return super().tables | ({"knowledge": pd.DataFrame(rows)} if rows else {})

    def figures(self) -> "dict[str, Figure]":
        """Every figure of the page, by name."""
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
        """What `--json` prints."""
        robustness = {"robustness": self.robustness.to_dict()} if self.robustness else {}
        knowledge = [one.row() for one in self._attempts]
        return {**super().to_dict(), "knowledge": knowledge, "page": str(self.page), **robustness}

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


def write_report(
    scenarios: ScenarioLike | Sequence[ScenarioLike] = DEFAULT_SCENARIO,
    *,
    out: str | os.PathLike[str] = "report.html",
    export: str | os.PathLike[str] | None = None,
    robust: bool = False,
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
    progress: bool = False,
) -> ReportResult:
    """Play as `run` does (2,000 games a cell by default), and write the page. Several scenarios are ranked.

    Each cell is also played with the agent's other knowledge, so that veterans stand beside first-timers.
    `export` names a folder for the figures as PNG and SVG and the tables as CSV. `robust` adds which conclusions
    survive the assumed values. The default is 1-4 players in normal, easy, prodigy and hardcore; from a `position` it
    is that of `run`.
    """
    budget = Budget.of(games, precision, default=DEFAULT_GAMES)
    loaded = load_all(scenarios or DEFAULT_SCENARIO, curses=curses, overrides=overrides, position=position)
    if not any(scenario.position for scenario in loaded):
        players, mode = "1-4" if players is None else players, "normal,easy,prodigy,hardcore" if mode is None else mode
    chosen = cells.grid(loaded, players=players, modes=mode, agents=agent)
    require_output(out, ".html", ".htm")
    if export is not None:
        require_writable(Path(export, "summary.csv"))
    everything, pairs = with_both(chosen)
    kept = Checkpoint("report", everything, out=out, resume=resume, seed=seed, **asdict(budget))
    run = play(everything, budget, seed=seed, threads=threads, cluster=cluster, checkpoint=kept, progress=progress)
    robustness = None
    if robust:
        sizes: dict[str, Any] = {"worlds": _WORLDS, "games": min(budget.games, GAMES_IN_A_WORLD)}
        sizes |= {"threads": threads, "cluster": cluster, "resume": resume}
        robustness = sample_worlds(loaded, players=players, mode=mode, seed=seed, progress=progress, **sizes)
    played = {one.name: getattr(run, one.name) for one in fields(run)}
    played["_cells"] = run._cells[: len(chosen)]
    attempts = tuple(Attempts(run._cells[veteran], run._cells[first_time]) for veteran, first_time in pairs)
    result = ReportResult(**played, page=Path(out), robustness=robustness, _scenarios=tuple(loaded), _attempts=attempts)

    from sim7c.report import overview
    from sim7c.report.studies import charts

    page = overview.page(result._chapters(), stand_ins=run.stand_ins, seed=run.seed, rules_version=run.rules_version)
    if robustness:
        page = charts.with_study(page, robustness._telling(), title="What survives the assumptions")
    with kept.finishing():
        page.save(out)
        if export is not None:
            result.export(export)
    return result


def _replay_command(scenario: Scenario, seed: int, cell: CellResult, game: int) -> str:
    key, provenance = cell.key, scenario.provenance
    options = [("--players", key.players), ("--mode", key.mode), ("--agent", key.agent), ("--seed", seed)]
    options += [("--curse", "+".join(scenario.curses))] if scenario.curses != provenance.plays else []
    options += [("--position", provenance.position)] if scenario.position else []
    options += [("--set", change) for change, _ in provenance.changes]
    return shlex.join(
        ["sim7c", "replay", provenance.label, str(game), *(str(word) for pair in options for word in pair)]
    )
