"""A party's way through the map: the order of its goals, its ending, its errands and its path between them.

A goal is an action needed to lift a curse. A `Way` gives the goals and the path as a designer would write them, with
card IDs and terrain numbers, so it keeps its meaning when the content is edited. A `Course` gives the same information
as indices into one scenario's tables.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from typing_extensions import override

from sim7c.content.language.fields import RouteEntries
from sim7c.content.scenario import Scenario
from sim7c.content.survey import cards_in_box
from sim7c.tables.build import Built


@dataclass(frozen=True)
class Way(RouteEntries):
    """The order in which a party does its goals (the actions that lift the curses), and its path between them.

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
        """Return the order of goals and the path that the scenario's curses specify in their `route` and `avoid` keys.

        If a curse defines an alternative called `name` under its `ways` key, that alternative's `route` is used, and
        its terrains to avoid are added to the curse's own.
        """
        curses = [scenario.content.curses[curse] for curse in scenario.curses]
        directions = [curse.ways.get(name, curse) for curse in curses]
        avoid = {number for entry in (*curses, *directions) for number in entry.avoid}
        return cls(tuple(tuple(entry.route) for entry in directions), tuple(sorted(avoid)), name)

    def without(self, goals: Collection[str]) -> "Way":
        """Return this way with these goals left out."""
        return replace(
            self, routes=tuple(tuple(entry for entry in route if entry not in goals) for route in self.routes)
        )

    def is_possible_in(self, scenario: Scenario) -> bool:
        """Return whether a scenario still has every action that this way through the map uses to lift the curses."""
        cards, goals = cards_in_box(scenario.content), (goal.partition(".") for goal in self.goals)
        return all(card in cards and action in cards[card].actions for card, _, action in goals)

    @property
    @override
    def entries(self) -> list[str]:
        return [entry for route in self.routes for entry in route]


class Leg(NamedTuple):
    """One part of a party's way through the map: the sites to pass, and then an action needed to lift a curse."""

    action: int
    waypoints: tuple[int, ...] = ()


class Course(NamedTuple):
    """A party's way through the map, as indices into one scenario's tables.

    `legs` lists for each curse the actions that lift it, each with the map sites to pass on the way there. `avoided`
    holds the sites that the party never chooses to enter.
    """

    legs: tuple[tuple[Leg, ...], ...]
    avoided: frozenset[int] = frozenset()

    @classmethod
    def of(cls, way: Way, built: Built) -> "Course":
        """Convert a party's way through the map from card IDs and terrain numbers to indices into the tables.

        Actions and terrains that the tables lack, for example because an edit removed them, are left out. Terrains
        listed after a curse's last action form a final `Leg` whose action is 0.
        """
        action_of, site_of, legs = built.names.action_of_id, built.names.site_of_number, []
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
        """For each curse, the indices of the actions that the party takes to lift it, in order."""
        return [[leg.action for leg in legs if leg.action] for legs in self.legs]

    @property
    def waypoints(self) -> list[tuple[int, ...]]:
        """For each action that the party takes to lift the curses, the map sites to pass through on the way to it."""
        return [leg.waypoints for legs in self.legs for leg in legs if leg.action]

    def way(self, built: Built) -> Way:
        """Convert this way through the map from table indices back to card IDs and terrain numbers.

        The result begins with the terrain where the party starts.
        """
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
