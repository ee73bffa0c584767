"""`sim7c new`, `sim7c export` and `sim7c schema`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output
from sim7c.words import command_line, joined

Force = Annotated[bool, Option("--force", help="Overwrite files that exist.")]


def new(
    path: Annotated[Path, Argument(metavar="FILE.toml", help="The curse is named after it.")] = Path("my-curse.toml"),
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Write a small commented curse to start from."""
    _show(sim7c.new(path, force=force), json=json)


def export(
    scenario: options.ScenarioName,
    out: Annotated[Path, Argument(metavar="FOLDER", help="It gets scenario.toml and the sheets.")],
    sheets: Annotated[str, Option("--sheets", metavar="FORMAT", help="csv or xlsx.")] = "csv",
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Write a scenario with its cards and actions in spreadsheets.

    The folder holds all of the scenario, with its stand-in flags and assumed values, and plays the same games.
    """
    result = sim7c.export(scenario, out, sheets=sheets, overrides=overrides or (), curses=curses or (), force=force)
    _show(result, json=json)


def schema() -> None:
    """Print the JSON Schema of a scenario file, for editors."""
    output.print_json(sim7c.schema())


def _show(written: "sim7c.Written", *, json: bool) -> None:
    if json:
        output.print_json(written.to_dict())
    else:
        output.say(f"Wrote {joined([str(file) for file in written.files])}.")
        output.say(f"Play it with: {command_line('sim7c', 'run', written.path)}")
        output.say_wrapped(written.stand_ins.caveat)
