"""What commands print. Users' text is never read as markup or as a terminal's control codes."""

import json
import logging
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import sim7c
from sim7c import notes
from sim7c.words import counted, without_control_codes


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(without_control_codes(text))


def note(text: str) -> None:
    """Print a remark on standard error, where it cannot mix with JSON output. Do nothing if that stream is closed."""
    with suppress(OSError):
        print(without_control_codes(text), file=sys.stderr, flush=True)


class _NoteHandler(logging.Handler):
    """Prints what the library logs. Messages of its child loggers, `check` and `status`, get no `note:` prefix."""

    def emit(self, record: logging.LogRecord) -> None:
        note(f"note: {record.getMessage()}" if record.name == notes.LOGGER.name else record.getMessage())


@contextmanager
def printing_notes() -> Iterator[None]:
    """Within the block, print each of the library's notes once, on standard error."""
    handler, level = _NoteHandler(), notes.LOGGER.level
    notes.LOGGER.addHandler(handler)
    notes.LOGGER.setLevel(logging.INFO)
    try:
        with notes.once():
            yield
    finally:
        notes.LOGGER.removeHandler(handler)
        notes.LOGGER.setLevel(level)


def note_stalls(games: int, causes: Sequence[str] = ()) -> None:
    """If any games stalled (got stuck without a win or a loss), print a note on how to find the cause."""
    if games:
        stalled = " ".join([counted(games, "game"), "stalled", " or ".join(causes)]).rstrip()
        note(f"note: {stalled}; see sim7c check, and sim7c replay")


def show(result: Any, *, json: bool) -> None:
    """Print a result as JSON or as text.

    A note is added if the limit on the number of games was reached before the requested precision.
    """
    if json:
        print_json(result.to_dict())
    else:
        from rich.console import Console

        terminal = Console()
        color = terminal.color_system not in (None, "windows") and not terminal.no_color
        print(result.to_text(shutil.get_terminal_size().columns if sys.stdout.isatty() else None, color=color))
    if not getattr(result, "precision_reached", True):
        note(f"note: the games ran out before every interval was within {result.precision:g} either way")


def show_study(result: "sim7c.StudyResult", *, json: bool) -> None:
    """Print a study's result, with notes on standard error about stalled games and the files that were written."""
    show(result, json=json)
    note_stalls(result.stalled)
    for path in result.files:
        note(f"Wrote {path}")


def print_json(document: dict[str, Any]) -> None:
    """Print the one JSON object of `--json`."""
    print(json.dumps(document, indent=2, allow_nan=False))
