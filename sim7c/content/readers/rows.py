"""One row of a spreadsheet table, with methods that read its cells as text, numbers, yes or no, and card faces."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sim7c.content.language.faces import Face, parse_face
from sim7c.content.readers.grids import UNCALCULATED, CellAddress, RowAndColumn, SheetGrid
from sim7c.errors import InputError

DATE_ADVICE = "format the column as text, and type the value again"

# A CSV file holds a checkbox as the word for true or false in the language of the program that saved it.
_TICKED = {"true", "vrai", "wahr", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина", "☑"}
_UNTICKED = {"false", "faux", "falsch", "falso", "onwaar", "fałsz", "ложь", "☐"}
_YES = {"yes", "y", "x", "on", "✓", "✔", "oui", "ja", *_TICKED}
_NO = {"no", "n", "off", "non", "nein", *_UNTICKED}
_BLANK = {"", "-", "–", "—"}
_NUMBER = re.compile(r"[-+]?([0-9]+|[0-9]{1,3}( [0-9]{3})+)([.,][0-9]*)?([eE][-+]?[0-9]+)?")
# A CSV file holds a failed formula as the error code that was shown, in the language of the program that saved it.
_ERROR = re.compile(
    r"""\#[¡¿]?(
        REF | VALUE | NAME | NUM | NULL | DIV/0 | SPILL | CALC | FIELD | BLOCKED | CONNECT | BUSY | UNKNOWN | PYTHON
        | ERROR | BEZUG | WERT | ZAHL | ÜBERLAUF | VALEUR | NOM | NOMBRE | NUL | EPARS | VALOR | NULO | NOME | NÚM | RIF
        | VALORE | NULLO | VERW | WAARDE | NAAM | GETAL | DEEL/0 | LEEG | ADR | ARG | NAZWA | ССЫЛКА | ЗНАЧ | ИМЯ
    )\s?[!?] | \#(N/[ABD] | NV | Н/Д | GETTING_DATA) | (Err|Fehler)\s?:\s?[57][0-9]{2}""",  # noqa: RUF001
    re.VERBOSE,
)


def is_error(text: str) -> bool:
    """Return whether the text is a spreadsheet's error code, such as `#REF!`."""
    return _ERROR.fullmatch(text) is not None


def is_unticked_box(text: str) -> bool:
    """Return whether the text is what a spreadsheet saves for a checkbox that is not ticked, such as `FALSE`."""
    return text.casefold().removesuffix("\ufe0f") in _UNTICKED


class SheetCell(NamedTuple):
    """A cell from which a value was read, with what we need to know in order to edit it."""

    address: CellAddress
    text: str
    obstacle: str  # Why the cell cannot be overwritten, such as "holds a formula". It is empty if the cell can be.
    delimiter: str  # The character that separates fields, if the cell is in a CSV file.


class RowLocation(NamedTuple):
    """The sheet and row number of a row, and the column number for each header that sim7c reads."""

    grid: SheetGrid
    number: int
    columns: Mapping[str, int]

    def position(self, column: str) -> RowAndColumn:
        """Return the row and column numbers of the cell in the named column. The column is 0 if there is none."""
        return self.number, self.columns.get(column, 0)


@dataclass(frozen=True)
class SheetRow:
    """The cells of one row, by column name. A column that the table does not have is read as an empty cell."""

    place: str  # The row as error messages name it, such as "trek.csv: row 4".
    cells: Mapping[str, str]
    location: RowLocation | None = None  # This is None for a row that did not come from a file.

    def cell(self, column: str) -> SheetCell:
        """Return this row's cell in the named column. The row must come from a file that has this column."""
        assert self.location
        grid, position = self.location.grid, self.location.position(column)
        obstacle = ""
        if formula := grid.formulas.get(position):
            is_first = position == (formula.cells.top, formula.cells.left)
            obstacle = "holds a formula" if is_first or formula.offset is None else "is filled by an array formula"
        elif self.is_merged(column):
            obstacle = "is merged with other cells"
        return SheetCell(CellAddress(grid.name, *position), self.cells.get(column, ""), obstacle, grid.delimiter)

    def is_date(self, column: str) -> bool:
        """Return whether the workbook stores this row's cell in the named column as a date or a time."""
        return self.location is not None and self.location.position(column) in self.location.grid.dates

    def is_merged(self, column: str) -> bool:
        """Return whether this row's cell in the named column is merged with other cells."""
        return self.location is not None and self.location.position(column) in self.location.grid.merged

    def fault(self, column: str, cause: str) -> InputError:
        """Return an InputError that names this row, the column and the cause."""
        return InputError(f'{self.place}, column "{column}": {cause}')

    def text(self, column: str) -> str:
        """Return a cell's text. Raises InputError if the cell holds a date, an error or an uncalculated formula."""
        text = self.cells.get(column, "")
        if text == UNCALCULATED:
            raise self.fault(column, "a formula with no saved result (open the workbook, recalculate it and save it)")
        if is_error(text):
            raise self.fault(column, f"the cell holds the error {text} (correct its formula)")
        if self.is_date(column):
            cell = self.cell(column).address.name
            raise self.fault(column, f"the spreadsheet has turned {cell} into the date or time {text} ({DATE_ADVICE})")
        return text

    def whole(self, column: str, low: int, high: int, *, default: int | None = None) -> int:
        """Read a cell as a whole number from `low` to `high`. `3.0` and `3,0` count as 3.

        An empty cell gives `default`. If there is no default, an empty cell raises InputError.
        """
        text = self.text(column)
        if text in _BLANK:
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

    def is_yes_or_no(self, column: str) -> bool:
        """Return whether a cell holds a word for yes or no, as opposed to a number or other text."""
        return self._lower_case(column) in _YES | _NO

    def yes(self, column: str) -> bool:
        """Read yes, x, true or 1 as True, and no, false, 0 or an empty cell as False."""
        word = self._lower_case(column)
        if word in _YES or re.fullmatch(r"1([.,]0{1,2})?", word):
            return True
        if word in _NO | _BLANK or re.fullmatch(r"0([.,]0*)?", word):
            return False
        raise self.fault(column, f'must be yes, x, no or empty, not "{self.text(column)[:40]}"')

    def face(self, column: str) -> Face:
        """Read a cell as the success symbols of a card, such as `*L7`. Case is ignored, and `★` counts as `*`."""
        text = self.text(column)
        try:
            return parse_face(text.removeprefix("'").replace(" ", ""))
        except InputError as error:
            raise self.fault(column, str(error)) from None

    def _lower_case(self, column: str) -> str:
        """Return a cell's text in lower case, without the invisible character that may follow an emoji."""
        return self.text(column).casefold().removesuffix("\ufe0f")
