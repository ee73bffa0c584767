"""The map, shaded by visits or by losses."""

from collections.abc import Callable, Mapping
from typing import Any

from sim7c.words import percent
from sim7c.workbench.curves import CellFigures
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.widgets import Choices, Fragment, box, select

Row = dict[str, Any]

_SHADES = {"lost": "Losses", "visited": "Visits"}
_LEVELS = 5
_GAMMA = 0.5  # brings out the places with few losses


class TerrainMap(Part):
    """Set `figures` before each `refresh`. A terrain is picked on the map, or by keyboard from a list."""

    def __init__(self, context: Context, on_pick: Callable[[str], Any]) -> None:
        super().__init__(context)
        self.figures: CellFigures | None = None
        self.picked = ""
        self._shade = "lost"
        self._drawn_for: object = None
        with box("row"):
            self._shades = Choices("Shade by", self._set_shade, labelled=False)
            self._list = select("Terrain", {}, with_input=True).classes("grow")
            self._list.on_value_change(lambda event: event.value and on_pick(event.value))
        self._map = Fragment(on_pick, name="map")

    def refresh(self) -> None:
        self._shades.offer(_SHADES, [self._shade])
        sites, subject = self.opened.lists["map"], (self.opened, self.figures, self._shade, self.picked)
        if subject == self._drawn_for:
            return
        self._drawn_for = subject
        if (names := {row["site"]: f"{row['site']} {row['name']}" for row in sites}) != self._list.options:
            self._list.set_options(names)
        visits = self.figures.visits if self.figures else {}
        most = max((row[self._shade] for row in visits.values()), default=0) or 1
        looks = {site: self._look(row, most) for site, row in visits.items()}
        key = [(f"{self._shade}-1", "few"), (f"{self._shade}-{_LEVELS}", f"{percent(most)} of games")] * bool(visits)
        self._map.show("terrain_map", sites, looks, self.picked, [*key, ("unvisited", "never visited")])

    def _look(self, visit: Mapping[str, Any], most: float) -> tuple[str, str]:
        """Return a terrain's class in the style sheet, and its figures in words."""
        if not visit["visited"]:
            return "unvisited", "never visited"
        share = visit[self._shade] / most
        level = share and 1 + min(int(_LEVELS * share**_GAMMA), _LEVELS - 1)
        return f"{self._shade}-{level:.0f}", about_visits(visit)

    def _set_shade(self, shade: str) -> None:
        self._shade = shade
        self.workspace.notify()


def about_visits(visit: Mapping[str, Any]) -> str:
    """Return a terrain's figures in words."""
    return f"visited in {percent(visit['visited'])} of games, and {percent(visit['lost'])} are lost here"
