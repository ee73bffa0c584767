"""`sim7c odds`."""

import shutil
import sys
from collections.abc import Sequence
from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, position_options
from sim7c.cli.output import print_json, print_table, say, say_wrapped
from sim7c.words import percent

# Blue for likely and yellow for unlikely, which stay apart under the common kinds of colour blindness.
_SHADES = (
    (0.9, "bright_white on blue"),
    (0.75, "black on cyan"),
    (0.5, "black on bright_cyan"),
    (0.25, "black on bright_yellow"),
    (0.0, "black on yellow"),
)
_DEATH = "bold bright_white on red"
_LABEL, _CELL = 7, 8


@options.with_options(position_options.EXACT_OPTIONS)
def command(
    action: Annotated[
        str | None, Argument(metavar="ACTION", help='An action to advise on: 3+/2, or "locked 7/4".')
    ] = None,
    *,
    named_action: Annotated[str | None, Option("--action", metavar="ACTION", help="The same, as an option.")] = None,
    max_draw: Annotated[int, Option("--max-draw", metavar="N", help="The largest draw in the grid.")] = 9,
    confidence: position_options.Confidence = 0.9,
    involved: Annotated[
        int | None, Option("--involved", metavar="N", help="Characters in the action.  [default: all]")
    ] = None,
    plot: position_options.Plot = None,
    force: options.Force = False,
    json: options.Json = False,
    **table: Any,
) -> None:
    """Exact odds of a draw, and how many cards to draw."""
    if action is not None and named_action is not None:
        raise sim7c.InputError("action: it is given twice")
    plot = position_options.checked_plot(plot)
    action = named_action if action is None else action
    odds = sim7c.draw_odds(action, max_draw=max_draw, confidence=confidence, involved=involved, **table)
    if plot is not None:
        odds.save(plot, force=force)
    document = odds.to_dict()
    if json:
        print_json(document)
        return
    say_wrapped(odds.title)
    say("The chance to survive the draw and get at least the need:")
    _print_grid(document["success"], document["death"])
    if odds.advice:
        _print_advice(document["advice"], odds.verdict)
    say()
    say_wrapped(" ".join(odds.notes))


def _print_grid(success: Sequence[Sequence[float]], death: Sequence[float]) -> None:
    """Print the odds as a shaded grid, split into bands of draws if the terminal is too narrow."""
    from rich.console import Console
    from rich.text import Text

    def cell(chance: float, shade: str) -> tuple[str, str]:
        return (f"{percent(chance)} ".rjust(_CELL), shade) if chance else ("- ".rjust(_CELL), "dim")

    console = Console(soft_wrap=True)
    width = max((shutil.get_terminal_size().columns - _LABEL) // _CELL, 1) if sys.stdout.isatty() else len(death)
    for first in range(0, len(death), width):
        band = slice(first, first + width)
        draws = "".join(f"{draw} ".rjust(_CELL) for draw in range(1, len(death) + 1)[band])
        lines = [Text(), Text("draw".ljust(_LABEL) + draws, "bold")]
        for need, row in enumerate(success, 1):
            if any(row[band]):
                shaded = (cell(one, next(shade for low, shade in _SHADES if one >= low)) for one in row[band])
                lines.append(Text.assemble((f"need{need:>3}", "bold"), *shaded))
        lines.append(Text.assemble(("death".ljust(_LABEL), "bold"), *(cell(one, _DEATH) for one in death[band])))
        console.print(Text("\n").join(lines))


def _print_advice(advice: dict[str, Any], verdict: str) -> None:
    worth = {None: "", True: "yes", False: "no"}
    rows = [
        [_way(one), one["draw"], one["need"], percent(one["success"]), percent(one["death"]), worth[one["worth_it"]]]
        for one in (*advice["draws"], *advice["trades"], *advice["reductions"])
    ]
    shown = 6 if advice["trades"] or advice["reductions"] else 5
    say()
    say_wrapped(verdict)
    say()
    print_table(["way", "draw", "need", "success", "death", "worth it"][:shown], [row[:shown] for row in rows])


def _way(draw: dict[str, Any]) -> str:
    if draw["trade"]:
        return f"trade {draw['trade']}"
    return f"reduction -{draw['reduction']}" if draw["reduction"] else "plain"
