"""Shows the answer to a player's question, on the Table view itself or in a dialog with the question's numbers."""

from sim7c.workbench import tracking
from sim7c.workbench.jobs import Job
from sim7c.workbench.state import TrackedGame
from sim7c.workbench.views import table_questions
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.widgets import Fragment, ToggleButtons, box, button, dialog, text

_LOCKS = {"open": "More may be drawn", "locked": "Locked"}


class AnswerBox(Fragment):
    """Shows a job's answer. The previous answer stays, marked as busy, until the new one is ready."""

    def follow(self, job: Job, question: str, table: TrackedGame) -> None:
        """Show the answer to the named question, or the job's error."""
        self.props.update({"aria-live": "polite", "aria-busy": str(not job.finished).lower()})
        if job.error:
            self.show_text(job.error, "error")
        elif job.succeeded:
            self.show(f"{question}_answer", job.data, tracking.cards_now(table).danger)


class FoldedDownloads(DownloadsPanel):
    """The downloads and the command line of an answer, folded away until the user asks for them."""

    def __init__(self, context: ViewContext) -> None:
        with box("folded", "details"):
            text("Save this answer", tag="summary")
            super().__init__(context, report=False)


class QuestionDialog(Component):
    """A dialog with one question's answer above its numbers. It opens when it is created."""

    def __init__(self, context: ViewContext, question: str) -> None:
        super().__init__(context)
        self._question = question
        self._lock_name = table_questions.QUESTIONS[question].lock
        with dialog(table_questions.QUESTIONS[question].title, "question") as self.element:
            self._answer = AnswerBox(name="verdict")
            self._locks = ToggleButtons("Lock", self._set_lock, labelled=False).classes("fill")
            self._fields = Fragment(self._step, name="fields")
            # The lock buttons apply to the action that the item helps, so move them down next to that action's numbers.
            if question == "craft":
                self._locks.move()
            self._details = Fragment(name="details")
            self._downloads = FoldedDownloads(context)
            with box("row end"):
                button("Close", self.element.close, main=True)

    def refresh(self) -> None:
        """Show the question's numbers, and schedule its answer."""
        table = self.workspace.state.table
        self._locks.offer(_LOCKS, ["locked" if getattr(table, self._lock_name) else "open"])
        self._fields.show("steppers", table_questions.steppers(table, self._question))
        (job,) = self.workspace.jobs.schedule("question", [table_questions.job_spec(table, self._question)])
        if self._question == "craft" and not table_questions.has_crafted_item(table):
            self._answer.show_text('Under "It gives", enter what the item does.', "note")
        else:
            self._answer.follow(job, self._question, table)
        if job.succeeded:
            self._details.show(f"{self._question}_details", job.data)
        self._downloads.jobs = [job]
        self._downloads.refresh()

    def _step(self, choice: str) -> None:
        key, direction = choice.split()
        table_questions.step(self.workspace.state.table, key, int(direction))
        self.workspace.changed()

    def _set_lock(self, lock: str) -> None:
        setattr(self.workspace.state.table, self._lock_name, lock == "locked")
        self.workspace.changed()
