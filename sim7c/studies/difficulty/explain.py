"""`sim7c.explain`: why parties lose."""

from collections.abc import Iterator
from functools import partial
from itertools import starmap
from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, Finding, TextTable, cell_by_cell, unreported
from sim7c.runner import StudyOptions, with_play_options
from sim7c.studies.common import StudyResult, StudySession, table
from sim7c.studies.difficulty import wording
from sim7c.studies.difficulty.causes import CauseRow
from sim7c.studies.difficulty.costs import CostRow
from sim7c.studies.difficulty.study import CellDifficultyRow, Difficulty, perform, rough_margin_budget
from sim7c.studies.run.stages import BranchRow, StageRow, VisitRow, stage_rows
from sim7c.studies.ways.rows import WayNames, WayRow

DEFAULT_GAMES = 4800
# Explaining the losses at one player count, mode and agent takes about as many games as this many ordinary runs.
_VARIANTS_PER_CELL = 10


class ExplainResult(StudyResult):
    """The result of `explain`, whose tables say why and where games are lost. Its `summary` is the table of causes."""

    causes: list[CauseRow] = table()
    stages: list[StageRow] = table()
    terrains: list[VisitRow] = table()
    branches: list[BranchRow] = table()
    cells: list[CellDifficultyRow] = table()
    ways: list[WayRow] = table()
    costs: list[CostRow] = table()
    _studied: list[Difficulty] = unreported()

    def _describe(self) -> Document:
        parts = {difficulty.cell.key: _findings_and_tables(difficulty) for difficulty in self._studied}
        return cell_by_cell(f"{self.title}: why parties lose", parts)


def _findings_and_tables(difficulty: Difficulty) -> Iterator[Finding | TextTable]:
    yield wording.margin_finding("Difficulty", difficulty.row)
    yield from starmap(Finding, wording.loss_findings(difficulty))
    yield from wording.loss_tables(difficulty).values()


@with_play_options()
def explain(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> ExplainResult:
    """Find how far parties get, where they go, and which actions and effects cost them the most wins.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        **options: The shared options, such as `out`; see docs/api.md. Each combination of player count, mode and agent
            plays `games` games (4,800 by default), and up to as many without each leading cause. `precision` applies to
            its win rate and to each cause's gain.

    Returns:
        The causes of losses, the progress from goal to goal, the visits to the map, the ways through the curse, and
        the estimated effect of each action's cost, for each player count, mode and agent.

    Example:
        >>> result = sim7c.explain("first-island", games=20)
        >>> list(result.tables)
        ['causes', 'stages', 'terrains', 'branches', 'cells', 'ways', 'costs']
    """
    with StudySession("explain", options, default_games=DEFAULT_GAMES) as session:
        cells = session.cells([session.load(scenario)])
        studied = [Difficulty(cell) for cell in cells]
        session.start(cells, variants=_VARIANTS_PER_CELL * len(cells))
        parts = (
            Difficulty.estimate_costs,
            Difficulty.play,
            partial(Difficulty.find_margin, budget=rough_margin_budget(session.budget)),
            partial(Difficulty.explain, budget=session.budget),
            partial(Difficulty.play_ways, names=WayNames()),
        )
        perform(session, [(part, studied) for part in parts])
        causes = [row for cell in studied for row in cell.causes]
        return session.finish(
            ExplainResult,
            precise=[*(cell.played.tally.win_rate for cell in studied), *(row.gain for row in causes)],
            causes=causes,
            stages=[row for cell in studied for row in stage_rows(cell.played)],
            terrains=[row for cell in studied for row in cell.terrains],
            branches=[row for cell in studied for row in cell.branches],
            cells=[cell.row for cell in studied],
            ways=[row for cell in studied for row in cell.ways],
            costs=[row for cell in studied for row in cell.costs],
            _studied=studied,
        )
