"""What commands print. Users' text is never read as markup or as a terminal's control codes."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """The text with any control code spelled out."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", str(text))


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(plain(text))


def say_wrapped(text: str) -> None:
    """Print a paragraph of the result."""
    say(textwrap.fill(text, min(shutil.get_terminal_size().columns, 110), break_on_hyphens=False))


def note(text: str) -> None:
    """Print a remark on standard error, where it cannot spoil `--json`."""
    print(plain(text), file=sys.stderr, flush=True)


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
        table.add_column(Text(plain(column)), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    fitted = sys.stdout.isatty() and left == len(columns)  # words may be folded to fit, and figures never
    console = Console(width=None if fitted else 10_000)
    if title:
        console.print(Text(plain(title), style="bold"), soft_wrap=True)
    console.print(table)
