"""A least-recently-used cache for values that are made from more than their key holds."""

import threading
from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

from cachetools import LRUCache, cached

V = TypeVar("V")


class KeyedCache(Protocol):
    """A cache that any thread may use."""

    def __call__(self, key: Hashable, make: Callable[[], V]) -> V:
        """Return the value that is cached under the key. If there is none, call `make` and cache its result."""

    def cache_clear(self) -> None:
        """Forget every value."""


def keyed_cache(size: int) -> KeyedCache:
    """Return an empty cache that keeps the `size` values that were used last."""
    return cached(LRUCache(size), key=lambda key, make: key, lock=threading.Lock())(lambda key, make: make())
