"""One tab's scenario, with its edits, its jobs, and the files that it watches."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nicegui import run

import sim7c
from sim7c.workbench.folders import UPLOAD_ENDINGS, Folders
from sim7c.workbench.jobs import Jobs
from sim7c.workbench.state import Draft, Edit, TabState, overrides_of, with_edits

Row = dict[str, Any]
Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True, eq=False)
class Opened:
    """A scenario as its files give it."""

    source: str
    scenario: sim7c.Scenario
    check: sim7c.CheckResult
    lists: dict[str, list[Row]]  # its catalogue: modes, goals, map, cards and actions


class Workspace:
    """Make and use it on the server's event loop."""

    def __init__(self, state: TabState, folders: Folders, keep: Callable[[TabState], None]) -> None:
        self.state, self.folders, self._keep = state, folders, keep
        self.opened: Opened | None = None  # after a faulty save of the files, this is their last good version
        self.loading = False
        self.file_error = self.keeping_error = ""
        self.reloads = 0
        self.pages: set[asyncio.Event] = set()  # each is set when its page has something new to show
        self.jobs = Jobs(self._notify_from_thread)
        self._loop, self._lock = asyncio.get_running_loop(), asyncio.Lock()
        self._stamps: Stamps = {}

    @property
    def draft(self) -> Draft:
        """The unsaved work on the scenario that is open."""
        return self.state.drafts.setdefault(self.state.source, Draft())

    @property
    def uploads(self) -> Path:
        """The folder of this tab's uploads."""
        return self.folders.all_uploads / self.state.uploads

    def shortened(self, text: str) -> str:
        """Return a message or a file's name without the long path of the uploads."""
        return text.replace(f"{self.uploads}{os.sep}", "")

    def notify(self) -> None:
        """Have the page show what is new."""
        for page in self.pages:
            page.set()

    def changed(self) -> None:
        """Keep the state on disk, and show it."""
        try:
            self._keep(self.state)
            self.keeping_error = ""
        except sim7c.InputError as error:
            self.keeping_error = str(error)
        self.notify()

    def load(self, source: str) -> sim7c.Scenario:
        """Read a scenario, from no file but those that this tab may read."""
        return sim7c.load(source, within=[self.folders.given, self.uploads])

    async def open(self, source: str) -> bool:
        """Read a scenario and make it the tab's own. Returns whether it could be read."""
        async with self._lock:
            if source != self.state.source:
                self.jobs.cancel_all()
                self.state.source, self.state.game, self.state.step = source, 0, 0
                self.opened, self.file_error, self.reloads = None, "", 0
            self.loading = True
            self.changed()
            before = await run.io_bound(self._current_stamps)
            try:
                self.opened, self.file_error = await run.io_bound(self._read, source), ""
                self._fit_party(self.opened)
            except sim7c.InputError as error:
                self.file_error = str(error)
            finally:
                self.loading = False
            # A file that was saved again while it was read keeps its earlier stamp, and so is read once more.
            self._stamps = {path: before.get(path, stamp) for path, stamp in self._current_stamps().items()}
            self.notify()
            return not self.file_error

    async def reload_if_changed(self) -> None:
        """Read the scenario again if one of its files has changed on disk."""
        if self._stamps and not self._lock.locked() and await run.io_bound(self._current_stamps) != self._stamps:
            self.reloads += await self.open(self.state.source)

    async def edit(self, edits: Iterable[Edit]) -> None:
        """Make edits, as one step. Raises InputError, and makes none, if the scenario would not be valid."""
        async with self._lock:
            assert self.opened
            edits = list(edits)
            await run.io_bound(self.opened.scenario.changed, overrides_of(with_edits(self.draft.edits, edits)))
            self.draft.become(with_edits(self.draft.edits, edits))
            self.changed()

    def _notify_from_thread(self) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self.notify)

    def _read(self, source: str) -> Opened:
        scenario = self.load(source)
        if not scenario.curses:
            raise sim7c.InputError(f"{source}: there is no curse to play in it")
        lists = sim7c.catalogue(scenario, topics="modes,goals,map,cards,actions").rows
        return Opened(source, scenario, sim7c.check(scenario), lists)

    def _fit_party(self, opened: Opened) -> None:
        """Drop the modes that this scenario lacks."""
        party, known = self.state.party, {row["id"] for row in opened.lists["modes"]}
        party.modes = [mode for mode in party.modes if known.issuperset(mode.split("+"))] or ["normal"]
        party.mode = party.mode if party.mode in party.modes else party.modes[0]

    def _current_stamps(self) -> Stamps:
        """Return the time and size of each file to watch. After an error that is every file beside the scenario."""
        files = set(self.opened.scenario.files if self.opened else ())
        if self.file_error:
            main = Path(self.state.source).absolute()
            with suppress(OSError):
                files |= {path for path in main.parent.iterdir() if path.suffix.lower() in UPLOAD_ENDINGS}
            files.add(main)
        return {path: _stamp(path) for path in files}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
