"""The Edit view, in which the user builds or changes a curse and sees at once how hard it is."""

from typing import Any

from typing_extensions import override

from sim7c.workbench.design.card_fields import KINDS
from sim7c.workbench.values import site_term
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.card_editor import CardEditor
from sim7c.workbench.views.changes import ChangesPanel
from sim7c.workbench.views.edit_results import EditResults
from sim7c.workbench.views.grid import ValueGrid
from sim7c.workbench.views.map_editor import MapEditor
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.widgets import Fragment, box, button, panel, select

_ABOUT_GRID = "Click a value to change it, or a card's name to open the card. Click an estimate to play that change."


class EditView(View):
    """Shows the map editor and the grid of values, next to the difficulty that the edits give."""

    TITLE, ICON = "Edit", "edit"

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._listed_for: object = None
        self._party = PartyControls(context)
        with box("edit-bar wide") as toolbar:
            self._headline = Fragment(name="headline").classes("grow")
        with box("edit-columns wide"):
            with panel("Map", classes="edit-map"):
                self._map = MapEditor(context)
            with panel("How hard is it?", classes="edit-results"):
                self._results = EditResults(context)
            with panel("Cards, actions and rules", _ABOUT_GRID, "edit-grid"):
                with box("row"):
                    self._cards = select("Open any card", {}, with_input=True).classes("grow")
                    self._cards.on_value_change(self._open_card)
                    button("New card", lambda: CardEditor(self.workspace), icon="add_card")
                self._grid = ValueGrid(context)
                self._estimate_note = Fragment()
        self._changes = ChangesPanel(context, toolbar)
        self._downloads = DownloadsPanel(context)

    @override
    def receive(self, **request: Any) -> None:
        self._map.chosen = request["site"]
        self._grid.search(site_term(request["site"]))

    @override
    def refresh(self) -> None:
        results = self._results
        results.refresh()
        self._headline.show("edit_headline", self.workspace.edited.unfinished, results.win_rate, results.is_current)
        self._changes.differences = results.version_differences
        self._party.refresh()
        self._changes.refresh()
        if results.awaits_first_curve:
            return
        self._map.estimates = self._grid.estimates = results.estimates
        self._map.estimate_note = results.estimate_note
        self._estimate_note.show_text(results.estimate_note, "note")
        self._downloads.jobs, self._downloads.titles = results.jobs, results.job_titles
        self._list_cards()
        for part in (self._map, self._grid, self._downloads):
            part.refresh()

    def _list_cards(self) -> None:
        """Fill the list of cards to open, with the user's own first."""
        edited = self.workspace.edited
        if edited is self._listed_for:
            return
        self._listed_for, design = edited, edited.design
        ids = sorted(design.cards, key=lambda card_id: card_id not in edited.own_cards)
        labels = {card: f"{design.label_of(card)} · {KINDS[design.cards[card]['kind']]}" for card in ids}
        if labels != self._cards.options:
            self._cards.set_options(labels)

    def _open_card(self) -> None:
        if card_id := self._cards.value:
            self._cards.value = None
            self._cards.run_method("blur")
            CardEditor(self.workspace, card_id)
