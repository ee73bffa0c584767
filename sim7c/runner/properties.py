"""A cached property that takes no lock.

Before Python 3.12, `functools.cached_property` has one lock for all the objects of a class. One property, the party's
way through a curse, can take a search to work out, and that search waits for other threads that need the same
property of other objects. With the shared lock, they would wait for each other for ever.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class unlocked_property(Generic[T]):
    """Caches an attribute on first use. Two threads may both compute it, so they must get the same value."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = vars(instance).setdefault(self._work_out.__name__, self._work_out(instance))
        return value
