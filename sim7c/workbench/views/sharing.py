"""The panel at the bottom of a view that offers each result as a download, and shows the equivalent command line."""

from collections.abc import Sequence

from nicegui import run, ui
from typing_extensions import override

import sim7c
from sim7c.workbench import downloads
from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, box, button, panel


class DownloadsPanel(Component):
    """Lists the downloads and the command line for each of a view's results.

    Before each `refresh`, set `jobs` to the view's jobs. With `report`, there is also a button for the full HTML
    report.
    """

    def __init__(self, context: ViewContext, *, report: bool = True) -> None:
        super().__init__(context)
        self.jobs: Sequence[Job] = ()
        self.titles: dict[Job, str] = {}  # Titles to show instead of the jobs' own titles.
        self._report = report
        about = f"Run in {self.workspace.folders.working}, each command gives the same figures."
        with panel("Downloads and commands", about, "wide") as self.panel:
            self._list = Fragment(self._pick, name="sharing")
            if report:
                with box("row"):
                    button("Write the full HTML report", self._write_report, icon="description")
                self._status = JobStatus(self, name="report")

    @override
    def refresh(self) -> None:
        entries = [
            (
                self.titles.get(job, job.spec.title),
                job.spec.command,
                downloads.formats_of(job.result) if job.succeeded else {},
            )
            for job in self.jobs
        ]
        self._list.show("sharing", entries)
        if self._report and (job := self.workspace.jobs.latest("report")):
            self._status.follow([job], finished=f"The report was made as by: {job.spec.command}")

    async def _pick(self, choice: str) -> None:
        place, _, ending = choice.partition(" ")
        if int(place) >= len(self.jobs):
            return
        job = self.jobs[int(place)]
        if ending == "copy":
            ui.clipboard.write(job.spec.command)
            ui.notify("The command is copied.")
        elif job.succeeded:
            name = job.spec.command.split()[1] + ending
            try:
                ui.download.content(await run.io_bound(downloads.saved, job.result, ending), name)
            except sim7c.InputError as error:
                ui.notify(str(error), type="negative")

    def _write_report(self) -> None:
        spec = self.questions.report(self.workspace.draft.edits)
        self.workspace.awaited_report = self.workspace.jobs.schedule("report", [spec])[0]
        self.workspace.notify()
