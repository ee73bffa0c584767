"""The register by which sim7c recognises the files that it wrote, as long as nobody has edited or renamed them.

It is a text file in the user's state folder, with one hash for each file that was written. The hash covers the file's
name and all of its bytes, but not its folder. This works alike for every format, puts no mark into the files, and
survives moving a folder. If the register is lost, the only effect is that replacing an earlier result needs `force`.
"""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from sim7c import notes

_ENTRY_LENGTH = 32  # The number of hexadecimal digits in each hash in the register.


def entry_for(kind: str, name: str, content: Path) -> str:
    """Return the hash by which sim7c later recognises a file that it wrote.

    The hash covers the kind of output, the file's name, and the bytes of the file at the path `content`.
    """
    heading = os.fsencode(f"{kind}\0{name.casefold()}\0")
    with content.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(heading)).hexdigest()[:_ENTRY_LENGTH]


def contains(entry: str) -> bool:
    """Return whether this hash is in the register, which is the list of the files that sim7c has written."""
    try:
        return entry.encode() in _location().read_bytes()
    except OSError:
        return False


def add(entries: Sequence[str]) -> None:
    """Add these hashes to the register of files that sim7c has written. Log a warning if that fails."""
    if not entries:
        return
    location = _location()
    try:
        location.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with location.open("a", encoding="ascii") as file:
            file.write("".join(f"{entry}\n" for entry in entries))
    except OSError as error:
        notes.warn(f"cannot record the output in {location} ({error.strerror}), so replacing it will need --force")


def _location() -> Path:
    return platformdirs.user_state_path("sim7c") / "written-files.txt"
