"""The one reader of tables: CSV, TSV, xlsx and ods, as people save them.

What is ambiguous is refused by row and column. What is not read is named in a note.
"""

import difflib
import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sim7c.content.readers.grids import UNCALCULATED, Grid
from sim7c.content.readers.rows import RECALCULATE, RowLocation, SheetRow, is_error
from sim7c.content.readers.sheetfiles import read_grids
from sim7c.errors import InputError, unknown
from sim7c.notes import briefly

_TOTALS = {"total", "totals", "sum", "subtotal", "grand total"}
_NEAR_SPELLING = 0.75
# Other words for a column. They are only suggested, since a column of that name may mean something else.
_SYNONYMS = {
    "copies": ("qty", "quantity", "count", "amount"),
    "repeat": ("qty", "quantity", "count", "times"),
    "need": ("difficulty", "successes", "stars"),
    "cost": ("draw",),
}


class SheetLayout(NamedTuple):
    """What a reader looks for, and what the user has declared as their own."""

    columns: Collection[str]
    required: Sequence[str]
    own_columns: Collection[str] = ()
    own_sheets: Collection[str] = ()


@dataclass(frozen=True)
class SheetTable:
    """The rows under one header."""

    sheet: str  # empty for a text file
    kind: str  # the first of its layout's required columns
    ignored: Mapping[str, str]  # each other header = the column that it may stand for, or ""
    rows: tuple[SheetRow, ...]
    notes: tuple[str, ...]  # about its rows and cells


class SheetTables(NamedTuple):
    """The tables of one file, and the notes on what else it holds."""

    tables: list[SheetTable]
    notes: list[str]


@lru_cache(maxsize=1024)
def column_name(header: str) -> str:
    """`Skill hand (cards):` as `skill_hand`."""
    return _words(re.sub(r"\([^()]*\)|\[[^][]*\]", " ", unicodedata.normalize("NFKC", header[:200])))


def _words(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text[:200]).casefold()))


def read_tables(path: str | os.PathLike[str], layout: SheetLayout, *, sheet: str | None = None) -> SheetTables:
    """The table on each visible sheet that has the required columns, or on the one named; an error if there is none."""
    return tables_in(grids_of(path, layout), path, layout, sheet=sheet)


def grids_of(path: str | os.PathLike[str], layout: SheetLayout) -> list[Grid]:
    """Return every sheet of a file."""
    return read_grids(Path(path), lambda cells: len({column_name(cell) for cell in cells} & {*layout.columns}))


def first_table(grid: Grid, layouts: Sequence[SheetLayout]) -> SheetTable | None:
    """Return a sheet's table under the first of these layouts whose required columns it has."""
    return next((_table(grid, top, layout) for layout in layouts if (top := header_row(grid, layout))), None)


def tables_in(
    grids: list[Grid], path: str | os.PathLike[str], layout: SheetLayout, *others: SheetLayout, sheet: str | None = None
) -> SheetTables:
    """As `read_tables`, for sheets that have been read. One that does not suit `layout` may suit one of `others`."""
    if sheet is None:
        grids = not_own(grids, layout.own_sheets)
    else:
        visible = [grid for grid in grids if grid.name and not grid.hidden]
        grids = [grid for grid in visible if _plain(grid.name) == _plain(sheet)]
        if not grids:
            raise InputError(f"{path}: {unknown('sheet', sheet, [grid.name for grid in visible])}")
    if not any(grid.lines for grid in grids):
        but = ", but for hidden sheets and own_sheets" * (bool(layout.own_sheets) or any(one.hidden for one in grids))
        raise InputError(f"{path}: it is empty{but}")
    needed = " and ".join(f'"{name}"' for name in layout.required)
    tables, skipped = [], []
    for grid in grids:
        if table := first_table(grid, [layout, *others]):
            tables.append(table)
        elif grid.hidden or grid.lines:
            skipped.append(f'"{grid.name}" ({"hidden" if grid.hidden else f"no column {needed}"})')
    if not tables:
        raise InputError(f"{path}: no row is a header with {needed} (the columns are {', '.join(layout.columns)})")
    columns = {header: meant for table in tables for header, meant in table.ignored.items()}
    named = [header + f' (did you mean "{meant}"?)' * bool(meant) for header, meant in columns.items()]
    notes = [
        f"{path}: ignored the {kind}{'s' * (len(names) > 1)} {briefly(names)}"
        for kind, names in (("sheet", skipped), ("column", named))
        if names
    ]
    return SheetTables(tables, notes + [note for table in tables for note in table.notes])


def not_own(grids: list[Grid], own_sheets: Collection[str]) -> list[Grid]:
    """Return the sheets that the user has not declared as their own."""
    own = set(map(_plain, own_sheets))
    return [grid for grid in grids if not (grid.name and _plain(grid.name) in own)]


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()


def header_row(grid: Grid, layout: SheetLayout) -> int:
    """The first row with the required columns, or 0. A title may be such a word too, so the next row may outdo it."""
    found, most = 0, 0
    for number, cells in grid.lines.items():
        known = {column_name(cell) for cell in cells}.intersection(layout.columns)
        if known.issuperset(layout.required) and len(known) > most:
            found, most = number, len(known)
        elif found:
            break
    return found


def _table(grid: Grid, top: int, layout: SheetLayout) -> SheetTable:
    header = grid.lines[top]
    known, others = _read_header(f"{grid.label}: row {top}", header, layout)
    rows, used, columns = [], set[int](), {name: index + 1 for index, name in known.items()}
    for number, cells in grid.lines.items():
        if number <= top or _is_remark(cells) or _repeats(header, cells):
            continue
        place = f"{grid.label}: row {number}"
        if len(cells) > len(header):
            extra = next(index for index in range(len(header), len(cells)) if cells[index])
            hint = "name the column" if grid.name else "name the column, or put quotes round text with a comma in it"
            shown = "a formula" if cells[extra] == UNCALCULATED else f'"{cells[extra][:40]}"'
            raise InputError(f"{place}, column {extra + 1}: {shown} is under no header ({hint})")
        first = next(filter(None, cells))
        if first.casefold().rstrip(": ") in _TOTALS:
            raise InputError(f'{place}: "{first}" looks like a sum of the rows above (delete the row, or rename it)')
        used.update(index for index, cell in enumerate(cells) if cell)
        read = {name: cells[index] for index, name in known.items() if index < len(cells)}
        if any(read.values()):
            rows.append(SheetRow(place, read, RowLocation(grid, number, columns)))
    ignored = {_shown(header[index], index): meant for index, meant in others.items() if header[index] or index in used}
    return SheetTable(grid.name, layout.required[0], ignored, tuple(rows), tuple(_doubts(grid, top, known)))


def _is_remark(cells: Sequence[str]) -> bool:
    """Whether it is a lone cell that starts with `#`, or the fence around a table that was pasted from a page."""
    return len(cells) == 1 and cells[0].startswith(("#", "```")) and not is_error(cells[0])


def _repeats(header: Sequence[str], cells: Sequence[str]) -> bool:
    return all(column_name(a) == column_name(b) for a, b in zip([*cells, ""], [*header, ""], strict=False))


def _shown(header: str, index: int) -> str:
    return f"{index + 1} (no header)" if header in ("", UNCALCULATED) else f'"{" ".join(header.split())[:40]}"'


def _read_header(place: str, header: Sequence[str], layout: SheetLayout) -> tuple[dict[int, str], dict[int, str]]:
    """Return the columns to read, and the unknown ones with a guess at what each means, both by index.

    A column that may be a missing one misspelt is refused.
    """
    own = {_words(name) or name for name in layout.own_columns}.difference(layout.required)
    known: dict[int, str] = {}
    others = []
    for index, text in enumerate(header):
        name = column_name(text)
        if (_words(text) or text) in own or name in own:
            continue
        if name in known.values():
            raise InputError(f'{place}, column {index + 1}: "{name}" is there twice')
        if name in layout.columns:
            known[index] = name
        else:
            others.append(index)
    absent = [name for name in layout.columns if name not in known.values() and name not in own]
    meant = {}
    for index in others:
        name = column_name(header[index])
        near = difflib.get_close_matches(name, absent, n=1, cutoff=_NEAR_SPELLING)
        if near := near or [one for one in absent if one in name.split("_")]:
            raise InputError(
                f'{place}, column {index + 1}: unknown column "{header[index][:40]}" (did you mean "{near[0]}"?); '
                "if it is your own, list it in the scenario's own_columns"
            )
        meant[index] = next((one for one in absent if name in _SYNONYMS.get(one, ())), "")
    return known, meant


def _doubts(grid: Grid, top: int, known: Mapping[int, str]) -> Iterator[str]:
    """Yield notes on data above the header, as after sorting, and on formula results that may be stale."""
    above = [
        str(number)
        for number, cells in grid.lines.items()
        if number < top
        and not cells[0].startswith("#")
        and sum(index in known for index, cell in enumerate(cells) if cell) >= min(len(known), 2)
        and (len(cells) > 1 or cells[0].isdigit())
    ]
    if above:
        yield f"{grid.label}: ignored the row{'s' * (len(above) > 1)} {briefly(above)}, above the header in row {top}"
    zeros = [(row, known[column - 1]) for row, column in sorted(grid.doubtful) if row > top and column - 1 in known]
    if zeros:
        more = f" (and {len(zeros) - 1:,} more)" * (len(zeros) > 1)
        yield (
            f'{grid.label}: row {zeros[0][0]}, column "{zeros[0][1]}"{more}: '
            f"a formula is read as 0, but may never have been calculated ({RECALCULATE})"
        )
