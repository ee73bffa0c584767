"""`sim7c train`."""

from typing import Any

import sim7c
from sim7c.cli import options, output
from sim7c.cli.declaring import Argument, Option, command


@command(
    options.of_a_study(
        scenario=None,
        scenarios=Argument("SCENARIO...", "Files or built-in curses to train on.", list[str]),
        score=Option("--score SCENARIO", "Also score it here, without training. May be repeated.", list[str]),
        weights=Option("--weights NAMES", "Fit only these weights, such as caution,hunger.", list[str]),
        generations=Option("--generations N", "Rounds of 16 candidates.", int, 40),
        batch=Option("--batch N", "Games for each candidate in each cell.", int, 500),
        break_even=Option(
            "--break-even/--no-break-even", "Add the strain at which the agent wins half of its games.", default=True
        ),
        agent=Option("--agent AGENT", "The agent to start from, or its file.", default="steady"),
        out=options.OUT_WITH_TOML,
    )
)
def train(json: bool, **given: Any) -> None:
    """Teach a scripted agent to play a curse better.

    Adjusts the weights that guide the agent's decisions, and then measures the improvement on new games that were not
    used in training. --games and --precision apply to those new games. --out FILE.toml saves the trained agent, which
    you can then use with --agent FILE.toml.
    """
    result = sim7c.train(**given, progress=True)
    output.show_study(result, json=json)
    if not json and not any(path.suffix.lower() == ".toml" for path in result.files):
        output.say(f"\nThe agent, which --out FILE.toml would write:\n\n{result.agent_file()}")
