"""The cells of a CSV, TSV or xlsx file as text, before any of them has a meaning. sheets.py makes tables of them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim7c import files, limits
from sim7c.errors import InputError

Lines = dict[int, list[str]]
"""The cells of each row that has any, by the row's number in a spreadsheet."""

UNSAVED_FORMULA = "\0"
"""Stands for a formula whose result the workbook does not hold. No text file can contain it."""

_DELIMITERS = ",;\t|"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_SAMPLE_LINES = 200


class Grid(NamedTuple):
    """One sheet."""

    name: str  # empty for a text file
    lines: Lines


def read_grids(path: Path, header_score: Callable[[Sequence[str]], int]) -> list[Grid]:
    """Every visible sheet. A text file is cut at the delimiter that gives the row with the best `header_score`."""
    data = files.read_bytes(path)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path}: an .xls or password-protected workbook cannot be read (save it as .xlsx or .csv)")
    if data.startswith(_ZIP):
        return _workbook(path, data)
    text = files.read_text(path)
    sample = text.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]

    def fit(delimiter: str) -> int:
        return max(header_score(line.split(delimiter, limits.SHEET_COLUMNS)) for line in sample)

    delimiter = max(_DELIMITERS, key=fit)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = _tidied(str(path), reader)
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None
    for number, cells in lines.items():
        # An unclosed quote swallows the rows after it, which would leave a shorter table and no other sign.
        if "\n" in cells[-1] and text.count('"') % 2:
            raise InputError(f"{path}: row {number}: a quote is opened and never closed")
    return [Grid("", lines)]


def cell_text(value: object) -> str:
    """A cell as a spreadsheet shows it, without stray spaces."""
    if isinstance(value, float) and round(value, 9).is_integer():
        value = round(value)
    return "" if value is None else _INVISIBLE.sub("", str(value)).strip()


def _tidied(label: str, rows: Iterable[Sequence[object]]) -> Lines:
    lines: Lines = {}
    for number, row in enumerate(rows, 1):
        cells = [cell_text(value) for value in row] if row.count(None) < len(row) else []
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > limits.SHEET_COLUMNS:
            raise InputError(f"{label}: row {number}: more than the limit of {limits.SHEET_COLUMNS} columns")
        if cells:
            lines[number] = cells
        if len(lines) > limits.SHEET_ROWS:
            raise InputError(f"{label}: more than the limit of {limits.SHEET_ROWS:,} rows")
    return lines


def _workbook(path: Path, data: bytes) -> list[Grid]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            return [
                Grid(sheet.title, _sheet(f'{path}: sheet "{sheet.title}"', sheet, formulas[sheet.title]))
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            ]
    except InputError:
        raise
    except Exception:  # a damaged archive or XML part can fail in any way
        raise InputError(f"{path}: not a workbook that can be read (save it as .xlsx or .csv)") from None


def _sheet(label: str, values: Any, formulas: Any) -> Lines:
    from openpyxl.utils import range_boundaries

    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table short
    lines = _tidied(label, values.iter_rows(values_only=True))
    with values._get_source() as source:  # a read-only sheet has no other way to its merged ranges
        xml = source.read()
    if re.search(rb"<(\w+:)?f[ >]", xml):
        for saved, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
            for value, cell in zip(saved, written, strict=True):
                if cell.data_type == "f" and value.value is None and value.data_type != "str":
                    _put(lines.setdefault(cell.row, []), cell.column - 1, UNSAVED_FORMULA)
    for merged in re.findall(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"', xml):
        left, top, _, bottom = (edge or 1 for edge in range_boundaries(merged.decode()))
        for text in lines.get(top, [])[left - 1 : left]:
            for number in lines.keys() & range(top + 1, min(bottom, top + limits.SHEET_ROWS) + 1):
                _put(lines[number], left - 1, text)
    return dict(sorted(lines.items()))


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text
