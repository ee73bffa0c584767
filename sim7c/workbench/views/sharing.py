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
        self._listed: Sequence[Job] = ()  # The view's jobs, and the report's if one was asked for.
        self._report = report
        with panel("Downloads", classes="wide") as self.panel:
            self._list = Fragment(self._pick, name="sharing")
            if report:
                with box("row"):
                    button("Write the full HTML report", self._write_report, icon="description")
                self._status = JobStatus(self, name="report")

    @override
    def refresh(self) -> None:
        report = self.workspace.jobs.latest("report") if self._report else None
        self._listed = [*self.jobs, report] if report else self.jobs
        entries = [
            (
                self.titles.get(job, job.spec.title),
                job.spec.command,
                downloads.formats_of(job.result) if job.succeeded and job is not report else {},
            )
            for job in self._listed
        ]
        self._list.show("sharing", entries, str(self.workspace.folders.working))
        if report:
            self._status.follow([report], finished="The report is written, and is among your downloads.")

    async def _pick(self, choice: str) -> None:
        place, _, ending = choice.partition(" ")
        if int(place) >= len(self._listed):
            return
        job = self._listed[int(place)]
        if ending == "copy":
            ui.clipboard.write(job.spec.command)
            ui.notify("The command is copied.")
        elif job.succeeded:
            name = downloads.file_name(job.spec.subject, self.titles.get(job, job.spec.title), ending)
            try:
                ui.download.content(await run.io_bound(downloads.saved, job.result, ending), name)
            except sim7c.InputError as error:
                ui.notify(str(error), type="negative")

    def _write_report(self) -> None:
        spec = self.questions.report(self.workspace.draft.edits)
        self.workspace.awaited_report = self.workspace.jobs.schedule("report", [spec])[0]
        self.workspace.notify()
