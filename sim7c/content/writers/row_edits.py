"""Works out which cells of a workbook to change so that it holds a scenario's overrides, with rows for new cards.

We lay out the scenario as `export` would, once with the overrides and once without. Each cell in which the two differ
is then written into the user's own row for that card, action or setting, or into a new row at the foot of the sheet.
"""

from collections.abc import Container
from dataclasses import dataclass, replace

from sim7c.content import paths
from sim7c.content.language.schema import Content
from sim7c.content.paths import Keys
from sim7c.content.readers import settings
from sim7c.content.readers.cardsheets import KINDS
from sim7c.content.readers.cells import ACTION_KEYS, read_id
from sim7c.content.readers.grids import CellAddress
from sim7c.content.readers.headers import column_name
from sim7c.content.readers.rows import RowLocation, SheetCell, SheetRow
from sim7c.content.readers.sources import Source, merge
from sim7c.content.scenario import Scenario
from sim7c.content.writers.cell_edits import CellEdits
from sim7c.content.writers.exporting import Cells, parts, settings_grid
from sim7c.errors import InputError

_ACTION_COLUMNS = {"action", *ACTION_KEYS, "assumed", "why"}
_ADVICE = "export writes a new workbook instead"


@dataclass
class _SheetEnd:
    """The layout of a sheet, for adding rows and columns: its header row, column numbers, and last row and column."""

    header_row: int
    columns: dict[str, int]
    last_row: int
    last_column: int

    @classmethod
    def of(cls, location: RowLocation) -> "_SheetEnd":
        """Measure the sheet that holds the row at this location."""
        lines, names = location.grid.lines, location.columns.keys()
        header_row = next(number for number, line in lines.items() if names <= set(map(column_name, line)))
        return cls(header_row, dict(location.columns), max(lines), max(map(len, lines.values())))


def cells_to_change(scenario: Scenario, workbook: Source) -> CellEdits:
    """Return the new value of each cell that must change. Raises InputError if one of them cannot be written.

    Args:
        scenario: The scenario with its overrides.
        workbook: The only one of its sources that is not built in.
    """
    in_files = Content.model_validate(merge(list(scenario.provenance.sources)))
    unchanged = replace(scenario, content=in_files, provenance=replace(scenario.provenance, changes=()))
    old_rows, new_rows, editor = _exported_rows(unchanged), _exported_rows(scenario), _RowEditor(workbook)
    for keys in old_rows.keys() - new_rows.keys():
        editor.clear(keys)
    for keys, new in new_rows.items():
        old = old_rows.get(keys, {})
        if changed := {name: new.get(name, "") for name in {**new, **old} if new.get(name) != old.get(name)}:
            editor.write(keys, changed, {name: new[name] for name in (_id_column(new), "action") if name in new})
    return editor.edits


def _exported_rows(scenario: Scenario) -> dict[Keys, Cells]:
    """Return the filled cells of each row that `export` would write, by the path of its entry, action or setting."""
    sheets, document = parts(scenario, own=True, whole=True)
    del document["play"]
    found: dict[Keys, Cells] = {}
    for header, *lines in (*sheets.values(), settings_grid(document)):
        for line in lines:
            cells = {str(name): cell for name, cell in zip(header, line, strict=True) if cell != ""}
            found[_path_of(SheetRow("", {name: str(cell) for name, cell in cells.items()}))] = cells
    return found


def _id_column(columns: Container[str]) -> str:
    """Return the name of the column that holds a spreadsheet row's ID, such as `card`, given the row's columns.

    A card's row may also have an `area` column, which is then not its ID.
    """
    return next(name for name in ("setting", *KINDS) if name in columns)


def _path_of(row: SheetRow) -> Keys:
    if (id_column := _id_column(row.cells)) == "setting":
        return settings.read_setting(row)[0]
    entry, action = (KINDS[id_column].section, read_id(row, id_column)), read_id(row, "action")
    return (*entry, "actions", action) if action else entry


class _RowEditor:
    """Collects the edits to the cells of one workbook in `edits`."""

    def __init__(self, workbook: Source) -> None:
        self.edits: dict[SheetCell, str | int] = {}
        self._workbook = workbook
        self._ends: dict[str, _SheetEnd] = {}

    def clear(self, keys: Keys) -> None:
        """Empty the cells of an entry, action or setting. Other values in its rows, and the user's notes, stay."""
        for row in self._workbook.rows.get(keys, ()):
            filled = {name for name, text in row.cells.items() if text}
            shares_the_row = keys[2:3] == ("actions",) and filled - _ACTION_COLUMNS - {_id_column(filled)}
            for name in filled & _ACTION_COLUMNS if shares_the_row else filled:
                self._set(row.cell(name), "")

    def write(self, keys: Keys, changed: Cells, identity: Cells) -> None:
        """Write changed values into the rows that hold a card, action or setting, or into a new row if it has none.

        `identity` has the cells that say what a new row describes, such as its card's ID.
        """
        if rows := self._workbook.rows.get(keys):
            for name, value in changed.items():
                holders = [row for row in rows if row.cells.get(name)]
                for row in holders or ([] if value == "" else rows[:1]):
                    assert row.location
                    self._put(row, row.location.number, name, value)
            return
        model = self._row_like(keys, identity)
        end = self._end_of(model)
        end.last_row += 1
        for name, value in (identity | changed).items():
            if value != "":
                self._put(model, end.last_row, name, value)

    def _row_like(self, keys: Keys, identity: Cells) -> SheetRow:
        """Return an existing row of the same kind as the row to be added. The new row will go on that row's sheet."""
        id_column = _id_column(identity)
        rows = [row for rows in self._workbook.rows.values() for row in rows if _id_column(row.cells) == id_column]
        if not rows or self._workbook.formula_inputs.formula_cells:
            cause = "a formula that sim7c reads might count it" if rows else f"no sheet lists any {id_column}"
            raise InputError(f"{self._workbook.label}: cannot add a row for {paths.dotted(keys)}: {cause} ({_ADVICE})")
        mark = "action" if "action" in identity else "kind"
        return max(reversed(rows), key=lambda row: bool(row.cells.get(mark)))

    def _end_of(self, row: SheetRow) -> _SheetEnd:
        assert row.location
        if (sheet := row.location.grid.name) not in self._ends:
            self._ends[sheet] = _SheetEnd.of(row.location)
        return self._ends[sheet]

    def _put(self, model: SheetRow, row_number: int, name: str, value: str | int) -> None:
        """Set a cell on the sheet of the row `model`. If the sheet has no column of this name, add one."""
        assert model.location
        sheet, end = model.location.grid.name, self._end_of(model)
        if name not in end.columns:
            end.columns[name] = end.last_column = end.last_column + 1
            self._set(SheetCell(CellAddress(sheet, end.header_row, end.last_column), "", "", ""), name)
        location = model.location._replace(number=row_number, columns=end.columns)
        self._set(SheetRow("", {}, location).cell(name), value)

    def _set(self, cell: SheetCell, value: str | int) -> None:
        formulas = self._workbook.formula_inputs
        feeds_a_formula = formulas.untraceable or cell.address in formulas.used_by
        if obstacle := cell.obstacle or (feeds_a_formula and "may be used by a formula that sim7c reads"):
            raise InputError(f"{self._workbook.label}: {cell.address.name} {obstacle}, so it stays ({_ADVICE})")
        self.edits[cell] = value
