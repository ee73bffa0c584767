"""The Table view, which follows a real game action by action, advising on each draw and recording the cards drawn."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

import sim7c
from sim7c.workbench import tracking
from sim7c.workbench.state import TrackedCards, TrackedGame
from sim7c.workbench.views import table_questions
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.table_answers import AnswerBox, FoldedDownloads, QuestionDialog
from sim7c.workbench.views.table_entry import EntryDialog
from sim7c.workbench.views.table_setup import SetupPanel, changing_game
from sim7c.workbench.widgets import Fragment, box, button, dialog, panel

# Tapping one of an item's buttons counts up to this number, and then starts again at 0.
_MOST_BY_TAPPING = 4
_RECENT_MOVES = 10


class TableView(View):
    """Shows the set-up of a real game, and then one screen for its current action."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Table", "style", "At the table", False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._dialog: QuestionDialog | None = None
        self._advised_draw = 0
        self._setup = SetupPanel(context)
        with box("panel one-action", "section") as section:
            section.props["aria-label"] = "The action"
            self._totals = Fragment(self._open, name="totals")
            self._numbers = Fragment(self._set_number, name="numbers")
            self._answer = AnswerBox(name="answer")
            self._cursed = Fragment(self._record, name="cursed")
            self._pad = Fragment(self._draw, name="faces")
            self._counts = Fragment(self._count, name="counted")
            self._recent = Fragment(self._keep, name="recent")
            self._buttons = Fragment(self._open, name="buttons")
            self._error = Fragment(name="table error")
        with panel("Every draw"):
            self._details = Fragment(name="draws")
            self._downloads = FoldedDownloads(context)
        for name in self._table.open_dialogs:
            self._show_dialog(name)

    @property
    def _table(self) -> TrackedGame:
        return self.workspace.state.table

    def refresh(self) -> None:
        """Show the game as it is now, and schedule the advice for the current action."""
        table, now = self._table, tracking.cards_now(self._table)
        self._setup.refresh()
        self._totals.show("totals", now, table.cards.held_count if table.is_light else tracking.held_now(table).total())
        keys = "draw", "need", "reduction", "bonus", "sevens", "involved"
        self._numbers.show("action_numbers", {key: table_questions.number(table, key) for key in keys}, table.locked)
        self._downloads.jobs = self.workspace.jobs.schedule("live", [table_questions.job_spec(table, "draw")])
        (job,) = self._downloads.jobs
        self._answer.follow(job, "draw", table)
        if job.succeeded:
            self._advised_draw = job.data["advice"]["best"]["draw"]
            self._details.show("draw_details", job.data)
        self._answer.visible, self._cursed.visible = not now.cursed, now.cursed
        self._cursed.show("cursed", now.danger)
        self._pad.visible = self._recent.visible = not table.is_light
        self._pad.show("face_pad", tracking.in_order(tracking.all_cards(table)), now)
        self._recent.show(
            "recent_moves", table.cards.moves[-_RECENT_MOVES:], len(tracking.just_drawn(table.cards)), now
        )
        self._counts.visible = table.is_light
        self._counts.show("deck_counts", now, table.cards.held_count, table.cards.pile_curses, self._advised_draw)
        self._buttons.show("table_buttons", table.cards.moves[-1:], self._other_undo(), table.is_light)
        self._downloads.refresh()
        if self._dialog and self._dialog.element.value:
            self._dialog.refresh()

    def _other_undo(self) -> str:
        """Return the Undo button's text for undoing a recount or the start of a new game, or "" if there is none."""
        table = self._table
        if not table.earlier:
            return ""
        if table.is_light and table.earlier[-1].left is not None:
            return (
                f"back to {table.earlier[-1].left} cards"
                if table.earlier[-1].left != table.cards.left
                else "last count"
            )
        return "new game" if table.cards == TrackedCards() else "the cards entered"

    def _set_number(self, choice: str) -> None:
        table, (key, _, value) = self._table, choice.partition(" ")
        if key == "more":
            self._show_dialog("draw")
        elif key == "locked":
            table.locked = not table.locked
        else:
            table.numbers[key] = (
                int(value) if value else (table_questions.number(table, key) + 1) % (_MOST_BY_TAPPING + 1)
            )
        self.workspace.changed()

    def _draw(self, face: str) -> None:
        table_questions.end_action(self._table)
        try:
            self._add_move(f"draw {face}")
        except sim7c.InputError:
            offered = tracking.corrections(self._table, face)
            _ask("That card should not be there", self._record, "corrections", face, offered)

    def _keep(self, face: str) -> None:
        if face in tracking.just_drawn(self._table.cards):
            self._record(f"keep {face}")

    def _eat(self, cards: str) -> None:
        if self._table.is_light:
            left = tracking.cards_now(self._table).deck_size + int(cards)
            self._commit(tracking.counted_only(self._table, left=left, pile_curses=None))
        else:
            self._record(f"recover {cards}")

    def _count(self, choice: str) -> None:
        table, (key, change) = self._table, choice.split()
        before = getattr(table.cards, key)
        cards = tracking.counted_only(table, **{key: 0 if before is None else max(before + int(change), 0)})
        if key == "left":
            table_questions.end_action(table)
        elif int(change) < 0 and (before is None or cards == table.cards):
            setattr(cards, key, None)  # Lowering a count below its minimum sets it to "not sure".
        self._commit(cards)

    def _open(self, name: str) -> None:
        if name == "undo":
            self._undo()
        elif name == "setup":
            self._setup.toggle()
        else:
            self._show_dialog(name)
            self.workspace.changed()

    def _show_dialog(self, name: Any) -> None:
        """Open the named dialog: an odds question such as `hunt`, the meal (`eat`), or the other moves.

        The name is kept in the game's `open_dialogs` until the dialog closes.
        """
        table, now = self._table, tracking.cards_now(self._table)
        if name in table_questions.QUESTIONS:
            self._dialog = QuestionDialog(self.context, name)
            element = self._dialog.element
        elif name == "eat":
            element = _ask("How many cards went back?", self._eat, "meal", now.pile_size)
        else:
            new_faces = tracking.in_order([*tracking.all_cards(table), *tracking.NEW_FACES])
            held, pile = tracking.in_order(tracking.held_now(table)), tracking.in_order(now.pile)
            element = _ask("Other moves", self._other_move, "other_moves", held, pile, new_faces, now)
        table.open_dialogs = [*(other for other in table.open_dialogs if other != name), name]
        element.on_value_change(lambda: self._forget_dialog(name))

    def _forget_dialog(self, name: str) -> None:
        self._table.open_dialogs = [other for other in self._table.open_dialogs if other != name]
        self.workspace.changed()

    def _other_move(self, move: str) -> None:
        if move == "look":
            EntryDialog(self.workspace)
        else:
            self._record(move)

    def _undo(self) -> None:
        refusal = "Those cards do not fit this deck. Change the set-up back first."
        with changing_game(self.workspace, self._error, refusal) as table:
            table.undo()

    def _record(self, move: str) -> None:
        try:
            self._add_move(move)
        except sim7c.InputError as error:
            self._error.show_text(f"That cannot be recorded: {str(error).rpartition(': ')[2]}.", "error")

    def _add_move(self, move: str) -> None:
        """Add a move to the game's record. Raises InputError if it is impossible."""
        table = self._table
        cards = table.cards.model_copy(update={"moves": [*table.cards.moves, move]})
        tracking.cards_now(table, cards)
        table.cards, table.setup_open = cards, False
        self._error.show_text("")
        self.workspace.changed()

    def _commit(self, cards: TrackedCards) -> None:
        if cards != self._table.cards:
            self._table.commit(cards)
        self.workspace.changed()


def _ask(title: str, on_pick: Callable[[str], None], macro: str, *arguments: object) -> ui.dialog:
    """Open a dialog that shows a macro's buttons. The first tap on one calls `on_pick` and closes the dialog."""

    def pick(choice: str) -> None:
        if element.value:
            element.close()
            on_pick(choice)

    with dialog(title) as element:
        element.props["transition-duration"] = 0
        Fragment(pick, name=macro).show(macro, *arguments)
        with box("row end"):
            button("Cancel", element.close)
    return element
