"""The one reader of tables: CSV, TSV and xlsx, as people save them. What is ambiguous is refused by row and column."""

import difflib
import math
import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sim7c.content.faces import Face, parse_face
from sim7c.content.grids import UNSAVED_FORMULA, Grid, read_grids
from sim7c.errors import InputError, unknown

_YES = {"yes", "y", "x", "true", "on", "✓", "✔", "☑", "oui", "vrai", "ja", "wahr"}
_NO = {"no", "n", "false", "off", "☐", "non", "faux", "nein", "falsch"}
_NOTHING = {"", "-", "–", "—"}
_TOTALS = {"total", "totals", "sum", "subtotal", "grand total"}
_NUMBER = re.compile(r"[-+]?([0-9]+|[0-9]{1,3}( [0-9]{3})+)([.,][0-9]*)?([eE][-+]?[0-9]+)?")
_NEAR_SPELLING = 0.75


@dataclass(frozen=True)
class Row:
    """The cells of one row, by column name. A column that the table lacks reads as empty."""

    place: str  # as a message names it: "trek.csv: row 4"
    cells: Mapping[str, str]

    def fault(self, column: str, cause: str) -> InputError:
        """The error to raise about one cell."""
        return InputError(f'{self.place}, column "{column}": {cause}')

    def text(self, column: str) -> str:
        """The cell without stray spaces."""
        text = self.cells.get(column, "")
        if text == UNSAVED_FORMULA:
            raise self.fault(column, "a formula with no saved result (open the workbook and save it again)")
        return text

    def whole(self, column: str, low: int, high: int, *, default: int | None = None) -> int:
        """A whole number, which may be written `3.0` or `3,0`. Without a default it must be given."""
        text = self.text(column)
        if text in _NOTHING:
            if default is None:
                raise self.fault(column, "a number is missing")
            return default
        digits = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).removeprefix("'")
        if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", digits):
            raise self.fault(column, f'"{text}" may be a decimal or thousands (write it with digits alone)')
        match = _NUMBER.fullmatch(digits)
        number = float(match[0].replace(" ", "").replace(",", ".")) if match else math.nan
        if not (number.is_integer() and low <= number <= high):
            raise self.fault(column, f'must be a whole number from {low:,} to {high:,}, not "{text[:40]}"')
        return int(number)

    def is_word(self, column: str) -> bool:
        """Whether the cell is a yes or a no in words, for a column that also takes numbers."""
        return self._word(column) in _YES | _NO

    def yes(self, column: str) -> bool:
        """yes, x, true or 1; or no, false, 0 or nothing."""
        word = self._word(column)
        if word in _YES or re.fullmatch(r"1([.,]0{1,2})?", word):
            return True
        if word in _NO | _NOTHING or re.fullmatch(r"0([.,]0*)?", word):
            return False
        raise self.fault(column, f'must be yes, x, no or empty, not "{self.text(column)[:40]}"')

    def face(self, column: str) -> Face:
        """A card's face, in any letter case, with `*` or `★`."""
        text = self.text(column)
        try:
            return parse_face(text.removeprefix("'").replace(" ", ""))
        except InputError as error:
            raise self.fault(column, str(error)) from None

    def _word(self, column: str) -> str:
        return self.text(column).casefold().removesuffix("\ufe0f")


@dataclass(frozen=True)
class Table:
    """The rows under one header."""

    sheet: str  # empty for a text file
    columns: tuple[str, ...]  # the known ones that it has
    ignored: tuple[str, ...]  # the other headers, as written
    rows: tuple[Row, ...]


@lru_cache(maxsize=1024)
def column_name(header: str) -> str:
    """`Skill hand (cards):` as `skill_hand`."""
    words = re.sub(r"\([^()]*\)|\[[^][]*\]", " ", unicodedata.normalize("NFKC", header[:200]).casefold())
    return "_".join(re.findall(r"[^\W_]+", words))


def read_tables(path: str | os.PathLike[str], *, columns: Collection[str], required: Sequence[str]) -> list[Table]:
    """The table on each sheet that has a header with the `required` columns; an error if no sheet has."""
    return [_table(path, grid, columns, required) for grid in _grids_with_header(path, columns, required, None)]


def read_table(
    path: str | os.PathLike[str], *, columns: Collection[str], required: Sequence[str], sheet: str | None = None
) -> Table:
    """The file's one table. If a workbook has several, `sheet` must name one."""
    grids = _grids_with_header(path, columns, required, sheet)
    if len(grids) > 1:
        names = ", ".join(f'"{grid.name}"' for grid in grids)
        raise InputError(f"{path}: the sheets {names} each have such a table (choose one with --sheet)")
    return _table(path, grids[0], columns, required)


def _grids_with_header(
    path: str | os.PathLike[str], columns: Collection[str], required: Sequence[str], sheet: str | None
) -> list[Grid]:
    grids = read_grids(Path(path), lambda cells: len({column_name(cell) for cell in cells}.intersection(columns)))
    if sheet is not None:
        names = [grid.name for grid in grids if grid.name]
        grids = [grid for grid in grids if grid.name and grid.name.strip().casefold() == sheet.strip().casefold()]
        if not grids:
            raise InputError(f"{path}: {unknown('sheet', sheet, names)}")
    if not any(grid.lines for grid in grids):
        raise InputError(f"{path}: it is empty")
    found = [grid for grid in grids if _header_row(grid, columns, required)]
    if not found:
        needed = " and ".join(f'"{name}"' for name in required)
        raise InputError(f"{path}: no row is a header with {needed} (the columns are {', '.join(columns)})")
    return found


def _header_row(grid: Grid, columns: Collection[str], required: Sequence[str]) -> int:
    """The first row with the required columns, or 0. A title may be such a word too, so the next row may outdo it."""
    found, most = 0, 0
    for number, cells in grid.lines.items():
        known = {column_name(cell) for cell in cells}.intersection(columns)
        if known.issuperset(required) and len(known) > most:
            found, most = number, len(known)
        elif found:
            break
    return found


def _table(path: str | os.PathLike[str], grid: Grid, columns: Collection[str], required: Sequence[str]) -> Table:
    label = f'{path}: sheet "{grid.name}"' if grid.name else str(path)
    top = _header_row(grid, columns, required)
    header = grid.lines[top]
    names = [column_name(cell) for cell in header]
    _check_header(f"{label}: row {top}", header, columns)
    rows = []
    for number, cells in grid.lines.items():
        remark = cells[0].startswith("#") and len(cells) == 1
        if (
            number <= top
            or remark
            or all(column_name(a) == b for a, b in zip([*cells, ""], [*names, ""], strict=False))
        ):
            continue
        place = f"{label}: row {number}"
        if len(cells) > len(names):
            extra = next(index for index in range(len(names), len(cells)) if cells[index])
            hint = "name the column" if grid.name else "name the column, or put quotes round text with a comma in it"
            raise InputError(f'{place}, column {extra + 1}: "{cells[extra][:40]}" is under no header ({hint})')
        first = next(cell for cell in cells if cell or cell is cells[-1])
        if first.casefold().rstrip(": ") in _TOTALS:
            raise InputError(f'{place}: "{first}" looks like a sum of the rows above (delete the row, or rename it)')
        known = {name: cell for name, cell in zip(names, cells, strict=False) if name in columns}
        if any(known.values()):
            rows.append(Row(place, known))
    return Table(
        sheet=grid.name,
        columns=tuple(name for name in names if name in columns),
        ignored=tuple(
            text or f"column {index + 1}"
            for index, (text, name) in enumerate(zip(header, names, strict=True))
            if name not in columns
            and any(any(cells[index : index + 1]) for at, cells in grid.lines.items() if at > top)
        ),
        rows=tuple(rows),
    )


def _check_header(place: str, header: Sequence[str], columns: Collection[str]) -> None:
    """Columns of the user's own are welcome, but not one that may be a missing column misspelt."""
    names = [column_name(cell) for cell in header]
    absent = [name for name in columns if name not in names]
    for index, (text, name) in enumerate(zip(header, names, strict=True)):
        if name in columns:
            if name in names[:index]:
                raise InputError(f'{place}, column {index + 1}: "{name}" is there twice')
            continue
        near = difflib.get_close_matches(name, absent, n=1, cutoff=_NEAR_SPELLING)
        if near := near or [known for known in absent if known in name.split("_")]:
            raise InputError(f'{place}, column {index + 1}: unknown column "{text[:40]}" (did you mean "{near[0]}"?)')
