"""`sim7c.explain`: why parties lose."""

from dataclasses import dataclass
from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.report import Outputs
from sim7c.report.document import Row, StudyReport
from sim7c.runner import PlayOptions, with_play_options
from sim7c.runner.cells import CellQueue
from sim7c.runner.session import StudySession
from sim7c.runner.trials import most_games, require_finishable
from sim7c.studies.common import StudyResult
from sim7c.studies.difficulty import explanation
from sim7c.studies.difficulty.explain_wording import describe
from sim7c.studies.run.call import play

DEFAULT_GAMES = 4000


@dataclass(frozen=True, kw_only=True)
class ExplainResult(StudyResult):
    """The result of `explain`. Its `tables` are `causes` (the `summary`), `stages`, `terrains`, `branches`, `cells`."""

    def _describe(self, result: Row) -> StudyReport:
        return describe(result, self._specs[0].scenario)


@with_play_options()
def explain(scenario: ScenarioLike, *, out: Outputs = None, **options: Unpack[PlayOptions]) -> ExplainResult:
    """Say how far parties get, where they go, and which actions and effects cost them the most wins.

    Each cell plays `games` games (4,000 by default), and as many again without each of its likeliest causes; or until
    its win rate, and each cause's gain, is within `precision`.
    """
    with StudySession("explain", options) as session:
        budget, specs = session.set_budget(DEFAULT_GAMES), session.cells([session.load(scenario)])
        later = explanation.expected_games(budget, margins=len(specs), explained=len(specs))
        require_finishable("explain", later + len(specs) * most_games(budget))
        queue = CellQueue(specs)
        trials = session.start(specs, out, ExplainResult.ENDINGS)
        cells = play(session, queue, later=later)._cells
        trials.include(cell.counts for cell in cells)
        trials.expected = trials.played + later
        found = [explanation.explained(spec, cell, trials, budget) for spec, cell in zip(specs, cells, strict=True)]
        rows = {name: [row for own in found for row in own[name]] for name in explanation.TABLES}
        return session.save(ExplainResult(**session.result_fields(rows["causes"]), _rows=rows))
