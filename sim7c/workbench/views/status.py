"""How far some jobs have got, in a line and a bar."""

from collections.abc import Sequence

from sim7c.workbench.jobs import Job
from sim7c.workbench.views.base import Part
from sim7c.workbench.widgets import Fragment


class Status(Fragment):
    """Shows the first job that is not over, or the first error."""

    def __init__(self, part: Part, *, name: str = "status") -> None:
        super().__init__(name=name)
        self._workspace = part.workspace

    def follow(self, jobs: Sequence[Job], *, finished: str = "") -> None:
        """Show the state of these jobs. Once all are over, show the text `finished`."""
        failed = next((job for job in jobs if job.error), None)
        busy = next((job for job in jobs if not job.over), None)
        if failed:
            self.say(self._workspace.shortened(failed.error), "error")
        elif busy:
            done, total = (busy.progress.done, busy.progress.total) if busy.progress else (0, 0)
            self.show("progress", busy.task.title, done, total)
        else:
            self.show("finished", finished)
