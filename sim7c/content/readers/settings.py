"""Reads a workbook's settings sheet. Each row sets a rule, or any other key of a scenario file by its dotted path."""

import re
import tomllib
from typing import Any

from sim7c.content import paths
from sim7c.content.language.header import Header
from sim7c.content.language.schema import Rules
from sim7c.content.paths import Keys
from sim7c.content.readers.cells import VALUE_TYPES, read_cell, read_text
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sizes import parse_within_limits
from sim7c.errors import InputError

COLUMNS = ("setting", "value")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]{1,17})?")


def is_setting(text: str) -> bool:
    """Return whether the text is the name of a rule, `include`, or a path into the rules, the modes or the deck."""
    return text in (*Rules.model_fields, "include") or re.fullmatch(r"(rules|modes|deck)\.\S+", text) is not None


def read_setting(row: SheetRow) -> tuple[tuple[str, ...], Any]:
    """Return the path and the value of the setting in one row. The value is None if its cell is empty.

    A rule may be named without the prefix `rules.`.
    """
    name = read_text(row, "setting")
    if not name:
        raise row.fault("setting", "the setting's name is missing")
    key = "_".join(name.lower().split())
    keys: tuple[str, ...] = ("rules", key) if key in Rules.model_fields else (key,)
    try:
        if "." in name:
            keys = paths.split(name)
    except InputError as error:
        raise row.fault("setting", str(error)) from None
    return keys, read_value(row, keys)


def read_value(row: SheetRow, keys: Keys) -> Any:
    """Read the `value` cell of the setting at the path `keys`.

    A value that starts with a bracket or a quote is read as TOML. Any other is read like a cell of a card sheet.
    """
    text, key = read_text(row, "value"), str(keys[-1])
    if text.startswith(("[", "{", '"')):
        try:
            return parse_within_limits(f"value = {text}", row.place)["value"]
        except tomllib.TOMLDecodeError:
            raise row.fault("value", f'cannot read "{text[:40]}": a bracket or a quote is out of place') from None
    if key in VALUE_TYPES and (len(keys) == 1 or keys[0] not in (*Header.model_fields, "agents", "deck")):
        return read_cell(row, key, column="value")
    if _DECIMAL.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
    return row.yes("value") if row.is_yes_or_no("value") else text or None
