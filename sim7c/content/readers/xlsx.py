"""Reads an Excel workbook.

openpyxl gives us the cells' values. In its fast read-only mode it does not also give formulas, merged cells or tables,
so we take those from the workbook's XML.
"""

import zipfile
from collections import ChainMap
from collections.abc import Callable, Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from sim7c import limits
from sim7c.content.readers.grids import (
    UNCALCULATED,
    CellRange,
    ExcelTable,
    Formula,
    RowAndColumn,
    SheetGrid,
    cell_text,
    require_few_sheets,
)
from sim7c.content.readers.workbook_archives import parse_part
from sim7c.errors import InputError

_EMPTY_CELLS_PER_ROW = 8  # Skipping an empty row takes about as long as skipping this many empty cells.


class XlsxReader(ExcelReader):
    """openpyxl's workbook reader, set up to read saved values from the result of `readable_archive`."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        assert archive.fp
        super().__init__(archive.fp, read_only=True, data_only=True, keep_links=False)
        self.read_manifest()
        self.read_workbook()

    def sheet_parts(self) -> dict[str, str]:
        """Return, for each sheet's name, the name of the sheet's XML file within the archive."""
        return {sheet.name: link.target for sheet, link in self.parser.find_sheets()}

    def string_elements(self) -> list[Any]:
        """Return the XML elements of the workbook's list of texts. A cell refers to a text by its index in the list."""
        part = self.package.find(SHARED_STRINGS)  # type: ignore[no-untyped-call]
        return [] if part is None else list(parse_part(self.archive, part.PartName[1:]).iter("{*}si"))

    def read_strings(self) -> None:
        """Read the workbook's texts and leave their `_xHHHH_` escapes intact, since openpyxl undoes only some."""
        self.shared_strings = [Text.from_tree(element).content for element in self.string_elements()]  # type: ignore[union-attr]


def read_xlsx(path: Path, archive: zipfile.ZipFile) -> list[SheetGrid]:
    """Return the cells of every worksheet. A damaged workbook may raise any exception."""
    reader = XlsxReader(archive)
    require_few_sheets(path, len(reader.parser.sheets))
    parts = reader.sheet_parts()
    if len(set(parts.values()).intersection(reader.valid_files)) < len(reader.parser.sheets):
        raise ValueError("a sheet's XML file is missing or is shared with another sheet")
    reader.read()
    workbook = parse_part(archive, reader.parser.workbook_part_name)
    names = _defined_names(workbook)
    values, grids = _ValueReader(workbook), list[SheetGrid]()
    for sheet in reader.wb.worksheets:
        cells_left = grids[-1].cells_left if grids else limits.VALUES
        grid = SheetGrid(path, sheet.title, hidden=sheet.sheet_state != "visible", cells_left=cells_left)
        grids.append(grid)
        root = parse_part(archive, parts[sheet.title])
        grid.defined_names = ChainMap(names.get(sheet.title, {}), names.get("", {}))
        grid.excel_tables = list(_excel_tables(archive, parts[sheet.title], sheet.title))
        for formula in formulas_in(root, sheet.title):
            grid.add_formula(formula)
        with grid.postponing_size_errors():
            values.read_into(grid, sheet, root)
            grid.apply_merges(_cell_range(sheet.title, merge.get("ref")) for merge in root.iter("{*}mergeCell"))
    return grids


def row_elements(root: Any) -> Iterator[tuple[int, Any]]:
    """Yield the number and XML element of each row of a sheet."""
    return _numbered(root.iterfind("{*}sheetData/{*}row"), int)


def cell_elements(row: Any) -> Iterator[tuple[int, Any]]:
    """Yield the column number and XML element of each cell of a row."""
    return _numbered(row.iterfind("{*}c"), lambda address: coordinate_to_tuple(address)[1])


def _numbered(elements: Any, number_of: Callable[[str], int]) -> Iterator[tuple[int, Any]]:
    """Yield rows or cells with their numbers. An element that states no address comes right after the previous one."""
    number = 0
    for element in elements:
        number = number_of(element.get("r")) if element.get("r") else number + 1
        yield number, element


def formulas_in(root: Any, sheet: str) -> Iterator[Formula]:
    """Yield the formulas in a sheet's XML. A formula whose inputs the file does not state has an empty text."""
    # Excel writes a formula that was filled down only in its first cell. The other cells refer to it by an index.
    shared: dict[str, tuple[str, int, int]] = {}
    for row, row_element in row_elements(root):
        for column, cell in cell_elements(row_element) if row_element.find("*/{*}f") is not None else ():
            if (element := cell.find("{*}f")) is None:
                continue
            kind, text, cells = element.get("t"), element.text or "", CellRange(sheet, row, column, row, column)
            if kind == "shared" and not text:
                text, first_row, first_column = shared.get(element.get("si"), ("", row, column))
                yield Formula(cells, text, (row - first_row, column - first_column))
                continue
            if kind == "shared":
                shared[element.get("si")] = text, row, column
            elif kind in ("array", "dataTable") and element.get("ref"):
                cells = _cell_range(sheet, element.get("ref"))
            yield Formula(cells, unescaped(text).removeprefix("="))


def unescaped(text: str) -> str:
    """Undo the `_xHHHH_` escapes with which Excel saves special characters, such as `_x000D_` for a carriage return."""
    # An emoji may be escaped as the two halves of a UTF-16 surrogate pair, which the round trip joins.
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in text else text


def _cell_range(sheet: str, reference: str) -> CellRange:
    left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference))
    return CellRange(sheet, top, left, bottom, right)


def _defined_names(workbook: Any) -> dict[str, dict[str, str]]:
    """Return the named ranges and expressions of each sheet. Those of the whole workbook are under the empty name."""
    sheets = {str(index): sheet.get("name") for index, sheet in enumerate(workbook.iterfind("{*}sheets/{*}sheet"))}
    names: dict[str, dict[str, str]] = {}
    for element in workbook.iter("{*}definedName"):
        scope = names.setdefault(sheets.get(element.get("localSheetId"), ""), {})
        scope[element.get("name", "").casefold()] = (element.text or "").removeprefix("=")
    return names


def _excel_tables(archive: zipfile.ZipFile, sheet_part: str, sheet: str) -> Iterator[ExcelTable]:
    links, parts = get_rels_path(sheet_part), set(archive.namelist())  # type: ignore[no-untyped-call]
    targets = (
        {link.target for link in get_dependents(archive, links) if link.Type.endswith("/table")}
        if links in parts
        else set()
    )
    for target in sorted(targets & parts):
        table = parse_part(archive, target)
        columns = [unescaped(column.get("name", "")).casefold() for column in table.iter("{*}tableColumn")]
        yield ExcelTable(table.get("displayName", "").casefold(), _cell_range(sheet, table.get("ref")), columns)


class _ValueReader:
    """Copies the values of a workbook's cells into grids, and marks formula results that cannot be trusted."""

    def __init__(self, workbook: Any) -> None:
        self._cells_passed = 0
        settings = {name: value for element in workbook.iter("{*}calcPr") for name, value in element.items()}
        # Libraries such as XlsxWriter cannot calculate. They save 0 as every formula's result, and set this flag.
        self._zeros_are_placeholders = settings.get("fullCalcOnLoad") in ("1", "true")
        # Excel sets this flag when it saves in manual calculation mode without recalculating first.
        self._results_are_outdated = settings.get("calcCompleted") in ("0", "false")

    def read_into(self, grid: SheetGrid, sheet: Any, root: Any) -> None:
        """Fill a grid with the values of an openpyxl worksheet. `root` is the root element of that sheet's XML."""
        uncalculated: set[RowAndColumn] = set()
        # openpyxl silently skips cells that are out of order. The strict zip turns that into an error.
        for (row, column, cell), element in zip(self._cells(grid, sheet), root.iter("{*}c"), strict=True):
            text = cell_text(unescaped(cell.value) if isinstance(cell.value, str) else cell.value)
            if formula := grid.formulas.get((row, column)):
                first_cell = formula.cells.top, formula.cells.left
                if first_cell in uncalculated or self._lacks_result(
                    cell, element, is_first=first_cell == (row, column)
                ):
                    uncalculated.add((row, column))
                    text = UNCALCULATED
            if isinstance(cell.value, date | time | timedelta):
                grid.dates.add((row, column))
            if text:
                grid.put(row, column, text)

    def _lacks_result(self, cell: ReadOnlyCell, element: Any, *, is_first: bool) -> bool:
        """Return whether a formula's cell lacks a saved result that we can trust.

        An array formula fills several cells, and `is_first` is true only for the first of them.
        """
        if cell.value is None:
            is_empty_text = cell.data_type == "str" and element.find("{*}v") is not None
            return is_first and not is_empty_text
        return self._results_are_outdated or (self._zeros_are_placeholders and cell_text(cell.value) == "0")

    def _cells(self, grid: SheetGrid, sheet: Any) -> Iterator[tuple[int, int, ReadOnlyCell]]:
        """Yield the row, column and content of each cell that is stored in the file."""
        sheet.reset_dimensions()  # Some programs save a wrong size for the sheet.
        for row, cells in enumerate(sheet.iter_rows(), 1):
            self._cells_passed += max(len(cells), _EMPTY_CELLS_PER_ROW)
            if self._cells_passed > limits.WORKBOOK_AREA:
                raise InputError(
                    f"{grid.label}: more than the limit of {limits.WORKBOOK_AREA:,} cells, empty ones counted "
                    "(delete the formatted rows and columns that are not used)"
                )
            for column, cell in enumerate(cells, 1):
                if cell is not EMPTY_CELL:
                    yield row, column, cell
