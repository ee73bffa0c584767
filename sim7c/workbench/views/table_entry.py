"""The dialog for entering the cards of a real game that is already in progress."""

from collections import Counter

import sim7c
from sim7c.workbench import tracking
from sim7c.workbench.widgets import Fragment, box, button, dialog, text, text_field
from sim7c.workbench.workspace import TabWorkspace

_LISTS = {"pile": "Discard pile", "held": "In hands and items", "extra": "Added to the deck"}


class EntryDialog:
    """A dialog for entering the discarded, held and added cards. It opens when it is created.

    The user can count cards with buttons or type lists of them, and each way updates the other.
    """

    def __init__(self, workspace: TabWorkspace) -> None:
        self._workspace = workspace
        self._table = workspace.state.table.model_copy(update={"move": "drawn"})
        with dialog("A game under way") as self._dialog:
            text("Count the faces in the discard pile, and those in hands and items. The deck is the rest.", "note")
            self._counts = Fragment(self._count, name="counts")
            self._fields = {
                zone: text_field(label, hint="5x* 2x*L R7").props("debounce=250") for zone, label in _LISTS.items()
            }
            with box("row end"):
                self._error = Fragment(name="entry error")
                button("Cancel", self._dialog.close)
                button("Done", self._finish, main=True)
        self._write_lists()
        for field in self._fields.values():
            field.on_value_change(self._read_lists)
        self._read_lists()

    def _count(self, choice: str) -> None:
        zone, change, face = choice.split()
        counts = Counter(getattr(self._table.cards, zone))
        counts[face] += int(change)
        self._fields[zone].value = tracking.faces_text(+counts)

    def _write_lists(self) -> None:
        for zone, field in self._fields.items():
            field.value = tracking.faces_text(getattr(self._table.cards, zone))

    def _read_lists(self) -> bool:
        try:
            self._table.cards = tracking.cards_from(self._table, *(field.value for field in self._fields.values()))
        except sim7c.InputError as error:
            self._error.show_text(str(error).partition(" (give other")[0], "error")
            return False
        self._error.show_text("")
        self._counts.show("face_counts", tracking.zones(self._table))
        return True

    def _finish(self) -> None:
        if self._read_lists():
            self._workspace.state.table.commit(self._table.cards)
            self._workspace.changed()
            self._dialog.close()
