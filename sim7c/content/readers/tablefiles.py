"""Reads a table file, which records the cards in the deck, the discard pile and the hands of a game being played."""

import os
import re
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from sim7c import limits
from sim7c.content.language.faces import Face, parse_face, parse_faces
from sim7c.content.language.fields import StrictModel, Text
from sim7c.content.language.schema import FORMAT
from sim7c.content.language.validation import validated
from sim7c.content.readers.documents import read_document, require_format
from sim7c.errors import InputError, unknown

TableLike = str | os.PathLike[str] | Mapping[str, Any]


def _as_text(faces: object) -> object:
    """Convert a list of card faces, or a dictionary from faces to their counts, into one text such as `2x* 1xcurse`."""
    if isinstance(faces, Mapping):
        for face, copies in faces.items():
            if isinstance(copies, bool) or not isinstance(copies, Integral) or int(copies) < 0:
                raise InputError(f'the copies of "{face!s:.40}" must be a whole number, 0 or more, not {copies!r:.40}')
        return " ".join(f"{copies}x{parse_face(str(face))}" for face, copies in faces.items())
    return " ".join(map(str, faces)) if isinstance(faces, list | tuple) else faces


def _validated_faces(faces: str) -> str:
    parse_faces(faces)
    return faces


FaceList = Annotated[str, BeforeValidator(_as_text), AfterValidator(_validated_faces)]

_CARD_VERBS = ("draw", "keep", "discard", "return", "add", "remove")
_NUMBER_VERBS = ("recover", "left")


class TableMove(NamedTuple):
    """One recorded move of a real game. Depending on its verb, it concerns one card `face` or a number of `cards`."""

    verb: str
    face: Face = Face()
    cards: int = 1

    def __str__(self) -> str:
        if self.verb in _CARD_VERBS:
            return f"{self.verb} {self.face}"
        return f"{self.verb} {self.cards}" if self.verb in _NUMBER_VERBS else self.verb


def parse_moves(text: str) -> list[TableMove]:
    """Parse a text such as `recover 6, draw * *L, keep *`. A phrase with several faces gives a move for each card."""
    moves: list[TableMove] = []
    moved = 0
    for phrase in filter(str.strip, re.split("[,;\n]", text)):
        verb, _, rest = " ".join(phrase.lower().split()).partition(" ")
        if verb not in (verbs := (*_CARD_VERBS, *_NUMBER_VERBS, "revive")):
            raise InputError(unknown("move", verb[:40], verbs))
        if verb in _CARD_VERBS and rest:
            found = [TableMove(verb, face) for face in parse_faces(rest)]
        elif verb in _NUMBER_VERBS and re.fullmatch("[0-9]{1,9}", rest):
            found = [TableMove(verb, cards=int(rest))]
        elif verb == "revive" and not rest:
            found = [TableMove(verb)]
        else:
            raise InputError(f'cannot read "{phrase.strip()[:40]}" (write moves as "recover 6, draw * *L, keep *")')
        moves += found
        moved += sum(max(move.cards, 1) for move in found)
        if moved > limits.TABLE_MOVES:
            raise InputError(f"they move more cards than the limit of {limits.TABLE_MOVES:,}")
    return moves


def moves_as_text(moves: object) -> object:
    """Join a list of moves into one text. Any other value is returned unchanged."""
    return ", ".join(map(str, moves)) if isinstance(moves, list | tuple) else moves


def _validated_moves(moves: str) -> str:
    parse_moves(moves)
    return moves


class TableFile(StrictModel):
    """The contents of a table file. Each key has the same meaning as the option of that name in `sim7c odds`."""

    players: int = Field(default=1, ge=1, le=limits.PLAYERS)
    mode: Text = "normal"
    curse_count: int | None = Field(default=None, ge=0, le=limits.CURSES)
    deck: FaceList | None = None
    pile: FaceList = ""
    held: FaceList = ""
    extra: FaceList = ""
    unseen: int = Field(default=0, ge=0, le=limits.DECK)
    moves: Annotated[str, BeforeValidator(moves_as_text), AfterValidator(_validated_moves)] = ""
    left: int | None = Field(default=None, ge=0, le=limits.DECK)
    held_count: int | None = Field(default=None, ge=0, le=limits.DECK)
    pile_curses: int | None = Field(default=None, ge=0, le=limits.DECK)
    revivals_used: int = Field(default=0, ge=0, le=limits.ACTION_CAP)


def read_table(source: TableLike | None) -> TableFile:
    """Read a table file, or a dictionary with the same keys. None stands for the start of a one-player game."""
    if source is None or isinstance(source, Mapping):
        label, document = "table", {"format": FORMAT, **(source or {})}
    elif isinstance(source, str | os.PathLike):
        label = os.fspath(source)
        document = {"format": FORMAT} | read_document(Path(source), label)
    else:
        raise InputError(f"table: must be a file or a dictionary, not {source!r:.40}")
    require_format(document, label)
    del document["format"]
    return validated(TableFile, document, lambda keys: label)
