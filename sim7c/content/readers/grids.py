"""The cells of a sheet as text, before any of them has a meaning. sheets.py makes tables of them."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sim7c import limits
from sim7c.errors import InputError

UNCALCULATED = "\0"
"""Stands for a formula whose result the workbook does not hold. No text file can contain it."""

_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_NO_BREAK = re.compile("[\u00a0\u2007\u202f]")


@dataclass
class Grid:
    """One sheet. Rows and columns are counted from 1."""

    path: Path
    name: str = ""  # empty for a text file
    hidden: bool = False  # the cells of a hidden sheet are not read
    room: int = limits.VALUES  # the filled cells that the file may still have
    lines: dict[int, list[str]] = field(default_factory=dict)  # the cells of each row that has any, in order
    doubtful: set[tuple[int, int]] = field(default_factory=set)  # formulas whose saved 0 may be a placeholder
    formulas: set[tuple[int, int]] = field(default_factory=set)
    merged: set[tuple[int, int]] = field(default_factory=set)  # filled cells that span several rows
    delimiter: str = ""  # of a text file

    @property
    def label(self) -> str:
        """How a message names the sheet."""
        return f'{self.path}: sheet "{self.name}"' if self.name else str(self.path)

    def put(self, row: int, column: int, text: str) -> None:
        """Fill one cell. Rows must be added from the top down."""
        if column > limits.SHEET_COLUMNS:
            raise InputError(f"{self.label}: row {row}: more than the limit of {limits.SHEET_COLUMNS} columns")
        cells = self.lines.setdefault(row, [])
        if len(self.lines) > limits.SHEET_ROWS:
            raise self.too_long()
        self.room -= 1
        if self.room < 0:
            raise InputError(f"{self.label}: more than the limit of {limits.VALUES:,} filled cells")
        cells += [""] * (column - len(cells))
        cells[column - 1] = text

    def too_long(self) -> InputError:
        """Return the error to raise about too many rows."""
        return InputError(f"{self.label}: more than the limit of {limits.SHEET_ROWS:,} rows")

    def fill_merged(self, ranges: Iterable[tuple[int, int, int]]) -> None:
        """Copy each merged cell, given as its column and its first and last row, into the filled rows that it spans."""
        numbers, reached = list(self.lines), (0, 0)
        for column, top, bottom in sorted(ranges):
            if (column, top) <= reached:  # it overlaps the range before it
                continue
            reached = column, bottom
            for text in filter(None, self.lines.get(top, [])[column - 1 : column]):
                for row in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    self.put(row, column, text)
                    self.merged |= {(top, column), (row, column)}


def cell_text(value: object) -> str:
    """Return a cell as a spreadsheet shows it, without stray spaces."""
    if isinstance(value, float) and round(value, 9).is_integer():
        value = round(value)
    text = "" if value is None else str(value)
    return (text if text.isascii() else _NO_BREAK.sub(" ", _INVISIBLE.sub("", text))).strip()


def require_few_sheets(path: Path, count: int) -> None:
    """Refuse a workbook with too many sheets."""
    if count > limits.WORKBOOK_SHEETS:
        raise InputError(f"{path}: {count:,} sheets are more than the limit of {limits.WORKBOOK_SHEETS}")
