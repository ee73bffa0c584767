"""The map of the terrains, shaded by how often parties visit each one or lose there."""

from collections.abc import Callable, Mapping
from typing import Any

from typing_extensions import override

from sim7c.words import percent
from sim7c.workbench.curves import CellFigures
from sim7c.workbench.map_parts import drawn_map
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, select

_SHADES = {"lost": "Where parties die", "visited": "Where they go"}
_LEVELS = 5
_GAMMA = 0.5  # An exponent below 1 makes terrains with few losses or visits easier to see.


class ShadedMap(Component):
    """A shaded map on which the user can select a terrain, by clicking it or from a drop-down list.

    Before each `refresh`, set `figures` to the statistics that the shading should show.
    """

    def __init__(self, context: ViewContext, on_pick: Callable[[str], Any]) -> None:
        super().__init__(context)
        self.figures: CellFigures | None = None
        self.picked = ""
        self.way_terrains: list[str] = []  # The numbers of the terrains to join with a line, in the party's order.
        self._shade = "lost"
        self._drawn_for: object = None
        with box("row"):
            self._shades = ToggleButtons("Shade by", self._set_shade, labelled=False)
            self._list = select("Terrain", {}, with_input=True).classes("grow")
            self._list.on_value_change(lambda event: event.value and on_pick(event.value))
        self._map = Fragment(on_pick, name="map")

    @override
    def refresh(self) -> None:
        self._shades.offer(_SHADES, [self._shade])
        edited = self.workspace.edited
        subject = edited, self.figures, self._shade, self.picked, self.way_terrains
        if subject == self._drawn_for:
            return
        self._drawn_for = subject
        visits = self.figures.visits if self.figures else {}
        visited = {*self.way_terrains, *(site for site, row in visits.items() if row["visited"])}
        sites, labels = drawn_map(edited.scenario, edited.lists["map"], visited)
        if (names := {row["site"]: f"{row['site']} {row['name']}" for row in sites}) != self._list.options:
            self._list.set_options(names)
        most = max((row[self._shade] for row in visits.values()), default=0)
        looks = {site: self._shading(row, most or 1) for site, row in visits.items()}
        key = [(f"{self._shade}-1", "few"), (f"{self._shade}-{_LEVELS}", f"{percent(most)} of games")] if most else []
        if visits and not most:
            key = [(f"{self._shade}-0", "visited, and no game is lost")]
        key.append(("unvisited", "never visited"))
        steps = edited.catalogue.steps_along(self.way_terrains)
        self._map.show("terrain_map", sites, looks, self.picked, key, steps, labels)

    def _shading(self, visit: Mapping[str, Any], most: float) -> tuple[str, str]:
        """Return the CSS class that shades a terrain, and the text of its tooltip."""
        if not visit["visited"]:
            return "unvisited", "never visited"
        share = visit[self._shade] / most
        level = share and 1 + min(int(_LEVELS * share**_GAMMA), _LEVELS - 1)
        return f"{self._shade}-{level:.0f}", about_visits(visit)

    def _set_shade(self, shade: str) -> None:
        self._shade = shade
        self.workspace.notify()


def about_visits(visit: Mapping[str, Any]) -> str:
    """Return a phrase that says how often a terrain is visited and how often games are lost there."""
    return f"visited in {percent(visit['visited'])} of games, and {percent(visit['lost'])} are lost here"
