"""The tables that explain one cell: its margin, causes, stages, terrains and branches."""

from functools import partial
from typing import Any

from sim7c.cancellation import cancellable
from sim7c.runner import STALLED, Budget, CellResult, CellSpec
from sim7c.runner.tally import OFF_DECK
from sim7c.runner.trials import Trial, Trials, most_games
from sim7c.studies.common import Margins
from sim7c.studies.difficulty import causes
from sim7c.studies.run import stages

Row = dict[str, Any]

TABLES = ("causes", "stages", "terrains", "branches", "cells")
_MARGIN_SHARE = 4  # a margin plays several strains, so each gets this part of a cell's games
_MARGIN_GAMES = (100, 2500)  # the fewest and the most


def margin_budget(budget: Budget) -> Budget:
    """Return the budget for a margin that is shown beside a cell's other figures."""
    return Budget(min(max(most_games(budget) // _MARGIN_SHARE, _MARGIN_GAMES[0]), _MARGIN_GAMES[1]))


def expected_games(budget: Budget, *, margins: int, explained: int) -> int:
    """Return about how many games it takes to find this many margins, and to explain this many cells."""
    return margins * Margins().cost(margin_budget(budget)) + explained * causes.expected_games(budget)


def margin_row(spec: CellSpec, cell: CellResult, trials: Trials, budget: Budget) -> tuple[Row, int]:
    """Return a played cell's margin beside its own win rate, and the strain to add when measuring its causes."""
    scale, trial, counts = Margins(), Trial(spec), cell.counts
    scale.play(trials, [trial], margin_budget(budget))
    row = scale.row(trial) | {
        "games": counts.games,
        "wins": counts.wins,
        "win_rate": counts.wins / counts.games,
        "win_rate_low": counts.interval.low,
        "win_rate_high": counts.interval.high,
        "other_losses": int(counts.outcomes[OFF_DECK].sum()) / counts.games,
        "stalled_share": int(counts.outcomes[STALLED].sum()) / counts.games,
        "lost_before_any_goal": stages.lost_before_any_goal(cell),
    }
    return row, causes.strain_for(trial, scale)


def explained(spec: CellSpec, cell: CellResult, trials: Trials, budget: Budget) -> dict[str, list[Row]]:
    """Return the rows of each of `TABLES` for a cell that has been played."""
    row, added_strain = margin_row(spec, cell, trials, budget)
    found = {
        "causes": causes.rows(spec, cell, trials, budget, added_strain=added_strain),
        "stages": stages.stage_rows(cell),
        "terrains": cancellable(partial(stages.terrain_rows, cell, spec.scenario)),
        "branches": cancellable(partial(stages.branch_rows, cell, spec.scenario)),
        "cells": [row],
    }
    return {name: [spec.key._asdict() | one for one in rows] for name, rows in found.items()}
