"""The tables, charts and maps of the ways through a curse, which `ways`, `explain` and the report share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sim7c.content.scenario import Scenario
from sim7c.report import Chart, Columns, Dot, TextTable, dot_chart, estimate_columns, with_interval
from sim7c.report.terrain_map import way_charts
from sim7c.studies.ways.places import Places
from sim7c.studies.ways.rows import DetourRow, WayRow

R = TypeVar("R", bound=WayRow)


def way_table(rows: Sequence[R], more_columns: Columns[R], about: str) -> TextTable:
    """Return a table of ways through a curse, with their win rates and `more_columns`. `about` is added to its note."""
    dots = [Dot(_marked_name(row), row.win_rate) for row in rows]
    return TextTable.of(
        rows,
        {"way": _marked_name, **estimate_columns("win rate", lambda row: row.win_rate), **more_columns},
        title="Ways",
        about=f"A way is an order of the goals with a path between them. The party takes the chosen one. {about}",
        charts=dot_chart("Win rate by way", "win rate", dots) if len(rows) > 1 else (),
    )


def description_table(rows: Sequence[WayRow], maps: Sequence[Chart] = ()) -> TextTable:
    """Return the table that describes some ways through a curse in words, with these maps above it."""
    others = "The paths of the other ways are described by how they differ from the chosen way's. " if rows[1:] else ""
    return TextTable.of(
        rows,
        {"way": _marked_name, "description": lambda row: row.description},
        title="How each way goes",
        about=f"{others}The JSON gives each way's route and the terrains to avoid, which make a curse play it.",
        left=2,
        charts=maps,
    )


def way_maps(scenario: Scenario, rows: Sequence[WayRow]) -> list[Chart]:
    """Return a map of each of these ways through the curse, or none if the scenario's map has only one card."""
    places = Places(scenario)
    return [
        replace(chart, title=f"Way {_marked_name(row)}")
        for row in rows
        for chart in way_charts(scenario, row.way.terrains, places.goal_terrains(row.way), row.avoid)
    ]


def detour_table(rows: Sequence[DetourRow]) -> TextTable:
    """Return the table of some detours' gains."""
    units = "ticks to spare and the points of win rate" if any(row.counter for row in rows) else "points"
    return TextTable.of(
        rows,
        {
            "detour": lambda row: row.name,
            "planned": lambda row: "yes" if row.planned else "no",
            **estimate_columns("margin", lambda row: row.margin_gain),
            "win rate": lambda row: with_interval(row.gain),
        },
        title="Detours",
        about=f"The chosen way is played with each errand or side trip and without it. The figures are the {units} "
        "that the detour gains, net of the cards that it takes. A party may also make a side trip that is not planned, "
        "so the games without one avoid its terrain.",
        left=2,
    )


def _marked_name(row: WayRow) -> str:
    return f"{row.name} (chosen)" if row.chosen else row.name
