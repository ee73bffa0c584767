"""`sim7c run`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import options, summary


def command(
    scenario: options.ScenarioName,
    players: options.PlayersOrPosition = None,
    modes: options.ModesOrPosition = None,
    agents: options.Agents = "steady",
    games: options.Games = None,
    precision: options.Precision = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    resume: options.Resume = False,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    position: options.Position = None,
    out: Annotated[Path | None, Option(metavar="FILE.parquet", help="Save a row for each game.")] = None,
    json: options.Json = False,
) -> None:
    """Play games and print win rates with 95% intervals.

    Plays 10,000 games for each player count, mode and agent, unless --games or --precision says otherwise.
    """
    result = sim7c.run(
        scenario,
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
        position=position,
        out=out,
        progress=True,
    )
    summary.show(result.to_dict(), players=players, json=json, position=position)
