"""Tables as CSV files that a spreadsheet opens safely."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sim7c.files import write_text

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def write_csv(table: "pd.DataFrame", path: str | os.PathLike[str]) -> Path:
    """Write a table atomically, in UTF-8 with the byte-order mark that Excel needs. Returns where the file went."""
    safe = table.astype(object).map(as_text).rename(columns=as_text)
    return write_text(path, "\ufeff" + safe.to_csv(index=False, lineterminator="\n"))
