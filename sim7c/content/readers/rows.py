"""One row of a table, whose cells are read as text, numbers, yes or no, and faces, as people type them."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from sim7c.content.language.faces import Face, parse_face
from sim7c.content.readers.grids import UNCALCULATED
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


@dataclass(frozen=True)
class Row:
    """The cells of one row, by column name. A column that the table lacks reads as empty."""

    place: str  # as a message names it: "trek.csv: row 4"
    cells: Mapping[str, str]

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
