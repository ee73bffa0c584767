"""`sim7c list`."""

from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output
from sim7c.words import value_text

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
    result = sim7c.catalogue(scenario, topics=topics, overrides=overrides or ())
    if json:
        output.print_json(result.to_dict())
        return
    for topic, rows in result.rows.items():
        if rows:
            columns = [key.replace("_", "-") for key in rows[0]]
            cells = [[value_text(value) for value in row.values()] for row in rows]
            output.print_table(columns, cells, title=topic.capitalize(), left=len(columns))
        else:
            output.say(f"No {topic}.")
        output.say()
    if any(row.get("stand_in") for rows in result.rows.values() for row in rows):
        output.say("A stand-in is our own invention, in place of content that is not public.")
