"""How each key of a card or an action is written in one cell of a spreadsheet, and read back."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from sim7c import limits
from sim7c.content.language.effects import card_number
from sim7c.content.language.header import Header
from sim7c.content.language.schema import Action, Area, Card, Character, Content, Curse, Mode, Rules
from sim7c.content.readers.rows import SheetRow
from sim7c.errors import InputError

_NONE = ("-", "–", "—", "none")
_NUMBERS = ("number", "companion", "events", "arrows", "start", "paranoid")
# Phrases hold commas, and those that run in order hold semicolons too.
_BREAKS = {"success": "[|\n]", "failure": "[|\n]", "on_reveal": "[|\n]", "setup": "[|\n]"}
_BREAKS |= {"effects": "[|\n;]", "checks": "[|\n;]"}
_PER_PLAYER = ("cost", "need", "items", "item_size", "skill_hand", "bonus_hand")
_PAIR = re.compile(r"(.+?)[\s=:]+((?:white )?[0-9]+)", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"[-=+@'#]|(sub|grand )?totals?:?$|sum:?$", re.IGNORECASE)


def _shapes(model: type[BaseModel]) -> dict[str, str]:
    properties = model.model_json_schema()["properties"]
    forms = {key: one.get("anyOf", [one])[0] for key, one in properties.items() if key != "actions"}
    forms = {key: form for key, form in forms.items() if "$ref" not in form}
    return {key: "choice" if "enum" in form else form.get("type", "string") for key, form in forms.items()}


CARD_KEYS, ACTION_KEYS = _shapes(Card), _shapes(Action)
"""Key = the JSON type of its value, or `choice`."""

CHARACTER_KEYS, AREA_KEYS, CURSE_KEYS = _shapes(Character), _shapes(Area), _shapes(Curse)

_SETTINGS = {key: shape for model in (Header, Content, Mode, Rules) for key, shape in _shapes(model).items()}
SHAPES: Mapping[str, str] = {
    **{key: shape for key, shape in _SETTINGS.items() if shape != "object" and key != "strain"},  # it may be negative
    **CHARACTER_KEYS | AREA_KEYS | CURSE_KEYS | CARD_KEYS | ACTION_KEYS,
}


def read_cell(row: SheetRow, key: str, *, column: str = "") -> Any:
    """Return the value as a TOML file would give it, or None if the cell gives none. By default `key` is its column."""
    column = column or key
    text, shape = read_text(row, column), SHAPES[key]
    if not text:
        return None
    if key == "face":
        return str(row.face(column))
    if shape == "boolean":
        return row.yes(column)
    if key in _PER_PLAYER:
        return 0 if text.lower() in _NONE else _per_player(row, column, text)
    if text.lower() in _NONE and key != "name":
        return {"array": [], "object": {}, "integer": 0}.get(shape)
    if shape == "integer":
        return row.whole(column, 0, limits.AMOUNT)
    try:
        return _collection(key, text) if shape in ("array", "object") else _word(key, text)
    except InputError as error:
        raise row.fault(column, str(error)) from None


def read_text(row: SheetRow, column: str) -> str:
    """Return the cell, less the apostrophe by which a spreadsheet marks text."""
    return row.text(column).removeprefix("'")


def read_id(row: SheetRow, column: str) -> str:
    """An ID of digits alone is a card number, which may have lost its zeros."""
    text = row.text(column)
    return text.zfill(3) if column == "card" and re.fullmatch("[0-9]+", text) else read_text(row, column)


def _per_player(row: SheetRow, key: str, text: str) -> int | list[int]:
    """Return one number, or a list such as `3, 4, 5, 6`. Two numbers with a bare comma between them are a decimal."""
    bracketed = text.startswith("[") and text.endswith("]")
    parts = re.split(r"\s*[,;|/]\s*|\s+", text[1:-1].strip() if bracketed else text, maxsplit=limits.PLAYERS)
    if not bracketed and (len(parts) == 1 or not text[0].isdigit() or re.fullmatch("[0-9]+,[0-9]*", text)):
        return row.whole(key, 0, limits.AMOUNT)
    if not all(re.fullmatch("[0-9]{1,7}", part) for part in parts):
        raise row.fault(
            key, f'must be a whole number, or one for each player count as in "3, 4, 5, 6", not "{text[:40]}"'
        )
    return [int(part) for part in parts]


def _word(key: str, text: str) -> str:
    if key in _NUMBERS:
        return card_number(re.sub(r"[.,]0$", "", text))
    return text.lower() if SHAPES[key] == "choice" else text


def _collection(key: str, text: str) -> list[str] | dict[str, str | int]:
    parts = [part.strip() for part in re.split(_BREAKS.get(key, "[|\n;,]"), text) if part.strip()]
    if SHAPES[key] == "array":
        return [_word(key, part) for part in parts]
    pairs: dict[str, str | int] = {}
    for part in parts:
        if len(part) > limits.PHRASE_LENGTH:
            raise InputError(f"longer than the limit of {limits.PHRASE_LENGTH} characters")
        match = _PAIR.fullmatch(part)
        if not match or not (key in _NUMBERS or match[2].isdigit()):
            example = "north 013, east 011" if key in _NUMBERS else "wood 1, stone 2"
            raise InputError(f'cannot read "{part[:40]}" (write names and numbers, as in "{example}")')
        name = match[1].lower() if key in _NUMBERS else match[1]
        if name in pairs:
            raise InputError(f'"{name}" is there twice')
        pairs[name] = card_number(match[2]) if key in _NUMBERS else int(match[2])
    return pairs


def written(key: str, value: Any) -> str | int:
    """Return the text of the cell that holds this value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return as_text(", ".join(f"{name} {number}" for name, number in value.items()))
    if isinstance(value, list):
        return as_text((" | " if key in _BREAKS else ", ").join(map(str, value)))
    return as_text(value) if isinstance(value, str) else int(value)


def as_text(text: str) -> str:
    """Text that would be read as a formula, a remark or a row of totals gets the apostrophe that marks it as text."""
    return f"'{text}" if _NOT_PLAIN.match(text) else text
