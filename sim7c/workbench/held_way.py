"""Provisional results after an edit, from games in which the party keeps its earlier way through the curse.

A way is the order of the goals and the path between them. Choosing one takes a search of some seconds for each new
version of the content. A run that keeps an earlier run's way needs no search, so it can be shown during that search.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim7c.words import joined
from sim7c.workbench.curves import CellFigures, ChosenWay, Row
from sim7c.workbench.jobs import Job, JobQueues, JobSpec
from sim7c.workbench.state import DraftEdits

if TYPE_CHECKING:
    from sim7c.workbench.questions import Questions

_PROVISIONAL = "Provisional: the party keeps its earlier way over the map while it looks for a better one."
_MAX_TERRAINS_NAMED = 5


@dataclass(frozen=True)
class LiveCell:
    """The best results so far for the selected party, with an optional note about its way over the map."""

    figures: CellFigures | None
    provisional: bool
    note: str


class HeldWay:
    """Remembers a browser tab's last finished run, so that the next can reuse the party's goals and path."""

    def __init__(self, jobs: JobQueues) -> None:
        self._jobs = jobs
        self._latest: Job | None = None
        self._earlier: Job | None = None  # The run that had finished before the last change.
        self._asked: JobSpec | None = None

    def provisional_specs(self, questions: "Questions", edits: DraftEdits, *, rough: bool = False) -> list[JobSpec]:
        """Return the specifications of jobs that play the edited curse with the party's earlier goals and path.

        The list is empty if such jobs would give no result sooner than the full run. With `rough`, the list begins with
        a very short job that gives only a win rate and a survival curve.
        """
        if self._asked and (found := self._jobs.cached(self._asked)) and found.succeeded:
            self._latest = found
        spec = questions.cell(edits)
        if not self._asked or spec.key != self._asked.key:
            self._asked, self._earlier = spec, self._latest
        known, earlier = (job := self._jobs.cached(spec)) and job.succeeded, self._earlier
        if known or not earlier or earlier.spec.inputs == spec.inputs:
            return []
        full = questions.cell_on_way_of(earlier, edits)
        return [questions.first_curve(earlier, edits), full] if rough else [full]

    def live_cell(self, provisional: list[Job], cell: Job) -> LiveCell:
        """Return the figures to show now: those of the `provisional` jobs, until the true run `cell` has more games."""
        early: CellFigures | None = next((job.data for job in reversed(provisional) if job.data), None)
        if early and not cell.finished and not (cell.data and cell.data.rate["games"] >= early.rate["games"]):
            return LiveCell(early, True, _PROVISIONAL)
        note = describe_change(self._earlier.data.way, cell.data.way) if self._earlier and cell.data else ""
        return LiveCell(cell.data, False, note)


def describe_change(before: ChosenWay, after: ChosenWay) -> str:
    """Return a sentence on how a party's way over the map has changed.

    The result is "" if the way is the same, or if `before` and `after` belong to different parties.
    """
    if before.party != after.party or before.routes == after.routes:
        return ""
    added = [terrain for terrain in after.terrains if terrain not in before.terrains]
    dropped = [terrain for terrain in before.terrains if terrain not in after.terrains]
    parts = [f"{verb} {_listed(found)}" for verb, found in (("passes", added), ("leaves out", dropped)) if found]
    detail = ", and ".join(parts) or "has other goals or another order"
    return f"After your last change the party takes another way, which {detail}."


def wins_more_on_earlier_way(now: CellFigures, before: CellFigures, comparison: Row) -> bool:
    """Return whether an edited curse is clearly won more often with the party's old goals and path than its new ones.

    The new way can be worse because it is chosen from trial games with a standard party, not with the user's party.

    Args:
        now: The run of the edited curse.
        before: The run without the edits.
        comparison: The row of `sim7c.compare`, which keeps the old way unless it finds a better one.
    """
    if now.way.routes == before.way.routes or comparison.get("replanned") or comparison.get("win_rate_after") is None:
        return False
    return bool(comparison["win_rate_after"] - now.rate["win_rate"] > now.rate["high"] - now.rate["low"])


def wins_more_than_compared(now: CellFigures, comparison: Row) -> bool:
    """Return whether a run of the edited curse (`now`) has a clearly higher win rate than `sim7c.compare` reported.

    `comparison` is the row from `sim7c.compare`, which tries only a few other ways over the map after the edits. A run
    searches for its way from scratch, so it may find a better one.
    """
    compared = comparison.get("win_rate_after")
    return compared is not None and bool(now.rate["win_rate"] - compared > now.rate["high"] - now.rate["low"])


def _listed(terrains: list[str]) -> str:
    rest = len(terrains) - _MAX_TERRAINS_NAMED
    return joined([*terrains[:_MAX_TERRAINS_NAMED], f"{rest} more"] if rest > 0 else terrains)
