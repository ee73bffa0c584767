"""The tabs' states on disk, in one SQLite file that several servers may share."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

import sim7c
from sim7c.workbench.state import TabState

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS keys (name TEXT PRIMARY KEY, secret TEXT);
CREATE TABLE IF NOT EXISTS tabs (
    folder TEXT, tab TEXT, launch TEXT, device TEXT, saved REAL, has_work INT, state TEXT, PRIMARY KEY (folder, tab)
);
"""
_IDLE_SECONDS = 30 * 24 * 3600  # after which a tab with no unsaved work is forgotten
_MOST_LISTED = 200


class Owner(NamedTuple):
    """Whose state it is."""

    folder: str
    tab: str
    launch: str  # the scenario that the server was started with
    device: str  # the browser's IP address


class SavedTab(NamedTuple):
    """A state that was read back."""

    owner: Owner
    saved: float
    state: TabState


class Store:
    """Use it on one thread."""

    def __init__(self, folder: Path) -> None:
        self.uploads = folder / "uploads"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(folder / "tabs.sqlite", isolation_level=None)
            self._database.executescript(_SCHEMA)
            self._database.execute("DELETE FROM tabs WHERE NOT has_work AND saved < ?", [time.time() - _IDLE_SECONDS])
            self._database.execute("DELETE FROM keys WHERE coalesce(secret, '') = ''")  # it would admit anyone
            # Never use the row named 'local'. Version 0.2.0 put it in a cookie, so other servers may have seen it.
            self._database.execute("INSERT OR IGNORE INTO keys VALUES ('sign-in', ?)", [secrets.token_urlsafe(24)])
            secret = self._database.execute("SELECT secret FROM keys WHERE name = 'sign-in'").fetchone()[0]
            self.lasting_secret = str(secret)
        except (OSError, sqlite3.Error) as error:
            advice = " (move tabs.sqlite away to start afresh)" * (type(error) is sqlite3.DatabaseError)
            raise sim7c.InputError(f"{folder}: cannot keep the workbench's state there: {error}{advice}") from None

    def save(self, owner: Owner, state: TabState) -> None:
        """Keep a tab's state. Raises InputError if the disk refuses it."""
        try:
            row = [*owner, time.time(), bool(state.work), state.model_dump_json()]
            self._database.execute("INSERT OR REPLACE INTO tabs VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        except (sqlite3.Error, ValueError) as error:  # the latter for a file's name that is not UTF-8
            raise sim7c.InputError(f"Your work cannot be kept for a restart ({error}), so save it soon.") from None

    def tabs(self, folder: str) -> Iterator[SavedTab]:
        """Yield the states of the tabs that worked in this folder, the latest first. Damaged ones are left out."""
        query = """
            SELECT tab, launch, device, saved, CAST(state AS BLOB) FROM tabs
            WHERE folder = ? ORDER BY saved DESC LIMIT ?
        """
        try:
            rows = self._database.execute(query, [folder, _MOST_LISTED]).fetchall()
        except sqlite3.Error:  # the page can still open, and `save` tells it of the fault
            return
        for tab, launch, device, saved, text in rows:
            with suppress(ValidationError):  # a later release may have written it
                yield SavedTab(Owner(folder, tab, launch, device), saved, TabState.model_validate_json(text))
