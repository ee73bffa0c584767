"""`sim7c solve`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    agent: Annotated[str | None, Option("--agent", metavar="AGENTS", help="Who to measure.  [default: all]")] = None,
    games: Annotated[
        int | None, Option("--games", metavar="N", help="Games for each agent; 0 only solves.  [default: 10,000]")
    ] = None,
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Find the exact best win rate of a small scenario, and each agent's distance from it.

    The scenario must be on one terrain, with a small deck and no cards kept, so that its decisions are which action to
    take and how many cards to draw.
    """
    studies.show(sim7c.solve(scenario, agent=agent, games=games, out=out, **play), json=json)
