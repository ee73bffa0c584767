"""The panel of the Edit view that plays the edited curse, shows what the edits change, and says what it lacks."""

from typing import Any

from typing_extensions import override

import sim7c
from sim7c.workbench import charts, steering
from sim7c.workbench.curves import CellFigures, ChosenWay
from sim7c.workbench.design.board import Estimates
from sim7c.workbench.design.edited import EditedScenario
from sim7c.workbench.design.lacks import is_unfinished
from sim7c.workbench.held_way import HeldWay, wins_more_on_earlier_way, wins_more_than_compared
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.card_editor import CardEditor
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import ChartElement, Fragment

_AT_BREAK_EVEN = (
    "Nearly every game ends the same way, so one more card hardly moves the win rate. The estimates (≈) show which "
    "costs matter most: they are what one more card would do if the curse were a fair fight."
)


class EditResults(Component):
    """Schedules the games for the present edits, and shows their results.

    Attributes:
        win_rate: The latest win rate, or None if there is none yet.
        is_current: Whether that win rate belongs to the present edits.
        awaits_first_curve: Whether the last edit changed only numbers, and its first curve is still on its way to the
            screen. Slower parts of the page should not be redrawn until then.
        estimates: The latest estimated effect of each cost.
        estimate_note: A warning if those estimates are not for the curse as it is, or else "".
        version_differences: For each version that the user has named, how its win rate differs from that of the
            version which the edits are compared with.
        jobs: The jobs whose results can be downloaded.
        job_titles: Titles to show for those jobs in place of their own.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.win_rate: float | None = None
        self.is_current = self.awaits_first_curve = False
        self.estimates: Estimates = {}
        self.estimate_note = ""
        self.version_differences: dict[str, dict[str, Any]] = {}
        self.jobs: list[Job] = []
        self.job_titles: dict[Job, str] = {}
        self._last_played, self._only_numbers_changed = self.workspace.edited, False
        self._difference = Fragment(name="difference")
        self._disagreement = Fragment(self._keep_earlier_way, name="disagreement")
        self._spare = Fragment(name="spare")
        self._lacks = Fragment(lambda card_id: CardEditor(self.workspace, card_id), name="lacks")
        description = "The share of parties still alive after each number of actions, before and after your edits."
        self._curves = ChartElement(
            description, lambda actions, _: context.go("replay", actions=actions), name="survival"
        )
        self._way_note = Fragment(name="way note")
        # The goals and path that the party took before the edits, which a note on the page offers to restore.
        self._earlier_way: ChosenWay | None = None
        self._status = JobStatus(self)

    @override
    def refresh(self) -> None:
        edited = self.workspace.edited
        review = JobSpec((edited, "lacks"), "Checks", lambda job: edited.lacks, to_display=lambda lacks: lacks)
        self._curves.visible, self.awaits_first_curve = not edited.unfinished, False
        if edited.unfinished:
            (reviewed,) = self.workspace.jobs.schedule("live", [review])
            self.win_rate, self.estimates, self.jobs, self.version_differences = None, {}, [], {}
            self._difference.show("unfinished_curse")
            self.estimate_note = ""
            for note in (self._disagreement, self._spare, self._way_note):
                note.show_text("")
            self._status.follow([reviewed])
        else:
            reviewed = self._play(edited, review)
        if reviewed.finished:
            self._lacks.show("curse_lacks", reviewed.data or [])

    def _play(self, edited: EditedScenario, review: JobSpec) -> Job:
        """Schedule the games and `review` (a search for mistakes), show any results, and return the review job."""
        questions, draft = self.questions, self.workspace.draft
        edits, baseline = draft.edits, draft.baseline
        self._notice_change(edited)
        comparable = bool(baseline) or not is_unfinished(self.opened.check)
        specs = {}
        if comparable and edits != baseline:
            # The comparison of win rates starts from the party's way over the unedited map. It can therefore run before
            # the slow search for a new way.
            specs = {"baseline": questions.cell(baseline), "rate": questions.difference(edits, baseline)}
        specs |= {"now": questions.cell(edits), "costs": questions.costs(edits)}
        if "rate" in specs:
            specs["margin"] = questions.margin_difference(edits, baseline)
        else:  # A new curse is always won, so measure its margin, which still shows when it gets harder.
            specs["spare"] = questions.margin(edits)
        versions = {
            name: questions.difference(version, baseline, f"Version {name}")
            for name, version in draft.versions.items()
            if comparable and version != baseline
        }
        early = self.workspace.held_way.provisional_specs(questions, edits, rough=True)
        listed = [*specs.values(), *versions.values()]
        # If more than numbers changed, the curse has already been checked, so `review` is quick and can go first.
        review_last = edited.differs_only_in_amounts() or self._only_numbers_changed
        queue = [*early, *listed, review] if review_last else [review, *early, *listed]
        jobs = dict(zip((spec.key for spec in queue), self.workspace.jobs.schedule("live", queue), strict=True))
        named = {name: jobs[spec.key] for name, spec in specs.items()}
        self.jobs = [jobs[spec.key] for spec in listed]
        self.job_titles = {named["baseline"]: "The same before your edits"} if "baseline" in named else {}
        self.version_differences = {name: _difference(jobs[spec.key]) for name, spec in versions.items()}
        self._status.follow([*self.jobs, jobs[review.key]])
        self._show_games(named, provisional := [jobs[spec.key] for spec in early])
        self.awaits_first_curve = self._only_numbers_changed and bool(provisional) and not provisional[0].finished
        if named["costs"].finished:
            rows = named["costs"].data["costs"] if named["costs"].succeeded else []
            self.estimates = {row["path"]: row["estimate"] for row in rows}
            handicapped = rows and rows[0]["strain"] != edited.scenario.content.rules.strain
            self.estimate_note = _AT_BREAK_EVEN if handicapped else ""
        return jobs[review.key]

    def _notice_change(self, edited: EditedScenario) -> None:
        """Record what kind of edit led to this version of the curse, if it is not the one that was last played."""
        last, self._last_played = self._last_played, edited
        if edited is last:
            return
        self._only_numbers_changed = edited.in_files is last.in_files and edited.differs_only_in_amounts(last.edits)
        if not self._only_numbers_changed and edited.outline != last.outline:
            # The goals and path that the party took before may not fit the new map, so forget them.
            self.workspace.held_way = HeldWay(self.workspace.jobs)

    def _show_games(self, named: dict[str, Job], provisional: list[Job]) -> None:
        live = self.workspace.held_way.live_cell(provisional, named["now"])
        figures = live.figures
        self.is_current = bool(figures)
        if figures or named["now"].finished:  # Until then the previous curves stay, so that the chart does not flicker.
            self.win_rate = figures.rate["win_rate"] if figures else None
            self._show_curves(figures, named.get("baseline"))
        differences = [_difference(named[scale]) for scale in ("rate", "margin") if scale in named]
        self._difference.show("difference", figures and figures.rate, *differences)
        before = named["baseline"].data if "baseline" in named and named["now"].succeeded else None
        if figures and before and wins_more_on_earlier_way(figures, before, differences[0]):
            self._earlier_way = before.way
            self._disagreement.show("worse_way", figures.rate["win_rate"], differences[0]["win_rate_after"])
        elif figures and before and wins_more_than_compared(figures, differences[0]):
            self._disagreement.show("better_plan", figures.rate["win_rate"], differences[0]["win_rate_after"])
        else:
            self._disagreement.show_text("")
        self._way_note.show_text(live.note, "warning" if live.provisional else "notice")
        spare = named.get("spare")
        if not spare or spare.finished:
            self._spare.show("cards_to_spare", spare.data["cells"][0] if spare and spare.succeeded else None)

    async def _keep_earlier_way(self, _: str) -> None:
        if way := self._earlier_way:
            row = {"routes": way.routes, "avoid": way.avoid, "description": "the way from before your edits"}
            try:
                await self.workspace.edit(steering.pinning(row, self.workspace.edited.scenario))
            except sim7c.InputError as error:
                self.workspace.warn(str(error))

    def _show_curves(self, now: CellFigures | None, baseline: Job | None) -> None:
        """Plot the survival curves with and without the edits."""
        lines = []
        if baseline and baseline.data:
            lines.append(charts.ChartLine("before", baseline.data.curve, charts.GREY, True))
        if now:
            lines.append(charts.ChartLine("with your edits" if baseline else "as it is", now.curve, charts.COLORS[0]))
        self._curves.show(charts.survival, lines)


def _difference(job: Job) -> dict[str, Any]:
    """Return the latest estimate of a comparison job, with the key `final` set to whether the job has finished.

    The key `difference` is None until there is an estimate.
    """
    if job.succeeded:
        return dict(job.data["differences"][0], final=True)
    so_far = next((row for row in job.estimates if row.get("difference") is not None), {"difference": None})
    return dict(so_far, final=job.finished)
