"""Reading files as people save them. Writing is in `sim7c.outputs`."""

import math
import re
from pathlib import Path

import charset_normalizer

from sim7c import limits
from sim7c.errors import InputError

# Where several encodings fit, the lowest rank wins. Card data is too unlike prose for the library's own ranking,
# which takes a sheet of stars in UTF-8 for Windows-1252.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}


def read_bytes(path: Path) -> bytes:
    """Return a file's bytes. Raises InputError if it cannot be read or is over the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.FILE_BYTES:,} bytes")
    return data


def read_text(path: Path) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    return str(_decoded(path)).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_as_saved(path: Path) -> tuple[str, str]:
    """Return a file's text with its own line ends and any byte order mark of UTF-8, and the name of its encoding."""
    match = _decoded(path)
    return match.raw.decode(match.encoding), match.encoding


def encoded_like(text: str, saved: str, encoding: str) -> bytes:
    """Return a text as bytes, with the line ends, the mark and the encoding of what `read_as_saved` returned."""
    mark = "\ufeff" * saved.startswith("\ufeff")
    return (mark + text.replace("\n", "\r\n" if "\r\n" in saved else "\n")).encode(encoding, "replace")


def _decoded(path: Path) -> charset_normalizer.CharsetMatch:
    matches = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    texts = [match for match in matches if "\0" not in str(match)]
    if not texts:
        raise InputError(f"{path}: not a text file (save it as UTF-8)")
    return min(texts, key=lambda match: _ENCODINGS[match.encoding])


def printable(text: str) -> str:
    """Return the text with U+FFFD for each byte of a file name that is not UTF-8, so that it can be encoded."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
