"""Reading files as people save them, and writing them whole or not at all."""

import math
import os
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import charset_normalizer

from sim7c import cancellation, limits, notes
from sim7c.errors import InputError

# Where several encodings fit, the lowest rank wins. Card data is too unlike prose for the library's own ranking,
# which takes a sheet of stars in UTF-8 for Windows-1252.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_scratch_in_use: set[Path] = set()  # by any thread of this process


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


@dataclass
class Output:
    """A file that is being written."""

    scratch: Path  # write here
    path: Path  # where it is to go; after the `replacing` block, where it went


@contextmanager
def replacing(path: str | os.PathLike[str], *, may_rename: bool = True) -> Iterator[Output]:
    """Yield a scratch file, which replaces `path` only if the block raises no error.

    Windows cannot replace a file that is open in a program such as Excel. The new file is then saved beside it under
    a numbered name, with a note; or, without `may_rename`, that is an error.
    """
    with _scratch_beside(Path(path)) as (scratch, target):
        output = Output(scratch, Path(path))
        yield output
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # some disks say only now that they are full
        if target.exists():
            with suppress(OSError):
                shutil.copymode(target, scratch)
        cancellation.check()
        try:
            os.replace(scratch, target)
        except PermissionError:
            if not may_rename:
                raise InputError(f"{path}: cannot write it: it may be open in another program") from None
            output.path = _move_to_free_name(scratch, target)
            notes.warn(f"{path} may be open in another program, so the new file is saved as {output.path}")


@contextmanager
def drafting(out: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary folder, in which files are tried before they are written to `out`."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder).resolve()
    except OSError as error:
        raise InputError(f"{out}: cannot write it: its draft in the temporary folder: {error.strerror}") from None


def write_bytes(path: str | os.PathLike[str], data: bytes) -> Path:
    """Write a file atomically, and return where it went."""
    with replacing(path) as output:
        output.scratch.write_bytes(data)
    return output.path


def write_text(path: str | os.PathLike[str], text: str) -> Path:
    """Write UTF-8 text atomically, and return where it went."""
    return write_bytes(path, printable(text).encode())


def require_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, before any long work, if `path` could not be written later."""
    with _scratch_beside(Path(path)):
        pass


def require_output(path: str | os.PathLike[str], *endings: str) -> None:
    """As `require_writable`, and refuse any other file ending, so that a typing slip never overwrites a scenario."""
    if Path(path).suffix.lower() not in endings and not os.path.isdir(path):
        raise InputError(f"{path}: cannot write it: its name must end in {' or '.join(endings)}")
    require_writable(path)


def remove_leftovers(path: str | os.PathLike[str]) -> None:
    """Remove the scratch files that killed processes left while writing `path`."""
    target = Path(os.path.realpath(path))
    with suppress(OSError):
        for scratch in target.parent.glob(f"{_scratch_prefix(target)}*"):
            if scratch not in _scratch_in_use:
                scratch.unlink()


def _move_to_free_name(scratch: Path, taken: Path) -> Path:
    """Move the scratch file to the first of `name-2.csv`, `name-3.csv` ... that does not exist."""
    names = (taken.with_stem(f"{taken.stem}-{number}") for number in count(2))
    free = next(name for name in names if not os.path.lexists(name))
    os.replace(scratch, free)
    return free


def _scratch_prefix(target: Path) -> str:
    return f".sim7c-{zlib.crc32(os.fsencode(target.name)):08x}-"


@contextmanager
def _scratch_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot write it: it is {'a folder' if target.is_dir() else 'not a file'}")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot write it: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f"{_scratch_prefix(target)}{secrets.token_hex(6)}{target.suffix}")
        _scratch_in_use.add(scratch)
        try:
            scratch.touch(exist_ok=False)
            yield scratch, target
        finally:
            _scratch_in_use.remove(scratch)
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from None
