"""The input fields of the card editor, among them the lists of effects and the dialog that searches for an effect."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from nicegui import ui

from sim7c.workbench.design import phrases
from sim7c.workbench.design.card_fields import CardField, options
from sim7c.workbench.design.model import CurseDesign
from sim7c.workbench.design.phrases import PhraseKind
from sim7c.workbench.widgets import Fragment, box, button, dialog, icon_button, select, text, text_field

Faults = dict[tuple[str, ...], str]

_NOUNS = {"effect": "an effect", "condition": "a condition", "lasting": "a lasting effect"}
_REQUIRED = ("kind", "type", "color", "face")
_MAX_CHOICES_SHOWN = 60


class FieldGroup:
    """The fields of a card or of one action. The rarely used ones are folded away.

    Attributes:
        controls: The element for each field, by the field's key.
        fold: The folded part, to which further elements may be added.
    """

    def __init__(
        self, fields: Sequence[CardField], typed: Mapping[str, Any], design: CurseDesign, on_change: Callable[[], Any]
    ) -> None:
        self._fields, self._design = fields, design
        common = box("fields")
        with box("more-fields", "details") as self.fold:
            text("More", tag="summary")
            rare = box("fields")
        self.controls: dict[str, Any] = {}
        for field in fields:
            with rare if field.rare else common:
                self.controls[field.key] = self._control(field, typed[field.key], on_change)

    def typed(self) -> dict[str, Any]:
        """Return what is in each field, by the field's key."""
        return {key: control.value for key, control in self.controls.items()}

    def show_for(self, kind: str) -> None:
        """Show only the fields that this kind of card has."""
        for field in self._fields:
            self.controls[field.key].visible = kind in field.kinds

    def show_faults(self, faults: Faults, *keys: str) -> None:
        """Show each error message at its field, and remove the message from `faults`.

        `keys` is the path from the card to this group of fields. It is empty for the card's own fields.
        """
        for field in self._fields:
            control, path = self.controls[field.key], (*keys, field.key)
            if field.control == "flag" or not control.visible:
                continue
            own = {found[len(path) :]: faults.pop(found) for found in list(faults) if found[: len(path)] == path}
            if isinstance(control, PhraseList):
                control.show_faults(own)
            else:
                _show_fault(control, next(iter(own.values()), ""))
            if own and field.rare:
                self.fold.props("open")

    def _control(self, field: CardField, value: Any, on_change: Callable[[], Any]) -> ui.element:
        control: ui.checkbox | ui.select | ui.input
        if field.control in _NOUNS:
            return PhraseList(field.label, cast(PhraseKind, field.control), value, self._design, on_change)
        if field.control == "flag":
            control = ui.checkbox(field.label, value=value).classes("whole")
        elif field.control in ("one", "several"):
            several, offered = field.control == "several", options(field.key, self._design)
            offered = offered | {own: own for own in (value if several else [value]) if own and own not in offered}
            clearable = not several and field.key not in _REQUIRED
            control = select(field.label, offered, value, multiple=several, with_input=True, clearable=clearable)
        else:
            control = text_field(field.label, value, hint=field.hint)
        if field.control != "flag":
            control.props("hide-bottom-space")
        return control.on_value_change(on_change)


class PhraseList(ui.element):
    """A list of effects or conditions. Each can be typed, and is explained below its field."""

    def __init__(
        self, label: str, kind: PhraseKind, given: Sequence[str], design: CurseDesign, on_change: Callable[[], Any]
    ) -> None:
        super().__init__()
        self.classes("phrase-list whole").props.update({"role": "group", "aria-label": label})
        self._label, self._kind, self._on_change = label, kind, on_change
        self._names = design.names_by_number()
        self._inputs: list[ui.input] = []
        with self:
            with box("row"):
                text(label, "grow", tag="b")
                add = button(f"Add {_NOUNS[kind]}", lambda: PhrasePicker(kind, design, self._add), icon="add")
                add.classes("quiet")
            self._rows = box("phrase-rows")
        for phrase in given:
            self._add_row(phrase)

    @property
    def value(self) -> list[str]:
        """The phrases as they are typed."""
        return [field.value for field in self._inputs]

    def show_faults(self, faults: Faults) -> None:
        """Show each error beside the phrase that it is about.

        A key of `faults` holds the phrase's position, counted from 1. An empty key marks an error about the whole list.
        """
        filled = [field for field in self._inputs if field.value.strip()]
        for position, field in enumerate(filled, 1):
            _show_fault(field, faults.get((str(position),)) or (faults.get((), "") if field is filled[-1] else ""))

    def _add(self, phrase: str) -> None:
        self._add_row(phrase)
        self._on_change()

    def _add_row(self, phrase: str) -> None:
        def explain() -> None:
            field.props["hint"] = phrases.meaning(self._kind, field.value, self._names)

        def remove() -> None:
            self._inputs.remove(field)
            row.delete()
            self._on_change()

        with self._rows, box("phrase-row") as row:
            field = text_field("", phrase).props(remove="label stack-label").props("hide-bottom-space")
            field.props["aria-label"] = self._label
            icon_button("Remove this line", "close", remove).classes("quiet")
        self._inputs.append(field.on_value_change(explain).on_value_change(self._on_change))
        explain()


class PhrasePicker:
    """A dialog that lists phrases with their meanings, and searches them. It opens when it is created."""

    def __init__(self, kind: PhraseKind, design: CurseDesign, on_pick: Callable[[str], None]) -> None:
        self._choices, self._on_pick = phrases.choices(kind, design), on_pick
        with dialog(f"Add {_NOUNS[kind]}") as self._dialog:
            self._search = text_field("Search the list", hint="a word, or a card's name or number").props("autofocus")
            self._search.on_value_change(self._show).on("keydown.enter", self._pick_first)
            text("You can change its numbers and names afterwards.", "note")
            self._list = Fragment(self._pick, name="phrases")
            with box("row end"):
                button("Back to the card", self._dialog.close)
        self._show()

    def _found(self) -> list[tuple[str, str]]:
        words = self._search.value.lower().split()
        return [choice for choice in self._choices.items() if all(word in " ".join(choice).lower() for word in words)]

    def _show(self) -> None:
        found, typed = self._found(), self._search.value.strip()
        more = max(len(found) - _MAX_CHOICES_SHOWN, 0)
        self._list.show("phrase_choices", found[:_MAX_CHOICES_SHOWN], more, "" if typed in self._choices else typed)

    def _pick_first(self) -> None:
        if typed := self._search.value.strip():
            self._pick(typed if typed in self._choices else next((phrase for phrase, _ in self._found()), typed))

    def _pick(self, phrase: str) -> None:
        if self._dialog.value:  # A double click must not add the phrase twice.
            self._dialog.close()
            self._on_pick(phrase)


def _show_fault(field: ui.element, cause: str) -> None:
    field.props.update({"error": bool(cause), "error-message": cause})
