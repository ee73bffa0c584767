"""The cells of a CSV, TSV or xlsx file as text, before any of them has a meaning. sheets.py makes tables of them."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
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
        lines = _tidied(str(path), enumerate(reader, 1))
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


def _tidied(label: str, rows: Iterable[tuple[int, Sequence[object]]]) -> Lines:
    lines: Lines = {}
    filled = 0
    for number, row in rows:
        cells = [cell_text(value) if value != "" else "" for value in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > limits.SHEET_COLUMNS:
            raise _too_wide(label, number)
        if cells:
            lines[number] = cells
            filled += len(cells) - cells.count("")
        if len(lines) > limits.SHEET_ROWS:
            raise _too_long(label)
        if filled > limits.VALUES:
            raise InputError(f"{label}: more than the limit of {limits.VALUES:,} filled cells")
    return lines


def _too_wide(label: str, row: int) -> InputError:
    return InputError(f"{label}: row {row}: more than the limit of {limits.SHEET_COLUMNS} columns")


def _too_long(label: str) -> InputError:
    return InputError(f"{label}: more than the limit of {limits.SHEET_ROWS:,} rows")


def _workbook(path: Path, data: bytes) -> list[Grid]:
    try:
        _require_small(path, zipfile.ZipFile(io.BytesIO(data)))
        import openpyxl

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            # Two sheets of a damaged workbook may be one part, which would be read many times over.
            sheets = {sheet._worksheet_path: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}  # type: ignore[attr-defined]
            return [Grid(sheet.title, _sheet(f'{path}: sheet "{sheet.title}"', sheet)) for sheet in sheets.values()]
    except InputError:
        raise
    except Exception:  # a damaged archive or XML part can fail in any way
        raise InputError(f"{path}: not a workbook that can be read (save it as .xlsx or .csv)") from None


def _require_small(path: Path, archive: zipfile.ZipFile) -> None:
    """openpyxl is slow, so it is given nothing that a count of tags shows to be too large."""
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes")
    elements = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            xml = file.read(part.file_size)
        elements += xml.count(b"<") - xml.count(b"</")
        if elements > limits.WORKBOOK_ELEMENTS:
            raise InputError(f"{path}: more than the limit of {limits.WORKBOOK_ELEMENTS:,} XML elements")
        if len(re.findall(rb"[<:]sheet\s", xml)) > limits.WORKBOOK_SHEETS:
            raise InputError(f"{path}: more than the limit of {limits.WORKBOOK_SHEETS} sheets")
        if sum(b"</v>" in row or b"</t>" in row for row in xml.split(b"</row>")[:-1]) > limits.SHEET_ROWS:
            raise _too_long(str(path))


def _sheet(label: str, sheet: Any) -> Lines:
    with sheet._get_source() as source:
        xml = source.read()
    rows: dict[int, list[str]] = {}
    saved = set()
    for cell in _cells(sheet, xml, formulas=False):
        if cell["value"] is not None or cell["data_type"] == "str":
            saved.add((cell["row"], cell["column"]))
        if text := cell_text(cell["value"]):
            _put(label, rows, cell["row"], cell["column"], text)
    for cell in _cells(sheet, xml, formulas=True) if re.search(rb"<(\w+:)?f[ >]", xml) else ():
        if cell["data_type"] == "f" and (cell["row"], cell["column"]) not in saved:
            _put(label, rows, cell["row"], cell["column"], UNSAVED_FORMULA)
    numbers = sorted(rows)
    for column, top, bottom in _merged_downward(xml):
        for text in filter(None, rows.get(top, [])[column - 1 : column]):
            for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                _put(label, rows, number, column, text)
    return _tidied(label, sorted(rows.items()))


def _cells(sheet: Any, xml: bytes, *, formulas: bool) -> Iterator[dict[str, Any]]:
    """Only the cells that the file has. `iter_rows` would make up every empty one, and trust a wrongly stated size."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    parser = WorkSheetParser(
        io.BytesIO(re.sub(rb"<mergeCell [^<>]*/>", b"", xml)),
        sheet._shared_strings,
        data_only=not formulas,
        epoch=book.epoch,
        date_formats=book._date_formats,
        timedelta_formats=book._timedelta_formats,
    )
    return (cell for _, row in parser.parse() for cell in row)


def _merged_downward(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """The first column, and the first and last row, of each merged range that overlaps no other there."""
    from openpyxl.utils import range_boundaries

    found = set(re.findall(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"', xml))
    reached = (0, 0)
    for left, top, _, bottom in sorted([edge or 1 for edge in range_boundaries(one.decode())] for one in found):
        if (left, top) > reached:
            reached = left, bottom
            yield left, top, bottom


def _put(label: str, rows: Lines, row: int, column: int, text: str) -> None:
    if column > limits.SHEET_COLUMNS:
        raise _too_wide(label, row)
    cells = rows.setdefault(row, [])
    if len(rows) > limits.SHEET_ROWS:
        raise _too_long(label)
    cells += [""] * (column - len(cells))
    cells[column - 1] = text
