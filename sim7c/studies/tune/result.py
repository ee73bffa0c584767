"""The result of `tune`, and its findings in words."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from sim7c.content.scenario import Scenario
from sim7c.content.writers.overlay import overlay, write_overlay
from sim7c.outputs import Target
from sim7c.report import Columns, Document, Finding, TextTable, cell_name, unreported
from sim7c.studies.common import StudyResult, table
from sim7c.studies.tune.confirmation import EditRow, TunedCellRow, TunedGoalRow
from sim7c.studies.tune.figures import Figure
from sim7c.studies.tune.wording import figure_text, goal_name, goals_table, listed
from sim7c.words import counted, joined, percent, value_text

_EDIT_COLUMNS: Columns[EditRow] = {
    "path": lambda row: row.path,
    "where": lambda row: row.source,
    "from": lambda row: value_text(row.before),
    "to": lambda row: value_text(row.after),
    "undone": lambda row: figure_text(row.undone_figure, row.undone_value),
}


class TuneResult(StudyResult):
    """The result of `tune`. Its tables come from games that the search never saw.

    Besides the usual files, `save` can write the edits as an overlay (.toml).

    Attributes:
        cells: The win rate at each player count, mode and agent before and after the edits. `summary` gives them as a
            DataFrame.
        edits: A row for each changed value.
        goals: A row for each balance target (goal) at each player count, mode and agent.
        changes: The new number, or list of numbers, for each path. If a goal is not met, these are the closest found.
        reached: Whether every goal is met.
        narrowly_missed: Whether some goal is not met, but the interval of every such goal reaches its target.
        exhaustive: Whether every smaller set of edits was played; or, if a goal is not met, every set.
        candidates: The number of sets of edits that were played.
        stopped: Whether `budget` or `stop` ended the search.
        scenario: The scenario with the changes made.
        applied: The files of the copy that `apply` asked for, starting with the one to play.
    """

    ENDINGS: ClassVar[tuple[str, ...]] = (".toml", *StudyResult.ENDINGS)

    cells: list[TunedCellRow] = table()
    edits: list[EditRow] = table()
    goals: list[TunedGoalRow] = table()
    changes: dict[str, Any]
    reached: bool
    narrowly_missed: bool
    exhaustive: bool
    candidates: int
    stopped: bool
    scenario: Scenario = unreported()
    applied: tuple[Path, ...] = unreported()

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return super().to_dict() | {"applied": list(map(str, self.applied))}

    def overlay(self, folder: str | os.PathLike[str] = ".") -> str:
        """Return the text of a scenario file that includes the original scenario and makes the edits.

        Args:
            folder: Where the file will be kept. It names the original by a path relative to this folder.
        """
        return overlay(self.scenario, folder=Path(folder), remarks=self._remarks())

    def _remarks(self) -> list[str]:
        return ["Written by sim7c tune.", self.findings[0], *([self.stand_ins.footnote] if self.stand_ins.used else [])]

    def _write(self, target: Target) -> Path:
        is_overlay = target.path.suffix.lower() == ".toml"
        return write_overlay(self.scenario, target, self._remarks()) if is_overlay else super()._write(target)

    def _describe(self) -> Document:
        about = "The last column shows why each edit is needed. Without that edit, this figure misses its goal most."
        edits = [TextTable.of(self.edits, _EDIT_COLUMNS, title="Edits", about=about, left=2)] if self.edits else []
        about = "None of these games was used in the search. In a chart, the target range is shaded."
        goals = goals_table("Goals, on fresh seeds", about, self.goals, [row.before for row in self.goals if edits])
        return Document(f"{self.title}: a tuning", list(self._findings()), [*edits, goals])

    def _findings(self) -> Iterator[Finding]:
        named = [(percent(row.win_rate.value), cell_name(row.cell, self.cells)) for row in self.cells]
        rates = joined([f"{rate} ({name})" if name else rate for rate, name in named])
        edits, tried = counted(len(self.edits), "edit"), counted(self.candidates, "candidate")
        if not self.reached:
            yield from self._shortfall(f"The closest, with {edits}, wins {rates}.", tried)
        elif not self.edits:
            yield Finding("No edit is needed.", f"The game is won {rates} of the time, which meets the target.")
        else:
            yield Finding(f"The target is met with {edits}.", f"On fresh seeds the win rate is {rates}.")
            if self.exhaustive:
                why = "Every set of fewer or smaller edits was played, and none clearly met the target."
                yield Finding("Nothing smaller will do.", why)
            elif not self.stopped:
                why = f"There were too many sets of edits to try them all; {tried} were played."
                yield Finding("It is the smallest found.", why)
        if self.stopped:
            yield Finding(
                "The search was stopped early.", f"This is the best of {tried}, on fewer games. --resume goes on."
            )

    def _shortfall(self, closest: str, tried: str) -> Iterator[Finding]:
        """Yield sentences that explain why the balance targets are not met.

        `closest` is a sentence on the nearest result, and `tried` is a phrase that counts the sets of edits played.
        """
        goals, unmet = self.goals, [row for row in self.goals if not row.met]
        if self.stopped:
            yield Finding("The target is not met yet.", closest)
        elif self.narrowly_missed:
            advice = "Its interval reaches the target, so more --games or a wider --tolerance may settle it."
            yield Finding("The target was narrowly missed.", f"{closest} {advice}")
        elif len(goals) > 1 and all(row.met_alone for row in unmet):
            names = joined([goal_name(row, goals) for row in unmet[:4]])
            nothing = "no choice of the values allowed" if self.exhaustive else f"none of the {tried}"
            yield Finding("The goals conflict.", f"{names} can be met alone, but {nothing} meets them all.")
            yield Finding("The nearest compromise", f"misses its worst goal by the least. {closest}")
        elif self.exhaustive:
            yield Finding("The target is out of reach.", f"No choice of the values allowed meets it. {closest}")
        else:
            yield Finding("The target seems out of reach.", f"None of the {tried} played meets it. {closest}")
        if len(goals) > 1 or goals[0].figure != Figure.name:
            yield Finding("Not met:", f"{listed(unmet, goals)}.")
        if not self.stopped:
            shared = len({row.cell.players for row in goals}) > 1 and list not in map(type, self.changes.values())
            more = " --per-player lets a cost differ by player count." if shared else ""
            yield Finding("To come closer,", f"widen the ranges, or vary more values.{more}")
