"""The set-up of a real game: its players, mode and curses, and how closely its cards are tracked."""

from collections.abc import Iterator
from contextlib import contextmanager

import tomlkit
from nicegui import ui

import sim7c
from sim7c.workbench import tracking
from sim7c.workbench.state import TrackedCards, TrackedGame
from sim7c.workbench.views import table_questions
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.table_entry import PLAYER_COUNTS, EntryDialog
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, confirm, panel
from sim7c.workbench.workspace import TabWorkspace

_MODES = {"normal": "Normal", "easy": "Easy", "prodigy": "Prodigy", "easy+prodigy": "Both"}
_CURSE_COUNTS = {count: str(count) for count in range(1, 8)}
_TRACKING = {"full": "Tap every card", "light": "Only count the deck"}
_CARD_777 = {"unused": "Not used yet", "used": "Used"}
_RECORD_HANDS = "The cards in hands and items now count as discarded. Take them from the pile under Other moves."


@contextmanager
def changing_game(workspace: TabWorkspace, message: Fragment, refusal: str) -> Iterator[TrackedGame]:
    """Yield a copy of the record of the real game, and save the copy after the `with` block has changed it.

    If the recorded cards then no longer fit the deck, nothing is saved, and `message` shows the text `refusal`.
    """
    table = workspace.state.table.model_copy(deep=True)
    try:
        yield table
        tracking.cards_now(table)
    except sim7c.InputError:
        message.show_text(refusal, "error")
    else:
        message.show_text("")
        workspace.state.table = table
        workspace.changed()


class SetupPanel(Component):
    """The panel that sets up a real game. It is shown until play starts, and again whenever the user asks for it."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        with panel("Set up your game", classes="wide") as self._panel:
            with box("controls"):
                self._players = ToggleButtons("Players", lambda count: self._set("players", int(count)))
                self._modes = ToggleButtons("Mode", lambda mode: self._set("mode", mode))
                self._card_777 = ToggleButtons("Card 777", lambda state: self._set("card_777_used", state == "used"))
                self._curses = ToggleButtons("Curses", lambda count: self._set("curse_count", int(count)))
                self._tracking = ToggleButtons("How will you keep track?", self._set_tracking)
            self._advice = Fragment(name="game advice")
            self._error = Fragment(name="game error")
            with box("row"):
                button("Play", self.toggle, icon="play_arrow", main=True)
                button("Enter a game under way", lambda: EntryDialog(self.workspace), icon="list_alt")
            with box("row") as self._game_buttons:
                button("Table file", self._download, icon="download")
                button("New game", self._confirm_new_game, icon="restart_alt")

    def refresh(self) -> None:
        """Show the game's settings."""
        table = self.workspace.state.table
        self._panel.visible = table.shows_setup
        self._game_buttons.visible = table.cards != TrackedCards()
        self._players.offer(PLAYER_COUNTS, [table.players])
        self._modes.offer(_MODES, [table.mode])
        self._card_777.visible = "easy" in table.mode
        self._card_777.offer(_CARD_777, ["used" if tracking.cards_now(table).danger == "death" else "unused"])
        self._curses.offer(_CURSE_COUNTS, [table.curse_count])
        self._tracking.offer(_TRACKING, ["light" if table.is_light else "full"])
        was_light = bool(table.earlier) and table.earlier[-1].left is not None
        has_just_switched = was_light and [move.split()[0] for move in table.cards.moves] == ["left"]
        self._advice.show_text(_RECORD_HANDS if has_just_switched else "", "warning")

    def toggle(self) -> None:
        """Show the panel if it is hidden, and otherwise hide it."""
        table = self.workspace.state.table
        table.setup_open = not table.shows_setup
        ui.run_javascript("window.scrollTo(0, 0)")
        self.workspace.changed()

    def _set(self, name: str, value: object) -> None:
        before = self.workspace.state.table
        refusal = "That deck does not fit the cards that you entered. Start a new game first."
        with changing_game(self.workspace, self._error, refusal) as table:
            setattr(table, name, value)
            if before.is_light:
                uncounted = TrackedCards(extra=before.cards.extra, removed=before.cards.removed)
                added = tracking.all_cards(table, uncounted).total() - tracking.all_cards(before).total()
                table.cards = tracking.counted_only(table, left=tracking.cards_now(before).deck_size + added)

    def _set_tracking(self, choice: str) -> None:
        table = self.workspace.state.table
        if (choice == "light") != table.is_light:
            now, cards, held = tracking.cards_now(table), tracking.recounted(table), tracking.held_now(table).total()
            cards = TrackedCards(extra=cards.extra, removed=cards.removed)
            if choice == "light":
                cards.left, cards.held_count = now.deck_size, held or None
            elif now.pile_size or now.held:
                cards.moves = [f"left {now.deck_size}"]
            table.setup_open = True
            table.commit_recount(cards)
            self.workspace.changed()

    def _confirm_new_game(self) -> None:
        def start() -> None:
            table = self.workspace.state.table
            full_deck = tracking.cards_now(table, TrackedCards()).deck_size
            table.commit(TrackedCards(left=full_deck if table.is_light else None))
            table.card_777_used = False
            table_questions.end_action(table)
            self.workspace.changed()

        consequence = "Every card goes back into the deck, and the record of this game is cleared."
        confirm("Start a new game?", consequence, "Start a new game", start)

    def _download(self) -> None:
        keys = {"format": 1} | tracking.table_keys(self.workspace.state.table)
        ui.download.content(tomlkit.dumps(keys), "table.toml")
