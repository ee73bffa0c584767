"""`sim7c run`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, output

_STALLS = {
    "stalled_chain": "in an endless chain of effects",
    "stalled_stuck": "with no action left",
    "stalled_cap": "at the cap on actions",
}


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    out: Annotated[Path | None, Option(metavar="FILE.parquet", help="Save a row for each game.")] = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Play games and print win rates with 95% intervals.

    Plays 10,000 games for each player count, mode and agent, unless --games or --precision says otherwise.
    """
    show_run(sim7c.run(scenario, out=out, **play), json=json)


def show_run(result: "sim7c.RunResult", *, json: bool) -> None:
    """Print a run, with notes on standard error if games stalled or none was won."""
    output.show(result, json=json)
    cells = result.to_dict()["cells"]
    stalls = {cause: sum(cell[key] for cell in cells) for key, cause in _STALLS.items()}
    if any(stalls.values()):
        output.note_stalls(sum(stalls.values()), [cause for cause, games in stalls.items() if games])
    elif not any(cell["wins"] or cell["agent"] == "random" for cell in cells):
        output.note("note: no game was won; sim7c check tells whether one can be, and sim7c replay shows one")
