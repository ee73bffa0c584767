"""Changing a process-wide setting for a while, safely when several threads do so at once."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedContext(Generic[T]):
    """A context manager that the first thread enters and the last one leaves.

    If each thread saved and restored a setting by itself, the last to leave would restore another thread's change.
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
    """Within the block, ignore the warnings whose text matches this regular expression: by default, all."""
    with _restoring_filters:
        warnings.filterwarnings("ignore", message)
        yield
