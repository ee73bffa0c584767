"""`sim7c cards`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    only: Annotated[
        list[str] | None, Option(metavar="IDS", help="Value only these cards or characters; globs are allowed.")
    ] = None,
    scale: studies.Scale = "win-rate",
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Say what each card, character and action is worth, and flag dead and dominant cards.

    A card's worth gets 3,000 games, a change of its cost 2,000 and an action 1,000, unless --games or --precision says
    otherwise.
    """
    result = sim7c.cards(scenario, only=only or (), scale=scale, out=out, **play)
    studies.show(result, json=json)
