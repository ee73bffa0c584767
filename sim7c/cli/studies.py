"""What the balancing commands share: `--out`, and printing a result."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sim7c.cli import output
from sim7c.report.words import counted

if TYPE_CHECKING:
    from sim7c.api.study import StudyResult

Out = Annotated[
    list[Path] | None,
    Option(
        "--out",
        metavar="FILE",
        help="Write a page (.html), charts (.png, .svg, .pdf) or a table (.csv). May be repeated.",
    ),
]
Changes = Annotated[
    list[str] | None,
    Option("--change", metavar="PATH=VALUE", help="A change to judge, written as for --set. May be repeated."),
]


def show(result: "StudyResult", *, json: bool, out: Sequence[Path] | None) -> None:
    """Print the tables and then the findings, with notes on standard error."""
    if json:
        output.print_json(result.to_dict())
    else:
        telling = result._telling()
        for part in telling.parts:
            output.print_table(list(part.columns), part.cells(part.brief), title=part.title, left=part.left)
            hidden = len(part.rows) - len(part.rows[: part.brief])
            output.say_wrapped(part.about + f" --json and the page have {counted(hidden, 'more row')}." * bool(hidden))
            output.say()
        for finding in result.findings:
            output.say_wrapped(finding)
        output.say()
        output.say(f"{counted(result.games, 'game')} in {result.seconds:.1f} s, seed {result.seed}.")
        output.say_wrapped(result.stand_ins.caveat)
    if not result.precision_reached:
        output.note(f"note: the games ran out before every interval was within {result.precision:g} either way")
    output.note_stalls(result._stalled)
    for path in out or ():
        output.note(f"Wrote {path}")
