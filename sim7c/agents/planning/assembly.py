"""Building an agent's plan for a scenario from the results of the other planning modules."""

import threading
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import cache, partial, reduce
from itertools import accumulate, pairwise
from operator import or_
from typing import Any, cast

from sim7c import limits
from sim7c.agents.plan import (
    HUGE_COST,
    ActionValue,
    CardValue,
    Detour,
    Ending,
    IndexRange,
    Plan,
    Purpose,
    RouteGoal,
    Stage,
    TriggerValue,
    Weights,
)
from sim7c.agents.planning.clocks import Clocks
from sim7c.agents.planning.demand import Demand, Rates
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.forecast import Forecaster, packed
from sim7c.agents.planning.itinerary import Itinerary, ItineraryStep, RouteTask
from sim7c.agents.planning.odds import full_deck_odds
from sim7c.agents.planning.options import GoalValues
from sim7c.agents.planning.outlook import outlook
from sim7c.agents.planning.reading import TAKING, TRAVELLING, EffectReader
from sim7c.agents.planning.roads import Roads, cheapest_move, cheapest_wait
from sim7c.agents.planning.routes import RoutePlanner
from sim7c.agents.planning.savings import DrawSavings, Floats, Savings, has_forecast
from sim7c.agents.planning.stages import detours_from, site_prizes, stages_of
from sim7c.agents.planning.supply import Supply, spent_by
from sim7c.agents.planning.values import FOR_A_GOAL, HELD, Values
from sim7c.content.language.weights import Agent
from sim7c.tables.build import Built
from sim7c.tables.codes import Kind, Test, Verb
from sim7c.tables.layout import FIRE, CardRecord, Tables
from sim7c.tables.records import pack, slots

# The value, in cards, assumed for any card's lasting effects until they have been forecast.
_ROUGH_VALUE = 2.0
# An agent counts cards, and weighs every tool of an item, if its skill is above this.
_COUNTING_SKILL = 0.7
# An agent with full skill counts cards when the deck has fewer cards than this.
_COUNTED_DECK = 22
# The cost, in cards, that a first-time player assumes for travelling to the next place where a fire can be lit.
_FIRST_TIME_COST_TO_FIRE = 12.0


def _rough_values(built: Built, agent: FittedAgent) -> Values:
    """Return first estimates of all values, which give every card with lasting effects the same fixed bonus."""
    supply = built.derived(Supply, lambda: Supply(EffectReader(built.tables)))
    return Values(
        supply.copy_for(built.tables, [action for route in built.routes for action in route]),
        full_deck_odds(built, agent),
        agent,
        lambda card: _ROUGH_VALUE * (card.kind in HELD and has_forecast(card)),
    )


def route_planner(built: Built, avoided: frozenset[int]) -> RoutePlanner:
    """Return a planner that finds goals for the curses on this map. What it finds does not depend on the agent."""
    values = _rough_values(built, FittedAgent())
    return RoutePlanner(values, Roads(values, avoided))


class Planner:
    """Makes one agent's plans for one order of goals. All that does not depend on the path is worked out only once.

    The value of a card depends on what lies ahead. It is first estimated along the shortest path through the goals,
    and those estimates value the actions. Each plan then forecasts the cards' values along its own itinerary.

    Args:
        built: The scenario's tables, with the goals in their order.
        given: The agent's weights.
        avoided: The sites that the party never chooses to enter.

    Attributes:
        roads: The map.
        tasks: The goals and the actions that prepare for them, in order.
        prizes: For each site, the value in cards of its optional actions, net of their cost.
        shared_part: The part of a plan that is the same on every path, as a record and packed into NumPy memory.
    """

    def __init__(self, built: Built, given: Agent, avoided: frozenset[int]) -> None:
        agent = FittedAgent.model_construct(**dict(given))
        rough, self._first_time = _rough_values(built, agent), agent.knowledge == "first-time"
        self.roads = Roads(rough, avoided)
        self.tasks = RoutePlanner(rough, self.roads).tasks(tuple(map(tuple, built.routes)))
        rough.supply.prefer([task.action for task in self.tasks])
        draws = built.derived((DrawSavings, repr(given)), lambda: DrawSavings(rough.reader, rough.odds, agent))
        self._forecaster, self._lock = Forecaster(rough, Savings(draws, rough)), threading.Lock()
        self._demands = cache(partial(Demand, roads=self.roads))
        shortest = Itinerary(self.roads, self.tasks, [()] * built.tables.goal_count)
        demand, self._direct = self._forecast(rough, shortest.steps, [])
        # Each card's values start with its value in hand.
        usual, starts = self._direct.mean(axis=0).tolist(), self._forecaster.starts
        self.values = Values(rough.supply, rough.odds, agent, lambda card: usual[starts.get(card, 0)])
        self.prizes = [0.0] * len(self.roads.moves) if self._first_time else site_prizes(self.values)
        self._clocks = Clocks(self.roads)
        self._pathless = self._plan_without_a_path(
            list(map(rough.supply.goals, built.routes)), self._forecaster.roles(demand)
        )
        self.shared_part = self._pathless, pack(self._pathless)

    def plan(self, waypoints: Sequence[Sequence[int]]) -> Plan:
        """Return the agent's plan for a party that passes the map sites that `waypoints` lists for each goal.

        A first-time player's plan ignores the waypoints, since that player does not know the map.
        """
        goals, detours = [replace(goal) for goal in self._pathless.goals], dict[Detour, float]()
        if self._first_time:
            stages, forecast = [Stage(cost_to_fire=_FIRST_TIME_COST_TO_FIRE, cost_to_end=HUGE_COST)], self._direct
            clock_outlooks = self._pathless.clock_outlooks
        else:
            with self._lock:  # the values are worked out on demand, which two threads must not do at once
                itinerary = Itinerary(self.roads, self.tasks, waypoints)
                stages = stages_of(itinerary, self.values, self.roads)
                clock_outlooks = self._clocks.outlooks(itinerary.steps, self.tasks)
                detours = detours_from(itinerary.steps, self.values, self.roads, self.prizes)
                _, forecast = self._forecast(self.values, itinerary.steps, [key for key in detours if detours[key] > 0])
            for index, step in enumerate(itinerary.steps[:-1]):
                goal = goals[self.tasks[step.task].goal]
                goal.first_stage, goal.end_stage = goal.first_stage if goal.end_stage else index, index + 1
        forecasts, rows = packed(forecast, len(stages))
        for stage, row, later in zip(stages, rows, [*rows[1:], rows[-1]], strict=True):
            stage.forecasts, stage.later_forecasts = row, later
        return replace(
            self._pathless,
            goals=goals,
            stages=stages,
            clock_outlooks=clock_outlooks,
            stage_count=len(stages),
            detours=list(detours),
            detour_count=len(detours),
            forecasts=cast(list[int], array("h", forecasts.tobytes())),  # A list would need 20 times the memory.
        )

    def _forecast(
        self, values: Values, steps: list[ItineraryStep], detours: list[Detour]
    ) -> tuple[list[Rates], Floats]:
        """Return the actions to expect at each of these steps of the journey, and what holding each card will save.

        For a first-time player, who does not know the map, typical steps are assumed instead.
        """
        demand = self._demands(values)
        if self._first_time:
            rates = demand.for_first_time()
            return rates, self._forecaster.forecast(rates, [0] * len(rates), [True] * len(rates))
        rates, resources = (
            demand.along(steps, self.tasks, detours),
            [self.roads.cards[step.site].resources for step in steps],
        )
        return rates, self._forecaster.forecast(rates, resources, [step.to != 0 for step in steps])

    def _plan_without_a_path(self, routes: list[list[RouteGoal]], roles: dict[CardRecord, int]) -> Plan:
        values, tables, supply = self.values, self.values.tables, self.values.supply
        options, weights, clocks = GoalValues(values), _weights(values), self._clocks
        actions = [ActionValue(), *_action_values(values, options, clocks, _counter_worth(values, self.tasks))]
        cards = {
            card: _card_value(values, card, self._forecaster.starts.get(card, 0), roles.get(card, 0))
            for card in values.reader.first_copy
        }
        last_goals = [route[-1] if route else RouteGoal() for route in routes if weights.counting]
        endings = [_ending(values, goal.action) for goal in last_goals]
        harms = [(values.certain_harm(effect.effects), clocks.row(effect.effects)) for effect in tables.modifiers]
        triggers = [TriggerValue(discards=-harm.life, harm=harm.life - harm.total, ticks=row) for harm, row in harms]
        costly = (
            effect.concerns for effect, known in zip(tables.modifiers, triggers, strict=True) if any(astuple(known))
        )
        # Value every card number now, in a fixed order. The values are cached and can depend on the order in which they
        # are asked for, which must not vary with the party's path.
        for number in range(1, len(tables.numbers)):
            values.number(number)
        return Plan(
            weights=weights,
            paranoia=-values.number(tables.rules.paranoid).total if tables.rules.paranoid else 0.0,
            food_keywords=values.reader.food_keywords,
            eating_types=values.reader.eating_types,
            fireside_types=_fireside_types(tables),
            tests_characters=any(action.favoured | action.punished for action in actions),
            needs_an_item=any(known.needed for known in cards.values()),
            curse_count=len(routes),
            edge_count=len(self.roads.edges),
            routes=[
                IndexRange(first=first, end=end) for first, end in pairwise(accumulate(map(len, routes), initial=0))
            ],
            goals=[goal for route in routes for goal in route],
            endings=endings,
            outlooks=[
                chance
                for goal, ending in zip(last_goals, endings, strict=True)
                for chance in outlook(values.odds, tables.actions[goal.action], ending, max(1, goal.until))
            ],
            misses=values.odds.misses,
            actions=actions,
            cards=[cards[card] for card in tables.cards],
            options=[options.option(first, clocks.row(first)) for first in tables.options],
            threshold_count=len(clocks.deadlines),
            thresholds=list(clocks.deadlines),
            triggers=triggers,
            costly_types=reduce(or_, costly, 0),
            ticks=[ticks for row in clocks.rows for ticks in row],
            clock_outlooks=clocks.first_time_outlooks() if self._first_time else [],
            number_worth=options.numbers_under_banners(),
            sites=self.roads.site_values(self.prizes),
            edges=self.roads.edges,
            remedies=[supply.span(supply.of_condition(index)) for index in range(len(tables.conditions))],
            suppliers=supply.suppliers,
            stage_count=0,
            detour_count=0,
            stages=[],
            detours=[],
            forecasts=[],
        )


def _weights(values: Values) -> Weights:
    agent = values.agent
    counted = round(_COUNTED_DECK * (agent.skill - _COUNTING_SKILL) / (1 - _COUNTING_SKILL))
    derived: dict[str, Any] = {
        "random": agent.policy == "random",
        "first_time": agent.knowledge == "first-time",
        "counting": max(agent.counting, counted),
        "sharing": agent.sharing * (agent.skill > _COUNTING_SKILL),
        "error": 1 - agent.skill,
        "larder": agent.larder * (values.reader.food_keywords != 0),
        "keep_gain": values.odds.keep_gain,
    }
    return Weights(**{name: value for name, value in agent if name in slots(Weights)} | derived)


def _counter_worth(values: Values, tasks: list[RouteTask]) -> dict[int, float]:
    """Return the cards saved by one extra point of each counter that the party must raise by repeating a task."""
    return {
        counter: 1 + values.expected_cost(task.action)
        for task in tasks
        for test, counter in values.supply.assets_of(task.action) & values.needs.keys()
        if test == Test.COUNTER and task.times > 1
    }


def _action_values(
    values: Values, options: GoalValues, clocks: Clocks, counter_worth: dict[int, float]
) -> Iterator[ActionValue]:
    """Yield the plan's record of each action from 1 on. Actions with the same risks and rewards are marked as such."""
    supply, firsts, copies = values.supply, dict[tuple[float, ...], int](), Counter(values.tables.cards)
    for action, printed in enumerate(values.tables.actions[1:], 1):
        card, success = values.reader.card_of_action.get(action, CardRecord()), values.success(action)
        first_card, is_wanted = values.reader.first_copy.get(card, 0), action in values.wanted
        tier, tier_gain = values.tier(action, counter_worth) if printed.reads_successes else (0, 0.0)
        stakes = *values.stake(action), values.can_retry(action), tier, tier_gain, printed.locked
        outcomes = values.reader.expected_ops(printed.success) + values.reader.expected_ops(printed.failure)
        favoured, punished = options.suitable_characters(printed) if options.tests_characters else (0, 0)
        suppliers, enablers = map(supply.span, (supply.of_card(card), supply.enablers(action) if is_wanted else []))
        needs_food = not supply.food.isdisjoint(supply.required(action))
        spoiled = (max(1, op.amount) for op, *_ in outcomes if spent_by(op) in supply.food)
        finds = (op.verb in TAKING and values.number(op.subject).total > 1 for op, *_ in outcomes)
        yield ActionValue(
            worth=success.worth,
            life=success.life,
            recovered=success.recovered,
            raw=values.raw_food(action) if success.recovered else 0.0,
            food=success.food,
            meals=success.meals,
            copies=success.copies,
            stake=values.stake(action)[0],
            life_at_stake=values.stake(action)[1],
            repeats=values.repeats(action),
            tier_gain=tier_gain,
            expected_cost=values.expected_cost(action),
            find=success.find,
            first_supplier=suppliers.first,
            end_supplier=suppliers.end,
            first_enabler=enablers.first,
            end_enabler=enablers.end,
            first_card=first_card,
            end_card=first_card + copies[card],
            home=next(iter(supply.homes.get(card.number, ())), 0) if card.number else 0,
            same_stakes_as=firsts.setdefault(stakes, action),
            success_ticks=clocks.row(printed.success),
            failure_ticks=clocks.row(printed.failure),
            tier=tier,
            purpose=values.purpose(action),
            feeds=success.food + success.recovered > 0,
            draws_to_keep=is_wanted and values.has_verb(action, {Verb.DISCARD_FROM_HAND}) and not printed.locked,
            spoils=0 if needs_food else min(sum(spoiled), 99),
            needs_food=needs_food,
            retry=values.can_retry(action),
            wanted=is_wanted,
            travels=values.has_verb(action, TRAVELLING),
            opens=values.opens(action),
            gathers=printed.crafts or any(finds),
            restores=values.has_verb(action, {Verb.REPAIR}) or values.turns_back_a_clock(action),
            spreads=any(outcome.for_everyone for outcome in outcomes),
            favoured=favoured,
            punished=punished,
        )


def _card_value(values: Values, card: CardRecord, start: int, role: int) -> CardValue:
    first = {values.purpose(action): action for action in reversed(range(card.first_action, card.end_action))}
    met = values.card(card).total
    return CardValue(
        base=values.base(card),
        floor=values.floor(card),
        needed=card.durability > 0 and Purpose.EAT not in first and values.floor(card) == FOR_A_GOAL,
        met=met,
        removal=values.relief(card).total or (0.0 if card.kind == Kind.TEMPORARY else -max(0.0, met)),
        raw=values.raw_food(first[Purpose.EAT]) if Purpose.EAT in first else 0.0,
        cooked=values.success(first[Purpose.EAT]).recovered if Purpose.EAT in first else 0.0,
        forecast=start,
        meal=first.get(Purpose.EAT, 0),
        lighter=first.get(Purpose.FIRE, 0),
        craft=first.get(Purpose.CRAFT, 0),
        gain=first.get(Purpose.GAIN, 0),
        move=cheapest_move(values, card),
        wait=cheapest_wait(values, card),
        role=min(role, limits.ACTION_TYPES),
        recovered=max(
            0,
            min(
                sum(
                    modifier.recovered
                    for modifier in values.reader.lasting(card)
                    if modifier.early_types & values.reader.eating_types
                ),
                99,
            ),
        ),
    )


def _ending(values: Values, action: int) -> Ending:
    """Return the cards recovered or lost, and the successes undone, by an attempt at a route's last `action`."""
    printed = values.tables.actions[action]
    return Ending(
        recovered=round(min(values.raw_food(action), limits.DECK)),
        discarded=round(min(max(0, -values.effects(printed.failure).total), limits.DECK)),
        setback=round(values.steps_lost(printed)),
    )


def _fireside_types(tables: Tables) -> int:
    """Return the action types, one bit each, for which some lasting effect depends on being near a fire."""
    effects = ((effect, tables.conditions[effect.condition]) for effect in tables.modifiers)
    fireside = (effect for effect, near in effects if near.test == Test.NEAR and 1 << near.subject == FIRE)
    return reduce(or_, (effect.early_types | effect.late_types for effect in fireside), 0)
