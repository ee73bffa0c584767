"""Showing progress on standard error: a bar on a terminal or in a notebook, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

import sim7c
from sim7c.global_state import SharedContext
from sim7c.words import without_control_codes

if TYPE_CHECKING:
    import rich.progress

SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar() -> Iterator["Callable[[sim7c.Progress], None]"]:
    """Yield a function that shows each progress update of one call."""
    if sys.stderr is None:  # This is the case in a program that has no console.
        yield lambda update: None
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        with _Bar() as bar:
            yield bar.show
    else:
        yield _Lines().show


def _best(update: "sim7c.Progress") -> str:
    return without_control_codes(f"Best so far: {update.best['summary']}") if update.best else ""


def _display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Playing"),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,} games"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    return progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


# The one `rich` progress display of the process. It takes over sys.stderr, so calls on several threads must share it.
_DISPLAY = SharedContext(_display)


class _Bar(ExitStack):
    """The progress bar of one call. It appears with the first update, and is removed at the end of the `with` block."""

    _task: "rich.progress.TaskID | None" = None

    def show(self, update: "sim7c.Progress") -> None:
        if self._task is None:
            self._display = self.enter_context(_DISPLAY)
            self._task = self._display.add_task("")
            self.callback(self._display.remove_task, self._task)
        self._display.update(self._task, completed=update.done, total=update.total, description=_best(update))


class _Lines:
    """Prints progress as plain lines, some seconds apart. Nothing is printed in the first few seconds."""

    _last: float | None = None

    def show(self, update: "sim7c.Progress") -> None:
        now = time.monotonic()
        if self._last is None:
            self._last = now
        if now - self._last >= SECONDS_BETWEEN_LINES:
            self._last = now
            line = ". ".join(filter(None, [f"Playing: {update.done:,} of {update.total:,} games", _best(update)]))
            with suppress(OSError):  # standard error may have been closed
                print(line, file=sys.stderr, flush=True)
