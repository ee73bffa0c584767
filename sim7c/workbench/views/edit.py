"""Edit: change a value, and see at once what it does against the baseline."""

from typing import Any

from sim7c.workbench import charts
from sim7c.workbench.jobs import Job
from sim7c.workbench.values import site_term
from sim7c.workbench.views.base import Context, View
from sim7c.workbench.views.card_form import CardForm
from sim7c.workbench.views.changes import Changes
from sim7c.workbench.views.grid import ValueGrid
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.sharing import Sharing
from sim7c.workbench.views.status import Status
from sim7c.workbench.views.terrains import TerrainMap
from sim7c.workbench.widgets import Chart, Fragment, box, button, panel

_ABOUT_GRID = "Click a value to change it. A cost may be one for each player count, as 2, 3, 3, 4."


class EditView(View):
    """The grid, beside the effect of its edits."""

    TITLE, ICON = "Edit", "edit"

    def __init__(self, context: Context) -> None:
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
                self._curves = Chart(
                    description, lambda actions: context.go("replay", actions=actions), name="survival"
                )
                self._status = Status(self)
                self._findings = Fragment(name="findings")
        with box("stack"):
            self._changes = Changes(context, toolbar)
        with panel("Map", "Choose a terrain to find its cards in the grid."):
            self._map = TerrainMap(context, self._find_terrain)
        self._sharing = Sharing(context)

    def receive(self, **request: Any) -> None:
        self._find_terrain(request["site"])

    def refresh(self) -> None:
        ask, draft = self.questions, self.workspace.draft
        edits, baseline = draft.edits, draft.baseline
        tasks = {"now": ask.cell(edits)}
        if edits != baseline:
            tasks["baseline"] = ask.cell(baseline)
            tasks |= {"rate": ask.difference(edits, baseline), "margin": ask.margin_difference(edits, baseline)}
        versions = {name: own for name, own in draft.versions.items() if own != baseline}
        later = [ask.difference(own, baseline, f"Version {name}") for name, own in versions.items()]
        jobs = self.workspace.jobs.want("live", [*tasks.values(), ask.check(edits), *later])
        named, check = dict(zip(tasks, jobs, strict=False)), jobs[len(tasks)]
        self._status.follow(jobs)
        self._show_curves(named["now"], named.get("baseline"))
        figures = named["now"].data
        differences = [_difference(named[scale]) for scale in ("rate", "margin") if scale in named]
        self._difference.show("difference", figures and figures.rate, *differences)
        found = check.result.findings if check.done else ()
        self._findings.show("findings", [(one.severity, self.workspace.shortened(one.message)) for one in found])
        self._changes.differences = dict(zip(versions, map(_difference, jobs[len(tasks) + 1 :]), strict=True))
        self._map.figures = figures or self._map.figures
        self._sharing.jobs = jobs
        self._sharing.titles = {named["baseline"]: "The same for the baseline"} if "baseline" in named else {}
        for part in (self._party, self._grid, self._changes, self._map, self._sharing):
            part.refresh()

    def _show_curves(self, now: Job, baseline: Job | None) -> None:
        """The last curves stay until the new version has games, so that the chart moves and does not blink."""
        if now.data or now.over:
            lines = (
                [charts.Line("baseline", baseline.data.curve, charts.GREY, True)] if baseline and baseline.data else []
            )
            name = "with your edits" if baseline else "baseline"
            lines += [charts.Line(name, now.data.curve, charts.COLORS[0])] if now.data else []
            self._curves.show(charts.survival, lines)

    def _find_terrain(self, site: str) -> None:
        self._map.picked = site
        self._grid.search(site_term(site))
        self._grid_panel.run_method("scrollIntoView", {"block": "nearest"})
        self.workspace.notify()


def _difference(job: Job) -> dict[str, Any]:
    """Return a comparison's row so far, with `final` once it is over. Before any estimate it has no difference."""
    if job.done:
        return dict(job.data["differences"][0], final=True)
    so_far = next((row for row in job.estimates if row.get("difference") is not None), {"difference": None})
    return dict(so_far, final=job.over)
