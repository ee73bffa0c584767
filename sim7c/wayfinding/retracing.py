"""Writing down a party's itinerary as a way, which is the form that a designer reads and can give to a curse."""

from sim7c.agents.planning.itinerary import Itinerary
from sim7c.tables.build import Built
from sim7c.tables.ways import Course, Leg, Way


def way_along(itinerary: Itinerary, course: Course, built: Built) -> Way:
    """Return a way with the goals of `course`, which lists just the terrains that make a party repeat `itinerary`."""
    tasks, waypoints = itinerary.tasks, [list[int]() for _ in course.waypoints]
    for index, step in enumerate(itinerary.steps[:-1]):
        task = tasks[step.task]
        sites, following = waypoints[task.goal], itinerary.steps[index + 1]
        prepares = following.task < len(tasks) and tasks[following.task].goal == task.goal
        if step.explores or index + 1 in itinerary.stops:
            sites.append(step.to)
        elif not step.to and prepares and task.site and sites[-1:] != [task.site]:
            sites.append(task.site)
    paths = map(tuple, waypoints)
    legs = tuple(tuple(Leg(goal, next(paths)) for goal in goals) for goals in course.goals)
    return course._replace(legs=legs).way(built)
