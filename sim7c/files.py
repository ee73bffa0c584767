"""Reading files as people save them, and writing them whole or not at all."""

import math
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import charset_normalizer

from sim7c import limits
from sim7c.errors import InputError

# Encoding = its precedence where several fit. Card data is too unlike prose for the library's own ranking, which takes
# a sheet of stars in UTF-8 for Windows-1252.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}


def read_bytes(path: Path) -> bytes:
    """The file's bytes, refused at once if there are too many."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.FILE_BYTES:,} bytes")
    return data


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    matches = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    texts = [match for match in matches if "\0" not in str(match)]
    if not texts:
        raise InputError(f"{path}: not a text file (save it as UTF-8)")
    text = str(min(texts, key=lambda match: _ENCODINGS[match.encoding]))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block ends well."""
    with _scratch_beside(Path(path)) as (scratch, target):
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # some disks say only now that they are full
        if target.exists():
            with suppress(OSError):
                shutil.copymode(target, scratch)
        os.replace(scratch, target)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def require_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, before any long work, if `path` could not be written later."""
    with _scratch_beside(Path(path)):
        pass


def require_output(path: str | os.PathLike[str], *endings: str) -> None:
    """Likewise, and refuse a name of another kind, so that a slip of the hand never overwrites a scenario."""
    if Path(path).suffix.lower() not in endings and not os.path.isdir(path):
        raise InputError(f"{path}: cannot write it: its name must end in {' or '.join(endings)}")
    require_writable(path)


def remove_leftovers(path: str | os.PathLike[str]) -> None:
    """Remove the scratch files that killed processes left while writing `path`."""
    target = Path(os.path.realpath(path))
    with suppress(OSError):
        for scratch in target.parent.glob(f"{_scratch_prefix(target)}*"):
            scratch.unlink()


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
        scratch.touch(exist_ok=False)
        try:
            yield scratch, target
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from None
