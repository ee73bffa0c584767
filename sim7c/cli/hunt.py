"""`sim7c hunt` and `sim7c craft`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output, position_options


@options.with_options(position_options.EXACT_OPTIONS)
def hunt(
    action: Annotated[str, Argument(metavar="ACTION", help='The hunt: 2+/2, or "locked 2/2".')],
    *,
    tier: Annotated[
        list[str] | None,
        Option(
            "--tier", metavar="SUCCESSES=CARDS", help="What the food recovers in all, such as 2=6. May be repeated."
        ),
    ] = None,
    plot: position_options.Plot = None,
    force: options.Force = False,
    json: options.Json = False,
    **table: Any,
) -> None:
    """Whether a hunt is worth its cards, and how many to draw."""
    odds = sim7c.hunt_odds(action, tiers=tier or (), **table)
    _show(odds, plot=plot, force=force, json=json)


@options.with_options(position_options.EXACT_OPTIONS)
def craft(
    action: Annotated[str, Argument(metavar="ACTION", help="The craft, less its discounts: 3+/0.")],
    *,
    used_on: Annotated[str, Option("--for", metavar="ACTION", help="The action that the item helps: 1+/2.")],
    uses: Annotated[int, Option("--uses", metavar="N", help="How often it will be used: at most its durability.")],
    confidence: position_options.Confidence = 0.9,
    plot: position_options.Plot = None,
    force: options.Force = False,
    json: options.Json = False,
    **table: Any,
) -> None:
    """Whether an item saves more cards than its craft takes.

    --reduction, --bonus and --sevens are what the item gives.
    """
    odds = sim7c.craft_odds(action, used_on=used_on, uses=uses, confidence=confidence, **table)
    _show(odds, plot=plot, force=force, json=json)


def _show(
    odds: "sim7c.HuntOdds | sim7c.CraftOdds",
    *,
    plot: str | None,
    force: bool,
    json: bool,
) -> None:
    if plot := position_options.checked_plot(plot):
        odds.save(plot, force=force)
    output.show(odds, json=json)
