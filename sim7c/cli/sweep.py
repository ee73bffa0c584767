"""`sim7c sweep`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str],
        Option(metavar="PATH=LO..HI", help="Also LO..HI:STEP, A,B,C and PATH+=LO..HI. Give it twice for a heat map."),
    ],
    scale: studies.Scale = "win-rate",
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Play every value of one or two ranges.

    The values that a glob names move together. Each point plays 5,000 games, unless --games or --precision says
    otherwise.
    """
    result = sim7c.sweep(scenario, vary=vary, scale=scale, out=out, **play)
    studies.show(result, json=json)
