"""Changes single cells of a CSV file or a workbook, and leaves every other cell as it is."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from sim7c import files, limits
from sim7c.content.readers.cells import VALUE_TYPES, as_text, written
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.readers.workbook_archives import ODS_CONTENT, ZIP_SIGNATURE, read_part, readable_archive
from sim7c.content.writers.formats import require_storable
from sim7c.errors import InputError
from sim7c.global_state import ignoring_warnings

CellEdits = Mapping[SheetCell, str | int]
_EFFECT_SEPARATOR = re.compile(r"(\s*[|\n]\s*)")


def cell_text_for(cell: SheetCell, key: str, value: Any) -> str | int:
    """Return what to write in a cell so that it gives `value` for `key`.

    If the cell holds a list of effects, the bars or line breaks that the user put between them are kept.
    """
    if value is None:
        return ""
    if isinstance(value, list | dict) and not value:
        return "-"
    parts = _EFFECT_SEPARATOR.split(cell.text.removeprefix("'"))
    if isinstance(value, list) and len(parts) == 2 * len(value) - 1 > 1 and not isinstance(value[0], int):
        parts[::2] = value
        return as_text("".join(parts))
    if isinstance(value, float):
        return str(value)
    return written(key, value) if key in VALUE_TYPES or not isinstance(value, list) else tomlkit.item(value).as_string()


def edited_sheets(source: Source, edits: CellEdits) -> bytes:
    """Return the bytes of a CSV file or workbook with the edits made.

    In a workbook, the formulas that sim7c does not use lose their saved results, because the edits may have made those
    wrong. A spreadsheet program calculates them again when it opens the file.
    """
    assert source.path
    data = files.read_bytes(source.path, limit=limits.WORKBOOK_BYTES_WITH_PICTURES)
    if not data.startswith(ZIP_SIGNATURE):
        return _edited_csv(source.path, edits)
    for cell, value in edits.items():
        require_storable(f"{source.label}: {cell.address.name}", value)
    try:
        with ignoring_warnings():
            return _edited_workbook(source, data, edits)
    except (InputError, ImportError):
        raise
    except Exception:  # The libraries raise many kinds of exception for a damaged archive.
        raise InputError(f"{source.label}: cannot copy it: it is damaged, or it changed after it was read") from None


def _edited_workbook(source: Source, data: bytes, edits: CellEdits) -> bytes:
    # A workbook stores whether a cell is text, so it needs no apostrophe to keep text from being read as a formula.
    values = {
        cell.address: re.sub("^'(?=[-=+@])", "", value) if isinstance(value, str) else value
        for cell, value in edits.items()
    }
    kept_formulas, copy = source.formula_inputs.formula_cells, io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, readable_archive(Path(source.label), data) as readable:
        if ODS_CONTENT in archive.namelist():
            from sim7c.content.writers.ods_edits import edited_ods_parts

            changed = edited_ods_parts(archive, values, kept_formulas)
        else:
            from sim7c.content.writers.xlsx_edits import edited_xlsx_parts

            changed = edited_xlsx_parts(archive, readable, values, kept_formulas)
        with zipfile.ZipFile(copy, "w") as new_archive:
            for part in archive.infolist():
                new_archive.writestr(part, changed.get(part.filename) or read_part(archive, part))
    return copy.getvalue()


def _edited_csv(path: Path, edits: CellEdits) -> bytes:
    """Replace single fields of a CSV file. The `csv` module would also change other fields' quotes and line ends."""
    text, encoding = files.read_as_saved(path)
    delimiter, start = next(iter(edits)).delimiter, len(text) - len(text.lstrip("\ufeff"))
    unquoted = rf"[^{re.escape(delimiter)}\r\n]*"
    field = re.compile(rf'( *)((?:"(?:[^"]|"")*")?{unquoted})({re.escape(delimiter)}|\r\n|\r|\n|\Z)')
    pending = {(cell.address.row, cell.address.column): str(new) for cell, new in edits.items()}

    def quoted(new: str) -> str:
        return '"' + new.replace('"', '""') + '"' if re.search(rf'["\n{re.escape(delimiter)}]', new) else new

    pieces, row, column = [text[:start]], 1, 1
    for spaces, old, end in field.findall(text, start):
        pieces += [spaces, quoted(pending.pop((row, column))) if (row, column) in pending else old]
        if end != delimiter:
            # A row may end before the edited column, so we add the fields that are missing.
            last = max((edited_column for edited_row, edited_column in pending if edited_row == row), default=0)
            pieces += [delimiter + quoted(pending.pop((row, added), "")) for added in range(column + 1, last + 1)]
        pieces.append(end)
        row, column = (row, column + 1) if end == delimiter else (row + 1, 1)
    return "".join(pieces).encode(encoding, "replace")
