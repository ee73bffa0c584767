"""The result of `advise`: its rows, and their description as findings, a table and a chart."""

from collections.abc import Iterator
from typing import Any

from sim7c.engine.descriptions import Choice
from sim7c.report import (
    CellRow,
    Columns,
    Document,
    Dot,
    Finding,
    Row,
    TextTable,
    dot_chart,
    figure,
    interval_text,
    picked,
    unreported,
    value_text,
    with_interval,
)
from sim7c.stats import Estimate
from sim7c.studies.common import StudyResult, table
from sim7c.words import counted, joined, shortened

_PRINTED_ROWS, _CHARTED_ROWS, _NAMED_RIVALS = 12, 24, 3


class OpeningRow(Row):
    """One action that the party could take next, and the games that were played after taking it."""

    choice: Choice = picked("description", "kind", "player", "action", "target")
    games: int
    wins: int
    win_rate: Estimate = figure()
    difference: Estimate  # this action's win rate minus the highest win rate of any action
    worse: bool  # whether it wins less often than the best action, by more than chance would explain
    own: bool  # whether the agent would choose this action by itself
    advised: bool


class AdvisedAction(CellRow):
    """The action that is advised, and how the agent would carry it out."""

    description: str
    manner: list[str]  # the agent's choices of who helps, which items to use and how many cards to draw
    draw: int | None
    left_out: bool  # whether some actions were not tried, because they are on cards that are dealt at random


class AdviseResult(StudyResult):
    """The result of `advise`. Its table `actions` has the advised action, and then the others from best to worst."""

    actions: list[OpeningRow] = table()
    _advised: AdvisedAction = unreported()

    @property
    def advice(self) -> dict[str, Any]:
        """The advised action as a dictionary.

        `description` names it, `manner` says who helps and with which items, and `draw` is the number of cards to draw.
        `left_out` says whether any possible action could not be tried.
        """
        return self._advised.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {"advice": self.advice, **super().to_dict()}

    def _describe(self) -> Document:
        dots = [Dot(self._label(row), row.difference, faint=not row.worse) for row in self.actions[:_CHARTED_ROWS]]
        columns: Columns[OpeningRow] = {
            "action": lambda row: shortened(self._label(row), 48),
            "wins": lambda row: value_text(row.win_rate),
            "difference": lambda row: with_interval(row.difference) if row.difference.half_width else "",
            "": lambda row: "advised" if row.advised else "worse" if row.worse else "",
        }
        actions = TextTable.of(
            self.actions,
            columns,
            title="The next action",
            about="Every action is played with the same luck. Differences are from the highest win rate, in percentage "
            "points with 95% intervals. An action is marked as worse, and plays no further, once it has fallen further "
            "behind than chance would explain among this many actions.",
            brief=_PRINTED_ROWS,
            charts=dot_chart("Difference from the highest win rate", "percentage points", dots),
        )
        return Document(f"{self.title}: the next action", list(self._findings()), [actions])

    def _findings(self) -> Iterator[Finding]:
        (advised, *others), cell = self.actions, self._advised.cell
        who = f", with player {advised.choice.player} active" if advised.choice.player and cell.players > 1 else ""
        wins = f"{value_text(advised.win_rate)} of games (95% interval {interval_text(advised.win_rate)})"
        yield Finding("Advice:", f"{self._label(advised)}{who}. With {cell.agent} playing on, the party wins {wins}.")
        if self._advised.manner:
            yield Finding(f"As {cell.agent} would do it:", f"{'; '.join(self._advised.manner)}.")
        if level := [f'"{self._label(row)}"' for row in others if not row.worse]:
            unnamed = [counted(len(level) - _NAMED_RIVALS, "other")] if len(level) > _NAMED_RIVALS else []
            why = f"it is {cell.agent}'s own choice" if advised.own else "it has the highest win rate"
            rivals = joined(level[:_NAMED_RIVALS] + unnamed)
            yield Finding("No detectable difference", f"from {rivals}. The action is advised because {why}.")
        elif others:
            gap = with_interval(others[0].difference)
            yield Finding("It is the best.", f'The next best, "{self._label(others[0])}", differs by {gap} points.')
        else:
            yield Finding("No choice:", "it is the only action that can be tried.")
        if own := next((row for row in others if row.own), None):
            yield Finding("Without advice,", f'{cell.agent} would choose "{self._label(own)}", which is worse.')
        if self._advised.left_out:
            yield Finding("Left out:", "the actions on cards dealt at random. To try them, name them in a position.")

    def _label(self, row: OpeningRow) -> str:
        """Return an action's description. It omits the player if that player also takes the advised action."""
        return row.choice.description.removeprefix(f"player {self.actions[0].choice.player}: ")
