"""`sim7c run`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, summary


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
    result = sim7c.run(scenario, out=out, **play)
    summary.show(result.to_dict(), json=json, position=play.get("position"))
