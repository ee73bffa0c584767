"""`sim7c report`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output
from sim7c.cli.run import show_run


@options.with_play_options()
def command(
    scenarios: Annotated[
        list[str] | None,
        Argument(metavar="SCENARIO", help="Files or shipped curses, to be ranked.  [default: voracious-goddess]"),
    ] = None,
    players: Annotated[
        str | None, Option(metavar="COUNTS", help="2, 1-4 or 1,3.  [default: 1-4, or the position's]")
    ] = None,
    mode: Annotated[
        str | None, Option("--mode", metavar="MODES", help="[default: normal,easy,prodigy,hardcore, or the position's]")
    ] = None,
    out: Annotated[Path, Option(metavar="FILE.html", help="The page.")] = Path("report.html"),
    export: Annotated[
        Path | None, Option(metavar="FOLDER", help="Also save the figures as PNG and SVG, and the tables as CSV.")
    ] = None,
    robust: Annotated[bool, Option("--robust", help="Add which conclusions survive the assumed values.")] = False,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Play games and write one self-contained HTML page.

    Plays 2,000 games for each player count and mode, unless --games or --precision says otherwise.
    """
    result = sim7c.write_report(
        scenarios or (), out=out, export=export, robust=robust, players=players, mode=mode, **play
    )
    show_run(result, json=json)
    output.note(f"Wrote {result.page}" + (f", and figures and tables in {export}" if export else ""))
