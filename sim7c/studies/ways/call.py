"""`sim7c.ways`: the ways through a curse, and how much the choice among them matters."""

from dataclasses import replace
from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.report import (
    Columns,
    Document,
    Finding,
    Gallery,
    TextTable,
    cell_by_cell,
    interval_text,
    unreported,
    value_text,
)
from sim7c.runner import StudyOptions, Variant, with_play_options
from sim7c.studies.common import StudyResult, StudySession, table
from sim7c.studies.ways.findings import findings
from sim7c.studies.ways.rows import ComparedWayRow, DetourRow, WayNames
from sim7c.studies.ways.study import WayComparison, compare_ways
from sim7c.studies.ways.tables import description_table, detour_table, way_maps, way_table

DEFAULT_GAMES = 400
# Comparing the ways through a curse takes about as many games as this many ordinary runs.
_VARIANTS_PER_CELL = 45
_MARGIN_COLUMNS: Columns[ComparedWayRow] = {
    "margin": lambda row: value_text(row.margin),
    "its interval": lambda row: interval_text(row.margin),
}
_ABOUT_MARGINS = "The margin is the discards for every 100 cards drawn at which half of its games are won."
_ABOUT_SLACKS = "The margin is how many ticks of “{}” sooner the deadline could come before half of its games are lost."


class WaysResult(StudyResult):
    """The result of `ways`. Its tables are `ways` (the `summary`), with the best way first, and `detours`.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
    """

    ways: list[ComparedWayRow] = table()
    detours: list[DetourRow] = table()
    _comparisons: list[WayComparison] = unreported()

    def _describe(self) -> Document:
        parts = {compared.cell.key: _findings_and_tables(compared) for compared in self._comparisons}
        document = cell_by_cell(f"{self.title}: the ways through it", parts)
        # A way through the curse has the same name and map at every player count and mode, so draw each only once.
        firsts = {row.name: row for row in reversed(self.ways)}
        maps = way_maps(self.scenarios[0], [row for row in self.ways if firsts[row.name] is row])
        return replace(document, blocks=[*document.blocks, Gallery(maps)]) if maps else document


def _findings_and_tables(compared: WayComparison) -> list[Finding | TextTable]:
    counter = compared.ways[0].counter
    return [
        *findings(compared),
        way_table(compared.ways, _MARGIN_COLUMNS, _ABOUT_SLACKS.format(counter) if counter else _ABOUT_MARGINS),
        description_table(compared.ways),
        detour_table(compared.detours),
    ]


@with_play_options()
def ways(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> WaysResult:
    """Compare the ways through a curse: the orders of its goals, its endings, its branches and its detours.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        **options: The shared options, such as `out`; see docs/api.md. Each way plays `games` games (400 by default),
            and about a third as many at each handicap that is tried in the search for a 50% win rate. `precision`
            applies to the win rates.

    Returns:
        The distinct ways with their win rates and margins, and the gain of each detour. Giving a way's `route` and
        `avoid` to the curse plays that way.

    Example:
        >>> result = sim7c.ways("first-island", games=10)
        >>> int(result.summary["chosen"].sum())
        1
    """
    with StudySession("ways", options, default_games=DEFAULT_GAMES) as session:
        cells, names = session.cells([session.load(scenario)]), WayNames()
        for cell in cells:
            Variant(cell).unplanned()  # building the tables refuses bad input before any game is played
        session.start(cells, variants=_VARIANTS_PER_CELL * len(cells))
        comparisons = [compare_ways(session, cell, names) for cell in session.progress.each(cells)]
        rows = [row for comparison in comparisons for row in comparison.ways]
        return session.finish(
            WaysResult,
            precise=[row.win_rate for row in rows],
            ways=rows,
            detours=[row for comparison in comparisons for row in comparison.detours],
            _comparisons=comparisons,
        )
