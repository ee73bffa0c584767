"""Tables as CSV files that a spreadsheet opens safely."""

import os
from typing import TYPE_CHECKING

from sim7c.files import replacing

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def write_csv(table: "pd.DataFrame", path: str | os.PathLike[str], *, index: bool = False) -> None:
    """Write a table whole or not at all, in UTF-8 with the mark by which Excel knows it."""
    table = table.reset_index() if index else table
    safe = table.astype(object).map(as_text).rename(columns=as_text)
    with replacing(path) as scratch:
        safe.to_csv(scratch, index=False, encoding="utf-8-sig", lineterminator="\n")
