"""Making variations of a party's way through a curse that differ in one side trip, errand or branch of the map.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. An
errand is an optional action that is added to the goals because it may help, such as opening a shortcut.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST
from sim7c.tables.build import Built
from sim7c.tables.codes import Test
from sim7c.tables.ways import Course, Way
from sim7c.wayfinding.proposals import Journey, WayFinder

# A side trip is tried from this many terrains on the party's path, those nearest to its target.
_NEAREST_TURNOFFS = 4
# An optional action is also tried just before each goal of the party's way through the map, for up to this many goals.
_MOST_LATER_GOALS = 12
_BRANCHES_TRIED = 12

_Place = tuple[int, int]
"""A place in a way through the map: the index of a curse, and an index into that curse's list of goals and terrains."""


class OptionalTrip(NamedTuple):
    """An optional detour, with two versions of the party's way through the map: one with it and one without.

    Attributes:
        target: The number of the terrain that a side trip leads to, or an optional action written `card.action`.
        planned: Whether the given way has this detour.
        taking: The way with the detour.
        leaving: The way without it. It forbids a side trip's terrain, so that the party cannot decide to go there
            during play.
    """

    target: str
    planned: bool
    taking: Way
    leaving: Way


class Neighbours:
    """Makes variations of one way through a curse, each differing in a single detour or branch.

    A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. The
    given way must list every terrain on its path.

    Args:
        finder: The object that completes ways within what the designer prescribes.
        built: The tables that the finder was made with.
        way: The way to change.
    """

    def __init__(self, finder: WayFinder, built: Built, way: Way) -> None:
        self._finder, self._built, self._way = finder, built, replace(way, name="")
        self._planner = finder.planner(Course.of(way, built).goals)
        self._numbers = [site.number for site in built.names.sites]
        site_of = built.names.site_of_number
        entries = [(entry, (curse, index)) for curse, own in enumerate(way.routes) for index, entry in enumerate(own)]
        self._places = {site_of[entry]: place for entry, place in reversed(entries) if entry in site_of}
        self._goal_places = [place for entry, place in entries if "." in entry]

    def fetching(self, number: str) -> Way | None:
        """Return the party's way through the map, plus the cheapest action that fetches the card with this number.

        The result is None if no action within reach gives the card, or if the way's goals include one that does.
        """
        numbers, planner = self._built.names.numbers, self._planner
        if number not in numbers[1:]:
            return None
        providers = planner.supply.providers.get((Test.HOLDING_NUMBER, numbers.index(number)), ())
        tasks = planner.tasks(tuple(map(tuple, Course.of(self._way, self._built).goals)))
        if any(task.action in providers for task in tasks):
            return None
        errands = filter(planner.is_dependable, providers)
        return _cheapest(option for action in errands for option in self._with_errand(action))

    def detours(self, most: int) -> list[OptionalTrip]:
        """Return up to `most` optional detours, each as two ways through the map: one with it and one without.

        Optional actions that must be planned, such as opening a shortcut, come first. Then come the most promising side
        trips: those to items, followed by those to food and other rewards.
        """
        prizes, values = self._finder.prizes, self._planner.values
        gains = {site: prizes[site] - length / DISTANCE_UNITS for site, (length, _) in self._paths.items()}
        sites = sorted(
            (site for site in gains if prizes[site] > 0),
            key=lambda site: (values.success(values.best_prize(site)).food > 0, -gains[site]),
        )
        found = [detour for action in self._finder.errands if (detour := self._errand(action))]
        for site in sites:
            if len(found) < most and (detour := self._side_trip(site)):
                found.append(detour)
        return found[:most]

    def branches(self, most: int) -> list[Way]:
        """Return up to `most` ways through the map that each replace one stretch of the party's path with a bypass.

        No two bypasses share a terrain.
        """
        own, taken, found = set(self._way.terrains), set[str](), list[Way]()
        options = [self._finder.journey(way) for way in self._bypasses()[:_BRANCHES_TRIED]]
        for option in sorted(options, key=lambda proposal: proposal.cost - proposal.prizes):
            terrains = set(option.way.terrains)
            if own - terrains and terrains - own and taken.isdisjoint(terrains - own):
                taken |= terrains - own
                found.append(option.way)
        return found[:most]

    @cached_property
    def _paths(self) -> dict[int, tuple[int, int]]:
        """The shortest paths from the party's planned path to every map site within reach, as (distance, last edge)."""
        return self._planner.roads.paths_from(self._places, GATED_COST - 1)

    def _errand(self, action: int) -> OptionalTrip | None:
        goal = self._built.names.actions[action].id
        if goal not in self._way.goals:
            taking = _cheapest(self._with_errand(action))
            return OptionalTrip(goal, False, taking, self._way) if taking else None
        place = next(place for place in self._goal_places if self._way.routes[place[0]][place[1]] == goal)
        return OptionalTrip(goal, True, self._way, self._without(place).way)

    def _side_trip(self, site: int) -> OptionalTrip | None:
        """Return the party's way through the map with and without a side trip to one site.

        The result is None if the site cannot be avoided or cannot be reached.
        """
        number = self._numbers[site]
        if site in self._places:
            taking: Way | None = self._way
            leaving = self._without(self._places[site]).way
        else:
            options = (self._finder.journey(self._spliced(place, place[1], [number])) for place in self._turnoffs(site))
            taking, leaving = _cheapest(option for option in options if number in option.way.terrains), self._way
        if not taking or number in leaving.terrains:
            return None
        return OptionalTrip(number, site in self._places, taking, replace(leaving, avoid=(*leaving.avoid, number)))

    def _with_errand(self, action: int) -> Iterator[Journey]:
        """Yield the party's way through the map with an optional action added, at each point that may be cheapest."""
        goal, site = self._built.names.actions[action].id, self._planner.site_of(self._planner.start, action)
        if site and site not in self._paths:
            return
        for place in sorted({*self._turnoffs(site), *self._goal_places[:_MOST_LATER_GOALS]}):
            yield self._finder.journey(self._spliced(place, place[1], [goal]))

    def _turnoffs(self, site: int) -> list[_Place]:
        """Return the points in the party's way through the map at which a side trip to a site could be inserted.

        They are just after the terrains nearest to the site, and just after any goal that is done on those terrains.
        """
        nearest = sorted(self._places, key=lambda other: self._planner.roads.distance(other, site or other))
        places = []
        for curse, index in (self._places[other] for other in nearest[:_NEAREST_TURNOFFS]):
            places += [(curse, index + 1), *([(curse, index + 2)] if (curse, index + 1) in self._goal_places else [])]
        return sorted((curse, index) for curse, index in places if index < len(self._way.routes[curse]))

    def _without(self, place: _Place) -> Journey:
        """Return the party's way through the map without the goal or terrain at `place`.

        The terrains that the party passes only in order to get there are left out too.
        """
        (curse, index), route = place, self._way.routes[place[0]]
        best = self._finder.journey(self._spliced(place, index + 1, []))
        for start in reversed(range(index)):
            if "." in route[start]:
                break
            shorter = self._finder.journey(self._spliced((curse, start), index + 1, []))
            lost_prizes = best.prizes - shorter.prizes if start < index - 1 or "." not in route[index] else 0.0
            if route[start] in shorter.way.terrains or lost_prizes > 0:
                break
            best = shorter
        return best

    def _bypasses(self) -> list[Way]:
        """Return the ways through the map that leave the party's path and rejoin it later, shortest bypass first.

        Each site off the path is linked to the path by its shortest trail. A map edge that joins two such trails
        completes a bypass.
        """
        roads, trails, found = self._planner.roads, dict[int, list[int]](), dict[tuple[int, int], tuple[int, Way]]()
        for site, (_, entering) in self._paths.items():
            trails[site] = [*trails[roads.edges[entering].origin], site] if entering else [site]
        for edge in roads.edges[1:]:
            if edge.origin in self._places or not {edge.origin, edge.to} <= trails.keys():
                continue
            (fork, *outward), (junction, *back) = trails[edge.origin], trails[edge.to]
            curse, end = self._places[junction]
            goals = [place for place in self._goal_places if place < (curse, end)]
            _, start = max((curse, -1), self._places[fork], *goals)
            length = self._paths[edge.origin][0] + edge.length + self._paths[edge.to][0]
            is_shortest = (fork, junction) not in found or length < found[fork, junction][0]
            if self._places[fork] < (curse, end) and start + 1 < end and is_shortest:
                bypass = [self._numbers[site] for site in (*outward, *reversed(back))]
                found[fork, junction] = length, self._spliced((curse, start + 1), end, bypass)
        return [way for _, way in sorted(found.values(), key=lambda bypass: bypass[0])]

    def _spliced(self, place: _Place, end: int, entries: Sequence[str]) -> Way:
        """Return the party's way through the map, with part of one curse's goals and terrains replaced by `entries`.

        `place` gives the curse and the first index to replace, and `end` is the index after the last.
        """
        (curse, start), routes = place, list(self._way.routes)
        routes[curse] = (*routes[curse][:start], *entries, *routes[curse][end:])
        return Way(tuple(routes), self._way.avoid)


def _cheapest(proposals: Iterable[Journey]) -> Way | None:
    """Return the proposed way through the map whose path and goals cost the fewest cards.

    Ties go to the shortest way, and then to the first.
    """
    best = min(proposals, key=lambda option: (round(option.cost, 1), len(option.way.entries)), default=None)
    return best.way if best else None
