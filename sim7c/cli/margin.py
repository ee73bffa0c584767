"""`sim7c margin`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    games: Annotated[
        int | None, Option("--games", metavar="N", help="Games at each strain; with --precision, the most to play.")
    ] = None,
    precision: Annotated[
        float | None,
        Option("--precision", metavar="POINTS", help="Play until the margin is known to within this.  [default: 1]"),
    ] = None,
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Say how many cards a party has to spare.

    The margin is the strain (forced discards for every 100 cards drawn) at which half of the games are won. Unlike a
    win rate, it still tells curses, modes and cards apart when nearly every game is won or lost.
    """
    studies.show(sim7c.margin(scenario, games=games, precision=precision, out=out, **play), json=json)
