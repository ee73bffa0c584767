"""Changing cells of a CSV file or a workbook, with every other cell kept as it is."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import Any

import tomlkit

from sim7c import files, notes
from sim7c.content.readers.cells import SHAPES, as_text, written
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.writers.formats import require_storable
from sim7c.content.writers.formulas import Formulas, Place, dependents

Texts = Mapping[SheetCell, str | int]
_PHRASE_BREAKS = re.compile(r"(\s*[|\n]\s*)")


def cell_text_for(cell: SheetCell, key: str, value: Any) -> str | int:
    """Return what a cell must hold to give this value. A list of effects keeps the breaks between its phrases."""
    if value is None:
        return ""
    if isinstance(value, list | dict) and not value:
        return "-"
    parts = _PHRASE_BREAKS.split(cell.text.removeprefix("'"))
    if isinstance(value, list) and len(parts) == 2 * len(value) - 1 > 1 and not isinstance(value[0], int):
        parts[::2] = value
        return as_text("".join(parts))
    if isinstance(value, float):
        return str(value)
    return written(key, value) if key in SHAPES or not isinstance(value, list) else tomlkit.item(value).as_string()


def edited_sheets(source: Source, texts: Texts) -> bytes:
    """Return the file with these cells changed."""
    assert source.path
    data = files.read_bytes(source.path)
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return _edited_text(source, texts)
    for cell, text in texts.items():
        require_storable(f"{source.label}: {cell.name}", text)
    values = {
        Place(cell.sheet, cell.row, cell.column): re.sub("^'(?=[-=+@])", "", text) if isinstance(text, str) else text
        for cell, text in texts.items()
    }
    rows = [row for own in source.rows.values() for row in own]
    read = {Place(*cell[:3]): cell for row in rows for cell in map(row.cell, row.formulas)}

    def outdated(formulas: Formulas) -> set[Place]:
        """Return the formulas whose saved results must go. Those that are read keep theirs, so that the copy plays."""
        stale = dependents(formulas, values)
        if kept := [read[place].name for place in sorted(stale) if place in read]:
            notes.warn(
                f"{source.label}: an edited cell feeds the formula in {notes.briefly(kept)}. The copy plays with the "
                "result that was saved, and will play differently once a spreadsheet program has recalculated it"
            )
        return stale - read.keys()

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            from sim7c.content.writers.ods_edits import edited_parts
        else:
            from sim7c.content.writers.xlsx_edits import edited_parts
        parts, copy = edited_parts(data, values, outdated), io.BytesIO()
        with zipfile.ZipFile(copy, "w") as written_archive:
            for part in archive.infolist():
                written_archive.writestr(part, parts.get(part.filename) or archive.read(part.filename))
    return copy.getvalue()


def _edited_text(source: Source, texts: Texts) -> bytes:
    """Replace single fields. The `csv` module would write every other field and line end in its own way."""
    assert source.path
    text, encoding = files.read_as_saved(source.path)
    delimiter, start = next(iter(texts)).delimiter, len(text) - len(text.lstrip("\ufeff"))
    plain = rf"[^{re.escape(delimiter)}\r\n]*"
    field = re.compile(rf'( *)((?:"(?:[^"]|"")*")?{plain})({re.escape(delimiter)}|\r\n|\r|\n|\Z)')
    wanted = {(cell.row, cell.column): str(new) for cell, new in texts.items()}

    def quoted(new: str) -> str:
        return '"' + new.replace('"', '""') + '"' if re.search(rf'["\n{re.escape(delimiter)}]', new) else new

    pieces, row, column = [text[:start]], 1, 1
    for lead, old, end in field.findall(text, start):
        pieces += [lead, quoted(wanted.pop((row, column))) if (row, column) in wanted else old]
        if end != delimiter:  # the row may stop short of an empty cell
            last = max((at for line, at in wanted if line == row), default=0)
            pieces += [delimiter + quoted(wanted.pop((row, at), "")) for at in range(column + 1, last + 1)]
        pieces.append(end)
        row, column = (row, column + 1) if end == delimiter else (row + 1, 1)
    return "".join(pieces).encode(encoding, "replace")
