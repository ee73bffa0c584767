"""Playing the winner of a search on games that had no part in choosing it."""

from collections.abc import Sequence
from typing import Any

from sim7c.analysis.tuning.problem import Band, Edits, Problem
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trial, Trials

Row = dict[str, Any]

_SIDE_SHARE, _SIDE_LEAST = 4, 2000  # the unedited game and each undone edit get this share of the games, or less


class Confirmation:
    """A candidate's fresh games in every cell."""

    def __init__(self, problem: Problem, edits: Edits, trials: Trials, budget: Budget) -> None:
        self.edits = edits
        self._problem, self._trials = problem, trials
        self._played = self._trials_of(edits)
        trials.play_to(self._played, budget)
        games = min(trial.games for trial in self._played)
        self._side_games = max(games // max(_SIDE_SHARE, len(edits) // 2), min(games, _SIDE_LEAST))

    @property
    def reached(self) -> bool:
        """Whether every cell's win rate is within its band."""
        return all(map(_met, self._played, self._problem.bands))

    @property
    def narrowly_missed(self) -> bool:
        """Whether it missed, but every cell's interval reaches its band."""
        ends = [(trial.interval(), band) for trial, band in zip(self._played, self._problem.bands, strict=True)]
        return not self.reached and all(low - reach <= centre <= high + reach for (low, high), (centre, reach) in ends)

    def cell_rows(self) -> list[Row]:
        """Each cell's win rate, beside its target and its rate without the edits."""
        unedited = self._beside(()) if self.edits else self._played
        return [
            {
                **trial.summary(),
                "target_low": max(round(band.centre - band.reach, 12), 0),
                "target_high": min(round(band.centre + band.reach, 12), 1),
                "met": _met(trial, band),
                "win_rate_before": before.rate,
                "before_low": before.interval().low,
                "before_high": before.interval().high,
            }
            for trial, before, band in zip(self._played, unedited, self._problem.bands, strict=True)
        ]

    def edit_rows(self) -> list[Row]:
        """Each edit, with the win rate of the worst cell when it alone is undone."""
        rows = []
        for (index, value), rest in zip(self.edits, self._problem.undone(self.edits), strict=True):
            knob, outcomes = self._problem.knobs[index], zip(self._beside(rest), self._problem.bands, strict=True)
            worst, band = max(outcomes, key=lambda one: abs(one[0].rate - one[1].centre) / one[1].reach)
            undone = {"win_rate": worst.rate, **worst.interval()._asdict(), "met": _met(worst, band)}
            edit = {"path": knob.path, "before": knob.now, "after": value}
            rows.append(edit | {f"undone_{name}": figure for name, figure in undone.items()})
        return rows

    def _trials_of(self, edits: Edits) -> list[Trial]:
        return [Trial(cell, self._problem.changes(edits), weighted=False) for cell in self._problem.cells]

    def _beside(self, edits: Edits) -> Sequence[Trial]:
        played = self._trials_of(edits)
        self._trials.play(played, self._side_games)
        return played


def _met(trial: Trial, band: Band) -> bool:
    return abs(trial.rate - band.centre) <= band.reach + 1e-12
