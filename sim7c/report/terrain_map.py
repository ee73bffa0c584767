"""The map: terrains laid out from their arrows, shaded by the share of losses on each."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count, product

import matplotlib
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle

from sim7c.content import survey
from sim7c.content.scenario import Scenario
from sim7c.report import style
from sim7c.report.figures import Panel
from sim7c.words import percent, shortened

Place = tuple[int, int]
"""Columns to the east and rows to the south."""

_STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_SQUARE = 0.8
_INCHES = 0.36  # from one card to the next
_GAMMA = 0.6  # brings out the places with few losses
_LEGIBLE = 0.15  # inches; smaller cards go without their numbers
_WIDEST = 24  # inches


@dataclass
class _Site:
    obstacle: bool
    area: str | None
    links: dict[str, Place]  # the number of a neighbour = the step to it


def layout(scenario: Scenario, wanted: set[str]) -> dict[str, Place]:
    """A place for each card joined by arrows to one of those wanted. Parts that no arrow joins stand side by side."""
    sites = _sites(scenario)
    parts: list[dict[str, Place]] = []
    for number in sites:
        if number in wanted and not any(number in part for part in parts):
            parts.append(_spread_from(number, sites))
    sizes = [[1 + max(place[axis] for place in part.values()) for axis in (0, 1)] for part in parts]
    width = max([math.isqrt(sum((wide + 1) * (tall + 1) for wide, tall in sizes)), 10, *(wide for wide, _ in sizes)])
    places: dict[str, Place] = {}
    left = top = bottom = 0
    for part, (wide, tall) in zip(parts, sizes, strict=True):
        if left + wide > width:
            left, top = 0, bottom + 1
        places |= {number: (left + x, top + y) for number, (x, y) in part.items()}
        left, bottom = left + wide + 1, max(bottom, top + tall)
    return places


def map_panel(scenario: Scenario, shares: Mapping[str, float]) -> Panel | None:
    """The parts of the map that hold the start, a goal or a loss; None if that is a single terrain."""
    start, goals = _landmarks(scenario)
    places = layout(scenario, {start, *goals, *shares})
    if len(places) < 2:
        return None
    wide, tall = (1 + max(place[axis] for place in places.values()) for axis in (0, 1))
    inches = min(max(_INCHES, min(3.8 / wide, 0.6)), _WIDEST / max(wide, tall))
    draw = partial(_draw, scenario, places, shares, inches)
    return Panel("Where games are lost", draw, width=max(wide * inches + 0.3, 4.2), height=tall * inches + 1.7)


def _sites(scenario: Scenario) -> dict[str, _Site]:
    cards = [card for card in survey.cards_in_box(scenario.content).values() if card.kind in ("terrain", "obstacle")]
    sites = {card.key: _Site(card.kind == "obstacle", card.area, {}) for card in reversed(cards)}
    for card in cards:
        for direction, number in card.arrows.items():
            if number in sites:
                east, south = sites[card.key].links[number] = _STEPS[direction]
                sites[number].links.setdefault(card.key, (-east, -south))
    return dict(sorted(sites.items()))


def _landmarks(scenario: Scenario) -> tuple[str, set[str]]:
    """The start, and the terrains on which goals lie."""
    content = scenario.content
    curses = [content.curses[curse] for curse in scenario.curses]
    goals = {content.cards[goal.partition(".")[0]].key for curse in curses for goal in curse.route}
    goals |= {card.key for card in content.cards.values() if goals.intersection(card.events)}
    return _start(scenario) or min(curse.start for curse in curses), goals


def _start(scenario: Scenario) -> str:
    """Where a position has the party stand, if anywhere."""
    if not scenario.position:
        return ""
    at = next(filter(None, [scenario.position.at, *(player.at for player in scenario.position.players)]), "")
    for key, card in scenario.content.cards.items():
        if at and at.casefold().zfill(3) in (key.casefold(), card.name.casefold(), card.key):
            return card.key
    return ""


def _spread_from(first: str, sites: dict[str, _Site]) -> dict[str, Place]:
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


def _around(x: int, y: int) -> Iterator[Place]:
    """Yield this place and then ever farther ones, for a card whose own place is taken."""
    for reach in count():
        for east, side in product(range(-reach, reach + 1), (1, -1)):
            yield x + east, y + side * (reach - abs(east))


def _name_lone_areas(sites: dict[str, _Site], places: dict[str, Place], axes: Axes) -> None:
    """An area that no arrow joins to the rest of the map, such as the sky, has its name above it."""
    for area in {sites[number].area for number in places} - {None}:
        within = {number for number in places if sites[number].area == area}
        if len(within) < len(places) and all(sites[number].links.keys() <= within for number in within):
            left, top = (min(places[number][axis] for number in within) for axis in (0, 1))
            white = " (w: a white number)" * any(number.startswith("white") for number in within)
            axes.text(left - _SQUARE / 2, top - 0.6, f"{shortened(str(area), 24)}{white}", size=9, color=style.INK)


def _draw(scenario: Scenario, places: dict[str, Place], shares: Mapping[str, float], inches: float, axes: Axes) -> None:
    sites = _sites(scenario)
    start, goals = _landmarks(scenario)
    most = max(shares.values(), default=1)
    shade = ScalarMappable(PowerNorm(_GAMMA, 0, most), matplotlib.colormaps["OrRd"])
    links = [
        (place, places[other]) for number, place in places.items() for other in sites[number].links if number < other
    ]
    axes.add_collection(LineCollection(links, colors=style.GREY, linewidths=1, zorder=1))
    squares = []
    for number, (x, y) in places.items():
        share, side = shares.get(number, 0), _SQUARE / 3 if sites[number].obstacle else _SQUARE
        depth = float((share / most) ** _GAMMA)
        color = style.GREY if sites[number].obstacle else shade.cmap(depth) if share else "white"
        edge, weight = (style.BLUE, 2.2) if number == start else (style.GREY, 0.6)
        squares.append(Rectangle((x - side / 2, y - side / 2), side, side, fc=color, ec=edge, lw=weight))
        if not sites[number].obstacle and inches >= _LEGIBLE:
            ink = "white" if depth > 0.65 else style.INK
            label = number.replace("white ", "w")
            axes.text(
                x, y, label, ha="center", va="center", color=ink, size=min(22 * inches, 10) * 3 / max(len(label), 3)
            )
    _name_lone_areas(sites, places, axes)
    axes.add_collection(PatchCollection(squares, match_original=True, zorder=2))
    marked = [places[number] for number in sorted(goals) if number in places]
    corners = ([x + _SQUARE / 2 for x, _ in marked], [y - _SQUARE / 2 for _, y in marked])
    axes.scatter(*corners, marker="*", s=330 * inches, color=style.BLUE, ec="white", lw=0.5, zorder=4, label="goal")
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.BLUE, lw=2, label="start")
    if any(sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=30, color=style.GREY, label="obstacle")
    wide, tall = (max(place[axis] for place in places.values()) for axis in (0, 1))
    axes.set(xlim=(-0.7, wide + 0.7), ylim=(tall + 0.7, -0.7), aspect="equal")
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, handletextpad=0.1, borderaxespad=0)
    bar = axes.figure.colorbar(shade, ax=axes, location="bottom", shrink=0.7, aspect=30, label="share of the losses")
    bar.set_ticks([0, most / 6, most / 2, most], labels=["0", *(percent(most / part) for part in (6, 2, 1))])
