"""The searchable grid in which the user edits the values of actions, cards and rules."""

from typing import Any

from nicegui import events, ui
from typing_extensions import override

import sim7c
from sim7c.workbench.curves import Row
from sim7c.workbench.design.board import Estimates, estimate_text
from sim7c.workbench.design.card_fields import cause_of
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.values import GridSheets, edit_from_cell
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.card_editor import CardEditor
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, text_field

_SHEETS = {"actions": "Actions", "cards": "Cards", "rules": "Rules"}
_MARKS = ("real", "assumed", "invented", "edited", "faulty")
# After an edit, wait this long before rebuilding the rows, which is wasted work if another edit follows at once.
_REBUILD_DELAY_SECONDS = 0.2
_NATURAL_SORT = "(a, b) => String(a ?? '').localeCompare(String(b ?? ''), 'en', {numeric: true})"


def _column(field: str, header: str, width: int, **more: Any) -> dict[str, Any]:
    """Return the AG Grid definition of a read-only column, whose text wraps so that none is cut off."""
    return {"field": field, "headerName": header, "width": width, "wrapText": True, "autoHeight": True, **more}


def _editable_column(field: str, header: str, width: int, **more: Any) -> dict[str, Any]:
    """Return the AG Grid definition of an editable column, whose cells have status styles and tooltips.

    A cell is read-only if its row has no value for this column.
    """
    marked = {f"is-{mark}": f"(data.marks[colDef.field] ?? '').includes('{mark}')" for mark in _MARKS}
    functions = {
        ":editable": "cell => cell.colDef.field in cell.data.marks",
        ":tooltipValueGetter": "cell => cell.data.notes[cell.colDef.field]",
    }
    return _column(field, header, width, cellClassRules=marked, **functions, **more)


_NAME = _column("name", "Card", 116, tooltipField="name", cellClassRules={"clickable": "data.card"})
_TERMS = {"field": "terms", "hide": True}
_ESTIMATE = {
    "headerTooltip": "An estimate of the points of win rate gained or lost if the action cost one card more.",
    "cellClassRules": {"clickable": "data.estimate_text"},
    ":valueFormatter": "cell => cell.data.estimate_text ?? ''",
    ":tooltipValueGetter": "cell => cell.data.estimate_text && 'An estimate. Click to add the card and play it.'",
    ":comparator": "(a, b) => Math.abs(b ?? 0) - Math.abs(a ?? 0)",
    ":getQuickFilterText": "() => ''",
}
_LOCK = {
    "headerTooltip": "The lock icon on a card: no extra cards may be drawn for the action.",
    "cellDataType": "boolean",
    "wrapText": False,
    "autoHeight": False,
    ":getQuickFilterText": "() => ''",
}
_COLUMNS = {
    "actions": [
        _NAME,
        _column("action", "Action", 92),
        _editable_column(
            "cost", "Cards to draw", 76, headerTooltip="One number, or four for 1 to 4 players: 2, 3, 3, 4."
        ),
        _column("estimate", "1 more (estimate)", 88, **_ESTIMATE),
        _editable_column("need", "Stars needed", 72),
        _editable_column("locked", "Lock icon", 54, **_LOCK),
        _editable_column("success", "On a success", 170, flex=1, minWidth=140),
        _editable_column("failure", "On a failure", 170, flex=1, minWidth=120),
        _TERMS,
    ],
    "cards": [
        _NAME,
        _column("number", "No.", 64),
        _column("kind", "Kind", 94),
        _editable_column("copies", "Copies", 74),
        _editable_column("durability", "Durability", 92),
        _editable_column("effects", "Lasting effects", 200, flex=1, minWidth=150),
        _editable_column("on_reveal", "When taken", 150, flex=1, minWidth=120),
        _editable_column("price", "Price", 66),
        _TERMS,
    ],
    "rules": [
        _column("name", "Rule", 170),
        _editable_column("value", "Value", 110),
        _column("about", "What it means", 300, flex=1, minWidth=220),
        _TERMS,
    ],
}


class ValueGrid(Component):
    """The grid of editable values.

    After an edit, only the rows that changed are sent to the browser, so that large scenarios stay responsive.
    Before each `refresh`, set `estimates` to the estimated effects of the costs.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.estimates: Estimates = {}
        self._sheet = "actions"
        self._sheets: GridSheets | None = None
        # The rows that the browser has, or None until its grid is ready.
        self._sent: dict[str, Row] | None = None
        self._sent_for: object = None
        # The reason why the last edit was rejected, keyed by the path of its value.
        self._refused: dict[str, str] = {}
        self._refused_for: object = None
        self._file_faults: tuple[object, dict[str, str]] = None, {}
        with box("row"):
            self._choices = ToggleButtons("Sheet", self._set_sheet, labelled=False)
            self._search = text_field("Search", hint="a name, an effect, or @ and a terrain's number").classes("grow")
            self._search.props("debounce=150").on_value_change(self._filter)
        options = {
            "columnDefs": _COLUMNS[self._sheet],
            "defaultColDef": {
                "cellDataType": False,
                ":comparator": _NATURAL_SORT,
                "suppressMovable": True,
                "wrapHeaderText": True,
            },
            ":getRowId": "row => row.data.entry",
            "includeHiddenColumnsInQuickFilter": True,
            "singleClickEdit": True,
            "stopEditingWhenCellsLoseFocus": True,
            "animateRows": False,
            "tooltipShowDelay": 400,
            # Make the Tab key leave the grid. The arrow keys move between cells.
            ":tabToNextCell": "() => false",
            ":tabToNextHeader": "() => false",
            "rowHeight": 34,
            "headerHeight": 48,
        }
        self._grid = ui.aggrid(options, auto_size_columns=False).classes("values")
        self._grid.on("gridReady", self._ready, [])
        self._grid.on("cellValueChanged", self._edited, ["rowId", "colId", "newValue"])
        # Clear the "edit rejected" message when the next edit starts. Clearing it when an edit ends could erase the
        # message about that very edit.
        self._grid.on("cellEditingStarted", self._forget_refusal, [])
        self._grid.on("cellClicked", self._pressed, ["rowId", "colId"])
        report_click = f"getElement({self._grid.id}).handle_event('cellClicked', cell)"
        self._grid.options[":onCellKeyDown"] = f"cell => cell.event.key == 'Enter' && {report_click}"
        self._error = Fragment(name="edit error")
        Fragment().show("value_key")

    def search(self, words: str) -> None:
        """Filter the grid to the rows that contain these words."""
        self._search.value = words

    @override
    def refresh(self) -> None:
        opened, edits = self.opened, self.workspace.draft.edits
        if self._refused and self._refused_for != (opened, edits):
            self._forget_refusal()
        delay = _REBUILD_DELAY_SECONDS if self._sheets else 0

        def listed(job: Job) -> GridSheets:
            if job.cancel.wait(delay):
                raise sim7c.Cancelled
            return GridSheets.of(opened, edits)

        spec = JobSpec((opened, "values", edits), "Values", listed, to_display=lambda made: made)
        (job,) = self.workspace.jobs.schedule("values", [spec])
        self._sheets = job.data or self._sheets
        self._choices.offer(_SHEETS, [self._sheet])
        faults = self._faults_in_files() | self._refused
        contents = self._sheets, self._sheet, faults, self.estimates
        if job.finished and self._sheets and self._sent is not None and contents != self._sent_for:
            self._sent_for = contents
            self._send(_with_estimates(_with_faults(self._sheets.rows[self._sheet], faults), self.estimates))

    def _forget_refusal(self) -> None:
        self._refused = {}
        self._error.show_text("")
        self.workspace.notify()

    def _faults_in_files(self) -> dict[str, str]:
        """Return the error messages about the scenario's files, keyed by the dotted path of the faulty value."""
        workspace, opened = self.workspace, self.opened
        if self._file_faults[0] != (contents := (opened, workspace.file_error)):
            faults = {finding.path: finding.message for finding in opened.check.findings if finding.severity == "error"}
            faults |= {opened.scenario.path_in(line): line for line in workspace.file_error.splitlines()}
            self._file_faults = contents, {path: workspace.shorten_paths(text) for path, text in faults.items() if path}
        return self._file_faults[1]

    def _send(self, rows: dict[str, Row]) -> None:
        sent, self._sent = self._sent or {}, dict(rows)
        if sent.keys() != rows.keys():
            self._grid.run_grid_method("setGridOption", "rowData", list(rows.values()))
        elif changed := [row for entry, row in rows.items() if row != sent[entry]]:
            self._grid.run_grid_method("applyTransaction", {"update": changed})

    def _ready(self) -> None:
        self._set_sheet(self._sheet)
        self._filter()

    def _set_sheet(self, sheet: str) -> None:
        self._sheet, self._sent, self._sent_for = sheet, {}, None
        self._grid.run_grid_method("setGridOption", "rowData", [])
        self._grid.run_grid_method("setGridOption", "columnDefs", _COLUMNS[sheet])
        self.workspace.notify()

    def _filter(self) -> None:
        if self._sent is not None:
            self._grid.run_grid_method("setGridOption", "quickFilterText", self._search.value)

    async def _pressed(self, event: events.GenericEventArguments) -> None:
        """Handle a click on a cell. A card's name opens the card, and an estimate raises that action's cost by 1."""
        entry, key = event.args["rowId"], event.args["colId"]
        row = self._sheets.rows[self._sheet].get(entry) if self._sheets else None
        if row and key == "name" and row["card"]:
            CardEditor(self.workspace, row["card"])
        elif row and key == "estimate" and f"{entry}.cost" in self.estimates:
            try:
                await self.workspace.step_cost(f"{entry}.cost", 1)
            except sim7c.InputError as error:
                self._error.show_text(f"{row['name']}, {row['action']}: not changed. {cause_of(str(error))}", "error")

    async def _edited(self, event: events.GenericEventArguments) -> None:
        entry, key = event.args["rowId"], event.args["colId"]
        path = entry if key == "value" else f"{entry}.{key}"
        if not self._sheets or path not in self._sheets.values:
            return
        value, self._refused = self._sheets.values[path], {}
        name = next(rows[entry]["name"] for rows in self._sheets.rows.values() if entry in rows)
        try:
            await self.workspace.edit([edit_from_cell(value, event.args.get("newValue"))])
            self._error.show_text("")
        except sim7c.InputError as error:
            cause = cause_of(str(error).splitlines()[0])
            self._refused, self._refused_for = {path: cause}, (self.opened, self.workspace.draft.edits)
            self._error.show_text(f"{name}: not changed. {cause}", "error")
        # The browser's cell still shows what was typed, so force the row to be sent again.
        if self._sent and entry in self._sent:
            self._sent[entry], self._sent_for = {}, None
        self.workspace.notify()


def _with_estimates(rows: dict[str, Row], estimates: Estimates) -> dict[str, Row]:
    """Return a copy of the grid's rows with the estimated effect of each cost, as a number and as text."""
    found = {entry: estimates[f"{entry}.cost"] for entry in rows if f"{entry}.cost" in estimates}
    return rows | {
        entry: rows[entry] | {"estimate": estimate, "estimate_text": estimate_text(estimate)}
        for entry, estimate in found.items()
    }


def _with_faults(rows: dict[str, Row], faults: dict[str, str]) -> dict[str, Row]:
    """Return a copy of the grid's rows in which each faulty cell is highlighted and has its error as a tooltip.

    `faults` maps dotted paths to error messages. A path that ends in a list index marks the cell that holds the list.
    """
    marked = dict(rows)
    for path, message in faults.items():
        head, _, last = path.rpartition(".")
        cell = head if last.isdigit() else path
        entry, _, key = (cell, "", "value") if cell.startswith("rules.") else cell.rpartition(".")
        if (row := marked.get(entry)) and key in row["marks"]:
            marks, notes = {key: f"{row['marks'][key]} faulty"}, {key: message}
            marked[entry] = row | {"marks": row["marks"] | marks, "notes": row["notes"] | notes}
    return marked
