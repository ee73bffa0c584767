"""Planning for deadlines: which effects use up time, and how much time the party's journey will take.

A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it.
tables/clocks.py finds the clocks and their deadlines, and agents/clocks.py prices ticks during play.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from math import sqrt

import numpy as np

from sim7c import limits
from sim7c.agents.plan import THRESHOLD_SLOTS, TICK_ROWS, USUAL_FAILURES, ClockOutlook, ClockThreshold
from sim7c.agents.planning.demand import Demand, Stay, stays
from sim7c.agents.planning.itinerary import ItineraryStep, RouteTask
from sim7c.agents.planning.reading import TAKING
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.savings import FORBIDDEN_COST, Floats, types_of
from sim7c.tables.clocks import Threshold, thresholds
from sim7c.tables.codes import Kind, Ongoing, Verb
from sim7c.tables.layout import OWN_AREA, CardRecord

_DEPTH = 2  # how many levels of cards that bring further cards are followed
_CARDS_PER_SUCCESS = 1.5  # roughly what a penalty of one success costs
_LEAST_PENALTY = 1.0  # the assumed cost, in cards, of harmful effects that the valuation finds harmless
# The share by which a first-time player thinks that their estimate of the time needed may be too low.
_FIRST_TIME_DOUBT = 0.4
# The share of the time before a deadline that a first-time player expects lifting the curse to take.
_FIRST_TIME_SHARE = 0.7

_StepTolls = tuple[list[float], int, list[float], float]
"""For one step of a journey: the toll of its unavoidable actions, how often its task is done, and the toll and the net
value of its best optional action. The docstring of `Clocks` says what a toll is.
"""


class Clocks:
    """Works out how far a scenario's effects, and a whole planned journey, advance the counters that have deadlines.

    The toll of an action is an array. Its first `limits.CLOCKS` entries are the ticks that the action adds to each
    clock. They are followed, for each deadline, by the cards that the action costs once that deadline has passed.

    Attributes:
        rows: The rows of `Plan.ticks`, each with its index. They grow with the calls of `row`.
        deadlines: The deadlines that the agent watches, each with the places in the content that do harm from then on.
    """

    def __init__(self, roads: Roads) -> None:
        self._roads, self._values, self._tables = roads, roads.values, roads.values.tables
        self._first_time, self._demand = self._values.agent.knowledge == "first-time", Demand(roads.values, roads)
        self._effects, self._toll = cache(self._ticks_of_effects), cache(self._toll_of)
        self._step_tolls, self.rows = cache(self._tolls_of_step), {(0.0,) * limits.CLOCKS: 0}
        self.deadlines = self._find_deadlines() if self._tables.clocks else {}

    def row(self, first: int) -> int:
        """Return the row of `Plan.ticks` that says how far the effects starting at `first` advance each clock."""
        ticks = tuple(self._effects(first if self.deadlines else 0).tolist())
        return self.rows.setdefault(ticks, len(self.rows)) if len(self.rows) < TICK_ROWS else self.rows.get(ticks, 0)

    def outlooks(self, steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> list[ClockOutlook]:
        """Return, for each step of a planned journey and each deadline, how much time the rest of the journey needs."""
        tolls = list(self._along(steps, tasks)) if self.deadlines else []
        columns = [self._outlooks_of(index, deadline, tolls[::-1]) for index, deadline in enumerate(self.deadlines)]
        return [outlook for row in reversed(list(zip(*columns, strict=True))) for outlook in row]

    def first_time_outlooks(self) -> list[ClockOutlook]:
        """Return what a party that does not know the map, and so has no planned journey, expects of each deadline."""
        return [
            ClockOutlook(
                spread=self._spread(deadline.clock, unknown) + _FIRST_TIME_DOUBT * unknown,
                harm=self._values.agent.clock_dread if deadline.fatal else FORBIDDEN_COST,
            )
            for deadline in self.deadlines
            for unknown in [deadline.ticks_per_goal * self._tables.goal_count]
        ]

    def _find_deadlines(self) -> dict[ClockThreshold, list[Threshold]]:
        """Return the first few deadlines of the scenario, starting with those that lose the game.

        A deadline that only makes an action unavailable counts only if lifting the curse depends on that action.
        """
        index_of = {(clock.counter, clock.direction): index for index, clock in enumerate(self._tables.clocks)}
        wanted = {condition for action in self._values.wanted for condition in self._conditions(action)}
        groups = defaultdict[tuple[int, int, bool, bool], list[Threshold]](list)
        for found in thresholds(self._tables):
            clock = index_of.get((found.counter, found.direction))
            if clock is not None and (not found.is_requirement or found.condition in wanted):
                groups[clock, found.limit, found.is_fatal or found.is_requirement, found.grows].append(found)
        deadlines = [(self._deadline(*key, group), group) for key, group in groups.items()]
        return dict(sorted(deadlines, key=lambda pair: not pair[0].fatal)[:THRESHOLD_SLOTS])

    def _deadline(self, clock: int, limit: int, fatal: bool, grows: bool, group: list[Threshold]) -> ClockThreshold:
        """Return the plan's record of a deadline.

        For a first-time player, the record includes the card that reveals the deadline, and a guess at the time that
        one goal takes. A deadline printed on several cards counts as known from the start, because the party is likely
        to see one of those cards early enough.
        """
        deadline, tables = ClockThreshold(limit=limit, clock=clock, fatal=fatal, grows=grows), self._tables
        if self._first_time:
            cards, conditions = self._values.reader.first_copy, {found.condition for found in group}
            bearers = [card for card in cards if conditions & self._conditions_on(card)]
            deadline.card = cards[bearers[0]] if len(bearers) == 1 and bearers[0].kind != Kind.AREA else 0
            if any(self._effects(modifier.effects)[clock] > 0 for modifier in tables.modifiers):
                deadline.ticks_per_goal = _FIRST_TIME_SHARE * tables.clocks[clock].length / max(1, tables.goal_count)
        return deadline

    def _tested(self, first: int) -> set[int]:
        """Return the conditions that the effects starting at `first` test, or are multiplied by."""
        return {op.subject for op in self._values.reader.listed(first).values() if op.verb in (Verb.IF, Verb.PER)}

    def _conditions(self, action: int) -> set[int]:
        """Return the conditions that an action requires, and those that its effects test."""
        printed = self._tables.actions[action]
        required = range(printed.first_condition, printed.end_condition)
        return {*required, *self._tested(printed.success), *self._tested(printed.failure)}

    def _conditions_on(self, card: CardRecord) -> set[int]:
        """Return all the conditions that are printed on a card."""
        return self._tested(card.on_reveal).union(
            *map(self._conditions, range(card.first_action, card.end_action)),
            *({modifier.condition, *self._tested(modifier.effects)} for modifier in self._values.reader.lasting(card)),
        )

    def _ticks_of_effects(self, first: int, depth: int = _DEPTH) -> Floats:
        """Return how far the effects starting at instruction `first` are expected to advance each clock.

        An agent that knows the map also counts the effects of the cards that they reveal.
        """
        ticks, reader = np.zeros(limits.CLOCKS), self._values.reader
        for op, times, _ in reader.expected_ops(first):
            for index, clock in enumerate(self._tables.clocks if op.verb == Verb.COUNT else ()):
                ticks[index] += clock.direction * op.amount * times if clock.counter == op.subject else 0.0
            if op.verb in TAKING and depth and not self._first_time:
                for card, chance in reader.chances_of(op.subject).items():
                    ticks += times * chance * self._effects(card.on_reveal, depth - 1)
        return ticks

    def _toll_with(self, first: int, conditions: Collection[int] = (), hindrance: float = 0.0) -> Floats:
        """Return the ticks that some effects add to each clock, followed by their cost in cards after each deadline.

        Args:
            first: The index of the effects' first instruction.
            conditions: Further conditions on which the effects depend, besides those that they test themselves. A
                deadline costs cards only if one of all these conditions marks that deadline.
            hindrance: The cost in cards of a penalty that applies while `conditions` hold.
        """
        tested, values = self._tested(first).union(conditions), self._values
        harms = [
            sum(
                max(_LEAST_PENALTY, hindrance - sum(values.op(values.tables.ops[op]).total for op in found.effects))
                for found in group
                if found.condition in tested
            )
            for group in self.deadlines.values()
        ]
        return np.append(self._effects(first), harms)

    def _toll_of(self, action: int, cards: frozenset[CardRecord], area: int) -> Floats:
        """Return the time and the cards that succeeding at an action in an area costs, while `cards` are in play."""
        printed = self._tables.actions[action]
        failures = USUAL_FAILURES if printed.need else 0.0
        toll = self._toll_with(printed.success, range(printed.first_condition, printed.end_condition))
        toll += failures * self._toll_with(printed.failure)
        for effect in chain(*map(self._values.reader.lasting, sorted(cards, key=lambda card: card.first_modifier))):
            if types_of(effect) & printed.type_bit and effect.area in (0, OWN_AREA, area):
                times = (0.0 if effect.ignores & 2 else 1.0) + (0.0 if effect.ignores & 1 else failures)
                hindrance = FORBIDDEN_COST * (effect.ongoing == Ongoing.FORBIDS) + effect.more
                own = self._toll_with(
                    effect.effects, [effect.condition], hindrance - _CARDS_PER_SUCCESS * effect.successes
                )
                own[: limits.CLOCKS] *= 0.5 if effect.condition else 1.0
                toll += times * own
        return toll

    def _after(self, first: int, held: frozenset[CardRecord]) -> frozenset[CardRecord]:
        """Return the set `held` as it is after the effects starting at `first` have given or taken away cards.

        Only cards with triggered or conditional effects are tracked.
        """
        for op, times, _ in self._values.reader.expected_ops(first):
            if times >= 1 and op.verb in (*TAKING, Verb.RETURN, Verb.GIVE_UP):
                cards = {card for card in list(self._values.reader.chances_of(op.subject))[:1] if card.unusual}
                held = held | cards if op.verb in TAKING else held - cards
        return held

    def _along(self, steps: Sequence[ItineraryStep], tasks: Sequence[RouteTask]) -> Iterator[_StepTolls]:
        """Yield the tolls of each step of the journey."""
        tables, seen = self._tables, set[int]()
        held = self._after(tables.setup, frozenset(tables.cards[area.card] for area in tables.areas))
        for stay in stays(steps, tasks):
            tolls, held = self._step_tolls(stay, stay[0].site not in seen, held)
            seen.add(stay[0].site)
            yield tolls

    def _tolls_of_step(
        self, stay: Stay, is_first_visit: bool, held: frozenset[CardRecord]
    ) -> tuple[_StepTolls, frozenset[CardRecord]]:
        """Return the tolls of one step for a party that has the cards `held`, and the cards that it has afterwards."""
        values, step, task = self._values, stay[0], stay[1] or RouteTask(0, 0, 0, 1, 0)
        terrain, prize = self._roads.cards[step.site], values.best_prize(step.site) if is_first_visit else 0
        held = self._after(terrain.on_reveal, held) if is_first_visit else held
        where = held | {terrain} if terrain.unusual else held, terrain.area
        required = (times * self._toll(action, *where) for action, times in self._demand.required(*stay).items())
        toll = sum(required, self._toll_with(self._roads.cards[step.to].on_reveal * step.explores)).tolist()
        times = values.repeats(prize) if prize and values.net(prize).total > 0 else 0.0
        optional = (times * self._toll(prize, *where)).clip(0).tolist(), times * values.net(prize).total
        return (toll, max(1, task.times), *optional), self._after(self._tables.actions[task.action].success, held)

    def _outlooks_of(self, index: int, deadline: ClockThreshold, tolls: Sequence[_StepTolls]) -> Iterator[ClockOutlook]:
        """Yield for each step, last to first, the time that the rest of the journey needs against deadline `index`.

        Time counts only up to the last step in which that deadline can do harm.
        """
        agent, clock = self._values.agent, deadline.clock
        ticks = optional = prizes = harm = 0.0
        is_live = any(found.is_fatal for found in self.deadlines[deadline])
        for toll, repetitions, prize_toll, prize in tolls:
            harm += toll[limits.CLOCKS + index]
            if is_live := is_live or harm > 0:
                ticks, optional = max(0.0, ticks + toll[clock]), optional + prize_toll[clock]
                prizes += prize if prize_toll[clock] else 0.0
            each = max(0.0, min(ticks, toll[clock])) / repetitions
            yield ClockOutlook(
                ticks=ticks,
                ticks_each=each,
                repeated_ticks=each * (repetitions - 1),
                spread=self._spread(clock, ticks),
                prize_ticks=optional,
                prizes=prizes,
                harm=agent.clock_dread * is_live if deadline.fatal else harm,
            )

    def _spread(self, clock: int, ticks: float) -> float:
        """Return the reserve of time that a party wants against bad luck, with `ticks` units of time still needed."""
        size = self._tables.clocks[clock].step
        return self._values.agent.clock_spread * sqrt(size * (ticks + 2 * size))
