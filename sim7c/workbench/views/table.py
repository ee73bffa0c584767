"""The Table view, which tracks the deck and the discard pile of a real game, and gives odds for it."""

import tomlkit
from nicegui import ui

import sim7c
from sim7c import limits
from sim7c.workbench import tracking
from sim7c.workbench.state import TrackedCards, TrackedGame
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.table_answers import TableAnswers
from sim7c.workbench.views.table_entry import EntryDialog
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, panel

_MODES = {"normal": "Normal", "easy": "Easy", "prodigy": "Prodigy", "easy+prodigy": "Both"}


class TableView(View):
    """Shows the card tracker for a real game, together with the answer to the player's current question."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Table", "style", "At the table", False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        with panel("Your cards", classes="tracker"):
            self._totals = Fragment(name="totals")
            self._moves = ToggleButtons("The card is", self._set_move, labelled=False).classes("fill")
            self._pad = Fragment(self._tap, name="faces")
            self._error = Fragment(name="table error")
            with box("row"):
                self._undo = button("Undo", self._undo_last_change, icon="undo")
                button("Enter a game under way", lambda: EntryDialog(self.workspace), icon="list_alt")
        self._answers = TableAnswers(context)
        with panel("Your game", classes="wide"):
            with box("controls"):
                self._players = ToggleButtons("Players", lambda count: self._set("players", int(count)))
                self._modes = ToggleButtons("Mode", lambda mode: self._set("mode", mode))
                self._curses = ToggleButtons("Curses", lambda count: self._set("curse_count", int(count)))
            self._game_error = Fragment(name="game error")
            with box("row"):
                button("Pile back to the deck", self._return_pile_to_deck, icon="autorenew")
                button("New game", lambda: self._commit(TrackedCards()), icon="restart_alt")
                button("Table file", self._download, icon="download")
        self._downloads = DownloadsPanel(context, report=False)

    def refresh(self) -> None:
        table = self.workspace.state.table
        counts, move = tracking.zones(table), tracking.MOVES[table.move]
        totals = {zone: sum(zone_counts.values()) for zone, zone_counts in counts.items()}
        self._totals.show("totals", totals, counts["deck"].get("curse", 0), counts["pile"].get("curse", 0))
        self._moves.offer({key: option.name for key, option in tracking.MOVES.items()}, [table.move])
        shown = counts["deck" if move.source == "box" else move.source]
        faces = [(face, copies, tracking.can_move(counts, move, face)) for face, copies in shown.items()]
        empty = move.source == "deck" and not totals["deck"]
        about = (
            "The deck is empty. Cards drawn from the pile go back to it, so tap only those kept."
            if empty
            else move.about
        )
        self._pad.show("face_pad", faces, "deck" if move.source == "box" else move.source, about)
        self._undo.enabled = bool(table.earlier)
        self._players.offer({count: str(count) for count in range(1, 5)}, [table.players])
        self._modes.offer(_MODES, [table.mode])
        self._curses.offer({count: str(count) for count in range(1, min(limits.CURSES, 7) + 1)}, [table.curse_count])
        self._answers.refresh()
        self._downloads.jobs = self._answers.jobs
        self._downloads.refresh()

    def _tap(self, face: str) -> None:
        table = self.workspace.state.table
        move = tracking.MOVES[table.move]
        if tracking.can_move(tracking.zones(table), move, face):
            try:
                self._commit(tracking.moved(table, move, face))
            except sim7c.InputError as error:
                self._error.show_text(str(error), "error")

    def _commit(self, cards: TrackedCards) -> None:
        self.workspace.state.table.commit(cards)
        self._error.show_text("")
        self.workspace.changed()

    def _return_pile_to_deck(self) -> None:
        self._commit(self.workspace.state.table.cards.model_copy(update={"pile": {}}))

    def _undo_last_change(self) -> None:
        table = self.workspace.state.table.model_copy(deep=True)
        table.undo()
        self._replace_game(table, self._error, "Those cards do not fit this game's deck")

    def _set_move(self, move: str) -> None:
        self.workspace.state.table.move = move
        self.workspace.changed()

    def _set(self, name: str, value: object) -> None:
        table = self.workspace.state.table.model_copy(update={name: value})
        self._replace_game(table, self._game_error, "That deck lacks some of the cards that you entered")

    def _replace_game(self, table: TrackedGame, errors: Fragment, lead: str) -> None:
        """Make `table` the tracked game, or show an error that starts with `lead` if its deck lacks its cards."""
        try:
            tracking.zones(table)
        except sim7c.InputError as error:
            errors.show_text(f"{lead}: {str(error).partition(' (give')[0]}.", "error")
        else:
            errors.show_text("")
            self.workspace.state.table = table
            self.workspace.changed()

    def _download(self) -> None:
        ui.download.content(
            tomlkit.dumps({"format": 1} | tracking.table_keys(self.workspace.state.table)), "table.toml"
        )
