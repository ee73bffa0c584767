"""`sim7c prices`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    only: Annotated[
        list[str] | None, Option(metavar="IDS", help="Price only these cards, against one another; globs are allowed.")
    ] = None,
    pairs: Annotated[bool, Option("--pairs/--no-pairs", help="Look for synergies and redundancies.")] = True,
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """List what each card is worth against what it costs, and the cost at which it would be fair.

    --games is for each strain (1,000 by default), and --precision is in points of margin.
    """
    studies.show(sim7c.prices(scenario, only=only or (), pairs=pairs, out=out, **play), json=json)
