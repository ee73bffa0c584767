"""`sim7c.costs`: how each action's cost, required successes and discards affect the win rate, from unedited games."""

from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, by_cell, cell_by_cell
from sim7c.runner import StudyOptions, Variant, with_play_options
from sim7c.runner.break_even import at_its_limit
from sim7c.studies.common import StudyResult, StudySession, is_extreme, table
from sim7c.studies.difficulty.costs import CostRow, estimate_costs
from sim7c.studies.difficulty.wording import cost_table

DEFAULT_GAMES = 400
# The number of games played first, to see whether the win rate is so near 0% or 100% that no edit would show in it.
_TRIAL_GAMES = 128


class CostsResult(StudyResult):
    """The result of `costs`. Its one table, `costs`, has the same columns as that of `explain`."""

    costs: list[CostRow] = table()

    def _describe(self) -> Document:
        tables = {cell: [cost_table(rows)] for cell, rows in by_cell(self.costs).items()}
        return cell_by_cell(f"{self.title}: estimated effects of costs", tables)


@with_play_options()
def costs(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> CostsResult:
    """Estimate how the win rate would change if each action cost one more card or needed one more success.

    The estimates come from a few unchanged games, and no edit is played. If nearly every game ends the same way, they
    are made under a handicap at which half of the games are won.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        **options: The shared options, such as `out`; see docs/api.md. By default 400 games are read, and at most 1,000.

    Returns:
        A row for each action that is taken, starting with the cost that matters most.

    Example:
        >>> result = sim7c.costs("first-island", games=20)
        >>> list(result.tables), "estimate" in result.summary
        (['costs'], True)
    """
    with StudySession("costs", options, default_games=DEFAULT_GAMES) as session:
        cells, games, rows = session.cells([session.load(scenario)]), session.budget.most_games, list[CostRow]()
        runner = session.start(cells).runner
        for variant in map(Variant, session.progress.each(cells)):
            (trial,) = runner.play([variant], _TRIAL_GAMES)
            measured = at_its_limit(runner, variant) if is_extreme(trial.win_rate.value) else variant
            rows += estimate_costs(runner, measured, games)
        return session.finish(CostsResult, costs=rows)
