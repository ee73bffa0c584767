"""Stopping an API call when the caller sets its `cancel` event.

An API call runs inside `watching(event)`. Any loop within the call can then use `check()`, without the event being
passed down to it. Slow work that cannot call `check()` is wrapped in `cancellable`, which runs it on another thread so
that the caller can stop waiting.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from sim7c.errors import Cancelled

P = ParamSpec("P")
T = TypeVar("T")

POLL_SECONDS = 0.05


@dataclass
class _Watch:
    """The cancel event of the current API call, and whether it has been seen to be set."""

    event: threading.Event
    # This stays true even if the caller clears the event, so that work left running in the background still stops.
    cancelled: bool = False


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(event: threading.Event | None) -> Iterator[None]:
    """Make `check` raise `Cancelled` within the block once this event is set. With None, nothing can be cancelled."""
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
    """Wait for a future and return its result. It polls, so cancelling works, and so does Ctrl-C on Windows."""
    while not future.done():
        check()
        wait([future], timeout=POLL_SECONDS)
    return future.result()


def interruptibly(work: Callable[[], T]) -> T:
    """Run work that does not respond to Ctrl-C, such as compiling, on another thread, and return its result.

    If the caller is interrupted or cancelled, the work continues in the background until it finishes or calls `check`,
    and its result is discarded.
    """
    check()
    return wait_for(in_background(work))


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start work on a daemon thread, so that work which never ends cannot keep Python from exiting."""
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(attempt,), name="sim7c-task", daemon=True).start()
    return future


def cancellable(work: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
    """Call a slow function with these arguments and return its result, in a way that lets the caller cancel the wait.

    If the current API call was given a cancel event, the work runs on another thread. Otherwise it is called directly.
    """
    call = partial(work, *arguments, **keywords)
    return interruptibly(call) if _watch.get() else call()
