"""The price list, as a chart and as tables."""

from typing import Any

from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.views.status import Status
from sim7c.workbench.widgets import Fragment, box, button, panel, select

_ABOUT = "What each card is worth, in cards to spare, against what it costs. All the cards take a minute or more."
_UNIT = "Cards a game for one copy, after its cost"


class Prices(Part):
    """Prices the cards with the edits and the party as they are when its button is pressed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        cards = [row for row in self.opened.lists["cards"] if row["kind"] in ("skill", "advanced", "item")]
        with panel("Price list", _ABOUT):
            names = {row["id"]: row["name"] for row in cards}
            self._only = select("Cards (all, if you choose none)", names, [], multiple=True, with_input=True)
            with box("row"):
                self._start = button("Price the cards", self._begin, icon="sell", main=True)
                self._stop = button("Cancel", self._cancel, icon="close")
            self._status = Status(self, name="price status")
            self._chart = Fragment(name="price chart")
            self._study = Fragment(name="prices")

    def refresh(self) -> None:
        job = self.workspace.jobs.latest("prices")
        busy = bool(job and not job.over)
        self._start.enabled, self._stop.visible = not busy, busy
        stale = job and job.task.basis != self.questions.basis(self.workspace.draft.edits)
        self._status.follow(
            [job] if job else [], finished="These prices are from before your last change." * bool(stale)
        )
        if job and job.done:
            self._chart.show("intervals", _dots(job), _UNIT)
            self._study.show("study", job.data["findings"], job.data["text_tables"])
        else:
            self._chart.say("")
            self._study.say("")

    def _begin(self) -> None:
        self.workspace.jobs.start("prices", self.questions.prices(self.workspace.draft.edits, self._only.value))
        self.workspace.notify()

    def _cancel(self) -> None:
        self.workspace.jobs.want("prices", [])
        self.workspace.notify()


def _dots(job: Job) -> list[dict[str, Any]]:
    return [
        {
            "label": row["name"],
            "detail": ", ".join(filter(None, [f"costs {row['cost']}" * (row["cost"] is not None), row["flag"]])),
            "value": row["each"],
            "low": row["low"] / row["copies"],
            "high": row["high"] / row["copies"],
            "faint": row["low"] <= 0 <= row["high"],
        }
        for row in job.data["cards"]
        if row["worth"] is not None
    ]
