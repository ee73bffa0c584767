"""The map: terrains laid out from their arrows, shaded by the share of losses on each, and grey if never visited."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle

from sim7c.content.scenario import Scenario
from sim7c.report import style
from sim7c.report.geography import Place, Site, in_play, landmarks, sites_of
from sim7c.studies.run.charts import Panel
from sim7c.words import percent, shortened

_SQUARE = 0.8
_INCHES = 0.36  # from one card to the next
_GAMMA = 0.6  # brings out the places with few losses
_LEGIBLE = 0.15  # inches; smaller cards go without their numbers
_WIDEST = 24  # inches
_UNVISITED: dict[str, Any] = {"fc": "#e3e6ea", "ec": style.GREY, "lw": 0.6, "linestyle": ":"}


def map_panel(scenario: Scenario, shares: Mapping[str, float], visited: set[str]) -> Panel:
    """Return the parts of the map that hold the start, a goal or a visit."""
    places = in_play(scenario, visited)
    wide, tall = (1 + max(place[axis] for place in places.values()) for axis in (0, 1))
    inches = min(max(_INCHES, min(3.8 / wide, 0.6)), _WIDEST / max(wide, tall))
    losses = {number: shares.get(number, 0.0) for number in visited}
    draw = partial(_draw, scenario, places, losses, inches)
    return Panel("Where games are lost", draw, width=max(wide * inches + 0.3, 4.2), height=tall * inches + 1.9)


def _name_lone_areas(sites: dict[str, Site], places: dict[str, Place], axes: Axes) -> None:
    """Write the name above each area that no arrow joins to the rest of the map, such as the sky."""
    for area in {sites[number].area for number in places} - {None}:
        within = {number for number in places if sites[number].area == area}
        if len(within) < len(places) and all(sites[number].links.keys() <= within for number in within):
            left, top = (min(places[number][axis] for number in within) for axis in (0, 1))
            white = " (w: a white number)" * any(number.startswith("white") for number in within)
            axes.text(left - _SQUARE / 2, top - 0.6, f"{shortened(str(area), 24)}{white}", size=9, color=style.INK)


def _draw(scenario: Scenario, places: dict[str, Place], shares: Mapping[str, float], inches: float, axes: Axes) -> None:
    """Draw the map. `shares` has an entry for every card that was visited."""
    sites = sites_of(scenario)
    start, goals = landmarks(scenario)
    most = max(shares.values(), default=0) or 1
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
        unvisited = number not in shares and not sites[number].obstacle
        looks = _UNVISITED if unvisited else {"fc": color, "ec": edge, "lw": weight}
        squares.append(Rectangle((x - side / 2, y - side / 2), side, side, **looks))
        if not sites[number].obstacle and inches >= _LEGIBLE:
            ink = "white" if depth > 0.65 else style.GREY if unvisited else style.INK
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
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.GREY, lw=0.6, label="visited, no loss")
    if any(number not in shares and not sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=70, label="never visited", **_UNVISITED)
    if any(sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=30, color=style.GREY, label="obstacle")
    wide, tall = (max(place[axis] for place in places.values()) for axis in (0, 1))
    axes.set(xlim=(-0.7, wide + 0.7), ylim=(tall + 0.7, -0.7), aspect="equal")
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, handletextpad=0.1, borderaxespad=0)
    bar = axes.figure.colorbar(shade, ax=axes, location="bottom", shrink=0.7, aspect=30, label="share of the losses")
    bar.set_ticks([0, most / 6, most / 2, most], labels=["0", *(percent(most / part) for part in (6, 2, 1))])
