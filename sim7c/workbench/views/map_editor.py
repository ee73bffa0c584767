"""The map editor, in which the user adds, joins, moves and removes terrains and obstacles, and paints areas."""

from collections.abc import Callable

from nicegui import ui
from typing_extensions import override

import sim7c
from sim7c.workbench.design import map_edits
from sim7c.workbench.design.board import Estimates, area_colours, board, estimate_text
from sim7c.workbench.design.card_fields import cause_of
from sim7c.workbench.design.edited import Outcome
from sim7c.workbench.design.layout import arrange
from sim7c.workbench.design.model import CurseDesign, Point
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.map_place import PlacePanel
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, icon_button, text_field

_TOOLS = {"terrain": "Add terrains", "obstacle": "Obstacle", "paint": "Paint areas"}
_HINTS = {
    "terrain": "Press a + to add a terrain, and the gap between two terrains to join or separate them.",
    "obstacle": "Press a + beside a terrain. An obstacle lies between two terrains, so one may be added beyond it.",
    "paint": "Choose an area, and press the terrains that belong to it. Each area has its own fog.",
    "move": "Press the + to which it should move.",
}
_PURPOSES = {"terrain": "Add a terrain", "obstacle": "Add an obstacle", "paint": "", "move": "Move it"}
_MAX_CARDS_AT_FULL_SIZE = 40


class _BoardFrame(ui.element, component="../assets/map_board.js"):
    """A container that lets the arrow keys move over the map, and keeps the chosen square in view."""


class MapEditor(Component):
    """The map with its tools, and below it the cards of the chosen place.

    Before each `refresh`, set `estimates` to the estimated effects of the costs, and `estimate_note` to any warning
    about them.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.estimates: Estimates = {}
        self.estimate_note = ""
        self.chosen = str(self.workspace.form_values.get("chosen place", ""))  # The chosen place's card number.
        self.tool = "terrain"
        self._brush = ""
        self._small = len(self.workspace.edited.sites) > _MAX_CARDS_AT_FULL_SIZE
        self._message: tuple[str, str] | None = None
        self._places: dict[str, Point] = {}
        self._drawn_for: object = None
        with box("row map-tools"):
            self._tools = ToggleButtons("Tool", self.use_tool, labelled=False).classes("grow")
            self._zoom = icon_button("Zoom in or out", "zoom_out", self._toggle_zoom)
        with box("row") as self._palette:
            self._brushes = Fragment(self._choose_brush, name="areas")
            self._area_name = text_field("Name of a new area").classes("grow").on("keydown.enter", self._add_area)
            button("Add the area", self._add_area, icon="add")
        with box("stack map-message").props("aria-live=polite") as self._hint_frame:
            self._hint = Fragment(name="map message")
        with _BoardFrame():
            self._board = Fragment(self._pressed, name="map")
        self._note = Fragment(name="estimate note")
        self._place = PlacePanel(context, self)

    @override
    def refresh(self) -> None:
        edited, last_seen = self.workspace.edited, self.workspace.map_places
        design, self._places = edited.design, arrange(edited.sites, last_seen)
        last_seen.update(self._places)
        if self.chosen not in self._places:
            self.chosen = design.curse["start"]
        self.workspace.form_values["chosen place"] = self.chosen
        self._brush = self._brush if self._brush in design.areas else next(iter(design.areas), "")
        self._tools.offer(_TOOLS, [self.tool])
        self._zoom.icon, self._palette.visible = "zoom_in" if self._small else "zoom_out", self.tool == "paint"
        self._hint.show_text(*self._message or (_HINTS[self.tool], "note"))
        self._note.show_text(self.estimate_note, "note")
        subject = edited, self._places, self.estimates, self.chosen, self.tool, self._brush, self._small
        if subject != self._drawn_for:
            self._drawn_for = subject
            areas = [(key, design.areas[key]["name"] or key, colour) for key, colour in area_colours(design).items()]
            self._brushes.show("area_brushes", areas, self._brush)
            drawn = board(design, self._places, self.estimates)
            self._board.show("map_board", drawn, self.chosen, _PURPOSES[self.tool], self._small, estimate_text)
            self._place.refresh()

    def use_tool(self, tool: str) -> None:
        """Choose what a press on the map does: `terrain`, `obstacle`, `paint` or `move`."""
        self.tool, self._message = tool, None
        self.workspace.notify()

    async def change(self, change: Callable[[CurseDesign], Outcome], done: str = "") -> Outcome | None:
        """Alter the curse with a function and return its result, or show why that is refused and return None.

        The text `done` is shown afterwards, if there is one.
        """
        try:
            outcome = await self.workspace.redesign(change)
        except sim7c.InputError as error:
            self.refuse(error)
            return None
        self._message = (done, "good") if done else None
        return outcome

    def refuse(self, error: sim7c.InputError) -> None:
        """Show above the map why a change was not made."""
        self._message = cause_of(str(error).splitlines()[0]), "error"
        self._hint_frame.run_method("scrollIntoView", {"block": "nearest"})
        self.workspace.notify()

    async def _pressed(self, pick: str) -> None:
        what, _, where = pick.partition(" ")
        if what == "gap":
            first, second = where.split(",")
            await self.change(lambda design: map_edits.toggle_link(design, first, second))
            return
        x, y = map(int, where.split())
        number = next((number for number, point in self._places.items() if point == (x, y)), "")
        await (self._press_card(number) if number else self._press_empty_square((x, y)))
        self.workspace.notify()

    async def _press_card(self, number: str) -> None:
        self.chosen, area = number, self._brush
        if self.tool == "paint" and area:
            await self.change(lambda design: map_edits.paint(design, number, area))
        elif self.tool != "paint":
            self.use_tool("terrain" if self.tool == "move" else self.tool)

    async def _press_empty_square(self, point: Point) -> None:
        tool, chosen = self.tool, self.chosen

        def make(design: CurseDesign) -> str:
            if tool == "move":
                map_edits.move(design, chosen, point)
                return chosen
            return (map_edits.add_obstacle if tool == "obstacle" else map_edits.add_terrain)(design, point, chosen)

        if number := await self.change(make):
            self.chosen, self.tool = number, "terrain" if self.tool == tool else self.tool

    async def _add_area(self) -> None:
        name = self._area_name.value
        if area := await self.change(lambda design: map_edits.add_area(design, name)):
            self._area_name.value = ""
            self._choose_brush(area)

    def _choose_brush(self, area: str) -> None:
        self._brush = area
        self.workspace.notify()

    def _toggle_zoom(self) -> None:
        self._small = not self._small
        self.workspace.notify()
