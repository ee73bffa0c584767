"""The searchable grid of actions, cards and rules, in which values are edited."""

from typing import Any

from nicegui import events, ui

import sim7c
from sim7c.workbench.jobs import Job, Task
from sim7c.workbench.values import Row, Sheets, edit_of
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.widgets import Choices, Fragment, box, text_field

_SHEETS = {"actions": "Actions", "cards": "Cards", "rules": "Rules"}
_MARKS = ("real", "assumed", "invented", "edited", "faulty")
_CURVE_FIRST_SECONDS = 0.4  # listing the values after an edit would take the interpreter from the games' set-up
_IN_ORDER = "(a, b) => String(a ?? '').localeCompare(String(b ?? ''), 'en', {numeric: true})"


def _fixed(field: str, header: str, width: int, **more: Any) -> dict[str, Any]:
    return {"field": field, "headerName": header, "width": width, **more}


def _editable(field: str, header: str, width: int, **more: Any) -> dict[str, Any]:
    """Return a column whose cells show their marks and notes. A row with no such value cannot be edited there."""
    marked = {f"is-{mark}": f"(data.marks[colDef.field] ?? '').includes('{mark}')" for mark in _MARKS}
    functions = {
        ":editable": "cell => cell.colDef.field in cell.data.marks",
        ":tooltipValueGetter": "cell => cell.data.notes[cell.colDef.field]",
    }
    return _fixed(field, header, width, cellClassRules=marked, **functions, **more)


_NAME = _fixed("name", "Card", 132, tooltipField="name")
_TERMS = {"field": "terms", "hide": True}
_COLUMNS = {
    "actions": [
        _NAME,
        _fixed("action", "Action", 112, tooltipField="action"),
        _editable("cost", "Cost", 62),
        _editable("need", "Need", 62),
        _editable("locked", "Locked", 72, cellDataType="boolean", **{":getQuickFilterText": "() => ''"}),
        _editable("success", "On a success", 170, flex=1, minWidth=130),
        _editable("failure", "On a failure", 170, flex=1, minWidth=120),
        _TERMS,
    ],
    "cards": [
        _NAME,
        _fixed("number", "No.", 64),
        _fixed("kind", "Kind", 94),
        _editable("copies", "Copies", 74),
        _editable("durability", "Durability", 92),
        _editable("effects", "Lasting effects", 200, flex=1, minWidth=150),
        _editable("on_reveal", "When taken", 150, flex=1, minWidth=120),
        _editable("price", "Price", 66),
        _TERMS,
    ],
    "rules": [_fixed("name", "Rule", 190), _editable("value", "Value", 150, flex=1), _TERMS],
}


class ValueGrid(Part):
    """Only the rows that differ are sent to the browser, so an edit costs the same with any number of cards."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sheet = "actions"
        self._sheets: Sheets | None = None
        self._sent: dict[str, Row] | None = None  # None until the browser's grid is ready
        self._sent_for: object = None
        self._refused: dict[str, str] = {}  # path = why its last edit was not made
        self._file_faults: tuple[object, dict[str, str]] = None, {}
        with box("row"):
            self._choices = Choices("Sheet", self._set_sheet, labelled=False)
            self._search = text_field("Search", hint="a name, an effect, or @ and a terrain's number").classes("grow")
            self._search.props("debounce=150").on_value_change(self._filter)
        options = {
            "columnDefs": _COLUMNS[self._sheet],
            "defaultColDef": {"cellDataType": False, ":comparator": _IN_ORDER, "suppressMovable": True},
            ":getRowId": "row => row.data.entry",
            "includeHiddenColumnsInQuickFilter": True,
            "singleClickEdit": True,
            "stopEditingWhenCellsLoseFocus": True,
            "animateRows": False,
            "tooltipShowDelay": 400,
            ":tabToNextCell": "() => false",  # arrows move within the grid, and Tab leaves it
            ":tabToNextHeader": "() => false",
            "rowHeight": 34,
            "headerHeight": 36,
        }
        self._grid = ui.aggrid(options, auto_size_columns=False).classes("values")
        self._grid.on("gridReady", self._ready, [])
        self._grid.on("cellValueChanged", self._edited, ["rowId", "colId", "newValue"])
        self._error = Fragment(name="edit error")
        Fragment().show("value_key")

    def search(self, words: str) -> None:
        """Show only the rows that have these words."""
        self._search.value = words

    def refresh(self) -> None:
        opened, edits = self.opened, self.workspace.draft.edits
        delay = _CURVE_FIRST_SECONDS if self._sheets else 0

        def listed(job: Job) -> Sheets:
            if job.cancel.wait(delay):
                raise sim7c.Cancelled
            return Sheets.of(opened, edits)

        task = Task((opened, "values", edits), "Values", listed, digest=lambda made: made)
        (job,) = self.workspace.jobs.want("values", [task])
        self._sheets = job.data or self._sheets
        self._choices.offer(_SHEETS, [self._sheet])
        faults = self._faults_in_files() | self._refused
        subject = self._sheets, self._sheet, faults
        if job.over and self._sheets and self._sent is not None and subject != self._sent_for:
            self._sent_for = subject
            self._send(_with_faults(self._sheets.rows[self._sheet], faults))

    def _faults_in_files(self) -> dict[str, str]:
        """Map each value that an error or a finding names to its message."""
        workspace, opened = self.workspace, self.opened
        if self._file_faults[0] != (subject := (opened, workspace.file_error)):
            faults = {one.path: one.message for one in opened.check.findings if one.severity == "error"}
            faults |= {opened.scenario.path_in(line): line for line in workspace.file_error.splitlines()}
            self._file_faults = subject, {path: workspace.shortened(text) for path, text in faults.items() if path}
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

    async def _edited(self, event: events.GenericEventArguments) -> None:
        entry, key = event.args["rowId"], event.args["colId"]
        path = entry if key == "value" else f"{entry}.{key}"
        if not self._sheets or path not in self._sheets.values:
            return
        value, self._refused = self._sheets.values[path], {}
        try:
            await self.workspace.edit([edit_of(value, event.args.get("newValue"))])
            self._error.say("")
        except sim7c.InputError as error:
            cause = str(error).rpartition(f"{path}: ")[2]
            self._refused = {path: cause}
            self._error.say(f"{value['name']}, {value['action']} {key}: not changed: {cause}", "error")
        if self._sent and entry in self._sent:  # the browser's row holds what was typed, so it is sent again
            self._sent[entry], self._sent_for = {}, None
        self.workspace.notify()


def _with_faults(rows: dict[str, Row], faults: dict[str, str]) -> dict[str, Row]:
    """Return the rows, with each fault marked at its cell. A path may go on to a place in the cell's list."""
    marked = dict(rows)
    for path, message in faults.items():
        head, _, last = path.rpartition(".")
        cell = head if last.isdigit() else path
        entry, _, key = (cell, "", "value") if cell.startswith("rules.") else cell.rpartition(".")
        if (row := marked.get(entry)) and key in row["marks"]:
            marks, notes = {key: f"{row['marks'][key]} faulty"}, {key: message}
            marked[entry] = row | {"marks": row["marks"] | marks, "notes": row["notes"] | notes}
    return marked
