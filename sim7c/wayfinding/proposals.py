"""Working out a complete way through a curse from its goals and some of the terrains on its path.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from sim7c.agents.plan import GATED_COST
from sim7c.agents.planning.assembly import route_planner
from sim7c.agents.planning.clocks import Clocks
from sim7c.agents.planning.itinerary import Itinerary, ItineraryStep
from sim7c.agents.planning.routes import RoutePlanner
from sim7c.engine.courses import planner_for
from sim7c.engine.games import Cell
from sim7c.tables.build import with_routes
from sim7c.tables.ways import Course, Leg, Way
from sim7c.wayfinding.orders import errands
from sim7c.wayfinding.retracing import way_along

Goals = tuple[tuple[int, ...], ...]
"""For each curse, the indices of its goal actions, in order."""

_MOST_ERRANDS = 6
_SMALL_MAP = 60  # the most sites that a small map has
# To compare paths by one number, time is converted into cards. Using all the time before a deadline counts as this many
# cards.
_CARDS_PER_CLOCK = 100.0


class Journey(NamedTuple):
    """A complete way through a curse, with its expected cost and the expected rewards along it, both in cards."""

    way: Way
    cost: float
    prizes: float


class WayFinder:
    """Works out whole ways through a curse, within what its designer prescribes. Equal content gives equal ways.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

    Args:
        cell: The game, built for the engine with the way that the designer prescribes.
        directions: That way, in which the goals may be missing and the path may have gaps.

    Attributes:
        plain_goals: The goals that the designer prescribes, or else the cheapest ones.
        free_curses: The indices of the curses whose goals the designer has left open.
        has_clocks: Whether some counter has a deadline that loses the game.
        has_small_map: Whether the map is so small that every side trip can be tried at every point of a way.
        explores_orders: Whether the map is small and the order of several goals is open, which takes a longer search.
        fixed_way: The prescribed way, if the directions list its whole path and so leave nothing to choose.
    """

    def __init__(self, cell: Cell, directions: Way) -> None:
        self._cell, self._built, course = cell, cell.built, cell.course
        self.plain_goals: Goals = tuple(map(tuple, course.goals))
        self.free_curses = [curse for curse, goals in enumerate(Course.of(directions, cell.built).goals) if not goals]
        self._waypoints = dict(zip(_numbered(self.plain_goals), course.waypoints, strict=True))
        self._planners, self._clocks = cache(self._planner), cache(Clocks)
        self.has_clocks = any(clock.fatal for clock in cell.clocks.values())
        self.has_small_map = len(cell.names.sites) <= _SMALL_MAP
        self.explores_orders = self.has_small_map and any(len(self.plain_goals[free]) > 2 for free in self.free_curses)
        self.fixed_way: Way | None = None
        if directions.terrains and not self.free_curses and self._itinerary(course).complete:
            legs = tuple(tuple(leg for leg in own if leg.action) for own in course.legs)
            self.fixed_way = course._replace(legs=legs).way(cell.built)

    @cached_property
    def prizes(self) -> list[float]:
        """For each site, the cards that its optional actions are expected to bring."""
        return planner_for(self._built, self._cell.weights, self._cell.course.avoided).prizes

    @cached_property
    def errands(self) -> list[int]:
        """The optional actions that may be added to the goals. Those nearest to the shortest path come first."""
        if self.fixed_way or not any(self.plain_goals):
            return []
        planner, steps = self.planner(self.plain_goals), self._itinerary(self._cell.course).steps
        away = planner.roads.paths_from({step.site for step in steps}, GATED_COST - 1) | {0: (0, 0)}
        sites = {action: planner.site_of(planner.start, action) for action in errands(planner)}
        lengths = {action: away[site][0] for action, site in sites.items() if site in away}
        return sorted(lengths, key=lengths.__getitem__)[:_MOST_ERRANDS]

    def journey(self, way: Way) -> Journey:
        """Return the whole way through the goals and terrains in `way`, with shortest paths filling any gaps."""
        course = Course.of(way, self._built)
        itinerary = self._itinerary(course)
        steps = itinerary.steps
        prizes = sum(self.prizes[site] for site in {step.site for step in steps})
        return Journey(way_along(itinerary, course, self._built), sum(step.cost for step in steps), prizes)

    def completed(self, way: Way) -> Way:
        """Return a way as a designer would write it, with every terrain that the party explores and no other."""
        return self.fixed_way or self.journey(way).way

    def shortest_cost(self, goals: Goals) -> float:
        """Return the cost in cards of the shortest path through these goals. Time used is converted into cards too."""
        planner = self.planner(goals)
        steps = self._itinerary(self.course(goals, self.waypoints(goals))).steps
        share = self._share_of_time(planner, steps, goals) if self.has_clocks else 0.0
        return sum(step.cost for step in steps) + _CARDS_PER_CLOCK * share

    def planner(self, goals: Sequence[Sequence[int]]) -> RoutePlanner:
        """Return an object that plans how to reach goals, on the map with the passages that these goals open."""
        return self._planners(tuple(tuple(sorted(set(route))) for route in goals))

    def waypoints(self, goals: Goals) -> list[tuple[int, ...]]:
        """Return for each of these goals the sites that the designer wants the party to pass on the way to it."""
        return [self._waypoints.get(goal, ()) for goal in _numbered(goals)]

    def course(self, goals: Goals, waypoints: Sequence[Sequence[int]]) -> Course:
        """Return the way through these goals that passes, before each goal, the sites that `waypoints` lists for it."""
        legs = map(Leg, sum(goals, ()), map(tuple, waypoints))
        return self._cell.course._replace(legs=tuple(tuple(next(legs) for _ in route) for route in goals))

    def way(self, goals: Goals, waypoints: Sequence[Sequence[int]]) -> Way:
        """Return the way through these goals and waypoints, with card IDs and terrain numbers instead of indices."""
        return self.course(goals, waypoints).way(self._built)

    def _share_of_time(self, planner: RoutePlanner, steps: Sequence[ItineraryStep], goals: Goals) -> float:
        """Return the largest share of the time before any deadline that a journey uses, without optional actions."""
        clocks, known = self._clocks(planner.roads), planner.values.tables.clocks
        at_start = zip(clocks.deadlines, clocks.outlooks(steps, planner.tasks(goals)), strict=False)
        shares = (outlook.ticks / known[deadline.clock].length for deadline, outlook in at_start if not deadline.grows)
        return max(shares, default=0.0)

    def _planner(self, goals: Goals) -> RoutePlanner:
        return route_planner(with_routes(self._built, list(map(list, goals))), self._cell.course.avoided)

    def _itinerary(self, course: Course) -> Itinerary:
        planner = self.planner(course.goals)
        return Itinerary(planner.roads, planner.tasks(tuple(map(tuple, course.goals))), course.waypoints)


def _numbered(goals: Goals) -> Iterator[tuple[int, int]]:
    """Yield each goal's action with how often it has occurred so far, which tells the repeats of a goal apart."""
    times = Counter[int]()
    for action in sum(goals, ()):
        times[action] += 1
        yield action, times[action]
