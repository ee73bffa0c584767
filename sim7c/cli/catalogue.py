"""`sim7c list`."""

from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output

_TOPICS = "Any of curses, goals, modes, agents, characters, cards, actions, rules, assumptions, values and map."


def command(
    scenario: Annotated[
        str | None, Argument(metavar="SCENARIO", help="A file or a shipped curse.  [default: all that is shipped]")
    ] = None,
    topics: Annotated[str, Option("--show", metavar="TOPICS", help=_TOPICS)] = "curses,modes,agents,characters",
    overrides: options.Overrides = None,
    json: options.Json = False,
) -> None:
    """List curses, modes, agents, characters, cards or assumed values."""
    output.show(sim7c.catalogue(scenario, topics=topics, overrides=overrides or ()), json=json)
