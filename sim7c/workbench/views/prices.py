"""The panel of the Balance view that estimates what each card is worth."""

from nicegui import ui
from typing_extensions import override

from sim7c.workbench.curves import Row
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, box, button, panel, text_field

_ABOUT = "Which Skill cards and items are too cheap or too expensive? If you have cards of your own, it prices those."
_FIRST_ROWS = 10
# The columns by which the list can be sorted. Each says whether its largest values come first.
_COLUMNS = {"name": False, "each": True, "cost": True, "fair_cost": True}


class PricesPanel(Component):
    """Estimates the worth of cards when its button is pressed, using the edits and party settings of that moment."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._column, self._descending, self._shows_all = "each", True, False
        with panel("Price list", _ABOUT):
            with box("row"):
                self._built_in = ui.checkbox("Price the built-in cards too")
                self._pairs = ui.checkbox("Look for cards that work together")
            with box("row"):
                self._start = button("Price the cards", self._begin, icon="sell", main=True)
                self._stop = button("Cancel", self._cancel, icon="close")
            self._status = JobStatus(self, name="price status")
            self._answer = Fragment(name="price findings")
            self._search = text_field("Find a card").on_value_change(self.workspace.notify)
            self._table = Fragment(self._pick, name="prices")
        self.remember(built_in=self._built_in, pairs=self._pairs, card_search=self._search)

    @override
    def refresh(self) -> None:
        job = self.workspace.jobs.latest("prices")
        busy = bool(job and not job.finished)
        self._start.enabled, self._stop.visible = not busy, busy
        self._status.follow_study(job, out_of_date="These prices are from before your last change.")
        found = job.data if job and (busy or job.succeeded) else None
        cards: list[Row] = found["cards"] if found else []
        self._answer.show("price_answer", found, not busy)
        self._search.visible = len(cards) > _FIRST_ROWS
        wanted = self._search.value.casefold().strip() if self._search.visible else ""
        rows = sorted_by([row for row in cards if wanted in row["name"].casefold()], self._column, self._descending)
        shown = rows if self._shows_all else rows[:_FIRST_ROWS]
        self._table.show("price_list", shown, len(rows), _FIRST_ROWS, self._column, self._descending)

    def _pick(self, choice: str) -> None:
        if choice in _COLUMNS:
            self._descending = not self._descending if choice == self._column else _COLUMNS[choice]
            self._column = choice
        else:
            self._shows_all = not self._shows_all
        self.workspace.notify()

    def _begin(self) -> None:
        spec = self.questions.prices(self.workspace.draft.edits, built_in=self._built_in.value, pairs=self._pairs.value)
        self.workspace.jobs.restart("prices", spec)
        self.workspace.notify()

    def _cancel(self) -> None:
        self.workspace.jobs.schedule("prices", [])
        self.workspace.notify()


def sorted_by(rows: list[Row], column: str, descending: bool) -> list[Row]:
    """Sort rows by a column, ignoring letter case. Rows that have no value there always come last."""
    known = [row for row in rows if row[column] is not None]
    known.sort(key=lambda row: row[column].casefold() if column == "name" else row[column], reverse=descending)
    return known + [row for row in rows if row[column] is None]
