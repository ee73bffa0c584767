"""`sim7c route`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, output, position_options


@options.with_play_options(without=("agent", "curses", "position"), more=position_options.DECK_OPTIONS)
def command(
    file: Annotated[str | None, Argument(metavar="FILE", help="The route: .csv, .tsv, .xlsx or .ods.")] = None,
    *,
    players: Annotated[str | None, Option("--players", metavar="COUNTS", help="2, 1-4 or 1,3.  [default: 1]")] = None,
    mode: Annotated[
        str | None, Option("--mode", metavar="MODES", help="Such as normal,easy+prodigy.  [default: normal]")
    ] = None,
    step: Annotated[
        list[str] | None,
        Option("--step", metavar="STEP", help='In place of a file: "Hunt: 3/2 recover=9 retry". May be repeated.'),
    ] = None,
    sheet: Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet of a workbook.")] = None,
    left: Annotated[
        int | None, Option("--left", metavar="N", help="Start with N cards in the deck, the rest discarded unseen.")
    ] = None,
    plot: position_options.Plot = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """The chance to live through a list of actions."""
    if (file is None) == (not step):
        raise sim7c.InputError('route: give either a file or steps, such as --step "Hunt: 3/2 recover=9"')
    result = sim7c.route(
        step or () if file is None else file,
        sheet=sheet,
        players=players,
        mode=mode,
        left=left,
        out=position_options.checked_plot(plot),
        **play,
    )
    output.show(result, json=json)
    if json:
        output.note(" ".join(text for text in result.notes if text not in result.input_notes))
