"""`sim7c.write_report`: the whole difficulty study, presented as one HTML page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario
from sim7c.outputs import FilePath, Target, require_folder, write_together
from sim7c.report import (
    Columns,
    Document,
    Finding,
    FindingList,
    Row,
    Section,
    TextTable,
    claim_outputs,
    data_frame,
    interval_text,
    value_text,
)
from sim7c.report.geography import invented_map
from sim7c.report.results import PAGES
from sim7c.report.sheets import csv_bytes
from sim7c.runner import Budget, PlayOptions, Scenarios, StudyOptions, with_play_options
from sim7c.studies.common import StudyResult, StudySession
from sim7c.studies.common.result import provenance_line
from sim7c.studies.common.rounds import has_default_budget
from sim7c.studies.difficulty import page
from sim7c.studies.difficulty.chapters import FIGURES, Chapter, chapters_of, ladder_tables, opening_findings
from sim7c.studies.difficulty.knowledge import KnowledgeRow, knowledge_row
from sim7c.studies.difficulty.study import CellDifficultyRow, Difficulty, Part, perform, rough_margin_budget
from sim7c.studies.robust.call import RobustResult, robustness
from sim7c.studies.run.call import RunResult
from sim7c.studies.run.charts import ranking_charts
from sim7c.studies.run.stages import stage_rows
from sim7c.studies.run.tables import TABLES
from sim7c.studies.ways.rows import WayNames
from sim7c.words import counted, joined

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DEFAULT_SCENARIO = "voracious-goddess"
DEFAULT_GAMES = 1400
# The report explains the losses of only one player count and mode. By default, the other player counts and modes get
# only a few extra games. The first number is for comparing players who know the map with players who do not. The second
# is for each handicap that is tried in the search for a 50% win rate.
_MINOR_TWIN_GAMES, _MINOR_MARGIN_GAMES = 400, 100
_MOST_GAMES_FOR_A_CAUSE = 4000
# The names of the tables that a report has in addition to those of the `run` command.
_ADDED_TABLES = ("knowledge", "margins", "ladder", "causes", "branches", "ways")
_FIGURE_FORMATS = ("png", "svg")


class ReportMarginRow(Row):
    """The margin of one player count, mode and agent in a report, and whether the report explains its losses.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    difficulty: CellDifficultyRow
    lead: bool


@dataclass(frozen=True, kw_only=True)
class ReportResult(RunResult):
    """The result of `write_report`: the games played and the HTML page about them, which `save` can write again.

    Attributes:
        page: The file that the page was written to.
        robustness: Which conclusions still hold when the values that had to be guessed are varied, if `robust` was
            given.
    """

    ENDINGS: ClassVar[tuple[str, ...]] = StudyResult.ENDINGS

    page: Path
    robustness: RobustResult | None = field(default=None, repr=False)
    _chapters: Mapping[str, Chapter] = field(repr=False)
    # The rows of the tables that only a report has, and of the table `stages`, by table name.
    _added_rows: Mapping[str, Sequence[Row]] = field(repr=False)
    _knowledge: Sequence[KnowledgeRow] = field(repr=False)
    # The number of games whose playing time is reported: those of the main win rates, for veterans and first-timers.
    _timed_games: int = field(repr=False)
    # The other games, which find margins, causes of losses, and win rates by skill and by way through the map.
    _further_games: int = field(repr=False)

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The tables that `run` returns, followed by those of the report's own tables that have rows.

        The report's own tables are `knowledge`, `margins`, `ladder`, `causes`, `branches` and `ways`.
        """
        return super().tables | {name: data_frame(rows) for name in _ADDED_TABLES if (rows := self._added_rows[name])}

    def figures(self) -> "dict[str, Figure]":
        """Return every figure that `export` saves, under the name of its file without the ending."""
        from sim7c.report.figures import figure_of

        draw = partial(figure_of, footnote=self.stand_ins.footnote)
        figures = {"ranking": draw(ranking_charts(self._cells))} if len(self._scenarios) > 1 else {}
        return figures | {
            prefix + name: draw(charts, title=chapter.lead.played.title, columns=2 if name == "survival" else 0)
            for prefix, chapter in self._chapters.items()
            for name, charts_of in FIGURES.items()
            if (charts := charts_of(chapter))
        }

    def export(self, folder: FilePath, *, force: bool = False) -> None:
        """Save every figure as PNG and SVG, and every table as CSV.

        Args:
            folder: The folder to write into. It is created if need be.
            force: Whether to replace existing files that are not unedited results of sim7c.
        """
        self._export_to(_claim_export(folder, self._chapters, self._scenarios, force=force))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            **super().to_dict(),
            **{name: [row.to_dict() for row in rows] for name, rows in self._added_rows.items() if name != "branches"},
            "further_games": self._further_games,
            "invented": invented_map(self._scenarios),
            "findings": [str(finding) for finding in opening_findings(list(self._chapters.values()))],
            "page": str(self.page),
            **({"robustness": self.robustness.to_dict()} if self.robustness else {}),
        }

    def _export_to(self, targets: Mapping[str, Target]) -> None:
        """Write the report's figures and tables to their files. `targets` maps each file name to its destination."""
        from sim7c.report.figures import rendered

        figures = self.figures().items()
        files = {f"{name}.{kind}": rendered(figure, kind) for name, figure in figures for kind in _FIGURE_FORMATS}
        for name, table in self.tables.items():
            keys = [key for key in ("curse", "players", "mode") if key in table]
            marks = self.summary.groupby(keys, as_index=False)[["stand_in"]].any()
            files[f"{name}.csv"] = csv_bytes(table if "stand_in" in table else table.merge(marks))
        write_together({targets[name]: data for name, data in files.items()})

    def _document(self) -> Document:
        run, chapters = super()._document(), list(self._chapters.values())
        games = (
            f"{counted(self._timed_games, 'game')} in {self.seconds:.2f} s, seed {self.seed}. The margins, the causes, "
            f"the ways and the levels of skill took {self._further_games:,} more. Actions and cards are means for a "
            "game."
        )
        blocks = [*run.blocks, *_knowledge_tables(self._knowledge), *ladder_tables(chapters)]
        findings = [Finding(invented_map(self._scenarios)), *opening_findings(chapters)]
        return replace(run, blocks=blocks, findings=findings, closing=[games])

    def _page(self) -> Document:
        scenarios, blocks = (
            self._scenarios,
            list(page.sections(list(self._chapters.values()), self._scenarios, self.seed)),
        )
        if self.robustness:
            study = self.robustness._describe()
            details = Section("The evidence", study.blocks, folded=True)
            blocks.append(Section("What survives the assumptions", [FindingList(study.findings), details]))
        agents = list(dict.fromkeys(f"“{cell.key.agent}”" for cell in self._cells))
        return Document(
            scenarios[0].title if len(scenarios) == 1 else f"{len(scenarios)} curses side by side",
            [],
            [*blocks, page.assumptions_section(scenarios, [cell.key.mode for cell in self._cells], self.stand_ins)],
            stand_ins=self.stand_ins,
            subtitle=f"{counted(sum(cell.tally.games for cell in self._cells), 'game')} played by the scripted "
            f"{'agent' if len(agents) == 1 else 'agents'} {joined(agents)}, and "
            f"{self._timed_games + self._further_games:,} in all with those played for comparison.",
            invented_map=invented_map(scenarios),
            footer=[provenance_line(scenarios, self.seed, self.rules_version)],
        )


@with_play_options()
def write_report(
    scenarios: Scenarios = DEFAULT_SCENARIO,
    *,
    out: FilePath = "report.html",
    export: FilePath | None = None,
    robust: bool = False,
    **options: Unpack[PlayOptions],
) -> ReportResult:
    """Study how hard one or more curses are, and write the findings as one HTML page.

    Each cell (player count, mode and agent) gets a margin, which says how many cards the party has to spare. It is
    played both by veterans, who know the map, and by first-timers, who do not. The losses of the first cell in normal
    mode are explained, and that cell is also played by the agents `novice`, `steady` and `expert`.

    Args:
        scenarios: A built-in curse's name, a file or a `Scenario`. If there are several, they are ranked.
        out: The file for the page.
        export: A folder in which to save the figures as PNG and SVG, and the tables as CSV.
        robust: Whether to add which conclusions still hold when the values that had to be guessed are varied.
        **options: The shared options; see docs/api.md. By default, 1 to 4 players each play 1,400 games in normal,
            easy, prodigy and hardcore mode. A `position` has its own player count and mode.

    Returns:
        The run that the page describes, with the further tables of the report.

    Example:
        >>> result = sim7c.write_report("first-island", players=1, mode="normal", games=10)
        >>> result.page.name
        'report.html'
    """
    with StudySession("report", StudyOptions(**options, out=out), default_games=DEFAULT_GAMES) as session:
        loaded = session.load_all(scenarios or DEFAULT_SCENARIO)
        if not any(scenario.position for scenario in loaded):
            session.options["players"] = "1-4" if options["players"] is None else options["players"]
            session.options["mode"] = "normal,easy,prodigy,hardcore" if options["mode"] is None else options["mode"]
        cells = session.cells(loaded)
        chapters = chapters_of(studied := [Difficulty(cell) for cell in cells])
        inputs = [cell.scenario for cell in cells]
        exported = {} if export is None else _claim_export(export, chapters, inputs, force=options["force"])
        session.start(cells, endings=PAGES)
        result = _study(session, studied, chapters)
        result = replace(result, robustness=robustness(session, loaded) if robust else None)
        session.stop_playing()
        result = replace(result, page=cancellable(partial(result._write, session.outputs[0])))
        if exported:
            cancellable(partial(result._export_to, exported))
        return result


def _study(session: StudySession, studied: Sequence[Difficulty], chapters: Mapping[str, Chapter]) -> ReportResult:
    """Play every part of the difficulty study that a report shows, and return the result without writing it."""
    from sim7c.engine.games import RULES_VERSION

    leads, budget = [chapter.lead for chapter in chapters.values()], session.budget
    # The report explains the losses of one player count and mode for each scenario and agent. Take those of the first
    # agent.
    first_leads = [lead for lead in leads if lead.cell.agent == leads[0].cell.agent]
    others, agents = [entry for entry in studied if entry not in leads], [lead.cell.agent for lead in leads]
    for_twins, for_margins = budget, rough_margin_budget(budget)
    if has_default_budget(session):
        for_twins, for_margins = Budget(_MINOR_TWIN_GAMES), Budget(_MINOR_MARGIN_GAMES)

    def play_another_cell(difficulty: Difficulty, session: StudySession) -> None:
        """Play all the games needed for one player count, mode and agent, while their tables are still in memory."""
        difficulty.play(session)
        difficulty.play_attempts(session, agents, for_twins)
        difficulty.find_margin(session, for_margins)

    parts: list[Part] = [
        (Difficulty.estimate_costs, leads),
        (Difficulty.play, leads),
        (partial(Difficulty.play_attempts, agents=agents, budget=budget), leads),
        (partial(Difficulty.find_margin, budget=rough_margin_budget(budget)), leads),
        (Difficulty.play_ladder, first_leads),
        (partial(Difficulty.explain, budget=Budget(min(budget.most_games, _MOST_GAMES_FOR_A_CAUSE))), leads),
        (lambda lead, session: lead.play_ways(session, WayNames()), leads),
        (play_another_cell, others),
    ]
    perform(session, parts)
    timed = {cell.key: cell.tally.games for entry in studied for cell in (entry.played, *entry.attempts)}
    knowledge = list(dict.fromkeys(knowledge_row(*entry.attempts) for entry in studied if entry.attempts))
    return ReportResult(
        seed=session.seed,
        seconds=sum(entry.seconds for entry in studied),
        precision=budget.precision,
        rules_version=RULES_VERSION,
        _cells=[entry.played for entry in studied],
        _scenarios=[lead.cell.scenario for lead in first_leads],
        page=session.outputs[0].path,
        _chapters=chapters,
        _added_rows={
            "knowledge": knowledge,
            "margins": [ReportMarginRow(difficulty=entry.row, lead=entry in leads) for entry in studied],
            "ladder": [row for lead in leads for row in lead.ladder],
            "causes": [row for lead in leads for row in lead.causes],
            "stages": [row for lead in leads for row in stage_rows(lead.played)],
            "branches": [row for lead in leads for row in lead.branches],
            "ways": [row for lead in leads for row in lead.ways],
        },
        _knowledge=knowledge,
        _timed_games=sum(timed.values()),
        _further_games=sum(tally.games for tally in session.runner.tallies) - sum(timed.values()),
    )


def _knowledge_tables(rows: Sequence[KnowledgeRow]) -> list[TextTable]:
    """Return a list that holds the terminal's table of veterans beside first-timers, or is empty if it has no row."""
    names = [name for name in ("curse", "agent") if len({getattr(row.cell, name) for row in rows}) > 1]
    columns: Columns[KnowledgeRow] = {
        **{name: attrgetter(f"cell.{name}") for name in (*names, "players", "mode")},
        "veteran": lambda row: f"{value_text(row.veteran_win_rate)} ({interval_text(row.veteran_win_rate)})",
        "first-time": lambda row: f"{value_text(row.first_time_win_rate)} ({interval_text(row.first_time_win_rate)})",
    }
    return [TextTable.of(rows, columns, title="Veterans and first-timers", left=len(names) + 2)] if rows else []


def _claim_export(
    folder: FilePath, prefixes: Iterable[str], inputs: Iterable[Scenario], *, force: bool
) -> dict[str, Target]:
    """Check that every file that a report may export to a folder can be written, and return the targets by file name.

    Args:
        folder: The folder to write into.
        prefixes: For each chapter of the report, the text that starts the names of its figures.
        inputs: The scenarios, whose files must not be replaced.
        force: Whether to replace existing files that are not unedited results of sim7c.
    """
    require_folder(folder)
    figures = ["ranking", *(prefix + name for prefix in prefixes for name in FIGURES)]
    names = [f"{name}.{kind}" for name in figures for kind in _FIGURE_FORMATS]
    names += [f"{name}.csv" for name in ("summary", *TABLES, *_ADDED_TABLES)]
    targets = claim_outputs([Path(folder, name) for name in names], inputs, (), force=force)
    return {target.path.name: target for target in targets}
