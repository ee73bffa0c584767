"""The chart of the map: each terrain is shaded by its share of the losses, or is grey if no party visited it."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from sim7c.content.scenario import Scenario
from sim7c.report import style
from sim7c.report.document import Chart
from sim7c.report.geography import GridPoint, MapCard, in_play, landmarks, sites_of
from sim7c.words import percent, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SQUARE = 0.8  # the side of a terrain's square, as a fraction of the distance between two neighbouring cards
_USUAL_SPACING = 0.36  # the inches between the centres of two neighbouring cards
_SMALLEST_LABELLED_SPACING = 0.15  # cards that are fewer inches apart than this are drawn without their numbers
_MOST_INCHES = 24  # the limit on the map's width and height
_GAMMA = 0.6  # the exponent of the colour scale; below 1, it makes terrains with few losses easier to see
_UNVISITED: dict[str, Any] = {"fc": "#e3e6ea", "ec": style.GREY, "lw": 0.6, "linestyle": ":"}


def map_charts(scenario: Scenario, losses: Mapping[str, float]) -> list[Chart]:
    """Return a list that holds the chart of the map, or is empty if the map has only one card.

    Args:
        scenario: The scenario. The parts of its map that hold the start, a goal or a visited terrain are shown.
        losses: For the card number of every terrain that was visited, the number or the share of games lost there.
    """
    places = in_play(scenario, losses)
    if len(places) < 2:
        return []
    columns, rows = (1 + max(place[axis] for place in places.values()) for axis in (0, 1))
    spacing = min(max(_USUAL_SPACING, min(3.8 / columns, 0.6)), _MOST_INCHES / max(columns, rows))
    total = sum(losses.values()) or 1
    draw = partial(_draw, scenario, places, {number: lost / total for number, lost in losses.items()}, spacing)
    return [
        Chart("Where games are lost", draw, max(columns * spacing + 0.3, 4.2), rows * spacing + 1.9, page_only=True)
    ]


def _label_separate_areas(sites: dict[str, MapCard], places: dict[str, GridPoint], axes: "Axes") -> None:
    """Write the name above each area that no arrow joins to the rest of the map, such as the sky."""
    for area in sorted({sites[number].area or "" for number in places} - {""}):
        within = {number for number in places if sites[number].area == area}
        if len(within) < len(places) and all(sites[number].links.keys() <= within for number in within):
            left, top = (min(places[number][axis] for number in within) for axis in (0, 1))
            hint = " (w: a white number)" if any(number.startswith("white") for number in within) else ""
            axes.text(left - _SQUARE / 2, top - 0.6, f"{shortened(area, 24)}{hint}", size=9, color=style.INK)


def _draw(
    scenario: Scenario, places: dict[str, GridPoint], shares: Mapping[str, float], spacing: float, axes: "Axes"
) -> None:
    """Draw the cards at their places, `spacing` inches apart. `shares` gives each visited terrain's share of losses."""
    from matplotlib import cm, collections, colors, patches

    sites, (start, goals) = sites_of(scenario), landmarks(scenario)
    most = max(shares.values(), default=0) or 1
    scale = cm.ScalarMappable(colors.PowerNorm(_GAMMA, 0, most), "OrRd")
    links = [
        (place, places[other]) for number, place in places.items() for other in sites[number].links if number < other
    ]
    axes.add_collection(collections.LineCollection(links, colors=style.GREY, linewidths=1, zorder=1))
    squares, unvisited = [], {number for number in places if number not in shares and not sites[number].obstacle}
    for number, (x, y) in places.items():
        darkness, side = (shares.get(number, 0) / most) ** _GAMMA, _SQUARE / 3 if sites[number].obstacle else _SQUARE
        fill = style.GREY if sites[number].obstacle else scale.cmap(darkness) if darkness else "white"
        edge, edge_width = (style.BLUE, 2.2) if number == start else (style.GREY, 0.6)
        looks = _UNVISITED if number in unvisited else {"fc": fill, "ec": edge, "lw": edge_width}
        squares.append(patches.Rectangle((x - side / 2, y - side / 2), side, side, **looks))
        if not sites[number].obstacle and spacing >= _SMALLEST_LABELLED_SPACING:
            ink = "white" if darkness > 0.65 else style.GREY if number in unvisited else style.INK
            label = number.replace("white ", "w")
            axes.text(
                x, y, label, ha="center", va="center", color=ink, size=min(22 * spacing, 10) * 3 / max(len(label), 3)
            )
    _label_separate_areas(sites, places, axes)
    axes.add_collection(collections.PatchCollection(squares, match_original=True, zorder=2))
    marked = [places[number] for number in sorted(goals) if number in places]
    corners = ([x + _SQUARE / 2 for x, _ in marked], [y - _SQUARE / 2 for _, y in marked])
    axes.scatter(*corners, marker="*", s=330 * spacing, color=style.BLUE, ec="white", lw=0.5, zorder=4, label="goal")
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.BLUE, lw=2, label="start")
    axes.scatter([], [], marker="s", s=70, color="white", ec=style.GREY, lw=0.6, label="visited, no loss")
    if unvisited:
        axes.scatter([], [], marker="s", s=70, label="never visited", **_UNVISITED)
    if any(sites[number].obstacle for number in places):
        axes.scatter([], [], marker="s", s=30, color=style.GREY, label="obstacle")
    right, bottom = (max(place[axis] for place in places.values()) for axis in (0, 1))
    axes.set(xlim=(-0.7, right + 0.7), ylim=(bottom + 0.7, -0.7), aspect="equal")
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, handletextpad=0.1, borderaxespad=0)
    bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.7, aspect=30, label="share of the losses")
    bar.set_ticks([0, most / 6, most / 2, most], labels=["0", *(percent(most / part) for part in (6, 2, 1))])
