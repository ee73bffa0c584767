"""A table file: the party, and the faces in the deck, the pile and the hands of a real game."""

import os
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from sim7c import limits
from sim7c.content.language.faces import parse_face, parse_faces
from sim7c.content.language.schema import FORMAT, Table, Text
from sim7c.content.language.validation import validated
from sim7c.content.readers.documents import read_document, require_format
from sim7c.errors import InputError

TableLike = str | os.PathLike[str] | Mapping[str, Any]


def _in_one_text(faces: object) -> object:
    """Accept a list of faces, and a table of face = copies, beside a text."""
    if isinstance(faces, Mapping):
        for face, copies in faces.items():
            if isinstance(copies, bool) or not isinstance(copies, Integral) or int(copies) < 0:
                raise InputError(f'the copies of "{face!s:.40}" must be a whole number, 0 or more, not {copies!r:.40}')
        return " ".join(f"{copies}x{parse_face(str(face))}" for face, copies in faces.items())
    return " ".join(map(str, faces)) if isinstance(faces, list | tuple) else faces


def _checked(faces: str) -> str:
    parse_faces(faces)
    return faces


FaceList = Annotated[str, BeforeValidator(_in_one_text), AfterValidator(_checked)]


class TableFile(Table):
    """The keys are the options of `odds`."""

    players: int = Field(default=1, ge=1, le=limits.PLAYERS)
    mode: Text = "normal"
    curse_count: int | None = Field(default=None, ge=0, le=limits.CURSES)
    deck: FaceList | None = None
    pile: FaceList = ""
    held: FaceList = ""
    extra: FaceList = ""


def read_table(source: TableLike | None) -> TableFile:
    """Return the table in a file, or in a dictionary of the same keys. None is a solo game that has not begun."""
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
