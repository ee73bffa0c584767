"""The sheet of a workbook whose rows each give one setting: a rule, or any other key of a scenario file by its path."""

import re
import tomllib
from typing import Any

from sim7c.content import paths
from sim7c.content.language.header import Header
from sim7c.content.language.schema import Rules
from sim7c.content.paths import Keys
from sim7c.content.readers.cells import SHAPES, read_cell, read_text
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sizes import parse_within_limits
from sim7c.errors import InputError

COLUMNS = ("setting", "value")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]{1,17})?")


def read_setting(row: SheetRow) -> tuple[tuple[str, ...], Any]:
    """Return a row's path and its value, which is None if the cell is empty. A rule may be named without `rules.`."""
    name = read_text(row, "setting")
    if not name:
        raise row.fault("setting", "the setting's name is missing")
    bare = "_".join(name.lower().split())
    try:
        keys = ("rules", bare) if bare in Rules.model_fields else (bare,) if "." not in name else paths.split(name)
    except InputError as error:
        raise row.fault("setting", str(error)) from None
    return keys, read_value(row, keys)


def read_value(row: SheetRow, keys: Keys) -> Any:
    """Read a value as its own column would hold it; or as TOML writes it, if it starts with a bracket or a quote."""
    text, key = read_text(row, "value"), str(keys[-1])
    if text.startswith(("[", "{", '"')):
        try:
            return parse_within_limits(f"value = {text}", row.place)["value"]
        except tomllib.TOMLDecodeError:
            raise row.fault("value", f'cannot read "{text[:40]}": a bracket or a quote is out of place') from None
    if key in SHAPES and (len(keys) == 1 or keys[0] not in (*Header.model_fields, "agents", "deck")):
        return read_cell(row, key, column="value")
    if _DECIMAL.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
    return row.yes("value") if row.is_word("value") else text or None
