"""Which formulas of a workbook depend on some cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from openpyxl.utils import range_boundaries


class Place(NamedTuple):
    """A cell of a workbook."""

    sheet: str
    row: int
    column: int


Formulas = Mapping[Place, Sequence[tuple[str, str]]]
"""For each formula, the ranges that it reads: a sheet, and a reference such as `D2:E9`."""


def dependents(formulas: Formulas, edited: Iterable[Place]) -> set[Place]:
    """Return the formulas that read an edited cell, directly or through others."""
    ranges = [(place, sheet, _edges(text)) for place, read in formulas.items() for sheet, text in read]
    found, latest = set[Place](), set(edited)
    while latest:
        latest = {
            place
            for place, sheet, (left, top, right, bottom) in ranges
            if place not in found
            and any(one.sheet == sheet and left <= one.column <= right and top <= one.row <= bottom for one in latest)
        }
        found |= latest
    return found


def _edges(reference: str) -> tuple[float, ...]:
    try:
        left, top, right, bottom = range_boundaries(reference)
    except ValueError:  # no range of cells, but for instance a column of a table
        return 0, 0, -1, -1
    return left or 0, top or 0, right or float("inf"), bottom or float("inf")
