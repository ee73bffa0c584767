"""Keeps down the memory of the server, which runs for hours and plays one long study after another."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_M_ARENA_MAX = -8  # The option of glibc's `mallopt` that limits the number of heaps.
_SECONDS_BETWEEN_TRIMS = 2


def keep_the_heap_small() -> None:
    """Make all threads share one heap, and keep returning its free pages to the system. This needs glibc."""
    with suppress(OSError, AttributeError):
        glibc = ctypes.CDLL("libc.so.6")
        glibc.mallopt(_M_ARENA_MAX, 1)
        threading.Thread(target=_keep_trimming, args=[glibc.malloc_trim], name="sim7c-trim", daemon=True).start()


def _keep_trimming(trim: Callable[[int], int]) -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_TRIMS)
        trim(0)
