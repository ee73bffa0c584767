"""The cells of one sheet as plain text, whatever the file's format. `sheets.py` finds the tables in these cells."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError

UNCALCULATED = "\0"
"""The text that we store for a formula cell with no saved result. `cell_text` removes this character from real text."""

_INVISIBLE = re.compile("[\0\u200b\u2060\ufeff]")
_NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")
_LINE_BREAK = re.compile("\r+\n?|[\v\u2028\u2029]")

RowAndColumn = tuple[int, int]


class CellAddress(NamedTuple):
    """The sheet, row and column of one cell. Rows and columns count from 1, and a CSV file's sheet name is empty."""

    sheet: str
    row: int
    column: int

    @property
    def name(self) -> str:
        """The address as spreadsheet programs write it, such as `Actions!D29`, or `cell D29` in a CSV file."""
        prefix = f"{self.sheet}!" if self.sheet else "cell "
        letters, number = "", self.column
        while number:  # openpyxl could do this, but it is slow to import and CSV files do not need it.
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{prefix}{letters}{self.row}"


class CellRange(NamedTuple):
    """A rectangle of cells on one sheet. It includes the first and last rows and columns."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int


class Formula(NamedTuple):
    """A spreadsheet formula, with the cells that hold its results."""

    # The cells that show the formula's results. That is one cell, or several for an array formula.
    cells: CellRange
    text: str  # The formula in Excel's syntax, without the leading equals sign.
    # If the formula was copied from another cell, how many rows and columns its relative references have moved.
    # It is None for a named range or a run of repeated cells, where that distance varies.
    offset: RowAndColumn | None = (0, 0)


class ExcelTable(NamedTuple):
    """A range that was formatted as a table in Excel, so that formulas can refer to it as in `Actions[cost]`."""

    name: str  # The table's name in lower case.
    cells: CellRange
    columns: list[str]  # The columns' names in lower case, from left to right.


@dataclass
class SheetGrid:
    """The cells of one sheet of a workbook, or of a CSV file. Rows and columns count from 1."""

    path: Path
    name: str = ""  # The sheet's name, which is empty for a CSV file.
    hidden: bool = False
    cells_left: int = limits.VALUES  # How many more filled cells the file may have before it is over the limit.
    delimiter: str = ""  # The character that separates the fields of a CSV file.
    lines: dict[int, list[str]] = field(default_factory=dict)  # The cells of each row that is not empty, by row number.
    dates: set[RowAndColumn] = field(default_factory=set)  # The cells that hold a date or a time.
    merged: set[RowAndColumn] = field(default_factory=set)  # Merged cells, which cannot be edited separately.
    formulas: dict[RowAndColumn, Formula] = field(default_factory=dict)  # The formula that fills each formula cell.
    # The named ranges and expressions that this sheet's formulas can use: first the sheet's own, then the workbook's.
    # Each key is a name in lower case, and its value is a formula.
    defined_names: ChainMap[str, str] = field(default_factory=ChainMap)
    excel_tables: list[ExcelTable] = field(default_factory=list)
    size_error: str = ""  # If this is a hidden sheet that was too large to read in full, the message that says so.

    @property
    def label(self) -> str:
        """The file and the sheet, as error messages name them."""
        if not self.name:
            return str(self.path)
        return f'{self.path}: {"hidden sheet" if self.hidden else "sheet"} "{self.name}"'

    def put(self, row: int, column: int, text: str) -> None:
        """Set the text of one cell. New rows must be added in order, from the top down."""
        if column > limits.SHEET_COLUMNS:
            raise InputError(f"{self.label}: row {row}: more than the limit of {limits.SHEET_COLUMNS} columns")
        cells = self.lines.setdefault(row, [])
        if len(self.lines) > limits.SHEET_ROWS:
            raise self.too_many_rows()
        self._count_cells(1)
        cells += [""] * (column - len(cells))
        cells[column - 1] = text

    def add_formula(self, formula: Formula) -> None:
        """Record a formula for every cell that it fills."""
        _, top, left, bottom, right = formula.cells
        self._count_cells(max((bottom - top + 1) * (right - left + 1) - 1, 0))
        self.formulas.update(dict.fromkeys(product(range(top, bottom + 1), range(left, right + 1)), formula))

    def apply_merges(self, merges: Iterable[CellRange]) -> None:
        """Record the merged ranges, and copy each range's text down its first column, skipping empty rows.

        A spreadsheet shows only the top left cell of a merged range, so any text in its other cells is dropped.
        """
        filled_rows = list(self.lines)
        for _, top, left, bottom, right in sorted(merges):
            if (top, left) in self.merged:  # Merged ranges overlap only in a damaged file.
                continue
            text = "".join(self.lines.get(top, [])[left - 1 : left])
            rows = filled_rows[bisect_left(filled_rows, top) : bisect_right(filled_rows, bottom)]
            for row, column in product(rows, range(left, min(right, limits.SHEET_COLUMNS) + 1)):
                if (row, column) == (top, left):
                    continue
                self._count_cells(1)
                self.merged.add((row, column))
                if column == left and text:
                    self.put(row, column, text)
                    self.merged.add((top, left))
                elif column <= len(self.lines[row]):
                    self.lines[row][column - 1] = ""

    def too_many_rows(self) -> InputError:
        """Return the error for a sheet that has more rows than the limit."""
        return InputError(f"{self.label}: more than the limit of {limits.SHEET_ROWS:,} rows")

    @contextmanager
    def postponing_size_errors(self) -> Iterator[None]:
        """Store an InputError about a hidden sheet in `size_error`, since sim7c may not need that sheet at all."""
        try:
            yield
        except InputError as error:
            if not self.hidden:
                raise
            self.size_error = str(error)

    def _count_cells(self, count: int) -> None:
        self.cells_left -= count
        if self.cells_left < 0:
            raise InputError(f"{self.label}: more than the limit of {limits.VALUES:,} filled cells")


def cell_text(value: object) -> str:
    """Return a cell's value as text, with ordinary line breaks and without invisible characters or outer spaces."""
    if isinstance(value, float) and round(value, 9).is_integer():
        value = round(value)
    text = "" if value is None else str(value)
    if not text.isprintable():
        text = _LINE_BREAK.sub("\n", _NO_BREAK_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    # macOS may store an accent as a separate character, which would make two IDs that look the same differ.
    return unicodedata.normalize("NFC", text).strip()


def require_few_sheets(path: Path, count: int) -> None:
    """Raise InputError if a workbook's number of sheets is over the limit."""
    if count > limits.WORKBOOK_SHEETS:
        raise InputError(f"{path}: {count:,} sheets are more than the limit of {limits.WORKBOOK_SHEETS}")
