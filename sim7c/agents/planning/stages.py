"""What lies ahead of a party: the stages of its itinerary, the possible detours, and the future value of cards.

The values of cards depend on the itinerary, and the itinerary depends on the values of the cards found along it. So
both are worked out twice: first for the shortest way with a rough value for every card, and then with the card values
which that gave.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sim7c.agents.plan import HUGE_COST, IN_HAND, Detour, Purpose, RouteGoal, Stage
from sim7c.agents.planning.demand import Demand
from sim7c.agents.planning.forecast import Forecast
from sim7c.agents.planning.itinerary import Itinerary, ItineraryStep, Prizes, RouteTask
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.savings import Savings
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Verb

# The cap on the estimated cards for one action, or for exploring one stretch of land again.
_MAX_CARDS_NEEDED = 60.0
# A detour is listed only if the way to it costs less than its reward plus this many cards.
_MAX_DETOUR_LOSS = 15.0
# The cost, in cards, that a first-time player assumes for the way to the next fire.
_FIRST_TIME_COST_TO_FIRE = 12.0


class Prospect(NamedTuple):
    """What a party expects of the game: its itinerary, its possible detours and the values of cards.

    `prizes` holds the usual net value of each site's optional actions.
    """

    values: Values
    forecast: Forecast
    stages: list[Stage]
    detours: list[Detour]
    prizes: list[float]


def first_time_prospect(savings: Savings, roads: Roads) -> Prospect:
    """Return what a party expects if it does not know the map: a single stage, with no end in sight."""
    rough = savings.values
    demand = Demand(rough, roads).for_first_time()
    forecast = Forecast(rough, savings, demand, [0] * len(demand), [True] * len(demand))
    stage = Stage(cost_to_fire=_FIRST_TIME_COST_TO_FIRE, cost_to_end=HUGE_COST)
    return Prospect(rough.with_lasting(forecast.usual), forecast, [stage], [], [0.0] * len(roads.moves))


def veteran_prospect(savings: Savings, roads: Roads, tasks: list[RouteTask], goals: list[RouteGoal]) -> Prospect:
    """Return what a party expects if it knows the map, and store in each of `goals` its range of stages."""
    rough = savings.values

    def forecast_for(values: Values, steps: list[ItineraryStep], detours: list[Detour]) -> Forecast:
        demand = Demand(values, roads).along(steps, tasks, detours)
        resources = [roads.cards[step.site].resources for step in steps]
        return Forecast(values, savings, demand, resources, [step.to != 0 for step in steps])

    direct = Itinerary(roads, tasks, None).steps
    first = forecast_for(rough, direct, [])
    values = rough.with_lasting(first.usual)
    at_task = {step.task: index for index, step in enumerate(direct) if not step.to}
    at_step = cache(partial(_prizes, values, first))

    def prizes(task: int) -> Prizes:
        return at_step(at_task.get(task, -1))

    itinerary = Itinerary(roads, tasks, prizes)
    worth = cache(lambda task: itinerary.worth(prizes(task)))
    for index, step in enumerate(itinerary.steps[:-1]):
        goal = goals[tasks[step.task].goal]
        goal.first_stage, goal.end_stage = goal.first_stage if goal.end_stage else index, index + 1
    detours, usual = _detours(itinerary.steps, values, roads, worth), worth(0)
    profitable = [
        detour
        for detour in detours
        if usual[detour.site] > roads.distance(detour.origin, detour.site) + roads.moves[detour.site]
    ]
    stages = _stages(itinerary, tasks, values, roads)
    return Prospect(values, forecast_for(values, itinerary.steps, profitable), stages, detours, usual)


def _prizes(values: Values, forecast: Forecast, step: int) -> Prizes:
    """Return the value of each site's optional actions, valuing the cards they find as at the itinerary's `step`."""
    tables, prizes = values.tables, Prizes(*np.zeros((2, len(values.tables.sites))))
    for site, action in [(place, prize) for place in values.supply.actions_at for prize in values.prizes(place)]:
        value, printed = values.success(action), tables.actions[action]
        card, found = tables.cards[value.find], value.found
        if value.copies > 0 and card in forecast.rows:
            lasting = float(forecast.table[step, forecast.rows[card], IN_HAND])
            found = value.copies * max(values.floor(card), values.base(card) + lasting)
        food, other = value.food + value.recovered, value.worth + value.life + found - values.expected_cost(action)
        is_open = printed.first_condition == printed.end_condition or values.has_verb(action, {Verb.LEARN})
        if is_open and food + other > 0:
            prizes.food[site] += food * values.repeats(action)
            prizes.other[site] += other * values.repeats(action)
    return prizes


def _cards_needed(values: Values, action: int) -> float:
    """Return roughly how many cards one success of an action takes from the deck, drawn and discarded together."""
    printed = values.tables.actions[action]
    discards = sum(
        op.amount * times for op, times, _ in values.reader.expected_ops(printed.success) if op.verb == Verb.DISCARD
    )
    return min(
        _MAX_CARDS_NEEDED, discards + (printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need))
    )


def _stages(itinerary: Itinerary, tasks: list[RouteTask], values: Values, roads: Roads) -> list[Stage]:
    """Return the plan's record for each step of the itinerary. The caller fills in the indices of the forecasts."""
    steps, stages, firsts = itinerary.steps, [], dict[int, int]()
    for index, step in enumerate(steps):
        action = tasks[step.task].action if not step.to and step.task < len(tasks) else 0
        stage = Stage(
            site=step.site,
            action=action,
            cards_needed=_cards_needed(values, action or (step.edge.action if step.edge else 0)),
        )
        if firsts.setdefault(step.site, index) == index:
            stage.prize = values.best_prize(step.site)
            if step.site in itinerary.stops:
                stage.reach = 1 + max(
                    roads.distance(past.site, step.site) for past in steps[: index + 1] if past.task == step.task
                )
        stages.append(stage)
    cost_to_fire, cost_to_end = HUGE_COST, 0.0
    for index in reversed(range(len(steps))):
        step, stage = steps[index], stages[index]
        cost = step.cost
        if stage.action:
            cost = tasks[step.task].times * max(stage.cards_needed, values.expected_cost(stage.action))
        stage.cost_to_fire, stage.cost_to_end = cost_to_fire + cost, cost_to_end + cost
        has_fire = any(
            values.purpose(local_action) == Purpose.FIRE for local_action in values.supply.actions_at.get(step.site, ())
        )
        cost_to_fire, cost_to_end = 0.0 if has_fire else stage.cost_to_fire, stage.cost_to_end
        if step.to and not step.explores:
            again = max(0.0, roads.distance(step.site, step.to) - step.cost)
            for earlier in stages[firsts.get(step.to, index) + 1 : index + 1]:
                earlier.reexploring_cost += min(again, _MAX_CARDS_NEEDED)
    return stages


def _detours(
    steps: list[ItineraryStep], values: Values, roads: Roads, prizes: Callable[[int], list[float]]
) -> list[Detour]:
    """Return the possible detours from the itinerary, each attached to the stage from which it pays best."""
    firsts = {step.site: index for index, step in reversed(list(enumerate(steps)))}
    firsts = {site: index + (not steps[index].to) for site, index in firsts.items() if index < len(steps) - 1}
    detours = []
    for site in sorted(roads.near(firsts, _MAX_DETOUR_LOSS + max(prizes(0))).keys() - firsts.keys()):
        if action := values.best_prize(site):
            away = {origin: roads.distance(origin, site) for origin in firsts}
            gain, earliness, origin = max(
                (prizes(steps[index].task)[site] - away[origin], -index, origin) for origin, index in firsts.items()
            )
            if gain > -_MAX_DETOUR_LOSS:
                detours.append(Detour(stage=-earliness, origin=origin, site=site, action=action))
    return sorted(detours, key=lambda detour: detour.stage)
