"""What commands print. Users' text is never read as markup or as a terminal's control codes."""

import json
import logging
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sim7c import notes
from sim7c.words import counted, without_control_codes


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(without_control_codes(text))


def say_wrapped(text: str) -> None:
    """Print a paragraph of the result."""
    say(textwrap.fill(text, min(shutil.get_terminal_size().columns, 110), break_on_hyphens=False))


def note(text: str) -> None:
    """Print a remark on standard error, so that it stays out of `--json`. It is dropped if that is closed."""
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
    """If any games stalled, say where to look for the cause."""
    if games:
        stalled = " ".join([counted(games, "game"), "stalled", " or ".join(causes)]).rstrip()
        note(f"note: {stalled}; see sim7c check, and sim7c replay")


def show(result: Any, *, json: bool) -> None:
    """Print any result as JSON or as text, with a note if its games ran out before the precision was reached."""
    if json:
        print_json(result.to_dict())
    else:
        from rich.console import Console

        terminal = Console()
        color = terminal.color_system not in (None, "windows") and not terminal.no_color
        print(result.to_text(shutil.get_terminal_size().columns if sys.stdout.isatty() else None, color=color))
    if not getattr(result, "precision_reached", True):
        note(f"note: the games ran out before every interval was within {result.precision:g} either way")


def print_json(document: dict[str, Any]) -> None:
    """Print the one JSON object of `--json`."""
    print(json.dumps(document, indent=2, allow_nan=False))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "", left: int = 1) -> None:
    """Print a table whose first `left` columns are words, and the rest figures. No cell is ever cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(columns):
        table.add_column(
            Text(without_control_codes(column)), justify="left" if index < left else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(without_control_codes(cell)) for cell in row))
    fitted = sys.stdout.isatty() and left == len(columns)  # words may be folded to fit, and figures never
    console = Console(width=None if fitted else 10_000)
    if title:
        console.print(Text(without_control_codes(title), style="bold"), soft_wrap=True)
    console.print(table)
