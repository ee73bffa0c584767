"""Changes cells of an OpenDocument spreadsheet by editing its XML directly."""

import copy
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from lxml import etree

from sim7c.content.readers.formula_inputs import outdated_cells
from sim7c.content.readers.grids import CellAddress
from sim7c.content.readers.ods import (
    COLUMNS_REPEATED,
    OFFICE,
    ROWS_REPEATED,
    TABLE,
    TEXT,
    cell_runs,
    formulas_in,
    row_runs,
    table_elements,
)
from sim7c.content.readers.workbook_archives import ODS_CONTENT, parse_part
from sim7c.content.writers.text_runs import spread_over_runs

_VALUE_ATTRIBUTE = re.compile(r".*\}(value-type|currency|(\w+-)?value)")


def edited_ods_parts(
    archive: zipfile.ZipFile, values: Mapping[CellAddress, str | int], kept_formulas: Collection[CellAddress]
) -> dict[str, bytes]:
    """Return the new content of each file within an ods archive that the edits change.

    Args:
        archive: The workbook as it was saved.
        values: The new value of each cell to edit. An empty text clears the cell.
        kept_formulas: The formula cells that keep their saved results. All other formulas lose theirs.
    """
    root = parse_part(archive, ODS_CONTENT)
    for table in table_elements(root):
        sheet = table.get(f"{TABLE}name", "")
        for address, value in values.items():
            if address.sheet == sheet:
                _set_value(_single_cell(table, address), value)
        _drop_results(table, kept_formulas)
    return {ODS_CONTENT: etree.tostring(root, xml_declaration=True, encoding="UTF-8")}


def _drop_results(table: Any, kept_formulas: Collection[CellAddress]) -> None:
    """Remove the saved results of a sheet's formulas, except those of the kept formulas."""
    outdated = outdated_cells(formulas_in(table), kept_formulas)
    # Identical neighbouring rows or cells may share one XML element, so give each its own before clearing its value.
    for row, row_element in _separated(row_runs(table), outdated, ROWS_REPEATED):
        for _, cell in _separated(cell_runs(row_element), outdated[row], COLUMNS_REPEATED):
            _clear_value(cell)


def _single_cell(table: Any, address: CellAddress) -> Any:
    """Return an XML element that stands for this cell and no other. It is added if the sheet ends before the cell."""
    *_, (numbers, last) = row_runs(table)
    for _ in range(address.row - numbers[-1]):
        last.addnext(etree.Element(f"{TABLE}table-row"))
    ((_, row),) = _separated(row_runs(table), [address.row], ROWS_REPEATED)
    for _ in range(address.column - _last_column(row)):
        etree.SubElement(row, f"{TABLE}table-cell")
    ((_, cell),) = _separated(cell_runs(row), [address.column], COLUMNS_REPEATED)
    return cell


def _last_column(row: Any) -> int:
    return max((columns[-1] for columns, _ in cell_runs(row)), default=0)


def _separated(
    runs: Iterator[tuple[range, Any]], wanted: Collection[int], count_attribute: str
) -> list[tuple[int, Any]]:
    """Give each wanted row or cell an XML element of its own, and return the number and element of each.

    Args:
        runs: The elements of a sheet's rows or of a row's cells, each with the numbers that it stands for.
        wanted: The numbers of the rows or columns to separate.
        count_attribute: The XML attribute that says how many times an element is repeated.
    """
    pending, separated = sorted(wanted, reverse=True), []
    for numbers, element in list(runs):
        start = numbers.start
        while pending and pending[-1] in numbers:
            number = pending.pop()
            if number > start:
                element = _split(element, number - start, numbers.stop - number, count_attribute)
            separated.append((number, element))
            start = number + 1
            if start < numbers.stop:
                element = _split(element, 1, numbers.stop - start, count_attribute)
    return separated


def _split(element: Any, first_count: int, second_count: int, count_attribute: str) -> Any:
    """Split a repeated element into two with these repeat counts, and return the second."""
    second = copy.deepcopy(element)
    element.addnext(second)
    for part, count in ((element, first_count), (second, second_count)):
        part.attrib.pop(count_attribute, None)
        if count > 1:
            part.set(count_attribute, str(count))
    return second


def _clear_value(cell: Any) -> list[Any]:
    """Remove a cell's value and return its paragraphs. Its formula, formatting, comment and pictures are kept."""
    for name in [name for name in cell.attrib if _VALUE_ATTRIBUTE.fullmatch(name)]:
        del cell.attrib[name]
    paragraphs = list(cell.iterchildren(f"{TEXT}p"))
    for paragraph in paragraphs:
        cell.remove(paragraph)
    return paragraphs


def _set_value(cell: Any, value: str | int) -> None:
    """Replace a cell's value, and keep the formatting of the cell and of the words in it."""
    old_paragraphs = _clear_value(cell)
    if value == "":
        return
    cell.set(f"{OFFICE}value-type", "float" if isinstance(value, int) else "string")
    if isinstance(value, int):
        cell.set(f"{OFFICE}value", str(value))
    runs = [run for paragraph in old_paragraphs for run in [*_text_runs(paragraph, None), ("\n", None)]][:-1]
    runs = runs or [("", None)]
    pieces = spread_over_runs([text for text, _ in runs], str(value))
    paragraph = etree.SubElement(cell, f"{TEXT}p")
    for piece, (_, style) in zip(pieces, runs, strict=True):
        for index, line in enumerate(piece.split("\n")):
            if index:
                paragraph = etree.SubElement(cell, f"{TEXT}p")
            _append_text(paragraph, line, style)


def _text_runs(element: Any, style: str | None) -> Iterator[tuple[str, str | None]]:
    """Yield each stretch of text within an element, with the name of its character style, if it has one."""
    yield element.text or "", style
    for child in element:
        yield from _text_runs(child, child.get(f"{TEXT}style-name", style))
        yield child.tail or "", style


def _append_text(paragraph: Any, text: str, style: str | None) -> None:
    if text and style:
        etree.SubElement(paragraph, f"{TEXT}span", {f"{TEXT}style-name": style}).text = text
    elif len(paragraph):
        paragraph[-1].tail = (paragraph[-1].tail or "") + text
    else:
        paragraph.text = (paragraph.text or "") + text
