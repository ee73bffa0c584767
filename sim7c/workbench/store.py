"""Saves the state of every browser tab in one SQLite file, which several servers may use at the same time."""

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
# A tab without unsaved work is deleted after it has not been used for this long.
_IDLE_SECONDS = 30 * 24 * 3600
_MAX_TABS_LISTED = 200


class TabIdentity(NamedTuple):
    """Identifies the browser tab that a saved state belongs to."""

    folder: str
    tab: str
    launch: str  # The scenario that was named on the command line when the server started.
    device: str  # The browser's IP address.


class SavedTab(NamedTuple):
    """A tab's state as it was read from the database, with the Unix time at which it was saved."""

    owner: TabIdentity
    saved: float
    state: TabState


class TabStore:
    """The database of saved browser tabs. It must be used only on the thread that created it."""

    def __init__(self, folder: Path) -> None:
        self.uploads = folder / "uploads"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(folder / "tabs.sqlite", isolation_level=None)
            self._database.executescript(_SCHEMA)
            self._database.execute("DELETE FROM tabs WHERE NOT has_work AND saved < ?", [time.time() - _IDLE_SECONDS])
            # An empty secret would let anyone in, so delete it and generate a new one.
            self._database.execute("DELETE FROM keys WHERE coalesce(secret, '') = ''")
            # Create the secret for signing in, unless there is one. It is stored under the name 'sign-in'. A database
            # may also have a secret named 'local', which must never be used, because version 0.2.0 exposed it in a
            # cookie.
            self._database.execute("INSERT OR IGNORE INTO keys VALUES ('sign-in', ?)", [secrets.token_urlsafe(24)])
            secret = self._database.execute("SELECT secret FROM keys WHERE name = 'sign-in'").fetchone()[0]
            self.lasting_secret = str(secret)
        except (OSError, sqlite3.Error) as error:
            advice = " (move tabs.sqlite away to start afresh)" if type(error) is sqlite3.DatabaseError else ""
            raise sim7c.InputError(f"{folder}: cannot keep the workbench's state there: {error}{advice}") from None

    def save(self, owner: TabIdentity, state: TabState) -> None:
        """Write a tab's state to the database. Raises InputError if it cannot be written."""
        try:
            row = [*owner, time.time(), bool(state.unsaved_work), state.model_dump_json()]
            self._database.execute("INSERT OR REPLACE INTO tabs VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        # ValueError is raised for a file name that is not valid UTF-8.
        except (sqlite3.Error, ValueError) as error:
            raise sim7c.InputError(f"Your work cannot be kept for a restart ({error}), so save it soon.") from None

    def tabs(self, folder: str) -> Iterator[SavedTab]:
        """Yield the saved tabs that were used in a folder, most recent first, skipping any that cannot be read."""
        query = """
            SELECT tab, launch, device, saved, CAST(state AS BLOB) FROM tabs
            WHERE folder = ? ORDER BY saved DESC LIMIT ?
        """
        try:
            rows = self._database.execute(query, [folder, _MAX_TABS_LISTED]).fetchall()
        # Start with an empty tab. The user will see the database error when the tab is next saved.
        except sqlite3.Error:
            return
        for tab, launch, device, saved, text in rows:
            # Skip a state that is damaged, or that a newer version of sim7c wrote.
            with suppress(ValidationError):
                yield SavedTab(TabIdentity(folder, tab, launch, device), saved, TabState.model_validate_json(text))
