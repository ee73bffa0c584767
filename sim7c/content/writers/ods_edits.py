"""Changing cells of an OpenDocument spreadsheet."""

import io
import re
from collections.abc import Callable, Iterator, Mapping

from odfdo import Cell, Document, Table

from sim7c.content.readers.ods import cells_of
from sim7c.content.writers.formulas import Formulas, Place

_REFERENCE = re.compile(r"\[\$?('(?:[^']|'')*'|[^.'\]]*)\.([$A-Z0-9]+)(?::[^.\]]*\.([$A-Z0-9]+))?\]")


def edited_parts(
    data: bytes, values: Mapping[Place, str | int], outdated: Callable[[Formulas], set[Place]]
) -> dict[str, bytes]:
    """Return the parts of the archive that change. `outdated` says which formulas are to lose their saved results."""
    document = Document(io.BytesIO(data))
    tables = {table.name or "": table for table in document.body.tables}
    stale = outdated(dict(one for name, table in tables.items() for one in _formulas(name, table)))
    for place in (*values, *stale):
        table, at = tables[place.sheet], (place.column - 1, place.row - 1)
        old, value = table.get_cell(at, keep_repeated=False), values.get(place, "")
        new = Cell(None if value == "" else value, style=old.style, formula=old.formula)
        for remark in old.get_elements("office:annotation"):
            new.insert(remark, position=0)
        for name, setting in old.attributes.items():
            if name.startswith("table:") and "repeated" not in name:
                new.set_attribute(name, setting)
        table.set_cell(at, new)
    return {"content.xml": document.content.serialize()}


def _formulas(name: str, table: Table) -> Iterator[tuple[Place, list[tuple[str, str]]]]:
    for rows, columns, cell in cells_of(table):
        if cell.formula:
            read = [
                (re.sub("^'|'$", "", sheet).replace("''", "'") or name, f"{first}:{last or first}")
                for sheet, first, last in _REFERENCE.findall(cell.formula)
            ]
            yield Place(name, rows[0], columns[0]), read
