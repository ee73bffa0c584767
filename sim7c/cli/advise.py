"""`sim7c advise`."""

from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import options, studies


def command(
    scenario: options.ScenarioName,
    position: options.Position = None,
    players: Annotated[str | None, Option(metavar="COUNT", help="[default: 1, or the position's]")] = None,
    mode: Annotated[str | None, Option("--mode", metavar="MODE", help="[default: normal, or the position's]")] = None,
    agent: Annotated[str, Option("--agent", metavar="AGENT", help="Who plays on after the action.")] = "expert",
    games: Annotated[int | None, Option(metavar="N", help="The most games for each action.")] = None,
    precision: options.Precision = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    out: studies.Out = None,
    json: options.Json = False,
) -> None:
    """Say which action to take next from a position.

    Each action plays up to 5,000 games, unless --games or --precision (of the differences) says otherwise.
    """
    result = sim7c.advise(
        scenario,
        position=position,
        players=players,
        mode=mode,
        agent=agent,
        games=games,
        precision=precision,
        seed=seed,
        threads=threads,
        cluster=cluster,
        overrides=overrides or (),
        curses=curses or (),
        out=out,
        progress=True,
    )
    studies.show(result, json=json, out=out)
