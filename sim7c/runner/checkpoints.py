"""Checkpoints: the blocks that a command has played so far, kept on disk until it succeeds.

Every step of a command follows from its settings and from its games so far. To resume a command, we therefore run it
again from the start and read each block from the checkpoint, and no search or stopping rule has to save any state. A
block is stored under the fingerprint of its work, so it cannot be mistaken for another's. A block that is missing or
damaged is played again.
"""

import hashlib
import io
import json
import os
import pickle
import re
import sqlite3
import sys
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import platformdirs
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from sim7c import notes
from sim7c.errors import Cancelled, InputError
from sim7c.outputs import remove_leftovers
from sim7c.runner import fingerprints
from sim7c.runner.blocks import PlayedBlock, Span
from sim7c.runner.cells import CellSpec
from sim7c.runner.tally import Tally

LEAST_SECONDS = 1.0  # the shortest time between two saves; a command that is quicker than this writes nothing
_MOST_SECONDS = 30.0
_SHARE_AT_RISK = 0.02  # a save is due once the unsaved games took this share of the time played so far
_MOST_ROWS_HELD = 1 << 17  # a save is also due once this many rows for single games wait in memory
_DAYS_KEPT = 30
_TABLES = (
    "CREATE TABLE IF NOT EXISTS settings (json TEXT PRIMARY KEY)",
    "CREATE TABLE IF NOT EXISTS blocks (work TEXT, first INT, count INT, result BLOB, UNIQUE (work, first, count))",
)
_files_lock = threading.RLock()  # guards the checkpoint files, since identical calls on several threads share one
_in_use: "set[Checkpoint]" = set()


class Checkpoint:
    """A SQLite file that holds the games which a command has played, so that the command can be resumed.

    The file lies beside the command's output `out`, or else in the user's state folder. Its name includes a hash of
    `settings` and `specs`, so a command with other options never touches it.

    Put both the playing and the writing of outputs inside its `with` block. The file is removed only if that block
    raises no error.
    """

    def __init__(
        self,
        command: str,
        specs: Sequence[CellSpec],
        *,
        out: str | os.PathLike[str] | None,
        resume: bool,
        **settings: object,
    ) -> None:
        self._command, self._specs, self._given = command, specs, settings
        self._out = None if out is None else Path(out).absolute()
        # The blocks of games that are not in the file yet, each with the hash that identifies what was played.
        self._unsaved: list[tuple[str, PlayedBlock]] = []
        self._unsaved_rows = 0
        self._started = self._saved = 0.0
        self._failed = self._written = False
        self.unfinished = False  # a call sets this if it returns a partial result, so that the file is kept
        self.resuming = resume and self._find_file()

    def __enter__(self) -> Self:
        with _files_lock:
            _in_use.add(self)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with _files_lock:
            _in_use.remove(self)
        if error is None and not self.unfinished:
            self.discard()
            return
        if (error is None or isinstance(error, Cancelled)) and self._unsaved and not self._failed:
            self._save()  # save on cancelling, even if the call has run too briefly to have a file yet
        else:
            self.flush()
        if self._written or self.resuming:
            again = "call with resume=True" if isinstance(error, Cancelled) else "command with --resume"
            notes.announce(f"The games so far are kept in {self.path}. The same {again} goes on.")

    @cached_property
    def path(self) -> Path:
        """The checkpoint's file, which may not exist yet."""
        return self._stem.with_name(f"{self._stem.name}.{_short_hash(self._settings)}.checkpoint")

    def earliest(self, work: str, first: int, end: int) -> PlayedBlock | None:
        """Return the earliest saved batch of this work within games `first` to `end - 1`, if there is one."""
        if not self.resuming:
            return None
        query = "SELECT first, count, result FROM blocks WHERE work = ? AND first >= ? AND first + count <= ?"
        with suppress(sqlite3.Error), _database(self.path) as database:
            for start, count, data in database.execute(f"{query} ORDER BY first", (work, first, end)):
                if block := _unpacked(data, work, start, count):
                    return block
        return None

    def keep(self, work: str, block: PlayedBlock, span: Span) -> None:
        """Record a block of games that has just been played, and write the checkpoint file if a save is due.

        `work` is the hash that identifies what was played, and `span` is the requested range of games that the block is
        in.
        """
        now = time.monotonic()
        if not self._started:
            self._started = self._saved = now
        if self._failed:
            return
        # Merge this block into the previous one only if it continues the same requested range of games. A resumed
        # command asks for the same ranges again, and could not use a block that straddles two.
        previous = [(earlier_work, earlier.end) for earlier_work, earlier in self._unsaved[-1:]]
        if previous != [(work, block.first)] or block.first == span.first:
            self._unsaved.append((work, PlayedBlock(block.first, Tally())))
        self._unsaved[-1][1].extend(block, with_rows=span.with_rows)
        self._unsaved_rows += block.tally.games if span.with_rows else 0
        interval = min(max(_SHARE_AT_RISK * (now - self._started), LEAST_SECONDS), _MOST_SECONDS)
        if now - self._saved >= interval or self._unsaved_rows > _MOST_ROWS_HELD:
            self._save()

    def flush(self) -> None:
        """Write any unsaved games to the checkpoint file, unless the command has run too briefly to have one."""
        if self._written and not self._failed:
            self._save()

    def discard(self) -> None:
        """Remove the file, unless an identical call on another thread still uses it."""
        with _files_lock, suppress(OSError):
            # Most commands have no file, and looking for one is cheaper than working out `path`.
            if self._neighbours() and all(other.path != self.path for other in _in_use):
                _remove(self.path)

    @cached_property
    def _settings(self) -> str:
        cells = {
            "content": [cell.scenario.digest for cell in self._specs],
            **{name: [getattr(cell, name) for cell in self._specs] for name in ("players", "mode", "agent")},
        }
        each_once = {name: list(dict.fromkeys(values)) for name, values in cells.items()}
        settings = {"command": self._command, "version": fingerprints.build(), **each_once, **self._given}
        return json.dumps(settings, default=str)

    @cached_property
    def _stem(self) -> Path:
        if self._out:
            return self._out.with_name(self._out.name[:50])
        return platformdirs.user_state_path("sim7c") / f"{self._command}-{_short_hash(os.path.abspath(os.curdir))}"

    def _neighbours(self) -> list[Path]:
        """Return the checkpoints for the same output, or for the same command in the same folder, newest first."""
        pattern = re.compile(re.escape(self._stem.name) + r"\.[0-9a-f]{8}\.checkpoint")
        with suppress(OSError):
            found = [path for path in self._stem.parent.iterdir() if pattern.fullmatch(path.name)]
            return sorted(found, key=lambda path: -path.stat().st_mtime)
        return []

    def _find_file(self) -> bool:
        """Return whether there is a checkpoint to resume from.

        Raises InputError if the command has checkpoints, but all of them were made with different settings.
        """
        theirs = {path: settings for path in self._neighbours() if (settings := _settings_in(path))}
        mine = json.loads(self._settings)
        if theirs and self.path not in theirs:
            path, settings = next(iter(theirs.items()))
            other = ", ".join(name for name in mine | settings if mine.get(name) != settings.get(name))
            raise InputError(
                f"{path}: cannot resume: this checkpoint differs in {other or 'its name'} "
                "(give the command as it was, or leave out --resume to start again)"
            )
        if self._out:
            remove_leftovers(self._out)
        notes.announce(f"Resuming from {self.path}" if theirs else "There is no checkpoint to resume. Starting afresh.")
        return bool(theirs)

    def _save(self) -> None:
        records = ((work, block.first, block.tally.games, _packed(work, block)) for work, block in self._unsaved)
        try:
            if not self._written:
                self._prepare_folder()
            with _database(self.path, create=True) as database, database:
                database.execute("BEGIN IMMEDIATE")
                for table in _TABLES:
                    database.execute(table)
                database.execute("INSERT OR IGNORE INTO settings VALUES (?)", (self._settings,))
                database.executemany("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", records)
            self._written = True
        except (OSError, sqlite3.Error) as error:
            self._failed = True
            with suppress(OSError):
                self._remove_if_unreadable()
            notes.warn(f"cannot keep a checkpoint in {self.path.parent} ({error}); playing on without")
        self._unsaved, self._unsaved_rows, self._saved = [], 0, time.monotonic()

    def _remove_if_unreadable(self) -> None:
        with _files_lock:
            if not self._written and self.path.exists() and not _settings_in(self.path):
                _remove(self.path)

    def _prepare_folder(self) -> None:
        """Create the folder. In the user's state folder, also remove old checkpoints."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._remove_if_unreadable()
        for old in () if self._out else self.path.parent.glob("*.checkpoint"):
            with suppress(OSError):
                if old != self.path and time.time() - old.stat().st_mtime > _DAYS_KEPT * 86_400:
                    _remove(old)


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:8]


@contextmanager
def _database(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the file by its plain path: SQLite refuses the `file://server/share` URI of a network share."""
    with _files_lock:
        if not create and not os.path.isfile(path):
            raise sqlite3.OperationalError("no such file")
        with closing(sqlite3.connect(path.absolute())) as database:
            database.execute("PRAGMA synchronous = OFF")  # a power cut only loses games, so never wait for the disk
            yield database


def _settings_in(path: Path) -> dict[str, Any]:
    with suppress(sqlite3.Error, ValueError, TypeError), _database(path) as database:
        return dict(json.loads(database.execute("SELECT json FROM settings").fetchone()[0]))
    return {}


def _remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _array(data: bytes, description: Any, shape: tuple[int, ...]) -> Any:
    """Rebuild a saved array. Unlike NumPy's own unpickling, this refuses arrays of Python objects."""
    return np.frombuffer(bytearray(data), descr_to_dtype(description)).reshape(shape)


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, np.ndarray):
            return _array, (value.tobytes(), dtype_to_descr(value.dtype), value.shape)
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    """Loads only plain data, arrays and the runner's records, since a file may come from an untrusted source."""

    def find_class(self, module: str, name: str) -> Any:
        found = vars(sys.modules[module]).get(name) if module.startswith("sim7c.runner.") else None
        is_record = isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple))
        if found is _array or (is_record and found.__module__ == module):
            return found
        raise pickle.UnpicklingError(name)


def _packed(work: str, block: PlayedBlock) -> bytes:
    file = io.BytesIO()
    _Packer(file).dump((work, block))
    return zlib.compress(file.getbuffer(), 1)


def _unpacked(data: bytes, work: str, first: int, count: int) -> PlayedBlock | None:
    """Unpack a saved block of games. Return None if it is damaged, or does not match `work`, `first` and `count`."""
    with suppress(Exception):  # damaged data can raise any exception
        stored_work, block = _Unpacker(io.BytesIO(zlib.decompress(data))).load()
        if isinstance(block, PlayedBlock) and (stored_work, block.first, block.tally.games) == (work, first, count):
            return block
    return None
