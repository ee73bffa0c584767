"""`sim7c advise`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    players: Annotated[str | None, Option(metavar="COUNT", help="[default: 1, or the position's]")] = None,
    mode: Annotated[str | None, Option("--mode", metavar="MODE", help="[default: normal, or the position's]")] = None,
    agent: Annotated[str, Option("--agent", metavar="AGENT", help="Who plays on after the action.")] = "expert",
    games: Annotated[int | None, Option(metavar="N", help="The most games for each action.")] = None,
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Say which action to take next from a position.

    Each action plays up to 5,000 games, unless --games or --precision (of the differences) says otherwise.
    """
    result = sim7c.advise(scenario, players=players, mode=mode, agent=agent, games=games, out=out, **play)
    studies.show(result, json=json)
