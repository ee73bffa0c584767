"""Reading an Excel workbook.

openpyxl gives the values. In its read-only mode it does not say which cells are merged, which values come from
formulas, or whether the formulas were ever calculated, so ElementTree reads those three facts from the same parts.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import SHEET_MAIN_NS

from sim7c import limits
from sim7c.content.readers.grids import UNCALCULATED, Grid, cell_text, require_few_sheets
from sim7c.errors import InputError

_CELL, _FORMULA, _VALUE, _MERGED, _CALCULATION = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("c", "f", "v", "mergeCell", "calcPr")
)
_NARROWEST_ROW = 8  # an empty row takes about as long to pass as this many empty cells


def read_xlsx(path: Path, data: bytes) -> list[Grid]:
    """Read every worksheet. A damaged workbook may raise any exception."""
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    require_few_sheets(path, len(reader.parser.sheets))
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    if len(set(parts.values()).intersection(reader.valid_files)) < len(reader.parser.sheets):
        raise ValueError("a sheet has no part of its own")
    reader.read()
    book = _Workbook(path, ElementTree.fromstring(reader.archive.read(reader.parser.workbook_part_name)))
    for sheet in reader.wb.worksheets:
        book.add(sheet, reader.archive.read(parts[sheet.title]))
    return book.finish()


class _Workbook:
    """The sheets read so far, and what they show of the formulas' results."""

    def __init__(self, path: Path, settings: ElementTree.Element) -> None:
        self._path = path
        self._grids: list[Grid] = []
        self._merged: list[list[tuple[int, int, int]]] = []
        self._area = 0
        # Libraries that write workbooks cannot calculate. They save 0 for each formula and set this flag.
        self._awaits_calculation = any(
            one.get("fullCalcOnLoad") in ("1", "true") for one in settings.iter(_CALCULATION)
        )
        self._has_results = False

    def add(self, sheet: Any, xml: bytes) -> None:
        room = self._grids[-1].room if self._grids else limits.VALUES
        grid = Grid(self._path, sheet.title, hidden=sheet.sheet_state != "visible", room=room)
        self._grids.append(grid)
        self._merged.append([])
        if grid.hidden:
            return
        root = ElementTree.fromstring(xml)
        # openpyxl passes over cells that are out of order. The strict zip makes that an error.
        for (row, column, cell), element in zip(self._cells(sheet), root.iter(_CELL), strict=True):
            text = cell_text(cell.value)
            if element.find(_FORMULA) is not None:
                grid.formulas.add((row, column))
                if cell.value is None and (cell.data_type != "str" or element.find(_VALUE) is None):
                    text = UNCALCULATED
                elif self._awaits_calculation and text == "0":
                    grid.doubtful.add((row, column))
                else:
                    self._has_results = True
            if text:
                grid.put(row, column, text)
        for merged in root.iter(_MERGED):
            left, top, _, bottom = (edge or 1 for edge in range_boundaries(merged.attrib["ref"]))
            self._merged[-1].append((left, top, bottom))

    def finish(self) -> list[Grid]:
        """Mark formulas as uncalculated if none of them has a result other than 0."""
        for grid, merged in zip(self._grids, self._merged, strict=True):
            while grid.doubtful and not self._has_results:
                row, column = grid.doubtful.pop()
                grid.lines[row][column - 1] = UNCALCULATED
            grid.fill_merged(merged)
        return self._grids

    def _cells(self, sheet: Any) -> Iterator[tuple[int, int, ReadOnlyCell]]:
        """Yield the row, column and content of each cell that the file has."""
        sheet.reset_dimensions()  # some programs state a wrong size
        for row, cells in enumerate(sheet.iter_rows(), 1):
            self._area += max(len(cells), _NARROWEST_ROW)
            if self._area > limits.WORKBOOK_AREA:
                raise InputError(
                    f'{self._path}: sheet "{sheet.title}": more than the limit of {limits.WORKBOOK_AREA:,} cells, '
                    "empty ones counted (delete the formatted rows and columns that are not used)"
                )
            for column, cell in enumerate(cells, 1):
                if cell is not EMPTY_CELL:
                    yield row, column, cell
