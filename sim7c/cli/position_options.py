"""The options that `odds` and `route` share: the cards in the deck and the pile, and the figure to save."""

from typing import Annotated

from typer import Option

import sim7c
from sim7c.cli.options import Options

Deck = Annotated[
    str | None,
    Option("--deck", metavar="FACES", help='The whole deck, such as "* * *L R7 curse", in place of a full one.'),
]
Pile = Annotated[
    str,
    Option(
        "--pile", "--seen", metavar="FACES", help="The discard pile. Without --deck, its cards leave the full deck."
    ),
]
Held = Annotated[str, Option("--held", metavar="FACES", help="Cards in hands and items, which leave the deck.")]
Extra = Annotated[str, Option("--extra", metavar="FACES", help="Cards added to the deck, such as Advanced Skills.")]
CurseCount = Annotated[
    int | None, Option("--curse-count", metavar="N", help="Curses in play; each adds a Curse card.  [default: 1]")
]
Content = Annotated[str, Option("--scenario", metavar="FILE", help="Take the deck, rules and modes from a scenario.")]
Plot = Annotated[str | None, Option("--plot", metavar="FILE", help="Save a figure: .png, .svg or .pdf.")]

DECK_OPTIONS: Options = {
    "curse_count": (CurseCount, None),
    "deck": (Deck, None),
    "pile": (Pile, ""),
    "held": (Held, ""),
    "extra": (Extra, ""),
    "scenario": (Content, "base"),
}


def checked_plot(path: str | None) -> str | None:
    """Return the value of `--plot`. Raises InputError if it does not name a figure."""
    if path is not None and not path.lower().endswith((".png", ".svg", ".pdf")):
        raise sim7c.InputError(f"{path}: cannot write it: its name must end in .png or .svg or .pdf")
    return path
