"""`sim7c check`."""

import typer

import sim7c
from sim7c.cli import BAD_INPUT, options, output


def command(
    scenario: options.ScenarioName,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    json: options.Json = False,
) -> None:
    """Find faults in a scenario without playing it.

    Looks for dangling card numbers, unreachable goals, endless chains of effects, and loops that gain cards without
    end. Exits with 2 if there is an error, and with 0 if there are only warnings.
    """
    result = sim7c.check(scenario, curses=curses or (), overrides=overrides or ())
    for finding in result.findings:
        output.note(f"{finding.severity}: {finding.message}")
    output.show(result, json=json)
    if not result.ok:
        raise typer.Exit(BAD_INPUT)
