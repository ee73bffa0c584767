"""`sim7c compare`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    other: Annotated[str | None, Argument(metavar="OTHER", help="A second scenario, such as an overlay.")] = None,
    changes: studies.Changes = None,
    baseline: Annotated[
        list[str] | None,
        Option("--baseline", metavar="PATH=VALUE", help="A change to the first side alone. May be repeated."),
    ] = None,
    each: Annotated[bool, Option("--each", help="Judge each --change by itself, not all together.")] = False,
    breakdown: Annotated[
        bool,
        Option("--breakdown/--no-breakdown", help="With OTHER: list each change, and its share of the difference."),
    ] = True,
    scale: studies.Scale = "win-rate",
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Play two versions on the same seeds, and say whether they differ.

    Give --change or a second scenario; or several modes, as in --mode normal,easy, to compare the first with the rest.
    Each side plays 10,000 games, unless --games or --precision (of the difference) says otherwise.
    """
    play |= {"change": changes or (), "baseline": baseline or (), "each": each, "breakdown": breakdown}
    result = sim7c.compare(scenario, other, scale=scale, out=out, **play)
    studies.show(result, json=json)
