"""Stopping a call when its `cancel` event is set.

An API call runs inside `watching(event)`. Any loop below it may then call `check()`, with no argument to pass down.
Work that has no such loop goes through `cancellable`, which waits for it from another thread.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from sim7c.errors import Cancelled

T = TypeVar("T")

POLL_SECONDS = 0.05


@dataclass
class _Watch:
    event: threading.Event
    cancelled: bool = False  # stays true if the caller clears the event, so that abandoned work still stops


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(event: threading.Event | None) -> Iterator[None]:
    """Within the block, `check` raises `Cancelled` once the event is set."""
    token = _watch.set(None if event is None else _Watch(event))
    try:
        check()
        yield
    finally:
        _watch.reset(token)


def check() -> None:
    """Raise `Cancelled` if the current call has been cancelled."""
    watch = _watch.get()
    if watch and (watch.cancelled or watch.event.is_set()):
        watch.cancelled = True
        raise Cancelled("the call was cancelled")


def wait_for(future: Future[T]) -> T:
    """Return the future's result. The wait can be ended by cancelling, and by Ctrl-C on Windows too."""
    while not future.done():
        check()
        wait([future], timeout=POLL_SECONDS)
    return future.result()


def interruptibly(work: Callable[[], T]) -> T:
    """Do work that ignores Ctrl-C, such as compiling, on another thread, and wait for its result.

    If the wait is ended, the work goes on until it finishes or calls `check`, and its result is dropped.
    """
    check()
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(attempt,), name="sim7c-task", daemon=True).start()
    return wait_for(future)


def cancellable(work: Callable[[], T]) -> T:
    """Do slow Python work: `interruptibly` if the current call can be cancelled, and otherwise on this thread."""
    return interruptibly(work) if _watch.get() else work()
