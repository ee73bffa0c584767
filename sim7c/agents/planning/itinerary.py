"""Choosing the itinerary: the terrains that a party expects to stand on, in order.

A party can store only a limited number of cards in its deck and its food. A way is therefore as hard as its worst
stretch: the part over which the cards spent most exceed the food found. The itinerary has one leg for each task. Each
leg starts as the shortest path, and stops (side trips to optional actions, called prizes) are added for as long as they
make the worst stretch easier. Land is explored only once, and one move crosses any connected explored land.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import DISTANCE_UNITS, HUGE_COST, STAGE_SLOTS, Edge, Passage
from sim7c.agents.planning.roads import Roads

# The share of its capacity for cards and food that a party lacks at the start, since it has no food.
_STARTING_SHORTFALL = 0.3
# The factors on all costs that are tried in order to find the highest that the party can bear.
_COST_FACTORS = np.geomspace(0.5, 4, 60)
# A side trip is considered if it lengthens the path by less than this many cards plus its reward.
_MAX_EXTRA_DISTANCE = 25.0
# A side trip is added only if it lowers the itinerary's difficulty by at least this many cards.
_LEAST_GAIN = 1.0
# The most side trips on the way from one task to the next.
_MOST_STOPS = 4
# The most legs (trips from one task to the next) that are simulated in planning one itinerary.
_BUDGET = 20_000


class RouteTask(NamedTuple):
    """An action that the party plans to take: a goal, or an action that supplies what a goal needs."""

    goal: int  # The index, among the goals of all routes, of the goal that this task serves.
    action: int
    site: int  # The site where the action is taken; 0 if it can be taken anywhere.
    times: int
    leads_to: int  # The site to which the action moves the party, or 0.
    cost: float = 0.0  # The expected cost, in cards, of all repetitions of the action together.


class Prizes(NamedTuple):
    """For each site, the cards that its optional actions recover (`food`), and their other net value (`other`)."""

    food: NDArray[np.float64]
    other: NDArray[np.float64]


class ItineraryStep(NamedTuple):
    """One step of an itinerary: a stay on a terrain, either to do a task there or to leave it."""

    site: int
    # The index of the task that is done in this step, or that the party is on its way to.
    task: int
    cost: float = 0.0
    # The site that the party moves to; 0 if it does a task instead.
    to: int = 0
    # The map edge that the party takes; None for a task or a move over explored land.
    edge: Edge | None = None
    explores: bool = False


@dataclass
class Walk:
    """A simulated party that walks over the map, recording its steps and their total cost."""

    site: int
    # Each site visited, with a region number that is the same for sites that one move connects.
    seen: dict[int, int]
    cost: float = 0.0
    steps: list[ItineraryStep] = field(default_factory=list)

    def fork(self) -> "Walk":
        """Return a copy of the walk that continues from the same place, with an empty list of steps."""
        return Walk(self.site, dict(self.seen), self.cost)

    def go(self, roads: Roads, target: int, task: int = 0) -> None:
        """Walk to `target` as the agent would in play. A site that no path leads to is reached at no cost."""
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
            self.steps.append(ItineraryStep(self.site, task, cost, to, edge, explores))
            self.cost += cost
            self._arrive(roads, to)

    def _arrive(self, roads: Roads, site: int) -> None:
        """Put the party on `site`, and merge the explored regions that this site connects."""
        self.site = site
        if site not in self.seen:
            lands = {self.seen[other] for other in roads.joins[site] if other in self.seen}
            self.seen[site] = land = min(lands, default=site)
            if len(lands) > 1:
                self.seen = {visited: land if old in lands else old for visited, old in self.seen.items()}

    def _frontier(self, roads: Roads, paths: dict[int, tuple[int, int]], *, fresh: bool) -> int:
        """Return the terrain within one move from which the party should continue along `paths`.

        With `fresh`, all terrains within one move are compared. Otherwise the path is followed as far as one move
        reaches.
        """
        best, land = self.site, self.seen[self.site]
        if fresh:
            least = paths[best][0] - int(DISTANCE_UNITS * roads.moves[best])
            nearer = [(paths[site][0], site) for site, region in self.seen.items() if region == land and site in paths]
            best = min(nearer)[1] if nearer and min(nearer)[0] < least else best
        while self.seen.get(to := roads.edges[paths[best][1]].to) == land:
            best = to
        return best

    def do(self, roads: Roads, task: RouteTask, index: int = 0) -> None:
        """Record a step in which the party does `task`, whose position in the list of tasks is `index`."""
        self.steps.append(ItineraryStep(self.site, index, task.cost))
        self.cost += task.cost
        self._arrive(roads, task.leads_to or self.site)


class Itinerary:
    """The party's planned way through all of its tasks.

    Attributes:
        steps: Every step of the way, in order.
        stops: The sites for which the way leaves the shortest path.
    """

    def __init__(self, roads: Roads, tasks: list[RouteTask], prizes: Callable[[int], Prizes] | None) -> None:
        """Plan the way through `tasks`, in order.

        `prizes` maps a task's index to the value of each site's optional actions on the way to that task. If it is
        None, the way has no side trips.
        """
        self._roads, self._tasks, self._budget, self._agent = roads, tasks, _BUDGET, roads.values.agent
        self._capacity = self._agent.capacity * roads.values.odds.cards
        self._cost_factor = 1.0
        self.stops: set[int] = set()
        self._walk = walk = Walk(roads.values.tables.start, {roads.values.tables.start: 0})
        for index, task in enumerate(tasks):
            travels = task.site not in (0, walk.site)
            stops = self._choose_stops(index, prizes(index)) if prizes and travels else []
            self.stops.update(stops)
            self._walk_leg(walk, index, stops)
        self.steps = [*walk.steps[: STAGE_SLOTS - 1], ItineraryStep(walk.site, len(tasks))]

    def worth(self, prizes: Prizes) -> list[float]:
        """Return the value of each site's optional actions in cards drawn, at the highest bearable cost factor."""
        return list(np.maximum(0, prizes.food / self._cost_factor + prizes.other).tolist())

    def _walk_leg(self, walk: Walk, index: int, stops: list[int]) -> None:
        for site in (*stops, self._tasks[index].site):
            walk.go(self._roads, site, index)
        walk.do(self._roads, self._tasks[index], index)

    def _trial(self, index: int, stops: list[int]) -> list[ItineraryStep]:
        """Return the steps of the whole way if it visits `stops` before task `index`, and no side trips after."""
        self._budget -= len(self._tasks) - index
        trial = self._walk.fork()
        for later in range(index, len(self._tasks)):
            self._walk_leg(trial, later, stops if later == index else [])
        return self._walk.steps + trial.steps

    def _flows(self, steps: list[ItineraryStep], prizes: Prizes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the running totals of cards spent and food found at each step, including profitable detours."""
        arrivals = {step.to or step.site: index for index, step in reversed(list(enumerate(steps)))}
        sites = np.flatnonzero(prizes.food / self._cost_factor + prizes.other > 0)
        spent, found = np.array([step.cost for step in steps]), np.zeros(len(steps))
        if sites.size:
            distances = np.array([self._roads.distances_to(site) for site in sites.tolist()])[:, list(arrivals)]
            away = distances.min(axis=1)
            costs = away + (away > 0) * np.array(self._roads.moves)[sites] - prizes.other[sites]
            pays = prizes.food[sites] / self._cost_factor > costs
            at = np.array(list(arrivals.values()))[distances.argmin(axis=1)][pays]
            np.add.at(spent, at, costs[pays])
            np.add.at(found, at, prizes.food[sites][pays])
        return spent.cumsum(), found.cumsum()

    def _shortfall(self, net: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return how many cards the party is short of its full capacity after each step.

        `net` is the running total of cards spent minus food found.
        """
        lowest = np.minimum.accumulate(np.minimum(net, -_STARTING_SHORTFALL * self._capacity), axis=-1)
        return np.asarray(net - lowest)

    def _difficulty(self, steps: list[ItineraryStep], prizes: Prizes) -> float:
        """Return a way's difficulty in cards: a soft maximum of its shortfalls, plus a share of its net cost."""
        spent, found = self._flows(steps, prizes)
        net, softness = self._cost_factor * spent - found, self._agent.softness
        worst = softness * np.logaddexp.reduce(self._shortfall(net) / softness)
        return round(float(worst + self._agent.whole_way * net[-1]), 6)

    def _find_cost_factor(self, steps: list[ItineraryStep], prizes: Prizes) -> None:
        """Set the factor on all costs at which the worst stretch of `steps` just exhausts the party."""
        spent, found = self._flows(steps, prizes)
        worst = self._shortfall(_COST_FACTORS[:, None] * spent - found).max(axis=1)
        self._cost_factor = round(float(np.interp(self._capacity, np.maximum.accumulate(worst), _COST_FACTORS)), 6)

    def _choose_stops(self, index: int, prizes: Prizes) -> list[int]:
        """Return the sites worth a side trip on the way to task `index`, adding the best one at a time."""
        roads, walk, target, stops = self._roads, self._walk, self._tasks[index].site, list[int]()
        best = self._trial(index, stops)
        self._find_cost_factor(best, prizes)
        joined, worth = [site for site, land in walk.seen.items() if land == walk.seen[walk.site]], self.worth(prizes)
        away, direct = roads.near(joined, HUGE_COST), min(roads.distance(site, target) for site in joined)
        sites = [site for site in sorted(away) if worth[site] > 0 and site not in walk.seen]
        sites = [
            site
            for site in sites
            if away[site] + roads.distance(site, target) < direct + _MAX_EXTRA_DISTANCE + worth[site]
        ]
        while len(stops) < _MOST_STOPS and self._budget > 0:
            passed = {step.to for step in best if step.task == index and step.explores}
            orders = [sorted([*stops, site], key=away.__getitem__) for site in sites if site not in passed]
            trials = [self._trial(index, order) for order in orders]
            difficulties = [self._difficulty(trial, prizes) for trial in trials]
            if min(difficulties, default=HUGE_COST) > self._difficulty(best, prizes) - _LEAST_GAIN:
                break
            best, stops = trials[difficulties.index(min(difficulties))], orders[difficulties.index(min(difficulties))]
            self._find_cost_factor(best, prizes)
        return stops
