"""Charts of the map: one shades each terrain by its share of the losses, and one shows the party's way through it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sim7c.content.scenario import Scenario
from sim7c.report import style
from sim7c.report.document import Chart
from sim7c.report.geography import GridPoint, MapCard, in_play, landmarks, sites_of, steps_along
from sim7c.words import percent, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SQUARE = 0.8  # the side of a terrain's square, as a fraction of the distance between two neighbouring cards
_USUAL_SPACING = 0.36  # the inches between the centres of two neighbouring cards
_SMALLEST_LABELLED_SPACING = 0.15  # cards that are fewer inches apart than this are drawn without their numbers
_MOST_INCHES = 24  # the limit on the map's width and height
_GAMMA = 0.6  # the exponent of the colour scale; below 1, it makes terrains with few losses easier to see
_UNVISITED: dict[str, Any] = {"fc": "#e3e6ea", "ec": style.GREY, "lw": 0.6, "linestyle": ":"}
_ON_THE_WAY: dict[str, Any] = {"fc": "#dbe9f7", "ec": style.BLUE, "lw": 0.8}
_AVOIDED: dict[str, Any] = {"fc": "#f6d5d0", "ec": style.GREY, "lw": 0.6}
_MOST_GOAL_NUMBERS = 3  # a terrain with more goals than this is marked with only the first and the last

_Drawing = Callable[[dict[str, GridPoint], float, "Axes"], None]
"""A function that draws cards at their places on the grid, a given number of inches apart."""


def map_charts(scenario: Scenario, losses: Mapping[str, float]) -> list[Chart]:
    """Return a list that holds the chart of the map, or is empty if the map has only one card.

    Args:
        scenario: The scenario. The parts of its map that hold the start, a goal or a visited terrain are shown.
        losses: For the card number of every terrain that was visited, the number or the share of games lost there.
    """
    total = sum(losses.values()) or 1
    draw = partial(_draw_losses, scenario, {number: lost / total for number, lost in losses.items()})
    return _charts("Where games are lost", in_play(scenario, losses), draw, key_height=1.9)


def way_charts(scenario: Scenario, path: Sequence[str], goals: Sequence[str], avoided: Collection[str]) -> list[Chart]:
    """Return a list that holds the chart of a party's way through the map, or is empty if the map has one card.

    Args:
        scenario: The scenario. The parts of its map that hold the start, a goal or the path are shown.
        path: The numbers of the terrains that the party explores, in order.
        goals: The number of the terrain of each goal, in order.
        avoided: The numbers of the terrains that the party avoids.
    """
    return _charts("The way", in_play(scenario, path), partial(_draw_way, scenario, path, goals, avoided), key_height=1)


def _charts(title: str, places: dict[str, GridPoint], draw: _Drawing, *, key_height: float) -> list[Chart]:
    """Return a chart that fits these places and a key of this many inches, or none if there is only one place."""
    if len(places) < 2:
        return []
    columns, rows = (1 + max(place[axis] for place in places.values()) for axis in (0, 1))
    spacing = min(max(_USUAL_SPACING, min(3.8 / columns, 0.6)), _MOST_INCHES / max(columns, rows))
    size = max(columns * spacing + 0.3, 4.2), rows * spacing + key_height
    return [Chart(title, partial(draw, places, spacing), *size, page_only=True)]


def _label_separate_areas(sites: dict[str, MapCard], places: dict[str, GridPoint], axes: "Axes") -> None:
    """Write the name above each area that no arrow joins to the rest of the map, such as the sky."""
    for area in sorted({sites[number].area or "" for number in places} - {""}):
        within = {number for number in places if sites[number].area == area}
        if len(within) < len(places) and all(sites[number].links.keys() <= within for number in within):
            left, top = (min(places[number][axis] for number in within) for axis in (0, 1))
            hint = " (w: a white number)" if any(number.startswith("white") for number in within) else ""
            axes.text(left - _SQUARE / 2, top - 0.6, f"{shortened(area, 24)}{hint}", size=9, color=style.INK)


def _draw_cards(
    scenario: Scenario, looks: Mapping[str, dict[str, Any]], places: dict[str, GridPoint], spacing: float, axes: "Axes"
) -> None:
    """Draw the cards at their places, `spacing` inches apart, with the lines between neighbours.

    `looks` gives the style of each terrain that was visited. Its key `ink` is the colour of the terrain's number.
    """
    from matplotlib import collections, patches

    sites, (start, _) = sites_of(scenario), landmarks(scenario)
    links = [
        (place, places[other]) for number, place in places.items() for other in sites[number].links if number < other
    ]
    axes.add_collection(collections.LineCollection(links, colors=style.GREY, linewidths=1, zorder=1))
    squares = []
    for number, (x, y) in places.items():
        is_obstacle, own = sites[number].obstacle, dict(looks.get(number, _UNVISITED | {"ink": style.GREY}))
        ink, side = own.pop("ink", style.INK), _SQUARE / 3 if is_obstacle else _SQUARE
        own |= {"ec": style.BLUE, "lw": 2.2} if number == start else {}
        corner = x - side / 2, y - side / 2
        squares.append(patches.Rectangle(corner, side, side, **({"color": style.GREY} if is_obstacle else own)))
        if not is_obstacle and spacing >= _SMALLEST_LABELLED_SPACING:
            label = number.replace("white ", "w")
            axes.text(
                x, y, label, ha="center", va="center", color=ink, size=min(22 * spacing, 10) * 3 / max(len(label), 3)
            )
    _label_separate_areas(sites, places, axes)
    axes.add_collection(collections.PatchCollection(squares, match_original=True, zorder=2))
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.BLUE, lw=2, label="start")
    if any(sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=30, color=style.GREY, label="obstacle")
    right, bottom = (max(place[axis] for place in places.values()) for axis in (0, 1))
    axes.set(xlim=(-0.7, right + 0.7), ylim=(bottom + 0.7, -0.7), aspect="equal")
    axes.set_axis_off()


def _draw_key(axes: "Axes") -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, handletextpad=0.1, borderaxespad=0)


def _draw_losses(
    scenario: Scenario, shares: Mapping[str, float], places: dict[str, GridPoint], spacing: float, axes: "Axes"
) -> None:
    """Draw the map with each visited terrain shaded by its share of the losses, which `shares` gives."""
    from matplotlib import cm, colors

    sites, most = sites_of(scenario), max(shares.values(), default=0) or 1
    scale, looks = cm.ScalarMappable(colors.PowerNorm(_GAMMA, 0, most), "OrRd"), {}
    for number, share in shares.items():
        darkness = (share / most) ** _GAMMA
        fill, ink = scale.cmap(darkness) if darkness else "white", "white" if darkness > 0.65 else style.INK
        looks[number] = {"fc": fill, "ec": style.GREY, "lw": 0.6, "ink": ink}
    _draw_cards(scenario, looks, places, spacing, axes)
    marked = [places[number] for number in sorted(landmarks(scenario)[1]) if number in places]
    corners = ([x + _SQUARE / 2 for x, _ in marked], [y - _SQUARE / 2 for _, y in marked])
    axes.scatter(*corners, marker="*", s=330 * spacing, color=style.BLUE, ec="white", lw=0.5, zorder=4, label="goal")
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.GREY, lw=0.6, label="visited, no loss")
    if any(number not in shares and not sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=70, label="never visited", **_UNVISITED)
    _draw_key(axes)
    bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.7, aspect=30, label="share of the losses")
    bar.set_ticks([0, most / 6, most / 2, most], labels=["0", *(percent(most / part) for part in (6, 2, 1))])


def _draw_way(
    scenario: Scenario,
    path: Sequence[str],
    goals: Sequence[str],
    avoided: Collection[str],
    places: dict[str, GridPoint],
    spacing: float,
    axes: "Axes",
) -> None:
    """Plot the map with the party's way through it drawn as thick lines, and with its goals numbered in order."""
    from matplotlib import collections

    looks = dict.fromkeys(avoided, _AVOIDED) | dict.fromkeys(path, _ON_THE_WAY)
    _draw_cards(scenario, looks, places, spacing, axes)
    steps = [(places[origin], places[number]) for origin, number in steps_along(scenario, path)]
    axes.add_collection(collections.LineCollection(steps, colors=style.BLUE, linewidths=10 * spacing, zorder=1.5))
    badge = {"boxstyle": "round,pad=0.2", "fc": style.BLUE, "ec": "white", "lw": 0.5}
    for number in sorted(places.keys() & set(goals)):
        turns, (x, y) = [str(turn) for turn, own in enumerate(goals, 1) if own == number], places[number]
        label = ",".join(turns) if len(turns) <= _MOST_GOAL_NUMBERS else f"{turns[0]}…{turns[-1]}"
        corner = x + _SQUARE / 2, y - _SQUARE / 2
        axes.text(*corner, label, ha="center", va="center", color="white", size=min(20 * spacing, 9), bbox=badge)
    axes.scatter([], [], marker="o", s=60, color=style.BLUE, label="goals in order")
    axes.scatter([], [], marker="s", s=70, label="on the way", **_ON_THE_WAY)
    if places.keys() & set(avoided):
        axes.scatter([], [], marker="s", s=70, label="avoided", **_AVOIDED)
    _draw_key(axes)
