"""The Edit view, in which the user changes a value and sees at once how the results differ from the baseline."""

from typing import Any

from typing_extensions import override

from sim7c.workbench import charts
from sim7c.workbench.curves import CellFigures
from sim7c.workbench.jobs import Job
from sim7c.workbench.values import site_term
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.card_form import CardForm
from sim7c.workbench.views.changes import ChangesPanel
from sim7c.workbench.views.grid import ValueGrid
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.views.terrains import ShadedMap
from sim7c.workbench.widgets import ChartElement, Fragment, box, button, panel

_ABOUT_GRID = "Click a value to change it. A cost may be one for each player count, as 2, 3, 3, 4."


class EditView(View):
    """Shows the grid of editable values next to charts of the effect that the edits have."""

    TITLE, ICON = "Edit", "edit"

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._party = PartyControls(context)
        with box("split wide"):
            with panel("Cards and actions", _ABOUT_GRID) as self._grid_panel:
                self._grid = ValueGrid(context)
                with box("row") as toolbar:
                    button("Enter a real card", lambda: CardForm(self.workspace), icon="add_card")
            with panel("Against the baseline"):
                self._difference = Fragment(name="difference")
                description = "The survival curves of the baseline and of the edited curse."
                self._curves = ChartElement(
                    description, lambda actions, _: context.go("replay", actions=actions), name="survival"
                )
                self._way_note = Fragment(name="way note")
                self._status = JobStatus(self)
                self._findings = Fragment(name="findings")
        with box("stack"):
            self._changes = ChangesPanel(context, toolbar)
        with panel("Map", "Choose a terrain to find its cards in the grid."):
            self._map = ShadedMap(context, self._find_terrain)
        self._downloads = DownloadsPanel(context)

    @override
    def receive(self, **request: Any) -> None:
        self._find_terrain(request["site"])

    @override
    def refresh(self) -> None:
        questions, draft = self.questions, self.workspace.draft
        edits, baseline = draft.edits, draft.baseline
        early = self.workspace.held_way.provisional_specs(questions, edits)
        # The comparison of win rates holds the baseline's way, so it need not wait for the search in the run.
        specs = {}
        if edits != baseline:
            specs = {"baseline": questions.cell(baseline), "rate": questions.difference(edits, baseline)}
        specs["now"] = questions.cell(edits)
        if edits != baseline:
            specs["margin"] = questions.margin_difference(edits, baseline)
        versions = {name: version_edits for name, version_edits in draft.versions.items() if version_edits != baseline}
        later = [
            questions.difference(version_edits, baseline, f"Version {name}") for name, version_edits in versions.items()
        ]
        scheduled = self.workspace.jobs.schedule("live", [*early, *specs.values(), questions.check(edits), *later])
        provisional, jobs = scheduled[: len(early)], scheduled[len(early) :]
        named, check = dict(zip(specs, jobs, strict=False)), jobs[len(specs)]
        live = self.workspace.held_way.live_cell(provisional, named["now"])
        figures = live.figures
        self._status.follow(jobs)
        self._way_note.show_text(live.note, "warning" if live.provisional else "notice")
        if figures or named["now"].finished:  # Until then the previous curves stay, so that the chart does not flicker.
            self._show_curves(figures, named.get("baseline"))
        differences = [_difference(named[scale]) for scale in ("rate", "margin") if scale in named]
        self._difference.show("difference", figures and figures.rate, *differences)
        found = check.result.findings if check.succeeded else ()
        self._findings.show(
            "findings", [(finding.severity, self.workspace.shorten_paths(finding.message)) for finding in found]
        )
        self._changes.differences = dict(zip(versions, map(_difference, jobs[len(specs) + 1 :]), strict=True))
        self._map.figures = figures or self._map.figures
        self._downloads.jobs = jobs
        self._downloads.titles = {named["baseline"]: "The same for the baseline"} if "baseline" in named else {}
        for part in (self._party, self._grid, self._changes, self._map, self._downloads):
            part.refresh()

    def _show_curves(self, now: CellFigures | None, baseline: Job | None) -> None:
        """Draw the survival curves with and without the edits."""
        lines = []
        if baseline and baseline.data:
            lines.append(charts.ChartLine("baseline", baseline.data.curve, charts.GREY, True))
        if now:
            lines.append(charts.ChartLine("with your edits" if baseline else "baseline", now.curve, charts.COLORS[0]))
        self._curves.show(charts.survival, lines)

    def _find_terrain(self, site: str) -> None:
        self._map.picked = site
        self._grid.search(site_term(site))
        self._grid_panel.run_method("scrollIntoView", {"block": "nearest"})
        self.workspace.notify()


def _difference(job: Job) -> dict[str, Any]:
    """Return the latest estimate of a comparison job, with the key `final` set to whether the job has finished.

    The key `difference` is None until there is an estimate.
    """
    if job.succeeded:
        return dict(job.data["differences"][0], final=True)
    so_far = next((row for row in job.estimates if row.get("difference") is not None), {"difference": None})
    return dict(so_far, final=job.finished)
