"""Finds the cells whose values reach the game through formulas.

sim7c reads the saved result of a formula and cannot recalculate it. If we edited a cell that such a formula uses, the
edited workbook would play differently as soon as a spreadsheet program recalculated it. So those cells are not edited.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sim7c.content.readers.grids import CellAddress, CellRange, Formula, SheetGrid


@dataclass(frozen=True)
class FormulaInputs:
    """The cells of one workbook that affect the game indirectly, because a formula in a game value uses them."""

    # Each key is a cell that sim7c reads and that a game value's formula depends on. It maps to that value's cell.
    used_by: Mapping[CellAddress, CellAddress] = field(default_factory=dict)
    # The cells of all the formulas that game values depend on. An edited copy of the workbook keeps their saved
    # results.
    formula_cells: frozenset[CellAddress] = frozenset()
    # The cell of a formula that a game value depends on and whose inputs we cannot find, if there is one. We must
    # assume that such a formula uses every cell.
    untraceable: CellAddress | None = None


class _RemainingCells:
    """A set of cells from which all those within a range can be removed quickly."""

    def __init__(self, cells: Iterable[CellAddress]) -> None:
        self._rows: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        self._columns: defaultdict[str, list[int]] = defaultdict(list)
        for sheet, row, column in cells:
            self._rows[sheet, column].append(row)
        for sheet, column in sorted(self._rows):
            self._rows[sheet, column].sort()
            self._columns[sheet].append(column)

    def take(self, cells: CellRange) -> Iterator[CellAddress]:
        """Remove and yield the cells that lie within a range."""
        columns = self._columns[cells.sheet]
        for column in columns[bisect_left(columns, cells.left) : bisect_right(columns, cells.right)]:
            rows = self._rows[cells.sheet, column]
            within = slice(bisect_left(rows, cells.top), bisect_right(rows, cells.bottom))
            yield from (CellAddress(cells.sheet, row, column) for row in rows[within])
            del rows[within]
            if not rows:
                columns.remove(column)


def trace_formula_inputs(grids: Sequence[SheetGrid], read_cells: Sequence[CellRange]) -> FormulaInputs:
    """Follow the references of every formula that sim7c reads. Each formula, name and cell is visited at most once.

    Args:
        grids: All the sheets of a workbook, in order.
        read_cells: The ranges from which sim7c reads values. Each is part of one column.
    """
    formulas = {CellAddress(grid.name, *cell): formula for grid in grids for cell, formula in grid.formulas.items()}
    unvisited = _RemainingCells(formulas)
    pending = [(formulas[cell], cell) for cells in read_cells for cell in unvisited.take(cells)]
    if not pending:
        return FormulaInputs()
    from sim7c.content.readers.formula_references import ReferenceResolver, UntraceableFormulaError

    filled_rows = {grid.name: grid.lines for grid in grids}
    unused = _RemainingCells(
        CellAddress(cells.sheet, row, cells.left) for cells in read_cells for row in filled_rows[cells.sheet]
    )
    resolver, visited = ReferenceResolver(grids), set[Formula]()
    used_by: dict[CellAddress, CellAddress] = {}
    while pending:
        formula, read_cell = pending.pop()
        if formula in visited:
            continue
        visited.add(formula)
        try:
            references = list(resolver.references(formula))
        except UntraceableFormulaError:
            return FormulaInputs(untraceable=read_cell)
        for reference in references:
            if isinstance(reference, CellRange):
                used_by |= dict.fromkeys(unused.take(reference), read_cell)
                pending += [(formulas[cell], read_cell) for cell in unvisited.take(reference)]
            else:
                # A named range's definition is not in any cell, so we give it a dummy location on the sheet that uses
                # the name.
                no_cell = CellRange(reference.sheet, 0, 0, 0, 0)
                pending.append((Formula(no_cell, reference.definition, offset=None), read_cell))
    return FormulaInputs(used_by, frozenset(cell for cell, formula in formulas.items() if formula in visited))


def outdated_cells(formulas: Iterable[Formula], kept_formulas: Collection[CellAddress]) -> dict[int, set[int]]:
    """Return the cells of a sheet whose saved formula results must be discarded after an edit.

    These are the cells of all the `formulas` except those in `kept_formulas`. The result maps each row number to a set
    of column numbers.
    """
    cells: dict[int, set[int]] = {}
    for (sheet, top, left, bottom, right), _, _ in formulas:
        if CellAddress(sheet, top, left) not in kept_formulas:
            for row in range(top, bottom + 1):
                cells.setdefault(row, set()).update(range(left, right + 1))
    return cells
