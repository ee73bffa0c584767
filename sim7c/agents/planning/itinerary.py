"""The itinerary: the terrains that a party will stand on, in order, as it does the tasks that lift the curse.

Between two places the party takes the shortest path, in play and here alike. Land is explored only once, and one move
crosses any connected explored land. A planned route may list every terrain on its path, but the itinerary has a *stop*
only where that path leaves the shortest one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, takewhile
from operator import ne
from typing import NamedTuple

from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST, STAGE_SLOTS, Edge, Passage
from sim7c.agents.planning.roads import Paths, Roads


class RouteTask(NamedTuple):
    """An action that the party plans to take: a goal, or an action that supplies what a goal needs."""

    goal: int  # The index, among the goals of all routes, of the goal that this task serves.
    action: int
    site: int  # The site where the action is taken; 0 if it can be taken anywhere.
    times: int
    leads_to: int  # The site to which the action moves the party, or 0.
    cost: float = 0.0  # The expected cost, in cards, of all repetitions of the action together.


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
        for step in self.steps_to(roads, target, task):
            self.steps.append(step)
            self.cost += step.cost

    def steps_to(self, roads: Roads, target: int, task: int = 0) -> Iterator[ItineraryStep]:
        """Move the party toward `target`, and yield each step without recording it. The caller may stop early."""
        paths, fresh = roads.paths_to(target, self.site) if target else {}, True
        while self.site != target and self.site in paths:
            edge: Edge | None = None
            if self.seen.get(target) == self.seen[self.site]:
                to = target
            elif (to := self._frontier(roads, paths, fresh=fresh)) == self.site:
                edge = roads.edges[paths[to][1]]
                to = edge.to
            explores, fresh = to not in self.seen, False
            cost = roads.moves[self.site] + roads.arrivals[to] if edge is None else edge.length / DISTANCE_UNITS
            if edge and not explores and edge.passage != Passage.ACTION:
                cost -= roads.fog[self.site]
            yield ItineraryStep(self.site, task, cost, to, edge, explores)
            self.arrive(roads, to)
        self.arrive(roads, target or self.site)

    def arrive(self, roads: Roads, site: int) -> None:
        """Put the party on `site`, and merge the explored regions that this site connects."""
        self.site = site
        if site not in self.seen:
            lands = {self.seen[other] for other in roads.values.tables.sites[site].joins if other in self.seen}
            self.seen[site] = land = min(lands, default=site)
            if len(lands) > 1:
                self.seen = {visited: land if old in lands else old for visited, old in self.seen.items()}

    def _frontier(self, roads: Roads, paths: Paths, *, fresh: bool) -> int:
        """Return the explored terrain that the party should move to before it explores further. It may be its own.

        `paths` gives each terrain's shortest path to the party's target. The party follows its path for as long as that
        stays on explored land. If `fresh` is true, it first looks for an explored terrain with a cheaper path.
        """
        best, land = self.site, self.seen[self.site]
        if fresh:
            least = paths[best][0] - int(DISTANCE_UNITS * roads.moves[best])
            nearer = takewhile(lambda site: paths[site][0] < least, paths)  # the nearest sites come first
            best = min(((paths[site][0], site) for site in nearer if self.seen.get(site) == land), default=(0, best))[1]
        while self.seen.get(to := roads.edges[paths[best][1]].to) == land:
            best = to
        return best

    def do(self, roads: Roads, task: RouteTask, index: int = 0) -> None:
        """Record a step in which the party does `task`, whose position in the list of tasks is `index`."""
        self.steps.append(ItineraryStep(self.site, index, task.cost))
        self.cost += task.cost
        self.arrive(roads, task.leads_to or self.site)


class Itinerary:
    """The party's steps through all of its tasks.

    Args:
        roads: The map.
        tasks: What the party does, in order.
        waypoints: For each goal, the sites to pass on the way to it, in order. Unreachable sites are skipped.

    Attributes:
        tasks: The argument of the same name.
        steps: Every step, in order.
        stops: The indices of the steps that begin at the far end of a detour from the shortest path to a task.
        complete: Whether the waypoints named every terrain that the party explores.
    """

    def __init__(self, roads: Roads, tasks: Sequence[RouteTask], waypoints: Sequence[Sequence[int]]) -> None:
        self._roads, self.tasks, start = roads, tasks, roads.values.tables.start
        self._walk = walk = Walk(start, {start: start})
        self.stops: set[int] = set()
        self.complete = True
        left = [list(sites) for sites in waypoints]
        for index, task in enumerate(tasks):
            # Divide a goal's waypoints among its tasks. A preparatory task gets the waypoints up to its own site.
            # The goal's last task gets the rest.
            sites, prepares = left[task.goal], any(later.goal == task.goal for later in tasks[index + 1 : index + 2])
            count = (sites.index(task.site) + 1 if task.site in sites else 0) if prepares else len(sites)
            self._walk_leg(index, sites[:count])
            left[task.goal] = sites[count:]
            walk.do(roads, task, index)
        self.steps = [*walk.steps[: STAGE_SLOTS - 1], ItineraryStep(walk.site, len(tasks))]

    def _walk_leg(self, index: int, sites: list[int]) -> None:
        """Extend the journey through `sites` to task `index`, and record where it leaves the shortest path."""
        walk, target, first = self._walk, self.tasks[index].site, len(self._walk.steps)
        ahead = [*sites, target] if target and sites[-1:] != [target] else sites
        ahead = ahead[1:] if ahead[:1] == [walk.site] else ahead
        while ahead:
            on_the_way = self._sites_on_one_path(ahead)
            site, ahead = ahead[on_the_way - 1], ahead[on_the_way:]
            is_stop = bool(ahead) or site != target
            if site != walk.site and (not is_stop or self._roads.distance(walk.site, site) < GATED_COST):
                walk.go(self._roads, site, index)
                self.stops |= {len(walk.steps)} if is_stop else set()
        self.complete &= {step.to for step in walk.steps[first:] if step.explores} <= set(sites)

    def _sites_on_one_path(self, sites: list[int]) -> int:
        """Return the largest N such that heading straight for the Nth of `sites` also passes the ones before it.

        The shortest path to the Nth site must explore exactly the listed sites, in order. N is at least 1.
        """

        @cache
        def strays(count: int) -> bool:
            steps = self._walk.fork().steps_to(self._roads, sites[count - 1])
            wanted = sites[: count - 1 if sites[count - 1] in self._walk.seen else count]
            return any(map(ne, chain((step.to for step in steps if step.explores), [0]), chain(wanted, [0])))

        if not strays(len(sites)):
            return len(sites)
        # Try near sites first, since the paths to far ones are slow to find on a large map.
        end = next((2**power for power in range(1, (len(sites) - 1).bit_length()) if strays(2**power)), len(sites))
        return max(1, bisect_left(range(1, end), True, key=strays))
