"""Telling the user what is going on, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[int, int], None]
"""Takes the games played so far and the games expected in all."""

_SECONDS_BETWEEN_LINES = 10


def announce(text: str) -> None:
    """Say something that the user should know, whether or not progress is shown."""
    print(text, file=sys.stderr, flush=True)


def announce_compiling(what: str = "the game engine") -> None:
    """Say why the first run is slow."""
    announce(f"Compiling {what} for this machine. This happens once; later runs start at once.")


@contextmanager
def progress_bar(shown: bool, *, doing: str = "Playing") -> Iterator[Progress]:
    """A bar on a terminal or in a notebook, a line now and then in a log, or nothing if not `shown`."""
    if not shown:
        yield lambda played, expected: None
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.completed:,} games"),
            progress.TimeRemainingColumn(),
        )
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(doing, total=None)
            yield lambda played, expected: bar.update(task, completed=played, total=expected)
    else:
        last = time.monotonic()

        def log(played: int, expected: int) -> None:
            nonlocal last
            if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                print(f"{doing}: {played:,} of {expected:,} games", file=sys.stderr, flush=True)

        yield log
