"""What the balancing commands share: `--out`, and printing a result."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import output
from sim7c.words import counted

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
    """Print the tables and then the findings, with notes on standard error."""
    if json:
        output.print_json(result.to_dict())
    else:
        for table in result.text_tables:
            shown = table.rows[: table.brief]
            output.print_table(table.columns, shown, title=table.title, left=table.left)
            hidden = len(table.rows) - len(shown)
            more = f" --json and the page have {counted(hidden, 'more row')}." if hidden else ""
            output.say_wrapped(table.about + more)
            output.say()
        for finding in result.findings:
            output.say_wrapped(finding)
        output.say()
        output.say(f"{counted(result.games, 'game')} in {result.seconds:.1f} s, seed {result.seed}.")
        output.say_wrapped(result.stand_ins.caveat)
    if not result.precision_reached:
        output.note(f"note: the games ran out before every interval was within {result.precision:g} either way")
    output.note_stalls(result.stalled)
    for path in result.files:
        output.note(f"Wrote {path}")
