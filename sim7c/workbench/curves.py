"""Converts the result of a run into the plain lists and dictionaries that the charts and tables show.

The conversion runs on a job's thread, so that it does not block the server's event loop.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import sim7c

Row = dict[str, Any]

# A chart ends at the point where fewer than this share of the games are still in progress.
_STILL_PLAYING = 0.003
# A chart stops plotting a mean once less than this share of the games is still going, because the mean would then jump
# about.
_ENOUGH_FOR_A_MEAN = 0.05
_ROW_TABLES = ("stages", "visits", "examples")


class SurvivalCurve(NamedTuple):
    """The share of parties still alive after each number of actions, with the bounds of its confidence interval."""

    survival: list[float]
    low: list[float]
    high: list[float]
    length: int  # The number of actions to plot. Almost every game has ended by then.

    def at(self, actions: int) -> float:
        """Return the share of parties that are alive after this many actions."""
        return self.survival[min(actions, len(self.survival) - 1)]


@dataclass(frozen=True, eq=False)
class GridFigures:
    """The win rate and the survival curve for each combination of player count and mode that has been played."""

    rates: dict[tuple[int, str], Row]
    curves: dict[tuple[int, str], SurvivalCurve]


@dataclass(frozen=True)
class ChosenWay:
    """How one party goes through the curses: the actions that it aims for, and the terrains that it passes."""

    party: tuple[int, str, str]  # The player count, the mode and the agent.
    routes: dict[str, list[str]]  # For each curse, its goals and terrain numbers in order, as in the key `route`.
    avoid: list[str]

    @property
    def terrains(self) -> list[str]:
        """The numbers of the terrains that the party passes, each listed once."""
        return terrains_on([entry for route in self.routes.values() for entry in route])


@dataclass(frozen=True, eq=False)
class CellFigures:
    """The statistics that the page shows for one combination of player count and mode."""

    rate: Row
    curve: SurvivalCurve
    way: ChosenWay
    caveat: str
    stages: list[Row] = field(default_factory=list)
    # For each terrain's number, how often parties visit it and how often they lose there.
    visits: dict[str, Row] = field(default_factory=dict)
    examples: list[Row] = field(default_factory=list)
    # For each counter with a deadline, its mean value after each number of actions. Counters whose mean changes by less
    # than 1 are left out.
    clocks: dict[str, list[float]] = field(default_factory=dict)

    @classmethod
    def without_tables(cls, result: sim7c.RunResult) -> "CellFigures":
        """Extract the win rate and the survival curve from a run. This is quicker than `of`, which adds the rest."""
        data, (played,) = result.to_dict(), result.played_ways
        way = ChosenWay((played["players"], played["mode"], played["agent"]), played["routes"], played["avoid"])
        return cls(data["cells"][0], _curve(result.survival), way, result.stand_ins.caveat)

    @classmethod
    def of(cls, result: sim7c.RunResult) -> "CellFigures":
        """Extract all the statistics from the result of a run, which may still be in progress."""
        rows: dict[str, Any] = {name: result.tables[name].to_dict("records") for name in _ROW_TABLES}
        figures, clocks = cls.without_tables(result), result.tables["clocks"]
        enough = clocks["games"] >= _ENOUGH_FOR_A_MEAN * figures.rate["games"]
        counters = clocks[enough].groupby("counter", sort=False)["mean"]
        return replace(
            figures,
            stages=rows["stages"],
            visits={row["site"]: row for row in rows["visits"]},
            examples=rows["examples"],
            clocks={str(name): means.tolist() for name, means in counters if means.max() - means.min() >= 1},
        )


def terrains_on(route: list[str]) -> list[str]:
    """Return the terrain numbers in a curse's `route` list, each once, without the goals (written `card.action`)."""
    return list(dict.fromkeys(entry for entry in route if "." not in entry))


def grid_figures(result: sim7c.RunResult) -> GridFigures:
    """Extract the win rates and survival curves from a run, finished or not, of several player counts or modes."""
    rates = {(row["players"], row["mode"]): row for row in result.to_dict()["cells"]}
    tables = result.survival.groupby(["players", "mode"], sort=False)
    return GridFigures(rates, {key: _curve(tables.get_group(key)) for key in rates})


def _curve(table: Any) -> SurvivalCurve:
    length = int((table["playing"] > _STILL_PLAYING).sum())
    return SurvivalCurve(table["survival"].tolist(), table["low"].tolist(), table["high"].tolist(), length)
