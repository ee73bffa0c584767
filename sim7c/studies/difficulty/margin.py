"""`sim7c.margin`: how many cards a party has to spare."""

from functools import partial
from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, Tick, by_cell, cell_name, curve_chart, unreported
from sim7c.runner import CellResult, ScaledOptions, StudyOptions, with_play_options
from sim7c.stats import Estimate
from sim7c.studies.common import Margins, StudyResult, StudySession, table
from sim7c.studies.difficulty.slack import LimitRow
from sim7c.studies.difficulty.study import Difficulty, StrainRow, perform
from sim7c.studies.difficulty.wording import margin_finding, margin_table
from sim7c.studies.run.charts import clock_charts

DEFAULT_PRECISION = 1.0
_MOST_FINDINGS = 12


class MarginResult(StudyResult):
    """The result of `margin`: the table `cells` has each margin, and `curve` has the win rate at several strains.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    cells: list[LimitRow] = table()
    curve: list[StrainRow] = table()
    # The results of each player count, mode and agent for which a deadline limits the party more than the deck does.
    _timed: list[CellResult] = unreported()

    def _describe(self) -> Document:
        rows = self.cells
        lines = {
            cell_name(cell, rows): dict[Tick, Estimate]((point.strain, point.win_rate) for point in points)
            for cell, points in by_cell(self.curve).items()
        }
        axes = "strain: cards discarded for every 100 drawn", "win rate"
        margins = [row.margin for row in rows if row.margin.known]
        chart = curve_chart("Win rate against strain", axes, lines, present=rows[0].strain, margins=margins)
        findings = [margin_finding(cell_name(row.cell, rows) or self.title, row) for row in rows[:_MOST_FINDINGS]]
        return Document(
            f"{self.title}: the margin", findings, [margin_table(rows, [*clock_charts(self._timed), chart])]
        )


@with_play_options()
def margin(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> MarginResult:
    """Find how many cards a party has to spare: the strain at which half of its games are won.

    The strain is a handicap: the number of cards that are discarded by force for every 100 drawn.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        **options: The shared options, such as `out`; see docs/api.md. Here `games` is the number at each strain, and
            `precision` is in points of strain. If neither is given, the precision is 1.

    Returns:
        The margin for each combination of player count, mode and agent.

    Example:
        >>> result = sim7c.margin("dark-chest", games=100)
        >>> bool(result.summary["low"][0] < result.summary["margin"][0] < result.summary["high"][0])
        True
    """
    if options["games"] is None and options["precision"] is None:
        options["precision"] = DEFAULT_PRECISION
    with StudySession("margin", ScaledOptions(**options, scale=Margins.name), default_games=0) as session:
        cells = session.cells([session.load(scenario)])
        studied = [Difficulty(cell) for cell in cells]
        session.start(cells, variants=len(cells))
        parts = partial(Difficulty.find_margin, budget=session.budget), Difficulty.play_curve
        perform(session, [(part, studied) for part in parts])
        rows, curve = [cell.margin for cell in studied], [point for cell in studied for point in cell.curve]
        timed = [cell.play_for_a_chart(session) for cell in studied if cell.margin.counter]
        return session.finish(MarginResult, precise=[row.margin for row in rows], cells=rows, curve=curve, _timed=timed)
