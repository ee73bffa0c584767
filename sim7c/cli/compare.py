"""`sim7c compare`."""

from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, studies


def command(
    scenario: options.ScenarioName,
    other: Annotated[str | None, Argument(metavar="OTHER", help="A second scenario, such as an overlay.")] = None,
    changes: studies.Changes = None,
    each: Annotated[bool, Option("--each", help="Judge each --change by itself, not all together.")] = False,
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
    """Play two versions on the same seeds, and say whether they differ.

    Give --change or a second scenario; or several modes, as in --mode normal,easy, to compare the first with the rest.
    Each side plays 10,000 games, unless --games or --precision (of the difference) says otherwise.
    """
    result = sim7c.compare(
        scenario,
        other,
        change=changes or (),
        each=each,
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
