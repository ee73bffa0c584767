"""The rows of the tables about ways."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sim7c.report import CellRow, figure, unreported
from sim7c.runner import CellSpec, Tally
from sim7c.stats import Estimate
from sim7c.studies.ways.descriptions import descriptions, letter_names
from sim7c.studies.ways.places import Places
from sim7c.tables.ways import Way


@dataclass(frozen=True, kw_only=True)
class WayRow(CellRow):
    """One way through a cell's curses, with its win rate."""

    name: str
    description: str
    chosen: bool  # whether `run` takes this way
    games: int
    win_rate: Estimate = figure()
    route: list[str]  # with several curses, their routes one after another
    routes: dict[str, list[str]]  # the route of each curse
    avoid: list[str]
    way: Way = unreported()


@dataclass(frozen=True, kw_only=True)
class ComparedWayRow(WayRow):
    """A way with its margin, and with its paired differences from the chosen way in win rate and in margin."""

    margin: Estimate
    gain: Estimate
    margin_gain: Estimate


@dataclass(frozen=True, kw_only=True)
class DetourRow(CellRow):
    """What the chosen way gains with one side trip or errand, compared with the same way without it."""

    target: str  # the number of the terrain, or the errand as `card.action`
    name: str
    planned: bool  # whether the chosen way's route has it
    gain: Estimate
    margin_gain: Estimate


class WayNames:
    """Gives a letter to each way that the designer has not named. A way keeps its letter in every cell of a call."""

    def __init__(self) -> None:
        self._given: dict[Way, str] = {}

    def of(self, ways: Sequence[Way]) -> Iterator[str]:
        """Yield the name of each of one cell's ways."""
        for way in ways:
            if not way.name and way not in self._given:
                self._given[way] = next(letter_names([*self._given.values(), *(other.name for other in ways)]))
            yield way.name or self._given[way]


def way_rows(cell: CellSpec, ways: Sequence[Way], tallies: Mapping[Way, Tally], names: WayNames) -> list[WayRow]:
    """Return a row for each of a cell's ways, in their given order. The first must be the chosen way."""
    described = descriptions(ways, Places(cell.scenario))
    return [
        WayRow(
            cell=cell.key,
            name=name,
            description=described[way],
            chosen=not index,
            games=tallies[way].games,
            win_rate=tallies[way].win_rate,
            route=way.entries,
            routes=dict(zip(cell.scenario.curses, map(list, way.routes), strict=True)),
            avoid=list(way.avoid),
            way=way,
        )
        for index, (way, name) in enumerate(zip(ways, names.of(ways), strict=True))
    ]
