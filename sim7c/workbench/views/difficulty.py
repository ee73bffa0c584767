"""The Difficulty view, which shows how often a party wins, how comfortably, and where and why it loses."""

from typing_extensions import override

from sim7c.words import counted
from sim7c.workbench import charts, wording
from sim7c.workbench.curves import CellFigures, Row, SurvivalCurve
from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.party import PLAYER_COUNTS, PartyControls, mode_labels
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.views.terrains import ShadedMap, about_visits
from sim7c.workbench.views.ways import WaysPanel
from sim7c.workbench.widgets import ChartElement, Checkboxes, Fragment, box, button, fold, panel

_ABOUT_CURVES = "The share of parties that are still alive. Click a curve to watch a game that is lost there."
_ABOUT_CLOCKS = "The average value of each counter that harms the party, in the games that are still going."


class DifficultyView(View):
    """Shows detailed results for one player count and mode, and a table of win rates for the others."""

    TITLE, ICON = "Difficulty", "insights"
    NEEDS_FINISHED_CURSE = True

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._causes_found: list[Row] = []
        self._curves_shown: dict[tuple[int, str], SurvivalCurve] = {}
        with panel("Verdict"):
            self._verdict = Fragment(name="verdict")
            self._way_note = Fragment(name="way note")
            self._status = JobStatus(self)
            self._findings = Fragment(name="findings")
        self._party = PartyControls(context, unfolded=True)
        with box("stack"):
            with panel("Why parties lose"):
                self._causes = Fragment(self._replay_cause, name="causes")
            with panel("Clocks", _ABOUT_CLOCKS) as self._clock_panel:
                self._clocks = ChartElement("Each clock's counter over time.", lambda *_: None, name="clocks")
        with box("stack"):
            self._add_other_parties()
            with panel("Survival", _ABOUT_CURVES):
                description = "Survival curves. The tables beside it give their figures."
                self._curves = ChartElement(description, self._replay_loss, name="survival")
                self._examples = Fragment(lambda game: context.go("replay", game=int(game)), name="examples")
        with panel("Map", "Choose a terrain to see its figures."):
            self._map = ShadedMap(context, self._pick_terrain)
            self._terrain = Fragment(self._show_terrain_in_view, name="terrain")
        with box("stack"):
            self._ways = WaysPanel(context)
            with panel("How far parties get", "The deck is the average number of cards in it on arrival."):
                self._stages = Fragment(name="stages")
        self._downloads = DownloadsPanel(context)

    @override
    def refresh(self) -> None:
        questions, edits = self.questions, self.workspace.draft.edits
        early = self.workspace.held_way.provisional_specs(questions, edits)
        specs = [questions.cell(edits), questions.margin(edits), questions.grid(edits), questions.causes(edits)]
        *provisional, cell, margin, grid, causes = self.workspace.jobs.schedule("live", [*early, *specs])
        live = self.workspace.held_way.live_cell(provisional, cell)
        figures = live.figures
        self._status.follow([cell, margin, grid, causes])
        self._way_note.show_text(live.note, "warning" if live.provisional else "notice")
        self._show_verdict(figures, causes if causes.succeeded else margin)
        self._show_grid(figures, grid)
        self._show_causes(causes)
        self._stages.show("stages", figures.stages if figures else None, figures and figures.rate)
        self._examples.show("examples", figures.examples if figures else [])
        self._clock_panel.visible = bool(figures and figures.clocks)
        self._clocks.show(charts.counters, figures.clocks if figures else {})
        check, shorten = self.workspace.edited.check, self.workspace.shorten_paths
        faults = [(finding.severity, shorten(finding.message)) for finding in check.findings]
        self._findings.show("findings", faults + [("note", shorten(note)) for note in check.input_notes])
        self._show_terrain(figures)
        self._ways.ways = causes.data["ways"] if causes.succeeded else []
        self._map.way_terrains = self._ways.terrains or (figures.way.terrains if figures else [])
        self._map.figures, self._downloads.jobs = figures, [cell, grid, causes]
        for part in (self._party, self._map, self._ways, self._downloads):
            part.refresh()

    def _add_other_parties(self) -> None:
        with panel("Games won by other parties", "Choose one to study it."):
            self._grid = Fragment(self._select_cell, name="rates")
            with box("row"):
                button("Compare modes and curses", lambda: self.context.go("compare"), icon="compare_arrows")
            with fold("Choose the rows and columns") as choices:
                choices.props["data-part"] = "rows and columns"
                self._counts = Checkboxes("Player counts to show", self._tick_count)
                self._modes = Checkboxes("Modes to show", self._tick_mode)

    def _show_verdict(self, figures: CellFigures | None, margin: Job) -> None:
        party = self.workspace.state.party
        limits = margin.data["cells"][0] if margin.succeeded else None
        words, rate = figures and wording.verdict(party, figures.rate, limits), figures and figures.rate
        about_margin, caveat = wording.about_margin(limits) if limits else "", figures.caveat if figures else ""
        self._verdict.show("verdict", words, rate, limits, about_margin, party.seed, caveat)

    def _show_grid(self, figures: CellFigures | None, grid: Job) -> None:
        party = self.workspace.state.party
        studied = party.players, party.mode
        rates = {(row["players"], row["mode"]): row for row in grid.estimates} | (
            grid.data.rates if grid.succeeded else {}
        )
        curves: dict[tuple[int, str], SurvivalCurve] = dict(grid.data.curves) if grid.data else {}
        if figures:
            rates[studied], curves[studied] = figures.rate, figures.curve
        modes = {mode: wording.mode_name(mode) for mode in party.modes}
        self._grid.show("rates", party.counts[:], modes, rates, studied, grid.finished)
        counts = {count: counted(count, "player") for count in PLAYER_COUNTS}
        self._counts.offer(counts, party.counts, fixed=[party.players])
        self._modes.offer(mode_labels(self.opened.lists["modes"]), party.modes, fixed=[party.mode])
        if len(party.counts) > 1:
            shown = [((count, party.mode), counted(count, "player"), count - 1) for count in party.counts]
        else:
            shown = [((party.players, mode), mode, place) for place, mode in enumerate(party.modes)]
        lines = [
            charts.ChartLine(name, curves[key], charts.COLORS[place % len(charts.COLORS)], place >= len(charts.COLORS))
            for key, name, place in shown
            if key in curves
        ]
        self._curves.show(charts.survival, lines)
        self._curves_shown = {key: curves[key] for key, _, _ in shown if key in curves}

    def _show_causes(self, job: Job) -> None:
        self._causes_found = found = job.data["causes"] if job.succeeded else []
        if not found:
            if job.succeeded:
                self._causes.show_text("No action or effect, taken away alone, raises the win rate.", "note")
            else:
                self._causes.show_text(
                    "" if job.finished else "This takes longest, as the games are played again without each cause.",
                    "note",
                )
            return
        first, cell, handicap = found[0], job.data["cells"][0], ""
        if first["counter"]:
            handicap = f", with “{first['counter']}” moved on by {first['strain']} at the start"
        elif first["strain"] != cell["strain"]:
            verb = "discarded" if first["strain"] >= 0 else "given back"
            handicap = f", with {counted(abs(first['strain']), 'card')} {verb} for every 100 drawn"
        self._causes.show("causes", found, handicap, cell["wins"] == cell["games"])

    def _show_terrain(self, figures: CellFigures | None) -> None:
        site = next((row for row in self.workspace.edited.lists["map"] if row["site"] == self._map.picked), None)
        visit = figures.visits.get(self._map.picked) if figures else None
        about = about_visits(visit) if visit and visit["visited"] else "never visited" if figures else ""
        self._terrain.show("terrain", site, about, bool(visit and visit["lost"]))

    def _tick_count(self, count: str) -> None:
        party = self.workspace.state.party
        party.counts = sorted({*party.counts} ^ {int(count)} | {party.players})
        self.workspace.changed()

    def _tick_mode(self, mode: str) -> None:
        party = self.workspace.state.party
        ticked = {*party.modes} ^ {mode} | {party.mode}
        party.modes = [known for known in mode_labels(self.opened.lists["modes"]) if known in ticked]
        self.workspace.changed()

    def _select_cell(self, cell: str) -> None:
        party = self.workspace.state.party
        players, _, party.mode = cell.partition(" ")
        party.players = int(players)
        self.workspace.changed()

    def _pick_terrain(self, site: str) -> None:
        self._map.picked = site
        self.workspace.notify()

    def _show_terrain_in_view(self, view: str) -> None:
        self.context.go(view, site=self._map.picked)

    def _replay_loss(self, actions: int, height: float) -> None:
        """Replay a loss of the party whose survival curve is nearest to the point that was clicked."""
        party, curves = self.workspace.state.party, self._curves_shown
        if curves:
            party.players, party.mode = min(curves, key=lambda key: abs(100 * curves[key].at(actions) - height))
        self.context.go("replay", actions=actions)

    def _replay_cause(self, place: str) -> None:
        if int(place) < len(self._causes_found):
            self.context.go("replay", cause=self._causes_found[int(place)])
