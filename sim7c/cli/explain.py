"""`sim7c explain`."""

from typing import Any

import sim7c
from sim7c.cli import options, studies


@options.with_play_options()
def command(scenario: options.ScenarioName, out: studies.Out = None, json: options.Json = False, **play: Any) -> None:
    """Say why parties lose: the costliest actions and effects, and how far they get.

    Plays 4,000 games, and as many without each of the likeliest causes, unless --games or --precision says otherwise.
    """
    studies.show(sim7c.explain(scenario, out=out, **play), json=json)
