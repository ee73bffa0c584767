"""Reading an OpenDocument spreadsheet, as LibreOffice saves it."""

import io
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby, product
from pathlib import Path

from odfdo import Cell, Document, Element, Table

from sim7c import limits
from sim7c.content.readers.grids import UNCALCULATED, Grid, cell_text, require_few_sheets
from sim7c.errors import InputError

_ROWS = "descendant::table:table-row"  # also those within groups and print headers
_CELLS = "table:table-cell|table:covered-table-cell"
_ADDED_SPACES = "descendant::text:s/@text:c"


def read_ods(path: Path, data: bytes) -> list[Grid]:
    """Read every sheet. A damaged workbook may raise any exception."""
    document = Document(io.BytesIO(data))
    if document.get_type() not in ("spreadsheet", "spreadsheet-template"):
        raise ValueError("it is another kind of document")
    if sum(abs(int(str(count))) for count in document.body.xpath(_ADDED_SPACES)) > limits.WORKBOOK_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes")
    require_few_sheets(path, len(document.body.xpath("table:table/@table:name")))
    grids: list[Grid] = []
    for table in document.body.tables:
        room = grids[-1].room if grids else limits.VALUES
        grids.append(Grid(path, table.name or "", hidden=_is_hidden(document, table), room=room))
        if not grids[-1].hidden:
            _read_table(table, grids[-1])
    return grids


def _is_hidden(document: Document, table: Table) -> bool:
    """Whether a sheet is hidden. `Document.get_table_displayed` would need styles.xml, which a file may lack."""
    style = document.content.get_style("table", table.style) if table.style else None
    return style is not None and (style.get_properties() or {}).get("table:display") in ("false", False)


def _read_table(table: Element, grid: Grid) -> None:
    if table.get_element(f"{_ROWS}[*/@office:value or */text:p/text()][{limits.SHEET_ROWS + 1}]") is not None:
        raise grid.too_long()  # before odfdo makes an object of every row
    merged = []
    for rows, own in groupby(cells_of(table), key=lambda found: found[0]):
        filled = []
        for _, columns, cell in own:
            if cell.formula:
                grid.formulas.add((rows[0], columns[0]))
            if text := _text(cell):
                filled += [(column, text) for column in columns[: limits.SHEET_COLUMNS + 1]]
                if (height := cell.span_area()[1]) > 1:
                    merged.append((columns[0], rows[0], rows[0] + height - 1))
                if columns[-1] > limits.SHEET_COLUMNS:  # the grid refuses it
                    grid.put(rows[0], columns[-1], text)
        for number, (column, text) in product(rows[: limits.SHEET_ROWS + 1] if filled else (), filled):
            grid.put(number, column, text)
    grid.fill_merged(merged)


def cells_of(table: Element) -> Iterator[tuple[range, range, Cell]]:
    """Yield each cell that no other covers, with the rows and the columns that it stands for."""
    for rows, row in _positions(table.get_elements(_ROWS), "table:number-rows-repeated"):
        for columns, cell in _positions(row.get_elements(_CELLS), "table:number-columns-repeated"):
            if isinstance(cell, Cell) and cell.tag == "table:table-cell":
                yield rows, columns, cell


def _positions(elements: list[Element], repeats: str) -> Iterator[tuple[range, Element]]:
    """Each element with the rows or columns that it stands for. A run of equal ones is stored once, with a count."""
    start = 1
    for element in elements:
        end = start + max(element.get_attribute_integer(repeats) or 1, 1)
        yield range(start, end), element
        start = end


def _text(cell: Cell) -> str:
    """Return the cell's value. An error has none, and is known by the text shown, such as `#REF!`."""
    value = None if cell.get_attribute("calcext:value-type") == "error" else cell.value
    if value is None or value == "":
        paragraphs = cell.get_elements("text:p")
        if cell.formula and value is None and not paragraphs:
            return UNCALCULATED
        value = "\n".join(paragraph.inner_text for paragraph in paragraphs)
    return cell_text(float(value) if isinstance(value, Decimal) else value)
