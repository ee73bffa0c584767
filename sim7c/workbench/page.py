"""The workbench's single web page: its header, the selected view, and the loops that keep both up to date."""

import asyncio
import time
from typing import Any
from urllib.parse import parse_qs

from nicegui import Client, app, background_tasks, core, events, ui
from starlette.requests import Request

import sim7c
from sim7c.words import counted
from sim7c.workbench.access import ASSETS, Access
from sim7c.workbench.downloads import file_name
from sim7c.workbench.engine import TYPICAL_COMPILE_SECONDS, EngineLoader
from sim7c.workbench.tabs import Tabs
from sim7c.workbench.views.balance import BalanceView
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.compare import CompareView
from sim7c.workbench.views.difficulty import DifficultyView
from sim7c.workbench.views.edit import EditView
from sim7c.workbench.views.replay import ReplayView
from sim7c.workbench.views.start import StartView
from sim7c.workbench.views.table import TableView
from sim7c.workbench.widgets import ConnectionNotice, Fragment, box, button, icon_button, panel
from sim7c.workbench.workspace import TabWorkspace

_VIEWS: dict[str, type[View]] = {
    "start": StartView,
    "difficulty": DifficultyView,
    "compare": CompareView,
    "edit": EditView,
    "balance": BalanceView,
    "replay": ReplayView,
    "table": TableView,
}
# The main style sheet comes first, so that those of the views can override it.
_STYLE_SHEETS = dict.fromkeys(["workbench.css", *sorted(sheet.name for sheet in ASSETS.glob("*.css"))])
# The argument of Quasar's `Dark.set` for each theme, as JavaScript.
_THEMES = {"auto": "'auto'", "light": "false", "dark": "true"}
# How often to check for changed files, and to update the notice about compiling.
_SECONDS_BETWEEN_CHECKS = 0.7
_SECONDS_TO_CONNECT = 60
_REPORT_BACK_AND_FORWARD = (
    'addEventListener("popstate", () => emitEvent("address", new URLSearchParams(location.search).get("view")))'
)


def register(tabs: Tabs, access: Access) -> None:
    """Register the workbench's page and its static files with the NiceGUI application."""
    engine = EngineLoader()
    app.on_startup(engine.start)
    # Turn off Quasar's automatic loading bar, because the views have their own progress bars.
    app.config.quasar_config["loadingBar"]["skipHijack"] = True
    app.config.quasar_config["ripple"] = False
    app.add_static_files("/assets", ASSETS, max_cache_age=0)
    core.sio.on("receipt", lambda socket: True)  # assets/connection.js asks for a receipt after each input.

    @ui.page("/")
    async def index(client: Client, request: Request, view: str = "") -> None:
        for sheet in _STYLE_SHEETS:
            ui.add_head_html(f'<link rel="stylesheet" href="{access.path_prefix}/assets/{sheet}">')
        ui.add_head_html(access.sign_in_script(request))
        await client.connected(_SECONDS_TO_CONNECT)
        tab = str(client.tab_id)
        workspace = tabs.attach(tab, client.ip, previous=_previous_tab(client))
        workspace.state.view = view if view in _VIEWS else workspace.state.view
        WorkbenchPage(workspace, engine, tabs, access).follow(client)
        client.on_delete(lambda: tabs.release(tab))


def _previous_tab(client: Client) -> str:
    """Return the ID that a browser tab had before it was duplicated or discarded. NiceGUI sends it when it connects."""
    query = str((client.environ or {}).get("QUERY_STRING", ""))
    return parse_qs(query).get("old_tab_id", [""])[0]


def _about_invented_content(check: sim7c.CheckResult) -> str:
    """Return the label beside a scenario's title that says how much of the scenario we invented."""
    stand_ins = check.stand_ins
    if not stand_ins.used:
        guesses = f", but {counted(stand_ins.assumed_values, 'guessed value')}" if stand_ins.assumed_values else ""
        return f"No invented cards{guesses}."
    return f"Invented {'curse' if stand_ins.curses else 'in part'}: no forecast for the boxed game."


class WorkbenchPage:
    """The page that one browser tab shows: a navigation bar, a heading, notices and the selected view."""

    def __init__(self, workspace: TabWorkspace, engine: EngineLoader, tabs: Tabs, access: Access) -> None:
        self._workspace, self._engine = workspace, engine
        self._context = ViewContext(workspace, tabs, access, self.go)
        self._redraw_needed = asyncio.Event()
        with box("top", "header"):
            self._navigation = Fragment(self.go)
            self._theme_button = icon_button("Change the theme", "contrast", self._next_theme)
        with box("page", "main") as main:
            self._heading = Fragment(name="heading")
            self._notices = Fragment(lambda _: workspace.warn(""), name="notices")
            self._body = box("view")
        ui.skip_link("Skip to the content", target=main)
        ConnectionNotice()
        self._apply_theme()
        self._addressed = workspace.state.view  # The view that the browser's address bar names.
        ui.navigate.history.replace(f"/?view={self._addressed}")  # This also removes the token from the address bar.
        ui.on("address", self._follow_address)
        ui.run_javascript(_REPORT_BACK_AND_FORWARD)
        self._view: View | None = None
        self._built_for: object = None
        self._request: dict[str, Any] = {}

    def follow(self, client: Client) -> None:
        """Draw the page, and redraw it after every change until NiceGUI deletes this client."""
        pages = self._workspace.pages
        pages.add(self._redraw_needed)
        client.on_connect(lambda: pages.add(self._redraw_needed))
        client.on_connect(self._redraw_needed.set)
        # NiceGUI also reports the end of an old socket, which may come after a new one has connected.
        client.on_disconnect(lambda: None if client.has_socket_connection else pages.discard(self._redraw_needed))
        loops = [background_tasks.create(loop, context=client) for loop in (self._redraw(), self._watch())]
        client.on_delete(lambda: [loop.cancel() for loop in loops])
        self._workspace.changed()

    def go(self, view: str, **request: Any) -> None:
        """Switch to the named view. Any keyword arguments are passed to that view's `receive` method."""
        self._workspace.state.view, self._request = view, request
        self._workspace.changed()

    def _follow_address(self, event: events.GenericEventArguments) -> None:
        if isinstance(event.args, str) and event.args in _VIEWS:
            self._addressed = event.args
            self.go(event.args)

    async def _redraw(self) -> None:
        while True:
            await self._redraw_needed.wait()
            self._redraw_needed.clear()
            start = time.thread_time()
            try:
                self._refresh()
            except Exception as error:  # An error in one redraw must not stop all later redraws.
                app.handle_exception(error)
            # Pause for as long as the redraw took, so that redrawing never uses more than half of the server's time.
            await asyncio.sleep(time.thread_time() - start)

    async def _watch(self) -> None:
        workspace, was_compiling = self._workspace, False
        if workspace.state.source and not workspace.opened:
            await workspace.open(workspace.state.source)
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            await workspace.reload_if_changed()
            if (compiling := self._engine.seconds_compiling is not None) or was_compiling:
                self._redraw_needed.set()
            was_compiling = compiling

    def _refresh(self) -> None:
        workspace, state = self._workspace, self._workspace.state
        view_class = _VIEWS.get(state.view, StartView)
        buttons = {name: (view.TITLE, view.ICON) for name, view in _VIEWS.items()}
        self._navigation.show("navigation", buttons, state.view)
        if state.view != self._addressed:
            self._addressed = state.view
            ui.navigate.history.push(f"/?view={state.view}")
        if (report := workspace.awaited_report) and report.succeeded:
            workspace.awaited_report = None
            ui.download.content(report.data, file_name(report.spec.subject, report.spec.title, ".html"))
        ready = bool(workspace.opened) or not view_class.NEEDS_SCENARIO
        if workspace.opened and view_class.NEEDS_FINISHED_CURSE:
            ready = not workspace.edited.unfinished
        layout = (
            view_class,
            ready,
            bool(workspace.opened) and view_class.NEEDS_SCENARIO,
            view_class.NEEDS_SCENARIO and state.source,
        )
        if layout != self._built_for:
            self._built_for = layout
            self._build(view_class if ready else None)
        self._show_heading(view_class)
        if self._view:
            if self._request:
                self._view.receive(**self._request)
            self._view.refresh()
        self._request = {}

    def _build(self, view_class: type[View] | None) -> None:
        self._body.clear()
        self._workspace.jobs.schedule("live", [])
        ui.run_javascript("window.scrollTo(0, 0)")
        with self._body:
            self._view = view_class(self._context) if view_class else None
            if not view_class and self._workspace.opened:
                with panel("This curse is not finished", "It cannot be won yet, so there is nothing to play."):
                    button("See what it lacks", lambda: self.go("edit"), main=True)
            elif not view_class:
                with panel("No curse is open", "Choose one of ours, or open files of your own."):
                    button("Choose a curse", lambda: self.go("start"), main=True)

    def _show_heading(self, view_class: type[View]) -> None:
        workspace, opened = self._workspace, self._workspace.opened
        title, details, caveat = view_class.HEADING or view_class.TITLE, [], ""
        if view_class.NEEDS_SCENARIO and opened:
            title, caveat = opened.scenario.title, _about_invented_content(opened.check)
            if opened.scenario.files:
                details.append(workspace.shorten_paths(opened.source))
            if workspace.draft.edits:
                details.append(counted(len(workspace.draft.edits), "edit"))
            if workspace.reloads:
                details.append(f"read again from disk {counted(workspace.reloads, 'time')}")
        self._heading.show("heading", title, details, caveat)
        seconds, about_files = self._engine.seconds_compiling, view_class is not TableView
        self._body.set_visibility(bool(self._view) or not workspace.loading)
        self._notices.show(
            "notices",
            {
                "compiling": None if seconds is None or not about_files else round(seconds),
                "usual": TYPICAL_COMPILE_SECONDS,
                "loading": workspace.shorten_paths(workspace.state.source) if workspace.loading and not opened else "",
                "file_error": workspace.shorten_paths(workspace.file_error) if about_files else "",
                "stale": bool(opened),
                "uploaded": workspace.folders.is_upload(workspace.state.source),
                "warning": workspace.warning,
                "error": workspace.save_error,
            },
        )

    def _next_theme(self) -> None:
        state = self._workspace.state
        state.theme = "dark" if state.theme == "auto" else "light" if state.theme == "dark" else "auto"
        self._apply_theme()
        self._workspace.changed()

    def _apply_theme(self) -> None:
        theme = self._workspace.state.theme
        # `ui.dark_mode` would set the theme again after every update, and the browser would restyle the whole page.
        ui.run_javascript(f"Quasar.Dark.set({_THEMES[theme]})")
        self._theme_button.props["title"] = f"Theme: {'as the system has it' if theme == 'auto' else theme}"
