"""The progress bar and the status line of background jobs."""

from collections.abc import Sequence

from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import Component
from sim7c.workbench.widgets import Fragment


class JobStatus(Fragment):
    """Shows the error of a job that failed, or otherwise the progress of the first unfinished job."""

    def __init__(self, component: Component, *, name: str = "status") -> None:
        super().__init__(name=name)
        self._component, self._workspace = component, component.workspace

    def follow(self, jobs: Sequence[Job], *, finished: str = "") -> None:
        """Show the state of these jobs, or the text `finished` if all of them have finished without an error."""
        failed = next((job for job in jobs if job.error), None)
        busy = next((job for job in jobs if not job.finished), None)
        if failed:
            self.show_text(self._workspace.shorten_paths(failed.error), "error")
        elif busy:
            done, total = (busy.progress.done, busy.progress.total) if busy.progress else (0, 0)
            self.show("progress", busy.spec.title, done, total, busy.spec.preparing)
        else:
            self.show("finished", finished)

    def follow_study(self, job: Job | None, *, out_of_date: str, finished: str = "") -> None:
        """Show the state of a job that the user started with a button, if there is one.

        Args:
            job: The job, or None if none has been started.
            out_of_date: The text to show at its end if the scenario, the edits or the party have changed meanwhile.
            finished: A text to show at its end in any case, instead of `out_of_date`.
        """
        current_inputs = self._component.questions.inputs(self._workspace.draft.edits)
        if job and job.spec.inputs != current_inputs:
            finished = finished or out_of_date
        self.follow([job] if job else [], finished=finished)
