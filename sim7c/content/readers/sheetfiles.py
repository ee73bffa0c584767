"""Opens a CSV, TSV, xlsx or ods file. We recognise the format by the file's content and not by its name."""

import csv
import io
from collections.abc import Callable, Sequence
from pathlib import Path

from sim7c import files, limits
from sim7c.content.readers.grids import SheetGrid, cell_text
from sim7c.content.readers.workbook_archives import ODS_CONTENT, ZIP_SIGNATURE, readable_archive
from sim7c.errors import InputError
from sim7c.global_state import ignoring_warnings

_DELIMITERS = ",;\t|"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_LINES_TO_SAMPLE = 200
_SAVE_AS = "save it as .xlsx, .ods or .csv"


def read_grids(path: Path, header_score: Callable[[Sequence[str]], int]) -> list[SheetGrid]:
    """Return the cells of every sheet in a file.

    Args:
        path: The file to read.
        header_score: Returns how much a row looks like the expected header. For a text file, we choose the delimiter
            that produces the row with the highest score.
    """
    data = files.read_bytes(path, limit=limits.WORKBOOK_BYTES_WITH_PICTURES)
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise InputError(f"{path}: an .xls or password-protected workbook cannot be read ({_SAVE_AS})")
    return _read_workbook(path, data) if data.startswith(ZIP_SIGNATURE) else [_read_csv(path, header_score)]


def _read_csv(path: Path, header_score: Callable[[Sequence[str]], int]) -> SheetGrid:
    text = files.read_text(path)
    sample = text.lstrip().split("\n", _LINES_TO_SAMPLE)[:_LINES_TO_SAMPLE]

    def best_score(delimiter: str) -> int:
        return max(header_score(line.split(delimiter, limits.SHEET_COLUMNS)) for line in sample)

    grid = SheetGrid(path, delimiter=max(_DELIMITERS, key=best_score))
    reader = csv.reader(io.StringIO(text), delimiter=grid.delimiter, skipinitialspace=True)
    try:
        for row, values in enumerate(reader, 1):
            for column, value in enumerate(values, 1):
                if value and (cell := cell_text(value)):
                    grid.put(row, column, cell)
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None
    # After a quote that is never closed, the csv module silently reads the rest of the file as one cell.
    if text.count('"') % 2:
        for row, cells in grid.lines.items():
            if "\n" in cells[-1]:
                raise InputError(f"{path}: row {row}: a quote is opened and never closed")
    return grid


def _read_workbook(path: Path, data: bytes) -> list[SheetGrid]:
    try:
        # The libraries warn about styles and extensions that they do not support. We do not use those.
        with ignoring_warnings(), readable_archive(path, data) as archive:
            if ODS_CONTENT in archive.namelist():
                from sim7c.content.readers.ods import read_ods

                return read_ods(path, archive)
            from sim7c.content.readers.xlsx import read_xlsx

            return read_xlsx(path, archive)
    except (InputError, ImportError):
        raise
    except Exception:  # A damaged archive or XML file can make the libraries raise almost any exception.
        raise InputError(f"{path}: not a workbook that can be read ({_SAVE_AS})") from None
