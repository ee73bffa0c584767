"""The commands for a real game at the table: `sim7c odds`, `sim7c hunt`, `sim7c craft` and `sim7c route`."""

from collections.abc import Callable, Sequence
from typing import Any

import sim7c
from sim7c.cli import options, output
from sim7c.cli.declaring import REQUIRED, Argument, Option, Parameters, command

_CONFIDENCE = Option("--confidence CHANCE", "The chance of success to aim for.", float, 0.9)
_CARDS_AND_OUTPUT: Parameters = {
    "table": Option("--table FILE.toml", "Take the players, the mode and the cards from a table file."),
    "curse_count": Option("--curse-count N", "Curses in play; each adds a Curse card.  [default: 1]", int),
    "deck": Option("--deck FACES", 'The cards in the deck now, such as "5x* *L R7 curse".', separator=" "),
    "pile": Option(
        "--pile --seen FACES", "The discard pile. Without --deck, its cards leave the full deck.", separator=" "
    ),
    "held": Option(
        "--held FACES", "Cards in hands and items, which leave the full deck. Not with --deck.", separator=" "
    ),
    "extra": Option("--extra FACES", "Cards added to the deck, such as Advanced Skills.", separator=" "),
    "unseen": Option("--unseen N", "N cards of the given pile have gone back into the deck unseen.", int),
    "moves": Option("--moves MOVES", 'What has happened since: "recover 6, draw * *L, keep *".', separator=", "),
    "left": Option("--left N", "The deck has N cards, and the rest left it unrecorded.", int),
    "held_count": Option(
        "--held-count N", "With --left: hands and items hold N of the rest.  [default: all they can]", int
    ),
    "pile_curses": Option("--pile-curses N", "With --left: the pile has N Curse cards.", int),
    "revivals_used": Option("--revivals-used N", "Revivals that are gone: 1 once card 777 is used.", int),
    "scenario": Option("--scenario FILE", "Take the deck, rules and modes from a scenario.", default="base"),
    "overrides": options.OVERRIDES,
    "plot": Option("--plot FILE", "Save a figure: .png, .svg or .pdf."),
    "force": options.FORCE,
    "json": options.JSON,
}
_ONE_POSITION: Parameters = {
    "players": Option("--players N", "Each player adds five cards.  [default: 1]", int),
    "mode": Option("--mode MODE", "Such as easy+prodigy.  [default: normal]"),
    "sevens": Option("--sevens K", "The successes that a seven is worth.", int, 0),
    "bonus": Option("--bonus N", "Successes from items and skills.", int, 0),
    "reductions": Option("--reduction N", "An effect that draws N fewer. May be repeated.", list[int]),
    "death_cost": Option("--death-cost CARDS", "What losing the game counts as.  [default: the whole deck]", float),
    **_CARDS_AND_OUTPUT,
}


@command(
    {
        "action": Argument("ACTION", 'An action to advise on: 3+/2, or "locked 7/4".', default=None),
        "named_action": Option("--action ACTION", "The same, as an option."),
        "max_draw": Option("--max-draw N", "The largest draw in the grid.", int, 9),
        "confidence": _CONFIDENCE,
        "involved": Option("--involved N", "Characters in the action.  [default: all]", int),
        **_ONE_POSITION,
    }
)
def odds(named_action: str | None = None, **given: Any) -> None:
    """Show the odds of a draw, and how many cards to draw."""
    if named_action is not None and "action" in given:
        raise sim7c.InputError("action: it is given twice")
    _answer(sim7c.draw_odds, action=given.pop("action", named_action), **given)


@command(
    {
        "action": Argument("ACTION", 'The hunt: 2+/2, or "locked 2/2".'),
        "tiers": Option(
            "--tier SUCCESSES=CARDS", "What the food recovers in all, such as 2=6. May be repeated.", list[str]
        ),
        "walk": Option("--walk N", "An action on the way to the hunt draws N cards. May be repeated.", list[int]),
        **_ONE_POSITION,
    }
)
def hunt(tiers: Sequence[str] = (), **given: Any) -> None:
    """Say whether a hunt is worth its cards.

    A hunt costs cards from the deck, and the food that it yields puts discarded cards back into the deck.
    """
    _answer(sim7c.hunt_odds, tiers=tiers, **given)


@command(
    {
        "action": Argument("ACTION", "The craft, less its discounts: 3+/0."),
        "used_on": Option("--for ACTION", "The action that the item helps: 1+/2.", default=REQUIRED),
        "uses": Option("--uses N", "How often it will be used: at most its durability.", int, REQUIRED),
        "confidence": _CONFIDENCE,
        **_ONE_POSITION,
    }
)
def craft(**given: Any) -> None:
    """Say whether an item is worth crafting.

    An item is worth crafting if using it saves more cards than crafting it costs. Describe the item's benefits with
    --reduction, --bonus and --sevens.
    """
    _answer(sim7c.craft_odds, **given)


@command(
    {
        "file": Argument("FILE", "The route: .csv, .tsv, .xlsx or .ods.", default=None),
        "steps": Option("--step STEP", 'In place of a file: "Hunt: 3/2 recover=9 retry". May be repeated.', list[str]),
        "sheet": Option("--sheet NAME", "The sheet of a workbook."),
        **_CARDS_AND_OUTPUT,
        **options.PLAY,
        "players": options.players("1"),
        "mode": options.modes("normal"),
        **dict.fromkeys(["agent", "curses", "position", "held_count"]),
    }
)
def route(
    *, file: str | None = None, steps: Sequence[str] = (), plot: str | None = None, json: bool, **given: Any
) -> None:
    """Show the chance to survive a list of actions."""
    if (file is None) == (not steps):
        raise sim7c.InputError('route: give either a file or steps, such as --step "Hunt: 3/2 recover=9"')
    result = sim7c.route(steps if file is None else file, out=_checked_plot(plot), progress=True, **given)
    output.show(result, json=json)
    if json:
        output.note(" ".join(note for note in result.notes if note not in result.input_notes))


def _answer(call: Callable[..., Any], *, plot: str | None = None, force: bool, json: bool, **given: Any) -> None:
    """Call one of the functions that give odds, save its figure if `plot` names a file, and print its result."""
    result = call(**given)
    if _checked_plot(plot):
        result.save(plot, force=force)
    output.show(result, json=json)


def _checked_plot(path: str | None) -> str | None:
    """Return the value of `--plot`. Raises InputError if it does not name a figure."""
    if path is not None and not path.lower().endswith((".png", ".svg", ".pdf")):
        raise sim7c.InputError(f"{path}: cannot write it: its name must end in .png or .svg or .pdf")
    return path
