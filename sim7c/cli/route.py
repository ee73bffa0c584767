"""`sim7c route`."""

from typing import Annotated, Any

from typer import Argument, Option

import sim7c
from sim7c.cli import options, position_options
from sim7c.cli.output import note, print_json, print_table, say, say_wrapped
from sim7c.words import digits_for, percent, percent_range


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
    document = result.to_dict()
    remarks = " ".join(text for text in result.notes if text not in result.input_notes)  # those were logged
    if json:
        print_json(document)
        note(remarks)
        return
    for cell in document["cells"]:
        _print_steps(cell)
    _print_survival(document["cells"])
    say()
    say_wrapped(remarks)


def _print_steps(cell: dict[str, Any]) -> None:
    def shown(figure: float | None, *, rate: bool = False) -> str:
        return "-" if figure is None else percent(figure) if rate else f"{figure:.1f}"

    steps = cell["steps"]
    columns = {
        "action": [step["action"] for step in steps],
        "draw/need": [f"{step['draw']}/{step['need']}" for step in steps],
        "times": [step["repeat"] for step in steps],
        "tries": [shown(step["tries"]) for step in steps],
        "succeeds": [shown(step["success"], rate=True) for step in steps],
        "alive after": [percent(step["alive"], min(digits_for(cell["low"], cell["high"]), 2)) for step in steps],
        "cards left": [shown(step["cards_left"]) for step in steps],
    }
    if not any(step["retry"] for step in steps):
        del columns["tries"]
    print_table(list(columns), zip(*columns.values(), strict=True), title=cell["position"])
    say()


def _print_survival(cells: list[dict[str, Any]]) -> None:
    columns = {
        "mode": [cell["mode"] for cell in cells],
        "players": [cell["players"] for cell in cells],
        "survival": [percent(cell["survival"], digits_for(cell["low"], cell["high"])) for cell in cells],
        "95% interval": [percent_range(cell["low"], cell["high"]) for cell in cells],
        "games": [f"{cell['games']:,}" for cell in cells],
    }
    if any(cell["revivals"] for cell in cells):
        columns["revivals a game"] = [f"{cell['revivals']:.3f}" for cell in cells]
    if any(cell["stalled"] for cell in cells):
        columns["stalled"] = [f"{cell['stalled']:,}" for cell in cells]
    print_table(list(columns), zip(*columns.values(), strict=True))
