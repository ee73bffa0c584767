"""Loads the game engine when the server starts, and tracks whether it is compiling so that pages can say so."""

import gc
import logging
import threading
import time

from typing_extensions import override

import sim7c

TYPICAL_COMPILE_SECONDS = 40  # The typical time to compile the engine on two cores while the server is running.


class EngineLoader(logging.Handler):
    """Loads the game engine by playing one game in the background.

    It is also a log handler, because a log message is how the library announces that it has started to compile.
    """

    def __init__(self) -> None:
        super().__init__()
        self._compiling_since: float | None = None
        self._ready = False

    @property
    def seconds_compiling(self) -> float | None:
        """The number of seconds for which the engine has been compiling, or None if it is not compiling."""
        return None if self._ready or self._compiling_since is None else time.monotonic() - self._compiling_since

    def start(self) -> None:
        """Start loading the engine on a background thread, which compiles it first if necessary."""
        status = logging.getLogger("sim7c.status")
        status.addHandler(self)
        # Every edit cancels a run, so keep the messages about cancelled runs out of the terminal.
        status.propagate = False
        # The page already shows the warnings about a scenario, so they need not be logged as well.
        logging.getLogger("sim7c.check").setLevel(logging.WARNING)
        threading.Thread(target=self._warm_up, name="sim7c-warm-up", daemon=True).start()

    @override
    def emit(self, record: logging.LogRecord) -> None:
        if self._compiling_since is None and record.getMessage().startswith("Compiling the game engine"):
            self._compiling_since = time.monotonic()

    def _warm_up(self) -> None:
        try:
            _ = sim7c.run("first-island", games=1).tables, sim7c.compare
            # Exclude the loaded libraries from garbage collection, because scanning them would make the page stutter.
            gc.freeze()
        finally:
            self._ready = True
