"""The arguments and options that several commands share."""

from pathlib import Path

from sim7c.cli.declaring import Argument, Option, Parameters

SCENARIO = Argument("SCENARIO", "A scenario file or a built-in curse; a+b plays both at once.")
JSON = Option("--json", "Print one JSON object.", default=False)
FORCE = Option("--force", "Overwrite files that exist, except those that the command reads.", default=False)
OVERRIDES = Option("--set PATH=VALUE", "Change a value; also +=, -= and *=, and globs. May be repeated.", list[str])
CURSES = Option("--curse ID", "Play these curses, not those that the file defines: a or a+b.", list[str])
POSITION = Option("--position FILE.toml", "Start every game from this position.")
CHANGE = Option("--change PATH=VALUE", "A change to judge, written as for --set. May be repeated.", list[str])
SCALE = Option(
    "--scale win-rate|margin",
    "What to measure. The margin still shows differences near 0% and 100%; --precision is then in its points.",
    default="win-rate",
)
OUT = Option(
    "--out FILE",
    "Write a page (.html), charts (.png, .svg, .pdf) or tables (.csv, .json, .zip). May be repeated.",
    list[Path],
)
OUT_WITH_TOML = Option(
    "--out FILE", "Write the result (.toml), a page (.html), a chart or a table. May be repeated.", list[Path]
)


def players(default: str) -> Option:
    """Return the `--players` option, which takes one or more player counts. `default` is shown in its help."""
    return Option("--players COUNTS", f"2, 1-4 or 1,3.  [default: {default}]", separator=",")


def modes(default: str) -> Option:
    """Return the `--mode` option, which takes one or more game modes. `default` is shown in its help."""
    return Option("--mode MODES", f"Such as normal,easy+prodigy.  [default: {default}]", separator=",")


PLAY: Parameters = {
    "players": players("1, or the position's"),
    "mode": modes("normal, or the position's"),
    "agent": Option("--agent AGENTS", "Who decides, such as steady,expert or FILE.toml.", str, "steady", separator=","),
    "games": Option("--games N", "Games for each player count, mode and agent; with --precision, the most.", int),
    "precision": Option(
        "--precision HALF_WIDTH", "Play until the 95% interval is this narrow: 0.01 is +/-1 point.", float
    ),
    "seed": Option("--seed N", "The same seed gives the same games.", int, 0),
    "threads": Option("--threads N", "Threads to play on.  [default: all cores]", int),
    "cluster": Option("--cluster local|ADDRESS", "Play on Dask: on new processes here, or a scheduler's workers."),
    "resume": Option("--resume", "Go on from where the same command was stopped.", default=False),
    "force": FORCE,
    "overrides": OVERRIDES,
    "curses": CURSES,
    "position": POSITION,
}


def of_a_study(**own: Argument | Option | None) -> Parameters:
    """Return all the command-line parameters of a command that plays games.

    They are the SCENARIO argument, the command's own parameters in `own`, and the options that all such commands share,
    such as --out and --json. A parameter in `own` replaces the shared one of the same name, and a value of None removes
    the shared one.
    """
    return {"scenario": SCENARIO, **own} | {"out": OUT, "json": JSON, **PLAY} | own
