"""The keyword options that every call which plays many games shares, declared once.

A call takes them as `**options: Unpack[PlayOptions]`, which editors and type checkers understand, and is decorated
with `with_play_options`. `Session` acts on them.
"""

import functools
import inspect
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from sim7c.content.readers.position import PositionLike
from sim7c.errors import unknown
from sim7c.outputs import Outputs
from sim7c.runner.arguments import Names, PlayerCounts
from sim7c.runner.progress import Progress

P = ParamSpec("P")
R = TypeVar("R")

ProgressOption = bool | Callable[[Progress], object] | None


class SamplingOptions(TypedDict, total=False):
    """The options shared by the calls that play whole games and by `route`, which plays only a fixed list of draws."""

    players: PlayerCounts | None  # 2, "1-4" or [1, 3]
    mode: Names | None  # "normal,easy+prodigy", or a list
    # The games for each combination of player count, mode and agent; with `precision`, the most games to play.
    games: int | None
    precision: float | None  # play until the half-width of the 95% interval is this small
    seed: int
    threads: int | None  # None uses every core
    cluster: str | None  # "local", or a Dask scheduler's address
    resume: bool  # go on from the checkpoint of the same call
    force: bool  # replace output files that are not unedited results of sim7c
    overrides: Iterable[str]  # changes to the content, each written as "PATH=VALUE"
    progress: ProgressOption  # True shows a progress bar; a function is called with each `Progress`
    cancel: threading.Event | None  # once this event is set, the call raises Cancelled


class PlayOptions(SamplingOptions, total=False):
    """The options of every call that plays many whole games."""

    agent: Names | None  # the scripted agent that makes the decisions, or several
    curses: str | Sequence[str]  # the IDs of curses to play, instead of those that the file defines
    position: PositionLike | None  # a saved position from which every game starts


class StudyOptions(PlayOptions, total=False):
    """The options of a study that can save its result to several files."""

    out: Outputs  # one or more files to save the result to


class ScaledOptions(StudyOptions, total=False):
    """The options of a study that can measure either win rates or margins (how much harder a curse could be)."""

    scale: str  # "win-rate" or "margin"


DEFAULTS = ScaledOptions(
    scale="win-rate",
    out=None,
    players=None,
    mode=None,
    agent="steady",
    games=None,
    precision=None,
    seed=0,
    threads=None,
    cluster=None,
    resume=False,
    force=False,
    overrides=(),
    curses=(),
    position=None,
    progress=False,
    cancel=None,
)


def with_play_options(**own_defaults: Any) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Return a decorator that gives a function's `**options` their defaults, and lists them in its signature.

    `own_defaults` replace entries of `DEFAULTS`. The defaults for `players` and `mode` do not apply when a saved
    `position` is given, since the position has its own player count and mode.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)
        *own, options = signature.parameters.values()
        types = get_args(options.annotation)[0].__annotations__
        defaults = {name: default for name, default in {**DEFAULTS, **own_defaults}.items() if name in types}
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=types[name])
            for name, default in defaults.items()
        ]
        signature = signature.replace(parameters=[*own, *shared])

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> R:
            for name in keywords:
                if name not in signature.parameters:
                    raise TypeError(f"{function.__name__}(): {unknown('keyword argument', name, signature.parameters)}")
            from_position = {} if keywords.get("position") is None else {"players": None, "mode": None}
            keywords = {**defaults, **from_position, **keywords}
            return function(*arguments, **keywords)

        call.__signature__ = signature  # type: ignore[attr-defined]
        call.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        call.__annotations__["return"] = signature.return_annotation
        return call

    return decorate
