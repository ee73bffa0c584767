"""The itinerary: the terrains that a party expects to stand on, chosen by the whole cost of the way less its prizes.

Each leg starts as the shortest path to its task. A stop is then added for as long as that lowers the cost of this leg
and the next, so a stop can be a side trip or another branch. Land is explored once, and one move crosses any of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim7c.agents.plan import DISTANCE_UNITS, FAR, STAGE_SLOTS, Edge, Passage
from sim7c.agents.planning.roads import Roads

_RANGE = 14.0  # a stop is tried if it lies no farther from the way than this, plus its prize
_MOST_STOPS = 12  # on one leg
_HOPELESS = 6.0  # a stop that loses more than this is not tried again on the leg
_PASSING_THE_GOAL = 1.0  # of two ways that cost the same, the one is taken that does not leave a goal for later
_BUDGET = 4000  # ways that are tried for one itinerary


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
    """`steps` are those of the whole way. `stops` holds, for each site gone to for its own sake, what that costs."""

    def __init__(self, roads: Roads, start: int, tasks: list[Task], prizes: Callable[[int], list[float]] | None) -> None:
        """`prizes` gives the net worth of each site's optional actions on the way to a task. With none, there is no stop."""
        self._roads, self._tasks, self._budget = roads, tasks, _BUDGET
        self.stops: dict[int, float] = {}
        direct = Walk(start, {start: start})
        for index in range(len(tasks)):
            self._walk_leg(direct, index, [], ())
        walk = direct
        if prizes:
            walk = self._walk_with_stops(Walk(start, {start: start}), direct, prizes)
        self.steps = [*walk.steps[: STAGE_SLOTS - 1], Step(walk.site, len(tasks))]

    def _walk_with_stops(self, walk: Walk, direct: Walk, prizes: Callable[[int], list[float]]) -> Walk:
        for index in range(len(self._tasks)):
            worth = self._prizes_now(prizes, index, [step for step in direct.steps if step.task > index and step.explores])
            self._walk_leg(walk, index, self._choose_stops(walk, index, worth), ())
        return walk

    def _prizes_now(self, prizes: Callable[[int], list[float]], index: int, later: list[Step]) -> list[float]:
        """Return what each site's prize is worth on this leg, less what it would gain if it were left for a later one."""
        worth, roads = list(prizes(index)), self._roads
        if later and max(worth) > 0:
            then = prizes(min(index + 1, len(self._tasks) - 1))
            for site, away in roads.near({step.to for step in later}, max(then)).items():
                worth[site] -= max(0.0, then[site] - away - roads.moves[site]) if away else 0.0
            for step in later:
                if step.task > index + 1:
                    worth[step.to] += roads.fog[step.site] - then[step.to]
        return worth

    def _walk_leg(self, walk: Walk, index: int, stops: list[int], prizes: Sequence[float]) -> None:
        task = self._tasks[index]
        for stop in stops:
            before = len(walk.steps)
            walk.go(self._roads, stop, index, prizes)
            walk.cost += _PASSING_THE_GOAL * any(step.site == task.site for step in walk.steps[before:])
        walk.go(self._roads, task.site, index, prizes)
        walk.do(self._roads, task, index)

    def _trial(self, walk: Walk, index: int, stops: list[int], prizes: list[float]) -> Walk:
        """Return the walk over this leg with these stops, and over the next leg that leads anywhere."""
        self._budget -= 1
        trial = walk.fork()
        self._walk_leg(trial, index, stops, prizes)
        end = trial.site
        for later in range(index + 1, min(index + 4, len(self._tasks))):
            if trial.site == end:
                self._walk_leg(trial, later, [], prizes)
        return trial

    def _choose_stops(self, walk: Walk, index: int, prizes: list[float]) -> list[int]:
        stops: list[int] = []
        if self._tasks[index].site in (0, walk.site) and index:
            return stops
        best = self._trial(walk, index, stops, prizes)
        joined = {site for site, land in walk.seen.items() if land == walk.seen[walk.site]}
        own = {step.to for step in best.steps if step.task == index and step.to} | joined
        near = self._roads.near(own, _RANGE + max(prizes))
        candidates = [site for site, away in near.items() if prizes[site] > 0 and 0 < away <= _RANGE + prizes[site]]
        candidates = sorted(site for site in candidates if site not in walk.seen and self._leads_on(site, index))
        while candidates and len(stops) < _MOST_STOPS and self._budget > 0:
            found = {}
            for site in candidates:
                orders = [[*stops[:place], site, *stops[place:]] for place in range(len(stops) + 1)]
                trials = [(self._trial(walk, index, order, prizes), order) for order in orders]
                found[site] = min(trials, key=lambda pair: pair[0].cost)
            site = min(found, key=lambda site: found[site][0].cost)
            if found[site][0].cost > best.cost - 1e-6:
                break
            collected = site in best.seen  # the next leg would have passed it
            self.stops[site] = found[site][0].cost - best.cost + (0.0 if collected else prizes[site])
            candidates = [one for one in candidates if found[one][0].cost < best.cost + _HOPELESS]
            best, stops = found[site]
            passed = {step.to for step in best.steps if step.task == index}
            candidates = [one for one in candidates if one not in passed]
        return stops

    def _leads_on(self, site: int, index: int) -> bool:
        """Whether a task can be reached from this site."""
        target = self._tasks[index].site
        return bool(target) and self._roads.distance(site, target) < FAR
