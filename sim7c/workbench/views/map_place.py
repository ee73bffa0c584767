"""The part of the map editor that lists and changes what lies on the chosen place, and the curse's goals."""

import re
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from typing_extensions import override

import sim7c
from sim7c.workbench.design import goals, map_edits, pieces
from sim7c.workbench.design.board import estimate_text, things_at
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.card_editor import CardEditor
from sim7c.workbench.widgets import Fragment, box, text_field

if TYPE_CHECKING:
    from sim7c.workbench.views.map_editor import MapEditor


class PlacePanel(Component):
    """Shows the name, the cards and the costs of the place that is chosen on the map, with buttons to change them."""

    def __init__(self, context: ViewContext, editor: "MapEditor") -> None:
        super().__init__(context)
        self._editor = editor
        self._named: tuple[str, str] = "", ""  # The number and the name of the place that the name field shows.
        with box("row"):
            self._name = text_field("Name of the place").classes("grow").props("maxlength=200")
            self._name.on("blur", self._rename, []).on("keydown.enter", self._rename, [])
            self._buttons = Fragment(self._act, name="place")
        self._pieces = Fragment(self._add_piece, name="pieces")
        self._added = Fragment(name="piece added")
        self._cards = Fragment(self._use_row, name="place cards")
        self._goals = Fragment(self._use_row, name="goals")

    @override
    def refresh(self) -> None:
        edited, number = self.workspace.edited, self._editor.chosen
        design, card_id = edited.design, edited.design.map_card_id(number)
        if (named := (number, design.name_of(card_id))) != self._named:
            self._named, self._name.value = named, named[1]
            self._added.show_text("")
            self._name.label = f"Name of {design.cards[card_id]['kind']} {number}"
        is_terrain = design.cards[card_id]["kind"] == "terrain"
        self._buttons.show("place_buttons", is_terrain, number == design.curse["start"], self._editor.tool == "move")
        offered = [(name, piece["about"]) for name, piece in pieces.offered(design).items() if is_terrain]
        self._pieces.show("place_pieces", offered)
        things = things_at(design, number, edited.own_cards, self._editor.estimates)
        self._cards.show("place_cards", things, bool(self._editor.estimates), self._editor.estimate_note, estimate_text)
        listed = [(goal, *goal.split(".")) for goal in goals.goals_of(design)]
        taken = re.findall(r"\btake ([0-9]+)", "\n".join(design.curse["setup"]))
        self._goals.show(
            "curse_goals",
            [(goal, f"{design.label_of(card)}: {action.replace('-', ' ')}") for goal, card, action in listed],
            [(card, design.label_of(card)) for first in taken for card in design.numbered(first)],
        )

    def _rename(self) -> Awaitable[object] | None:
        """Start renaming the place to the text in the name field.

        The field is read immediately, because the click that leaves the field may also choose another place.
        """
        (number, old), name = self._named, self._name.value.strip()
        if name == old or not name:
            self._name.value = old
            return None
        return self._editor.change(lambda design: design.map_card(number).update(name=name))

    async def _act(self, verb: str) -> None:
        editor, number = self._editor, self._editor.chosen
        if verb == "move":
            editor.use_tool("terrain" if editor.tool == "move" else "move")
            return
        change, done = {
            "goal": (goals.add_goal, f"The party must now complete the goal on {number} to lift the curse."),
            "start": (map_edits.set_start, f"The party now starts on {number}."),
            "remove": (map_edits.remove_place, f"{number} is removed. Undo brings it back."),
        }[verb]
        await editor.change(lambda design: change(design, number), done)

    async def _add_piece(self, name: str) -> None:
        number = self._editor.chosen
        if piece := pieces.offered(self.workspace.edited.design).get(name):
            before = self.workspace.edited
            await self._editor.change(lambda design: pieces.add_piece(design, name, number))
            done = f"{name} added. {piece['about']} Its cards are listed below."
            self._added.show_text("" if self.workspace.edited is before else done, "good")
        else:
            CardEditor(self.workspace, laid_on=number)

    async def _use_row(self, pick: str) -> None:
        verb, _, subject = pick.partition(" ")
        if verb == "open":
            CardEditor(self.workspace, subject)
        elif verb == "goal":
            card_id, _, action = subject.partition(".")
            CardEditor(self.workspace, card_id, action=action)
        elif verb in ("less", "more"):
            try:
                await self.workspace.step_cost(subject, 1 if verb == "more" else -1)
            except sim7c.InputError as error:
                self._editor.refuse(error)
        else:
            change = {"remove": map_edits.remove_card, "earlier": goals.move_goal_earlier, "drop": goals.remove_goal}
            await self._editor.change(lambda design: change[verb](design, subject))
