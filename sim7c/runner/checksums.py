"""Checksums over every byte of a Parquet file.

Parquet's own checksums cover the contents of its pages, but not their headers, nor the footer that holds a run's
summary. So the file is written with `PLACEHOLDER` in its metadata, and `seal` then overwrites the zeros with one CRC-32
of the body and one of the footer. A summary can thus be verified without reading the rows.
"""

import os
import zlib
from typing import BinaryIO

_MARK = b"sim7c-crc32:"
_DIGITS = 8  # the number of hexadecimal digits in each of the two checksums
PLACEHOLDER = _MARK + b"0" * (2 * _DIGITS)
_TRAILER = 8  # the bytes that end a Parquet file: four for the footer's length, and "PAR1"
_CHUNK = 1 << 20


def seal(file: BinaryIO) -> None:
    """Fill in the checksums of a finished file, which is open for reading and writing."""
    start, footer = _footer(file)
    checksums = _body_checksum(file, start) + _hex(zlib.crc32(footer))
    file.seek(start + footer.rindex(PLACEHOLDER) + len(_MARK))
    file.write(checksums)


def is_intact(file: BinaryIO, *, with_body: bool) -> bool:
    """Return whether the footer, and if asked the body, match their checksums. A file that has none passes."""
    start, footer = _footer(file)
    before, mark, after = footer.rpartition(_MARK)
    if not mark:
        return True
    of_body, of_footer, rest = after[:_DIGITS], after[_DIGITS : 2 * _DIGITS], after[2 * _DIGITS :]
    if of_footer != _hex(zlib.crc32(before + PLACEHOLDER + rest)):
        return False
    return not with_body or of_body == _body_checksum(file, start)


def _footer(file: BinaryIO) -> tuple[int, bytes]:
    """Return the footer's offset, and the bytes from there to the end. They are empty if this is no Parquet file."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _TRAILER, 0))
    start = size - _TRAILER - int.from_bytes(file.read(4), "little")
    if start < 0:
        return 0, b""
    file.seek(start)
    return start, file.read()


def _body_checksum(file: BinaryIO, length: int) -> bytes:
    file.seek(0)
    checksum = 0
    for offset in range(0, length, _CHUNK):
        checksum = zlib.crc32(file.read(min(_CHUNK, length - offset)), checksum)
    return _hex(checksum)


def _hex(checksum: int) -> bytes:
    return b"%08x" % checksum
