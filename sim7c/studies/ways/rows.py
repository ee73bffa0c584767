"""The rows of the tables that compare the ways through a curse."""

from collections.abc import Iterator, Mapping, Sequence

from sim7c.report import CellRow, figure, unreported
from sim7c.runner import CellSpec, Tally
from sim7c.stats import Estimate
from sim7c.studies.ways.descriptions import descriptions, letter_names
from sim7c.studies.ways.places import Places
from sim7c.tables.ways import Way


class WayRow(CellRow):
    """One way through the curses, with its win rate at one player count, mode and agent."""

    name: str
    description: str
    chosen: bool  # whether this is the way through the curse that the party takes in ordinary runs
    games: int
    win_rate: Estimate = figure()
    # The goals and terrain numbers that the party passes, in order. With several curses, their lists are joined.
    route: list[str]
    routes: dict[str, list[str]]  # for each curse, the goals and terrain numbers that the party passes, in order
    avoid: list[str]
    way: Way = unreported()


class ComparedWayRow(WayRow):
    """A way through a curse, with its margin and its differences from the party's chosen way on the same games.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won. If
    a deadline limits the party, it is instead the ticks to spare on the clock named `counter`.
    """

    margin: Estimate
    gain: Estimate
    margin_gain: Estimate
    counter: str | None


class DetourRow(CellRow):
    """What the party gains from one side trip or errand, compared with the same way through the map without it."""

    target: str  # the number of the terrain that a side trip visits, or an optional action written `card.action`
    name: str
    planned: bool  # whether the party's chosen way through the map includes this detour
    gain: Estimate
    margin_gain: Estimate
    # The deadline counter in whose steps `margin_gain` is measured, or None if that is measured in forced discards.
    counter: str | None


class WayNames:
    """Names the ways through a curse with letters, unless the designer has named them.

    A way keeps its letter at every player count, mode and agent of a call.
    """

    def __init__(self) -> None:
        self._given: dict[Way, str] = {}

    def of(self, ways: Sequence[Way]) -> Iterator[str]:
        """Yield the name of each of these ways through the curse: the designer's name for it, or else a letter."""
        for way in ways:
            if not way.name and way not in self._given:
                self._given[way] = next(letter_names([*self._given.values(), *(other.name for other in ways)]))
            yield way.name or self._given[way]


def way_rows(cell: CellSpec, ways: Sequence[Way], tallies: Mapping[Way, Tally], names: WayNames) -> list[WayRow]:
    """Return a table row for each way through the curse, in the given order. The first must be the chosen way."""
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
