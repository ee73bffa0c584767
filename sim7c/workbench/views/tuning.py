"""The panel of the Balance view that searches for edits that meet the designer's goals, and can apply them."""

from typing import Any

from nicegui import run, ui
from typing_extensions import override

import sim7c
from sim7c.words import counted, value_text
from sim7c.workbench.jobs import Job
from sim7c.workbench.values import GridSheets, edit_from_cell, split_list
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, box, button, number_field, panel, select, text_field, whole_number

_ABOUT = "Say what you want of the curse. The search looks for the fewest and smallest changes of cost that give it."
_RANGE = "+=-3..4"
_MAX_SECONDS = 3600


class TuningPanel(Component):
    """Searches for edits when its button is pressed, starting from the edits and party settings of that moment."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._accepted: Job | None = None
        with panel("Tune", _ABOUT):
            with box("fields"):
                self._low = number_field("Win rate from (%)", 55, 0, 100)
                self._high = number_field("Win rate to (%)", 65, 0, 100)
                self._seconds = number_field("Time limit (seconds)", 60, 1, _MAX_SECONDS)
            with box("row"):
                self._every_count = ui.checkbox("At every player count")
                self._no_flags = ui.checkbox("No dead or dominant card")
            self._more = text_field("More goals, separated by |", hint="margin 10 to 20 | length at most 90")
            self._costs = self._cost_list()
            with box("row"):
                self._start = button("Tune", self._begin, icon="tune", main=True)
                self._stop = button("Stop here", self._stop_search, icon="stop")
            self._status = JobStatus(self, name="tuning status")
            self._best = Fragment(name="best")
            with box("row"):
                self._accept = button("Accept these edits", self._accept_edits, icon="check", main=True)
            self._error = Fragment(name="tuning error")
            self._study = Fragment(name="tuning")
        self.remember(low=self._low, high=self._high, seconds=self._seconds, more=self._more, costs=self._costs)
        self.remember(every_count=self._every_count, no_flags=self._no_flags)

    @override
    def refresh(self) -> None:
        job = self.workspace.jobs.latest("tuning")
        busy = bool(job and not job.finished)
        self._start.enabled, self._stop.visible = not busy, busy
        finished = "The edits are made." if job and job is self._accepted else ""
        self._status.follow_study(job, out_of_date="This was tuned before your last change.", finished=finished)
        best = job.progress.best if job and busy and job.progress else None
        # A search tunes one player count after another, so only its final result can be said to meet the goals.
        self._best.show("best", best and best["summary"], best["changes"] if best else {})
        self._accept.visible = bool(_changes(job)) and job is not self._accepted
        missed = job and job.succeeded and not job.result.reached
        self._accept.text = "Accept these edits, which miss the goals" if missed else "Accept these edits"
        if job and job.succeeded:
            self._study.show("study", job.data["findings"], job.data["text_tables"])
        else:
            self._study.show_text("")

    def _cost_list(self) -> ui.select:
        """Return the drop-down list for choosing which action costs the search may change.

        By default the search changes the costs in the user's own files. A built-in curse has no such files, so for it
        we preselect the actions that the party must complete to lift the curse.
        """
        names = {row["id"]: row["name"] for row in self.opened.lists["cards"]}
        actions = {row["path"]: row["path"].replace('"', "").split(".") for row in self.opened.lists["actions"]}
        labels = {path: f"{names[keys[1]]}: {keys[3]}" for path, keys in actions.items() if keys[0] == "cards"}
        if self.opened.scenario.files:
            label, chosen = "Costs that may change (all of your own, if you choose none)", []
        else:
            goals = {row["goal"] for row in self.opened.lists["goals"]}
            label, chosen = "Costs that may change", [path for path in labels if ".".join(actions[path][1::2]) in goals]
        return select(label, labels, chosen, multiple=True, with_input=True)

    def _goals(self) -> list[str]:
        goals = []
        if bounds := self._win_rate_bounds():
            goals.append(f"wins {bounds} at every player count" if self._every_count.value else f"wins {bounds}")
        if self._no_flags.value:
            goals.append("no dead or dominant card")
        return [*goals, *split_list(self._more.value, "|")]

    def _win_rate_bounds(self) -> str:
        """Return the range of win rates that the user entered, such as `55-65%` or `at least 55%`, or "" if none."""
        low, high = whole_number(self._low), whole_number(self._high)
        if self._low.value is None:
            return "" if self._high.value is None else f"at most {high}%"
        return f"at least {low}%" if self._high.value is None else f"{low}-{high}%"

    def _begin(self) -> None:
        search_options = {"goal": tuple(self._goals()), "budget": whole_number(self._seconds)}
        if self._costs.value:
            search_options |= {"vary": tuple(f"{path}.cost{_RANGE}" for path in self._costs.value), "per_player": True}
        self._error.show_text("")
        self.workspace.jobs.restart("tuning", self.questions.tuning(self.workspace.draft.edits, **search_options))
        self.workspace.notify()

    def _stop_search(self) -> None:
        if job := self.workspace.jobs.latest("tuning"):
            job.stop.set()

    async def _accept_edits(self) -> None:
        job = self.workspace.jobs.latest("tuning")
        changes = _changes(job)
        try:
            values = (await run.io_bound(GridSheets.of, self.opened, self.workspace.draft.edits)).values
            if gone := changes.keys() - values.keys():
                raise sim7c.InputError(f"{min(gone)}: the scenario no longer has this value, so tune it again")
            await self.workspace.edit(edit_from_cell(values[path], value_text(new)) for path, new in changes.items())
        except sim7c.InputError as error:
            self._error.show_text(str(error), "error")
        else:
            self._accepted = job
            self._error.show_text(f"{counted(len(changes), 'edit')} made. Undo, under Edit, takes them back.", "good")
        self.workspace.notify()


def _changes(job: Job | None) -> dict[str, Any]:
    """Return the new value for each dotted path in a tuning job's result. There are none until the job has finished."""
    return dict(job.data["changes"]) if job and job.succeeded else {}
