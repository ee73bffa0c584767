"""Finds the cells and names that a spreadsheet formula refers to. Formulas are never calculated.

When in doubt, we report more cells than the formula really uses, and never fewer.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import FORMULAE, column_index_from_string

from sim7c.content.readers.grids import CellRange, ExcelTable, Formula, RowAndColumn, SheetGrid

LAST_ROW, LAST_COLUMN = 2**31, 2**15  # Both lie beyond the edge of any sheet.

# The results of these functions depend on more than their arguments: on other cells, on outside data or on chance.
_UNTRACEABLE_FUNCTIONS = re.compile(
    "INDIRECT|OFFSET|CELL|INFO|RAND.*|NOW|TODAY|GETPIVOTDATA|CUBE.*|RTD|WEBSERVICE|STOCKHISTORY|IMPORT.*|COPILOT|PY"
)
# These built-in functions are missing from openpyxl's list. Excel saves its newer ones with the prefix `_xlfn.`.
_MORE_FUNCTIONS = re.compile(
    r"_XLFN\..*|COM\.MICROSOFT\..*|IFNA|IFS|XOR|SWITCH|CONCAT|TEXTJOIN|M(AX|IN)IFS|XLOOKUP|XMATCH|FILTER|SORT|UNIQUE"
)
# These spreadsheet functions enlarge the range in their third argument to the size of another argument, and so may read
# more cells than they name. Each is mapped to the index of that other argument.
_STRETCHING_FUNCTIONS = {"SUMIF": 0, "AVERAGEIF": 0, "LOOKUP": 1}

_SHEET_PREFIX = re.compile(r"(?:'((?:[^']|'')+)'|([^'!\[\]]+))!")
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)([0-9]{1,9}))?")
_TABLE_REFERENCE = re.compile(r"([^\[\]]*)(?:\[(.*)\])?", re.DOTALL)
_TABLE_SELECTOR = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)


class UntraceableFormulaError(Exception):
    """Raised when we cannot tell which cells a formula depends on."""


class NameReference(NamedTuple):
    """A use of a named range or named expression."""

    sheet: str  # The sheet on which the name is used.
    definition: str  # The formula that the name stands for.


class _ParsedFormula(NamedTuple):
    operands: list[str]
    other_functions: list[str]  # The functions called that are not built into spreadsheet programs.
    # Pairs of ranges in calls such as SUMIF, where the spreadsheet enlarges the second range to the size of the first.
    stretched: list[tuple[str, str]]


class ReferenceResolver:
    """Turns the references in a workbook's formulas into ranges of cells."""

    def __init__(self, grids: Sequence[SheetGrid]) -> None:
        self._grids = {grid.name.casefold(): grid for grid in grids}
        self._tables = {table.name: table for grid in grids for table in grid.excel_tables}

    def references(self, formula: Formula) -> Iterator[CellRange | NameReference]:
        """Yield the ranges and names that a formula uses directly.

        Raises:
            UntraceableFormulaError: If the formula may use any other cell.
        """
        parsed = _parse(formula.text)
        for operand in [*parsed.operands, *parsed.other_functions]:
            yield from self._resolve(operand, formula)
        for model, stretched in parsed.stretched:
            if self._size(model, formula) != self._size(stretched, formula):
                raise UntraceableFormulaError

    def _size(self, operand: str, formula: Formula) -> RowAndColumn:
        """Return the height and width, less one, of the single range that an operand refers to."""
        found = self._resolve(operand, formula)
        if found and isinstance(name := found[0], NameReference):
            found = self._resolve(name.definition, formula._replace(offset=None))
        if not found or not isinstance(cells := found[0], CellRange):
            raise UntraceableFormulaError
        return cells.bottom - cells.top, cells.right - cells.left

    def _resolve(self, operand: str, formula: Formula) -> list[CellRange | NameReference]:
        """Return what one operand refers to, such as `D2`, `Jan:Mar!A:A`, `costs` or `Actions[cost]`."""
        if operand.casefold().startswith("_xlpm."):  # This prefix marks a variable of LET or LAMBDA.
            return []
        prefix = _SHEET_PREFIX.match(operand)
        target = operand[prefix.end() :] if prefix else operand
        sheets = self._sheets(prefix[1].replace("''", "'") if prefix[1] else prefix[2]) if prefix else []
        sheets = sheets or [self._grids[formula.cells.sheet.casefold()]]
        # Look up a named range. A name defined for the sheet normally hides the same name defined for the workbook. If
        # this formula is itself the definition of a named range, either could be meant, so we return both.
        scopes = [names for names in sheets[0].defined_names.maps if target.casefold() in names]
        if scopes:
            in_reach = scopes if formula.offset is None else scopes[:1]
            return [NameReference(sheets[0].name, names[target.casefold()]) for names in in_reach]
        if edges := _edges(target, formula.offset):
            return [CellRange(grid.name, *edges) for grid in sheets]
        return [self._table_range(target, formula)]

    def _sheets(self, names: str) -> list[SheetGrid]:
        """Return the sheet with this name, or for `First:Last` all the sheets from the first to the last."""
        order = list(self._grids)
        try:
            ends = [order.index(name) for name in names.casefold().split(":")]
        except ValueError:
            raise UntraceableFormulaError from None
        return [self._grids[name] for name in order[min(ends) : max(ends) + 1]]

    def _table_range(self, reference: str, formula: Formula) -> CellRange:
        """Return the cells of a reference to an Excel table, such as `Actions[[#This Row],[cost]:[need]]`."""
        match = _TABLE_REFERENCE.fullmatch(reference)
        table = (self._tables.get(match[1].casefold()) if match[1] else self._table_around(formula)) if match else None
        if not match or not table:
            raise UntraceableFormulaError
        inside = (match[2] or "").casefold()
        selectors = _TABLE_SELECTOR.findall(inside.removeprefix("@")) or [inside.removeprefix("@")]
        names = [re.sub("'(.)", r"\1", selector) for selector in selectors if selector and selector[0] != "#"]
        cells = table.cells
        if names and all(name in table.columns for name in names):
            columns = [cells.left + table.columns.index(name) for name in names]
            cells = cells._replace(left=min(columns), right=max(columns))
        if (inside.startswith("@") or "#this row" in selectors) and formula.offset is not None:
            cells = cells._replace(top=formula.cells.top, bottom=formula.cells.bottom)
        return cells

    def _table_around(self, formula: Formula) -> ExcelTable | None:
        """Return the Excel table that contains the formula's cell, if there is one."""
        sheet, row, column, _, _ = formula.cells
        for table in self._grids[sheet.casefold()].excel_tables:
            if table.cells.top <= row <= table.cells.bottom and table.cells.left <= column <= table.cells.right:
                return table
        return None


@lru_cache(maxsize=1024)
def _parse(text: str) -> _ParsedFormula:
    """Return the operands and unknown functions of a formula that is written in Excel's syntax."""
    try:
        tokens = Tokenizer(f"={text}").items
    except (TokenizerError, IndexError):
        raise UntraceableFormulaError from None
    if not tokens:
        raise UntraceableFormulaError
    parsed = _ParsedFormula([], [], [])
    # The function calls whose closing bracket has not been reached yet, each as its name and the tokens of each
    # argument.
    open_calls: list[tuple[str, list[list[str]]]] = [("", [[]])]
    for token in tokens:
        arguments = open_calls[-1][1]
        if token.subtype == Token.OPEN:
            arguments[-1].append(token.value)
            name = token.value[:-1].upper().removeprefix("@")
            if _UNTRACEABLE_FUNCTIONS.fullmatch(name.rpartition(".")[2]) or ":" in name:
                raise UntraceableFormulaError
            if name and name not in FORMULAE and not _MORE_FUNCTIONS.fullmatch(name):
                parsed.other_functions.append(name)
            open_calls.append((name, [[]]))
        elif token.subtype == Token.CLOSE:
            name, _ = open_calls.pop()
            if name in _STRETCHING_FUNCTIONS and len(arguments) == 3 and not any("{" in part for part in arguments):
                parsed.stretched.append(("".join(arguments[_STRETCHING_FUNCTIONS[name]]), "".join(arguments[2])))
        elif token.value == ",":
            arguments.append([])
        elif token.type != Token.WSPACE:
            arguments[-1].append(token.value)
            if token.subtype == Token.RANGE and token.value.upper() not in ("TRUE", "FALSE"):
                parsed.operands.append(token.value.removeprefix("@"))
    return parsed


def _edges(reference: str, offset: RowAndColumn | None) -> tuple[int, int, int, int] | None:
    """Return the top, left, bottom and right of `D2`, `$D$2:E9`, `D:D` or `2:9`, or None for any other text.

    Rows and columns without a `$` are moved by `offset`. If that is None, they could be any row or column.
    """
    parts = reference.split(":")
    corners = [match for part in parts if part and (match := _CORNER.fullmatch(part))]
    if len(corners) != len(parts) or (len(corners) == 1 and not (corners[0][2] and corners[0][4])):
        return None
    rows: list[int] = []
    columns: list[int] = []
    for fixed_column, letters, fixed_row, digits in (corner.groups() for corner in corners):
        if not digits or not (fixed_row or offset):
            rows += [1, LAST_ROW]
        else:
            rows.append(int(digits) + (offset[0] if offset and not fixed_row else 0))
        if not letters or not (fixed_column or offset):
            columns += [1, LAST_COLUMN]
        else:
            columns.append(column_index_from_string(letters) + (offset[1] if offset and not fixed_column else 0))
    return min(rows), min(columns), max(rows), max(columns)
