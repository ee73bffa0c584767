"""The list of commands. A command's file uses the API's names only when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

import sim7c
from sim7c.cli import (
    advise,
    cards,
    catalogue,
    check,
    compare,
    designing,
    explain,
    hunt,
    margin,
    odds,
    prices,
    replay,
    report,
    robust,
    route,
    run,
    solve,
    sweep,
    train,
    tune,
    workbench,
)
from sim7c.cli.repeats import accept_repeats

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sim7c {sim7c.__version__}")
        raise typer.Exit


@app.callback()
def _sim7c(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate and balance the board game The 7th Continent (unofficial)."""


app.command("workbench")(workbench.command)
app.command("odds")(odds.command)
app.command("hunt")(hunt.hunt)
app.command("craft")(hunt.craft)
app.command("route")(route.command)
app.command("check")(check.command)
app.command("list")(catalogue.command)
app.command("run")(run.command)
app.command("report")(report.command)
app.command("margin")(margin.command)
app.command("explain")(explain.command)
app.command("replay")(replay.command)
app.command("advise")(advise.command)
app.command("compare")(compare.command)
app.command("sweep")(sweep.command)
app.command("cards")(cards.command)
app.command("prices")(prices.command)
app.command("tune")(tune.command)
app.command("verify")(tune.verify)
app.command("robust")(robust.command)
app.command("train")(train.command)
app.command("new")(designing.new)
app.command("export")(designing.export)
app.command("apply")(designing.apply)
app.command("schema")(designing.schema)
app.command("solve")(solve.command)

accept_repeats(app)  # after the last command
