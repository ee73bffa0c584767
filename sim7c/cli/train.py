"""`sim7c train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output, studies


def command(
    scenarios: Annotated[list[str], Argument(metavar="SCENARIO...", help="Files or shipped curses to train on.")],
    score: Annotated[
        list[str] | None, Option(metavar="SCENARIO", help="Also score it here, without training. May be repeated.")
    ] = None,
    weights: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Fit only these weights, such as caution,hunger.")
    ] = None,
    generations: Annotated[int, Option(metavar="N", help="Rounds of 16 candidates.")] = 40,
    batch: Annotated[int, Option(metavar="N", help="Games for each candidate in each cell.")] = 500,
    players: options.Players = "1",
    modes: options.Modes = "normal",
    agent: Annotated[str, Option("--agent", metavar="AGENT", help="The agent to start from, or its file.")] = "steady",
    games: options.Games = None,
    precision: options.Precision = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    resume: options.Resume = False,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write the agent (.toml), a page (.html), a chart or a table. May be repeated."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Fit an agent's weights, and measure the gain on fresh seeds.

    --games and --precision are for those fresh games. --out FILE.toml writes an agent that --agent FILE.toml plays.
    """
    result = sim7c.train(
        scenarios,
        score=score or (),
        weights=weights or (),
        generations=generations,
        batch=batch,
        players=players,
        mode=modes,
        agent=agent,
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
    if not json and not any(path.suffix.lower() == ".toml" for path in out or ()):
        output.say(f"\nThe agent, which --out FILE.toml would write:\n\n{result.agent_file()}")
