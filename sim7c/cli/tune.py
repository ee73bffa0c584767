"""`sim7c tune` and `sim7c verify`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import sim7c
from sim7c.cli import CHECK_FAILED, INTERRUPTED, designing, options, output, studies

Goals = Annotated[
    list[str] | None,
    Option("--goal", metavar="WORDS", help='Such as "expert wins at least 90%" or "no dead card". May be repeated.'),
]


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str] | None,
        Option(metavar="PATH=LO..HI", help="Whole numbers that may change; also globs.  [default: your own costs]"),
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(
            metavar="RATE", help="A win rate (0.6) or a band (0.55..0.65); easy=0.8 or expert=0.9 is for those cells."
        ),
    ] = None,
    tolerance: Annotated[float, Option(metavar="RATE", help="How far from a target rate is near enough.")] = 0.02,
    goal: Goals = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Values that must stay as they are.")] = None,
    tie: Annotated[list[str] | None, Option(metavar="GLOB,GLOB", help="Values that move by the same step.")] = None,
    per_player: Annotated[
        bool | None,
        Option("--per-player/--shared", help="Whether a cost may differ by player count.  [default: without --vary]"),
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="SECONDS", help="Return the best candidate after this long.")
    ] = None,
    apply: Annotated[Path | None, Option(metavar="FOLDER", help="Write a copy of your files with the edits.")] = None,
    out: studies.OutWithToml = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Find the fewest and smallest edits that meet your goals.

    Without --target or --goal, the curse's own checks are the goals. The winner is confirmed on fresh seeds; --games
    and --precision are for those games. Ctrl-C returns the best candidate so far. Your files are never altered: --apply
    writes a copy with the edits made, and --out FILE.toml an overlay.
    """
    with _stopping_on_ctrl_c(play) as stop:
        play |= {"target": target, "tolerance": tolerance, "goal": goal or ()}
        play |= {"vary": vary, "exclude": exclude or (), "tie": tie or (), "per_player": per_player}
        play |= {"apply": apply, "out": out}
        result = sim7c.tune(scenario, budget=budget, stop=stop, **play)
    studies.show(result, json=json)
    if result.applied and not json:
        designing.say_written(result.applied)
    elif result.changes and not json and not any(path.suffix.lower() == ".toml" for path in out or ()):
        output.say(f"\nThe overlay, which --out FILE.toml would write:\n\n{result.overlay()}")
    if stop.is_set():
        raise Exit(INTERRUPTED)


@contextmanager
def _stopping_on_ctrl_c(play: dict[str, Any]) -> Iterator[threading.Event]:
    """Show progress, and let the first Ctrl-C of a search set the event. Any other ends the command as usual."""
    from sim7c.progress_bar import progress_bar

    stop, searching = threading.Event(), threading.Event()

    def interrupted(number: int, frame: object) -> None:
        if stop.is_set() or not searching.is_set():
            raise KeyboardInterrupt
        stop.set()

    with progress_bar() as bar:

        def show(update: "sim7c.Progress") -> None:
            if update.best:
                searching.set()
            bar(update)

        play["progress"] = show
        if threading.current_thread() is not threading.main_thread():
            yield stop
            return
        usual = signal.signal(signal.SIGINT, interrupted)
        try:
            yield stop
        finally:
            signal.signal(signal.SIGINT, usual)


@options.with_play_options()
def verify(
    scenario: options.ScenarioName, goal: Goals = None, out: studies.Out = None, json: options.Json = False, **play: Any
) -> None:
    """Play the curse's own checks, such as "steady wins 55-65% at every player count".

    Exits with 0 if every check is met, and with 1 if not.
    """
    result = sim7c.verify(scenario, goal=goal or (), out=out, **play)
    studies.show(result, json=json)
    if not result.ok:
        raise Exit(CHECK_FAILED)
