"""Which workspace a browser tab gets. No two tabs share one."""

from pathlib import Path

from sim7c.workbench.folders import Folders
from sim7c.workbench.state import TabState
from sim7c.workbench.store import Owner, SavedTab, Store
from sim7c.workbench.workspace import Workspace

_MOST_OFFERED = 6


class Tabs:
    """The workspaces of the tabs that are open, or were until a moment ago."""

    def __init__(self, store: Store, folder: Path, launch: str) -> None:
        self._store, self._folder, self._launch = store, folder, launch
        self._key = ascii(str(folder))
        self._open: dict[str, Workspace] = {}

    def attach(self, tab: str, device: str) -> Workspace:
        """Return the tab's workspace. A new tab gets a copy of the last one that was closed on the same device."""
        if tab not in self._open:
            owner, state = Owner(self._key, tab, self._launch, device), self._first_state(tab, device)
            folders = Folders(self._folder, self._store.uploads)
            self._open[tab] = Workspace(state, folders, lambda kept: self._store.save(owner, kept))
        return self._open[tab]

    def release(self, tab: str) -> None:
        """Stop the work of a tab that has gone for good. Its state stays on disk."""
        if tab in self._open and not self._open[tab].pages:
            self._open.pop(tab).jobs.cancel_all()

    def unsaved_work(self, besides: TabState) -> list[SavedTab]:
        """Return the closed tabs that hold work which this state lacks, the latest first."""
        found, seen = [], list(besides.work.items())
        for one in self._closed():
            if new := [item for item in one.state.work.items() if item not in seen]:
                found.append(one)
                seen += new
        return found[:_MOST_OFFERED]

    def _closed(self) -> list[SavedTab]:
        shown = {tab for tab, workspace in self._open.items() if workspace.pages}
        return [one for one in self._store.tabs(self._key) if one.owner.tab not in shown]

    def _first_state(self, tab: str, device: str) -> TabState:
        closed = [one for one in self._closed() if one.owner.device == device]
        closed.sort(key=lambda one: one.owner.tab != tab)
        state = closed[0].state if closed else TabState()
        if self._launch and not (closed and closed[0].owner.launch == self._launch):
            state.source, state.view = self._launch, "difficulty"
        return state
