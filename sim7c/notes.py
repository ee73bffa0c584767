"""Notes about input that is accepted but may not mean what its author thinks. They go to the logger `sim7c`."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

LOGGER = logging.getLogger("sim7c")

_MOST_NAMED = 12
_seen: ContextVar[set[Hashable] | None] = ContextVar("seen", default=None)


@contextmanager
def once() -> Iterator[None]:
    """Within the block, a note is logged only the first time. It also serves as a decorator."""
    outer = _seen.get()
    token = _seen.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _seen.reset(token)


def is_new(key: Hashable) -> bool:
    """Record the key, and return whether the enclosing `once` block has not met it before."""
    seen = _seen.get()
    if seen is None:
        return True
    new = key not in seen
    seen.add(key)
    return new


def warn(*messages: str) -> None:
    """Log each message as a warning."""
    for message in filter(is_new, messages):
        LOGGER.warning(message)


def briefly(names: Sequence[str]) -> str:
    """Join the first few names with commas, and count the rest."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
