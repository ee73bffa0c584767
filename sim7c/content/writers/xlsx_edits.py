"""Changes cells of an Excel workbook by editing its XML directly.

Saving the workbook with openpyxl would lose every formula's result, and everything that it does not support, such as
charts. New elements take the namespace of their parent, so a Strict Open XML workbook stays in that format.
"""

import copy
import re
import zipfile
from collections.abc import Collection, Mapping
from typing import Any

from lxml import etree
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from sim7c.content.readers.formula_inputs import outdated_cells
from sim7c.content.readers.grids import CellAddress
from sim7c.content.readers.workbook_archives import parse_part
from sim7c.content.readers.xlsx import XlsxReader, cell_elements, formulas_in, row_elements, unescaped
from sim7c.content.writers.text_runs import spread_over_runs

_LOOKS_LIKE_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def edited_xlsx_parts(
    archive: zipfile.ZipFile,
    readable: zipfile.ZipFile,
    values: Mapping[CellAddress, str | int],
    kept_formulas: Collection[CellAddress],
) -> dict[str, bytes]:
    """Return the new content of each file within an xlsx archive that the edits change.

    Args:
        archive: The workbook as it was saved.
        readable: The same workbook, as `readable_archive` returns it.
        values: The new value of each cell to edit. An empty text clears the cell.
        kept_formulas: The formula cells that keep their saved results. All other formulas lose theirs.
    """
    reader = XlsxReader(readable)
    strings, changed, must_recalculate = reader.string_elements(), {}, False
    for sheet, part in reader.sheet_parts().items():
        root = parse_part(archive, part)
        rows = dict(row_elements(root))
        edits = {address: value for address, value in values.items() if address.sheet == sheet}
        for address, value in edits.items():
            if address.row not in rows:
                rows[address.row] = _add_row(root, rows, address.row)
            _set_value(_find_or_add_cell(rows[address.row], address), value, strings)
        if edits:
            _extend_dimension(root, edits)
        dropped = _drop_results(root, sheet, kept_formulas)
        must_recalculate |= dropped
        if edits or dropped:
            changed[part] = root
    if must_recalculate:
        workbook = changed[reader.parser.workbook_part_name] = parse_part(archive, reader.parser.workbook_part_name)
        # `calcId` is the version of Excel that last calculated the workbook. 0 makes Excel recalculate on opening it.
        for settings in workbook.iter("{*}calcPr"):
            settings.set("calcId", "0")
    return {part: etree.tostring(root, xml_declaration=True, encoding="UTF-8") for part, root in changed.items()}


def _drop_results(root: Any, sheet: str, kept_formulas: Collection[CellAddress]) -> bool:
    """Remove the saved results of a sheet's formulas, except the kept ones. Return whether any formula was affected."""
    outdated = outdated_cells(formulas_in(root, sheet), kept_formulas)
    for row, row_element in row_elements(root):
        for column, cell in cell_elements(row_element) if row in outdated else ():
            if column in outdated[row]:
                _clear_value(cell)
    return bool(outdated)


def _clear_value(cell: Any) -> None:
    """Remove a cell's value, and keep its formula and its formatting."""
    # Remove the XML attributes that give the value's type (`t`) and the details of an error value (`vm`).
    for attribute in ("t", "vm"):
        cell.attrib.pop(attribute, None)
    etree.strip_elements(cell, "{*}v", "{*}is")


def _add_row(root: Any, rows: Mapping[int, Any], number: int) -> Any:
    """Add an empty row with this number to a sheet, and return it. `rows` holds the existing rows by number."""
    above = rows[max(other for other in rows if other < number)]
    above.addnext(row := _add_child(root, "row"))
    row.set("r", str(number))
    return row


def _extend_dimension(root: Any, addresses: Collection[CellAddress]) -> None:
    """Make the range that a sheet says it uses cover these cells, because some programs read no further."""
    for dimension in root.iterfind("{*}dimension"):
        used = CellRange(dimension.get("ref"))
        rows, columns = max(address.row for address in addresses), max(address.column for address in addresses)
        if rows > used.max_row or columns > used.max_col:
            used.expand(down=max(rows - used.max_row, 0), right=max(columns - used.max_col, 0))
            dimension.set("ref", used.coord)


def _find_or_add_cell(row: Any, address: CellAddress) -> Any:
    """Return a cell's XML element. If the row has none, add one with the formatting that the empty cell showed."""
    cells = dict(cell_elements(row))
    if address.column not in cells:
        cell = cells[address.column] = _add_child(row, "c")
        cell.set("r", f"{get_column_letter(address.column)}{address.row}")
        row.insert(sorted(cells).index(address.column), cell)
        row.attrib.pop("spans", None)
        styles = [row.get("s")] if row.get("customFormat") in ("1", "true") else []
        styles += [
            columns.get("style")
            for columns in row.getroottree().iterfind("{*}cols/{*}col")
            if int(columns.get("min")) <= address.column <= int(columns.get("max"))
        ]
        if styles and styles[0]:
            cell.set("s", styles[0])
    return cells[address.column]


def _set_value(cell: Any, value: str | int, strings: list[Any]) -> None:
    """Replace a cell's value and keep its formatting. `strings` holds the elements of the workbook's shared texts."""
    is_shared = cell.get("t") == "s" and cell.findtext("{*}v")
    old_text = strings[int(cell.findtext("{*}v"))] if is_shared else cell.find("{*}is")
    runs = [] if old_text is None else [copy.deepcopy(run) for run in old_text.iterfind("{*}r")]
    _clear_value(cell)
    if value == "":
        return
    if isinstance(value, int) and not runs:
        _add_child(cell, "v").text = str(value)
        return
    cell.set("t", "inlineStr")
    text = _add_child(cell, "is")
    if not runs:
        _add_text(text, str(value))
        return
    pieces = spread_over_runs([unescaped(run.findtext("{*}t", "")) for run in runs], str(value))
    for run, piece in zip(runs, pieces, strict=True):
        etree.strip_elements(run, "{*}t")
        for element in run.iter(etree.Element):
            element.tag = _tag_like(cell, etree.QName(element).localname)
        if piece:
            text.append(run)
            _add_text(run, piece)


def _add_text(parent: Any, text: str) -> None:
    element = _add_child(parent, "t")
    element.text = _LOOKS_LIKE_ESCAPE.sub("_x005F_", text)  # `_x005F_` is the escape for an underscore.
    element.set(_XML_SPACE, "preserve")


def _add_child(parent: Any, name: str) -> Any:
    return etree.SubElement(parent, _tag_like(parent, name))


def _tag_like(element: Any, name: str) -> str:
    """Return the XML tag with this name in the namespace of `element`."""
    return str(etree.QName(etree.QName(element).namespace, name))
