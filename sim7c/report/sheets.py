"""Tables as CSV files that a spreadsheet opens safely."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sim7c.files import printable
from sim7c.outputs import Target, replacing, write_bytes

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def write_csv(table: "pd.DataFrame", path: Target) -> Path:
    """Write a table atomically, in UTF-8 with the byte-order mark that Excel needs. Returns where the file went."""
    return write_bytes(path, csv_bytes(table))


def write_archive(tables: "Mapping[str, pd.DataFrame]", path: Target, *, stand_ins: bool) -> Path:
    """Write a zip file with a CSV file for each table that has rows. Each says whether it rests on stand-ins."""
    with replacing(path) as output, zipfile.ZipFile(output.scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables.items():
            if len(table):
                archive.writestr(f"{name}.csv", csv_bytes(table.assign(rests_on_stand_ins=stand_ins)))
    return output.path


def csv_bytes(table: "pd.DataFrame") -> bytes:
    """Return the content of a CSV file that holds the table."""
    safe = table.astype(object).map(as_text).rename(columns=as_text)
    return printable(safe.to_csv(index=False, lineterminator="\n")).encode("utf-8-sig")
