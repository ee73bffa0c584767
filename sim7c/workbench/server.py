"""Starts the workbench's web server."""

import os
import secrets
import sys
from pathlib import Path

import platformdirs

import sim7c
from sim7c.workbench import memory, network
from sim7c.workbench.access import ASSETS, Access, Guard
from sim7c.workbench.store import TabStore

# A browser that reconnects within this time, such as a phone that slept briefly, does not have to reload the page.
_RECONNECT_SECONDS = 30
# How long a thread that runs Python code may keep the others waiting. Answering an edit takes dozens of switches
# between threads, and each would wait for Python's usual 5 ms while a study is being prepared.
_SWITCH_SECONDS = 0.001


class Server:
    """The workbench's web server. Creating it opens its port, and it answers requests once `run` is called.

    It changes the working directory to `folder`, so that messages and commands show short, relative file names. Raises
    InputError if the server cannot start.
    """

    def __init__(self, scenario: str | None, *, folder: Path | None, port: int | None, lan_address: str = "") -> None:
        file = Path(scenario).resolve() if scenario and os.path.isfile(scenario) else None
        self.folder = (folder or (file.parent if file else Path.cwd())).resolve()
        try:
            os.chdir(self.folder)
        except OSError as error:
            raise sim7c.InputError(f"{folder}: cannot open the folder: {error.strerror}") from None
        inside = file and file.is_relative_to(self.folder)
        self._source = str(file.relative_to(self.folder) if file and inside else file or scenario or "")
        if self._source:
            sim7c.load(self._source, within=[self.folder])
        self._store = TabStore(platformdirs.user_state_path("sim7c") / "workbench")
        self._sockets = network.listen(port, lan_address)
        port = self._sockets[0].getsockname()[1]
        self.access = Access(port, secrets.token_urlsafe(24), self._store.lasting_secret, lan_address)

    def run(self) -> None:
        """Answer requests until the user presses Ctrl-C."""
        import uvicorn
        from fastapi import FastAPI
        from nicegui import ui

        from sim7c.workbench import page
        from sim7c.workbench.tabs import Tabs

        memory.keep_the_heap_small()
        sys.setswitchinterval(_SWITCH_SECONDS)
        tabs = Tabs(self._store, self.folder, self._source)
        page.register(tabs, self.access)
        app = FastAPI(openapi_url=None)
        ui.run_with(
            app,
            title="sim7c workbench",
            favicon=ASSETS / "icon.svg",
            dark=None,
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=_RECONNECT_SECONDS,
            message_history_length=0,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        config = uvicorn.Config(
            Guard(app, self.access), log_level="error", proxy_headers=False, timeout_graceful_shutdown=1
        )
        try:
            uvicorn.Server(config).run(self._sockets)
        finally:
            tabs.cancel_jobs()
