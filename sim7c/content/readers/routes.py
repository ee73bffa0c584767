"""Reads a route, which is a list of actions that each draw a fixed number of cards.

A route may come from a spreadsheet, a DataFrame, or a list of dictionaries or short phrases.
"""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Union

from sim7c import limits
from sim7c.content.language.header import OwnParts
from sim7c.content.readers.grids import cell_text
from sim7c.content.readers.headers import SheetLayout, column_name, header_row
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sheets import grids_of, ignored_note, sheet_named, tables_in, without_own_sheets
from sim7c.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

RouteLike = Union[str, os.PathLike[str], "pd.DataFrame", Iterable[str | Mapping[str, object]]]


@dataclass(frozen=True)
class RouteStep:
    """One step of a route: an action, the cards that it draws, and what happens when it succeeds or fails."""

    action: str
    draw: int
    need: int
    sevens: int  # The number of successes that each seven counts as.
    bonus: int  # Extra successes from items and skills.
    recover: int  # The cards shuffled back from the discard pile after a success.
    penalty: int  # The cards discarded after a failure.
    repeat: int
    retry: bool  # Whether the action is tried again until it succeeds.
    place: str = field(compare=False, repr=False)


COLUMNS = tuple(column.name for column in fields(RouteStep) if column.compare)


@dataclass(frozen=True)
class Route:
    """The steps of a route, with notes about any sheets, columns or rows of its file that were ignored."""

    steps: tuple[RouteStep, ...]
    notes: tuple[str, ...] = ()


def read_route(route: RouteLike, *, sheet: str | None = None, ignored: OwnParts | None = None) -> Route:
    """Read and check a route.

    Args:
        route: A spreadsheet's path, a DataFrame, or a list of dictionaries and phrases such as `Hunt: 3/2 retry`.
        sheet: The name of the sheet to read, if a workbook has several routes.
        ignored: The user's own columns and sheets, which are not read.
    """
    notes: list[str] = []
    if isinstance(route, str | os.PathLike):
        ignored = ignored or OwnParts()
        # Never ignore a column that routes use, such as `need`, even if the user told us to ignore it in card sheets.
        own = [name for name in ignored.own_columns if column_name(name) not in COLUMNS]
        label = os.fspath(route)
        rows, notes = _read_file(label, SheetLayout(COLUMNS, ["draw"], own, ignored.own_sheets), sheet)
    elif sheet is not None:
        raise InputError("sheet: only a workbook has sheets")
    elif isinstance(route, Mapping) or not isinstance(route, Iterable):
        raise InputError("route: must be a file, a DataFrame or a list of steps")
    else:
        label = "route"
        rows = [_as_row(f"step {number}", given) for number, given in enumerate(_given_steps(route), 1)]
    steps = [_read_step(row, number) for number, row in enumerate(rows, 1)]
    actions = sum(step.repeat for step in steps)
    if not actions:
        raise InputError(f"{label}: it has no action")
    if actions > limits.ROUTE_ACTIONS:
        raise InputError(f"{label}: {actions:,} actions are more than the limit of {limits.ROUTE_ACTIONS:,}")
    return Route(tuple(step for step in steps if step.repeat), tuple(notes))


def _read_file(path: str, layout: SheetLayout, sheet: str | None) -> tuple[list[SheetRow], list[str]]:
    """Return the rows of the route in a spreadsheet, and notes about what was ignored.

    Unless `sheet` names one, a route on a hidden sheet is read only if no visible sheet has a route.
    """
    grids = grids_of(path, layout)
    grids = without_own_sheets(grids, layout.own_sheets) if sheet is None else [sheet_named(sheet, grids, path)]
    hidden_names = []
    if any(not grid.hidden and header_row(grid, layout) for grid in grids):
        hidden_names = [f'"{grid.name}"' for grid in grids if grid.hidden and grid.lines]
        grids = [grid for grid in grids if not grid.hidden]
    tables, notes = tables_in(grids, path, [layout])
    if len(tables) > 1:
        names = ", ".join(f'"{table.sheet}"' for table in tables)
        raise InputError(f"{path}: the sheets {names} each have a route (choose one with --sheet)")
    if hidden_names:
        notes.append(ignored_note(path, "hidden sheet", hidden_names))
    return list(tables[0].rows), notes


def _given_steps(route: Iterable[object]) -> Iterable[object]:
    """Return a DataFrame's rows as dictionaries, with None for missing values. Any other iterable is unchanged."""
    if hasattr(route, "to_dict") and hasattr(route, "notna"):
        frame: pd.DataFrame = route  # type: ignore[assignment]
        return frame.astype(object).where(frame.notna(), None).to_dict("records")
    return route


def _as_row(place: str, given: object) -> SheetRow:
    """Convert a step that was given as a phrase or a dictionary into a table row. `place` names it in errors."""
    if isinstance(given, str):
        pairs = _parse_phrase(place, given)
    elif isinstance(given, Mapping):
        pairs = [(str(key), cell_text(value)) for key, value in given.items()]
    else:
        raise InputError(f"{place}: must be a phrase or a mapping, not {given!r:.40}")
    cells: dict[str, str] = {}
    for key, text in pairs:
        name = column_name(key)
        if name not in COLUMNS:
            raise InputError(f"{place}: {unknown('column', key, COLUMNS)}")
        if name in cells:
            raise InputError(f'{place}: "{name}" is given twice')
        cells[name] = text
    return SheetRow(place, cells)


def _parse_phrase(place: str, text: str) -> list[tuple[str, str]]:
    """Return the column names and values that a phrase such as `Hunt: 3/2 recover=9 retry` stands for."""
    name, _, rest = text.rpartition(":")
    pairs = [("action", name.strip())] if name else []
    for word in re.sub(r" ?([=/]) ?", r"\1", " ".join(rest.replace(",", " ").split())).split():
        key, equals, value = word.partition("=")
        if equals:
            pairs.append((key, value))
        elif word.lower() == "retry":
            pairs.append(("retry", "yes"))
        elif cost := re.fullmatch(r"([0-9]+)\+?(?:/([0-9]+))?", word):
            pairs += [
                (column, number) for column, number in zip(("draw", "need"), cost.groups(), strict=True) if number
            ]
        else:
            raise InputError(f'{place}: cannot read "{word[:40]}" (write a step as "Hunt: 3/2 recover=9 retry")')
    return pairs


def _read_step(row: SheetRow, number: int) -> RouteStep:
    sevens = (
        int(row.yes("sevens")) if row.is_yes_or_no("sevens") else row.whole("sevens", 0, limits.SEVEN_WORTH, default=0)
    )
    return RouteStep(
        action=" ".join(row.text("action").split()) or f"Step {number}",
        draw=row.whole("draw", 0, limits.COST),
        need=row.whole("need", 0, limits.NEED, default=0),
        sevens=sevens,
        bonus=row.whole("bonus", -limits.NEED, limits.NEED, default=0),
        recover=row.whole("recover", 0, limits.AMOUNT, default=0),
        penalty=row.whole("penalty", 0, limits.AMOUNT, default=0),
        repeat=row.whole("repeat", 0, limits.ROUTE_ACTIONS, default=1),
        retry=row.yes("retry"),
        place=row.place,
    )
