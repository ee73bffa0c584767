"""Gives each card of the map a square, so that cards stay where the user last saw them.

The arrows fix the cards of one connected part of the map relative to each other. They do not say where the parts lie.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim7c.workbench.design.model import Point

STEPS: dict[str, Point] = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
OPPOSITES = {"north": "south", "east": "west", "south": "north", "west": "east"}


def beside(point: Point, direction: str) -> Point:
    """Return the square that lies next to this one in a direction."""
    east, south = STEPS[direction]
    return point[0] + east, point[1] + south


def neighbours(places: Mapping[str, Point], point: Point) -> dict[str, str]:
    """Return the number of the card on each side of a square, by direction. Empty sides are left out."""
    numbers = {place: number for number, place in places.items()}
    return {direction: numbers[side] for direction in STEPS if (side := beside(point, direction)) in numbers}


def arrange(sites: Sequence[dict[str, Any]], last_seen: Mapping[str, Point]) -> dict[str, Point]:
    """Return the square of each terrain and obstacle, by its card number.

    Args:
        sites: The rows of the topic `map` of `sim7c.catalogue`.
        last_seen: The squares on which cards were last shown. Each part of the map goes where most of its cards were.
            If it would then cover another part, it goes to the east of all the others.
    """
    places: dict[str, Point] = {}
    for rows in sorted(connected_parts(sites), key=len, reverse=True):
        part = {row["site"]: (row["x"], row["y"]) for row in rows}
        shifts = Counter(
            (last_seen[number][0] - x, last_seen[number][1] - y)
            for number, (x, y) in part.items()
            if number in last_seen
        )
        east, south = shifts.most_common(1)[0][0] if shifts else (0, 0)
        if not {*places.values()}.isdisjoint((x + east, y + south) for x, y in part.values()):
            east = max(x for x, _ in places.values()) + 2 - min(x for x, _ in part.values())
        places |= {number: (x + east, y + south) for number, (x, y) in part.items()}
    return places


def connected_parts(sites: Sequence[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    """Yield each group of terrains and obstacles that arrows connect, as rows of the catalogue's topic `map`."""
    unvisited = {row["site"]: row for row in sites}
    while unvisited:
        rows = [unvisited.pop(next(iter(unvisited)))]
        for row in rows:  # The list grows as neighbours are found.
            rows += [unvisited.pop(number) for number in row["links"] if number in unvisited]
        yield rows
