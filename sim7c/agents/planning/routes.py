"""Finding the actions that lift the curses, by working back from each goal through whatever supplies its needs.

If the scenario gives a curse's route (its ordered goals), each goal gets the tasks that prepare for it. If not, the
nearest task that leads to an ending is taken each time, and `wayfinding` later looks for a better order. Neither result
needs to be complete: during play, goals.py finds a supplier for whatever turns out to be missing.
"""

from collections import Counter
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.plan import GATED_COST
from sim7c.agents.planning.itinerary import RouteTask, Walk
from sim7c.agents.planning.reading import REMOVING
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.supply import Asset, lifting
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Kind, Test
from sim7c.tables.layout import CardRecord

# The most endings of a curse that are tried.
_MOST_ENDINGS = 8
# The most tasks planned for one goal, and the greatest depth of prerequisites followed.
_LONGEST_CHAIN = 32


class RouteProgress(NamedTuple):
    """A partial route: where the party has walked, what it has gained and which tasks it has done."""

    walk: Walk
    have: Counter[Asset]
    tasks: tuple[RouteTask, ...] = ()

    @property
    def goals(self) -> tuple[int, ...]:
        """The actions of the tasks, with an action that is taken several times in a row listed once."""
        return tuple(action for action, _ in groupby(task.action for task in self.tasks))


class RoutePlanner:
    """Finds and orders the actions that a party must take to lift the curses of a scenario.

    Attributes:
        start: The party's progress before its first action.
        passages: For each action that moves the party, the site that it leads to.
        tasks: Returns the tasks, in order, that accomplish each curse's goals.
    """

    def __init__(self, values: Values, roads: Roads) -> None:
        self.values, self.roads, self.supply, self._tables = values, roads, values.supply, values.tables
        self.tasks, start = cache(self._tasks), self._tables.start
        self.start = RouteProgress(
            Walk(start, {start: start}), Counter(self.supply.assets(self._tables.setup, CardRecord()))
        )
        self.passages = {edge.action: edge.to for edge in roads.edges if edge.action}
        self.passages |= {action: to for action in values.reader.card_of_action if (to := roads.destination(0, action))}

    def _tasks(self, routes: tuple[tuple[int, ...], ...]) -> list[RouteTask]:
        """Return, in order, the tasks that accomplish the goals of `routes`, which has one route per curse.

        With several curses, each goal is followed by the nearest next goal of any curse.
        """
        progress, goals = self.start, [goal for route in routes for goal in self.supply.goals(list(route))]
        firsts = [sum(map(len, routes[:index])) for index in range(len(routes))]
        waiting = [list(range(first, first + len(route))) for first, route in zip(firsts, routes, strict=True) if route]
        while waiting:
            nearest = min(
                waiting,
                key=lambda left: self._nearest(progress, self.next_actions(progress, goals[left[0]].action))[0],
            )
            index = nearest.pop(0)
            goal, waiting = goals[index], list(filter(None, waiting))
            for _ in range(_LONGEST_CHAIN):
                _, action, times = self._nearest(progress, self.next_actions(progress, goal.action))
                if action == goal.action and self._repeats(action):
                    missing = goal.until - progress.have[Test.COUNTER, goal.counter]
                    times = self._times(action, (Test.COUNTER, goal.counter), missing)
                progress = self.after(progress, action, times, index) if action else progress
                if action in (0, goal.action):
                    break
        return list(progress.tasks)

    def route(self, curse: int) -> list[int]:
        """Return goal actions that lift a curse by its cheapest ending, or just its endings if none can be reached."""
        endings = self.supply.providers.get(lifting(curse), [])[:_MOST_ENDINGS]
        routes = list(filter(None, map(self._route_to, endings)))
        return list(min(routes, key=lambda route: route.walk.cost).goals) if routes else endings

    def _route_to(self, ending: int) -> RouteProgress | None:
        """Return the route that always takes the nearest task toward `ending`, or None if it never gets there."""
        progress, action, times = self.start, ending, 1
        while times and len(progress.tasks) < limits.GOALS // limits.CURSES * 4:
            _, action, times = self._nearest(progress, self.next_actions(progress, ending, lifts=True))
            progress = self.after(progress, action or ending, max(1, times), 0)
        return progress if action and not times else None

    def next_actions(self, progress: RouteProgress, goal: int, *, lifts: bool = False) -> list[tuple[int, int]]:
        """Return the actions that could be taken next toward `goal`, each with how often to take it.

        `lifts` says that `goal` is the action that lifts the curse. If such a goal is in the result, its count is 0.
        """
        found, tried = [], set[int]()
        waiting = [(goal, 0 if lifts else 1, 0)]
        while waiting:
            action, times, depth = waiting.pop()
            done = not self._repeats(action) and any(task.action == action for task in progress.tasks)
            if (times and action in tried) or done or depth > _LONGEST_CHAIN:
                continue
            tried |= {action} if times else set()
            suppliers = self._suppliers(progress, action, lifts=not times)
            waiting += [(*supplier, depth + 1) for supplier in suppliers]
            found += [] if suppliers else [(action, times)]
        return found

    def _suppliers(self, progress: RouteProgress, action: int, *, lifts: bool) -> list[tuple[int, int]]:
        """Return the actions that provide what `action` still lacks, each with how often it must succeed."""
        found = []
        for asset, amount in self.supply.requirements(action, progress.have).items():
            # What the action itself gives counts toward the amount if its effects test for this card or counter.
            # It does not count if the card or counter is required before the action can be taken.
            own = 0 if asset in self.supply.required(action) else self.supply.amount(action, asset)
            missing = amount - progress.have[asset] - own
            if missing > 0 and (lifts or not own):
                providers = filter(self.is_dependable, self.supply.providers.get(asset, ()))
                found += [(provider, self._times(provider, asset, missing)) for provider in providers]
        site = self.site_of(progress, action)
        if not found and self.roads.distance(progress.walk.site, site or progress.walk.site) >= GATED_COST:
            found = [
                (passage, 1) for passage, to in self.passages.items() if self.roads.distance(to, site) < GATED_COST
            ]
        return found

    def is_dependable(self, action: int) -> bool:
        """Return whether the party can get an action's card on purpose, unlike a Skill or Exploration card."""
        number = self.values.reader.card_of_action[action].number
        asset = Test.HOLDING_NUMBER, number
        return bool(
            number and (self.supply.homes.get(number) or asset in self.supply.providers or self.start.have[asset])
        )

    def _repeats(self, action: int) -> bool:
        """Return whether an action is still available after it has succeeded."""
        return not self._tables.actions[action].once and not self.values.has_verb(action, REMOVING)

    def _times(self, action: int, asset: Asset, missing: int) -> int:
        """Return how often `action` must succeed to provide `missing` more of a card or counter; at least 1."""
        return max(1, -(-missing // max(1, self.supply.amount(action, asset)))) if self._repeats(action) else 1

    def site_of(self, progress: RouteProgress, action: int) -> int:
        """Return the site where the party must stand to take an action, or 0 if any site will do."""
        card = self.values.reader.card_of_action[action]
        sites = self.supply.homes.get(card.number, []) if card.number else []
        if card.kind == Kind.OBSTACLE and sites:
            sites = list(filter(None, self._tables.sites[sites[0]].arrows))
            return min(sites, key=lambda side: self.roads.distance(progress.walk.site, side), default=0)
        if not sites and card.kind in (Kind.PERMANENT, Kind.TERRAIN):
            asset = Test.HOLDING_NUMBER, card.number
            sites = [task.site for task in reversed(progress.tasks) if self.supply.amount(task.action, asset)]
        return sites[0] if sites else 0

    def distance_to(self, progress: RouteProgress, action: int) -> float:
        """Return the cost in cards of the shortest path from where the party stands to where it can take an action."""
        return self.roads.distance(progress.walk.site, self.site_of(progress, action) or progress.walk.site)

    def _nearest(self, progress: RouteProgress, steps: list[tuple[int, int]]) -> tuple[float, int, int]:
        """Return (cost, action, repetitions) for the one of `steps` that is cheapest to reach and to do."""
        costs = [
            (self.distance_to(progress, action) + times * self.values.expected_cost(action), action, times)
            for action, times in steps
        ]
        return min(costs, default=(0.0, 0, 0))

    def after(self, progress: RouteProgress, action: int, times: int, goal: int) -> RouteProgress:
        """Return the partial route after the party has walked to `action` and taken it `times` times."""
        site = self.site_of(progress, action)
        card, leads_to = self.values.reader.card_of_action[action], self.passages.get(action, 0)
        if leads_to and card.kind == Kind.OBSTACLE:
            sides = self._tables.sites[self._tables.numbers[card.number].site].arrows
            leads_to = next((side for side in sides if side not in (0, site)), 0)
        task = RouteTask(goal, action, site, times, leads_to, times * self.roads.passing_cost(action))
        walk = progress.walk.fork()
        walk.go(self.roads, site)
        walk.do(self.roads, task)
        assets = Counter({asset: times * self.supply.amount(action, asset) for asset in self.supply.assets_of(action)})
        return RouteProgress(walk, progress.have + assets, (*progress.tasks, task))
