"""Checking that a party can follow the `route` and `avoid` of each curse, and of each entry in its `ways`."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import takewhile

from sim7c.content import survey
from sim7c.content.checks.reach import Reach
from sim7c.content.language.schema import Content
from sim7c.content.references import Fault


def unreachable_waypoints(content: Content, curses: Sequence[str], reached: Reach) -> Iterator[Fault]:
    """Yield a fault for each terrain in a curse's `route` that the party could never stand on."""
    for curse in curses:
        for keys, directions in survey.directions(content, curse):
            for number in directions.terrains:
                if not reached.can_stand_on(number):
                    yield (*keys, "route"), f'terrain "{number}" cannot be reached: no chain of moves leads there'


def cut_off(content: Content, curses: Sequence[str], reached: Reach) -> Iterator[Fault]:
    """Yield a fault if the terrains in `avoid` block every path to a goal, to a `route` terrain or to a curse's end."""
    search = cache(partial(Reach, content, curses))
    always = frozenset(number for curse in curses for number in content.curses[curse].avoid)
    for curse in curses:
        for keys, directions in survey.directions(content, curse):
            if not (avoided := always.union(directions.avoid)):
                continue
            left = search(avoided)
            lost = [f'goal "{goal}"' for goal in directions.goals if reached.can_do(goal) and not left.can_do(goal)]
            lost += [
                f'terrain "{number}" of the route'
                for number in directions.terrains
                if reached.can_stand_on(number) and not left.can_stand_on(number)
            ]
            if not lost and reached.can_lift(curse) and not left.can_lift(curse):
                lost = [f'every "lift {curse}"']
            for what in lost:
                place = "avoid" if directions.avoid else "route"
                yield (*keys, place), f"{what} cannot be reached without entering a terrain that is avoided"


def late_waypoints(content: Content, curses: Sequence[str]) -> Iterator[Fault]:
    """Yield a fault for each terrain that a curse's `route` lists after its last goal."""
    for curse in curses:
        for keys, directions in survey.directions(content, curse):
            if directions.goals:
                for number in takewhile(lambda entry: "." not in entry, reversed(directions.route)):
                    yield (*keys, "route"), f'terrain "{number}" comes after the last goal, so the party ignores it'
