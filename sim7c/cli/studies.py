"""What the balancing commands share: `--out`, and printing a result."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import output

Out = Annotated[
    list[Path] | None,
    Option(
        "--out",
        metavar="FILE",
        help="Write a page (.html), charts (.png, .svg, .pdf) or tables (.csv, .json, .zip). May be repeated.",
    ),
]
OutWithToml = Annotated[
    list[Path] | None,
    Option(
        "--out",
        metavar="FILE",
        help="Write the result (.toml), a page (.html), a chart or a table. May be repeated.",
    ),
]
Scale = Annotated[
    str,
    Option(
        "--scale",
        metavar="win-rate|margin",
        help="What to measure. The margin still shows differences near 0% and 100%; --precision is then in its points.",
    ),
]
Changes = Annotated[
    list[str] | None,
    Option("--change", metavar="PATH=VALUE", help="A change to judge, written as for --set. May be repeated."),
]


def show(result: "sim7c.StudyResult", *, json: bool) -> None:
    """Print a study's result, with notes on standard error about stalled games and the files written."""
    output.show(result, json=json)
    output.note_stalls(result.stalled)
    for path in result.files:
        output.note(f"Wrote {path}")
