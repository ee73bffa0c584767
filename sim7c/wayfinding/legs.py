"""Generating a random path from one target of a party to its next (a leg), with side trips for rewards.

Each leg is generated with its own random idea of what steps cost and what rewards are worth. Nothing here tries to tell
a good path from a bad one, since only games can do that.
"""

import heapq
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sim7c.agents.plan import GATED_COST
from sim7c.agents.planning.itinerary import Walk
from sim7c.agents.planning.roads import Roads
from sim7c.wayfinding.sketches import MapSketch

# The ranges of two random factors that multiply the cost of a step when a path is generated: one for the path itself,
# and one for a side trip of one step.
_COST_FACTORS, _TRIP_FACTORS = (0.8, 1.8), (0.5, 1.2)
# Long side trips seldom pay, so a side trip's cost is multiplied by a factor that grows with its length. The factor
# grows by `_TRIP_GROWTH` for each step after the first, up to `_MOST_TRIP_FACTOR`.
_TRIP_GROWTH, _MOST_TRIP_FACTOR = 0.6, 2.5
# The standard deviations of the log-normal noise that makes generated paths vary. `_LEG_SPREAD` applies to the step
# costs between two targets, and `_PRIZE_SPREAD` to each site's reward.
_LEG_SPREAD, _PRIZE_SPREAD = 0.2, 0.25
# The standard deviations of two random bonuses that make generated paths vary: one for entering each site, and one for
# choosing it as a branch. The unit is the cost of an ordinary step.
_SITE_SPREAD, _BRANCH_SPREAD = 0.2, 1.5
# When a random path is generated, a step's reward is subtracted from its cost. The result is never less than this share
# of the cost.
_LEAST_SHARE = 0.15
# When a random path is generated, moving over explored land is taken to cost this share of a step onto a new terrain.
_RETURN_SHARE = 0.4
# When a random path is generated, the action of a goal is taken to cost as many cards as this many ordinary steps.
_GOAL_STEPS = 2
# A generated path makes side trips for rewards once the party expects to be down by more than some number of cards.
# That number is chosen at random, between 0 and this limit.
_MOST_PATIENCE = 25.0
# How many of the nearest map sites are searched for a reward when a random path is generated. `_TRIP_SITES` applies to
# a side trip, and `_BRANCH_SITES` to a reward that the party can pass without doubling back.
_TRIP_SITES, _BRANCH_SITES = 40, 200


class _Trail(NamedTuple):
    """A path that a search has found, from one of its starting sites to `end`.

    Attributes:
        priority: The cost of its steps, each less the reward that it brings. The searches minimize this.
        end: The site that the search has reached.
        cost: The cost of its steps in cards, on the simplified map.
        food: The rewards along it that recover cards.
        other_rewards: The other rewards along it.
        steps: The number of its steps.
        before: The same trail without its last step, or None if it has no step.
    """

    priority: float
    end: int
    cost: float
    food: float
    other_rewards: float
    steps: int
    before: "_Trail | None"

    @property
    def sites(self) -> list[int]:
        """The trail's sites, from `end` back to where the search began."""
        sites, trail = [self.end], self
        while trail.before:
            sites.append((trail := trail.before).end)
        return sites


class LegRequest(NamedTuple):
    """The inputs that decide a random path to one target, besides the map and where the party has been.

    Attributes:
        target: The site to reach.
        seed: The random seed. Paths with the same seed have similar step costs and the same chance of taking a branch.
        closed: Sites that the path stays off, because the designer wants the party to reach them later.
    """

    target: int
    seed: int
    closed: frozenset[int]


def random_leg(sketch: MapSketch, roads: Roads, walk: Walk, request: LegRequest) -> list[int]:
    """Return the sites that a party explores, in order, on a random but plausible path to its target.

    Args:
        sketch: The simplified map, on which the path is chosen.
        roads: The real map.
        walk: Where the party stands, and what it has explored. It is not changed.
        request: The target and the seed.
    """
    return _Explorer(sketch, roads, walk.fork(), request).explore()[len(walk.seen) :]


@cache
def _style(seed: int) -> tuple[float, float, float]:
    """Return what the legs of one path share: the factors on steps and on side trips, and the chance of a branch."""
    random = np.random.default_rng(seed)
    # Random numbers are rounded, because their last digits differ between processors and must not decide a tie.
    factor, trip_factor = np.exp(random.uniform(*np.log([_COST_FACTORS, _TRIP_FACTORS]).T)).round(3).tolist()
    return factor, trip_factor, random.random()


class _Explorer:
    """A simulated party that finds a random path to one target. `random_leg` describes the arguments."""

    def __init__(self, sketch: MapSketch, roads: Roads, walk: Walk, request: LegRequest) -> None:
        self._sketch, self._roads, self._walk = sketch, roads, walk
        self._target, seed, self._closed = request
        usual_factor, self._trip_factor, branch_chance = _style(seed)
        random = np.random.default_rng((seed, self._target))
        self._factor: float = round(usual_factor * random.lognormal(0, _LEG_SPREAD), 3)
        self._patience, self._branches = _MOST_PATIENCE * random.random() ** 2, random.random() < branch_chance
        by_prize, by_site, by_branch = random.normal(size=(3, len(sketch.prizes)))
        prizes = sketch.prizes * np.exp(_PRIZE_SPREAD * by_prize) + _SITE_SPREAD * sketch.step_cost * by_site
        prizes[list(walk.seen)] = 0
        self._prizes: list[float] = prizes.round(3).tolist()
        self._branch_bonuses: list[float] = (_BRANCH_SPREAD * sketch.step_cost * by_branch).round(3).tolist()
        # Roughly how many cards the party has spent and not recovered. Unless it is at the start, it has just paid for
        # a goal.
        self._shortfall = _GOAL_STEPS * self._step_cost if len(walk.seen) > 1 else 0.0

    def explore(self) -> list[int]:
        """Walk until the target is found, and return all the sites that are explored by then."""
        if self._branches and (site := self._branch()):
            self._head_for(site)
        self._head_for(self._target)
        return list(self._walk.seen)

    @property
    def _step_cost(self) -> float:
        return self._factor * self._sketch.step_cost

    def _head_for(self, aim: int) -> None:
        """Explore until the party has found the site `aim`, with side trips whenever it expects to run short."""
        walk, onward = self._walk, dict[int, _Trail]()
        for trail in self._trails({aim: 0.0}, (), backward=True):
            onward[trail.end] = trail
            if trail.end == walk.site:
                break
        while joins := [
            (self._factor * cost + onward[site].priority, site)
            for site, cost in self._starts().items()
            if site in onward
        ]:
            path = [site for site in onward[min(joins)[1]].sites if site not in walk.seen]
            trip = self._side_trip(path) if self._worst_shortfall(path) > self._patience else []
            for site in trip or path[:1]:
                walk.go(self._roads, site)
                self._shortfall = self._shortfall_after(self._shortfall, site)
            if not trip and len(path) <= 1:
                break

    def _branch(self) -> int:
        """Return the best site with a reward to pass on the way to the target without doubling back, or 0 if none."""
        seen, starts, target = self._walk.seen, self._starts(), self._target
        outward = islice(self._trails(starts, {*seen, target}), len(starts) + _BRANCH_SITES)
        onward = {trail.end: trail for trail in islice(self._trails({target: 0.0}, seen, backward=True), _BRANCH_SITES)}
        pairs = [
            (trail, onward[trail.end]) for trail in outward if trail.end in onward and self._sketch.prizes[trail.end]
        ]

        def loss(pair: tuple[_Trail, _Trail]) -> float:
            net_cost = sum(self._factor * part.cost - part.food - part.other_rewards for part in pair)
            return net_cost - self._branch_bonuses[pair[0].end]

        ranked = sorted(pairs, key=loss)
        return next((there.end for there, back in ranked if set(there.sites[1:]).isdisjoint(back.sites)), 0)

    def _side_trip(self, path: Sequence[int]) -> list[int]:
        """Return the sites of the most rewarding trip that stays off `path`, or none if no trip pays for itself."""
        starts, target, back = self._starts(), self._target, _RETURN_SHARE * self._sketch.step_cost
        gains = dict[tuple[int, ...], float]()
        for trail in islice(self._trails(starts, {*self._walk.seen, *path, target}), len(starts) + _TRIP_SITES):
            if trail.before and self._sketch.prizes[trail.end]:
                cost = trail.cost + back
                factor = min(self._trip_factor + _TRIP_GROWTH * (trail.steps - 1), _MOST_TRIP_FACTOR)
                food = min(trail.food, self._shortfall + self._factor * cost)
                if (gain := food + trail.other_rewards - factor * cost) > 0:
                    gains[tuple(trail.sites[-2::-1])] = gain
        paying = sorted(gains, key=gains.__getitem__, reverse=True)
        return next((list(trip) for trip in paying if self._roads.distance(trip[-1], target) < GATED_COST), [])

    def _trails(
        self, starts: Mapping[int, float], closed: Collection[int], *, backward: bool = False
    ) -> Iterator[_Trail]:
        """Yield the best path from any of `starts` to each site that is not `closed`, by Dijkstra's algorithm.

        `starts` gives the cost of starting at each site. With `backward`, the search follows steps in reverse, so each
        path leads to one of `starts`.
        """
        factor, prizes, feeds = self._factor, self._prizes, self._sketch.feeds
        steps = self._sketch.steps_into if backward else self._sketch.steps_from
        reached = set(self._closed - starts.keys())
        # The queue holds plain tuples with the fields of `_Trail`, because those are much quicker to make.
        waiting: list[Any] = sorted((factor * cost, site, cost, 0.0, 0.0, 0, None) for site, cost in starts.items())
        while waiting:
            priority, end, total, food, other, length, _ = fields = heapq.heappop(waiting)
            if end in reached:
                continue
            reached.add(end)
            yield (trail := tuple.__new__(_Trail, fields))
            for site, cost in steps[end]:
                if site not in closed and site not in reached:
                    prize = prizes[entered := end if backward else site]
                    new_food, new_other = (food + prize, other) if feeds[entered] else (food, other + prize)
                    ranking = priority + max(_LEAST_SHARE * factor * cost, factor * cost - prize)
                    heapq.heappush(waiting, (ranking, site, total + cost, new_food, new_other, length + 1, trail))

    def _starts(self) -> dict[int, float]:
        """Return the explored sites that the party can reach in one move, each with the cost of getting there."""
        seen, here = self._walk.seen, self._walk.site
        return {site: _RETURN_SHARE * self._sketch.step_cost for site in seen if seen[site] == seen[here]} | {here: 0.0}

    def _shortfall_after(self, shortfall: float, site: int) -> float:
        return max(0.0, shortfall + self._step_cost - self._sketch.prizes[site])

    def _worst_shortfall(self, path: Sequence[int]) -> float:
        """Return the peak number of cards spent and not recovered along a path, including a goal at its end."""
        shortfall = worst = self._shortfall
        for site in path:
            worst, shortfall = max(worst, shortfall + self._step_cost), self._shortfall_after(shortfall, site)
        return max(worst, shortfall + _GOAL_STEPS * self._step_cost)
