"""A study's result as plain data, from which both the terminal's text and the page are made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from sim7c.content.scenario import Scenario
from sim7c.words import counted, digits_for, percent, percent_range

Row = dict[str, Any]
Columns = Mapping[str, Callable[[Row], object]]


class Dot(NamedTuple):
    """An estimate and its interval."""

    label: str
    value: float
    low: float
    high: float
    faint: bool = False
    band: tuple[float, float] | None = None  # shaded behind it


@dataclass(frozen=True)
class Dots:
    """A chart of intervals, one under another."""

    title: str
    axis: str
    dots: Sequence[Dot]
    unit: Literal["points", "percent", "plain"] = "points"


@dataclass(frozen=True)
class Curves:
    """Win rates or margins over one value. Each line has a `Dot` for each tick, which is NaN if there is no figure."""

    title: str
    axis: str
    ticks: Sequence[int | str]
    lines: Mapping[str, Sequence[Dot]]
    present: int | None
    scale: str = "win rate"  # or "margin", or what another share is of
    marks: Sequence[Dot] = ()  # places along the axis at which a line crosses 50%


@dataclass(frozen=True)
class Heat:
    """Win rates or margins over two values, as `rates[y][x]`."""

    title: str
    axes: Sequence[str]
    ticks: Sequence[Sequence[int | str]]
    rates: Sequence[Sequence[float]]
    scale: str = "win rate"


@dataclass(frozen=True)
class TerrainMap:
    """The map of a scenario, with each terrain's share of the losses."""

    title: str
    scenario: Scenario
    shares: Mapping[str, float]
    visited: set[str]


Chart = Dots | Curves | Heat | TerrainMap


@dataclass(frozen=True, kw_only=True)
class Part:
    """A table with its charts. The first `left` columns are words. A terminal shows the first `brief` rows."""

    title: str
    about: str
    columns: Columns
    rows: Sequence[Row]
    left: int = 1
    brief: int | None = None
    charts: Sequence[Chart] = ()

    def cells(self) -> list[list[str]]:
        """Return the text of every cell, row by row."""
        return [[str(text(row)) for text in self.columns.values()] for row in self.rows]


@dataclass(frozen=True)
class StudyReport:
    """Findings, each a lead and the rest, and then the evidence."""

    title: str
    findings: Sequence[tuple[str, str]]
    parts: Sequence[Part]

    @property
    def charts(self) -> list[Chart]:
        """Every chart."""
        return [chart for part in self.parts for chart in part.charts]


def points(difference: float | None, digits: int = 1) -> str:
    """Return a difference of rates in percentage points: `+3.2`."""
    return signed(None if difference is None else 100 * difference, digits)


def signed(value: float | None, digits: int = 1) -> str:
    """`+3.2`, `-0.4` or `0`; nothing for None."""
    return "" if value is None else f"{value:+.{digits}f}" if value else "0"


def points_range(low: float | None, high: float | None) -> str:
    """Format an interval of differences in percentage points: `+1.2 to +3.4`."""
    if low is None or high is None:
        return ""
    digits = digits_for(low, high)
    return f"{points(low, digits)} to {points(high, digits)}"


def cell_columns(rows: Sequence[Row]) -> Columns:
    """Return the columns that name a row's cell. The agent is left out if it is always the same."""
    names = ["players", "mode", "agent"][: 3 if len({row.get("agent") for row in rows}) > 1 else 2]
    return {name: itemgetter(name) for name in names}


def gain_columns(key: str) -> Columns:
    """Return the columns of a gain in win rate that rows hold under this key, and of its interval."""
    return {"gain": lambda row: points(row[key]), "95% interval": lambda row: points_range(row["low"], row["high"])}


def by_cell(rows: Sequence[Row]) -> dict[tuple[object, ...], list[Row]]:
    """Group rows by their player count, mode and agent."""
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(cell_key(row), []).append(row)
    return groups


def cell_key(row: Row) -> tuple[object, ...]:
    """Return what tells a row's cell from the others of its scenario."""
    return row["players"], row["mode"], row["agent"]


def cell_name(row: Row, among: Sequence[Row]) -> str:
    """Return a label such as `2 players, easy`, with only what distinguishes the row's cell from the others."""
    names = [name for name in ("players", "mode", "agent") if len({other.get(name) for other in among}) > 1]
    return ", ".join(counted(row[name], "player") if name == "players" else row[name] for name in names)


RATE_COLUMNS: Columns = {
    "win rate": lambda row: percent(row["win_rate"]),
    "95% interval": lambda row: percent_range(row["low"], row["high"]),
    "games": lambda row: f"{row['games']:,}",
    "stalled": lambda row: f"{row['stalled']:,}",
}
