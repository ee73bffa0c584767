"""`sim7c check`."""

import typer

import sim7c
from sim7c.cli import BAD_INPUT, options, output
from sim7c.words import counted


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
    if json:
        output.print_json(result.to_dict())
    else:
        errors = sum(finding.severity == "error" for finding in result.findings)
        found = f"{counted(errors, 'error')} and {counted(len(result.findings) - errors, 'warning')}"
        cards = counted(len(result.scenario.content.cards), "card")
        noted = f", and {counted(len(result.input_notes), 'note')} on its files" if result.input_notes else ""
        output.say(f"{scenario}: {found if result.findings else 'no faults'} in {cards}{noted}.")
        output.say_wrapped(result.stand_ins.caveat)
    if not result.ok:
        raise typer.Exit(BAD_INPUT)
