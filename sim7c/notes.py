"""What the library has to say to its user. It all goes to the logger `sim7c`; only the command line prints."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

LOGGER = logging.getLogger("sim7c")

_MOST_NAMED = 12
_seen: ContextVar[set[Hashable] | None] = ContextVar("seen", default=None)
_silent = ContextVar("silent", default=False)


@contextmanager
def once() -> Iterator[None]:
    """Within the block, a note is logged only the first time. It also serves as a decorator."""
    outer = _seen.get()
    token = _seen.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _seen.reset(token)


@contextmanager
def silenced() -> Iterator[None]:
    """Within the block nothing is noted, as when a draft is read back to check it."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


def is_new(key: Hashable) -> bool:
    """Record the key, and return whether the enclosing `once` block has not met it before."""
    seen = _seen.get()
    if seen is None:
        return True
    new = key not in seen
    seen.add(key)
    return new


def warn(*messages: str) -> None:
    """Log a warning for each message, about something that was accepted but may not be what the user meant."""
    for message in filter(is_new, () if _silent.get() else messages):
        LOGGER.warning(message)


def announce(message: str) -> None:
    """Log what a call is doing, such as compiling or resuming, on `sim7c.status`.

    It is logged as a warning, so that Python shows it even when logging has not been set up.
    """
    LOGGER.getChild("status").warning(message)


def briefly(names: Sequence[str]) -> str:
    """Join the first few names with commas, and count the rest."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
