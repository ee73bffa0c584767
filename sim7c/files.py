"""Reading files in the encodings and line endings that people save them with. `sim7c.outputs` writes files."""

import re
from contextlib import suppress
from pathlib import Path

import chardet

from sim7c import limits
from sim7c.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_bytes(path: Path, *, limit: int = limits.FILE_BYTES) -> bytes:
    """Return a file's bytes. Raises InputError if it cannot be read or is over the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path) -> str:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252, with every line ending turned into a newline."""
    text, _ = read_as_saved(path)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_as_saved(path: Path) -> tuple[str, str]:
    """Return a file's text with its own line ends, and the name of the encoding in which to write it back."""
    data = read_bytes(path)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.FILE_BYTES)["encoding"]
    with suppress(UnicodeError):
        if encoding and "\0" not in (text := data.decode(encoding)):
            return text, encoding
    raise InputError(f"{path}: not a text file, or it contains control characters (save it as plain text in UTF-8)")


def encoded_like(text: str, saved: str, encoding: str) -> bytes:
    """Encode a file's new text with the line endings of its old text, `saved`, and in its old encoding."""
    return text.replace("\n", "\r\n" if "\r\n" in saved else "\n").encode(encoding, "replace")


def printable(text: str) -> str:
    """Make text that holds a file name safe to encode, by replacing each of its non-UTF-8 bytes with U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
