"""`sim7c check`."""

from typing import Any

import typer

import sim7c
from sim7c.cli import BAD_INPUT, options, output
from sim7c.cli.declaring import command


@command({"scenario": options.SCENARIO, "overrides": options.OVERRIDES, "curses": options.CURSES, "json": options.JSON})
def check(json: bool, **given: Any) -> None:
    """Find faults in a scenario without playing it.

    Looks for card numbers that no card has, steps of a curse that cannot be reached, endless chains of effects, and
    loops that gain cards without end. Exits with 2 if there is an error, and with 0 if there are only warnings.
    """
    result = sim7c.check(**given)
    for finding in result.findings:
        output.note(f"{finding.severity}: {finding.message}")
    output.show(result, json=json)
    if not result.ok:
        raise typer.Exit(BAD_INPUT)
