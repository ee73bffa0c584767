"""The form in which an owner of the game enters a real card, as a new card or to replace an invented one."""

import re
from typing import Any

from nicegui import ui

import sim7c
from sim7c import limits
from sim7c.workbench.state import DraftEdit, overrides_of
from sim7c.workbench.values import numbered_names, split_list, toml_key, toml_text
from sim7c.workbench.widgets import (
    Fragment,
    box,
    button,
    dialog,
    icon_button,
    number_field,
    select,
    text,
    text_field,
    whole_number,
)
from sim7c.workbench.workspace import TabWorkspace

_KINDS = {
    "terrain": "Terrain",
    "permanent": "Permanent event",
    "temporary": "Temporary event",
    "item": "Item",
    "quest": "Quest item",
    "skill": "Skill",
    "advanced": "Advanced Skill",
    "bonus": "Bonus",
    "state": "State",
    "obstacle": "Obstacle",
    "weather": "Weather",
    "experience": "Experience",
    "companion": "Companion",
    "curse": "Curse",
}
_KINDS_WITH_FACE, _KINDS_WITH_NUMBER = {"skill", "advanced"}, _KINDS.keys() - {"advanced"}
_DIRECTIONS = ("north", "east", "south", "west")
# For each text field: its label, an example, the kinds of card that have it, and the separator if it holds a list.
_FIELDS: dict[str, tuple[str, str, Any, str]] = {
    "number": ("Number", "031", _KINDS_WITH_NUMBER, ""),
    "area": ("Area", "for fog, or an Exploration card", _KINDS.keys() - _KINDS_WITH_FACE, ""),
    "face": ("Face", "*L7", _KINDS_WITH_FACE, ""),
    **{way: (f"Arrow {way}", "012", {"terrain", "obstacle"}, "") for way in _DIRECTIONS},
    "events": ("Events laid with it", "020, 021", {"terrain"}, ","),
    "resources": ("Resources", "wood, stone", {"terrain", "permanent"}, ","),
    "keywords": ("Keywords", "food", _KINDS_WITH_FACE | {"item", "bonus", "quest"}, ","),
    "effects": ("Lasting effects", "climb: +1 success", _KINDS.keys(), "|"),
    "on_reveal": ("When it is taken", "discard 1 | take 001", _KINDS.keys() - _KINDS_WITH_FACE, "|"),
}
# These fields are prefilled from the replaced card, because they fix its place on the map or in the deck.
_PLACEMENT_FIELDS = ("number", "area", "face", "events")
# These properties are not on the form, so they are copied unchanged from the replaced card.
_COPIED_PROPERTIES = ("wind", "flow", "owner", "tags", "hunting_ground", "companion")
_ABOUT = (
    "Give what the card says. It counts as real, and nothing of a stand-in's text is kept. Effects are separated by |."
)


class CardForm:
    """A dialog for entering one card. It opens when it is created."""

    def __init__(self, workspace: TabWorkspace) -> None:
        assert workspace.opened
        self._workspace = workspace
        try:
            scenario = workspace.opened.scenario.changed(overrides_of(workspace.draft.edits))
        # If the unsaved edits do not fit the files any more, use the scenario without them. The page shows that error.
        except sim7c.InputError:
            scenario = workspace.opened.scenario
        self._cards: dict[str, dict[str, Any]] = scenario.to_dict()["content"]["cards"]
        self._actions: list[_ActionFields] = []
        names = {key: f"{card['number'] or ''} {card['name'] or key}".strip() for key, card in self._cards.items()}
        with dialog("Enter a real card", "large") as self._dialog:
            text(_ABOUT, "note")
            self._replaces = select("In place of (or leave empty for a new card)", names, with_input=True)
            self._replaces.on_value_change(self._prefill_from_replaced_card)
            with box("fields"):
                self._name = text_field("Name")
                self._kind = select("Kind", _KINDS, "temporary").on_value_change(self._show_fields)
                self._color = select(
                    "Back", {color: color.capitalize() for color in ("green", "gold", "white")}, "green"
                )
                self._copies = number_field("Copies", 1, 0, limits.CARDS)
                self._durability = number_field("Durability", None, 0, 6)
                self._price = number_field("Price in experience", None, 0, 99)
                self._texts = {key: text_field(label, hint=hint) for key, (label, hint, _, _) in _FIELDS.items()}
            self._action_list = box("stack")
            with box("row end"):
                self._error = Fragment(name="card error")
                button("Add an action", lambda: self._add_action(), icon="add")
                box("grow")
                button("Cancel", self._dialog.close)
                button("Enter the card", self._enter, main=True)
        self._show_fields()

    def _show_fields(self) -> None:
        kind = self._kind.value
        for key, field in self._texts.items():
            field.visible = kind in _FIELDS[key][2]
        self._color.visible = kind in _KINDS_WITH_NUMBER
        self._durability.visible = kind in _KINDS_WITH_FACE | {"item"}
        self._price.visible = kind == "advanced"

    def _prefill_from_replaced_card(self) -> None:
        """Prefill the form from the card that is being replaced.

        We copy what fixes the card's place on the map or in the deck, and the names of its actions, because a curse's
        route may refer to them.
        """
        if card := self._cards.get(self._replaces.value):
            self._kind.value, self._color.value, self._copies.value = card["kind"], card["color"], card["copies"]
            for key, value in (
                {key: card[key] for key in _PLACEMENT_FIELDS} | dict.fromkeys(_DIRECTIONS) | card["arrows"]
            ).items():
                self._texts[key].value = ", ".join(value) if isinstance(value, list) else value or ""
            self._action_list.clear()
            self._actions = []
            for name, action in card["actions"].items():
                self._add_action(name, action["type"])

    def _add_action(self, name: str = "", kind: str = "") -> None:
        with self._action_list:
            self._actions.append(_ActionFields(name, kind))

    def _card(self) -> dict[str, Any]:
        old = self._cards.get(self._replaces.value, {})
        card: dict[str, Any] = {"name": self._name.value.strip(), "kind": self._kind.value}
        for key, field in self._texts.items():
            if field.visible:
                card[key] = (
                    split_list(field.value, separator) if (separator := _FIELDS[key][3]) else field.value.strip()
                )
        card["arrows"] = {way: number for way in _DIRECTIONS if (number := card.pop(way, ""))}
        card["color"] = self._color.value if self._color.visible and self._color.value != "green" else ""
        numbers = {"durability": self._durability, "price": self._price}
        card |= {key: whole_number(field) for key, field in numbers.items() if field.visible}
        card |= {key: old[key] for key in _COPIED_PROPERTIES if old.get("kind") == card["kind"]}
        actions = [fields.read() for fields in self._actions if not fields.frame.is_deleted]
        if len(dict(actions)) < len(actions):
            raise sim7c.InputError("Two actions have the same name.")
        card["actions"] = dict(actions)
        return {key: value for key, value in card.items() if value} | {"copies": whole_number(self._copies)}

    def _new_id(self, name: str) -> str:
        stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60] or "card"
        return next(key for key in numbered_names(stem) if key not in self._cards)

    async def _enter(self) -> None:
        name, replaced = self._name.value.strip(), self._replaces.value
        key = replaced or self._new_id(name)
        override = ""
        try:
            if not name:
                raise sim7c.InputError("Give the card a name.")
            override = f"cards+={toml_text({key: self._card()})}"
            before = self._cards[key]["name"] or key if replaced else "no card"
            edit = DraftEdit(
                path=f"cards.{toml_key(key)}", override=override, label=name, before=before, after="a real card"
            )
            await self._workspace.edit([edit])
        except sim7c.InputError as error:
            causes = [line.rpartition(f"cards.{key}.")[2] for line in str(error).splitlines()]
            self._error.show_text(
                "\n".join(causes).replace(f"{override}: ", "").replace(f"{override[:200]}: ", ""), "error"
            )
        else:
            self._dialog.close()


class _ActionFields:
    """The group of input fields that describes one action of a card."""

    def __init__(self, name: str, kind: str) -> None:
        with box("fields framed") as self.frame:
            self._name = text_field("Action", name, hint="climb")
            self._type = text_field("Type, if not its name", kind)
            self._cost = number_field("Cards to draw", None, 0, limits.COST)
            self._need = number_field("Successes needed", None, 0, limits.NEED)
            self._lists = {
                "success": text_field("On a success", hint="take 031 | banish this"),
                "failure": text_field("On a failure", hint="discard 2 | take 104"),
                "requires": text_field("Only if", hint="holding 030"),
            }
            with box("row whole"):
                self._flags = {
                    key: ui.checkbox(key.capitalize()) for key in ("locked", "mandatory", "everyone", "once")
                }
                box("grow")
                icon_button("Remove this action", "delete", self.frame.delete)

    def read(self) -> tuple[str, dict[str, Any]]:
        """Return the action's name and its properties. Raises InputError if the name or the cost is missing."""
        if not (name := self._name.value.strip()) or self._cost.value is None:
            raise sim7c.InputError(f"Give {name or 'each action a name and'} the number of cards to draw.")
        given = {"type": self._type.value.strip(), "cost": whole_number(self._cost), "need": whole_number(self._need)}
        given |= {key: split_list(field.value, "|") for key, field in self._lists.items()}
        given |= {key: checkbox.value for key, checkbox in self._flags.items()}
        return name, {key: value for key, value in given.items() if value}
