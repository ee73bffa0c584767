"""`sim7c sweep`."""

from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli import options, studies


def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str],
        Option(metavar="PATH=LO..HI", help="Also LO..HI:STEP, A,B,C and PATH+=LO..HI. Give it twice for a heat map."),
    ],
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
    """Play every value of one or two ranges.

    The values that a glob names move together. Each point plays 5,000 games, unless --games or --precision says
    otherwise.
    """
    result = sim7c.sweep(
        scenario,
        vary=vary,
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
