"""Typed rows, from which a result's JSON, its DataFrames and its CSV files are all made.

A study declares each of its tables as a subclass of `Row`, with a typed field for each column.
`Row.to_dict` flattens a row:

- A `CellKey` becomes the keys `curse`, `players`, `mode` and `agent`, and a nested `Row` becomes its own keys.
- An `Estimate` named `gain` becomes `gain`, `gain_low` and `gain_high`, which are None if it is not known. A margin
  also becomes `gain_cards` and `gain_reason`.
- Any other field keeps its name and its value.

The functions of this module declare fields that are treated differently.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from typing_extensions import dataclass_transform

from sim7c.runner import CellKey
from sim7c.stats import Estimate, Unit

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
K = TypeVar("K")


def figure(prefix: str = "", *, cards: str | None = None) -> Any:
    """Declare a dataclass field that holds an `Estimate`, and choose the names of its columns in JSON and CSV output.

    The ends of the confidence interval are named `{prefix}low` and `{prefix}high`. If the estimate is a margin (how
    much harder a curse could be before half of the games are lost), it is also output as a number of spare cards, and
    `cards` sets the name of that column.
    """
    return field(metadata={"prefix": prefix, "cards": cards})


def interval_only() -> Any:
    """Declare a dataclass field that holds an `Estimate`, of which only the confidence interval is output.

    For example, a field named `joint` gives the columns `joint_low` and `joint_high`, but no column `joint`.
    """
    return field(metadata={"interval_only": True})


def spread() -> Any:
    """Declare a dataclass field that holds a mapping, each entry of which becomes its own column in the output."""
    return field(metadata={"spread": True})


def picked(*attributes: str) -> Any:
    """Declare a dataclass field that holds an object, whose listed attributes each become a column in the output."""
    return field(metadata={"picked": attributes})


def unreported(**options: Any) -> Any:
    """Declare a dataclass field that is used for a report's sentences, but is left out of its JSON and CSV data.

    `options` are passed on to `dataclasses.field`.
    """
    return field(metadata={"unreported": True}, repr=False, **options)


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True)
class Row:
    """The base class for one row of a result's table.

    Every subclass is made a frozen dataclass with keyword-only fields, and those fields give the columns.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def to_dict(self) -> dict[str, Any]:
        """Return the row as a flat dictionary for JSON or CSV output.

        A nested row is merged into it, and an estimate gives separate keys for its value and the ends of its interval.
        """
        data: dict[str, Any] = {}
        for column in (column for column in fields(self) if "unreported" not in column.metadata):
            value = getattr(self, column.name)
            if "picked" in column.metadata:
                data |= {name: getattr(value, name) for name in column.metadata["picked"]}
            elif isinstance(value, Estimate):
                data |= _estimate_keys(column.name, value, column.metadata)
            elif isinstance(value, CellKey | Row):
                data |= value.to_dict() if isinstance(value, Row) else value._asdict()
            else:
                data |= value if "spread" in column.metadata else {column.name: value}
        return data


class CellRow(Row):
    """A row about one cell: one curse at one player count, in one mode, with one agent."""

    cell: CellKey


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Group the items by `key`, keeping their order. Looking up a key that no item has gives an empty list."""
    groups = defaultdict[K, list[T]](list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def data_frame(rows: Iterable[Row | Mapping[str, Any]], columns: list[str] | None = None) -> "pd.DataFrame":
    """Return some rows as a DataFrame. pandas is slow to import, so that waits until a table is asked for."""
    import pandas as pd

    return pd.DataFrame([row.to_dict() if isinstance(row, Row) else row for row in rows], columns=columns)


def _estimate_keys(name: str, estimate: Estimate, options: Mapping[str, Any]) -> dict[str, Any]:
    prefix = options.get("prefix", f"{name}_")
    value, low, high = (estimate.value, estimate.low, estimate.high) if estimate.known else (None, None, None)
    interval = {f"{prefix}low": low, f"{prefix}high": high}
    if "interval_only" in options:
        return interval
    of_a_margin = {options.get("cards") or f"{name}_cards": estimate.cards, f"{prefix}reason": estimate.reason}
    return {name: value, **interval, **(of_a_margin if estimate.unit is Unit.MARGIN else {})}
