"""Tuning: goals in a form, the best candidate so far, and a button that makes its edits."""

from typing import Any

from nicegui import run, ui

import sim7c
from sim7c.words import counted, value_text
from sim7c.workbench.jobs import Job
from sim7c.workbench.values import Sheets, edit_of, parts
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.views.status import Status
from sim7c.workbench.widgets import Fragment, box, button, number_field, panel, select, text_field, whole

_ABOUT = "Say what you want of the curse. The search looks for the fewest and smallest changes of cost that give it."
_RANGE = "+=-3..4"
_MOST_SECONDS = 3600


class Tuning(Part):
    """Tunes from the edits and for the party as they are when its button is pressed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._accepted: Job | None = None
        with panel("Tune", _ABOUT):
            with box("fields"):
                self._low = number_field("Win rate from (%)", 55, 0, 100)
                self._high = number_field("Win rate to (%)", 65, 0, 100)
                self._seconds = number_field("Time limit (seconds)", 60, 1, _MOST_SECONDS)
            with box("row"):
                self._every_count = ui.checkbox("At every player count")
                self._no_flags = ui.checkbox("No dead or dominant card")
            self._more = text_field("More goals, parted by |", hint="margin 10 to 20 | length at most 90")
            self._costs = self._cost_list()
            with box("row"):
                self._start = button("Tune", self._begin, icon="tune", main=True)
                self._stop = button("Stop here", self._stop_search, icon="stop")
            self._status = Status(self, name="tuning status")
            self._best = Fragment(name="best")
            with box("row"):
                self._accept = button("Accept these edits", self._accept_edits, icon="check", main=True)
            self._error = Fragment(name="tuning error")
            self._study = Fragment(name="tuning")

    def refresh(self) -> None:
        job = self.workspace.jobs.latest("tuning")
        busy = bool(job and not job.over)
        self._start.enabled, self._stop.visible = not busy, busy
        stale = job and job.task.basis != self.questions.basis(self.workspace.draft.edits)
        finished = "The edits are made." if job and job is self._accepted else ""
        self._status.follow(
            [job] if job else [], finished=finished or "This was tuned before your last change." * bool(stale)
        )
        best = job.progress.best if job and busy and job.progress else None
        self._best.show("best", best and best["summary"], best and best["met"], _changes(job) if best else {})
        self._accept.visible = bool(_changes(job)) and job is not self._accepted
        if job and job.done:
            self._study.show("study", job.data["findings"], job.data["text_tables"])
        else:
            self._study.say("")

    def _cost_list(self) -> ui.select:
        """A shipped curse has no costs of the user's own, so those of its goals are chosen at first."""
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
        low, high = self._low.value, self._high.value
        bound = f"{whole(self._low)}-{whole(self._high)}%"
        bound = (
            f"at most {whole(self._high)}%"
            if low is None
            else f"at least {whole(self._low)}%"
            if high is None
            else bound
        )
        rate = [f"wins {bound}" + " at every player count" * self._every_count.value] * ((low, high) != (None, None))
        return [*rate, *["no dead or dominant card"] * self._no_flags.value, *parts(self._more.value, "|")]

    def _begin(self) -> None:
        aims = {"goal": tuple(self._goals()), "budget": whole(self._seconds)}
        if self._costs.value:
            aims |= {"vary": tuple(f"{path}.cost{_RANGE}" for path in self._costs.value), "per_player": True}
        self._error.say("")
        self.workspace.jobs.start("tuning", self.questions.tuning(self.workspace.draft.edits, **aims))
        self.workspace.notify()

    def _stop_search(self) -> None:
        if job := self.workspace.jobs.latest("tuning"):
            job.stop.set()

    async def _accept_edits(self) -> None:
        job = self.workspace.jobs.latest("tuning")
        changes = _changes(job)
        if job and not job.over:
            self.workspace.jobs.want("tuning", [])
        try:
            values = (await run.io_bound(Sheets.of, self.opened, self.workspace.draft.edits)).values
            if gone := changes.keys() - values.keys():
                raise sim7c.InputError(f"{min(gone)}: the scenario no longer has this value, so tune it again")
            await self.workspace.edit(edit_of(values[path], value_text(new)) for path, new in changes.items())
        except sim7c.InputError as error:
            self._error.say(str(error), "error")
        else:
            self._accepted = job
            self._error.say(f"{counted(len(changes), 'edit')} made. Undo, under Edit, takes them back.", "good")
        self.workspace.notify()


def _changes(job: Job | None) -> dict[str, Any]:
    """Return the edits of a tuning's result, or of its best candidate so far."""
    if job and job.done:
        return dict(job.data["changes"])
    return dict(job.progress.best["changes"]) if job and not job.over and job.progress and job.progress.best else {}
