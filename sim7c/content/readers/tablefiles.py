"""Reads a table file, which records the cards in the deck, the discard pile and the hands of a game being played."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from sim7c import limits
from sim7c.content.language.faces import parse_face, parse_faces
from sim7c.content.language.schema import FORMAT, StrictModel, Text
from sim7c.content.language.validation import validated
from sim7c.content.readers.documents import read_document, require_format
from sim7c.errors import InputError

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


class TableFile(StrictModel):
    """The contents of a table file. Each key has the same meaning as the option of that name in `sim7c odds`."""

    players: int = Field(default=1, ge=1, le=limits.PLAYERS)
    mode: Text = "normal"
    curse_count: int | None = Field(default=None, ge=0, le=limits.CURSES)
    deck: FaceList | None = None
    pile: FaceList = ""
    held: FaceList = ""
    extra: FaceList = ""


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
