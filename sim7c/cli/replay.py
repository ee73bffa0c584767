"""`sim7c replay`."""

from pathlib import Path
from typing import Any

import sim7c
from sim7c.cli import options, output
from sim7c.cli.declaring import Argument, Option, command
from sim7c.words import counted


@command(
    {
        "source": Argument("SCENARIO", "A scenario as for run, or a run's Parquet file."),
        "game": Argument("GAME", "The game's number, from 0.", int, 0),
        "players": Option("--players N", "The player count.  [default: 1]"),
        "mode": Option("--mode MODE", "The mode.  [default: normal]"),
        "agent": Option("--agent AGENT", "The agent.  [default: steady]"),
        "seed": Option("--seed N", "The run's seed.  [default: 0]", int),
        "overrides": options.OVERRIDES,
        "curses": options.CURSES,
        "position": options.POSITION,
        "after": Option("--after N", "Write the position after this many actions.", int),
        "out": Option("--out FILE.toml", "The file for --after.  [default: position.toml]", Path),
        "force": options.FORCE,
        "json": options.JSON,
    }
)
def replay(*, after: int | None = None, out: Path | None = None, force: bool, json: bool, **given: Any) -> None:
    """Print one game of a run, action by action.

    Give the same options that the run had. If the run was saved as a Parquet file, give that file instead. You then
    need --players, --mode or --agent only if the run had several of them.
    """
    if out and after is None:
        raise sim7c.InputError("--out names the file of a position, so give --after too")
    result = sim7c.replay(**given)
    if after is not None:
        result.position(after, out := out or Path("position.toml"), force=force)
        output.note(f"Wrote {out}, the position after {counted(after, 'action')}")
    output.show(result, json=json)
    if result.outcome.startswith("stalled"):
        output.note("note: the game stalled; see sim7c check")
