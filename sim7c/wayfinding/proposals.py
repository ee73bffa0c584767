"""Proposing complete ways through a curse: a varied first set, and small changes to a way that did well.

A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

from sim7c.agents.plan import GATED_COST
from sim7c.agents.planning.assembly import route_planner
from sim7c.agents.planning.clocks import Clocks
from sim7c.agents.planning.itinerary import Itinerary
from sim7c.agents.planning.routes import RoutePlanner
from sim7c.engine.courses import planner_for
from sim7c.engine.games import Cell
from sim7c.tables.build import with_routes
from sim7c.tables.ways import Course, Leg, Way
from sim7c.wayfinding.orders import Goals, errands, reordered, sampled_orders
from sim7c.wayfinding.paths import stops_toward

Segment = tuple[int, int]
"""A part of a way: the goal action that it leads toward, and the site at which it ends."""

_MOST_ERRANDS = 6
_CARDS_PER_CLOCK = 100.0  # using all the time before a deadline counts as costing about this many cards


@dataclass(frozen=True)
class Outline:
    """The decisions from which a party's full path is worked out: its goals, its side trips and the sites to avoid.

    `stops` gives the sites to pass on each leg of the journey toward a goal.
    """

    goals: tuple[Goals, ...]
    avoided: frozenset[int]
    stops: Mapping[Segment, Sequence[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Proposal:
    """A proposed way through a curse (its goals and whole path), with estimates made before it is played.

    Attributes:
        way: The way, which lists every terrain that it explores.
        outline: The choices that it was made from.
        cost: The cards that its path and its goals are expected to take.
        prizes: The cards that the optional actions on its path are expected to bring.
        hardest_stretch: The most by which the costs exceed the prizes over any part of the way.
        clock_share: The largest share of the time before any deadline that the way is expected to use.
        explored: The sites that each segment explores.
    """

    way: Way
    outline: Outline = field(compare=False)
    cost: float = field(compare=False)
    prizes: float = field(compare=False)
    hardest_stretch: float = field(compare=False)
    clock_share: float = field(compare=False)
    explored: Mapping[Segment, Sequence[int]] = field(compare=False)

    @property
    def full_cost(self) -> float:
        """The journey's expected cost in cards, with the time that it uses before a deadline counted as cards too."""
        return self.cost + _CARDS_PER_CLOCK * self.clock_share


class WayFinder:
    """Proposes ways through a curse, within what its designer prescribes. Equal content gives equal proposals.

    A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths.

    Args:
        cell: The curses, built with the way that the designer prescribes.
        directions: That way, in which the goals may be missing and the path may have gaps.

    Attributes:
        plain: The way that takes the shortest path through the cheapest goals.
        is_fixed: Whether the directions leave nothing to choose, since they list the whole path.
        has_clocks: Whether some clock is fatal.
        prizes: For each site, the cards that its optional actions are expected to bring.
        errands: The optional actions that may be added to the goals.
    """

    def __init__(self, cell: Cell, directions: Way) -> None:
        self._built, self._random = cell.built, Random(0)
        self._free = [curse for curse, goals in enumerate(Course.of(directions, cell.built).goals) if not goals]
        self._waypoints = {
            leg.action: leg.waypoints for legs in cell.course.legs for leg in legs[::-1] if leg.waypoints
        }
        self._planners, self._clocks = cache(self._planner), cache(Clocks)
        self.has_clocks = any(clock.fatal for clock in cell.clocks.values())
        self.prizes = planner_for(cell.built, cell.weights, cell.course.avoided).prizes
        outline = Outline(tuple(map(tuple, cell.course.goals)), cell.course.avoided)
        self.plain = self.proposal(outline)
        itinerary = self._itinerary(outline, cell.course.waypoints)
        self.is_fixed = bool(directions.terrains) and not self._free and itinerary.complete
        self.errands = [] if self.is_fixed else self._nearest_errands()
        if self.is_fixed:
            legs = tuple(tuple(leg for leg in own if leg.action) for own in cell.course.legs)
            self.plain = replace(self.plain, way=cell.course._replace(legs=legs).way(cell.built))

    def first_proposals(self, most: int) -> list[Proposal]:
        """Return up to `most` ways through the curse with different goals, each on its shortest path.

        The cheapest way with no optional action comes first. The others cover each optional action and each ending, the
        cheapest orders of the goals, and random orders.
        """
        plain = replace(self.plain.outline, stops={})
        outlines = [plain, *(self.with_errand(plain, action) for action in self.errands)]
        for curse in self._free:
            orders = list(sampled_orders(self._planner_of(plain), curse, self._random))
            endings = {order[-1]: order for order in reversed(orders)}.values()
            chosen = dict.fromkeys([*endings, *orders[: most // 2], *self._random.sample(orders, len(orders))])
            outlines += [self._with_goals(plain, curse, order) for order in chosen][: most // len(self._free)]
        return list(dict.fromkeys(map(self.proposal, outlines)))[:most]

    def changed(self, proposal: Proposal, others: Sequence[Proposal]) -> Proposal:
        """Return a small variation of a proposed way through the curse, which may borrow a part from `others`."""
        random, outline = self._random, proposal.outline
        segments = list(outline.stops)
        kind = random.choices(
            ("path", "drop", "cross", "order", "errand"), (6, 2, 3, 4 * bool(self._free), bool(self.errands))
        )[0]
        if kind == "order":
            curse = random.choice(self._free)
            outline = self._with_goals(
                outline, curse, reordered(self._planner_of(outline), outline.goals[curse], random)
            )
        elif kind == "errand":
            outline = self.with_errand(outline, random.choice(self.errands), random)
        elif kind == "cross":
            other = random.choice(others).outline
            mixed = {key: stops for key, stops in other.stops.items() if key not in segments or random.random() < 0.5}
            errand_goals = {goal for goals in other.goals for goal in goals if goal in self.errands}
            for action in sorted(errand_goals - {goal for goals in outline.goals for goal in goals}):
                outline = self.with_errand(outline, action)
            outline = replace(outline, stops={**outline.stops, **mixed})
        elif kind == "drop" and (made := [(key, site) for key in segments for site in outline.stops[key]]):
            outline = self.without_stop(outline, *random.choice(made))
        elif segments:
            return self.redrawn(
                proposal, random.choices(segments, [1 + len(proposal.explored[key]) for key in segments])[0]
            )
        return self.proposal(outline)

    def redrawn(self, proposal: Proposal, segment: Segment) -> Proposal:
        """Return a proposed way with a new path for one leg, chosen with the rewards valued at random."""
        random, outline = self._random, proposal.outline
        elsewhere = {site for key, sites in proposal.explored.items() if key != segment for site in sites}
        scale, noise = random.lognormvariate(-0.15, 0.4), cache(lambda site: random.lognormvariate(-0.15, 0.6))

        def prize(site: int) -> float:
            return scale * noise(site) * self.prizes[site] if self.prizes[site] and site not in elsewhere else 0.0

        return self.proposal(
            replace(outline, stops={key: outline.stops[key] for key in outline.stops if key != segment}), prize
        )

    def with_errand(self, outline: Outline, action: int, random: Random | None = None) -> Outline:
        """Return a plan's outline (its goals and side trips) with an optional action inserted where that costs little.

        If the outline has the action already, it is removed instead.
        """
        if any(action in goals for goals in outline.goals):
            return replace(
                outline, goals=tuple(tuple(goal for goal in goals if goal != action) for goals in outline.goals)
            )
        outlines = [
            self._with_goals(outline, curse, (*goals[:place], action, *goals[place:]))
            for curse, goals in enumerate(outline.goals)
            for place in range(len(goals))
        ]
        outlines.sort(key=lambda option: self.proposal(option).full_cost)
        return random.choice(outlines[:3]) if random else outlines[0]

    @staticmethod
    def without_stop(outline: Outline, segment: Segment, site: int) -> Outline:
        """Return a plan's outline (its goals and side trips) without the side trip to `site` on one leg."""
        return replace(
            outline, stops={**outline.stops, segment: [stop for stop in outline.stops[segment] if stop != site]}
        )

    def proposal(self, outline: Outline, prize: Callable[[int], float] | None = None) -> Proposal:
        """Work out the party's whole path from an outline, which lists only its goals and side trips.

        On a leg for which the outline lists nothing, side trips are chosen by the value that `prize` gives to each
        site.
        """
        planner = self._planner_of(outline)
        roads, tasks, goals = planner.roads, planner.tasks(outline.goals), sum(outline.goals, ())
        walk, waypoints = planner.start.walk.fork(), [list[int]() for _ in goals]
        stops, explored = dict[Segment, list[int]](), defaultdict[Segment, list[int]](list)
        for task in tasks:
            action = goals[task.goal]
            prescribed = self._waypoints.get(action, ()) if task.action == action else ()
            for target in (*prescribed, task.site):
                key, known = (action, target), len(walk.seen)
                drawn = stops_toward(roads, walk, target, prize) if prize and key not in outline.stops else []
                sites = [site for site in outline.stops.get(key, drawn) if site not in walk.seen and key not in stops]
                stops.setdefault(key, sites)
                for site in (*sites, target):
                    if site and (site == target or site not in walk.seen):
                        waypoints[task.goal].append(site)
                        walk.go(roads, site)
                explored[key] += list(walk.seen)[known:]
            walk.do(roads, task)
        return replace(self._completed(replace(outline, stops=stops), waypoints), explored=explored)

    def following(self, course: Course) -> Proposal:
        """Return the full journey through the goals and sites in `course`, with shortest paths filling any gaps."""
        return self._completed(Outline(tuple(map(tuple, course.goals)), course.avoided), course.waypoints)

    def planner_on(self, course: Course) -> RoutePlanner:
        """Return a planner for the map with the passages that a journey's goals open, and without its avoided sites."""
        return self._planner_of(Outline(tuple(map(tuple, course.goals)), course.avoided))

    def _completed(self, outline: Outline, waypoints: Sequence[Sequence[int]]) -> Proposal:
        """Return the full journey that does the goals in `outline`, and passes the `waypoints` listed for each goal."""
        itinerary, goals = self._itinerary(outline, waypoints), sum(outline.goals, ())
        legs = map(Leg, goals, map(tuple, itinerary.waypoints(len(goals))))
        course = Course(tuple(tuple(next(legs) for _ in route) for route in outline.goals), outline.avoided)
        planner, visited, shortfall, hardest = self._planner_of(outline), set[int](), 0.0, 0.0
        for step in itinerary.steps:
            shortfall = max(0.0, shortfall - (0.0 if step.site in visited else self.prizes[step.site])) + step.cost
            hardest = max(hardest, shortfall)
            visited.add(step.site)
        return Proposal(
            course.way(self._built),
            outline,
            cost=sum(step.cost for step in itinerary.steps),
            prizes=sum(self.prizes[site] for site in visited),
            hardest_stretch=hardest,
            explored={},
            clock_share=self._clocks(planner.roads).share_used(itinerary.steps, planner.tasks(outline.goals)),
        )

    def _itinerary(self, outline: Outline, waypoints: Sequence[Sequence[int]]) -> Itinerary:
        planner = self._planner_of(outline)
        return Itinerary(planner.roads, planner.tasks(outline.goals), waypoints)

    def _nearest_errands(self) -> list[int]:
        planner = self._planner_of(self.plain.outline)
        sites = [planner.start.walk.site, *(site for own in self.plain.explored.values() for site in own)]
        away = planner.roads.paths_from(sites, GATED_COST - 1)
        reachable = {action: planner.site_of(planner.start, action) for action in errands(planner)}
        lengths = {
            action: away[site][0] if site else 0 for action, site in reachable.items() if site in away or not site
        }
        return sorted(lengths, key=lengths.__getitem__)[:_MOST_ERRANDS] if any(self.plain.outline.goals) else []

    @staticmethod
    def _with_goals(outline: Outline, curse: int, goals: Goals) -> Outline:
        return replace(outline, goals=(*outline.goals[:curse], goals, *outline.goals[curse + 1 :]))

    def _planner_of(self, outline: Outline) -> RoutePlanner:
        return self._planners(tuple(tuple(sorted(set(goals))) for goals in outline.goals), outline.avoided)

    def _planner(self, goals: tuple[Goals, ...], avoided: frozenset[int]) -> RoutePlanner:
        """Return a route planner for the map with the passages that these goals open, whatever their order."""
        return route_planner(with_routes(self._built, list(map(list, goals))), avoided)
