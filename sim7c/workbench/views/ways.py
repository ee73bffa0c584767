"""The panel of the Difficulty view that lists the ways through a curse, and lets the user force or forbid one."""

from typing_extensions import override

import sim7c
from sim7c.workbench import steering
from sim7c.workbench.curves import Row, terrains_on
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.widgets import Fragment, panel

_ABOUT = "The party chose its way in separate trial games, so a rival can be a little ahead here."


class WaysPanel(Component):
    """Lists the party's way through the curse (its goals and path), and the alternatives to it.

    Before each `refresh`, set `ways` to the rows of the table `ways` from `sim7c.explain`.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.ways: list[Row] = []
        self._picked = ""
        with panel("Ways through the curse", _ABOUT):
            self._list = Fragment(self._pick, name="ways")
            self._error = Fragment(name="way error")

    @property
    def shown(self) -> Row | None:
        """The way through the curse to draw: the one that the user picked, or else the one that the party takes."""
        return max(self.ways, key=lambda way: (way["name"] == self._picked, way["chosen"]), default=None)

    @property
    def terrains(self) -> list[str]:
        """The terrain numbers along the way that is drawn on the map, in order."""
        return terrains_on(self.shown["route"]) if self.shown else []

    @override
    def refresh(self) -> None:
        ways = sorted(self.ways, key=lambda way: (not way["chosen"], -way["win_rate"]))
        avoidable = [way["name"] for way in ways if steering.terrains_to_avoid(way, ways)]
        directions = [edit.after for edit in steering.directions_in(self.workspace.draft.edits)]
        self._list.show("ways", ways, self.shown and self.shown["name"], avoidable, list(dict.fromkeys(directions)))

    async def _pick(self, choice: str) -> None:
        verb, _, name = choice.partition(" ")
        way, workspace = next((way for way in self.ways if way["name"] == name), None), self.workspace
        self._error.show_text("")
        self._picked = name if verb == "show" else ""
        try:
            if verb == "release":
                steering.release(workspace.draft)
            elif way and verb == "pin":
                await workspace.edit(steering.pinning(way, workspace.edited.scenario))
            elif way and verb == "avoid":
                await workspace.edit(steering.avoiding(way, self.ways, workspace.edited.scenario))
        except sim7c.InputError as error:
            self._error.show_text(str(error), "error")
        workspace.changed()
