"""The dialog in which the user makes a new card or changes any card, beside a preview of that card."""

import asyncio
import copy
from collections.abc import Callable
from functools import partial

from nicegui import background_tasks, run

import sim7c
from sim7c.words import counted
from sim7c.workbench.design import goals, map_edits, phrases
from sim7c.workbench.design.card_fields import (
    ACTION_FIELDS,
    CARD_FIELDS,
    KINDS,
    WITH_FACE,
    TypedCard,
    faults_in,
    only_placement,
    read_card,
    typed_action,
    typed_card,
)
from sim7c.workbench.design.drafting import with_defaults
from sim7c.workbench.design.model import FIRST_OTHER_NUMBER, MAP_KINDS, CurseDesign, Entry, free_id
from sim7c.workbench.views.card_controls import Faults, FieldGroup
from sim7c.workbench.widgets import Fragment, box, button, dialog, guard_input, text
from sim7c.workbench.workspace import TabWorkspace

_SECONDS_BEFORE_CHECKING = 0.3
_ABOUT_INVENTED = "We invented this card. If you own the game, you can enter the real card in its place."


class CardEditor:
    """A dialog for editing one card, which checks it as it is typed. It opens when it is created."""

    def __init__(self, workspace: TabWorkspace, card_id: str = "", *, laid_on: str = "", action: str = "") -> None:
        """Open the card with this ID, at the `action` if one is named, or else a new card.

        A new event is laid with the terrain numbered `laid_on`.
        """
        self._workspace, self._design, self._laid_on = workspace, workspace.edited.design, laid_on
        self._card_id = card_id if card_id in self._design.cards else ""
        self._original = self._design.cards.get(self._card_id, {})
        self._names = self._design.names_by_number()
        self._free_number = next(self._design.free_numbers(FIRST_OTHER_NUMBER))
        self._check_task: asyncio.Task[None] | None = None
        self._tried_to_finish = self._finishing = False
        title = f"Edit {self._design.label_of(self._card_id)}" if self._card_id else "A new card"
        with dialog(title, "card-editor") as self._dialog:
            with box("card-columns"):
                self._drawing = Fragment(name="card")
                self._form = box("stack")
            with box("row end"):
                self._error = Fragment(name="card error")
                if self._card_id:
                    button("Remove", self._remove, icon="delete")
                box("grow")
                button("Cancel", self._dialog.close)
                button("Done", self._finish, main=True)
        self._fill(self._original or {"kind": "permanent" if laid_on else "item", "number": self._free_number})
        for fields in (fields for fields, action_id in self._actions.items() if action_id == action):
            fields.controls["cost"].props("autofocus")
            self._dialog.on("show", partial(fields.fold.run_method, "scrollIntoView", {"block": "center"}), [])

    def _fill(self, card: Entry) -> None:
        """Replace the form with one that shows this card."""
        self._actions: dict[FieldGroup, str] = {}  # The fields of each action, with the ID that it had.
        with self._form.clear():
            if card.get("stand_in"):
                with box("row notice"):
                    text(_ABOUT_INVENTED, "grow")
                    button("Enter the real card", lambda: self._fill(only_placement(card)))
            self._fields = FieldGroup(CARD_FIELDS, typed_card(card), self._design, self._changed)
            self._action_list = box("stack")
            with box("row"):
                button("Add an action", self._add_new_action, icon="add")
        for action_id, action in card.get("actions", {}).items():
            self._add_action(action_id, action)
        self._fields.controls["kind"].on_value_change(self._suit_the_kind)
        self._fields.controls["area"].on_value_change(self._suit_the_kind)
        if not self._card_id:
            self._suit_the_kind()
        self._draw()

    def _add_action(self, action_id: str, action: Entry) -> None:
        def remove() -> None:
            del self._actions[fields]
            frame.delete()
            self._changed()

        with self._action_list, box("stack framed action-fields") as frame:
            frame.props.update({"role": "group", "aria-label": "Action"})
            with box("row"):
                text(f"Action: {action_id.replace('-', ' ')}" if action_id else "A new action", "grow", tag="h3")
                button("Remove the action", remove, icon="close").classes("quiet")
            fields = FieldGroup(ACTION_FIELDS, typed_action(action_id, action), self._design, self._changed)
        self._actions[fields] = action_id

    def _add_new_action(self) -> None:
        self._add_action("", {"cost": 1})
        self._changed()

    def _suit_the_kind(self) -> None:
        """Fill in defaults for the chosen kind of card, and clear the suggested number if that kind needs none."""
        controls = self._fields.controls
        kind, number = controls["kind"].value, controls["number"]
        if kind == "item" and controls["durability"].value == "0":
            controls["durability"].value = "3"
        if kind in WITH_FACE and not controls["face"].value:
            controls["face"].value = "*"
        if not self._card_id and number.value in ("", self._free_number):
            in_a_deck = kind in WITH_FACE or (controls["area"].value and kind not in (*MAP_KINDS, "state", "curse"))
            number.value = "" if in_a_deck else self._free_number

    def _read(self) -> TypedCard:
        return read_card(self._fields.typed(), [fields.typed() for fields in self._actions], self._original)

    def _changed(self) -> None:
        guard_input(self._dialog)
        self._draw()
        if self._check_task:
            self._check_task.cancel()
        self._check_task = background_tasks.create(self._check_soon())

    def _draw(self) -> None:
        if not (kind := self._fields.controls["kind"].value):
            return
        for fields in (self._fields, *self._actions):
            fields.show_for(kind)
        card = with_defaults(self._read().card)
        self._drawing.show("drawn_card", card, KINDS[kind], self._notes(card), self._meaning)

    def _meaning(self, kind: phrases.PhraseKind, phrase: str) -> str:
        return phrases.meaning(kind, phrase, self._names)

    def _notes(self, card: Entry) -> list[str]:
        """Return the short facts that are printed at the foot of the card's preview."""
        area, copies = card.get("area"), card.get("copies", 1)
        notes = [f"Area: {self._design.areas[area]['name'] or area}"] if area else []
        notes += [f"With {number} {self._names.get(number, '')}" for number in card.get("events", ())]
        notes += [*card.get("resources", ()), *card.get("keywords", ())]
        notes += [f"Banner {name} +{value}" for name, value in card.get("banners", {}).items()]
        notes += [f"{copies} copies"] if copies != 1 else []
        notes += [f"Costs {counted(price, 'experience card')}"] if type(price := card["price"]) is int and price else []
        flags = {"hunting_ground": "Hunting ground", "predator": "Predator", "wind": "Wind", "stand_in": "Invented"}
        return notes + [words for key, words in flags.items() if card.get(key)]

    def _change(self, typed: TypedCard) -> Callable[[CurseDesign], str]:
        """Return the function that stores this card in a design."""
        renamed = dict(zip(self._actions.values(), typed.action_ids, strict=True))

        def store(design: CurseDesign) -> str:
            goals.rename_actions(design, self._card_id, renamed)
            return map_edits.put_card(design, self._card_id, copy.deepcopy(typed.card), laid_on=self._laid_on)

        return store

    async def _check_soon(self) -> None:
        await asyncio.sleep(_SECONDS_BEFORE_CHECKING)
        typed, workspace = self._read(), self._workspace
        try:
            await run.io_bound(workspace.edited.redesigned, self._change(typed), dict(workspace.map_places))
        except sim7c.InputError as error:
            self._show_faults(typed, error)
        else:
            self._show_faults(typed, None)

    def _show_faults(self, typed: TypedCard, error: sim7c.InputError | None) -> None:
        """Show each error message at the field that it is about, and the rest at the foot of the dialog."""
        if self._dialog.is_deleted or len(typed.action_ids) != len(self._actions):
            return
        card_id = self._card_id or free_id(typed.card["name"] or typed.card["kind"], self._design.cards)
        faults: Faults = (faults_in(str(error), card_id) if error else {}) | typed.faults
        if not self._tried_to_finish:  # An empty field is no fault until the user has had the time to fill it.
            faults = {keys: cause for keys, cause in faults.items() if keys[-1:] not in [("name",), ("type",)]}
        causes = list(dict.fromkeys(faults.values()))
        self._fields.show_faults(faults)
        for fields, action_id in zip(self._actions, typed.action_ids, strict=True):
            fields.show_faults(faults, "actions", action_id)
        self._error.show_text("\n".join(causes if self._tried_to_finish else faults.values()), "error")

    async def _finish(self) -> None:
        typed, self._tried_to_finish = self._read(), True
        if typed.faults:
            self._show_faults(typed, None)
        else:
            await self._close_after(self._change(typed))

    async def _remove(self) -> None:
        await self._close_after(partial(map_edits.remove_card, card_id=self._card_id))

    async def _close_after(self, change: Callable[[CurseDesign], object]) -> None:
        if self._finishing:  # A double click must not add the card twice.
            return
        self._finishing = True
        if self._check_task:
            self._check_task.cancel()
        try:
            await self._workspace.redesign(change)
        except sim7c.InputError as error:
            self._tried_to_finish, self._finishing = True, False
            self._show_faults(self._read(), error)
        else:
            self._dialog.close()
