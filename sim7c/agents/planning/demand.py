"""The actions to be expected at each step of an itinerary, which are the occasions on which a card can help."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.plan import Detour, Passage, Purpose
from sim7c.agents.planning.itinerary import Step, Task
from sim7c.agents.planning.reading import TAKING
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Kind, TargetKind, Verb

_FAILURES = 0.15  # the share of actions that fail
_DEPTH = 2  # cards that bring cards are followed this far
_MOST_REPEATS = 12  # of one task
_TYPICAL_CRAFT = 2  # cards, with a resource at hand
_CARRIED = 4  # steps for which raw food waits for a fire
_UNKNOWN_STEPS = 20  # for which a first-timer expects a card to serve,
_UNKNOWN_RATE = 0.05  # and how often on each it expects any one type of action


class Occasion(NamedTuple):
    """An action, as far as it decides what a card saves on it. With no `type_bit` it is a fire or a lesson."""

    type_bit: int = 0
    cost: int = 0
    need: int = 0
    locked: bool = False
    retry: bool = True
    stake: float = 0.0
    recovers: bool = False
    is_goal: bool = False
    fire_cost: float = 0.0  # what a fire costs, or how much cooking is missed, without a lighter
    teaches: bool = False  # experience can be spent


Rates = dict[Occasion, float]


def _add(rates: Rates, more: Rates, times: float) -> None:
    for occasion, rate in more.items():
        rates[occasion] = rates.get(occasion, 0.0) + rate * times


class Demand:
    """Gives the occasions of each step, with how often each is expected."""

    def __init__(self, values: Values, roads: Roads) -> None:
        self._values, self._roads, self._tables, self._agent = values, roads, values.tables, values.agent
        self._of_action, self._of_number = cache(self._action), cache(self._number)
        crafts = {printed.type_bit for printed in self._tables.actions if printed.crafts}
        self._crafts = {Occasion(type_bit, _TYPICAL_CRAFT): self._agent.craft_rate for type_bit in sorted(crafts)}

    def _action(self, action: int, depth: int = _DEPTH) -> Rates:
        """Return an action, and those of the cards that it takes."""
        values, printed = self._values, self._tables.actions[action]
        rates = Rates()
        if not action:
            return rates
        stake, recovers = round(2 * max(0.0, sum(values.stake(action)))) / 2, values.success(action).recovered > 0
        terms = printed.type_bit, printed.cost, printed.need, printed.locked, values.can_retry(action), stake
        rates[Occasion(*terms, recovers, action in values.wanted)] = 1
        rates[Occasion(teaches=True)] = int(values.has_verb(action, {Verb.LEARN}))
        for first, share in ((printed.success, 1.0), (printed.failure, _FAILURES)) if depth else ():
            for op, times, _ in values.reader.likely(first, True, printed.need):
                if op.verb in TAKING and times:
                    _add(rates, self._of_number(op.subject, depth - 1), share * times)
        return {occasion: rate for occasion, rate in rates.items() if rate}

    def _number(self, index: int, depth: int) -> Rates:
        """Return the actions that follow when a card of this number is taken."""
        values, number, rates = self._values, self._tables.numbers[index], Rates()
        stack = self._tables.stacks[number.green or number.gold]
        for card, copies in Counter(self._tables.cards[stack.first : stack.first + stack.size]).items():
            actions = range(card.first_action, card.end_action if card.kind != Kind.TERRAIN else 0)
            forced = [action for action in actions if self._tables.actions[action].mandatory]
            paying = [one for one in actions if one not in values.wanted and values.net(one).total > 0]
            best = max(forced or paying, key=lambda action: values.net(action).total, default=0)
            _add(rates, self._of_action(best, depth), copies / stack.size)
            for op, times, _ in values.reader.likely(card.on_reveal) if depth else ():
                if op.verb in TAKING and times:
                    _add(rates, self._of_number(op.subject, 0), times * copies / stack.size)
        return rates

    def _on_arrival(self, site: int, first_time: bool, ahead: list[Step]) -> Rates:
        values, rates = self._values, Rates()
        actions = values.supply.actions_at.get(site, [])
        prizes = [one for one in values.prizes(site) if values.net(one).total > 0] if first_time else []
        for action in prizes + [one for one in actions if self._tables.actions[one].mandatory]:
            _add(rates, self._of_action(action), 1)
        if meals := sum(values.success(action).meals for action in prizes):
            near = [one for step in ahead for one in values.supply.actions_at.get(step.site, ())]
            fires = [values.outlay(action) for action in actions + near if values.purpose(action) == Purpose.FIRE]
            cost = min([self._agent.fire_worth, *fires])
            _add(rates, {Occasion(fire_cost=cost): 1}, self._agent.fire_rate * meals)
        return rates

    def _on_leaving(self, step: Step) -> Rates:
        rates, edge = dict(self._crafts), step.edge
        area = self._tables.areas[self._roads.cards[step.site].area]
        if edge and step.explores and edge.passage != Passage.ACTION:
            _add(rates, self._of_action(area.explore), 1)
            _add(rates, self._of_number(area.number, _DEPTH), bool(area.number))
        if edge and edge.passage == Passage.FLY:
            flights = [index for index, one in enumerate(self._tables.actions) if one.target_kind == TargetKind.FLIGHT]
            for action in flights:
                _add(rates, self._of_action(action, 0), 1 / len(flights))
        walks = not edge or edge.passage == Passage.WALK
        _add(rates, self._of_action(self._roads.move_actions[step.site] if walks else edge.action if edge else 0), 1)
        return rates

    def along(self, steps: list[Step], tasks: list[Task], detours: list[Detour]) -> list[Rates]:
        """Return the occasions of each step. Those of a terrain come with the first step that is taken on it."""
        found, seen, before = [], set(), 0
        for index, step in enumerate(steps):
            ahead = steps[index : index + _CARRIED]
            rates = self._on_arrival(step.site, step.site not in seen, ahead) if step.site != before else Rates()
            seen.add(step.site)
            before = step.site
            if step.to:
                _add(rates, self._on_leaving(step), 1)
            elif step.task < len(tasks):
                _add(rates, self._of_action(tasks[step.task].action), min(tasks[step.task].times, _MOST_REPEATS))
            found.append(rates)
        for detour in detours:
            _add(found[detour.stage], self._on_arrival(detour.site, True, steps[detour.stage :][:_CARRIED]), 1)
        return found

    def unknown(self) -> list[Rates]:
        """Return what a first-timer expects: fog and moves as at the start, meals, and now and then any action."""
        start, rates = self._tables.start, dict(self._crafts)
        for action in (self._tables.areas[self._roads.cards[start].area].explore, self._roads.move_actions[start]):
            _add(rates, self._of_action(action, 0), 1)
        others = [Occasion(1 << bit, 2, 2, stake=2.0) for bit in range(limits.ACTION_TYPES)]
        _add(rates, dict.fromkeys([*others, Occasion(teaches=True)], 1.0), _UNKNOWN_RATE)
        _add(rates, {Occasion(self._values.reader.eating_types, recovers=True): 1}, 1 / 2)
        _add(rates, {Occasion(fire_cost=self._agent.fire_worth): 1}, self._agent.fire_rate / 2)
        return [rates] * _UNKNOWN_STEPS
