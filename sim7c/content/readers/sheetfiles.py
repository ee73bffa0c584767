"""Opening a CSV, TSV, xlsx or ods file. Its content, not its name, tells which it is."""

import csv
import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from sim7c import files, limits
from sim7c.content.readers.grids import Grid, cell_text
from sim7c.errors import InputError
from sim7c.global_state import ignoring_warnings

_DELIMITERS = ",;\t|"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_LINES = 200
_FORMATS = "save it as .xlsx, .ods or .csv"


def read_grids(path: Path, header_score: Callable[[Sequence[str]], int]) -> list[Grid]:
    """Return every sheet. A text file is cut at the delimiter that gives the row with the best `header_score`."""
    data = files.read_bytes(path)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path}: an .xls or password-protected workbook cannot be read ({_FORMATS})")
    return _read_workbook(path, data) if data.startswith(_ZIP) else [_read_text(path, header_score)]


def _read_text(path: Path, header_score: Callable[[Sequence[str]], int]) -> Grid:
    text = files.read_text(path)
    sample = text.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]

    def fit(delimiter: str) -> int:
        return max(header_score(line.split(delimiter, limits.SHEET_COLUMNS)) for line in sample)

    grid = Grid(path, delimiter=max(_DELIMITERS, key=fit))
    reader = csv.reader(io.StringIO(text), delimiter=grid.delimiter, skipinitialspace=True)
    try:
        for row, values in enumerate(reader, 1):
            for column, value in enumerate(values, 1):
                if value and (cell := cell_text(value)):
                    grid.put(row, column, cell)
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None
    # An unclosed quote swallows the rows after it, which would leave a shorter table and no other sign.
    for row, cells in grid.lines.items() if text.count('"') % 2 else ():
        if "\n" in cells[-1]:
            raise InputError(f"{path}: row {row}: a quote is opened and never closed")
    return grid


def _read_workbook(path: Path, data: bytes) -> list[Grid]:
    try:
        # The libraries warn about styles and extensions, which are not read.
        with zipfile.ZipFile(io.BytesIO(data)) as archive, ignoring_warnings():
            _require_small(path, archive)
            if "content.xml" in archive.namelist():
                from sim7c.content.readers.ods import read_ods

                return read_ods(path, data)
            from sim7c.content.readers.xlsx import read_xlsx

            return read_xlsx(path, data)
    except (InputError, ImportError):
        raise
    except Exception:  # a damaged archive or XML part can fail in any way
        raise InputError(f"{path}: not a workbook that can be read ({_FORMATS})") from None


def _require_small(path: Path, archive: zipfile.ZipFile) -> None:
    """The time to read a workbook grows with its bytes and its XML elements, so both are limited before it is read."""
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes")
    elements = 0
    for part in archive.infolist():
        with archive.open(part) as file:
            xml = file.read(part.file_size)
        elements += xml.count(b"<") - xml.count(b"</")
    if elements > limits.WORKBOOK_ELEMENTS:
        raise InputError(f"{path}: more than the limit of {limits.WORKBOOK_ELEMENTS:,} XML elements")
