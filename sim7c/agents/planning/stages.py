"""The stages of a plan: its itinerary, with what lies ahead of each point."""

from collections.abc import Callable

from sim7c.agents.plan import FAR, Detour, Purpose, Stage
from sim7c.agents.planning.itinerary import Itinerary, Step, Task
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Verb

_DEAREST_TOLL = 60.0
_FARTHEST = 15.0  # the most by which the way to a prize may exceed its worth
_UNKNOWN_WAY = 12.0  # to the next fire, for a first-timer


def _toll(values: Values, action: int) -> float:
    """Return about how many cards one success of an action takes, drawn and discarded."""
    printed = values.tables.actions[action]
    discards = sum(
        op.amount * times for op, times, _ in values.reader.likely(printed.success) if op.verb == Verb.DISCARD
    )
    return min(_DEAREST_TOLL, discards + (printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need)))


def unknown_stage() -> Stage:
    """Return the one stage of a party that does not know what lies ahead."""
    return Stage(to_fire=_UNKNOWN_WAY, to_end=FAR)


def stages_of(itinerary: Itinerary, tasks: list[Task], values: Values, roads: Roads) -> list[Stage]:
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


def detours_from(steps: list[Step], values: Values, roads: Roads, prizes: Callable[[int], list[float]]) -> list[Detour]:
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
