"""The report's chapters, of which there is one for each scenario and agent, and the verdict that opens the report."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sim7c.report import Chart, Finding, TextTable, grouped, shaded
from sim7c.runner import CellResult
from sim7c.stats import Estimate
from sim7c.studies.difficulty import wording
from sim7c.studies.difficulty.findings import in_main_mode
from sim7c.studies.difficulty.study import Difficulty
from sim7c.studies.run import charts


@dataclass(frozen=True)
class Chapter:
    """One chapter of the report: the results of one scenario and agent, at every player count and mode."""

    cells: Sequence[Difficulty]

    @property
    def lead(self) -> Difficulty:
        """The result whose losses the chapter explains: the first in normal mode, or else the first of all."""
        return min(self.cells, key=lambda difficulty: difficulty.cell.mode != "normal")

    @property
    def where(self) -> str:
        """The player count and mode whose losses the chapter explains, in words such as `solo in normal mode`."""
        party = "solo" if self.lead.cell.players == 1 else f"with {self.lead.cell.players} players"
        return f"{party} in {self.lead.cell.mode} mode"

    @property
    def played(self) -> list[CellResult]:
        """The games of each player count and mode, grouped by mode. The mode whose losses are explained comes first."""
        modes = [difficulty.cell.mode for difficulty in (self.lead, *self.cells)]
        return sorted((difficulty.played for difficulty in self.cells), key=lambda cell: modes.index(cell.key.mode))

    def attempts(self, side: int) -> list[CellResult]:
        """Return the games as played by veterans, who know the map (`side` 0), or by first-timers (`side` 1)."""
        return [difficulty.attempts[side] for difficulty in self.cells if difficulty.attempts]

    @property
    def verdict(self) -> Finding:
        """How many cards or how much time the party has to spare, in the games whose losses this chapter explains."""
        return wording.margin_finding(f"Played {self.where} by “{self.lead.cell.key.agent}”", self.lead.row)

    def survival_charts(self) -> list[Chart]:
        """Return two charts of survival curves for each mode: one of first attempts, and then one of veterans.

        If the agent cannot be played both ways, each mode has one chart.
        """
        modes = {cell.key.mode: charts.mode_label(cell) for cell in self.played}
        panels = {
            f"{label}: {party}": [cell for cell in self.attempts(side) if cell.key.mode == mode]
            for mode, label in modes.items()
            for party, side in (("first-timers", 1), ("veterans", 0))
        }
        if not (cells := [cell for panel in panels.values() for cell in panel]):
            return charts.survival_charts(self.played)
        return [replace(chart, title=title) for title, chart in zip(panels, charts.survival_charts(cells), strict=True)]


FIGURES: dict[str, Callable[[Chapter], Sequence[Chart]]] = {
    "win-rates": lambda chapter: charts.win_rate_charts(chapter.played),
    "survival": Chapter.survival_charts,
    "outcomes": lambda chapter: charts.outcome_charts(chapter.played),
    "shares": lambda chapter: charts.share_charts(chapter.played),
    "revivals": lambda chapter: charts.revival_charts(chapter.played),
    "deck": lambda chapter: charts.deck_charts(chapter.played),
    "clocks": lambda chapter: charts.clock_charts(chapter.played),
    "spending": lambda chapter: charts.spending_charts(in_main_mode(chapter.played)),
    "map": lambda chapter: wording.terrain_table(chapter.lead).charts,
    "way": lambda chapter: wording.chosen_way_maps(chapter.lead),
    "causes": lambda chapter: wording.cause_table(chapter.lead).charts,
    "stages": lambda chapter: wording.stage_table(chapter.lead).charts,
}
"""The name of each figure that is exported for a chapter, with the function that gives its charts."""


def chapters_of(cells: Iterable[Difficulty]) -> dict[str, Chapter]:
    """Group the results into the report's chapters, one for each scenario and agent.

    Each key is the prefix of the names of that chapter's figures. It is empty if there is only one chapter.
    """
    groups = grouped(cells, lambda difficulty: (difficulty.cell.key.curse, difficulty.cell.key.agent))
    chapters: dict[str, Chapter] = {}
    for (curse, agent), group in groups.items():
        prefix = re.sub(r"[^\w+-]", "_", f"{curse[:100]}-{agent[:40]}-") if len(groups) > 1 else ""
        chapters[f"{prefix}{len(chapters) + 1}-" if prefix in chapters else prefix] = Chapter(group)
    return chapters


def opening_findings(chapters: Sequence[Chapter]) -> list[Finding]:
    """Return a report's main findings: how much each party has to spare and, if there is only one, why it loses."""
    if len(chapters) == 1:
        losses = wording.loss_findings(chapters[0].lead)
        return [chapters[0].verdict, *(Finding(f"{topic}:", rest) for topic, rest in losses)]
    return [Finding(f"{chapter.lead.played.title}.", str(chapter.verdict)) for chapter in chapters]


def ladder_tables(chapters: Sequence[Chapter]) -> list[TextTable]:
    """Return a list that holds the table of win rates at each level of skill, or is empty if none was played."""
    titles = charts.curse_titles([chapter.lead.played for chapter in chapters])
    rates = {
        (
            f"{titles[row.cell.curse]}, {row.knowledge}" if len(titles) > 1 else row.knowledge,
            row.cell.agent,
        ): row.win_rate
        for chapter in chapters
        for row in chapter.lead.ladder
    }
    about = (
        "These are the win rates at three levels of skill. Veterans know the map and the way, and first-timers do "
        "not. The players are scripts, so take the spread as a measure of how much good play matters."
    )
    return [rate_grid(chapters[0].where, rates, about)] if rates else []


def rate_grid(corner: str, rates: Mapping[tuple[str, str], Estimate], about: str) -> TextTable:
    """Return a table of shaded rates.

    Args:
        corner: The heading of the first column, which holds the labels of the rows.
        rates: Each rate, under the labels of its row and its column.
        about: A note on how to read the table.
    """
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*rates, strict=True))
    entries = [
        [row, *(shaded(rates[row, column]) if (row, column) in rates else "" for column in columns)] for row in rows
    ]
    return TextTable("", about, [corner, *columns], entries)
