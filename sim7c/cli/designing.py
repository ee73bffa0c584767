"""`sim7c new`, `sim7c export`, `sim7c apply` and `sim7c schema`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output
from sim7c.words import command_line, file_argument, joined


def new(
    path: Annotated[Path, Argument(metavar="FILE", help="A .toml or .xlsx name, which the curse takes.")] = Path(
        "my-curse.toml"
    ),
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Write a small curse to start from: a commented TOML file, or a workbook with notes and drop-down lists."""
    output.show(sim7c.new(path, force=force), json=json)


def export(
    scenario: options.ScenarioName,
    out: Annotated[Path, Argument(metavar="FOLDER", help="It gets scenario.toml and the sheets. Or one FILE.xlsx.")],
    sheets: Annotated[str, Option("--sheets", metavar="FORMAT", help="csv or xlsx.")] = "csv",
    own: Annotated[bool, Option("--own", help="Leave out what comes from shipped packs.")] = False,
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Write a scenario with its cards and actions in spreadsheets.

    The folder holds all of the scenario, with its stand-in flags and assumed values, and plays the same games.
    """
    result = sim7c.export(
        scenario, out, sheets=sheets, own=own, overrides=overrides or (), curses=curses or (), force=force
    )
    output.show(result, json=json)


def apply(
    scenario: options.ScenarioName,
    out: Annotated[Path, Argument(metavar="FOLDER", help="It gets a copy of your files. Or an overlay, FILE.toml.")],
    overrides: options.Overrides = None,
    curses: options.Curses = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Write a copy of your files, with each --set made in its cell or on its line.

    Other sheets, columns, formulas, formats and comments stay as they are. The originals are never altered.
    """
    output.show(sim7c.apply(scenario, out, overrides=overrides or (), curses=curses or (), force=force), json=json)


def schema() -> None:
    """Print the JSON Schema of a scenario file, for editors."""
    output.print_json(sim7c.schema())


def say_written(files: Sequence[Path]) -> None:
    """Name the files of a scenario, and the command that plays it."""
    output.say(f"Wrote {joined([str(file) for file in files])}.")
    output.say(f"Play it with: {command_line('sim7c', 'run', file_argument(files[0]))}")
