"""The panel of the Balance view that searches for costs that meet the designer's goals, and can apply them."""

from dataclasses import replace
from functools import partial

from nicegui import run, ui
from typing_extensions import override

import sim7c
from sim7c.words import counted, value_text
from sim7c.workbench.jobs import Job
from sim7c.workbench.tunable_costs import TuningOutcome, whole_cost
from sim7c.workbench.values import GridSheets, edit_from_cell, split_list
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.cost_list import CostList
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, box, button, fold, number_field, panel, text_field, whole_number

_ABOUT = "Say how often the party should win. We look for the fewest and smallest changes of cost that give it."
_MAX_SECONDS = 3600


class TuningPanel(Component):
    """Searches for edits when its button is pressed, starting from the edits and party settings of that moment."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        with panel("Tune the difficulty", _ABOUT):
            with box("fields"):
                self._low = number_field("Win rate from (%)", 55, 0, 100)
                self._high = number_field("Win rate to (%)", 65, 0, 100)
            self._every_count = ui.checkbox("At every player count")
            self._costs = CostList(context)
            with fold("More targets, and the time limit"):
                self._no_flags = ui.checkbox("No card is useless, and none outshines the rest")
                self._more = text_field("More targets, separated by |", hint="margin 10 to 20 | length at most 90")
                with box("fields"):
                    self._seconds = number_field("Time limit (seconds)", 60, 1, _MAX_SECONDS)
            with box("row"):
                self._start = button("Tune", self._begin, icon="tune", main=True)
                self._stop = button("Stop here", self._stop_search, icon="stop")
            self._status = JobStatus(self, name="tuning status")
            self._best = Fragment(name="best")
            self._outcome = Fragment(name="tuning")
            with box("row"):
                self._accept = button("Accept these edits", self._accept_edits, icon="check", main=True)
            self._message = Fragment(context.go, name="tuning error")
        self.remember(low=self._low, high=self._high, seconds=self._seconds, more=self._more)
        self.remember(every_count=self._every_count, no_flags=self._no_flags)

    @override
    def refresh(self) -> None:
        self._costs.refresh()
        job = self.workspace.jobs.latest("tuning")
        busy, accepted = bool(job and not job.finished), job is self.workspace.form_values.get("accepted tuning")
        self._start.enabled, self._stop.visible = not busy, busy
        self._status.follow_study(job, out_of_date="" if accepted else "This was tuned before your last change.")
        best = job.progress.best if job and busy and job.progress else None
        costs = self._costs.costs
        changes = {path: new for path, new in (best["changes"] if best else {}).items() if whole_cost(path) in costs}
        # Show the changes so far without saying whether they meet the targets. The search balances one player count at
        # a time, so only its final result can be judged.
        self._best.show("best_so_far", [(costs[whole_cost(path)], new) for path, new in changes.items()])
        outcome: TuningOutcome | None = job.data if job and job.succeeded else None
        self._outcome.show("tuning", outcome)
        self._accept.visible = bool(outcome and outcome.changes) and not accepted
        missed = outcome and not outcome.reached
        self._accept.text = "Accept these edits, which miss the target" if missed else "Accept these edits"

    def _goals(self) -> list[str]:
        goals = []
        if bounds := self._win_rate_bounds():
            goals.append(f"wins {bounds} at every player count" if self._every_count.value else f"wins {bounds}")
        if self._no_flags.value:
            goals.append("no dead or dominant card")
        return [*goals, *split_list(self._more.value, "|")]

    def _win_rate_bounds(self) -> str:
        """Return the win rates that the user entered, such as `55-65%`, `60%` or `at least 55%`, or "" if none."""
        low, high = whole_number(self._low), whole_number(self._high)
        if self._low.value is None:
            return "" if self._high.value is None else f"at most {high}%"
        if self._high.value is None:
            return f"at least {low}%"
        return f"{low}%" if low == high else f"{min(low, high)}-{max(low, high)}%"

    def _begin(self) -> None:
        goals, free = self._goals(), self._costs.free
        if not goals or not free:
            missing = "Tick at least one cost that may change." if goals else "Enter a win rate, or another target."
            self._message.show_text(missing, "error")
            return
        # An extra balance target may cover other player counts, so the costs for every count must be free to change.
        players = None if self._every_count.value or self._more.value.strip() else self.workspace.state.party.players
        spec = self.questions.tuning(
            self.workspace.draft.edits,
            goal=tuple(goals),
            budget=whole_number(self._seconds),
            vary=tuple(cost.path_for(path, players) for path, cost in free.items()),
            per_player=True,
        )
        self._message.show_text("")
        self.workspace.jobs.restart("tuning", replace(spec, to_display=partial(TuningOutcome.of, free)))
        self.workspace.notify()

    def _stop_search(self) -> None:
        if job := self.workspace.jobs.latest("tuning"):
            job.stop.set()

    async def _accept_edits(self) -> None:
        job: Job | None = self.workspace.jobs.latest("tuning")
        if not (job and job.succeeded):
            return
        changes = job.data.changes
        try:
            values = (await run.io_bound(GridSheets.of, self.opened, self.workspace.draft.edits)).values
            if gone := changes.keys() - values.keys():
                raise sim7c.InputError(f"{changes[min(gone)][0].label} no longer exists, so tune the curse again.")
            await self.workspace.edit(
                edit_from_cell(values[path], value_text(new)) for path, (_, new) in changes.items()
            )
        except sim7c.InputError as error:
            self._message.show_text(str(error), "error")
        else:
            self.workspace.form_values["accepted tuning"] = job
            self._message.show("accepted", counted(len(changes), "edit"))
        self.workspace.notify()
