"""The paths that a party may switch to after an edit makes its usual path more expensive, or another one cheaper."""

from collections.abc import Collection

from sim7c.agents.planning.assembly import route_planner
from sim7c.agents.planning.itinerary import Itinerary
from sim7c.engine.games import Cell
from sim7c.tables.ways import Way
from sim7c.wayfinding.retracing import way_along


def rerouted(way: Way, before: Cell, after: Cell) -> list[Way]:
    """Return the paths through the same goals as `way` that have become the shortest because of an edit to the game.

    Two paths are tried: one keeps the side trips that `way` makes, and one leaves them out. Both pass the terrains that
    the designer prescribes. A path is returned only if the edit has changed it, so the list is usually empty.

    Args:
        way: A way that lists its whole path.
        before: The game without the edit.
        after: The game with the edit.
    """
    if len(way.terrains) < 2:
        return []
    old, new = _PathMaker(before.on(way)), _PathMaker(after.on(way))
    prescribed = set(Way.prescribed(after.scenario).terrains)
    ways = [(old.passing(terrains), new.passing(terrains)) for terrains in (prescribed | old.stops(), prescribed)]
    return [changed for unchanged, changed in ways if changed != unchanged]


class _PathMaker:
    """Works out shortest paths through the goals of a party's way through the map, for one version of the game."""

    def __init__(self, cell: Cell) -> None:
        planner = route_planner(cell.built, cell.course.avoided)
        self._cell, self._roads, self._tasks = cell, planner.roads, planner.tasks(tuple(map(tuple, cell.course.goals)))

    def stops(self) -> set[str]:
        """Return the numbers of the terrains that the party makes a detour to visit, between one goal and the next."""
        itinerary = Itinerary(self._roads, self._tasks, self._cell.course.waypoints)
        steps = (step for index, step in enumerate(itinerary.steps) if index in itinerary.stops)
        return {self._cell.names.sites[step.site].number for step in steps}

    def passing(self, terrains: Collection[str]) -> Way:
        """Return a way through the map that has the party's goals, and the shortest path by these terrains."""
        course, sites = self._cell.course, self._cell.names.sites
        kept = [[site for site in waypoints if sites[site].number in terrains] for waypoints in course.waypoints]
        return way_along(Itinerary(self._roads, self._tasks, kept), course, self._cell.built)
