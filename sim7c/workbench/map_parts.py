"""Chooses the parts of a map to display, and labels them.

A part is a set of terrains that arrows connect.
"""

from collections.abc import Collection
from typing import NamedTuple

import sim7c
from sim7c.words import counted, joined
from sim7c.workbench.curves import Row
from sim7c.workbench.design.layout import connected_parts

_MOST_AREAS_NAMED = 2


class PartLabel(NamedTuple):
    """The names of a part's areas, with the column and the row of the part's top left corner."""

    x: int
    y: int
    text: str


class DrawnMap(NamedTuple):
    """The terrains and obstacles to display, as rows of `sim7c.catalogue`, with a label for each connected group."""

    sites: list[Row]
    labels: list[PartLabel]


def drawn_map(scenario: sim7c.Scenario, sites: list[Row], visited: Collection[str]) -> DrawnMap:
    """Return the parts of a map that hold the start, a goal or one of the `visited` terrain numbers."""
    parts = [
        part
        for part in connected_parts(sites)
        if any(row["start"] or row["goal"] or row["site"] in visited for row in part)
    ]
    labels = [
        PartLabel(min(row["x"] for row in part), min(row["y"] for row in part), _area_names(scenario, part))
        for part in parts
    ]
    shown = sorted((row for part in parts for row in part), key=lambda row: row["site"])
    return DrawnMap(shown or sites, labels if len(parts) > 1 else [])


def _area_names(scenario: sim7c.Scenario, part: list[Row]) -> str:
    content = scenario.content
    areas = dict.fromkeys(content.cards[row["cards"][0]].area for row in part)
    names = [content.areas[area].name or area for area in areas if area]
    if len(names) > _MOST_AREAS_NAMED:
        return f"{names[0]} and {counted(len(names) - 1, 'other area')}"
    return joined(names)
