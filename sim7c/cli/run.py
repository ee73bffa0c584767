"""`sim7c run` and `sim7c report`."""

from pathlib import Path
from typing import Any

import sim7c
from sim7c.cli import options, output
from sim7c.cli.declaring import Argument, Option, command

_STALLS = {
    "stalled_chain": "in an endless chain of effects",
    "stalled_stuck": "with no action left",
    "stalled_cap": "at the cap on actions",
}


@command(options.of_a_study(out=Option("--out FILE.parquet", "Save a row for each game.", Path)))
def run(json: bool, **given: Any) -> None:
    """Play games and print how often they are won.

    Plays 10,000 games for each player count, mode and agent, unless --games or --precision says otherwise. Each win
    rate has a 95% interval.
    """
    _show_run(sim7c.run(**given, progress=True), json=json)


@command(
    options.of_a_study(
        scenario=None,
        scenarios=Argument(
            "SCENARIO", "Files or built-in curses, to be ranked.  [default: voracious-goddess]", list[str], None
        ),
        players=options.players("1-4, or the position's"),
        mode=options.modes("normal,easy,prodigy,hardcore, or the position's"),
        out=Option("--out FILE.html", "The page.", Path, Path("report.html")),
        export=Option("--export FOLDER", "Also save the figures as PNG and SVG, and the tables as CSV.", Path),
        robust=Option("--robust", "Add which conclusions survive the assumed values.", default=False),
    )
)
def report(json: bool, export: Path | None = None, **given: Any) -> None:
    """Write a web page on how hard a curse is, and why.

    The page is one self-contained HTML file. Plays 1,400 games for each player count and mode, unless --games or
    --precision says otherwise.
    """
    result = sim7c.write_report(export=export, progress=True, **given)
    _show_run(result, json=json)
    output.note(f"Wrote {result.page}" + (f", and figures and tables in {export}" if export else ""))


def _show_run(result: "sim7c.RunResult", *, json: bool) -> None:
    """Print a run, with notes on standard error if games stalled or none was won."""
    output.show(result, json=json)
    cells = result.to_dict()["cells"]
    stalls = {cause: sum(cell[key] for cell in cells) for key, cause in _STALLS.items()}
    if any(stalls.values()):
        output.note_stalls(sum(stalls.values()), [cause for cause, games in stalls.items() if games])
    elif not any(cell["wins"] or cell["agent"] == "random" for cell in cells):
        output.note("note: no game was won; sim7c check tells whether one can be, and sim7c replay shows one")
