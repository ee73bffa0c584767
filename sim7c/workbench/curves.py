"""A run's tables as the plain data that charts are drawn from. They are worked out off the server's event loop."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import sim7c

Row = dict[str, Any]

_STILL_PLAYING = 0.003  # a chart ends where fewer games than this go on


class Curve(NamedTuple):
    """A cell's survival, with its band, after each number of actions."""

    survival: list[float]
    low: list[float]
    high: list[float]
    length: int  # the actions that are worth showing


@dataclass(frozen=True, eq=False)
class GridFigures:
    """The summary and the curve of each cell that has games, by player count and mode."""

    rates: dict[tuple[int, str], Row]
    curves: dict[tuple[int, str], Curve]


@dataclass(frozen=True, eq=False)
class CellFigures:
    """What a run of one cell shows."""

    rate: Row
    curve: Curve
    stages: list[Row]
    visits: dict[str, Row]  # by the terrain's number
    examples: list[Row]
    caveat: str

    @classmethod
    def of(cls, result: sim7c.RunResult) -> "CellFigures":
        """Read the figures from a run, or from its games so far."""
        rows: dict[str, Any] = {name: result.tables[name].to_dict("records") for name in _ROW_TABLES}
        visits = {row["site"]: row for row in rows["visits"]}
        rate, caveat = result.to_dict()["cells"][0], result.stand_ins.caveat
        return cls(rate, _curve(result.survival), rows["stages"], visits, rows["examples"], caveat)


_ROW_TABLES = ("stages", "visits", "examples")


def grid_figures(result: sim7c.RunResult) -> GridFigures:
    """Read the figures from a run of several cells, or from its games so far."""
    rates = {(row["players"], row["mode"]): row for row in result.to_dict()["cells"]}
    tables = result.survival.groupby(["players", "mode"], sort=False)
    return GridFigures(rates, {key: _curve(tables.get_group(key)) for key in rates})


def _curve(table: Any) -> Curve:
    length = int((table["playing"] > _STILL_PLAYING).sum())
    return Curve(table["survival"].tolist(), table["low"].tolist(), table["high"].tolist(), length)
