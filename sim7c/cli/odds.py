"""`sim7c odds`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output, position_options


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
    output.show(odds, json=json)
