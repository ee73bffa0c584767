"""Tables as CSV files that a spreadsheet opens safely."""

import io
import zipfile
from collections.abc import Mapping
from typing import TYPE_CHECKING

from sim7c.files import printable

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: "pd.DataFrame") -> bytes:
    """Return the content of a CSV file that holds the table, in UTF-8 with the byte-order mark that Excel needs."""
    safe = table.astype(object).map(_marked_as_text).rename(columns=_marked_as_text)
    return printable(safe.to_csv(index=False, lineterminator="\n")).encode("utf-8-sig")


def archive_bytes(tables: "Mapping[str, pd.DataFrame]") -> bytes:
    """Return the content of a zip file with a CSV file for each table that has rows."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables.items():
            if len(table):
                archive.writestr(f"{name}.csv", csv_bytes(table))
    return content.getvalue()


def _marked_as_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
