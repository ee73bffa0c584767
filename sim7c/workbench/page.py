"""The page: its header, the view that is chosen, and the loop that keeps both up to date."""

import asyncio
from typing import Any

from nicegui import Client, app, background_tasks, ui
from starlette.requests import Request

from sim7c.words import counted
from sim7c.workbench.access import ASSETS, Access
from sim7c.workbench.engine import USUAL_SECONDS, Engine
from sim7c.workbench.tabs import Tabs
from sim7c.workbench.views.balance import BalanceView
from sim7c.workbench.views.base import Context, View
from sim7c.workbench.views.difficulty import DifficultyView
from sim7c.workbench.views.edit import EditView
from sim7c.workbench.views.replay import ReplayView
from sim7c.workbench.views.start import StartView
from sim7c.workbench.views.table import TableView
from sim7c.workbench.widgets import Fragment, box, button, icon_button, panel
from sim7c.workbench.workspace import Workspace

_VIEWS: dict[str, type[View]] = {
    "start": StartView,
    "difficulty": DifficultyView,
    "edit": EditView,
    "balance": BalanceView,
    "replay": ReplayView,
    "table": TableView,
}
_THEMES = {"auto": None, "light": False, "dark": True}
_SECONDS_BETWEEN_FRAMES = 0.04
_SECONDS_BETWEEN_LOOKS = 0.7  # at the files, and at the compile
_SECONDS_TO_CONNECT = 60


def register(tabs: Tabs, access: Access) -> None:
    """Give the app its page."""
    engine = Engine()
    app.on_startup(engine.start)
    app.config.quasar_config["loadingBar"]["skipHijack"] = True  # the views show their own progress
    app.add_static_files("/assets", ASSETS, max_cache_age=0)

    @ui.page("/")
    async def index(client: Client, request: Request, view: str = "") -> None:
        ui.add_head_html(f'<link rel="stylesheet" href="{access.path_prefix}/assets/workbench.css">')
        ui.add_head_html(access.sign_in_script(request))
        await client.connected(_SECONDS_TO_CONNECT)
        ui.navigate.history.replace("/")  # takes the token out of the address bar
        tab = str(client.tab_id)
        workspace = tabs.attach(tab, client.ip)
        workspace.state.view = view if view in _VIEWS else workspace.state.view
        Page(workspace, engine, tabs, access).follow(client)
        client.on_delete(lambda: tabs.release(tab))


class Page:
    """What one browser tab shows."""

    def __init__(self, workspace: Workspace, engine: Engine, tabs: Tabs, access: Access) -> None:
        self._workspace, self._engine = workspace, engine
        self._context = Context(workspace, tabs, access, self.go)
        self._news = asyncio.Event()
        self._dark = ui.dark_mode(_THEMES[workspace.state.theme])
        with box("top", "header"):
            self._navigation = Fragment(self.go)
            self._theme_button = icon_button("Change the theme", "contrast", self._next_theme)
        with box("page", "main") as main:
            self._heading = Fragment(name="heading")
            self._notices = Fragment(name="notices")
            self._body = box("view")
        ui.skip_link("Skip to the content", target=main)
        self._view: View | None = None
        self._built_for: object = None
        self._request: dict[str, Any] = {}

    def follow(self, client: Client) -> None:
        """Show the workspace, and go on doing so for as long as the client exists."""
        pages = self._workspace.pages
        pages.add(self._news)
        client.on_connect(lambda: pages.add(self._news))
        client.on_connect(self._news.set)
        client.on_disconnect(lambda: pages.discard(self._news))
        loops = [background_tasks.create(loop, context=client) for loop in (self._redraw(), self._watch())]
        client.on_delete(lambda: [loop.cancel() for loop in loops])
        self._workspace.changed()

    def go(self, view: str, **request: Any) -> None:
        """Show a view, which is handed the request."""
        self._workspace.state.view, self._request = view, request
        self._workspace.changed()

    async def _redraw(self) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            try:
                self._refresh()
            except Exception as error:  # one faulty frame must not freeze the page
                app.handle_exception(error)
            await asyncio.sleep(_SECONDS_BETWEEN_FRAMES)

    async def _watch(self) -> None:
        workspace, was_compiling = self._workspace, False
        if workspace.state.source and not workspace.opened:
            await workspace.open(workspace.state.source)
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await workspace.reload_if_changed()
            if (compiling := self._engine.seconds_compiling is not None) or was_compiling:
                self._news.set()
            was_compiling = compiling

    def _refresh(self) -> None:
        workspace, state = self._workspace, self._workspace.state
        kind = _VIEWS.get(state.view, StartView)
        self._navigation.show("navigation", {name: (one.TITLE, one.ICON) for name, one in _VIEWS.items()}, state.view)
        ready = bool(workspace.opened) or not kind.NEEDS_SCENARIO
        subject = kind, ready, kind.NEEDS_SCENARIO and state.source
        if subject != self._built_for:
            self._built_for = subject
            self._build(kind if ready else None)
        self._show_heading(kind)
        if self._view:
            if self._request:
                self._view.receive(**self._request)
            self._view.refresh()
        self._request = {}

    def _build(self, kind: type[View] | None) -> None:
        self._body.clear()
        self._workspace.jobs.want("live", [])
        ui.run_javascript("window.scrollTo(0, 0)")
        with self._body:
            self._view = kind(self._context) if kind else None
            if not kind:
                with panel("No curse is open", "Choose one of ours, or open files of your own."):
                    button("Choose a curse", lambda: self.go("start"), main=True)

    def _show_heading(self, kind: type[View]) -> None:
        workspace, opened = self._workspace, self._workspace.opened
        title, details, caveat = kind.HEADING or kind.TITLE, [], ""
        if kind.NEEDS_SCENARIO and opened:
            title, caveat = opened.scenario.title, opened.check.stand_ins.footnote
            details = [workspace.shortened(opened.source)] * bool(opened.scenario.files)
            details += [counted(len(workspace.draft.edits), "edit")] * bool(workspace.draft.edits)
            details += [f"read again from disk {counted(workspace.reloads, 'time')}"] * bool(workspace.reloads)
        self._heading.show("heading", title, details, caveat)
        seconds, about_files = self._engine.seconds_compiling, kind is not TableView
        self._body.set_visibility(bool(self._view) or not workspace.loading)
        self._notices.show(
            "notices",
            {
                "compiling": None if seconds is None or not about_files else round(seconds),
                "usual": USUAL_SECONDS,
                "loading": workspace.shortened(workspace.state.source) * (workspace.loading and not opened),
                "file_error": workspace.shortened(workspace.file_error) * about_files,
                "stale": bool(opened),
                "error": workspace.keeping_error,
            },
        )

    def _next_theme(self) -> None:
        state = self._workspace.state
        state.theme = "dark" if state.theme == "auto" else "light" if state.theme == "dark" else "auto"
        self._dark.value = _THEMES[state.theme]
        self._theme_button.props["title"] = f"Theme: {'as the system has it' if state.theme == 'auto' else state.theme}"
        self._workspace.changed()
