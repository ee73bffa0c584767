"""Changing a process-wide setting temporarily, in a way that is safe when several threads do it at once."""

import gc
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Generic, TypeVar, cast

T = TypeVar("T")

# Run the garbage collector once for every 300,000 new objects, which is more than a short call makes. Every third run
# is a full collection, because up to a gigabyte of old garbage would pile up with the usual thresholds of 10.
COLLECTION_THRESHOLDS = 300_000, 0, 0


class SharedContext(Generic[T]):
    """Shares one context manager among threads: the first to arrive enters it, and the last to leave exits it.

    If each thread saved and restored a global setting separately, the last one to finish could restore a value that
    another thread had set only temporarily.
    """

    def __init__(self, make_context: Callable[[], AbstractContextManager[T]]) -> None:
        self._make_context = make_context
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._users = 0

    def __enter__(self) -> T:
        with self._lock:
            if not self._users:
                self._value = self._stack.enter_context(self._make_context())
            self._users += 1
            return self._value

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._stack.close()


_restoring_filters: SharedContext[None] = SharedContext(warnings.catch_warnings)


@contextmanager
def ignoring_warnings(message: str = "") -> Iterator[None]:
    """Within the block, ignore Python warnings whose text matches this regular expression. The default ignores all."""
    with _restoring_filters:
        warnings.filterwarnings("ignore", message)
        yield


@contextmanager
def _with_higher_thresholds() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


collecting_seldom = SharedContext(_with_higher_thresholds)
"""A context manager within which Python's garbage collector runs less often.

At its usual pace, the collector takes up to a third of the time that is needed to prepare a scenario for play.
"""


def _with_one_blas_thread() -> AbstractContextManager[object]:
    from threadpoolctl import threadpool_limits

    return cast(AbstractContextManager[object], threadpool_limits(1, "blas"))


single_threaded_algebra = SharedContext(_with_one_blas_thread)
"""A context manager within which NumPy's linear algebra uses one thread.

Its other threads gain nothing on small matrices, and they keep the processor busy while they wait for more work.
"""
