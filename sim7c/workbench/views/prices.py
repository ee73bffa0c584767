"""The panel of the Balance view that estimates what each card is worth."""

from typing import Any

from typing_extensions import override

from sim7c.workbench.curves import Row
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, box, button, panel, select

_ABOUT = "What each card is worth, in cards to spare, against what it costs. It takes a minute or more."
_UNIT = "Cards a game for one copy, after its cost"


class PricesPanel(Component):
    """Estimates the worth of cards when its button is pressed, using the edits and party settings of that moment."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        cards = [row for row in self.opened.lists["cards"] if row["kind"] in ("skill", "advanced", "item")]
        with panel("Price list", _ABOUT):
            names = {row["id"]: row["name"] for row in cards}
            self._only = select("Cards to show (all, if you choose none)", names, [], multiple=True, with_input=True)
            self._only.on_value_change(self.workspace.notify)
            with box("row"):
                self._start = button("Price the cards", self._begin, icon="sell", main=True)
                self._stop = button("Cancel", self._cancel, icon="close")
            self._status = JobStatus(self, name="price status")
            self._findings = Fragment(name="price findings")
            self._chart = Fragment(name="price chart")
            self._tables = Fragment(name="prices")
        self.remember(priced_cards=self._only)

    @override
    def refresh(self) -> None:
        job = self.workspace.jobs.latest("prices")
        busy = bool(job and not job.finished)
        self._start.enabled, self._stop.visible = not busy, busy
        self._status.follow_study(job, out_of_date="These prices are from before your last change.")
        found = job.data if job and job.succeeded else {"findings": [], "cards": [], "text_tables": []}
        shown = [row for row in found["cards"] if not self._only.value or row["card"] in self._only.value]
        self._findings.show("study", found["findings"], [])
        self._chart.show("intervals", _chart_rows(shown), _UNIT)
        self._tables.show("folded_tables", found["text_tables"])

    def _begin(self) -> None:
        self.workspace.jobs.restart("prices", self.questions.prices(self.workspace.draft.edits))
        self.workspace.notify()

    def _cancel(self) -> None:
        self.workspace.jobs.schedule("prices", [])
        self.workspace.notify()


def _chart_rows(cards: list[Row]) -> list[dict[str, Any]]:
    """Return one row of the price chart for each card, with the worth of one copy and its confidence interval."""
    return [
        {
            "label": row["name"],
            "detail": _about_cost(row),
            "value": row["each"],
            "low": row["low"] / row["copies"],
            "high": row["high"] / row["copies"],
            "faint": row["low"] <= 0 <= row["high"],
        }
        for row in cards
        if row["worth"] is not None
    ]


def _about_cost(row: Row) -> str:
    """Return a phrase with a card's cost, its fair cost and any verdict on it."""
    costs = {"costs": row["cost"], "fair at": row["fair_cost"]}
    return ", ".join(
        filter(None, [*(f"{name} {cost}" for name, cost in costs.items() if cost is not None), row["flag"]])
    )
