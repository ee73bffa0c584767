"""`sim7c robust`."""

from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, studies


def command(
    scenarios: Annotated[
        list[str], Argument(metavar="SCENARIO...", help="Files or shipped curses; several are ranked.")
    ],
    changes: studies.Changes = None,
    worlds: Annotated[int, Option(metavar="N", help="Plausible games to sample: a power of two.")] = 128,
    conclusions_only: Annotated[
        bool, Option("--conclusions-only", help="Leave out which assumptions matter, which is most of the work.")
    ] = False,
    players: options.Players = "1",
    modes: options.Modes = "normal,easy,prodigy,hardcore",
    agents: Annotated[
        str | None, Option("--agent", metavar="AGENTS", help="The agents to sample.  [default: novice,steady,expert]")
    ] = None,
    games: options.Games = None,
    precision: options.Precision = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    resume: options.Resume = False,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    out: studies.Out = None,
    json: options.Json = False,
) -> None:
    """Say which conclusions hold whatever the assumed values are, and which real cards to enter first.

    Each cell plays 400 games in each plausible game, unless --games or --precision says otherwise.
    """
    result = sim7c.robust(
        scenarios,
        change=changes or (),
        worlds=worlds,
        conclusions_only=conclusions_only,
        players=players,
        mode=modes,
        agent=agents,
        games=games,
        precision=precision,
        seed=seed,
        threads=threads,
        cluster=cluster,
        resume=resume,
        overrides=overrides or (),
        curses=curses or (),
        out=out,
        progress=True,
    )
    studies.show(result, json=json, out=out)
