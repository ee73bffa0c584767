"""Reads an OpenDocument spreadsheet, the format that LibreOffice saves.

A file stores a run of identical rows or cells only once, with a count. We walk these runs in the XML so that a million
empty rows cost nothing, and odfdo gives us the value of each filled cell.
"""

import re
import zipfile
from collections import ChainMap
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from odfdo import Cell, Element

from sim7c import limits
from sim7c.content.readers.grids import UNCALCULATED, CellRange, Formula, SheetGrid, cell_text, require_few_sheets
from sim7c.content.readers.workbook_archives import ODS_CONTENT, parse_part
from sim7c.errors import InputError

# The XML namespaces of OpenDocument, written as lxml expects them before a tag or an attribute.
OFFICE, TABLE, TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
ROWS_REPEATED, COLUMNS_REPEATED = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"

_CORNER = r"""(\$?)('(?:[^']|'')*'|[^.'\[\]:]*)\.([$A-Za-z0-9]+)"""
_REFERENCE = re.compile(f"{_CORNER}(?::{_CORNER})?")
_FORMULA_PART = re.compile(r""""[^"]*"|\[((?:'[^']*'|[^\[\]'])*)\]|[;~!|]""")
_OPERATORS = {";": ",", "~": ",", "|": ";", "!": " "}  # OpenDocument's operators, with Excel's spelling of each.


def read_ods(path: Path, archive: zipfile.ZipFile) -> list[SheetGrid]:
    """Return the cells of every sheet. A damaged workbook may raise any exception."""
    root = parse_part(archive, ODS_CONTENT)
    spreadsheet = root.find(f"{OFFICE}body/{OFFICE}spreadsheet")
    if spreadsheet is None:
        raise ValueError("the document is not a spreadsheet")
    # A run of spaces is also stored as a count, which could make a small file expand without bound.
    if sum(abs(int(spaces.get(f"{TEXT}c", 1))) for spaces in root.iter(f"{TEXT}s")) > limits.WORKBOOK_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes")
    tables = table_elements(root)
    require_few_sheets(path, len(tables))
    hidden_styles = {
        properties.getparent().get(f"{_STYLE}name")
        for properties in root.iter(f"{_STYLE}table-properties")
        if properties.get(f"{TABLE}display") == "false"
    }
    workbook_names, grids = _defined_names(spreadsheet), list[SheetGrid]()
    for table in tables:
        hidden = table.get(f"{TABLE}style-name") in hidden_styles
        cells_left = grids[-1].cells_left if grids else limits.VALUES
        grid = SheetGrid(path, table.get(f"{TABLE}name", ""), hidden=hidden, cells_left=cells_left)
        grids.append(grid)
        grid.defined_names = ChainMap(_defined_names(table), workbook_names)
        for formula in formulas_in(table):
            grid.add_formula(formula)
        with grid.postponing_size_errors():
            _read_values(table, grid)
    return grids


def table_elements(root: Any) -> list[Any]:
    """Return the XML element of each sheet, given the root element of a workbook's content."""
    return list(root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"))


def row_runs(table: Any) -> Iterator[tuple[range, Any]]:
    """Yield each row element of a sheet, with the numbers of the rows that it stands for."""
    return _runs(table.iter(f"{TABLE}table-row"), ROWS_REPEATED)


def cell_runs(row: Any) -> Iterator[tuple[range, Any]]:
    """Yield each cell element of a row, with the numbers of the columns that it stands for."""
    return _runs(row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"), COLUMNS_REPEATED)


def _runs(elements: Any, count_attribute: str) -> Iterator[tuple[range, Any]]:
    start = 1
    for element in elements:
        end = start + max(int(element.get(count_attribute) or 1), 1)
        yield range(start, end), element
        start = end


def formulas_in(table: Any) -> Iterator[Formula]:
    """Yield the formulas of a sheet, translated into Excel's syntax."""
    sheet = table.get(f"{TABLE}name", "")
    for rows, row in row_runs(table):
        for columns, cell in cell_runs(row):
            if text := cell.get(f"{TABLE}formula"):
                bottom = rows[-1] + int(cell.get(f"{TABLE}number-matrix-rows-spanned", 1)) - 1
                right = columns[-1] + int(cell.get(f"{TABLE}number-matrix-columns-spanned", 1)) - 1
                is_repeated = len(rows) > 1 or len(columns) > 1
                cells = CellRange(sheet, rows[0], columns[0], bottom, right)
                yield Formula(cells, _in_excel_syntax(text), None if is_repeated else (0, 0))


def _defined_names(parent: Any) -> dict[str, str]:
    """Return the named ranges and expressions that are defined directly within a sheet's or a workbook's element."""
    names = {}
    for element in [*parent.iterfind(f"{TABLE}database-ranges/*"), *parent.iterfind(f"{TABLE}named-expressions/*")]:
        address = element.get(f"{TABLE}cell-range-address") or element.get(f"{TABLE}target-range-address")
        text = f"[{address}]" if address else element.get(f"{TABLE}expression", "")
        names[element.get(f"{TABLE}name", "").casefold()] = _in_excel_syntax(text, is_name=True)
    return names


def _in_excel_syntax(formula: str, *, is_name: bool = False) -> str:
    """Translate a formula such as `of:=SUM([$Cards.E2:.E9];1)` into `SUM('Cards'!E2:E9,1)`.

    The result is empty if a reference cannot be translated. `is_name` marks the definition of a named range.
    """

    def translated(part: re.Match[str]) -> str:
        if part[1] is None:
            return _OPERATORS.get(part[0], part[0])
        match = _REFERENCE.fullmatch(part[1])
        # In a named range, a sheet name without `$` means a different sheet depending on where the name is used.
        if not match or (is_name and match[2] and not match[1]):
            raise ValueError("the reference cannot be translated")
        sheets = ":".join(re.sub("^'|'$", "", sheet) for sheet in (match[2], match[5]) if sheet)
        if match[5] and not match[2]:
            raise ValueError("the range starts on an unnamed sheet")
        return (f"'{sheets}'!" if sheets else "") + ":".join(filter(None, (match[3], match[6])))

    text = re.sub("^([a-z]+:)?=", "", formula)
    try:
        return text if formula.startswith("msoxl:") else _FORMULA_PART.sub(translated, text)
    except ValueError:
        return ""


def _read_values(table: Any, grid: SheetGrid) -> None:
    """Fill a grid with the values and merged cells of a sheet's XML element."""
    merges = []
    for rows, row in row_runs(table):
        filled = []
        for columns, element in cell_runs(row):
            height, width = (int(element.get(f"{TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
            if height > 1 or width > 1:
                merges.append((rows, columns[0], height, width))
            value = _value(element) if element.tag == f"{TABLE}table-cell" else None
            if text := UNCALCULATED if value is UNCALCULATED else cell_text(value):
                if columns[-1] > limits.SHEET_COLUMNS:
                    # Writing past the last allowed column makes `put` raise the error about too many columns.
                    grid.put(rows[0], columns[-1], text)
                filled += [(column, text, isinstance(value, date | timedelta)) for column in columns]
        for number, (column, text, is_date) in product(rows[: limits.SHEET_ROWS + 1] if filled else (), filled):
            grid.put(number, column, text)
            if is_date:
                grid.dates.add((number, column))
    grid.apply_merges(
        CellRange(grid.name, top, left, top + height - 1, left + width - 1)
        for rows, left, height, width in merges
        for top in (rows if rows[0] in grid.lines else rows[:1])
    )


def _value(element: Any) -> object:
    """Return a cell's value. For a formula that failed, return the text that is shown, such as `#REF!`."""
    has_formula = element.get(f"{TABLE}formula")
    if not len(element) and not any(name.startswith(OFFICE) for name in element.attrib):
        return UNCALCULATED if has_formula else None
    cell = Element.from_tag(element)
    assert isinstance(cell, Cell)
    value = None if cell.get_attribute("calcext:value-type") == "error" else cell.value
    if value is None or value == "":
        paragraphs = cell.get_elements("text:p")
        if has_formula and value is None and not paragraphs:
            return UNCALCULATED
        return "\n".join(paragraph.inner_text for paragraph in paragraphs)
    return float(value) if isinstance(value, Decimal) else value
