"""Changing cells of an Excel workbook within its XML.

Saving it with openpyxl would lose the result of every formula, and all that the library does not know, such as charts.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.xml.constants import SHEET_MAIN_NS

from sim7c.content.writers.formulas import Formulas, Place
from sim7c.global_state import ignoring_warnings

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_PARSER = etree.XMLParser(resolve_entities=False)


def edited_parts(
    data: bytes, values: Mapping[Place, str | int], outdated: Callable[[Formulas], set[Place]]
) -> dict[str, bytes]:
    """Return the parts of the archive that change. `outdated` says which formulas are to lose their saved results."""
    with ignoring_warnings():
        reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read()
        stale = outdated(dict(_formulas(reader.wb)))
    names = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    parts = {}
    for sheet in {place.sheet for place in (*values, *stale)}:
        parts[names[sheet]] = root = etree.fromstring(reader.archive.read(names[sheet]), _PARSER)
        rows = dict(_numbered(root.iter(f"{_MAIN}row"), int))
        for place in (place for place in values if place.sheet == sheet):
            _fill(_cell(rows[place.row], place), values[place])
        for cell in (_cell(rows[place.row], place) for place in stale if place.sheet == sheet):
            cell.attrib.pop("t", None)
            etree.strip_elements(cell, f"{_MAIN}v")
    if stale:  # Excel calculates a workbook anew if it cannot tell which version did so last
        book = parts[reader.parser.workbook_part_name] = etree.fromstring(
            reader.archive.read(reader.parser.workbook_part_name), _PARSER
        )
        for settings in book.iter(f"{_MAIN}calcPr"):
            settings.set("calcId", "0")
    return {name: etree.tostring(root, xml_declaration=True, encoding="UTF-8") for name, root in parts.items()}


def _formulas(book: Any) -> Iterator[tuple[Place, list[tuple[str, str]]]]:
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            text = getattr(cell.value, "text", cell.value)  # an array formula is an object
            yield Place(sheet.title, cell.row, cell.column), list(_ranges(str(text), sheet.title, book.defined_names))


def _ranges(formula: str, sheet: str, names: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    try:
        tokens = Tokenizer(formula).items
    except (TokenizerError, IndexError):
        return
    for text in (token.value for token in tokens if token.subtype == "RANGE"):
        if text in names:
            yield from _ranges(f"={names[text].value}", sheet, {})
        else:
            other, _, cells = text.rpartition("!")
            yield re.sub("^'|'$", "", other).replace("''", "'") or sheet, cells


def _numbered(elements: Any, read: Callable[[str], int]) -> Iterator[tuple[int, Any]]:
    """Yield rows or cells with their numbers. One that states none follows the one before."""
    number = 0
    for element in elements:
        number = read(element.get("r")) if element.get("r") else number + 1
        yield number, element


def _cell(row: Any, place: Place) -> Any:
    """Return a cell's element, which is made if the row has none."""
    cells = dict(_numbered(row.findall(f"{_MAIN}c"), lambda name: coordinate_to_tuple(name)[1]))
    if place.column not in cells:
        cells[place.column] = row.makeelement(f"{_MAIN}c", r=f"{get_column_letter(place.column)}{place.row}")
        row.insert(sorted(cells).index(place.column), cells[place.column])
        row.attrib.pop("spans", None)
    return cells[place.column]


def _fill(cell: Any, value: str | int) -> None:
    cell.attrib.pop("t", None)
    cell[:] = []
    if isinstance(value, int):
        etree.SubElement(cell, f"{_MAIN}v").text = str(value)
    elif value:
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t").text = value
