"""A least-recently-used cache in which the caller gives the key and the function that makes the value separately.

Unlike `functools.lru_cache`, it can cache a value that is computed from arguments that are not part of the key.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

V = TypeVar("V")


class KeyedCache:
    """A cache of the `size` values that were used last. Any thread may use it. A copy of it starts empty."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._get = cached(LRUCache(size), key=lambda key, make: key, lock=threading.Lock())(lambda key, make: make())

    def __call__(self, key: Hashable, make: Callable[[], V]) -> V:
        """Return the value that is cached under the key. If there is none, call `make` and cache its result."""
        value: V = self._get(key, make)
        return value

    def cache_clear(self) -> None:
        """Forget every value."""
        self._get.cache_clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyedCache, (self._size,)


def keyed_cache(size: int) -> KeyedCache:
    """Return an empty cache that keeps the `size` values that were used last."""
    return KeyedCache(size)
