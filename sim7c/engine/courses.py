"""Preparing a course for play: its goals, its tables and its planner. The courses of one map share most of that."""

import threading

from cachetools import LRUCache, cached

from sim7c.agents.planning.assembly import Planner, route_planner
from sim7c.content.language.weights import Agent
from sim7c.tables.build import Built, with_routes
from sim7c.tables.ways import Course, Leg

_KEPT = 48  # the number of orders of goals for which the tables, and the planners, stay in memory


def with_goals(course: Course, built: Built) -> Course:
    """Return the course with the cheapest goals that a search finds, for each curse that it gives no goals."""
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
    """Return the tables with the course's goals as their stages."""
    return with_routes(built, course.goals)


@cached(
    LRUCache(_KEPT),
    key=lambda built, weights, avoided: (built.tables, repr(weights), avoided),
    condition=threading.Condition(),
)
def planner_for(built: Built, weights: Agent, avoided: frozenset[int]) -> Planner:
    """Return the planner for an agent and the goals of these tables."""
    return Planner(built, weights, avoided)
