"""The itinerary: the terrains that a party expects to stand on, chosen by the whole cost of the way less its prizes.

Each leg starts as the shortest path to its task. A stop on another branch is then added for as long as that lowers the
cost of this leg and the next. Land is explored once, and one move crosses any of it. Prizes that lie off the itinerary
are weighed during play; see detours.py.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim7c.agents.plan import DISTANCE_UNITS, FAR, STAGE_SLOTS, Edge, Passage
from sim7c.agents.planning.roads import Roads

_RANGE = 25.0  # a stop is tried if it makes the path no longer by more than this, plus its prize
_LEAST_GAIN = 1.0
_MOST_STOPS = 4  # on one leg
_BUDGET = 20_000  # legs that are tried for one itinerary


class Task(NamedTuple):
    """An action on the way to lifting the curses: a goal, or one that supplies what a goal needs."""

    goal: int  # its index among the goals of all routes
    action: int
    site: int  # 0 if it can be done anywhere
    times: int
    leads_to: int  # the site on which it puts the party, or 0


class Step(NamedTuple):
    """A stay on a terrain, either to do a task or to leave it."""

    site: int
    task: int  # the index of the task that is done, or that the party is on its way to
    cost: float = 0.0
    to: int = 0  # 0 for a task
    edge: Edge | None = None  # None for a move over land that is laid
    explores: bool = False


@dataclass
class Walk:
    """A party on its way. `cost` is net of the prizes on the sites that it has stood on."""

    site: int
    seen: dict[int, int]  # those sites, each with a number that is equal for those that one move joins
    cost: float = 0.0
    steps: list[Step] = field(default_factory=list)

    def fork(self) -> "Walk":
        """Return a copy that goes on from here, with no steps yet."""
        return Walk(self.site, dict(self.seen), self.cost)

    def go(self, roads: Roads, target: int, task: int = 0, prizes: Sequence[float] = ()) -> None:
        """Walk to a site as the agent would. One that no path leads to is reached at no cost."""
        paths, first = roads.paths_to(target), len(self.steps)
        while self.site != target and target:
            if self.site not in paths:
                self._arrive(roads, target)
                return
            edge: Edge | None = None
            if self.seen.get(target) == self.seen[self.site]:
                to = target
            elif (to := self._frontier(roads, paths, fresh=len(self.steps) == first)) == self.site:
                edge = roads.edges[paths[to][1]]
                to = edge.to
            explores = to not in self.seen
            cost = roads.moves[self.site] + roads.arrivals[to] if edge is None else edge.length / DISTANCE_UNITS
            if edge and not explores and edge.passage != Passage.ACTION:
                cost -= roads.fog[self.site]
            self.steps.append(Step(self.site, task, cost, to, edge, explores))
            self.cost += cost - (prizes[to] if prizes and explores else 0.0)
            self._arrive(roads, to)

    def _arrive(self, roads: Roads, site: int) -> None:
        self.site = site
        if site not in self.seen:
            lands = {self.seen[other] for other in roads.joins[site] if other in self.seen}
            self.seen[site] = land = min(lands, default=site)
            if len(lands) > 1:
                self.seen = {one: land if old in lands else old for one, old in self.seen.items()}

    def _frontier(self, roads: Roads, paths: dict[int, tuple[int, int]], *, fresh: bool) -> int:
        """Return the terrain, of those that one move reaches, from which to go on."""
        best, land = self.site, self.seen[self.site]
        if fresh:
            least = paths[best][0] - int(DISTANCE_UNITS * roads.moves[best])
            nearer = [(paths[one][0], one) for one, its in self.seen.items() if its == land and one in paths]
            best = min(nearer)[1] if nearer and min(nearer)[0] < least else best
        while self.seen.get(to := roads.edges[paths[best][1]].to) == land:
            best = to
        return best

    def do(self, roads: Roads, task: Task, index: int = 0) -> None:
        """Take a task's action, where the party stands."""
        self.steps.append(Step(self.site, index))
        self._arrive(roads, task.leads_to or self.site)


class Itinerary:
    """`steps` are those of the whole way, and `stops` the sites for which it leaves the shortest path."""

    def __init__(
        self, roads: Roads, start: int, tasks: list[Task], prizes: Callable[[int], list[float]] | None
    ) -> None:
        """`prizes` gives each site's net prize on the way to a task. With none, there is no stop."""
        self._roads, self._tasks, self._budget = roads, tasks, _BUDGET
        self.stops: set[int] = set()
        walk = Walk(start, {start: start})
        for index, task in enumerate(tasks):
            travels = task.site not in (0, walk.site)
            stops = self._choose_stops(walk, index, prizes(index)) if prizes and travels else []
            self.stops.update(stops)
            self._walk_leg(walk, index, stops, ())
        self.steps = [*walk.steps[: STAGE_SLOTS - 1], Step(walk.site, len(tasks))]

    def _walk_leg(self, walk: Walk, index: int, stops: list[int], prizes: Sequence[float]) -> None:
        for site in (*stops, self._tasks[index].site):
            walk.go(self._roads, site, index, prizes)
        walk.do(self._roads, self._tasks[index], index)

    def _trial(self, walk: Walk, index: int, stops: list[int], prizes: list[float]) -> Walk:
        """Return the walk over this leg with these stops, and over all the later legs."""
        self._budget -= len(self._tasks) - index
        trial = walk.fork()
        for later in range(index, len(self._tasks)):
            self._walk_leg(trial, later, stops if later == index else [], prizes)
        trial.cost -= self._detour_gains(trial, prizes)
        return trial

    def _detour_gains(self, walk: Walk, prizes: list[float]) -> float:
        """Return what the prizes off a way will bring, if each is fetched on its own."""
        left = [site for site, prize in enumerate(prizes) if prize > 0 and site not in walk.seen]
        if not left:
            return 0.0
        away = np.array([self._roads.distances_to(site) for site in left])[:, list(walk.seen)].min(axis=1)
        return float(np.maximum(0, [prizes[site] - self._roads.moves[site] for site in left] - away).sum())

    def _choose_stops(self, walk: Walk, index: int, prizes: list[float]) -> list[int]:
        roads, target, stops = self._roads, self._tasks[index].site, list[int]()
        best = self._trial(walk, index, stops, prizes)
        joined = [site for site, land in walk.seen.items() if land == walk.seen[walk.site]]
        away, direct = roads.near(joined, FAR), min(roads.distance(site, target) for site in joined)
        sites = [site for site in sorted(away) if prizes[site] > 0 and site not in walk.seen]
        sites = [site for site in sites if away[site] + roads.distance(site, target) < direct + _RANGE + prizes[site]]
        while len(stops) < _MOST_STOPS and self._budget > 0:
            passed = {step.to for step in best.steps if step.task == index and step.explores}
            orders = [sorted([*stops, site], key=away.__getitem__) for site in sites if site not in passed]
            trials = [(self._trial(walk, index, order, prizes), order) for order in orders]
            trial, order = min(trials, key=lambda pair: pair[0].cost, default=(best, stops))
            if trial.cost > best.cost - _LEAST_GAIN:
                break
            best, stops = trial, order
        return stops
