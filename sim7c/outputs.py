"""Writing files for the user, without ever losing one that the user wants to keep.

A call first claims its files, before any long work, and later writes the `Target`s that it was given.

- A file that the call reads is never replaced.
- Any other file is replaced only with `force`, unless it is an unedited earlier result (see `sim7c.register`).
- A file that was created or changed after the claim is never replaced, so two processes cannot overwrite each other.
- A file is written whole or not at all.
"""

import os
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sim7c import cancellation, notes, register
from sim7c.errors import InputError
from sim7c.files import printable

FilePath = str | os.PathLike[str]
Outputs = FilePath | Iterable[FilePath] | None

_FILE_ENDING = re.compile(r"\.[A-Za-z]{1,7}")
_NAMED_TWICE = "another output of this command is the same file"
_LOCK_NAME = ".sim7c-lock"
_LOCK_TIMEOUT_SECONDS = 30
_scratch_in_use: set[Path] = set()  # the temporary files that this process is writing now


@dataclass(frozen=True)
class Permission:
    """Which existing files an API call may replace, and how its new files are recorded as sim7c's own.

    The register is sim7c's list of the files that it wrote, by which it recognises its own unedited results.

    Attributes:
        force: Whether any file may be replaced, other than the call's inputs.
        replaces: The kind of registered file that may be replaced without `force`, or None for no file.
        registers: The kind under which the new files are registered, or None if they become the user's own.
    """

    force: bool = False
    replaces: str | None = None
    registers: str | None = None

    @classmethod
    def for_results(cls, force: bool = False) -> "Permission":
        """Return the permission for results, such as tables and charts, which may replace earlier results."""
        return cls(force, replaces="result", registers="result")


@dataclass(frozen=True)
class Target:
    """A file that `claim` has allowed a call to write.

    Attributes:
        path: The file's name.
        permission: The permission under which it was claimed.
        version: The inode, size and time of the file that had this name when it was claimed, or None if none had.
    """

    path: Path
    permission: Permission
    version: tuple[int, ...] | None


@dataclass
class Output:
    """A file that is being written inside a `replacing` block.

    Attributes:
        scratch: The hidden temporary file to write to.
        path: The file's final name. The end of the block changes it if that name is held open by another program.
    """

    scratch: Path
    path: Path


def claim(
    paths: Iterable[FilePath], permission: Permission, *, inputs: Iterable[Path] = (), endings: Sequence[str] = ()
) -> list[Target]:
    """Check that an API call may write these files, and return a `Target` for each. No file is created yet.

    Args:
        paths: The files to write. A path that is given twice gets one target.
        permission: Which existing files may be replaced.
        inputs: The files that the call reads.
        endings: The endings that the names may have, such as ".csv". If it is empty, any ending is allowed.

    Raises:
        InputError: If one of the files must not or cannot be written.
    """
    input_files = [file for file in inputs if os.path.isfile(file)]
    targets: dict[Path, Target] = {}
    for path in dict.fromkeys(map(Path, paths)):
        with _explaining_errors(path):
            target = Target(path, permission, _version_of(path))
            _require_allowed(target, input_files, endings)
            _try_folder(_real(path))
            if targets.setdefault(_real(path), target) is not target:
                raise InputError(f"{path}: cannot write it: {_NAMED_TWICE}")
    return list(targets.values())


def require_folder(folder: FilePath) -> None:
    """Raise InputError if a folder to write into is a file, or would be created under a name that looks like a file."""
    if os.path.isdir(folder):
        return
    if os.path.lexists(folder):
        raise InputError(f"{folder}: cannot write it: it is a file; name a folder")
    if _FILE_ENDING.fullmatch(Path(folder).suffix):
        raise InputError(
            f"{folder}: this looks like the name of a file, but several files are written; name a folder "
            "(or create this folder first)"
        )


def require_distinct(first: Iterable[Target], second: Iterable[Target]) -> None:
    """Raise InputError if two groups of outputs of one call have a file in common."""
    taken = {str(_real(target.path)).casefold() for target in first}
    for target in second:
        if str(_real(target.path)).casefold() in taken:
            raise InputError(f"{target.path}: cannot write it: {_NAMED_TWICE}")


@contextmanager
def replacing(target: Target) -> Iterator[Output]:
    """Yield a scratch file, which replaces the target only if the block raises no error.

    Windows cannot replace a file that is open in a program such as Excel. The new file is then saved beside the old
    one under a numbered name, and the user is told.
    """
    with _scratch_beside(target.path) as scratch:
        output = Output(scratch, target.path)
        yield output
        (output.path,) = _move_into_place({target: scratch}, may_rename=True)


def write_bytes(target: Target, data: bytes) -> Path:
    """Write a file, and return its path. That is a numbered name if the target is open in another program."""
    with replacing(target) as output:
        output.scratch.write_bytes(data)
    return output.path


def write_text(target: Target, text: str) -> Path:
    """Write a text file in UTF-8, and return its path, as `write_bytes` does."""
    return write_bytes(target, printable(text).encode())


def write_together(contents: Mapping[Target, bytes]) -> None:
    """Write files that belong together. None is put in place until all have been written and checked."""
    with ExitStack() as stack:
        scratches = {}
        for target, data in contents.items():
            scratches[target] = stack.enter_context(_scratch_beside(target.path))
            scratches[target].write_bytes(data)
        _move_into_place(scratches, may_rename=False)


@contextmanager
def drafting(out: FilePath) -> Iterator[Path]:
    """Yield a temporary folder, in which drafts can be written and checked before the real files go to `out`."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder).resolve()
    except OSError as error:
        raise InputError(f"{out}: cannot write it: its draft in the temporary folder: {error.strerror}") from None


def remove_leftovers(path: FilePath) -> None:
    """Remove the scratch files that killed processes left while writing `path`."""
    real_path = _real(path)
    with suppress(OSError):
        for scratch in real_path.parent.glob(f"{_scratch_prefix(real_path)}*"):
            if scratch not in _scratch_in_use:
                scratch.unlink()


def _require_allowed(target: Target, inputs: Sequence[Path], endings: Sequence[str]) -> None:
    path, permission, exists = target.path, target.permission, target.version is not None
    if exists and not path.is_file():
        raise InputError(f"{path}: cannot write it: it is {'a folder' if path.is_dir() else 'not a file'}")
    if exists and any(path.samefile(file) for file in inputs):
        raise InputError(f"{path}: cannot write it: it is being read, and the input is never altered")
    if endings and path.suffix.lower() not in endings:
        raise InputError(f"{path}: cannot write it: its name must end in {' or '.join(endings)}")
    if exists and not os.access(_real(path), os.W_OK):
        raise InputError(f"{path}: cannot write it: it is read-only")
    if not exists or permission.force:
        return
    advice = "(choose another name, or overwrite it with --force)"
    if permission.replaces is None:
        raise InputError(f"{path}: it exists already {advice}")
    if not register.contains(register.entry_for(permission.replaces, _real(path).name, path)):
        raise InputError(f"{path}: it exists already, and sim7c does not know it as an unedited result {advice}")


def _try_folder(real_path: Path) -> None:
    """Raise OSError if no file can be created in the nearest folder above this path that exists."""
    folder = next(filter(os.path.exists, real_path.parents), real_path.parent)
    for name in real_path.relative_to(folder).parts:
        _version_of(folder / name)  # Look up the name only to raise OSError if it is too long for the file system.
    trial = folder / _scratch_name(real_path)
    trial.touch(exist_ok=False)
    trial.unlink(missing_ok=True)


def _move_into_place(scratches: Mapping[Target, Path], *, may_rename: bool) -> list[Path]:
    """Replace each target with its finished scratch file, register the results, and return where the files went."""
    entries = []
    for target, scratch in scratches.items():
        with _explaining_errors(target.path):
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())  # Some disks report only now that they are full.
            if kind := target.permission.registers:
                entries.append(register.entry_for(kind, _real(target.path).name, scratch))
        with suppress(OSError):
            shutil.copymode(target.path, scratch)
    cancellation.check()
    with _locking({scratch.parent for scratch in scratches.values()}):
        for target in scratches:
            if _version_of(target.path) not in (target.version, None):
                raise InputError(
                    f"{target.path}: cannot write it: another program wrote it while this command was running "
                    "(give each command its own output)"
                )
        register.add(entries)
        return [_move(scratch, target.path, may_rename=may_rename) for target, scratch in scratches.items()]


def _move(scratch: Path, path: Path, *, may_rename: bool) -> Path:
    """Move a scratch file to `path`, or to the first free name such as `name-2.csv` if `path` is held open."""
    real_path = _real(path)
    with _explaining_errors(path):
        try:
            os.replace(scratch, real_path)
            return path
        except PermissionError:
            if not may_rename:
                raise InputError(f"{path}: cannot write it: it may be open in another program") from None
        names = (real_path.with_stem(f"{real_path.stem}-{number}") for number in count(2))
        free_name = next(name for name in names if not os.path.lexists(name))
        os.replace(scratch, free_name)
    notes.warn(f"{path} may be open in another program, so the new file is saved as {free_name}")
    return free_name


@contextmanager
def _locking(folders: Iterable[Path]) -> Iterator[None]:
    """Keep other sim7c processes from putting files into these folders until the block ends."""
    import filelock  # It is slow to import, and most commands write nothing.

    with ExitStack() as stack:
        for folder in sorted(folders):
            try:
                stack.enter_context(filelock.SoftFileLock(folder / _LOCK_NAME, timeout=_LOCK_TIMEOUT_SECONDS))
            except filelock.Timeout:
                raise InputError(
                    f"{folder}: cannot write there: it is locked (if no other sim7c is running, delete {_LOCK_NAME})"
                ) from None
        yield


def _version_of(path: Path) -> tuple[int, ...] | None:
    """Return values that change whenever the file is edited or replaced, or None if there is no such file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(path))


def _scratch_prefix(real_path: Path) -> str:
    return f".sim7c-{zlib.crc32(os.fsencode(real_path.name)):08x}-"


def _scratch_name(real_path: Path) -> str:
    return f"{_scratch_prefix(real_path)}{secrets.token_hex(6)}{real_path.suffix}"


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a new hidden file in the folder of `path`, and remove it afterwards unless it has been moved."""
    with _explaining_errors(path):
        real_path = _real(path)
        real_path.parent.mkdir(parents=True, exist_ok=True)
        scratch = real_path.with_name(_scratch_name(real_path))
        _scratch_in_use.add(scratch)
        try:
            scratch.touch(exist_ok=False)
            yield scratch
        finally:
            _scratch_in_use.remove(scratch)
            scratch.unlink(missing_ok=True)


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    """Turn an error of the file system into an InputError that names the file."""
    if "\0" in str(path):
        raise InputError(f"{path}: cannot write it: its name contains a null character")
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror or error}") from None
