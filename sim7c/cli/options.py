"""The options that commands share, declared once.

A command that plays many games is decorated with `with_play_options`, and hands its `**play` on to the API.
"""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any

from typer import Argument, Option

Command = Callable[..., None]
Options = dict[str, tuple[Any, object]]

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A scenario file or a shipped curse; a+b plays both at once.")
]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="PATH=VALUE", help="Change a value; also +=, -= and *=, and globs. May be repeated."),
]
Curses = Annotated[
    list[str] | None,
    Option("--curse", metavar="ID", help="Play these curses, not those that the file defines: a or a+b."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Position = Annotated[str | None, Option("--position", metavar="FILE.toml", help="Start every game from this position.")]
Players = Annotated[
    str | None, Option("--players", metavar="COUNTS", help="2, 1-4 or 1,3.  [default: 1, or the position's]")
]
Modes = Annotated[
    str | None,
    Option("--mode", metavar="MODES", help="Such as normal,easy+prodigy.  [default: normal, or the position's]"),
]
Agents = Annotated[str, Option("--agent", metavar="AGENTS", help="Who decides, such as steady,expert or FILE.toml.")]
Games = Annotated[
    int | None,
    Option("--games", metavar="N", help="Games for each cell of the table; with --precision, the most to play."),
]
Precision = Annotated[
    float | None,
    Option("--precision", metavar="HALF_WIDTH", help="Play until the 95% interval is this narrow: 0.01 is +/-1 point."),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same games.")]
Threads = Annotated[int | None, Option("--threads", metavar="N", help="Threads to play on.  [default: all cores]")]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="local|ADDRESS", help="Play on Dask: on new processes here, or a scheduler's workers."),
]
Resume = Annotated[bool, Option("--resume", help="Go on from where the same command was stopped.")]
Force = Annotated[bool, Option("--force", help="Overwrite files that exist, except those that the command reads.")]

# Each API keyword, with its option and default. A value of None is not passed on, so the API's default applies.
_PLAY_OPTIONS: Options = {
    "players": (Players, None),
    "mode": (Modes, None),
    "agent": (Agents, "steady"),
    "games": (Games, None),
    "precision": (Precision, None),
    "seed": (Seed, 0),
    "threads": (Threads, None),
    "cluster": (Cluster, None),
    "resume": (Resume, False),
    "force": (Force, False),
    "overrides": (Overrides, None),
    "curses": (Curses, None),
    "position": (Position, None),
}


def with_play_options(*, without: Collection[str] = (), more: Options | None = None) -> Callable[[Command], Command]:
    """Return a decorator that replaces a command's `**play` with the shared options, and turns on the progress bar.

    A command that needs another default or help text for one of them declares that parameter itself.
    """
    options = {name: option for name, option in _PLAY_OPTIONS.items() if name not in without}
    return with_options((more or {}) | options, progress=True)


def with_options(options: Options, **fixed: object) -> Callable[[Command], Command]:
    """Return a decorator that replaces a command's last parameter, `**keywords`, with these options."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        *own, _ = signature.parameters.values()
        own_names = {parameter.name for parameter in own}
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=option)
            for name, (option, default) in options.items()
            if name not in own_names
        ]

        @functools.wraps(command)
        def call(**given: Any) -> None:
            passed = {name: value for name, value in given.items() if value is not None or name in own_names}
            command(**passed, **fixed)

        return with_parameters(call, [*own, *shared])

    return decorate


def with_parameters(command: Command, parameters: list[inspect.Parameter]) -> Command:
    """Give a wrapper function the parameters that typer is to see."""
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
