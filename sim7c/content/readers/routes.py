"""A route: a list of actions with fixed draws, from a table, from short phrases, or from Python's own rows."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Union

from sim7c import limits
from sim7c.content.readers.grids import cell_text
from sim7c.content.readers.rows import SheetRow
from sim7c.content.readers.sheets import SheetLayout, column_name, read_tables
from sim7c.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

RouteLike = Union[str, os.PathLike[str], "pd.DataFrame", Iterable[str | Mapping[str, object]]]


@dataclass(frozen=True)
class RouteStep:
    """One row of a route."""

    action: str
    draw: int
    need: int
    sevens: int  # what a seven is worth
    bonus: int  # successes from items and skills
    recover: int  # on a success
    penalty: int  # forced discards on a failure
    repeat: int
    retry: bool  # until it succeeds
    place: str = field(compare=False, repr=False)


COLUMNS = tuple(column.name for column in fields(RouteStep) if column.compare)


@dataclass(frozen=True)
class Route:
    """The steps, and notes on what their file holds that was not read."""

    steps: tuple[RouteStep, ...]
    notes: tuple[str, ...] = ()


def read_route(
    route: RouteLike, *, sheet: str | None = None, own_columns: Collection[str] = (), own_sheets: Collection[str] = ()
) -> Route:
    """Read a file, a DataFrame, or a list of mappings and of phrases such as `Hunt: 3/2 recover=9 retry`."""
    notes: list[str] = []
    if isinstance(route, str | os.PathLike):
        # What a scenario declares for its card sheets must not hide a column that a route reads.
        own = [name for name in own_columns if column_name(name) not in COLUMNS]
        tables, notes = read_tables(route, SheetLayout(COLUMNS, ["draw"], own, own_sheets), sheet=sheet)
        if len(tables) > 1:
            names = ", ".join(f'"{table.sheet}"' for table in tables)
            raise InputError(f"{route}: the sheets {names} each have such a table (choose one with --sheet)")
        label, rows = os.fspath(route), list(tables[0].rows)
    elif sheet is not None:
        raise InputError("sheet: only a workbook has sheets")
    elif isinstance(route, Mapping) or not isinstance(route, Iterable):
        raise InputError("route: must be a file, a DataFrame or a list of steps")
    else:
        label, rows = "route", [_row(f"step {number}", given) for number, given in enumerate(_listed(route), 1)]
    steps = [_step(row, number) for number, row in enumerate(rows, 1)]
    actions = sum(step.repeat for step in steps)
    if not actions:
        raise InputError(f"{label}: it has no action")
    if actions > limits.ROUTE_ACTIONS:
        raise InputError(f"{label}: {actions:,} actions are more than the limit of {limits.ROUTE_ACTIONS:,}")
    return Route(tuple(step for step in steps if step.repeat), tuple(notes))


def _listed(route: Iterable[object]) -> Iterable[object]:
    if hasattr(route, "to_dict") and hasattr(route, "notna"):
        frame: pd.DataFrame = route  # type: ignore[assignment]
        return frame.astype(object).where(frame.notna(), None).to_dict("records")
    return route


def _row(place: str, given: object) -> SheetRow:
    if isinstance(given, str):
        pairs = _phrase(place, given)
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


def _phrase(place: str, text: str) -> list[tuple[str, str]]:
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


def _step(row: SheetRow, number: int) -> RouteStep:
    sevens = int(row.yes("sevens")) if row.is_word("sevens") else row.whole("sevens", 0, limits.SEVEN_WORTH, default=0)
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
