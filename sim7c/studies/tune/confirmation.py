"""Checking the best edits of a search on fresh games, which are those that `run` plays with the same options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sim7c.content import places
from sim7c.report import Row, figure
from sim7c.runner import Budget, CellSpec
from sim7c.stats import Estimate
from sim7c.studies.common import Margins, WinRateRow
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import Figure, GoalRow, play_figures
from sim7c.studies.tune.knobs import TiedEdit, overrides_of

# Edits are rejected early if, after one of these numbers of games, a measured quantity is 2.5 standard errors outside
# its target range.
_EARLY_LOOKS, _Z_TO_REJECT = (512, 2048, 8192, 32_768), 2.5


class TunedGoalRow(GoalRow):
    """The result for one balance target after tuning.

    `before` is its measured value without the edits, and `met_alone` says whether it can be met if the other targets
    are ignored.
    """

    before: Estimate
    met_alone: bool | None


class TunedCellRow(WinRateRow):
    """The win rate at one player count, mode and agent after the balancing edits, with its target and its old value."""

    target_low: float
    target_high: float
    met: bool
    win_rate_before: Estimate = figure("before_")


class EditRow(Row):
    """One value that the tuning changed.

    The `undone_` fields show what happens if only this edit is undone: they describe the measured quantity that is then
    furthest from its target.
    """

    path: str
    before: int | list[int]
    after: int | list[int]
    undone_win_rate: Estimate = figure("undone_")
    undone_met: bool
    undone_figure: str
    undone_value: float
    source: str


@dataclass(frozen=True)
class Confirmation:
    """Plays sets of edits on the user's own seed, and makes the rows of a tuning's tables from those games."""

    figures: Sequence[Figure]
    scale: Margins
    budget: Budget

    def played(self, edits: Iterable[TiedEdit]) -> Edition:
        """Play the scenario with these edits for the whole budget, and return the edited scenario with its results.

        The party's way through the map is chosen afresh for the edited scenario.
        """
        overrides = overrides_of(edits)
        edition = Edition(self.scale, overrides, ways_of=(overrides,))
        play_figures(self.figures, [edition], self.budget)
        return edition

    def meets(self, edition: Edition) -> bool:
        """Return whether every quantity measured in the games of an edited scenario lies within its target range."""
        return all(figure.row(edition).met for figure in self.figures)

    def trimmed(self, edits: list[TiedEdit]) -> list[TiedEdit]:
        """Given edits that meet the balance targets, drop each one without which the targets are still met."""
        for undone in edits:
            if self.meets(self._played_without(undone, edits)):
                return self.trimmed([edit for edit in edits if edit is not undone])
        return edits

    def cell_rows(
        self, cells: Sequence[CellSpec], edits: list[TiedEdit], goals: Sequence[GoalRow]
    ) -> list[TunedCellRow]:
        """Return a row for each player count, mode and agent, with its win rate before and after the edits."""
        after, before, rows = self.played(edits), self.played([]), []
        for cell in cells:
            self.scale.runner.play([after.variant(cell), before.variant(cell)], self.budget)
            own = [row for row in goals if row.cell == cell.key]
            rates = [row for row in own if row.figure == Figure.name]
            rows.append(
                TunedCellRow(
                    **vars(WinRateRow.of(cell.key, after.tally(cell))),
                    target_low=max([0, *(row.target_low or 0 for row in rates)]),
                    target_high=min([1, *(row.target_high for row in rates if row.target_high is not None)]),
                    met=all(row.met for row in own),
                    win_rate_before=before.tally(cell).win_rate,
                )
            )
        return rows

    def edit_rows(self, edits: list[TiedEdit], undone: TiedEdit) -> list[EditRow]:
        """Return a row for each value that the edit `undone` changes, with the result of leaving that edit out."""
        edition = self._played_without(undone, edits)
        worst = max(self.figures, key=lambda figure: figure.band.miss(figure.estimate(edition).value))
        return [
            EditRow(
                path=value.path,
                before=list(value.now) if isinstance(value.now, tuple) else value.now,
                after=new,
                undone_win_rate=edition.tally(worst.cell).win_rate,
                undone_met=self.meets(edition),
                undone_figure=worst.name,
                undone_value=worst.estimate(edition).value,
                source=places.source_of(worst.cell.scenario.provenance, value.keys),
            )
            for value, new in undone.items()
        ]

    def _played_without(self, undone: TiedEdit, edits: list[TiedEdit]) -> Edition:
        """Play the scenario with all edits but `undone`, for the whole budget or until it clearly misses a target.

        At first the party keeps the way through the map that was chosen with all the edits. If the targets then seem to
        be met, the games are played again on a way that is chosen afresh.
        """
        rest = [edit for edit in edits if edit is not undone]
        edition = Edition(self.scale, overrides_of(rest), ways_of=(overrides_of(edits) if rest else (),))
        for games in (games for games in _EARLY_LOOKS if games < self.budget.next_total(0, 1)):
            play_figures(self.figures, [edition], Budget(games))
            if any(figure.band.miss_interval(figure.estimate(edition), _Z_TO_REJECT)[0] > 1 for figure in self.figures):
                return edition
        play_figures(self.figures, [edition], self.budget)
        return self.played(rest) if self.meets(edition) else edition
