"""`sim7c robust`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(
    scenarios: Annotated[
        list[str], Argument(metavar="SCENARIO...", help="Files or shipped curses; several are ranked.")
    ],
    changes: studies.Changes = None,
    worlds: Annotated[int, Option(metavar="N", help="Plausible games to sample: a power of two.")] = 128,
    conclusions_only: Annotated[
        bool, Option("--conclusions-only", help="Leave out which assumptions matter, which is most of the work.")
    ] = False,
    mode: Annotated[
        str | None, Option("--mode", metavar="MODES", help="[default: normal,easy,prodigy,hardcore, or the position's]")
    ] = None,
    agent: Annotated[
        str | None, Option("--agent", metavar="AGENTS", help="The agents to sample.  [default: novice,steady,expert]")
    ] = None,
    scale: studies.Scale = "win-rate",
    out: studies.Out = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Say which conclusions hold whatever the assumed values are, and which real cards to enter first.

    Each cell plays 400 games in each plausible game, unless --games or --precision says otherwise.
    """
    play |= {"mode": mode, "agent": agent, "scale": scale, "out": out}
    result = sim7c.robust(scenarios, change=changes or (), worlds=worlds, conclusions_only=conclusions_only, **play)
    studies.show(result, json=json)
