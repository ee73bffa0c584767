"""Getting the game engine ready as the server starts, so that pages can show the first compile."""

import gc
import logging
import threading
import time

import sim7c

USUAL_SECONDS = 40  # for a compile on two cores, beside the server


class Engine(logging.Handler):
    """Plays one game on a thread of its own, and listens for the library's notice that it must compile."""

    def __init__(self) -> None:
        super().__init__()
        self._compiling_since: float | None = None
        self._ready = False

    @property
    def seconds_compiling(self) -> float | None:
        """How long the compile has taken so far; None if there is none."""
        return None if self._ready or self._compiling_since is None else time.monotonic() - self._compiling_since

    def start(self) -> None:
        """Begin to load or compile the engine."""
        status = logging.getLogger("sim7c.status")
        status.addHandler(self)
        status.propagate = False  # every edit cancels a run, and the terminal need not hear how to resume it
        logging.getLogger("sim7c.check").setLevel(logging.WARNING)  # the page shows findings; no call need log them
        threading.Thread(target=self._warm_up, name="sim7c-warm-up", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._compiling_since is None and record.getMessage().startswith("Compiling the game engine"):
            self._compiling_since = time.monotonic()

    def _warm_up(self) -> None:
        try:
            _ = sim7c.run("first-island", games=1).tables, sim7c.compare
            gc.freeze()  # or each full collection would search all the libraries, and hold up the page
        finally:
            self._ready = True
