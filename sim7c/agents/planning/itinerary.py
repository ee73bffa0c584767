"""The itinerary: the terrains that a party expects to stand on, chosen so that it can bear the most strain.

A party can hold only so much life, so a way is as hard as its worst stretch: the one over which the cards spent most
exceed the food found. Each leg starts as the shortest path to its task, and stops are added while that stretch gets
easier. Land is explored once, and one move crosses any of it. Prizes off the itinerary are weighed during play.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import DISTANCE_UNITS, FAR, STAGE_SLOTS, Edge, Passage
from sim7c.agents.planning.roads import Roads

_START = 0.3  # the share of its capacity that a party lacks at the start, as it has no food
_PRESSURES = np.geomspace(0.5, 4, 60)  # the life that one card of a cost may take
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
    cost: float = 0.0  # of all its times


class Prizes(NamedTuple):
    """For each site, the life that its optional actions give, and what else they gain beyond their cost."""

    food: NDArray[np.float64]
    rest: NDArray[np.float64]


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
    """A party on its way. `seen` holds the sites that it has stood on."""

    site: int
    seen: dict[int, int]  # each with a number that is equal for those that one move joins
    cost: float = 0.0
    steps: list[Step] = field(default_factory=list)

    def fork(self) -> "Walk":
        """Return a copy that goes on from here, with no steps yet."""
        return Walk(self.site, dict(self.seen), self.cost)

    def go(self, roads: Roads, target: int, task: int = 0) -> None:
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
            self.cost += cost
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
        self.steps.append(Step(self.site, index, task.cost))
        self.cost += task.cost
        self._arrive(roads, task.leads_to or self.site)


class Itinerary:
    """`steps` are those of the whole way, and `stops` the sites for which it leaves the shortest path."""

    def __init__(self, roads: Roads, tasks: list[Task], prizes: Callable[[int], Prizes] | None) -> None:
        """`prizes` gives their worth on the way to a task. With none, there is no stop."""
        self._roads, self._tasks, self._budget, self._agent = roads, tasks, _BUDGET, roads.values.agent
        self._capacity = self._agent.capacity * roads.values.odds.cards
        self._pressure = 1.0
        self.stops: set[int] = set()
        self._walk = walk = Walk(roads.values.tables.start, {roads.values.tables.start: 0})
        for index, task in enumerate(tasks):
            travels = task.site not in (0, walk.site)
            stops = self._choose_stops(index, prizes(index)) if prizes and travels else []
            self.stops.update(stops)
            self._walk_leg(walk, index, stops)
        self.steps = [*walk.steps[: STAGE_SLOTS - 1], Step(walk.site, len(tasks))]

    def worth(self, prizes: Prizes) -> list[float]:
        """Return each site's prize in cards drawn, at the strain that this way can about bear."""
        return list(np.maximum(0, prizes.food / self._pressure + prizes.rest).tolist())

    def _walk_leg(self, walk: Walk, index: int, stops: list[int]) -> None:
        for site in (*stops, self._tasks[index].site):
            walk.go(self._roads, site, index)
        walk.do(self._roads, self._tasks[index], index)

    def _trial(self, index: int, stops: list[int]) -> list[Step]:
        """Return the steps of the whole way, with these stops on this leg and none on the later ones."""
        self._budget -= len(self._tasks) - index
        trial = self._walk.fork()
        for later in range(index, len(self._tasks)):
            self._walk_leg(trial, later, stops if later == index else [])
        return self._walk.steps + trial.steps

    def _flows(self, steps: list[Step], prizes: Prizes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the cards spent and the food found up to each step. A prize off the way is fetched if it pays."""
        arrivals = {step.to or step.site: index for index, step in reversed(list(enumerate(steps)))}
        sites = np.flatnonzero(prizes.food / self._pressure + prizes.rest > 0)
        spent, found = np.array([step.cost for step in steps]), np.zeros(len(steps))
        if sites.size:
            distances = np.array([self._roads.distances_to(site) for site in sites.tolist()])[:, list(arrivals)]
            away = distances.min(axis=1)
            costs = away + (away > 0) * np.array(self._roads.moves)[sites] - prizes.rest[sites]
            pays = prizes.food[sites] / self._pressure > costs
            at = np.array(list(arrivals.values()))[distances.argmin(axis=1)][pays]
            np.add.at(spent, at, costs[pays])
            np.add.at(found, at, prizes.food[sites][pays])
        return spent.cumsum(), found.cumsum()

    def _lack(self, net: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the life that a party lacks after each step, from the net life spent so far."""
        lowest = np.minimum.accumulate(np.minimum(net, -_START * self._capacity), axis=-1)
        return np.asarray(net - lowest)

    def _hardness(self, steps: list[Step], prizes: Prizes) -> float:
        """Return a soft maximum of the life that is lacking, with a share of the whole net cost."""
        spent, found = self._flows(steps, prizes)
        net, softness = self._pressure * spent - found, self._agent.softness
        worst = softness * np.logaddexp.reduce(self._lack(net) / softness)
        return round(float(worst + self._agent.whole_way * net[-1]), 6)

    def _find_pressure(self, steps: list[Step], prizes: Prizes) -> None:
        spent, found = self._flows(steps, prizes)
        worst = self._lack(_PRESSURES[:, None] * spent - found).max(axis=1)
        self._pressure = round(float(np.interp(self._capacity, np.maximum.accumulate(worst), _PRESSURES)), 6)

    def _choose_stops(self, index: int, prizes: Prizes) -> list[int]:
        roads, walk, target, stops = self._roads, self._walk, self._tasks[index].site, list[int]()
        best = self._trial(index, stops)
        self._find_pressure(best, prizes)
        joined, worth = [site for site, land in walk.seen.items() if land == walk.seen[walk.site]], self.worth(prizes)
        away, direct = roads.near(joined, FAR), min(roads.distance(site, target) for site in joined)
        sites = [site for site in sorted(away) if worth[site] > 0 and site not in walk.seen]
        sites = [site for site in sites if away[site] + roads.distance(site, target) < direct + _RANGE + worth[site]]
        while len(stops) < _MOST_STOPS and self._budget > 0:
            passed = {step.to for step in best if step.task == index and step.explores}
            orders = [sorted([*stops, site], key=away.__getitem__) for site in sites if site not in passed]
            trials = [self._trial(index, order) for order in orders]
            hardness = [self._hardness(trial, prizes) for trial in trials]
            if min(hardness, default=FAR) > self._hardness(best, prizes) - _LEAST_GAIN:
                break
            best, stops = trials[hardness.index(min(hardness))], orders[hardness.index(min(hardness))]
            self._find_pressure(best, prizes)
        return stops
