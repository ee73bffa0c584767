"""The actions that a party can expect at each step of its itinerary, which are the chances for a card to help.

Each kind of action is described by an `Occasion`, and its "rate" is the expected number of times that it comes up.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.plan import Detour, Passage, Purpose
from sim7c.agents.planning.itinerary import ItineraryStep, RouteTask
from sim7c.agents.planning.reading import TAKING
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Kind, TargetKind, Verb

# The assumed share of actions that fail.
_FAILURE_RATE = 0.15
# How many levels of cards that bring further cards are followed.
_DEPTH = 2
# The most repetitions of one task that are counted.
_MOST_REPEATS = 12
# The assumed cost, in cards, of crafting an item with a resource at hand.
_TYPICAL_CRAFT = 2
# The number of steps for which a party carries raw food in the hope of reaching a fire.
_STEPS_TO_FIND_FIRE = 4
# The number of steps for which a first-time player expects a card to be of use.
_UNKNOWN_STEPS = 20
# How often per step a first-time player expects to meet any one type of action.
_UNKNOWN_RATE = 0.05


class Occasion(NamedTuple):
    """A kind of action that the party may face, with just the details that decide how much a card saves on it.

    If `type_bit` (the action's type) is 0, it is not an action but a need for a fire or a chance to spend experience.
    """

    type_bit: int = 0
    cost: int = 0
    need: int = 0
    locked: bool = False
    retry: bool = True
    stake: float = 0.0
    recovers: bool = False
    is_goal: bool = False
    # What the party loses, in cards, if it has no card to light a fire with.
    fire_cost: float = 0.0
    # Whether the party can spend experience points on Advanced Skills at this point.
    teaches: bool = False


Rates = dict[Occasion, float]


def _add(rates: Rates, more: Rates, times: float) -> None:
    """Add the expected counts in `more`, multiplied by `times`, to those in `rates`."""
    for occasion, rate in more.items():
        rates[occasion] = rates.get(occasion, 0.0) + rate * times


class Demand:
    """Estimates which actions the party faces at each step of its itinerary, and how often."""

    def __init__(self, values: Values, roads: Roads) -> None:
        self._values, self._roads, self._tables, self._agent = values, roads, values.tables, values.agent
        self._of_action, self._of_number = cache(self._action), cache(self._number)
        crafts = {printed.type_bit for printed in self._tables.actions if printed.crafts}
        self._crafts = {Occasion(type_bit, _TYPICAL_CRAFT): self._agent.craft_rate for type_bit in sorted(crafts)}

    def _action(self, action: int, depth: int = _DEPTH) -> Rates:
        """Return the expected counts of `action` and of the actions on the cards it brings, `depth` levels deep."""
        values, printed = self._values, self._tables.actions[action]
        rates = Rates()
        if not action:
            return rates
        stake, recovers = round(2 * max(0.0, sum(values.stake(action)))) / 2, values.success(action).recovered > 0
        terms = printed.type_bit, printed.cost, printed.need, printed.locked, values.can_retry(action), stake
        rates[Occasion(*terms, recovers, action in values.wanted)] = 1
        rates[Occasion(teaches=True)] = int(values.has_verb(action, {Verb.LEARN}))
        for first, share in ((printed.success, 1.0), (printed.failure, _FAILURE_RATE)) if depth else ():
            for op, times, _ in values.reader.expected_ops(first, True, printed.need):
                if op.verb in TAKING and times:
                    _add(rates, self._of_number(op.subject, depth - 1), share * times)
        return {occasion: rate for occasion, rate in rates.items() if rate}

    def _number(self, index: int, depth: int) -> Rates:
        """Return the expected counts of the actions that follow from taking a card with the number `index`."""
        values, number, rates = self._values, self._tables.numbers[index], Rates()
        stack = self._tables.stacks[number.green or number.gold]
        for card, copies in Counter(self._tables.cards[stack.first : stack.first + stack.size]).items():
            actions = range(card.first_action, card.end_action if card.kind != Kind.TERRAIN else 0)
            forced = [action for action in actions if self._tables.actions[action].mandatory]
            paying = [action for action in actions if action not in values.wanted and values.net(action).total > 0]
            best = max(forced or paying, key=lambda action: values.net(action).total, default=0)
            _add(rates, self._of_action(best, depth), copies / stack.size)
            for op, times, _ in values.reader.expected_ops(card.on_reveal) if depth else ():
                if op.verb in TAKING and times:
                    _add(rates, self._of_number(op.subject, 0), times * copies / stack.size)
        return rates

    def _on_arrival(self, site: int, first_time: bool, ahead: list[ItineraryStep]) -> Rates:
        """Return the expected counts of actions on arriving at `site`. Optional ones count only on a first visit."""
        values, rates = self._values, Rates()
        actions = values.supply.actions_at.get(site, [])
        prizes = [action for action in values.prizes(site) if values.net(action).total > 0] if first_time else []
        for action in prizes + [action for action in actions if self._tables.actions[action].mandatory]:
            _add(rates, self._of_action(action), 1)
        if meals := sum(values.success(action).meals for action in prizes):
            near = [action for step in ahead for action in values.supply.actions_at.get(step.site, ())]
            fires = [
                values.expected_cost(action) for action in actions + near if values.purpose(action) == Purpose.FIRE
            ]
            cost = min([self._agent.fire_worth, *fires])
            _add(rates, {Occasion(fire_cost=cost): 1}, self._agent.fire_rate * meals)
        return rates

    def _on_leaving(self, step: ItineraryStep) -> Rates:
        """Return the expected counts of the actions involved in leaving a terrain: crafting, exploring and moving."""
        rates, edge = dict(self._crafts), step.edge
        area = self._tables.areas[self._roads.cards[step.site].area]
        if edge and step.explores and edge.passage != Passage.ACTION:
            _add(rates, self._of_action(area.explore), 1)
            _add(rates, self._of_number(area.number, _DEPTH), bool(area.number))
        if edge and edge.passage == Passage.FLY:
            flights = [
                index for index, printed in enumerate(self._tables.actions) if printed.target_kind == TargetKind.FLIGHT
            ]
            for action in flights:
                _add(rates, self._of_action(action, 0), 1 / len(flights))
        walks = not edge or edge.passage == Passage.WALK
        _add(rates, self._of_action(self._roads.move_actions[step.site] if walks else edge.action if edge else 0), 1)
        return rates

    def along(self, steps: list[ItineraryStep], tasks: list[RouteTask], detours: list[Detour]) -> list[Rates]:
        """Return the expected count of each kind of action at each of `steps`.

        The actions that a party meets on arriving at a terrain are counted in its first step there.
        """
        found, seen, before = [], set(), 0
        for index, step in enumerate(steps):
            ahead = steps[index : index + _STEPS_TO_FIND_FIRE]
            rates = self._on_arrival(step.site, step.site not in seen, ahead) if step.site != before else Rates()
            seen.add(step.site)
            before = step.site
            if step.to:
                _add(rates, self._on_leaving(step), 1)
            elif step.task < len(tasks):
                _add(rates, self._of_action(tasks[step.task].action), min(tasks[step.task].times, _MOST_REPEATS))
            found.append(rates)
        for detour in detours:
            _add(
                found[detour.stage], self._on_arrival(detour.site, True, steps[detour.stage :][:_STEPS_TO_FIND_FIRE]), 1
            )
        return found

    def for_first_time(self) -> list[Rates]:
        """Return the expected counts of actions per step for a first-time player, who does not know the map.

        Such a player expects exploring and moving to be as on the starting terrain, some meals, and now and then an
        action of any type.
        """
        start, rates = self._tables.start, dict(self._crafts)
        for action in (self._tables.areas[self._roads.cards[start].area].explore, self._roads.move_actions[start]):
            _add(rates, self._of_action(action, 0), 1)
        others = [Occasion(1 << bit, 2, 2, stake=2.0) for bit in range(limits.ACTION_TYPES)]
        _add(rates, dict.fromkeys([*others, Occasion(teaches=True)], 1.0), _UNKNOWN_RATE)
        _add(rates, {Occasion(self._values.reader.eating_types, recovers=True): 1}, 1 / 2)
        _add(rates, {Occasion(fire_cost=self._agent.fire_worth): 1}, self._agent.fire_rate / 2)
        return [rates] * _UNKNOWN_STEPS
