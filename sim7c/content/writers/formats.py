"""Writing the three kinds of file that designers keep: TOML, CSV and xlsx."""

import csv
import html
import io
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from sim7c.errors import InputError

Grid = Sequence[Sequence[str | int]]
_WIDEST_COLUMN = 50
_LONGEST_LINE = 100
_XML_BYTES_PER_CELL = 100  # an upper bound for the markup around a cell's text
_XML_BYTES_FOR_HELP = 100_000  # an upper bound for a workbook's drop-down lists and column settings
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def toml_text(document: Mapping[str, Any], *, heading: str = "", inline: Sequence[str] = ()) -> str:
    """Return a document as TOML. `heading` becomes a comment, and each entry of an `inline` table takes one line."""
    written = tomlkit.document()
    for line in heading.splitlines():
        written.add(tomlkit.comment(line))
    for key, value in sorted(document.items(), key=lambda item: _is_table(item[1])):
        if key in inline and isinstance(value, dict):
            written[key] = {name: _inline(entry) for name, entry in value.items()}
        else:
            written[key] = (
                [_laid_out(entry) for entry in value]
                if value and isinstance(value, list) and _is_table(value)
                else _laid_out(value)
            )
    return tomlkit.dumps(written)


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(entry, dict) for entry in value))


def _inline(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    table = tomlkit.inline_table()
    table.update(entry)
    return table


def _laid_out(value: Any) -> Any:
    """Prepare a value for tomlkit. Tables within lists become inline, and long lists get a line for each entry."""
    if isinstance(value, dict):
        return {key: _laid_out(inner) for key, inner in value.items()}
    if not isinstance(value, list):
        return value
    entries = tomlkit.array()
    entries.extend(map(_inline, value))
    return entries.multiline(len(str(value)) > _LONGEST_LINE)


def write_csv(path: Path, grid: Grid) -> None:
    """Write rows as a CSV file in UTF-8, with the byte order mark by which Excel recognises it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(grid)


def require_storable(place: str, value: object) -> None:
    """Raise InputError if a value for a workbook's cell contains a character that workbooks cannot store."""
    if found := _NOT_IN_XML.search(str(value)):
        raise InputError(
            f"{place}: a workbook cannot store the character U+{ord(found[0]):04X} in {value!r:.80} (remove it)"
        )


def write_workbook(path: Path, sheets: Mapping[str, Grid], finish: Callable[[Any], None] = lambda book: None) -> None:
    """Write a sheet for each grid, with its header and first column frozen. `finish` may add to the workbook."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, grid in sheets.items():
        sheet = book.create_sheet(name)
        for row in grid:
            for value in row:
                require_storable(f'{path.name}: sheet "{name}"', value)
            sheet.append([None if cell == "" else cell for cell in row])
        for cell in (cell for row in sheet.rows for cell in row):
            if isinstance(cell.value, str) and cell.value.startswith(("'=", "'+", "'-", "'@")):
                # Remove the leading apostrophe. The cell's `quotePrefix` flag, set below, marks it as text instead.
                cell.value = cell.value[1:]
                cell.data_type, cell.quotePrefix = "s", True
        for cell in sheet[1]:
            cell.font = Font(bold=True)
        for number, column in enumerate(zip(*grid, strict=True), 1):
            width = min(max(len(str(cell)) for cell in column) + 4, _WIDEST_COLUMN)
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.freeze_panes = "B2"
        sheet.auto_filter.ref = sheet.dimensions
    finish(book)
    _require_temporary_space(sheets.values())
    buffer = io.BytesIO()  # If saving to a file fails, openpyxl leaves that file open.
    book.save(buffer)
    path.write_bytes(buffer.getvalue())


def _require_temporary_space(grids: Iterable[Grid]) -> None:
    """Raise OSError unless the temporary folder has room for these sheets as XML.

    openpyxl writes each sheet to a temporary file, and prints tracebacks that cannot be caught if the disk fills up.
    """
    texts = (html.escape(str(cell)) for grid in grids for row in grid for cell in row)
    size = sum(_XML_BYTES_PER_CELL + len(text.encode()) for text in texts)
    with tempfile.TemporaryFile() as file:
        file.write(bytes(_XML_BYTES_FOR_HELP + size))
