"""`sim7c train`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output, studies


@options.with_play_options()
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
    break_even: Annotated[
        bool, Option("--break-even/--no-break-even", help="Add the strain at which the agent wins half of its games.")
    ] = True,
    agent: Annotated[str, Option("--agent", metavar="AGENT", help="The agent to start from, or its file.")] = "steady",
    out: studies.OutWithToml = None,
    json: options.Json = False,
    **play: Any,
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
        break_even=break_even,
        agent=agent,
        out=out,
        **play,
    )
    studies.show(result, json=json)
    if not json and not any(path.suffix.lower() == ".toml" for path in out or ()):
        output.say(f"\nThe agent, which --out FILE.toml would write:\n\n{result.agent_file()}")
