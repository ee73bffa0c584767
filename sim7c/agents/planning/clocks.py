"""Planning for deadlines: which effects use up time, and how much time the party's journey will take.

A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it.
tables/clocks.py finds the clocks and their deadlines, and agents/clocks.py prices ticks during play.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import sqrt
from statistics import median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.agents.plan import THRESHOLD_SLOTS, TICK_ROWS, USUAL_FAILURES, ClockOutlook, ClockThreshold, Passage
from sim7c.agents.planning.itinerary import ItineraryStep, RouteTask
from sim7c.agents.planning.reading import TAKING
from sim7c.agents.planning.roads import Roads, cheapest_wait
from sim7c.agents.planning.supply import spent_by
from sim7c.tables.clocks import Threshold, thresholds
from sim7c.tables.codes import Kind, Ongoing, TargetKind, Test, Verb
from sim7c.tables.layout import OWN_AREA, CardRecord

Ticks = NDArray[np.float64]
"""A number of ticks for each clock."""

_DEPTH = 2  # how many levels of cards that bring further cards are followed
_CARDS_PER_SUCCESS = 1.5  # roughly what a penalty of one success costs
_FORBIDDEN_COST = 3.0  # the assumed cost, in cards, of finding an action forbidden
_LEAST_PENALTY = 1.0  # the assumed cost, in cards, of harmful effects that the valuation finds harmless
# The share by which a first-time player thinks that their estimate of the time needed may be too low.
_FIRST_TIME_DOUBT = 0.4
# The share of the time before a deadline that a first-time player expects lifting the curse to take.
_FIRST_TIME_SHARE = 0.7


class _Alarm(NamedTuple):
    """One deadline: a counter's limit, with all the places in the content that do harm from that limit on."""

    clock: int
    limit: int
    is_fatal: bool
    thresholds: list[Threshold]


class _StepTotals(NamedTuple):
    """The time that one step of the planned journey uses, its optional reward, and what being late costs there."""

    ticks: Ticks
    repetitions: int  # how often the step's task is done; 1 for a move
    # How much further the deadline counters advance if the party takes the step's optional action.
    optional_ticks: Ticks
    prize: float  # the value in cards of the step's optional action, net of its cost
    # For each deadline, the cards that it costs in this step if it has already passed.
    harms: NDArray[np.float64]


class Clocks:
    """Works out how far a scenario's effects, and a whole planned journey, advance the counters that have deadlines.

    Attributes:
        rows: The contents of `Plan.ticks`, which grow with the calls of `row`.
    """

    def __init__(self, roads: Roads) -> None:
        self._roads, self._values, self._tables = roads, roads.values, roads.values.tables
        self._first_time = self._values.agent.knowledge == "first-time"
        self.rows, self._row_indices = [0.0] * limits.CLOCKS, {(0.0,) * limits.CLOCKS: 0}
        self._effects, self._action = cache(self._ticks_of_effects), cache(self._totals_of_action)
        self._lasting, self._conditions = cache(self._lasting_effects_of), cache(self._conditions_of)
        self._alarms = self._find_alarms() if self._tables.clocks else []

    def row(self, first: int) -> int:
        """Return the row of `Plan.ticks` that says how far a list of effects advances each deadline counter.

        `first` is the index of the list's first instruction.
        """
        if not self._alarms:
            return 0
        ticks = tuple(self._effects(first).tolist())
        if ticks not in self._row_indices and len(self._row_indices) < TICK_ROWS:
            self._row_indices[ticks] = len(self._row_indices)
            self.rows += ticks
        return self._row_indices.get(ticks, 0)

    def thresholds(self) -> list[ClockThreshold]:
        """Return the deadlines that the agent watches.

        For a first-time player, each includes a guess at how much time one goal of the curse takes.
        """
        records = []
        for alarm in self._alarms:
            card, per_goal = 0, 0.0
            if self._first_time:
                card = self._bearer(alarm)
                if any(self._effects(modifier.effects)[alarm.clock] > 0 for modifier in self._tables.modifiers):
                    length = self._tables.clocks[alarm.clock].length
                    per_goal = _FIRST_TIME_SHARE * length / max(1, self._tables.goal_count)
            records.append(
                ClockThreshold(
                    ticks_per_goal=per_goal, limit=alarm.limit, card=card, clock=alarm.clock, fatal=alarm.is_fatal
                )
            )
        return records

    def outlooks(self, steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> list[ClockOutlook]:
        """Return, for each step of a planned journey and each deadline, how much time the rest of the journey needs."""
        totals = list(self._along(steps, tasks)) if self._alarms else []
        columns = [self._outlooks_of(index, totals) for index in range(len(self._alarms))]
        return [outlook for row in zip(*columns, strict=True) for outlook in row]

    def first_time_outlooks(self) -> list[ClockOutlook]:
        """Return what a party that does not know the map, and so has no planned journey, expects of each deadline."""
        agent, outlooks = self._values.agent, []
        for alarm, threshold in zip(self._alarms, self.thresholds(), strict=True):
            unknown = threshold.ticks_per_goal * self._tables.goal_count
            harm = agent.clock_dread if alarm.is_fatal else _FORBIDDEN_COST
            outlooks.append(ClockOutlook(spread=self._spread(alarm, unknown) + _FIRST_TIME_DOUBT * unknown, harm=harm))
        return outlooks

    def share_used(self, steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> float:
        """Return the largest share of the time before any deadline that a journey uses, without optional actions."""
        used = peak = np.zeros(limits.CLOCKS)
        for step in self._along(steps, tasks) if self._alarms else ():
            used = np.maximum(0.0, used + step.ticks)
            peak = np.maximum(peak, used)
        shares = (peak[alarm.clock] / self._tables.clocks[alarm.clock].length for alarm in self._alarms)
        return float(max(shares, default=0.0))

    def _find_alarms(self) -> list[_Alarm]:
        """Return the first few deadlines of the scenario, starting with those that lose the game.

        A deadline that only makes an action unavailable counts only if lifting the curse depends on that action.
        """
        index_of = {(clock.counter, clock.direction): index for index, clock in enumerate(self._tables.clocks)}
        wanted = {condition for action in self._values.wanted for condition in self._conditions(action)}
        groups = defaultdict[tuple[int, int, bool], list[Threshold]](list)
        for threshold in thresholds(self._tables):
            clock = index_of.get((threshold.counter, threshold.direction))
            if clock is not None and (not threshold.is_requirement or threshold.condition in wanted):
                groups[clock, threshold.limit, threshold.is_fatal or threshold.is_requirement].append(threshold)
        alarms = [_Alarm(*key, group) for key, group in groups.items()]
        return sorted(alarms, key=lambda alarm: not alarm.is_fatal)[:THRESHOLD_SLOTS]

    def _conditions_of(self, action: int) -> set[int]:
        """Return the conditions that an action requires, and those that its effects test."""
        printed = self._tables.actions[action]
        required = range(printed.first_condition, printed.end_condition)
        return {*required, *self._tested(printed.success), *self._tested(printed.failure)}

    def _tested(self, first: int) -> list[int]:
        return [condition for condition, _ in self._values.reader.tests(first)]

    def _bearer(self, alarm: _Alarm) -> int:
        """Return the card from which a first-time player learns of a deadline; 0 if it is known from the start."""
        conditions = {threshold.condition for threshold in alarm.thresholds}
        bearers = []
        for card, index in self._values.reader.first_copy.items():
            modifiers = self._tables.modifiers[card.first_modifier : card.end_modifier]
            tested = set(self._tested(card.on_reveal)).union(
                *map(self._conditions, range(card.first_action, card.end_action)),
                *([modifier.condition, *self._tested(modifier.effects)] for modifier in modifiers),
            )
            if tested & conditions:
                bearers.append(0 if card.kind == Kind.AREA else index)
        # If several cards mention the deadline, treat it as known from the start (0), since the party will meet one in
        # time.
        return bearers[0] if len(bearers) == 1 else 0

    def _cards_numbered(self, index: int) -> list[CardRecord]:
        number = self._tables.numbers[index]
        stack = self._tables.stacks[number.green or number.gold]
        return self._tables.cards[stack.first : stack.first + stack.size]

    def _ticks_of_effects(self, first: int, depth: int = _DEPTH) -> Ticks:
        """Return how far the effects starting at instruction `first` are expected to advance each deadline counter.

        An agent that knows the map also counts the effects of the cards that they reveal.
        """
        ticks = np.zeros(limits.CLOCKS)
        for op, times, _ in self._values.reader.expected_ops(first):
            if op.verb == Verb.COUNT:
                for index, clock in enumerate(self._tables.clocks):
                    ticks[index] += clock.direction * op.amount * times if clock.counter == op.subject else 0.0
            elif op.verb in TAKING and depth and not self._first_time and (cards := self._cards_numbered(op.subject)):
                ticks += times * sum(self._effects(card.on_reveal, depth - 1) for card in cards) / len(cards)
        return ticks

    def _lasting_effects_of(self, card: CardRecord) -> frozenset[int]:
        """Return those of a card's lasting effects that advance a deadline counter or that test a condition."""
        modifiers = enumerate(self._tables.modifiers[card.first_modifier : card.end_modifier], card.first_modifier)
        return frozenset(index for index, modifier in modifiers if modifier.condition or modifier.effects)

    def _harms(self, conditions: Sequence[int], hindrance: float = 0.0) -> NDArray[np.float64]:
        """Return, for each deadline, the cards that having passed it costs in an action that tests these conditions.

        `hindrance` is the cost of a lasting effect that the conditions switch on.
        """
        harms = np.zeros(len(self._alarms))
        for index, alarm in enumerate(self._alarms):
            for threshold in alarm.thresholds:
                if threshold.condition in conditions:
                    effects = sum(self._values.op(self._tables.ops[op]).total for op in threshold.effects)
                    harms[index] += max(_LEAST_PENALTY, hindrance - effects)
        return harms

    def _totals_of_action(self, action: int, lasting: frozenset[int]) -> tuple[Ticks, NDArray[np.float64]]:
        """Return how far succeeding at an action advances each deadline counter, and what being late would cost in it.

        The second array has a cost in cards for each deadline. `lasting` holds the lasting effects in play.
        """
        printed = self._tables.actions[action]
        failures = USUAL_FAILURES if printed.need else 0.0
        ticks = self._effects(printed.success) + failures * self._effects(printed.failure)
        harms = self._harms([*range(printed.first_condition, printed.end_condition), *self._tested(printed.success)])
        harms += failures * self._harms(self._tested(printed.failure))
        for modifier in (self._tables.modifiers[index] for index in sorted(lasting)):
            if modifier.ongoing == Ongoing.TRIGGERS and modifier.concerns & printed.type_bit:
                times = (0.0 if modifier.ignores & 2 else 1.0) + (0.0 if modifier.ignores & 1 else failures)
                ticks += times * (0.5 if modifier.condition else 1.0) * self._effects(modifier.effects)
                harms += times * self._harms([modifier.condition, *self._tested(modifier.effects)])
            elif modifier.ongoing == Ongoing.FORBIDS and modifier.concerns & printed.type_bit:
                harms += self._harms([modifier.condition], _FORBIDDEN_COST)
            elif modifier.early_types & printed.type_bit:
                harms += self._harms([modifier.condition], modifier.more - _CARDS_PER_SUCCESS * modifier.successes)
        return ticks, harms

    @cached_property
    def _flight(self) -> int:
        actions = enumerate(self._tables.actions)
        return next((index for index, printed in actions if printed.target_kind == TargetKind.FLIGHT), 0)

    def _actions_of(self, step: ItineraryStep, tasks: Sequence[RouteTask]) -> Iterator[tuple[int, float]]:
        """Yield the actions that one step of the party's journey requires, each with how often it is taken."""
        tables, edge, terrain = self._tables, step.edge, self._roads.cards[step.site]
        if not step.to:
            if step.task < len(tasks):
                yield tasks[step.task].action, tasks[step.task].times
            return
        passage = edge.passage if edge else Passage.WALK
        if step.explores and passage != Passage.ACTION:
            area = tables.areas[terrain.area]
            yield area.explore, 1.0
            events = self._cards_numbered(area.number) if area.number else []
            yield from ((card.first_action, 1 / len(events)) for card in events if card.mandatory)
        if passage == Passage.WALK:
            yield self._roads.move_actions[step.site], 1.0
        elif passage == Passage.DRIFT:
            yield cheapest_wait(self._values, terrain), 1.0
        else:
            yield edge.action if edge and edge.action else self._flight, 1.0
        on_arrival = self._values.supply.actions_at.get(step.to, ())
        yield from ((action, 1.0) for action in on_arrival if tables.actions[action].mandatory)

    def _after(self, first: int, held: frozenset[int]) -> frozenset[int]:
        """Return the lasting effects of the party's cards, once the effects that start at `first` have run."""
        for op, times, _ in self._values.reader.expected_ops(first):
            is_given_up = (spent := spent_by(op)) is not None and spent[0] == Test.HOLDING_NUMBER
            for card in (
                self._cards_numbered(op.subject)[:1] if times >= 1 and (is_given_up or op.verb in TAKING) else ()
            ):
                held = held - self._lasting(card) if is_given_up else held | self._lasting(card)
        return held

    def _along(self, steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> Iterator[_StepTotals]:
        tables, values, seen = self._tables, self._values, set[int]()
        held = self._after(tables.setup, frozenset()).union(
            *(self._lasting(tables.cards[area.card]) for area in tables.areas)
        )
        for step in steps:
            terrain, is_new = self._roads.cards[step.site], step.site not in seen
            seen.add(step.site)
            held = self._after(terrain.on_reveal, held) if is_new else held
            here = (0, OWN_AREA, terrain.area)
            lasting = frozenset(index for index in held if tables.modifiers[index].area in here) | self._lasting(
                terrain
            )
            ticks, optional, harms = np.zeros(limits.CLOCKS), np.zeros(limits.CLOCKS), np.zeros(len(self._alarms))
            ticks += self._effects(self._roads.cards[step.to].on_reveal) if step.explores else 0.0
            for action, times in self._actions_of(step, tasks):
                own_ticks, own_harms = self._action(action, lasting)
                ticks, harms = ticks + times * own_ticks, harms + times * own_harms
                held = held if step.to else self._after(tables.actions[action].success, held)
            prize = values.best_prize(step.site) if is_new else 0
            if worth := max(0.0, values.net(prize).total * values.repeats(prize)) if prize else 0.0:
                optional = np.maximum(0.0, values.repeats(prize) * self._action(prize, lasting)[0])
            repetitions = 1 if step.to or step.task == len(tasks) else max(1, tasks[step.task].times)
            yield _StepTotals(ticks, repetitions, optional, worth, harms)

    def _outlooks_of(self, index: int, totals: Sequence[_StepTotals]) -> list[ClockOutlook]:
        """Return, for each step of the journey, how much time the rest of it needs before deadline `index`.

        Time counts only up to the last step in which that deadline can do harm.
        """
        alarm, outlooks = self._alarms[index], []
        ticks = optional = prizes = harm = 0.0
        is_always_fatal = any(threshold.is_fatal for threshold in alarm.thresholds)
        for step in reversed(totals):
            harm += step.harms[index]
            if harm or is_always_fatal:
                ticks = max(0.0, ticks) + step.ticks[alarm.clock]
                optional += step.optional_ticks[alarm.clock]
                prizes += step.prize if step.optional_ticks[alarm.clock] else 0.0
            dread = self._values.agent.clock_dread if harm or is_always_fatal else 0.0
            ahead = max(0.0, float(ticks))
            each = max(0.0, min(ahead, float(step.ticks[alarm.clock]))) / step.repetitions
            outlooks.append(
                ClockOutlook(
                    ticks=ahead,
                    ticks_each=each,
                    repeated_ticks=each * (step.repetitions - 1),
                    spread=self._spread(alarm, ahead),
                    prize_ticks=float(optional),
                    prizes=self._values.agent.clock_prizes * prizes,
                    harm=dread if alarm.is_fatal else float(harm),
                )
            )
        return outlooks[::-1]

    @cached_property
    def _tick_sizes(self) -> list[float]:
        """For each deadline counter, the median amount by which one effect advances it."""
        counts = [op for op in self._tables.ops if op.verb == Verb.COUNT]
        sizes = (
            [abs(op.amount) for op in counts if op.subject == clock.counter and op.amount * clock.direction > 0]
            for clock in self._tables.clocks
        )
        return [float(median_low(own or [1])) for own in sizes]

    def _spread(self, alarm: _Alarm, ticks: float) -> float:
        """Return the reserve of time that a party wants against bad luck, with `ticks` units of time still needed."""
        agent, size = self._values.agent, self._tick_sizes[alarm.clock]
        return agent.clock_spread * sqrt(size * (ticks + 2 * size))
