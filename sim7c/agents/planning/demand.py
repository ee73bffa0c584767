"""The actions that a party can expect at each step of its itinerary.

The "rate" of an action is the expected number of times that it comes up. The deadlines are planned from the rates of
the actions themselves. For the values of cards, actions are grouped into kinds, each described by an `Occasion`.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from sim7c import limits
from sim7c.agents.plan import Detour, Passage, Purpose
from sim7c.agents.planning.itinerary import ItineraryStep, RouteTask
from sim7c.agents.planning.reading import TAKING
from sim7c.agents.planning.roads import Roads, cheapest_wait
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Kind, TargetKind, Verb

# The assumed share of actions that fail.
_FAILURE_RATE = 0.15
# How many levels of cards that bring further cards are followed.
_DEPTH = 2
# The assumed cost, in cards, of crafting an item with a resource at hand.
_TYPICAL_CRAFT = 2
# The number of steps for which a party carries raw food in the hope of reaching a fire.
_STEPS_TO_FIND_FIRE = 4
# Experience is worth more if the skills that it buys have more than this many steps in which to pay.
_STEPS_AFTER_LEARNING = 16
# The number of steps for which a first-time player expects a card to be of use.
_UNKNOWN_STEPS = 20
# How often per step a first-time player expects to meet any one type of action, and what it expects a move to cost.
_UNKNOWN_RATE, _UNKNOWN_MOVE = 0.05, 2


class Occasion(NamedTuple):
    """A kind of action that the party may face, with just the details that decide how much a card saves on it.

    `type_bit` is the action's type. An occasion with `type_bit` 0 is a need for a fire or a chance to spend experience.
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
    # What experience is worth here, as a multiple of the weight `experience`; 0 if it cannot be spent here.
    teaches: float = 0.0


Rates = dict[Occasion, float]
Stay = tuple[ItineraryStep, RouteTask | None, bool]
"""A step of a journey, the task that is done in it, and whether the party has just arrived at its terrain."""
K = TypeVar("K")


def _total(parts: Iterable[tuple[dict[K, float], float]]) -> dict[K, float]:
    """Return the weighted sum of several tables of expected action counts. Each table is paired with its weight."""
    total: dict[K, float] = {}
    for rates, times in parts:
        for key, rate in rates.items() if times else ():
            total[key] = total.get(key, 0.0) + rate * times
    return total


def stays(steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> list[Stay]:
    """Return for each step just the details that decide the party's actions there.

    The task index and the cost are cleared, so that the same step in two different journeys compares equal.
    """
    return [
        (
            ItineraryStep(step.site, 0, 0.0, step.to, step.edge, step.explores),
            tasks[step.task] if not step.to and step.task < len(tasks) else None,
            not index or steps[index - 1].site != step.site,
        )
        for index, step in enumerate(steps)
    ]


class Demand:
    """Estimates which actions the party faces at each step of its itinerary, and how often.

    Attributes:
        required: Given the parts of a `Stay`, returns the expected counts of the actions that the party cannot avoid.
    """

    def __init__(self, values: Values, roads: Roads) -> None:
        self._values, self._roads, self._tables, self._agent = values, roads, values.tables, values.agent
        self._of_action, self._of_number, self.required = cache(self._action), cache(self._number), cache(self._step)
        self._kinds, self._prizes, self._rates = cache(self._kinds_of), cache(self._prizes_at), cache(self._rates_at)
        crafts = {printed.type_bit for printed in self._tables.actions if printed.crafts}
        self._crafts = {Occasion(type_bit, _TYPICAL_CRAFT): self._agent.craft_rate for type_bit in sorted(crafts)}

    def _action(self, action: int, depth: int = _DEPTH) -> dict[int, float]:
        """Return the expected counts of `action` and of the actions on the cards it brings, `depth` levels deep."""
        printed = self._tables.actions[action]
        outcomes = ((printed.success, 1.0), (printed.failure, _FAILURE_RATE)) if depth else ()
        brought = ((self._brought(first, depth - 1, printed.need), share) for first, share in outcomes)
        return _total([({action: 1.0}, action != 0), *brought])

    def _brought(self, first: int, depth: int, successes: int = 1) -> dict[int, float]:
        """Return the expected counts of the actions on the cards that the effects starting at `first` bring."""
        ops = self._values.reader.expected_ops(first, True, successes)
        return _total((self._of_number(op.subject, depth), times) for op, times, _ in ops if op.verb in TAKING)

    def _number(self, index: int, depth: int) -> dict[int, float]:
        """Return the expected counts of the actions that follow from taking a card with the number `index`."""
        values, parts = self._values, []
        for card, share in values.reader.chances_of(index).items():
            actions = range(card.first_action, card.end_action if card.kind != Kind.TERRAIN else 0)
            forced = [action for action in actions if self._tables.actions[action].mandatory]
            paying = [action for action in actions if action not in values.wanted and values.net(action).total > 0]
            best = max(forced or paying, key=lambda action: values.net(action).total, default=0)
            parts += [(self._of_action(best, depth), share), (self._brought(card.on_reveal, 0) if depth else {}, share)]
        return _total(parts)

    def _step(self, step: ItineraryStep, task: RouteTask | None, arrives: bool) -> dict[int, float]:
        tables, edge, terrain = self._tables, step.edge, self._roads.cards[step.site]
        here = self._values.supply.actions_at.get(step.site, ()) if arrives else ()
        parts = [(self._of_action(action), 1.0) for action in here if tables.actions[action].mandatory]
        area = tables.areas[terrain.area]
        if edge and step.explores and edge.passage != Passage.ACTION:
            parts += [(self._of_action(area.explore), 1), (self._of_number(area.number, _DEPTH), area.number != 0)]
        if not step.to:
            actions = [task.action] * task.times if task else []
        elif not edge or edge.passage == Passage.WALK:
            actions = [self._roads.move_actions[step.site]]
        elif edge.passage == Passage.FLY:
            actions = [index for index, known in enumerate(tables.actions) if known.target_kind == TargetKind.FLIGHT][
                :1
            ]
        else:
            actions = [edge.action or cheapest_wait(self._values, terrain)]
        return _total([*parts, *((self._of_action(action), 1) for action in actions)])

    def _kinds_of(self, action: int) -> Rates:
        """Return the kind of action that `action` is, and a chance to spend experience if it offers one."""
        values, printed = self._values, self._tables.actions[action]
        stake, recovers = round(2 * max(0.0, sum(values.stake(action)))) / 2, values.success(action).recovered > 0
        terms = (
            printed.type_bit,
            values.reader.cost(printed),
            printed.need,
            printed.locked,
            values.can_retry(action),
            stake,
        )
        lessons = [Occasion(teaches=1.0)] if values.has_verb(action, {Verb.LEARN}) else []
        return dict.fromkeys([Occasion(*terms, recovers, action in values.wanted), *lessons], 1.0)

    def _by_kind(self, actions: dict[int, float]) -> Rates:
        return _total((self._kinds(action), rate) for action, rate in actions.items())

    def _prizes_at(self, site: int, fire_cost: float, worth: float) -> Rates:
        """Return the expected counts of the worthwhile optional actions at `site`, and of fires to cook their food.

        `fire_cost` is the cost of a fire without a card to light it, and `worth` is what experience is worth here.
        """
        values = self._values
        prizes = [action for action in values.offered(site, Purpose.GAIN) if values.net(action).total > 0]
        fire = {Occasion(fire_cost=fire_cost): self._agent.fire_rate}, sum(values.success(a).meals for a in prizes)
        rates = _total([*((self._by_kind(self._of_action(action)), 1) for action in prizes), fire])
        return {kind._replace(teaches=worth) if kind.teaches else kind: rate for kind, rate in rates.items()}

    def _rates_at(self, stay: Stay, prizes: tuple[tuple[int, float, float], ...]) -> Rates:
        """Return the expected count of each kind of action at one step of the journey.

        `prizes` has the arguments of `_prizes_at` for each site within reach.
        """
        parts = [(self._by_kind(self.required(*stay)), 1.0), (self._crafts, stay[0].to != 0)]
        return _total([*parts, *((self._prizes(*prize), 1) for prize in prizes)])

    def along(self, steps: list[ItineraryStep], tasks: list[RouteTask], detours: list[Detour]) -> list[Rates]:
        """Return the expected count of each kind of action at each step. Optional ones count only on a first visit."""
        values, prizes = self._values, [list[tuple[int, float, float]]() for _ in steps]
        first_visits = {step.site: index for index, step in reversed(list(enumerate(steps)))}
        for site, index in (*first_visits.items(), *((detour.site, detour.stage) for detour in detours)):
            if (best := values.best_prize(site)) and values.net(best).total > 0:
                nearby = site, *(step.site for step in steps[index : index + _STEPS_TO_FIND_FIRE])
                fires = [
                    values.expected_cost(action) for near in nearby for action in values.offered(near, Purpose.FIRE)
                ]
                worth = max(1.0, round(2 * (len(steps) - index) / _STEPS_AFTER_LEARNING) / 2)
                prizes[index].append((site, min([self._agent.fire_worth, *fires]), worth))
        return list(map(self._rates, stays(steps, tasks), map(tuple, prizes)))

    def for_first_time(self) -> list[Rates]:
        """Return the expected counts of actions per step for a first-time player, who does not know the map.

        Such a player expects exploring to be as in the starting area, moves of an ordinary cost, some meals, and now
        and then an action of any type.
        """
        start = self._tables.start
        explore, move = self._tables.areas[self._roads.cards[start].area].explore, self._roads.move_actions[start]
        others = [Occasion(1 << bit, 2, 2, stake=2.0) for bit in range(limits.ACTION_TYPES)]
        meal = {
            Occasion(self._values.reader.eating_types, recovers=True): 1.0,
            Occasion(fire_cost=self._agent.fire_worth): self._agent.fire_rate,
        }
        parts = [
            (self._crafts, 1.0),
            (self._kinds(explore), explore != 0),
            ({Occasion(self._tables.actions[move].type_bit, _UNKNOWN_MOVE): 1.0}, move != 0),
            (dict.fromkeys([*others, Occasion(teaches=1.0)], 1.0), _UNKNOWN_RATE),
            (meal, 0.5),
        ]
        return [_total(parts)] * _UNKNOWN_STEPS
