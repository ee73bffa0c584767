"""The dialog for entering the cards of a real game, when it is under way or the players look through the pile."""

from collections import Counter

import sim7c
from sim7c.words import counted
from sim7c.workbench import tracking
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, dialog, guard_input, text, text_field
from sim7c.workbench.workspace import TabWorkspace

PLAYER_COUNTS = {count: str(count) for count in range(1, 5)}
_LISTS = {"pile": "Discard pile", "held": "In hands and items", "extra": "Added to the deck"}


class EntryDialog:
    """A dialog for entering the discarded, held and added cards. It opens when it is created.

    The user can count cards with buttons or type lists of them, and each way updates the other.
    """

    def __init__(self, workspace: TabWorkspace) -> None:
        self._workspace, table = workspace, workspace.state.table
        self._table, now = table.model_copy(update={"cards": tracking.recounted(table)}), tracking.cards_now(table)
        with dialog("Count your cards") as self._dialog:
            guard_input(self._dialog)
            expected = "" if now.certain else f" By the record, the pile has {counted(now.pile_size, 'card')}."
            text(f"Count the discard pile, and the cards in hands and items. The deck is the rest.{expected}", "note")
            self._players = ToggleButtons("Number of players", self._set_players)
            self._counts = Fragment(self._count, name="counts")
            self._fields = {
                zone: text_field(label, tracking.faces_text(getattr(self._table.cards, zone)), hint="5x* 2x*L R7")
                for zone, label in _LISTS.items()
            }
            with box("row end"):
                self._totals = Fragment(name="entry totals")
                self._error = Fragment(name="entry error")
                button("Cancel", self._dialog.close)
                button("Done", self._finish, main=True)
        for field in self._fields.values():
            field.props("debounce=250").on_value_change(self._read_lists)
        self._read_lists()

    def _set_players(self, count: str) -> None:
        self._table.players = int(count)
        self._read_lists()

    def _count(self, choice: str) -> None:
        # A list with a typing error is left as it is, so that the user can correct it.
        if self._read_lists():
            zone, change, face = choice.split()
            counts = Counter(getattr(self._table.cards, zone))
            counts[face] += int(change)
            self._fields[zone].value = tracking.faces_text(+counts)

    def _read_lists(self) -> bool:
        table = self._table
        self._players.offer(PLAYER_COUNTS, [table.players])
        try:
            table.cards = tracking.typed_cards(table, *(field.value for field in self._fields.values()))
        except sim7c.InputError as error:
            self._error.show_text(str(error).partition(" (give other")[0], "error")
            return False
        cards, now = table.cards, tracking.cards_now(table)
        self._error.show_text("")
        self._counts.show("face_counts", tracking.in_order(tracking.all_cards(table)), now, cards.held)
        self._totals.show("entry_totals", now, sum(cards.held.values()))
        return True

    def _finish(self) -> None:
        if self._read_lists():
            table = self._workspace.state.table
            table.players, table.setup_open = self._table.players, False
            table.commit_recount(self._table.cards)
            self._workspace.changed()
            self._dialog.close()
