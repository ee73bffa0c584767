"""Warnings and status messages for the user. The library sends them to the logger `sim7c` and never prints."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

LOGGER = logging.getLogger("sim7c")

_MAX_NAMES_SHOWN = 12
_seen: ContextVar[set[Hashable] | None] = ContextVar("seen", default=None)
_silent = ContextVar("silent", default=False)


@contextmanager
def once() -> Iterator[None]:
    """Log each distinct warning only once within the block. This can also be used as a decorator."""
    outer = _seen.get()
    token = _seen.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _seen.reset(token)


@contextmanager
def silenced() -> Iterator[None]:
    """Suppress all warnings within the block, for example while a file that was just written is read back."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


def is_new(key: Hashable) -> bool:
    """Return whether this key is being seen for the first time in the enclosing `once` block, and remember it.

    Outside a `once` block, the result is always True.
    """
    seen = _seen.get()
    if seen is None:
        return True
    new = key not in seen
    seen.add(key)
    return new


def warn(*messages: str) -> None:
    """Log each message as a warning. Use this for input that was accepted but may not be what the user meant."""
    for message in filter(is_new, () if _silent.get() else messages):
        LOGGER.warning(message)


def announce(message: str) -> None:
    """Log a status message, such as that the engine is being compiled, on the logger `sim7c.status`.

    The message has the level WARNING, so that Python shows it even if logging has not been configured.
    """
    LOGGER.getChild("status").warning(message)


def briefly(names: Sequence[str]) -> str:
    """Join names with commas. A long list is cut short and ends with a count, as in "and 5 more"."""
    more = f" and {len(names) - _MAX_NAMES_SHOWN:,} more" if len(names) > _MAX_NAMES_SHOWN else ""
    return ", ".join(names[:_MAX_NAMES_SHOWN]) + more
