"""What lies ahead of a party: the stages of its itinerary, the prizes off it, and the forecast for its cards.

The values of cards depend on the itinerary, and the itinerary on the values of its prizes. So both are worked out
twice: first for the shortest way with a rough value for every card, and then with the forecast which that gave.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sim7c.agents.plan import FAR, IN_HAND, Detour, Goal, Purpose, Stage
from sim7c.agents.planning.demand import Demand
from sim7c.agents.planning.forecast import Forecast
from sim7c.agents.planning.itinerary import Itinerary, Prizes, Step, Task
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.savings import Savings
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Verb

_DEAREST_TOLL = 60.0
_FARTHEST = 15.0  # the most by which the way to a prize may exceed its worth
_UNKNOWN_WAY = 12.0  # to the next fire, for a first-timer


class Prospect(NamedTuple):
    """What a party expects of the game. `prizes` holds the usual net worth of each site's optional actions."""

    values: Values
    forecast: Forecast
    stages: list[Stage]
    detours: list[Detour]
    prizes: list[float]


def unknown_prospect(savings: Savings, roads: Roads) -> Prospect:
    """Return the prospect of a party that does not know the map: one stage, with no end in sight."""
    rough = savings.values
    demand = Demand(rough, roads).unknown()
    forecast = Forecast(rough, savings, demand, [0] * len(demand), [True] * len(demand))
    stage = Stage(to_fire=_UNKNOWN_WAY, to_end=FAR)
    return Prospect(rough.with_lasting(forecast.usual), forecast, [stage], [], [0.0] * len(roads.moves))


def known_prospect(savings: Savings, roads: Roads, tasks: list[Task], goals: list[Goal]) -> Prospect:
    """Return the prospect of a party that knows the map, and tell each goal its stages."""
    rough = savings.values

    def forecast_for(values: Values, steps: list[Step], detours: list[Detour]) -> Forecast:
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
    likely = [one for one in detours if usual[one.site] > roads.distance(one.origin, one.site) + roads.moves[one.site]]
    stages = _stages(itinerary, tasks, values, roads)
    return Prospect(values, forecast_for(values, itinerary.steps, likely), stages, detours, usual)


def _prizes(values: Values, forecast: Forecast, step: int) -> Prizes:
    """Return the worth of each site's optional actions, with their finds valued as at this step."""
    tables, prizes = values.tables, Prizes(*np.zeros((2, len(values.tables.sites))))
    for site, action in [(place, one) for place in values.supply.actions_at for one in values.prizes(place)]:
        value, printed = values.success(action), tables.actions[action]
        card, found = tables.cards[value.find], value.found
        if value.copies > 0 and card in forecast.rows:
            lasting = float(forecast.table[step, forecast.rows[card], IN_HAND])
            found = value.copies * max(values.floor(card), values.base(card) + lasting)
        food, rest = value.food + value.recovered, value.worth + value.life + found - values.outlay(action)
        is_open = printed.first_condition == printed.end_condition or values.has_verb(action, {Verb.LEARN})
        if is_open and food + rest > 0:
            prizes.food[site] += food * values.repeats(action)
            prizes.rest[site] += rest * values.repeats(action)
    return prizes


def _toll(values: Values, action: int) -> float:
    """Return about how many cards one success of an action takes, drawn and discarded."""
    printed = values.tables.actions[action]
    discards = sum(
        op.amount * times for op, times, _ in values.reader.likely(printed.success) if op.verb == Verb.DISCARD
    )
    return min(_DEAREST_TOLL, discards + (printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need)))


def _stages(itinerary: Itinerary, tasks: list[Task], values: Values, roads: Roads) -> list[Stage]:
    """Return a stage for each step. Their rows of the forecasts are left for the caller to fill in."""
    steps, stages, firsts = itinerary.steps, [], dict[int, int]()
    for index, step in enumerate(steps):
        action = tasks[step.task].action if not step.to and step.task < len(tasks) else 0
        stage = Stage(
            site=step.site, action=action, toll=_toll(values, action or (step.edge.action if step.edge else 0))
        )
        if firsts.setdefault(step.site, index) == index:
            stage.prize = values.best_prize(step.site)
            if step.site in itinerary.stops:
                stage.reach = 1 + max(
                    roads.distance(one.site, step.site) for one in steps[: index + 1] if one.task == step.task
                )
        stages.append(stage)
    to_fire, to_end = FAR, 0.0
    for index in reversed(range(len(steps))):
        step, stage = steps[index], stages[index]
        cost = step.cost
        if stage.action:
            cost = tasks[step.task].times * max(stage.toll, values.outlay(stage.action))
        stage.to_fire, stage.to_end = to_fire + cost, to_end + cost
        burns = any(values.purpose(one) == Purpose.FIRE for one in values.supply.actions_at.get(step.site, ()))
        to_fire, to_end = 0.0 if burns else stage.to_fire, stage.to_end
        if step.to and not step.explores:
            again = max(0.0, roads.distance(step.site, step.to) - step.cost)
            for earlier in stages[firsts.get(step.to, index) + 1 : index + 1]:
                earlier.explored_again += min(again, _DEAREST_TOLL)
    return stages


def _detours(steps: list[Step], values: Values, roads: Roads, prizes: Callable[[int], list[float]]) -> list[Detour]:
    """Return each prize off the itinerary, at the stage at which it is worth most beyond the way to it."""
    firsts = {step.site: index for index, step in reversed(list(enumerate(steps)))}
    firsts = {site: index + (not steps[index].to) for site, index in firsts.items() if index < len(steps) - 1}
    detours = []
    for site in sorted(roads.near(firsts, _FARTHEST + max(prizes(0))).keys() - firsts.keys()):
        if action := values.best_prize(site):
            away = {origin: roads.distance(origin, site) for origin in firsts}
            gain, earliness, origin = max(
                (prizes(steps[index].task)[site] - away[origin], -index, origin) for origin, index in firsts.items()
            )
            if gain > -_FARTHEST:
                detours.append(Detour(stage=-earliness, origin=origin, site=site, action=action))
    return sorted(detours, key=lambda detour: detour.stage)
