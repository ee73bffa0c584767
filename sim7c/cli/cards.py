"""`sim7c cards`."""

from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import options, studies


def command(
    scenario: options.ScenarioName,
    only: Annotated[
        list[str] | None, Option(metavar="IDS", help="Value only these cards and their actions; globs are allowed.")
    ] = None,
    players: options.Players = "1",
    modes: options.Modes = "normal",
    agents: options.Agents = "steady",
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
    """Say what each card, action and hunting ground is worth, and flag dead and dominant cards.

    A card's worth gets 3,000 games, a change of its cost 2,000 and an action 1,000, unless --games or --precision says
    otherwise.
    """
    result = sim7c.cards(
        scenario,
        only=only or (),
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
