"""The live state of one browser tab: its scenario, its edits, its background jobs and the files that it watches."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cachetools import LRUCache
from nicegui import run

import sim7c
from sim7c.workbench.curves import Row
from sim7c.workbench.design.edited import LIST_TOPICS, EditedScenario, Outcome, write_new_curse
from sim7c.workbench.design.model import CurseDesign, Point, free_id, numbered_names
from sim7c.workbench.folders import UPLOAD_ENDINGS, Folders, overwrite
from sim7c.workbench.held_way import HeldWay
from sim7c.workbench.jobs import Job, JobQueues
from sim7c.workbench.rebasing import rebase
from sim7c.workbench.state import Draft, DraftEdit, DraftEdits, TabState, overrides_of, with_edits
from sim7c.workbench.values import cost_edit, texts_in_files

FileStamps = dict[Path, tuple[int, int] | None]

_MAX_CACHED_VERSIONS = 8


@dataclass(frozen=True, eq=False)
class LoadedScenario:
    """A scenario as it was loaded from its files, without the user's edits, and the result of checking it."""

    source: str
    scenario: sim7c.Scenario
    check: sim7c.CheckResult
    # The tables from `sim7c.catalogue`, by topic: modes, goals, map, cards and actions.
    lists: dict[str, list[Row]]

    @property
    def fewest_players(self) -> dict[str, int]:
        """The smallest number of players for each game mode."""
        return {name: mode.min_players for name, mode in self.scenario.content.modes.items()}


class TabWorkspace:
    """The scenario, edits and background jobs of one browser tab. Use it only on the server's event loop."""

    def __init__(self, state: TabState, folders: Folders, save_state: Callable[[TabState], None]) -> None:
        self.state, self.folders, self._save_state = state, folders, save_state
        # The scenario that is open. If its files are changed and fail to load, this keeps the last version that loaded.
        self.opened: LoadedScenario | None = None
        self.loading = False
        self.file_error = self.save_error = ""
        self.warning = ""  # A message that stays above every view until the user dismisses it.
        self.reloads = 0
        # One event for each connected page. Setting it makes that page redraw.
        self.pages: set[asyncio.Event] = set()
        self.jobs = JobQueues(self._notify_from_thread)
        self.held_way = HeldWay(self.jobs)
        self.awaited_report: Job | None = None  # The page downloads this job's report, whichever view it then shows.
        # What the user has entered in the forms of the open scenario, by field name, while other views are shown.
        self.form_values: dict[str, object] = {}
        self.map_places: dict[str, Point] = {}  # The square on which the map editor last showed each card number.
        self._versions: LRUCache[tuple[LoadedScenario, DraftEdits], EditedScenario] = LRUCache(_MAX_CACHED_VERSIONS)
        self._loop, self._lock = asyncio.get_running_loop(), asyncio.Lock()
        self._stamps: FileStamps = {}

    @property
    def draft(self) -> Draft:
        """The unsaved edits to the scenario that is open, with their history."""
        return self.state.drafts.setdefault(self.state.source, Draft())

    @property
    def edited(self) -> EditedScenario:
        """The open scenario with the unsaved edits, or without them if they no longer fit its files."""
        assert self.opened
        key = self.opened, self.draft.edits
        if key not in self._versions:
            try:
                self._versions[key] = EditedScenario.of(self.opened.check, self.draft.edits).checked()
            except sim7c.InputError:  # The views' jobs fail too, and show the error.
                self._versions[key] = EditedScenario.of(self.opened.check, ())
        return self._versions[key]

    @property
    def uploads(self) -> Path:
        """The folder that holds the files uploaded in this tab."""
        return self.folders.all_uploads / self.state.uploads

    def shorten_paths(self, text: str) -> str:
        """Remove the long path of the uploads folder from a message or a file name."""
        return text.replace(f"{self.uploads}{os.sep}", "")

    def notify(self) -> None:
        """Ask every page that shows this workspace to redraw itself."""
        for page in self.pages:
            page.set()

    def changed(self) -> None:
        """Save the tab's state to disk and redraw its page. Call this after every change to the state."""
        if self.opened:
            self.state.party.fit_to_modes(self.opened.fewest_players)
        try:
            self._save_state(self.state)
            self.save_error = ""
        except sim7c.InputError as error:
            self.save_error = str(error)
        self.notify()

    def warn(self, message: str) -> None:
        """Show a message above every view until the user dismisses it. An empty one removes the last message."""
        self.warning = message
        self.notify()

    def load(self, source: str) -> sim7c.Scenario:
        """Load a scenario, allowing it to read only the working folder, this tab's uploads and built-in content."""
        return sim7c.load(source, within=[self.folders.working, self.uploads])

    async def open(self, source: str) -> bool:
        """Load a scenario and make it the one that this tab shows. Returns whether it loaded without an error."""
        async with self._lock:
            if source != self.state.source:
                self.jobs.cancel_all()
                self.held_way, self.form_values, self.map_places = HeldWay(self.jobs), {}, {}
                self.state.source, self.state.game, self.state.step = source, 0, 0
                self.opened, self.file_error, self.warning, self.reloads = None, "", "", 0
            self.loading = True
            self.changed()
            before = await run.io_bound(self._current_stamps)
            try:
                opened, draft = await run.io_bound(self._read, source), self.draft
                if draft != Draft():
                    in_files = await run.io_bound(texts_in_files, opened.scenario)
                    self.warning = rebase(draft, in_files, files_win=bool(opened.scenario.files)) or self.warning
                self.opened, self.file_error = opened, ""
                self.changed()
            except sim7c.InputError as error:
                self.file_error = str(error)
            finally:
                self.loading = False
            # Keep the modification times from before loading, so that a file saved during loading is loaded again.
            self._stamps = {path: before.get(path, stamp) for path, stamp in self._current_stamps().items()}
            self.notify()
            return not self.file_error

    async def reload_if_changed(self) -> None:
        """Read the scenario again if one of its files has changed on disk."""
        if self._stamps and not self._lock.locked() and await run.io_bound(self._current_stamps) != self._stamps:
            self.reloads += await self.open(self.state.source)

    async def edit(self, edits: Iterable[DraftEdit]) -> None:
        """Apply edits as one undoable step. If they make the scenario invalid, raise InputError and apply none."""
        async with self._lock:
            await self._commit(with_edits(self.draft.edits, edits))

    async def step_cost(self, path: str, step: int) -> None:
        """Raise or lower the cost at a dotted path, as one undoable step. Raises InputError if it passes the limit."""
        async with self._lock:
            await self._commit(with_edits(self.draft.edits, [cost_edit(self.edited.scenario, path, step)]))

    async def discard(self, path: str) -> None:
        """Remove the edits at or below a dotted path, as one undoable step.

        Raises InputError if the remaining edits depend on the removed ones.
        """
        async with self._lock:
            kept = tuple(edit for edit in self.draft.edits if not f"{edit.path}.".startswith(f"{path}."))
            if self.edited.edits == self.draft.edits:
                await self._commit(kept)
            else:  # Some edits no longer fit the files, and the user must be able to remove them one by one.
                self.draft.commit(kept)
                self.changed()

    async def redesign(self, change: Callable[[CurseDesign], Outcome]) -> Outcome:
        """Alter the cards, areas or curse with a function, as one undoable step, and return what it returns.

        If the function or the scenario's own checks raise InputError, nothing is changed.
        """
        async with self._lock:
            if self.edited.edits != self.draft.edits:
                raise sim7c.InputError("Some of your changes no longer fit your files. Undo or remove those first.")
            edited, places, outcome = await run.io_bound(self.edited.redesigned, change, dict(self.map_places))
            await run.io_bound(edited.checked)
            self.map_places |= places
            self._adopt(edited)
            return outcome

    async def begin_curse(self, name: str) -> None:
        """Write a workbook for a new curse that has one terrain, and open it. Raises InputError if that fails."""
        if not (name := name.strip()):
            raise sim7c.InputError("Give your curse a name.")
        file = next(f"{stem}.xlsx" for stem in numbered_names(free_id(name, ())) if not os.path.lexists(f"{stem}.xlsx"))
        written = await run.io_bound(write_new_curse, name, self.folders.new_path(file))
        # An earlier file of this name may have been deleted. Its unsaved edits must not be applied to the new one.
        self.state.drafts.pop(str(written.path), None)
        await self.open(str(written.path))

    async def save_in_place(self) -> Path:
        """Write the edits into the open workbook, and return the path of a backup of the workbook as it was before.

        The user's named versions move to the backup, because they are edits to the old file. Raises InputError if
        nothing was saved.
        """
        async with self._lock:
            assert self.opened
            source, draft = self.state.source, self.draft
            write = partial(sim7c.apply, self.opened.scenario, overrides=overrides_of(draft.edits))
            earlier = await run.io_bound(overwrite, source, write)
            self._stamps = self._current_stamps()
            self.opened = await run.io_bound(self._read, source)
            self.state.drafts |= {source: Draft(), str(earlier): Draft(versions=draft.versions)}
            self.changed()
            return earlier

    async def _commit(self, edits: DraftEdits) -> None:
        before = self.edited
        self._adopt(await run.io_bound(lambda: before.with_other_edits(edits).checked()))

    def _adopt(self, edited: EditedScenario) -> None:
        assert self.opened
        self._versions[self.opened, edited.edits] = edited
        self.draft.commit(edited.edits)
        self.changed()

    def _notify_from_thread(self) -> None:
        with suppress(RuntimeError):  # The event loop raises this error if the server has already stopped.
            self._loop.call_soon_threadsafe(self.notify)

    def _read(self, source: str) -> LoadedScenario:
        scenario = self.load(source)
        if not scenario.curses:
            raise sim7c.InputError(f"{source}: there is no curse to play in it")
        lists = sim7c.catalogue(scenario, topics=LIST_TOPICS).rows
        return LoadedScenario(source, scenario, sim7c.check(scenario), lists)

    def _current_stamps(self) -> FileStamps:
        """Return the modification time and the size of each file that we watch for changes.

        If the scenario failed to load, we cannot know which files it includes, so we watch all the scenario and sheet
        files in its folder.
        """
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
