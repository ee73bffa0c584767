"""The tasks that lift the curses, found by working back from a goal through whatever supplies each requirement.

With a route, each goal gets the tasks that prepare it. Without one, a beam search orders the tasks by the cost of the
way. Neither needs to be complete: during play, goals.py finds a supplier for whatever still turns out to be missing.
"""

from collections import Counter
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.planning.itinerary import Task, Walk
from sim7c.agents.planning.reading import REMOVING
from sim7c.agents.planning.roads import GATED, Roads
from sim7c.agents.planning.supply import Gift, lifting
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Kind, Test
from sim7c.tables.layout import CardRecord

_BEAM = 16
_BRANCHES = 8  # the nearest next tasks that are tried
_LONGEST_CHAIN = 32  # tasks for one goal, and the depth to which suppliers are followed
_SEARCHED = 48  # tasks after which the search keeps only its best order


class Progress(NamedTuple):
    """What a party has done so far."""

    walk: Walk
    have: Counter[Gift]
    tasks: tuple[Task, ...] = ()


class RoutePlanner:
    """Orders the tasks of one set of tables."""

    def __init__(self, values: Values, roads: Roads) -> None:
        self._values, self._roads, self._supply, self._tables = values, roads, values.supply, values.tables
        start = self._tables.start
        self._start = Progress(
            Walk(start, {start: start}), Counter(self._supply.gifts(self._tables.setup, CardRecord()))
        )
        self._passages = {edge.action: edge.to for edge in roads.edges if edge.action}
        self._passages |= {one: to for one in values.reader.bearers if (to := roads.destination(0, one))}

    def tasks(self, routes: list[list[int]]) -> list[Task]:
        """Return the tasks of these routes. With several curses, each goal is followed by the nearest."""
        progress, goals = self._start, [goal for route in routes for goal in self._supply.goals(route)]
        firsts = [sum(map(len, routes[:index])) for index in range(len(routes))]
        waiting = [list(range(first, first + len(route))) for first, route in zip(firsts, routes, strict=True) if route]
        while waiting:
            nearest = min(
                waiting, key=lambda left: self._nearest(progress, self._next(progress, goals[left[0]].action))[0]
            )
            index = nearest.pop(0)
            goal, waiting = goals[index], list(filter(None, waiting))
            for _ in range(_LONGEST_CHAIN):
                _, action, times = self._nearest(progress, self._next(progress, goal.action))
                if action == goal.action and self._repeats(action):
                    missing = goal.until - progress.have[Test.COUNTER, goal.counter]
                    times = self._times(action, (Test.COUNTER, goal.counter), missing)
                progress = self._after(progress, action, times, index) if action else progress
                if action in (0, goal.action):
                    break
        return list(progress.tasks)

    def route(self, curse: int) -> list[int]:
        """Return the cheapest order of goals that was found to lift a curse; if none was, the actions that lift it."""
        lifters = self._supply.givers.get(lifting(curse), [])
        beam, best = [self._start], None
        for depth in range(limits.GOALS // limits.CURSES * 4):
            grown: dict[tuple[frozenset[Task], int], Progress] = {}
            for progress in beam:
                steps = {step for lifter in lifters for step in self._next(progress, lifter, lifts=True)}
                for action, times in sorted(steps, key=lambda step: (self._away(progress, step[0]), step))[:_BRANCHES]:
                    after = self._after(progress, action, max(1, times), 0)
                    key = frozenset(after.tasks), after.walk.site
                    if times == 0 and (best is None or after.walk.cost < best.walk.cost):
                        best = after
                    elif times and (key not in grown or after.walk.cost < grown[key].walk.cost):
                        grown[key] = after
            beam = [one for one in grown.values() if best is None or one.walk.cost < best.walk.cost]
            beam = sorted(beam, key=lambda one: one.walk.cost)[: _BEAM if depth < _SEARCHED else 1]
        if best is None:
            return lifters[:_BRANCHES]
        actions = [task.action for task in best.tasks]
        return [action for action, later in zip(actions, [*actions[1:], 0], strict=True) if action != later]

    def _next(self, progress: Progress, goal: int, *, lifts: bool = False) -> list[tuple[int, int]]:
        """Return the actions that lead toward a goal now, each with its times; 0 times if it `lifts` the curse."""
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

    def _suppliers(self, progress: Progress, action: int, *, lifts: bool) -> list[tuple[int, int]]:
        """Return the actions that give what this one still lacks, each with how often it would have to."""
        found = []
        for gift, amount in self._supply.requirements(action, progress.have).items():
            own = self._supply.amount(action, gift)
            missing = amount - progress.have[gift] - own
            if missing > 0 and (lifts or not own):
                givers = filter(self._is_dependable, self._supply.givers.get(gift, ()))
                found += [(giver, self._times(giver, gift, missing)) for giver in givers]
        site = self._site(progress, action)
        if not found and self._roads.distance(progress.walk.site, site or progress.walk.site) >= GATED:
            found = [(one, 1) for one, to in self._passages.items() if self._roads.distance(to, site) < GATED]
        return found

    def _is_dependable(self, action: int) -> bool:
        """Whether an action's card can be got on purpose, unlike a Skill card or an Exploration card."""
        number = self._values.reader.bearers[action].number
        gift = Test.HOLDING_NUMBER, number
        return bool(
            number and (self._supply.homes.get(number) or gift in self._supply.givers or self._start.have[gift])
        )

    def _repeats(self, action: int) -> bool:
        return not self._tables.actions[action].once and not self._values.has_verb(action, REMOVING)

    def _times(self, action: int, gift: Gift, missing: int) -> int:
        return max(1, -(-missing // max(1, self._supply.amount(action, gift)))) if self._repeats(action) else 1

    def _site(self, progress: Progress, action: int) -> int:
        """Return the terrain to stand on for an action, or 0 if any will do."""
        card = self._values.reader.bearers[action]
        sites = self._supply.homes.get(card.number, []) if card.number else []
        if card.kind == Kind.OBSTACLE and sites:
            sites = list(filter(None, self._tables.sites[sites[0]].arrows))
            return min(sites, key=lambda side: self._roads.distance(progress.walk.site, side), default=0)
        if not sites and card.kind in (Kind.PERMANENT, Kind.TERRAIN):
            gift = Test.HOLDING_NUMBER, card.number
            sites = [task.site for task in reversed(progress.tasks) if self._supply.amount(task.action, gift)]
        return sites[0] if sites else 0

    def _away(self, progress: Progress, action: int) -> float:
        return self._roads.distance(progress.walk.site, self._site(progress, action) or progress.walk.site)

    def _nearest(self, progress: Progress, steps: list[tuple[int, int]]) -> tuple[float, int, int]:
        costs = [(self._away(progress, one) + times * self._values.outlay(one), one, times) for one, times in steps]
        return min(costs, default=(0.0, 0, 0))

    def _after(self, progress: Progress, action: int, times: int, goal: int) -> Progress:
        site = self._site(progress, action)
        cost = times * (self._values.outlay(action) - min(0.0, self._values.success(action).total))
        task = Task(goal, action, site, times, self._passages.get(action, 0), cost)
        if self._values.reader.bearers[action].kind == Kind.OBSTACLE:
            sides = self._tables.sites[self._tables.numbers[self._values.reader.bearers[action].number].site].arrows
            task = task._replace(
                leads_to=next((side for side in sides if side not in (0, site)), 0) if task.leads_to else 0
            )
        walk = progress.walk.fork()
        walk.go(self._roads, site)
        walk.do(self._roads, task)
        gifts = Counter({gift: times * self._supply.amount(action, gift) for gift in self._supply.gifts_of(action)})
        return Progress(walk, progress.have + gifts, (*progress.tasks, task))
