"""A party's way through the curses: the order of its goals, and its path between them.

A `Way` is written as a designer would write it, with card IDs and terrain numbers, so it keeps its meaning when the
content is edited. A `Course` is the same way as indices into one scenario's tables.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from sim7c.content.scenario import Scenario
from sim7c.content.survey import cards_in_box
from sim7c.tables.build import Built


@dataclass(frozen=True)
class Way:
    """The order of a party's goals, and its path between them.

    Attributes:
        routes: For each curse that is played, its goals (`card.action`) and the terrain numbers to pass, in order.
        avoid: The numbers of the terrains that the party never chooses to enter.
        name: The name that the designer gave this way, if any. Two ways are equal whatever their names.
    """

    routes: tuple[tuple[str, ...], ...]
    avoid: tuple[str, ...] = ()
    name: str = field(default="", compare=False)

    @classmethod
    def prescribed(cls, scenario: Scenario, name: str = "") -> "Way":
        """Return what the content prescribes: each curse's `route` and `avoid`, or those of its way of this name."""
        curses = [scenario.content.curses[curse] for curse in scenario.curses]
        directions = [curse.ways.get(name, curse) for curse in curses]
        avoid = {number for entry in (*curses, *directions) for number in entry.avoid}
        return cls(tuple(tuple(entry.route) for entry in directions), tuple(sorted(avoid)), name)

    def is_possible_in(self, scenario: Scenario) -> bool:
        """Return whether a scenario has all of this way's goals."""
        cards, goals = cards_in_box(scenario.content), (goal.partition(".") for goal in self.goals)
        return all(card in cards and action in cards[card].actions for card, _, action in goals)

    @property
    def entries(self) -> list[str]:
        """The goals and terrains of all the curses, one curse after another."""
        return [entry for route in self.routes for entry in route]

    @property
    def goals(self) -> list[str]:
        """The entries that are goals."""
        return [entry for entry in self.entries if "." in entry]

    @property
    def terrains(self) -> list[str]:
        """The entries that are terrain numbers."""
        return [entry for entry in self.entries if "." not in entry]


class Leg(NamedTuple):
    """One goal of a course, as the index of its action, with the sites to pass on the way to it."""

    action: int
    waypoints: tuple[int, ...] = ()


class Course(NamedTuple):
    """A way as indices into one scenario's tables: the legs of each curse, and the sites to avoid."""

    legs: tuple[tuple[Leg, ...], ...]
    avoided: frozenset[int] = frozenset()

    @classmethod
    def of(cls, way: Way, built: Built) -> "Course":
        """Translate a way. Goals and terrains that these tables lack, as after an edit, are left out.

        Waypoints after a curse's last goal form a leg whose action is 0.
        """
        action_of = {name.id: index for index, name in enumerate(built.names.actions) if name.path.startswith("cards.")}
        site_of = {name.number: index for index, name in enumerate(built.names.sites) if index}
        legs = []
        for route in way.routes:
            own, sites = list[Leg](), list[int]()
            for entry in route:
                if entry in site_of:
                    sites.append(site_of[entry])
                elif entry in action_of:
                    own, sites = [*own, Leg(action_of[entry], tuple(sites))], []
            legs.append((*own, Leg(0, tuple(sites))) if sites else tuple(own))
        return cls(tuple(legs), frozenset(site_of[number] for number in way.avoid if number in site_of))

    @property
    def goals(self) -> list[list[int]]:
        """For each curse, the indices of its goal actions."""
        return [[leg.action for leg in legs if leg.action] for legs in self.legs]

    @property
    def waypoints(self) -> list[tuple[int, ...]]:
        """For each goal of all the curses, the sites to pass on the way to it."""
        return [leg.waypoints for legs in self.legs for leg in legs if leg.action]

    def way(self, built: Built) -> Way:
        """Return the course with card IDs and terrain numbers, beginning with the terrain where the party starts."""
        actions, sites = built.names.actions, built.names.sites
        routes = tuple(
            tuple(
                entry
                for leg in legs
                for entry in (*(sites[site].number for site in leg.waypoints), actions[leg.action].id)
            )
            for legs in self.legs
        )
        start = sites[built.tables.start].number
        routes = (routes[0] if routes[0][:1] == (start,) else (start, *routes[0]), *routes[1:])
        return Way(routes, tuple(sorted(sites[site].number for site in self.avoided)))
