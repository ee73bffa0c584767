"""Parsing card faces, which are the symbols that count toward successes when a card is drawn.

A face is written with `*` for a star, `L` and `R` for half-stars and `7` for a lucky seven. A blank face is `-`, and a
Curse card is `curse`.
"""

import re
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError

MOST_OF_A_SIGN = 4
COPIES_OF_A_FACE = re.compile(r"(?<!\S)([0-9]{1,9}) ?[x×] ?(\S+)", re.IGNORECASE)
"""Matches text such as `5x*` or `5 x *`. Group 1 is the count, and group 2 is the word that should be a face."""


class Face(NamedTuple):
    """The stars, half-stars and lucky sevens that a card shows when it is drawn for an action."""

    stars: int = 0
    left: bool = False
    right: bool = False
    sevens: int = 0
    curse: bool = False

    def __str__(self) -> str:
        if self.curse:
            return "curse"
        halves = ("L" if self.left else "") + ("R" if self.right else "")
        return "*" * self.stars + halves + "7" * self.sevens or "-"


CURSE = Face(curse=True)


def parse_face(text: str) -> Face:
    """Parse one face, such as `*L7`. The symbols may be in any order and letter case, and `★` is also a star."""
    signs = re.sub("[★☆⭐]\ufe0f?", "*", text.strip().upper())
    if signs == "CURSE":
        return CURSE
    if signs == "-":
        return Face()
    stars, left, right, sevens = (signs.count(sign) for sign in "*LR7")
    if not signs or stars + left + right + sevens != len(signs) or left > 1 or right > 1:
        raise InputError(f'unknown face "{text[:40]}" (write *, one L, one R and 7, as in "*L7", or "-" or "curse")')
    if max(stars, sevens) > MOST_OF_A_SIGN:
        raise InputError(f'face "{text[:40]}" has more than {MOST_OF_A_SIGN} stars or sevens')
    return Face(stars, bool(left), bool(right), sevens)


def parse_faces(text: str) -> list[Face]:
    """Parse a list of faces that are separated by spaces or commas, such as `5x* *L curse`. `5x` means five copies."""
    words = COPIES_OF_A_FACE.sub(r"\1x\2", " ".join(text.replace(",", " ").split())).split()
    matches = [(COPIES_OF_A_FACE.fullmatch(word), word) for word in words]
    counted = [(int(match[1]), match[2]) if match else (1, word) for match, word in matches]
    if (cards := sum(copies for copies, _ in counted)) > limits.DECK:
        raise InputError(f"{cards:,} cards are more than the limit of {limits.DECK}")
    return [face for copies, word in counted for face in [parse_face(word)] * copies]
