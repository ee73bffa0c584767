"""Building an agent's plan for a scenario from the results of the other planning modules."""

from array import array
from itertools import accumulate, pairwise
from typing import Any, cast

from sim7c import limits
from sim7c.agents.plan import (
    FORECAST_COLUMNS,
    ActionValue,
    CardValue,
    Ending,
    Plan,
    Purpose,
    RouteGoal,
    Span,
    Weights,
)
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.forecast import Forecast
from sim7c.agents.planning.itinerary import RouteTask
from sim7c.agents.planning.odds import FullDeckOdds
from sim7c.agents.planning.options import GoalValues
from sim7c.agents.planning.outlook import outlook
from sim7c.agents.planning.reading import TAKING, TRAVELLING, EffectReader
from sim7c.agents.planning.roads import Roads, cheapest_move, cheapest_wait
from sim7c.agents.planning.routes import RoutePlanner
from sim7c.agents.planning.savings import DrawSavings, Savings, has_forecast
from sim7c.agents.planning.stages import first_time_prospect, veteran_prospect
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


def derived_routes(built: Built) -> list[list[int]]:
    """Return each curse's ordered goals, working them out for any curse whose scenario gives none.

    The result does not depend on the agent.
    """
    values = _rough_values(built, FittedAgent())
    planner = RoutePlanner(values, Roads(values))
    return [route or planner.route(curse) for curse, route in enumerate(built.routes)]


def make_plan(built: Built, given: Agent) -> Plan:
    """Return the plan that the agent with the weights `given` follows in the scenario `built`."""
    agent = FittedAgent.model_construct(**dict(given))
    tables, values = built.tables, _rough_values(built, agent)
    supply, roads = values.supply, Roads(values)
    tasks = RoutePlanner(values, roads).tasks(built.routes)
    supply.prefer([task.action for task in tasks])
    routes = [supply.goals(route) for route in built.routes]
    goals = [goal for route in routes for goal in route]
    first_time = agent.knowledge == "first-time"
    draw_savings = built.derived((DrawSavings, repr(given)), lambda: DrawSavings(values.reader, values.odds, agent))
    savings = Savings(draw_savings, values)
    prospect = first_time_prospect(savings, roads) if first_time else veteran_prospect(savings, roads, tasks, goals)
    values, forecast, stages, detours, prizes = prospect
    forecasts, starts = forecast.packed(len(stages))
    for stage, start, later in zip(stages, starts, [*starts[1:], starts[-1]], strict=True):
        stage.forecasts, stage.later_forecasts = start, later
    options = GoalValues(values)
    actions = _action_values(values, options, _counter_worth(values, tasks))
    cards = {card: _card_value(values, forecast, card) for card in values.reader.first_copy}
    weights = _weights(values)
    last_goals = [route[-1] if route else RouteGoal() for route in routes if weights.counting]
    endings = [_ending(values, goal.action) for goal in last_goals]
    return Plan(
        weights=weights,
        paranoia=-values.number(tables.rules.paranoid).total if tables.rules.paranoid else 0.0,
        food_keywords=values.reader.food_keywords,
        eating_types=values.reader.eating_types,
        fireside_types=_fireside_types(tables),
        tests_characters=any(action.favoured | action.punished for action in actions),
        curse_count=len(routes),
        edge_count=len(roads.edges),
        stage_count=len(stages),
        routes=[Span(first=first, end=end) for first, end in pairwise(accumulate(map(len, routes), initial=0))],
        goals=goals,
        endings=endings,
        outlooks=[
            chance
            for goal, ending in zip(last_goals, endings, strict=True)
            for chance in outlook(values.odds, tables.actions[goal.action], ending, max(1, goal.until))
        ],
        misses=values.odds.misses,
        actions=actions,
        cards=[cards[card] for card in tables.cards],
        options=list(map(options.option, tables.options)),
        number_worth=options.numbers_under_banners(),
        sites=roads.site_values(prizes),
        edges=roads.edges,
        stages=stages,
        detours=detours,
        detour_count=len(detours),
        forecasts=cast(list[int], array("h", forecasts.tobytes())),  # A list would need 20 times the memory.
        remedies=[supply.span(supply.of_condition(index)) for index in range(len(tables.conditions))],
        suppliers=supply.suppliers,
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
        repairs=values.has_verb(action, {Verb.REPAIR}),
        spreads=any(outcome.for_everyone for outcome in outcomes),
    )


def _card_value(values: Values, forecast: Forecast, card: CardRecord) -> CardValue:
    first = {values.purpose(action): action for action in reversed(range(card.first_action, card.end_action))}
    row, met = forecast.rows.get(card, 0), values.card(card).total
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
        role=min(forecast.roles[row], limits.ACTION_TYPES),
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
