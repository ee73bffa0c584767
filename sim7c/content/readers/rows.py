"""One row of a table, whose cells are read as text, numbers, yes or no, and faces, as people type them."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sim7c.content.language.faces import Face, parse_face
from sim7c.content.readers.grids import UNCALCULATED, Grid
from sim7c.errors import InputError

RECALCULATE = "open the workbook, recalculate it and save it again"

_YES = {"yes", "y", "x", "true", "on", "✓", "✔", "☑", "oui", "vrai", "ja", "wahr"}
_NO = {"no", "n", "false", "off", "☐", "non", "faux", "nein", "falsch"}
_NOTHING = {"", "-", "–", "—"}
_NUMBER = re.compile(r"[-+]?([0-9]+|[0-9]{1,3}( [0-9]{3})+)([.,][0-9]*)?([eE][-+]?[0-9]+)?")
# A CSV file holds an error as it is shown, which depends on the spreadsheet's language.
_ERROR = re.compile(
    r"""\#[¡¿]?(
        REF | VALUE | NAME | NUM | NULL | DIV/0 | SPILL | CALC | FIELD | BLOCKED | CONNECT | BUSY | UNKNOWN | PYTHON
        | ERROR | BEZUG | WERT | ZAHL | ÜBERLAUF | VALEUR | NOM | NOMBRE | NUL | EPARS | VALOR | NULO | NOME | NÚM | RIF
        | VALORE | NULLO | VERW | WAARDE | NAAM | GETAL | DEEL/0 | LEEG | ADR | ARG | NAZWA | ССЫЛКА | ЗНАЧ | ИМЯ
    )\s?[!?] | \#(N/[ABD] | NV | Н/Д | GETTING_DATA) | (Err|Fehler)\s?:\s?[57][0-9]{2}""",  # noqa: RUF001
    re.VERBOSE,
)


def is_error(text: str) -> bool:
    """Whether the text is a spreadsheet's error value, such as `#REF!`."""
    return _ERROR.fullmatch(text) is not None


class SheetCell(NamedTuple):
    """Where a value stands in a sheet. Rows and columns are counted from 1."""

    sheet: str  # empty for a text file
    row: int
    column: int
    text: str
    obstacle: str  # why it cannot be edited, if it cannot
    delimiter: str  # of a text file

    @property
    def name(self) -> str:
        """As a spreadsheet program names it: `Actions!D29`."""
        high, low = divmod(self.column - 1, 26)
        return f"{self.sheet}{'!' if self.sheet else 'cell '}{chr(64 + high) * bool(high)}{chr(65 + low)}{self.row}"


class RowLocation(NamedTuple):
    """A row of a sheet, with the number of each column that is read."""

    grid: Grid
    number: int
    columns: Mapping[str, int]


@dataclass(frozen=True)
class SheetRow:
    """The cells of one row, by column name. A column that the table lacks reads as empty."""

    place: str  # as a message names it: "trek.csv: row 4"
    cells: Mapping[str, str]
    position: RowLocation | None = None

    @property
    def formulas(self) -> list[str]:
        """The columns whose cells hold formulas."""
        grid, number, columns = self.position or (None, 0, {})
        return [name for name, column in columns.items() if grid and (number, column) in grid.formulas]

    def cell(self, column: str) -> SheetCell:
        """Return where a column's cell stands. The table must have that column."""
        assert self.position
        grid, at = self.position.grid, (self.position.number, self.position.columns[column])
        obstacle = "holds a formula" if at in grid.formulas else "is merged with others" * (at in grid.merged)
        return SheetCell(grid.name, *at, self.cells.get(column, ""), obstacle, grid.delimiter)

    def fault(self, column: str, cause: str) -> InputError:
        """Return the error to raise about one cell."""
        return InputError(f'{self.place}, column "{column}": {cause}')

    def text(self, column: str) -> str:
        """Return the cell without stray spaces."""
        text = self.cells.get(column, "")
        if text == UNCALCULATED:
            raise self.fault(column, f"a formula with no saved result ({RECALCULATE})")
        if is_error(text):
            raise self.fault(column, f"the cell holds the error {text} (correct its formula)")
        return text

    def whole(self, column: str, low: int, high: int, *, default: int | None = None) -> int:
        """Return a whole number, which may be written `3.0` or `3,0`. Without a default it must be given."""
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
        """Read yes, x, true or 1 as True, and no, false, 0 or an empty cell as False."""
        word = self._word(column)
        if word in _YES or re.fullmatch(r"1([.,]0{1,2})?", word):
            return True
        if word in _NO | _NOTHING or re.fullmatch(r"0([.,]0*)?", word):
            return False
        raise self.fault(column, f'must be yes, x, no or empty, not "{self.text(column)[:40]}"')

    def face(self, column: str) -> Face:
        """Return a card's face, in any letter case, with `*` or `★`."""
        text = self.text(column)
        try:
            return parse_face(text.removeprefix("'").replace(" ", ""))
        except InputError as error:
            raise self.fault(column, str(error)) from None

    def _word(self, column: str) -> str:
        return self.text(column).casefold().removesuffix("\ufe0f")
