"""Prepares the goals, the rule tables and the planner that are needed to play one way through the map (a course).

A course is the order in which a party does its goals (the actions that lift a curse), and its path between them. The
tables and planners are cached, because different courses on one map can share them.
"""

import threading
from typing import Any

from cachetools import LRUCache, cached
from typing_extensions import override

from sim7c.agents.planning.assembly import Planner, route_planner
from sim7c.content.language.weights import Agent
from sim7c.tables.build import Built, with_routes
from sim7c.tables.ways import Course, Leg

# The size of the caches of rule tables and of planners. Each order of a curse's goals needs its own entry.
_KEPT = 32
_VERSIONS_KEPT = 3  # the most versions of the cards and rules whose planners are kept


class _PlannerCache(LRUCache[tuple[Any, ...], Planner]):
    """A cache of planners that keeps entries for only a few versions of the content. Each key starts with a version.

    The limit saves memory. A planner takes megabytes, and a study may play hundreds of versions, each only once.
    """

    @override
    def __setitem__(self, key: tuple[Any, ...], planner: Planner) -> None:
        super().__setitem__(key, planner)
        while len({version for version, *_ in self}) > _VERSIONS_KEPT:
            self.popitem()


def with_goals(course: Course, built: Built) -> Course:
    """Return a course (a party's ordered goals and its path), with goals filled in for each curse that has none.

    A goal is an action needed to lift a curse. The missing goals are the cheapest sequence of actions that the planner
    finds.
    """
    if all(course.goals):
        return course
    planner, legs = route_planner(built, course.avoided), list(course.legs)
    for curse, goals in enumerate(course.goals):
        if not goals:
            waypoints, found = legs[curse][0].waypoints if legs[curse] else (), planner.route(curse)
            legs[curse] = tuple(Leg(action, () if place else waypoints) for place, action in enumerate(found))
    return course._replace(legs=tuple(legs))


@cached(LRUCache(_KEPT), key=lambda course, built: (repr(course.goals), built.tables), lock=threading.Lock())
def tables_on(course: Course, built: Built) -> Built:
    """Return a scenario's rule tables with their list of goals replaced by the goals of `course`.

    A course gives the actions that lift each curse (its goals), in the order in which the party does them.
    """
    return with_routes(built, course.goals)


@cached(
    _PlannerCache(_KEPT),
    key=lambda built, weights, avoided: (built.derived, built.tables, repr(weights), avoided),
    condition=threading.Condition(),
)
def planner_for(built: Built, weights: Agent, avoided: frozenset[int]) -> Planner:
    """Return the cached object that makes the plans of a scripted player with these `weights`, for a scenario's tables.

    `avoided` holds the indices of the places on the map that the party never chooses to enter.
    """
    return Planner(built, weights, avoided)
