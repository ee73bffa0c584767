"""The form in which an owner of the game enters a real card, as a new card or to replace an invented one."""

import re
from typing import Any

from nicegui import ui

import sim7c
from sim7c.workbench.state import DraftEdit, overrides_of
from sim7c.workbench.values import numbered_names, split_list, toml_key, toml_text
from sim7c.workbench.widgets import (
    Fragment,
    box,
    button,
    dialog,
    icon_button,
    select,
    text,
    text_field,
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
        self._definitions = scenario.content.cards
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
                self._copies = text_field("Copies", "1")
                self._durability = text_field("Durability", hint="1 to 6")
                self._price = text_field("Price in experience")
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

        Of an invented card we copy only what fixes its place on the map or in the deck, and the names of its actions,
        because a curse's route may refer to them. A real card is being corrected, so we copy all of it.
        """
        if not (card := self._cards.get(self._replaces.value)):
            return
        real = self._real_card()
        self._kind.value, self._color.value = card["kind"], card["color"]
        self._name.value = real.get("name", self._replaces.value) if real else ""
        self._copies.value = str(card["copies"])
        self._durability.value, self._price.value = (str(real.get(key, "")) for key in ("durability", "price"))
        given = real | {key: card[key] for key in _PLACEMENT_FIELDS} | card["arrows"]
        for key, field in self._texts.items():
            field.value = _field_text(given.get(key), _FIELDS[key][3])
        self._action_list.clear()
        self._actions = []
        for name, action in card["actions"].items():
            self._add_action(name, {"cost": 0} | real["actions"][name] if real else {"type": action["type"]})

    def _real_card(self) -> dict[str, Any]:
        """Return what is written for the card that is being replaced, or nothing if there is none or it is invented."""
        card = self._definitions.get(self._replaces.value)
        return card.model_dump(mode="json", exclude_defaults=True) if card and not card.stand_in else {}

    def _add_action(self, name: str = "", action: dict[str, Any] | None = None) -> None:
        with self._action_list:
            self._actions.append(_ActionFields(name, action or {}))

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
        card |= {key: _numbers_in(field) for key, field in numbers.items() if field.visible}
        card |= {key: old[key] for key in _COPIED_PROPERTIES if old.get("kind") == card["kind"]}
        actions = [fields.read() for fields in self._actions if not fields.frame.is_deleted]
        if len(dict(actions)) < len(actions):
            raise sim7c.InputError("Two actions have the same name.")
        card["actions"] = dict(actions)
        real = self._real_card() if old.get("kind") == card["kind"] else {}
        kept = {key: value for key, value in real.items() if key not in card}
        return kept | {key: value for key, value in card.items() if value} | {"copies": _numbers_in(self._copies)}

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

    def __init__(self, name: str, action: dict[str, Any]) -> None:
        self._original = action
        with box("fields framed") as self.frame:
            self._name = text_field("Action", name, hint="climb")
            self._type = text_field("Type, if not its name")
            self._cost = text_field("Cards to draw", hint="3, or 2, 3, 3, 4")
            self._need = text_field("Successes needed")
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
        for key, field in {"type": self._type, "cost": self._cost, "need": self._need, **self._lists}.items():
            field.value = _field_text(action.get(key), "|" if key in self._lists else ",")
        for key, checkbox in self._flags.items():
            checkbox.value = action.get(key, False)

    def read(self) -> tuple[str, dict[str, Any]]:
        """Return the action's name and its properties. Raises InputError if the name or the cost is missing."""
        if not (name := self._name.value.strip()) or not self._cost.value.strip():
            raise sim7c.InputError(f"Give {name or 'each action a name and'} the number of cards to draw.")
        given = {"type": self._type.value.strip(), "cost": _numbers_in(self._cost), "need": _numbers_in(self._need)}
        given |= {key: split_list(field.value, "|") for key, field in self._lists.items()}
        given |= {key: checkbox.value for key, checkbox in self._flags.items()}
        return name, {key: value for key, value in (self._original | given).items() if value}


def _field_text(value: object, separator: str) -> str:
    """Return a value as a text field shows it. The items of a list are joined by the separator."""
    if isinstance(value, list):
        return (" | " if separator == "|" else ", ").join(map(str, value))
    return "" if value is None else str(value)


def _numbers_in(field: ui.input) -> int | list[int]:
    """Return the number in a field, several if it has one for each player count, or 0 if it is empty.

    The range is not checked here, so that the scenario's own check refuses a value instead of its being changed.
    """
    parts = split_list(field.value, ",") or ["0"]
    if not all(re.fullmatch("[0-9]{1,9}", part) for part in parts):
        raise sim7c.InputError(f'{field.label}: "{field.value[:40]}" is not a whole number.')
    return [int(part) for part in parts] if len(parts) > 1 else int(parts[0])
