"""The panel at the foot of a view: each result's downloads, and the command that gives the same result."""

from collections.abc import Sequence

from nicegui import run, ui

import sim7c
from sim7c.workbench import downloads
from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import Context, Part
from sim7c.workbench.views.status import Status
from sim7c.workbench.widgets import Fragment, box, button, panel


class Sharing(Part):
    """Set `jobs` to the view's before each `refresh`. With `report`, it also offers the scenario's full report."""

    def __init__(self, context: Context, *, report: bool = True) -> None:
        super().__init__(context)
        self.jobs: Sequence[Job] = ()
        self.titles: dict[Job, str] = {}  # for those that this view calls by another name
        self._report = report
        self._awaited: Job | None = None
        about = f"Run in {self.workspace.folders.given}, each command gives the same figures."
        with panel("Downloads and commands", about, "wide") as self.panel:
            self._list = Fragment(self._pick, name="sharing")
            if report:
                with box("row"):
                    button("Write the full HTML report", self._write_report, icon="description")
                self._status = Status(self, name="report")

    def refresh(self) -> None:
        entries = [
            (self.titles.get(job, job.task.title), job.task.command, downloads.kinds_of(job.result) if job.done else {})
            for job in self.jobs
        ]
        self._list.show("sharing", entries)
        if self._report and (job := self.workspace.jobs.latest("report")):
            self._status.follow([job], finished=f"The report was made as by: {job.task.command}")
            if job.done and job is self._awaited:
                self._awaited = None
                ui.download.content(job.data, "report.html")

    async def _pick(self, choice: str) -> None:
        place, _, ending = choice.partition(" ")
        if int(place) >= len(self.jobs):
            return
        job = self.jobs[int(place)]
        if ending == "copy":
            ui.clipboard.write(job.task.command)
            ui.notify("The command is copied.")
        elif job.done:
            name = job.task.command.split()[1] + ending
            try:
                ui.download.content(await run.io_bound(downloads.saved, job.result, ending), name)
            except sim7c.InputError as error:
                ui.notify(str(error), type="negative")

    def _write_report(self) -> None:
        task = self.questions.report(self.workspace.draft.edits)
        self._awaited = self.workspace.jobs.want("report", [task])[0]
        self.workspace.notify()
