"""Gives each browser tab its own workspace, restoring a saved one where possible."""

from pathlib import Path

from sim7c.workbench.folders import Folders
from sim7c.workbench.state import TabState, TrackedGame
from sim7c.workbench.store import SavedTab, TabIdentity, TabStore
from sim7c.workbench.workspace import TabWorkspace

_MAX_TABS_OFFERED = 6


class Tabs:
    """Holds the workspaces of the browser tabs that are open, or that disconnected only a moment ago."""

    def __init__(self, store: TabStore, folder: Path, launch: str) -> None:
        self._store, self._folder, self._launch = store, folder, launch
        self._key = ascii(str(folder))
        self._open: dict[str, TabWorkspace] = {}

    def attach(self, tab: str, device: str, *, previous: str = "") -> TabWorkspace:
        """Return a tab's workspace, creating it if necessary.

        A tab gets a new ID when it is duplicated, or reloaded after the browser discarded it. It then starts with a
        copy of the state under its `previous` ID. A new tab starts from the last one closed on the same device.
        """
        if tab not in self._open:
            owner, state = TabIdentity(self._key, tab, self._launch, device), self._first_state(tab, previous, device)
            folders = Folders(self._folder, self._store.uploads)
            self._open[tab] = TabWorkspace(state, folders, lambda kept: self._store.save(owner, kept))
        return self._open[tab]

    def release(self, tab: str) -> None:
        """Cancel the jobs of a tab that has been closed, and free its workspace. Its saved state stays on disk."""
        if tab in self._open and not self._open[tab].pages:
            self._open.pop(tab).jobs.cancel_all()

    def cancel_jobs(self) -> None:
        """Cancel the jobs of every tab, because the server is stopping."""
        for workspace in self._open.values():
            workspace.jobs.cancel_all()

    def unsaved_work(self, besides: TabState) -> list[SavedTab]:
        """Return the closed tabs that have unsaved work which the asking tab (`besides`) lacks, most recent first."""
        found, seen = [], list(besides.unsaved_work.items())
        for saved in self._closed():
            if new := [item for item in saved.state.unsaved_work.items() if item not in seen]:
                found.append(saved)
                seen += new
        return found[:_MAX_TABS_OFFERED]

    def _closed(self) -> list[SavedTab]:
        shown = {tab for tab, workspace in self._open.items() if workspace.pages}
        return [saved for saved in self._store.tabs(self._key) if saved.owner.tab not in shown]

    def _first_state(self, tab: str, previous: str, device: str) -> TabState:
        saved_tabs = list(self._store.tabs(self._key))
        own = [saved for name in (tab, previous) for saved in saved_tabs if saved.owner.tab == name]
        origins = own or [saved for saved in self._closed() if saved.owner.device == device]
        state = origins[0].state if origins else TabState()
        if not own:  # A new tab continues this device's latest real game, even one from a tab that is still open.
            tables = (saved.state.table for saved in saved_tabs if saved.owner.device == device)
            state.table = next((table for table in tables if table != TrackedGame()), state.table)
        if self._launch and not (origins and origins[0].owner.launch == self._launch):
            state.source, state.view = self._launch, "difficulty"
        return state
