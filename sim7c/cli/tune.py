"""`sim7c tune` and `sim7c verify`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from typer import Exit

import sim7c
from sim7c.cli import CHECK_FAILED, INTERRUPTED, options, output
from sim7c.cli.declaring import Option, command
from sim7c.words import command_line, file_argument, joined

_GOALS = Option("--goal WORDS", 'Such as "expert wins at least 90%" or "no dead card". May be repeated.', list[str])


@command(
    options.of_a_study(
        vary=Option(
            "--vary PATH=LO..HI", "Whole numbers that may change; also globs.  [default: your own costs]", list[str]
        ),
        target=Option(
            "--target RATE",
            "A win rate (0.6) or a band (0.55..0.65). Write easy=0.8 or expert=0.9 to limit it to one mode or agent.",
            list[str],
        ),
        tolerance=Option("--tolerance RATE", "How far from a target rate is near enough.", float, 0.02),
        goal=_GOALS,
        exclude=Option("--exclude GLOB", "Values that must stay as they are.", list[str]),
        tie=Option("--tie GLOB,GLOB", "Values that move by the same step.", list[str]),
        per_player=Option(
            "--per-player/--shared", "Whether a cost may differ by player count.  [default: without --vary]"
        ),
        budget=Option("--budget SECONDS", "Return the best candidate after this long.", float),
        apply=Option("--apply FOLDER", "Write a copy of your files with the edits.", Path),
        out=options.OUT_WITH_TOML,
    )
)
def tune(json: bool, **given: Any) -> None:
    """Find the fewest and smallest edits that meet your goals.

    A goal is a balance target, such as a range of win rates. Without --target or --goal, the goals are those in the
    curse's `checks` list. The best edits are confirmed on new games, to which --games and --precision apply. Ctrl-C
    returns the best edits so far. Your files are never altered: --apply writes a copy with the edits made, and --out
    FILE.toml writes a file that holds only the edits.
    """
    with _stopping_on_ctrl_c(given) as stop:
        result = sim7c.tune(stop=stop, **given)
    output.show_study(result, json=json)
    if result.applied and not json:
        output.say(f"Wrote {joined([str(file) for file in result.applied])}.")
        output.say(f"Play it with: {command_line('sim7c', 'run', file_argument(result.applied[0]))}")
    elif result.changes and not json and not any(path.suffix.lower() == ".toml" for path in given.get("out", ())):
        output.say(f"\nThe overlay, which --out FILE.toml would write:\n\n{result.overlay()}")
    if stop.is_set():
        raise Exit(INTERRUPTED)


@contextmanager
def _stopping_on_ctrl_c(keywords: dict[str, Any]) -> Iterator[threading.Event]:
    """Yield an event that is set when the user first presses Ctrl-C during the search.

    A second Ctrl-C, or one before the search begins, ends the command as usual. A `progress` callback is added to
    `keywords`. The callback shows the progress bar and detects the start of the search.
    """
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

        keywords["progress"] = show
        if threading.current_thread() is not threading.main_thread():
            yield stop
            return
        usual = signal.signal(signal.SIGINT, interrupted)
        try:
            yield stop
        finally:
            signal.signal(signal.SIGINT, usual)


@command(options.of_a_study(goal=_GOALS))
def verify(json: bool, **given: Any) -> None:
    """Test whether a curse still meets your goals.

    Plays games to test each balance target in the curse's `checks` list, such as "steady wins 55-65% at every player
    count". Exits with 0 if every target is met, and with 1 if not.
    """
    result = sim7c.verify(**given, progress=True)
    output.show_study(result, json=json)
    if not result.ok:
        raise Exit(CHECK_FAILED)
