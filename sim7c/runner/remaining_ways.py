"""Trimming a party's way through the map to the part that is left when a game starts from a saved position."""

from collections.abc import Sequence
from dataclasses import replace

from sim7c.content.scenario import Scenario
from sim7c.tables.ways import Way


def remaining_ways(ways: Sequence[Way], scenario: Scenario) -> tuple[Way, ...]:
    """Return these ways through the map without the optional actions that a saved position has skipped.

    An action counts as optional if another of the ways reaches the same ending without it. It has been skipped if the
    party has not done it, but has done a later goal. The path to such an action is removed with it.
    """
    done = _goals_done(scenario, {goal for way in ways for goal in way.goals})

    def remaining(curse: int, route: tuple[str, ...]) -> tuple[str, ...]:
        alternatives = [way.routes[curse] for way in ways if way.routes[curse][-1:] == route[-1:]]
        last_done = max((place for place, entry in enumerate(route) if entry in done), default=0)
        kept, leg = list[str](), list[str]()
        for entry in route[:last_done]:
            leg.append(entry)
            if "." in entry:
                is_errand = any(entry not in other for other in alternatives)
                kept, leg = kept if is_errand and entry not in done else kept + leg, []
        return (*kept, *leg, *route[last_done:])

    return tuple(replace(way, routes=tuple(map(remaining, range(len(way.routes)), way.routes))) for way in ways)


def _goals_done(scenario: Scenario, goals: set[str]) -> set[str]:
    """Return those of the goals that the scenario's position gives as done."""
    done = scenario.position.done if scenario.position else 0
    if isinstance(done, int):
        return set(Way.prescribed(scenario).goals[:done])
    return {goal for goal in goals if any(done.get(name) for name in (goal, *goal.split(".")))}
