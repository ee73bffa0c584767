"""A way through a curse as one flat list of what the party reaches, which is the form in which the search changes it.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from operator import sub
from typing import NamedTuple

from cachetools import cached

from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST
from sim7c.agents.planning.itinerary import RouteTask, Walk
from sim7c.agents.planning.roads import Roads
from sim7c.tables.ways import Way
from sim7c.wayfinding.legs import LegRequest, random_leg
from sim7c.wayfinding.proposals import Goals, WayFinder
from sim7c.wayfinding.sketches import MapSketch

# One random path in this many is generated with the map's exact costs and rewards. The others use rounded ones.
_EXACT_EVERY = 14
_LEGS_KEPT = 1024  # the size of the cache of walked legs, each of which holds all the sites explored so far

Entries = tuple[int, ...]
"""The sites that a party explores and the targets that it reaches, in order.

A site is stored as its index, and a target as a negative number.
A target is an action that the party must take, or a waypoint that the designer prescribes. No entry occurs twice.
"""


@dataclass(frozen=True, eq=False)
class Outline:
    """A way through a curse, as the search for the best one sees it. An `Outliner` makes one object for each way.

    Attributes:
        goals: The goals, in order.
        entries: The sites that the party explores and its targets, in order.
        costs: For each entry, the expected cost in cards of reaching it from the previous entry, plus the cost of
            its action if it has one.
        waypoints: For each goal, the sites to pass on the way to it.
    """

    goals: Goals
    entries: Entries
    costs: tuple[float, ...]
    waypoints: tuple[tuple[int, ...], ...]


class _Target(NamedTuple):
    """An action that the party must take, or a waypoint that is prescribed before it, together with its site."""

    entry: int
    site: int
    task: RouteTask
    is_waypoint: bool
    later_sites: frozenset[int]  # the sites of the same task's later targets


@dataclass(frozen=True, eq=False)
class _WalkedLeg:
    """The part of a way that leads from one target to the next.

    Attributes:
        walk: The party at the end of this leg. Several ways may share it, so it must not be changed.
        costs: The leg's entries in order, each with its expected cost in cards.
        waypoints: The sites that a party must pass in order to repeat the leg.
    """

    walk: Walk
    costs: dict[int, float]
    waypoints: list[int]


_Path = Callable[[_Target, Roads, Walk], Iterable[int]]
"""A function that returns the sites to explore on the way to a target, given the map and the party's walk so far."""


class Outliner:
    """Makes the outlines of ways through one curse, with random paths or from a list of entries.

    Attributes:
        finder: Knows the map, the goals and what the designer prescribes.
        goal_of: For each entry that stands for a goal, the index of its curse and the index of its action.
        target_sites: The sites of all the targets seen so far.
    """

    def __init__(self, finder: WayFinder) -> None:
        self.finder, self.goal_of, self.target_sites = finder, dict[int, tuple[int, int]](), set[int]()
        self._entry_of, self._outlines = dict[Hashable, int](), dict[Entries, Outline]()
        self._targets, self._step_costs = cache(self._find_targets), cache(_step_costs)
        # A changed way begins like the original, so only the legs from its first change on have to be walked again.
        self._start = cache(lambda planner: _WalkedLeg(planner.start.walk, {}, []))
        self._next_leg = lru_cache(_LEGS_KEPT)(self._walk_on)
        self._sketches = cache(lambda roads, exact: MapSketch(roads, finder.prizes, exact=exact))
        # Cache the random paths to each target, because many ways through the map begin alike.
        self._legs = cached({}, key=_leg_key)(random_leg)

    def drawn(self, goals: Goals, seed: int = 0) -> Outline:
        """Return a way through these goals on the random path for `seed`. The seed 0 gives the shortest path."""

        def path(target: _Target, roads: Roads, walk: Walk) -> Iterable[int]:
            if not (seed and target.site):
                return ()
            sketch = self._sketches(roads, seed % _EXACT_EVERY == 2)
            return self._legs(sketch, roads, walk, LegRequest(target.site, seed, target.later_sites))

        return self._walked(goals, path)

    def goals_in(self, entries: Entries) -> Goals:
        """Return the goals among these entries, for each curse in order."""
        goals = [self.goal_of[entry] for entry in entries if entry in self.goal_of]
        curses = range(len(self.finder.plain_goals))
        return tuple(tuple(action for owner, action in goals if owner == curse) for curse in curses)

    def following(self, entries: Entries) -> Outline:
        """Return the way that keeps to these entries. Shortest paths fill any gaps.

        A listed site is skipped if the party has already explored it by then.
        """
        if entries in self._outlines:
            return self._outlines[entries]
        ends = [place for place, entry in enumerate(entries) if entry < 0]
        sites = {entries[end]: entries[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False)}
        outline = self._walked(self.goals_in(entries), lambda target, *_: sites.get(target.entry, ()))
        return self._outlines.setdefault(entries, outline)

    def way(self, outline: Outline) -> Way:
        """Return an outline with card IDs and terrain numbers. `WayFinder.completed` gives the form to show a user."""
        return self.finder.way(outline.goals, outline.waypoints)

    def _walked(self, goals: Goals, path: _Path) -> Outline:
        planner = self.finder.planner(goals)
        roads, leg = planner.roads, self._start(planner)
        waypoints, costs = [list[int]() for _ in chain(*goals)], dict[int, float]()
        for target in self._targets(goals):
            leg = self._next_leg(leg, roads, target, tuple(path(target, roads, leg.walk)))
            waypoints[target.task.goal] += leg.waypoints
            costs |= leg.costs
        outline = Outline(goals, tuple(costs), tuple(costs.values()), tuple(map(tuple, waypoints)))
        return self._outlines.setdefault(outline.entries, outline)

    def _walk_on(self, earlier: _WalkedLeg, roads: Roads, target: _Target, sites: Iterable[int]) -> _WalkedLeg:
        """Continue from the end of an earlier leg through `sites` to a target, and take its action if it has one."""
        walk, step_costs, totals = earlier.walk.fork(), self._step_costs(roads), dict[int, float]()

        def go(site: int) -> None:
            """Walk to a site, and note the total cost so far for each site that is explored on the way."""
            if site not in walk.seen and (cost := step_costs.get((walk.site, site))) is not None:
                walk.arrive(roads, site)  # this is the usual case, and needs no search for a path
                walk.cost = totals[site] = walk.cost + cost
                return
            for step in walk.steps_to(roads, site):
                walk.cost += step.cost
                if step.explores:
                    totals[step.to] = walk.cost

        for site in sites:
            is_near = (walk.site, site) in step_costs
            if site not in walk.seen and (is_near or roads.distance(walk.site, site) < GATED_COST):
                go(site)
        if target.site not in (0, walk.site):
            go(target.site)
        explored = list(totals)
        if not target.is_waypoint:
            walk.do(roads, target.task)
        totals[target.entry] = walk.cost
        costs = dict(zip(totals, map(sub, totals.values(), (earlier.walk.cost, *totals.values())), strict=True))
        return _WalkedLeg(walk, costs, explored if target.site in (0, *explored[-1:]) else [*explored, target.site])

    def _find_targets(self, goals: Goals) -> list[_Target]:
        """Return the places that a party with these goals must reach, in order."""
        owners = [(curse, action) for curse, route in enumerate(goals) for action in route]
        tasks = list(self.finder.planner(goals).tasks(goals))
        # The planner lists no action for a goal that earlier actions already achieve. Such a goal must still appear in
        # the outline, so add a placeholder for it, which has no site and is done zero times.
        for goal in sorted(
            {*range(len(owners))} - {task.goal for task in tasks if task.action == owners[task.goal][1]}
        ):
            is_later = [task.goal > goal and owners[task.goal][0] == owners[goal][0] for task in tasks]
            tasks.insert([*is_later, True].index(True), RouteTask(goal, owners[goal][1], site=0, times=0, leads_to=0))
        targets, times, waypoints = [], Counter[Hashable](), self.finder.waypoints(goals)
        for task in tasks:
            is_goal = task.action == owners[task.goal][1]
            sites: Sequence[int] = (*(waypoints[task.goal] if is_goal else ()), task.site)
            for place, site in enumerate(sites):
                steps_left = len(sites) - 1 - place
                times[key := (owners[task.goal] if is_goal else task.action, steps_left)] += 1
                entry = self._entry_of.setdefault((key, times[key]), -1 - len(self._entry_of))
                targets.append(_Target(entry, site, task, steps_left > 0, frozenset(sites[place:]) - {0, site}))
            if is_goal:
                self.goal_of[entry] = owners[task.goal]
            self.target_sites.update(sites)
        return targets


def _step_costs(roads: Roads) -> dict[tuple[int, int], float]:
    """Return the cost in cards of each open step on the map, keyed by the sites where it starts and ends."""
    edges = sorted(roads.edges[1:], key=lambda edge: -edge.length)
    costs = {(edge.origin, edge.to): edge.length / DISTANCE_UNITS for edge in edges}
    return {step: cost for step, cost in costs.items() if cost < GATED_COST}


def _leg_key(sketch: MapSketch, roads: Roads, walk: Walk, request: LegRequest) -> Hashable:
    """Return the cache key for a call of `random_leg`, which holds all that its random path depends on."""
    return sketch, roads, frozenset(walk.seen), walk.site, request
