"""Table: a companion for a real game, which tracks the deck and the pile. It needs no invented content."""

import tomlkit
from nicegui import ui

import sim7c
from sim7c import limits
from sim7c.workbench import tracking
from sim7c.workbench.state import Cards, Table
from sim7c.workbench.views.base import Context, View
from sim7c.workbench.views.sharing import Sharing
from sim7c.workbench.views.table_answers import TableAnswers
from sim7c.workbench.views.table_entry import EntryDialog
from sim7c.workbench.widgets import Choices, Fragment, box, button, panel

_MODES = {"normal": "Normal", "easy": "Easy", "prodigy": "Prodigy", "easy+prodigy": "Both"}


class TableView(View):
    """The tracker, above or beside the answers."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Table", "style", "At the table", False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        with panel("Your cards", classes="tracker"):
            self._totals = Fragment(name="totals")
            self._moves = Choices("The card is", self._set_move, labelled=False).classes("fill")
            self._pad = Fragment(self._tap, name="faces")
            self._error = Fragment(name="table error")
            with box("row"):
                self._undo = button("Undo", self._take_back, icon="undo")
                button("Enter a game under way", lambda: EntryDialog(self.workspace), icon="list_alt")
        self._answers = TableAnswers(context)
        with panel("Your game", classes="wide"):
            with box("controls"):
                self._players = Choices("Players", lambda count: self._set("players", int(count)))
                self._modes = Choices("Mode", lambda mode: self._set("mode", mode))
                self._curses = Choices("Curses", lambda count: self._set("curse_count", int(count)))
            self._game_error = Fragment(name="game error")
            with box("row"):
                button("Pile back to the deck", self._revive, icon="autorenew")
                button("New game", lambda: self._become(Cards()), icon="restart_alt")
                button("Table file", self._download, icon="download")
        self._sharing = Sharing(context, report=False)

    def refresh(self) -> None:
        table = self.workspace.state.table
        counts, move = tracking.zones(table), tracking.MOVES[table.move]
        totals = {zone: sum(own.values()) for zone, own in counts.items()}
        self._totals.show("totals", totals, counts["deck"].get("curse", 0), counts["pile"].get("curse", 0))
        self._moves.offer({key: one.name for key, one in tracking.MOVES.items()}, [table.move])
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
        self._sharing.jobs = self._answers.jobs
        self._sharing.refresh()

    def _tap(self, face: str) -> None:
        table = self.workspace.state.table
        move = tracking.MOVES[table.move]
        if tracking.can_move(tracking.zones(table), move, face):
            try:
                self._become(tracking.moved(table, move, face))
            except sim7c.InputError as error:
                self._error.say(str(error), "error")

    def _become(self, cards: Cards) -> None:
        self.workspace.state.table.become(cards)
        self._error.say("")
        self.workspace.changed()

    def _revive(self) -> None:
        self._become(self.workspace.state.table.cards.model_copy(update={"pile": {}}))

    def _take_back(self) -> None:
        table = self.workspace.state.table.model_copy(deep=True)
        table.undo()
        self._adopt(table, self._error, "Those cards do not fit this game's deck")

    def _set_move(self, move: str) -> None:
        self.workspace.state.table.move = move
        self.workspace.changed()

    def _set(self, name: str, value: object) -> None:
        table = self.workspace.state.table.model_copy(update={name: value})
        self._adopt(table, self._game_error, "That deck lacks some of the cards that you entered")

    def _adopt(self, table: Table, errors: Fragment, lead: str) -> None:
        """Make this the table, unless its cards cannot come from its deck."""
        try:
            tracking.zones(table)
        except sim7c.InputError as error:
            errors.say(f"{lead}: {str(error).partition(' (give')[0]}.", "error")
        else:
            errors.say("")
            self.workspace.state.table = table
            self.workspace.changed()

    def _download(self) -> None:
        ui.download.content(
            tomlkit.dumps({"format": 1} | tracking.table_keys(self.workspace.state.table)), "table.toml"
        )
