"""Finds the tables in CSV, TSV, xlsx and ods files, allowing for the ways in which people lay them out.

Anything that could be misread raises InputError with its row and column. Anything else that we skip gets a note.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sim7c.content.readers.grids import UNCALCULATED, CellRange, SheetGrid
from sim7c.content.readers.headers import SheetLayout, column_name, header_row, read_header, require_no_renamed_column
from sim7c.content.readers.rows import RowLocation, SheetRow, is_error, is_unticked_box
from sim7c.content.readers.sheetfiles import read_grids
from sim7c.errors import InputError, unknown
from sim7c.notes import briefly

_TOTALS = {"total", "totals", "sum", "subtotal", "grand total"}
_NUMBER = re.compile(r"[-+\[]?[0-9][0-9\s.,;|/\]]*")


@dataclass(frozen=True)
class SheetTable:
    """The rows below one header row."""

    sheet: str  # The sheet's name, which is empty for a CSV file.
    kind: str  # The column by which this kind of table is recognised, such as "card" or "draw".
    rows: tuple[SheetRow, ...]
    read_cells: tuple[CellRange, ...]  # Each column that sim7c reads, from its header down to the end of the sheet.
    ignored_columns: tuple[str, ...]
    notes: tuple[str, ...]


class SheetTables(NamedTuple):
    """The tables of one file, and notes about the sheets, columns and rows that were ignored."""

    tables: list[SheetTable]
    notes: list[str]


def grids_of(path: str | os.PathLike[str], layout: SheetLayout) -> list[SheetGrid]:
    """Return the cells of every sheet in a file. The layout's column names help to find a CSV file's delimiter."""
    return read_grids(Path(path), lambda cells: len({column_name(cell) for cell in cells} & {*layout.columns}))


def without_own_sheets(grids: list[SheetGrid], own_sheets: Collection[str]) -> list[SheetGrid]:
    """Return the sheets whose names are not in `own_sheets`, the user's list of sheets to ignore."""
    own = set(map(_normalised, own_sheets))
    return [grid for grid in grids if not (grid.name and _normalised(grid.name) in own)]


def sheet_named(name: str, grids: list[SheetGrid], path: str | os.PathLike[str]) -> SheetGrid:
    """Return the sheet with this name, ignoring letter case and extra spaces. Raises InputError if there is none."""
    sheets = [grid for grid in grids if grid.name]
    for grid in sheets:
        if _normalised(grid.name) == _normalised(name):
            return grid
    raise InputError(f"{path}: {unknown('sheet', name, [grid.name for grid in sheets])}")


def _normalised(sheet_name: str) -> str:
    return " ".join(sheet_name.split()).casefold()


def first_table(grid: SheetGrid, layouts: Sequence[SheetLayout]) -> SheetTable | None:
    """Read a sheet as a table, using the first layout whose required columns it has. Return None if no layout fits."""
    return next((_read_table(grid, top, layout) for layout in layouts if (top := header_row(grid, layout))), None)


def tables_in(grids: list[SheetGrid], path: str | os.PathLike[str], layouts: Sequence[SheetLayout]) -> SheetTables:
    """Return the table on each sheet that fits one of the layouts. Raises InputError if no sheet does."""
    layout = layouts[0]
    if not any(grid.lines for grid in grids):
        exception = ", apart from the sheets in own_sheets" if layout.own_sheets else ""
        raise InputError(f"{path}: it is empty{exception}")
    required = " and ".join(f'"{name}"' for name in layout.required)
    tables, ignored_sheets = [], []
    for grid in grids:
        if table := first_table(grid, layouts):
            tables.append(table)
        elif grid.lines:
            ignored_sheets.append(f'"{grid.name}" (no column {required})')
    if not tables:
        raise InputError(f"{path}: no row is a header with {required} (the columns are {', '.join(layout.columns)})")
    ignored_columns = list(dict.fromkeys(column for table in tables for column in table.ignored_columns))
    notes = [
        ignored_note(str(path), noun, names)
        for noun, names in (("sheet", ignored_sheets), ("column", ignored_columns))
        if names
    ]
    return SheetTables(tables, notes + [note for table in tables for note in table.notes])


def ignored_note(place: str, noun: str, names: Sequence[str]) -> str:
    """Return a note such as `cards.csv: ignored the columns "art", "page"`. `noun` is given in the singular."""
    return f"{place}: ignored the {noun if len(names) == 1 else f'{noun}s'} {briefly(names)}"


def _read_table(grid: SheetGrid, top: int, layout: SheetLayout) -> SheetTable:
    """Read the table whose header is in row number `top`."""
    if grid.size_error:
        raise InputError(grid.size_error)
    header_cells = _visible_cells(grid.lines[top], ())
    header = read_header(f"{grid.label}: row {top}", header_cells, layout)
    columns = {name: index + 1 for index, name in header.known.items()}
    rows, values = [], defaultdict[int, list[str]](list)
    for number, line in grid.lines.items():
        cells = _visible_cells(line, header.known)
        if number <= top or _is_spare(cells) or _is_comment(cells) or _is_repeated_header(header_cells, cells):
            continue
        place = f"{grid.label}: row {number}"
        _require_ordinary_row(place, cells, len(grid.lines[top]), is_csv=not grid.name)
        for index, cell in enumerate(cells):
            if cell:
                values[index].append(cell)
        named_cells = {name: cells[index] for index, name in header.known.items() if index < len(cells)}
        if not _is_spare(list(named_cells.values())):
            rows.append(SheetRow(place, named_cells, RowLocation(grid, number, columns)))
    for index, cell in enumerate(grid.lines[top]):
        if cell == UNCALCULATED:
            header.unknown[index] = ""
    require_no_renamed_column(header, values, layout)
    ignored_columns = [
        f'"{" ".join(text.split())[:40]}"' if text else f"{index + 1} (no header)"
        for index, text in header.unknown.items()
        if text or index in values
    ]
    last_row = max([*grid.lines, *(row for row, _ in grid.formulas)])
    read_cells = [CellRange(grid.name, top, column, last_row, column) for column in columns.values()]
    notes = _check_rows_above_header(grid, top, header.known, values, layout)
    return SheetTable(grid.name, layout.required[0], tuple(rows), tuple(read_cells), tuple(ignored_columns), notes)


def _visible_cells(line: Sequence[str], read_columns: Collection[int]) -> list[str]:
    """Return a row up to its last filled cell. Outside `read_columns`, a formula without a result counts as empty."""
    cells = ["" if cell == UNCALCULATED and index not in read_columns else cell for index, cell in enumerate(line)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_spare(cells: Sequence[str]) -> bool:
    """Return whether a row holds nothing but empty cells and checkboxes that are not ticked."""
    return all(is_unticked_box(cell) for cell in cells if cell)


def _is_comment(cells: Sequence[str]) -> bool:
    """Return whether a row is a single cell that starts with `#`, or with the backticks around pasted Markdown."""
    return len(cells) == 1 and cells[0].startswith(("#", "```")) and not is_error(cells[0])


def _is_repeated_header(header: Sequence[str], cells: Sequence[str]) -> bool:
    pairs = zip([*cells, ""], [*header, ""], strict=False)
    return all(column_name(cell) == column_name(heading) for cell, heading in pairs)


def _is_total(text: str) -> bool:
    return text.casefold().rstrip(": ") in _TOTALS


def _require_ordinary_row(place: str, cells: Sequence[str], header_width: int, *, is_csv: bool) -> None:
    """Raise InputError for a row of totals, or for a row with a value to the right of the last header."""
    if len(cells) > header_width:
        index = next(index for index in range(header_width, len(cells)) if cells[index])
        advice = "name the column, or put quotes round text with a comma in it" if is_csv else "name the column"
        raise InputError(f'{place}, column {index + 1}: "{cells[index][:40]}" is under no header ({advice})')
    first = next(filter(None, cells))
    if _is_total(first):
        raise InputError(f'{place}: "{first}" looks like a sum of the rows above (delete the row, or rename it)')


def _check_rows_above_header(
    grid: SheetGrid, top: int, known: Mapping[int, str], values: Mapping[int, list[str]], layout: SheetLayout
) -> tuple[str, ...]:
    """Raise InputError if data lies above the header, as happens when the header is sorted along with the rows.

    Args:
        grid: The sheet.
        top: The number of the header row.
        known: The name of each column that sim7c reads, by its index.
        values: The non-empty cells below the header, for each column index.
        layout: The kind of table.

    Returns:
        A note about the other rows above the header that have several cells, if there are any.
    """
    numeric = {
        index
        for index, name in known.items()
        if name != "value" and values.get(index) and all(map(_NUMBER.fullmatch, values[index]))
    }
    seen_below = {index: set(values.get(index, ())) for index in known}
    touching_header = next(number for number in range(top, -1, -1) if number not in grid.lines) + 1
    ignored = []
    for number in (number for number in grid.lines if number < top):
        cells = _visible_cells(grid.lines[number], ())
        filled = {index: cell for index, cell in enumerate(cells) if cell and index in known}
        is_title = len(cells) == 1 and not cells[0].isdigit()
        if len(filled) < min(len(known), 2) or is_title or cells[0].startswith("#") or _is_spare(cells):
            continue
        first = next(iter(filled.values()))
        could_be_data = (
            {known[index] for index in filled}.issuperset(layout.required)
            and not (first.endswith(":") or _is_total(first))
            and all(_NUMBER.fullmatch(cell) for index, cell in filled.items() if index in numeric)
        )
        resembles_rows_below = (
            len(filled) == len(known)
            or not values
            or any(index in numeric or cell in seen_below[index] for index, cell in filled.items())
        )
        if could_be_data and resembles_rows_below and (number >= touching_header or len(filled) > 2):
            raise InputError(
                f"{grid.label}: row {number}: it looks like data, but it is above the header in row {top} "
                "(move the header to the top; or if this row is a title, start it with #)"
            )
        ignored.append(str(number))
    return (f"{ignored_note(grid.label, 'row', ignored)}, above the header in row {top}",) if ignored else ()
