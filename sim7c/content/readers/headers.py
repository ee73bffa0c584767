"""Finds a table's header row, and decides which of its columns sim7c reads and which it can safely ignore."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sim7c import limits
from sim7c.content.readers.grids import SheetGrid
from sim7c.errors import InputError

_MIN_SIMILARITY = 0.75  # A header that is at least this similar to a column's name is taken for a misspelling of it.
# Other words that people use for a column. They might mean something else, so we ask the user and do not guess.
_SYNONYMS = {
    "copies": ("qty", "quantity", "count", "amount"),
    "repeat": ("qty", "quantity", "count", "times"),
    "need": ("difficulty", "successes", "stars", "target", "threshold", "dc"),
    "cost": ("draw", "draws"),
    "success": ("reward", "rewards"),
    "failure": ("fail", "penalty"),
}
_SMALL_NUMBERS = re.compile(r"\[?[0-9]{1,2}(?:\+|[.,]0)?(?:[\s,;|/]+[0-9]{1,2}\+?){0,4}\]?")


class SheetLayout(NamedTuple):
    """The columns that one kind of table may have, and the columns and sheets that the user told us to ignore."""

    columns: Collection[str]
    required: Sequence[str]  # A row is the header only if it has all of these columns.
    own_columns: Collection[str] = ()
    own_sheets: Collection[str] = ()


class TableHeader(NamedTuple):
    """The header row of a table. Both dictionaries are keyed by the column's index, counted from 0."""

    place: str  # The row as error messages name it.
    known: dict[int, str]  # The standard name of each column that sim7c reads.
    unknown: dict[int, str]  # The header text of each column that is neither read nor listed in `own_columns`.
    missing: list[str]  # The columns that the table could have but does not.

    def unknown_column_error(self, index: int, meant: str) -> InputError:
        """Return the error for an unknown column that is probably the column `meant` under another name."""
        column = f'unknown column "{self.unknown[index][:40]}"' if self.unknown[index] else "a column with no header"
        return InputError(
            f'{self.place}, column {index + 1}: {column} (did you mean "{meant}"?); '
            "if it is your own, list its name in the scenario's own_columns"
        )


@lru_cache(maxsize=1024)
def column_name(header: str) -> str:
    """Return the standard spelling of a column header. For example, `Skill hand (cards):` becomes `skill_hand`."""
    return _snake_case(re.sub(r"\([^()]*\)|\[[^][]*\]", " ", unicodedata.normalize("NFKC", header[:200])))


def _snake_case(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text[:200]).casefold()))


def header_row(grid: SheetGrid, layout: SheetLayout) -> int:
    """Return the number of the first row that has the layout's required columns, or 0 if there is none.

    A title such as "Card" also looks like a header, so we prefer the next row if it has more of the layout's columns.
    """
    found, most_known = 0, 0
    for number, cells in grid.lines.items():
        known = {column_name(cell) for cell in cells}.intersection(layout.columns)
        if known.issuperset(layout.required) and len(known) > most_known:
            found, most_known = number, len(known)
        elif found:
            break
    return found


def read_header(place: str, cells: Sequence[str], layout: SheetLayout) -> TableHeader:
    """Sort a header row's cells into known and unknown columns. Raises InputError for a repeated or misspelt name."""
    own = {_snake_case(name) or name for name in layout.own_columns}.difference(layout.required)
    known: dict[int, str] = {}
    unknown = {}
    for index, text in enumerate(cells):
        name = column_name(text)
        if (_snake_case(text) or text) in own or name in own:
            continue
        if name in known.values():
            raise InputError(f'{place}, column {index + 1}: "{name}" is there twice')
        if name in layout.columns:
            known[index] = name
        else:
            unknown[index] = text
    missing = [name for name in layout.columns if name not in known.values() and name not in own]
    header = TableHeader(place, known, unknown, missing)
    for index, text in unknown.items():
        name = column_name(text)
        similar = difflib.get_close_matches(name, missing, n=1, cutoff=_MIN_SIMILARITY)
        if similar := similar or [column for column in missing if column in name.split("_")]:
            raise header.unknown_column_error(index, similar[0])
    return header


def require_no_renamed_column(header: TableHeader, values: Mapping[int, list[str]], layout: SheetLayout) -> None:
    """Raise InputError if an unknown column probably holds values that the table otherwise lacks.

    Ignoring such a column would give a wrong win rate, for example because every action would need 0 successes.

    Args:
        header: The table's header.
        values: The non-empty cells below the header, for each column index.
        layout: The kind of table.
    """
    present = set(header.known.values())
    has_actions = "action" in present or layout.required[0] in ("area", "draw")
    empty = [name for index, name in header.known.items() if not values.get(index)]
    for name in [*header.missing, *empty]:
        is_relevant = "kind" in present if name == "copies" else has_actions
        for index, text in header.unknown.items() if is_relevant else ():
            if values.get(index) and column_name(text) in _SYNONYMS.get(name, ()):
                raise header.unknown_column_error(index, name)
    for name in ("cost", "need") if has_actions else ():
        for index in header.unknown if name in header.missing else ():
            if _could_be_costs(values.get(index, []), is_first_column=index == 0):
                raise header.unknown_column_error(index, name)


def _could_be_costs(values: list[str], *, is_first_column: bool) -> bool:
    """Return whether a column could hold actions' costs or required successes, judging by the numbers in its cells.

    A column that simply numbers the rows does not count.
    """
    values = [text for text in values if text not in ("-", "–", "—")]
    if not values or not all(_SMALL_NUMBERS.fullmatch(text) for text in values):
        return False
    counts_rows = any(values == list(map(str, range(first, first + len(values)))) for first in (0, 1))
    if counts_rows and (is_first_column or len(values) > 3):
        return False
    return max(int(digits) for text in values for digits in re.findall("[0-9]+", text)) <= limits.COST
