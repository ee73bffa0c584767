"""The options that the commands about a real game share: where the cards are, what items give, and the figure."""

from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli.options import Options, Overrides

Deck = Annotated[
    str | None,
    Option("--deck", metavar="FACES", help='The cards in the deck now, such as "5x* *L R7 curse".'),
]
Pile = Annotated[
    str,
    Option(
        "--pile", "--seen", metavar="FACES", help="The discard pile. Without --deck, its cards leave the full deck."
    ),
]
Held = Annotated[
    str, Option("--held", metavar="FACES", help="Cards in hands and items, which leave the full deck. Not with --deck.")
]
Extra = Annotated[str, Option("--extra", metavar="FACES", help="Cards added to the deck, such as Advanced Skills.")]
CurseCount = Annotated[
    int | None, Option("--curse-count", metavar="N", help="Curses in play; each adds a Curse card.  [default: 1]")
]
Content = Annotated[str, Option("--scenario", metavar="FILE", help="Take the deck, rules and modes from a scenario.")]
Plot = Annotated[str | None, Option("--plot", metavar="FILE", help="Save a figure: .png, .svg or .pdf.")]

TableFile = Annotated[
    str | None,
    Option("--table", metavar="FILE.toml", help="Take the players, the mode and the cards from a table file."),
]
Players = Annotated[int | None, Option("--players", metavar="N", help="Each player adds five cards.  [default: 1]")]
Mode = Annotated[str | None, Option("--mode", metavar="MODE", help="Such as easy+prodigy.  [default: normal]")]
Sevens = Annotated[int, Option("--sevens", metavar="K", help="What a seven is worth.")]
Bonus = Annotated[int, Option("--bonus", metavar="N", help="Successes from items and skills.")]
Reductions = Annotated[
    list[int] | None, Option("--reduction", metavar="N", help="An effect that draws N fewer. May be repeated.")
]
Confidence = Annotated[float, Option("--confidence", metavar="CHANCE", help="The chance to aim for.")]

DECK_OPTIONS: Options = {
    "table": (TableFile, None),
    "curse_count": (CurseCount, None),
    "deck": (Deck, None),
    "pile": (Pile, ""),
    "held": (Held, ""),
    "extra": (Extra, ""),
    "scenario": (Content, "base"),
}
EXACT_OPTIONS: Options = {
    "players": (Players, None),
    "mode": (Mode, None),
    "sevens": (Sevens, 0),
    "bonus": (Bonus, 0),
    "reductions": (Reductions, None),
    "overrides": (Overrides, None),
    **DECK_OPTIONS,
}


def checked_plot(path: str | None) -> str | None:
    """Return the value of `--plot`. Raises InputError if it does not name a figure."""
    if path is not None and not path.lower().endswith((".png", ".svg", ".pdf")):
        raise sim7c.InputError(f"{path}: cannot write it: its name must end in .png or .svg or .pdf")
    return path
