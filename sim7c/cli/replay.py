"""`sim7c replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output
from sim7c.words import counted


def command(
    source: Annotated[str, Argument(metavar="SCENARIO", help="A scenario as for run, or a run's Parquet file.")],
    game: Annotated[int, Argument(metavar="GAME", help="The game's number, from 0.")] = 0,
    players: Annotated[str | None, Option(metavar="N", help="The player count.  [default: 1]")] = None,
    mode: Annotated[str | None, Option("--mode", metavar="MODE", help="The mode.  [default: normal]")] = None,
    agent: Annotated[str | None, Option("--agent", metavar="AGENT", help="The agent.  [default: steady]")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The run's seed.  [default: 0]")] = None,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    position: options.Position = None,
    after: Annotated[int | None, Option(metavar="N", help="Write the position after this many actions.")] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.toml", help="The file for --after.  [default: position.toml]")
    ] = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Print one game of a run, action by action.

    Give the options that the run had. A Parquet file holds them all, and needs only those that pick one of its cells.
    """
    if out and after is None:
        raise sim7c.InputError("--out names the file of a position, so give --after too")
    result = sim7c.replay(
        source,
        game,
        players=players,
        mode=mode,
        agent=agent,
        seed=seed,
        overrides=overrides or (),
        curses=curses or (),
        position=position,
    )
    if after is not None:
        result.position(after, out := out or Path("position.toml"), force=force)
        output.note(f"Wrote {out}, the position after {counted(after, 'action')}")
    output.show(result, json=json)
    if result.outcome.startswith("stalled"):
        output.note("note: the game stalled; see sim7c check")
