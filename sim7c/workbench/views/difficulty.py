"""The Difficulty view, which shows how often a party wins, how comfortably, and where and why it loses."""

from typing_extensions import override

from sim7c.words import counted, percent
from sim7c.workbench import charts
from sim7c.workbench.curves import CellFigures, Row, SurvivalCurve
from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.views.terrains import ShadedMap, about_visits
from sim7c.workbench.widgets import ChartElement, Fragment, box, panel

_ABOUT_CURVES = "The share of parties still alive, with its 95% band. Click a curve to replay a game lost there."
_ABOUT_CAUSES = (
    "The rise in the win rate when the same games are played without each cause, with its 95% interval. "
    "Gains overlap, so they do not add up. Choose one to replay a game that it struck."
)


class DifficultyView(View):
    """Shows detailed results for one player count and mode, and a table of win rates for the others."""

    TITLE, ICON = "Difficulty", "insights"

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._party = PartyControls(context, several=True)
        self._picked_way = ""
        self._causes_found: list[Row] = []
        self._curves_shown: dict[tuple[int, str], SurvivalCurve] = {}
        with box("stack"):
            with panel("Verdict"):
                self._verdict = Fragment(name="verdict")
                self._way_note = Fragment(name="way note")
                self._status = JobStatus(self)
                self._findings = Fragment(name="findings")
            with panel("Win rates", "With 95% intervals. Choose one to study it."):
                self._grid = Fragment(self._select_cell, name="rates")
        with panel("Survival", _ABOUT_CURVES):
            description = "Survival curves. The tables beside it give their figures."
            self._curves = ChartElement(description, self._replay_loss, name="survival")
            self._examples = Fragment(lambda game: context.go("replay", game=int(game)), name="examples")
        with box("stack"):
            with panel("Why parties lose", _ABOUT_CAUSES):
                self._causes = Fragment(self._replay_cause, name="causes")
            with panel("Stages", "The share of games that reach each goal, and the cards in the deck by then."):
                self._stages = Fragment(name="stages")
        with panel("Map", "Choose a terrain to see its figures."):
            self._map = ShadedMap(context, self._pick_terrain)
            self._terrain = Fragment(self._show_terrain_in_view, name="terrain")
            self._ways = Fragment(self._pick_way, name="ways")
        self._downloads = DownloadsPanel(context)

    @override
    def refresh(self) -> None:
        questions, edits = self.questions, self.workspace.draft.edits
        early = self.workspace.held_way.provisional_specs(questions, edits)
        specs = [questions.cell(edits), questions.margin(edits), questions.grid(edits)]
        *provisional, cell, margin, grid, causes = self.workspace.jobs.schedule(
            "live", [*early, *specs, questions.causes(edits)]
        )
        jobs, live = [cell, grid, causes], self.workspace.held_way.live_cell(provisional, cell)
        figures = live.figures
        self._status.follow([cell, margin, grid, causes])
        self._way_note.show_text(live.note, "warning" if live.provisional else "notice")
        self._show_verdict(figures, causes if causes.succeeded else margin)
        self._show_grid(figures, grid)
        self._show_causes(causes)
        self._stages.show("stages", figures.stages if figures else None, figures and figures.rate)
        self._examples.show("examples", figures.examples if figures else [])
        check, shorten = self.opened.check, self.workspace.shorten_paths
        faults = [(finding.severity, shorten(finding.message)) for finding in check.findings]
        self._findings.show("findings", faults + [("note", shorten(note)) for note in check.input_notes])
        self._show_terrain(figures)
        self._show_ways(causes.data["ways"] if causes.succeeded else [])
        self._map.figures, self._downloads.jobs = figures, jobs
        for part in (self._party, self._map, self._downloads):
            part.refresh()

    def _show_verdict(self, figures: CellFigures | None, margin: Job) -> None:
        party = self.workspace.state.party
        found = margin.data["cells"][0] if margin.succeeded else None
        who = f"{counted(party.players, 'player')}, {party.mode}, played by {party.agent}"
        self._verdict.show("verdict", who, figures and figures.rate, found, figures.caveat if figures else "")

    def _show_grid(self, figures: CellFigures | None, grid: Job) -> None:
        party = self.workspace.state.party
        studied = party.players, party.mode
        rates = {(row["players"], row["mode"]): row for row in grid.estimates} | (
            grid.data.rates if grid.succeeded else {}
        )
        curves: dict[tuple[int, str], SurvivalCurve] = dict(grid.data.curves) if grid.data else {}
        if figures:
            rates[studied], curves[studied] = figures.rate, figures.curve
        self._grid.show("rates", party.counts[:], party.modes[:], rates, studied, grid.finished)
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
                    "" if job.finished else "They come last, as each suspect is played again.", "note"
                )
            return
        rows = [
            {"pick": place, "label": row["name"], "detail": row["text"], "faint": row["low"] <= 0}
            | {name: 100 * row[key] for name, key in (("value", "gain"), ("low", "low"), ("high", "high"))}
            for place, row in enumerate(found)
        ]
        first = found[0]
        own_strain = first["strain"] == job.data["cells"][0]["strain"]
        unit = f"Points of win rate, from {percent(first['win_rate_without'] - first['gain'], 0)}"
        handicap = f" with “{first['counter']}” moved by {first['strain']}" if first["counter"] else ""
        handicap = handicap or ("" if own_strain else f" at a strain of {first['strain']}")
        cell = job.data["cells"][0]
        self._causes.show("causes", rows, unit + handicap, cell["wins"] == cell["games"])

    def _show_terrain(self, figures: CellFigures | None) -> None:
        site = next((row for row in self.opened.lists["map"] if row["site"] == self._map.picked), None)
        visit = figures.visits.get(self._map.picked) if figures else None
        about = about_visits(visit) if visit and visit["visited"] else "never visited" if figures else ""
        self._terrain.show("terrain", site, about, bool(visit and visit["lost"]))

    def _show_ways(self, ways: list[Row]) -> None:
        """List the ways through the curse, and draw the one that the user picked, or else the party's own."""
        shown = max(ways, key=lambda way: (way["name"] == self._picked_way, way["chosen"]), default=None)
        self._map.route = [entry for entry in shown["route"] if "." not in entry] if shown else []
        self._ways.show("ways", ways, shown and shown["name"])

    def _pick_way(self, name: str) -> None:
        self._picked_way = name
        self.workspace.notify()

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
