"""Working out the map from the arrows on its cards: which cards are neighbours, where each lies, and the forks."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise, product
from typing import Any

from sim7c.content import survey
from sim7c.content.scenario import Scenario
from sim7c.report.rows import grouped
from sim7c.words import joined

GridPoint = tuple[int, int]
"""A position or a step on the map, as the number of columns to the east and of rows to the south."""

_STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


@dataclass
class MapCard:
    """A terrain or an obstacle, with what is needed to place it on the map."""

    obstacle: bool
    area: str | None
    invented: bool
    links: dict[str, GridPoint]  # for each neighbouring card's number, the offset on the map's grid that leads to it


def layout(scenario: Scenario, wanted: set[str]) -> dict[str, GridPoint]:
    """Return a grid position for each card that arrows connect to one of the `wanted` card numbers.

    Parts of the map that are not connected to each other are placed side by side.
    """
    sites = sites_of(scenario)
    parts: list[dict[str, GridPoint]] = []
    placed: set[str] = set()
    for number in sites:
        if number in wanted and number not in placed:
            parts.append(_spread_from(number, sites))
            placed.update(parts[-1])
    sizes = [[1 + max(place[axis] for place in part.values()) for axis in (0, 1)] for part in parts]
    width = max([math.isqrt(sum((wide + 1) * (tall + 1) for wide, tall in sizes)), 10, *(wide for wide, _ in sizes)])
    places: dict[str, GridPoint] = {}
    left = top = bottom = 0
    for part, (wide, tall) in zip(parts, sizes, strict=True):
        if left + wide > width:
            left, top = 0, bottom + 1
        places |= {number: (left + x, top + y) for number, (x, y) in part.items()}
        left, bottom = left + wide + 1, max(bottom, top + tall)
    return places


def in_play(scenario: Scenario, visited: Iterable[str] = ()) -> dict[str, GridPoint]:
    """Return the grid position of each card that arrows connect to the start, a goal or a `visited` card number."""
    start, goals = landmarks(scenario)
    return layout(scenario, {start, *goals, *visited})


def map_rows(scenario: Scenario) -> list[dict[str, Any]]:
    """Return JSON data for each terrain and obstacle: its position, its neighbours, and the IDs of the cards there."""
    sites, cards = sites_of(scenario), survey.cards_in_box(scenario.content)
    start, goals = landmarks(scenario) if scenario.curses else ("", set())
    numbered = grouped(cards, lambda name: cards[name].key)
    rows = []
    for number, (x, y) in sorted(layout(scenario, set(sites)).items()):
        site, own = sites[number], [name for name in numbered[number] if cards[name].kind in ("terrain", "obstacle")]
        events = [other for name in own for event in cards[name].events for other in numbered.get(event, ())]
        rows.append(
            {
                "site": number,
                "name": cards[own[0]].name or own[0],
                "x": x,
                "y": y,
                "links": list(site.links),
                "cards": list(dict.fromkeys(own + events)),
                "obstacle": site.obstacle,
                "start": number == start,
                "goal": number in goals,
                "stand_in": site.invented,
            }
        )
    return rows


def forks(scenario: Scenario, wanted: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Return the direction and card number of each branch at each fork of the map, with the nearest fork first.

    A fork is a card with several neighbours that lie further from the start. In a part of the map that is not connected
    to the start, the lowest of the `wanted` card numbers in that part serves as the start.
    """
    sites, directions = sites_of(scenario), {step: direction for direction, step in _STEPS.items()}
    found, seen = {}, set[str]()
    for root in [landmarks(scenario)[0], *sorted(wanted)]:
        waiting = deque([root] if root in sites and root not in seen else [])
        seen.add(root)
        while waiting:
            number = waiting.popleft()
            onward = [(directions[step], other) for other, step in sites[number].links.items() if other not in seen]
            seen.update(other for _, other in onward)
            waiting.extend(other for _, other in onward)
            if len(onward) > 1:
                found[number] = onward
    return found


def steps_along(scenario: Scenario, path: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the numbers of two neighbouring cards for each step of a path that lists terrains as they are explored.

    A terrain is entered from its most recently explored neighbour. If that lies beyond an obstacle, there are two
    steps. A terrain with no explored neighbour is reached by some action, and gets no step.
    """
    sites, explored = sites_of(scenario), dict[str, int]()
    for turn, number in enumerate(number for number in dict.fromkeys(path) if number in sites):
        links = sites[number].links
        obstacles_from = {far: [near] for near in links if sites[near].obstacle for far in sites[near].links}
        obstacles_from |= {near: [] for near in links}
        if origins := obstacles_from.keys() & explored.keys():
            origin = max(origins, key=explored.__getitem__)
            yield from pairwise([origin, *obstacles_from[origin], number])
        explored[number] = turn


def invented_map(scenarios: Iterable[Scenario]) -> str:
    """Return a sentence that warns of invented terrains on the scenarios' maps, or an empty text if there are none."""
    flags = {}
    for scenario in scenarios:
        sites = sites_of(scenario)
        flags[scenario.title] = [sites[number].invented for number in in_play(scenario) if not sites[number].obstacle]
    invented = {title: own for title, own in flags.items() if any(own)}
    if not invented:
        return ""
    which = "This map" if len(invented) == len(flags) else f"The map of {joined(list(invented))}"
    if all(map(all, invented.values())):
        return f"{which} is invented. It is not the continent in the box."
    return f"{which} is partly invented: some of its terrains are not those of the box."


def sites_of(scenario: Scenario) -> dict[str, MapCard]:
    """Return every terrain and obstacle that the scenario uses, under its card number."""
    cards = [card for card in survey.cards_in_box(scenario.content).values() if card.kind in ("terrain", "obstacle")]
    sites = {card.key: MapCard(card.kind == "obstacle", card.area, card.stand_in, {}) for card in reversed(cards)}
    for card in cards:
        for direction, number in card.arrows.items():
            if number in sites:
                east, south = sites[card.key].links[number] = _STEPS[direction]
                sites[number].links.setdefault(card.key, (-east, -south))
    return dict(sorted(sites.items()))


def landmarks(scenario: Scenario) -> tuple[str, set[str]]:
    """Return the card number of the starting terrain, and the numbers of the cards on which goals lie."""
    content = scenario.content
    curses = [content.curses[curse] for curse in scenario.curses]
    goals = {
        content.cards[goal.partition(".")[0]].key for curse in scenario.curses for goal in survey.goals(content, curse)
    }
    goals |= {card.key for card in content.cards.values() if goals.intersection(card.events)}
    return _start(scenario) or min(curse.start for curse in curses), goals


def _start(scenario: Scenario) -> str:
    """Return the number of the terrain on which a saved position puts the party, or an empty text if there is none."""
    if not scenario.position:
        return ""
    at = next(filter(None, [scenario.position.at, *(player.at for player in scenario.position.players)]), "")
    for key, card in scenario.content.cards.items():
        if at and at.casefold().zfill(3) in (key.casefold(), card.name.casefold(), card.key):
            return card.key
    return ""


def _spread_from(first: str, sites: dict[str, MapCard]) -> dict[str, GridPoint]:
    """Return a grid position for the card numbered `first`, and for every card that arrows connect to it."""
    places = {first: (0, 0)}
    taken, waiting = {(0, 0)}, deque([first])
    while waiting:
        number = waiting.popleft()
        x, y = places[number]
        for neighbour, (east, south) in sites[number].links.items():
            if neighbour not in places:
                places[neighbour] = next(place for place in _around(x + east, y + south) if place not in taken)
                taken.add(places[neighbour])
                waiting.append(neighbour)
    left, top = (min(place[axis] for place in taken) for axis in (0, 1))
    return {number: (x - left, y - top) for number, (x, y) in places.items()}


def _around(x: int, y: int) -> Iterator[GridPoint]:
    """Yield the grid position (x, y), and then all other positions in order of their distance from it."""
    for distance in count():
        for east, side in product(range(-distance, distance + 1), (1, -1)):
            yield x + east, y + side * (distance - abs(east))
