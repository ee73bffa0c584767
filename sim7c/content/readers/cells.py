"""Converts between the values of a scenario, such as a cost or a list of effects, and the text of single cells."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from sim7c import limits
from sim7c.content.language.effects import card_number
from sim7c.content.language.header import Header
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Action, Area, Card, Character, Content, Curse, Mode, Rules
from sim7c.content.readers.rows import DATE_ADVICE, SheetRow
from sim7c.errors import InputError

_WORDS_FOR_NONE = ("-", "–", "—", "none")
_CARD_NUMBER_KEYS = ("number", "companion", "events", "arrows", "start", "paranoid", "avoid")
# For each of these columns, the pattern that separates the entries of a list. A comma is never a separator, because an
# effect may contain one. A semicolon may also be part of an effect; `_lasting_effects` decides that for `effects`.
_SEPARATORS = dict.fromkeys(("success", "failure", "on_reveal", "setup", "effects"), "[|\n]") | {"checks": "[|\n;]"}
_NESTED_KEYS = ("actions", "ways")  # these hold tables of tables, which no cell can hold
_PER_PLAYER_KEYS = ("cost", "need", "items", "item_size", "skill_hand", "bonus_hand")
_NAME_AND_NUMBER = re.compile(r"(.+?)[\s=:]+((?:white )?[0-9]+)", re.IGNORECASE)
_NEEDS_APOSTROPHE = re.compile(r"[-=+@'#]|(sub|grand )?totals?:?$|sum:?$", re.IGNORECASE)
# `_DATE_OR_TIME` below uses these month names to recognise a date that a spreadsheet program wrote to a CSV file.
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE_OR_TIME = re.compile(
    rf"(\d\d?-{_MONTH}(-\d\d)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/(\d\d){{1,2}}|\d\d\.\d\d\.\d{{4}})"
    r"([ T]\d\d?:.*)?|\d\d?:\d\d:\d\d( [AP]M)?"
)


def _value_types(model: type[BaseModel]) -> dict[str, str]:
    """Return the JSON type, or "choice" for an enumeration, of each field of a model that fits into one cell."""
    properties = model.model_json_schema()["properties"]
    schemas = {key: schema.get("anyOf", [schema])[0] for key, schema in properties.items() if key not in _NESTED_KEYS}
    schemas = {key: schema for key, schema in schemas.items() if "$ref" not in schema}
    return {key: "choice" if "enum" in schema else schema.get("type", "string") for key, schema in schemas.items()}


CARD_KEYS, ACTION_KEYS = _value_types(Card), _value_types(Action)
CHARACTER_KEYS, AREA_KEYS, CURSE_KEYS = _value_types(Character), _value_types(Area), _value_types(Curse)

_SETTINGS = {key: kind for model in (Header, Content, Mode, Rules) for key, kind in _value_types(model).items()}
VALUE_TYPES: Mapping[str, str] = {
    # The rule `strain` (extra discards per 100 cards drawn) is left out, because it may be negative and `read_cell`
    # accepts no negative numbers.
    **{key: kind for key, kind in _SETTINGS.items() if kind != "object" and key != "strain"},
    **CHARACTER_KEYS | AREA_KEYS | CURSE_KEYS | CARD_KEYS | ACTION_KEYS,
}
"""The type of the value for every key that `read_cell` can read."""


def read_cell(row: SheetRow, key: str, *, column: str = "") -> Any:
    """Read a cell as the value of `key`, in the form that a TOML file would give. Return None for an empty cell.

    The cell is in the column named `key`, unless `column` names another.
    """
    column = column or key
    text, value_type = read_text(row, column), VALUE_TYPES[key]
    if not text:
        return None
    if key == "face":
        return str(row.face(column))
    if value_type == "boolean":
        return row.yes(column)
    if key in _PER_PLAYER_KEYS:
        return 0 if text.lower() in _WORDS_FOR_NONE else _read_per_player(row, column, text)
    if text.lower() in _WORDS_FOR_NONE and key != "name":
        return {"array": [], "object": {}, "integer": 0}.get(value_type)
    if value_type == "integer":
        return row.whole(column, 0, limits.AMOUNT)
    try:
        return _read_collection(key, text) if value_type in ("array", "object") else _read_word(key, text)
    except InputError as error:
        raise row.fault(column, str(error)) from None


def read_text(row: SheetRow, column: str) -> str:
    """Return a cell's text without the leading apostrophe that spreadsheets use to mark a cell as text."""
    return row.text(column).removeprefix("'")


def read_id(row: SheetRow, column: str) -> str:
    """Read a cell as an ID. A card ID of digits only is padded to three, because spreadsheets drop leading zeros."""
    text = row.text(column)
    if _DATE_OR_TIME.fullmatch(text):
        cause = f'"{text}" looks like an ID that a spreadsheet has turned into a date or time'
        raise row.fault(column, f"{cause} ({DATE_ADVICE}; or if this is the ID, put an apostrophe before it)")
    return text.zfill(3) if column == "card" and re.fullmatch("[0-9]+", text) else read_text(row, column)


def _read_per_player(row: SheetRow, key: str, text: str) -> int | list[int]:
    """Read one number, or one for each player count as in `3, 4, 5, 6`. `3,0` without a space is a decimal number."""
    bracketed = text.startswith("[") and text.endswith("]")
    parts = re.split(r"\s*[,;|/]\s*|\s+", text[1:-1].strip() if bracketed else text, maxsplit=limits.PLAYERS)
    if not bracketed and (len(parts) == 1 or not text[0].isdigit() or re.fullmatch("[0-9]+,[0-9]*", text)):
        return row.whole(key, 0, limits.AMOUNT)
    if not all(re.fullmatch("[0-9]{1,7}", part) for part in parts):
        raise row.fault(
            key, f'must be a whole number, or one for each player count as in "3, 4, 5, 6", not "{text[:40]}"'
        )
    return [int(part) for part in parts]


def _read_word(key: str, text: str) -> str:
    """Return a single text value in its standard spelling, such as `010` for the card number `10.0`."""
    if key in _CARD_NUMBER_KEYS or (key == "route" and re.fullmatch(r"[0-9]+(\.0)?", text)):
        return card_number(re.sub(r"[.,]0$", "", text))
    return text.lower() if VALUE_TYPES[key] == "choice" else text


def _read_collection(key: str, text: str) -> list[str] | dict[str, str | int]:
    """Read a list such as `wood, stone`, or names with numbers such as `north 013, east 011`."""
    parts = [part.strip() for part in re.split(_SEPARATORS.get(key, "[|\n;,]"), text) if part.strip()]
    if key == "effects":
        return [effect for part in parts for effect in _lasting_effects(part)]
    if VALUE_TYPES[key] == "array":
        return [_read_word(key, part) for part in parts]
    pairs: dict[str, str | int] = {}
    for part in parts:
        if len(part) > limits.PHRASE_LENGTH:
            raise InputError(f"longer than the limit of {limits.PHRASE_LENGTH} characters")
        match = _NAME_AND_NUMBER.fullmatch(part)
        if not match or not (key in _CARD_NUMBER_KEYS or match[2].isdigit()):
            example = "north 013, east 011" if key in _CARD_NUMBER_KEYS else "wood 1, stone 2"
            raise InputError(f'cannot read "{part[:40]}" (write names and numbers, as in "{example}")')
        name = match[1].lower() if key in _CARD_NUMBER_KEYS else match[1]
        if name in pairs:
            raise InputError(f'"{name}" is there twice')
        pairs[name] = card_number(match[2]) if key in _CARD_NUMBER_KEYS else int(match[2])
    return pairs


def _lasting_effects(text: str) -> list[str]:
    """Split a text into lasting effects at its semicolons, except where one continues an `after each` effect.

    `after each move: count tide; discard 1` is one effect, because `discard 1` could not stand alone.
    """
    effects: list[str] = []
    for part in filter(None, map(str.strip, text.split(";"))):
        previous = effects[-1] if effects else ""
        if len(previous) <= limits.PHRASE_LENGTH and "after each" in previous.lower() and not _is_lasting_effect(part):
            effects[-1] += f"; {part}"
        else:
            effects.append(part)
    return effects


def _is_lasting_effect(phrase: str) -> bool:
    try:
        parse_modifier(phrase)
    except InputError:
        return False
    return True


def written(key: str, value: Any) -> str | int:
    """Return what to write in a cell so that `read_cell` reads it as this value of `key`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return as_text(", ".join(f"{name} {number}" for name, number in value.items()))
    if isinstance(value, list):
        return as_text((" | " if key in _SEPARATORS else ", ").join(map(str, value)))
    return as_text(value) if isinstance(value, str) else int(value)


def as_text(text: str) -> str:
    """Put an apostrophe before text that would otherwise be read as a formula, a comment, a total or a date."""
    return f"'{text}" if _NEEDS_APOSTROPHE.match(text) or _DATE_OR_TIME.fullmatch(text) else text
