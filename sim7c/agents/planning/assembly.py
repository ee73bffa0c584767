"""Building an agent's plan for a scenario from the results of the other planning modules."""

import threading
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any, cast

from sim7c import limits
from sim7c.agents.plan import (
    FORECAST_COLUMNS,
    HUGE_COST,
    IN_HAND,
    ActionValue,
    CardValue,
    Detour,
    Ending,
    IndexRange,
    Plan,
    Purpose,
    RouteGoal,
    Stage,
    Weights,
)
from sim7c.agents.planning.clocks import Clocks
from sim7c.agents.planning.demand import Demand, Rates
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.forecast import Forecaster, packed
from sim7c.agents.planning.itinerary import Itinerary, ItineraryStep, RouteTask
from sim7c.agents.planning.odds import FullDeckOdds
from sim7c.agents.planning.options import GoalValues
from sim7c.agents.planning.outlook import outlook
from sim7c.agents.planning.reading import TAKING, TRAVELLING, EffectReader
from sim7c.agents.planning.roads import Roads, cheapest_move, cheapest_wait
from sim7c.agents.planning.routes import RoutePlanner
from sim7c.agents.planning.savings import DrawSavings, Floats, Savings, has_forecast
from sim7c.agents.planning.stages import detours_from, site_prizes, stages_of
from sim7c.agents.planning.supply import Supply
from sim7c.agents.planning.values import HELD, Values
from sim7c.content.language.weights import Agent
from sim7c.tables.build import Built
from sim7c.tables.codes import Kind, Test, Verb
from sim7c.tables.layout import FIRE, CardRecord, Tables
from sim7c.tables.records import slots

# The value, in cards, assumed for any card's lasting effects until they have been forecast.
_ROUGH_VALUE = 2.0
# An agent counts cards if its skill is above this.
_COUNTING_SKILL = 0.7
# An agent with full skill counts cards when the deck has fewer cards than this.
_COUNTED_DECK = 22
# The cost, in cards, that a first-time player assumes for the way to the next fire.
_FIRST_TIME_COST_TO_FIRE = 12.0
# The kinds of card that have no value beyond their effects and actions.
_EFFECT_ONLY_KINDS = (Kind.TEMPORARY, Kind.PERMANENT, Kind.CURSE)


def _rough_values(built: Built, agent: FittedAgent) -> Values:
    """Return first estimates of all values, which give every card with lasting effects the same fixed bonus."""
    goals = tuple(action for route in built.routes for action in route)
    reader = built.derived(EffectReader, lambda: EffectReader(built.tables))
    supply = built.derived((Supply, goals), lambda: Supply(reader, list(goals))).copy_for(built.tables)
    return Values(
        supply,
        FullDeckOdds(built, agent),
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
    """

    def __init__(self, built: Built, given: Agent, avoided: frozenset[int]) -> None:
        agent = FittedAgent.model_construct(**dict(given))
        rough, self._first_time = _rough_values(built, agent), agent.knowledge == "first-time"
        self.roads = Roads(rough, avoided)
        self.tasks = RoutePlanner(rough, self.roads).tasks(tuple(map(tuple, built.routes)))
        rough.supply.prefer([task.action for task in self.tasks])
        self._routes = [rough.supply.goals(route) for route in built.routes]
        draws = built.derived((DrawSavings, repr(given)), lambda: DrawSavings(rough.reader, rough.odds, agent))
        self._forecaster, self._lock = Forecaster(rough, Savings(draws, rough)), threading.Lock()
        self._demands = cache(partial(Demand, roads=self.roads))
        demand, self._direct = self._forecast(rough, self.itinerary([()] * built.tables.goal_count).steps, [])
        usual, rows = self._direct[:, IN_HAND].mean(axis=0).tolist(), self._forecaster.rows
        self.values = rough.with_lasting(lambda card: usual[rows.get(card, 0)])
        self.prizes = [0.0] * len(self.roads.moves) if self._first_time else site_prizes(self.values)
        self._clocks = Clocks(self.roads)
        self._pathless = self._plan_without_a_path(self._forecaster.roles(demand))

    def itinerary(self, waypoints: Sequence[Sequence[int]]) -> Itinerary:
        """Return the party's journey step by step, if it passes the map sites that `waypoints` lists for each goal."""
        return Itinerary(self.roads, self.tasks, waypoints)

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
                itinerary = self.itinerary(waypoints)
                stages = stages_of(itinerary, self.tasks, self.values, self.roads)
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
            forecast_rows=rows[-1] + 1,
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

    def _plan_without_a_path(self, roles: list[int]) -> Plan:
        values, tables, supply, routes = self.values, self.values.tables, self.values.supply, self._routes
        options, weights = GoalValues(values), _weights(values)
        actions = _action_values(values, options, _counter_worth(values, self.tasks))
        clocks, thresholds = self._clocks, self._clocks.thresholds()
        for known, printed in zip(actions, tables.actions, strict=True):
            known.success_ticks, known.failure_ticks = clocks.row(printed.success), clocks.row(printed.failure)
        cards = {
            card: _card_value(values, card, self._forecaster.rows.get(card, 0), roles)
            for card in values.reader.first_copy
        }
        last_goals = [route[-1] if route else RouteGoal() for route in routes if weights.counting]
        endings = [_ending(values, goal.action) for goal in last_goals]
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
            threshold_count=len(thresholds),
            thresholds=thresholds,
            triggered_ticks=[clocks.row(modifier.effects) for modifier in tables.modifiers],
            ticks=clocks.rows,
            clock_outlooks=clocks.first_time_outlooks() if self._first_time else [],
            number_worth=options.numbers_under_banners(),
            sites=self.roads.site_values(self.prizes),
            edges=self.roads.edges,
            remedies=[supply.span(supply.of_condition(index)) for index in range(len(tables.conditions))],
            suppliers=supply.suppliers,
            stage_count=0,
            detour_count=0,
            forecast_rows=0,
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


def _action_values(values: Values, options: GoalValues, counter_worth: dict[int, float]) -> list[ActionValue]:
    tables, supply = values.tables, values.supply
    actions = [ActionValue(), *(_action_value(values, action) for action in range(1, tables.action_count))]
    firsts: dict[tuple[float, ...], int] = {}
    for action, known in enumerate(actions[1:], 1):
        printed = tables.actions[action]
        if printed.reads_successes:
            known.tier, known.tier_gain = values.tier(action, counter_worth)
        stakes = known.stake, known.life_at_stake, known.retry, known.tier, known.tier_gain, printed.locked
        known.same_stakes_as = firsts.setdefault(stakes, action)
        known.favoured, known.punished = options.suitable_characters(printed)
        if known.wanted:
            enablers = supply.span(supply.enablers(action))
            known.first_enabler, known.end_enabler = enablers.first, enablers.end
            known.draws_to_keep = values.has_verb(action, {Verb.DISCARD_FROM_HAND}) and not printed.locked
    for index, card in enumerate(tables.cards):
        for known in actions[card.first_action : card.end_action]:
            known.end_card = index + 1
            if not known.first_card:
                homes, span = (
                    supply.homes.get(card.number, []) if card.number else [],
                    supply.span(supply.of_card(card)),
                )
                known.first_card, known.home = index, homes[0] if homes else 0
                known.first_supplier, known.end_supplier = span.first, span.end
    return actions


def _action_value(values: Values, action: int) -> ActionValue:
    printed, success, (stake, life_at_stake) = (
        values.tables.actions[action],
        values.success(action),
        values.stake(action),
    )
    outcomes = values.reader.expected_ops(printed.success) + values.reader.expected_ops(printed.failure)
    return ActionValue(
        worth=success.worth,
        life=success.life,
        recovered=success.recovered,
        raw=values.raw_food(action) if success.recovered else 0.0,
        food=success.food,
        meals=success.meals,
        find=success.find,
        copies=success.copies,
        stake=stake,
        life_at_stake=life_at_stake,
        expected_cost=values.expected_cost(action),
        repeats=values.repeats(action),
        purpose=values.purpose(action),
        feeds=success.food + success.recovered > 0,
        retry=values.can_retry(action),
        wanted=action in values.wanted,
        travels=values.has_verb(action, TRAVELLING),
        opens=values.opens(action),
        gathers=printed.crafts or any(op.verb in TAKING and values.number(op.subject).total > 1 for op, *_ in outcomes),
        restores=values.has_verb(action, {Verb.REPAIR}) or values.turns_back_a_clock(action),
        spreads=any(outcome.for_everyone for outcome in outcomes),
    )


def _card_value(values: Values, card: CardRecord, row: int, roles: list[int]) -> CardValue:
    first = {values.purpose(action): action for action in reversed(range(card.first_action, card.end_action))}
    met = values.card(card).total
    modifiers = values.tables.modifiers[card.first_modifier : card.end_modifier]
    return CardValue(
        base=values.base(card),
        floor=values.floor(card),
        met=met,
        removal=values.relief(card).total or (0.0 if card.kind == Kind.TEMPORARY else -max(0.0, met)),
        raw=values.raw_food(first[Purpose.EAT]) if Purpose.EAT in first else 0.0,
        cooked=values.success(first[Purpose.EAT]).recovered if Purpose.EAT in first else 0.0,
        forecast=row * FORECAST_COLUMNS,
        meal=first.get(Purpose.EAT, 0),
        lighter=first.get(Purpose.FIRE, 0),
        craft=first.get(Purpose.CRAFT, 0),
        gain=first.get(Purpose.GAIN, 0),
        move=cheapest_move(values, card),
        wait=cheapest_wait(values, card),
        role=min(roles[row], limits.ACTION_TYPES),
        recovered=max(
            0,
            min(
                sum(modifier.recovered for modifier in modifiers if modifier.early_types & values.reader.eating_types),
                99,
            ),
        ),
        useful=card.kind not in _EFFECT_ONLY_KINDS or bool(modifiers) or card.resources != 0,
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
    types = 0
    for effect in tables.modifiers:
        condition = tables.conditions[effect.condition]
        if condition.test == Test.NEAR and 1 << condition.subject == FIRE:
            types |= effect.early_types | effect.late_types
    return types
