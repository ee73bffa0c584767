"""Hashes that identify this copy of sim7c, or a piece of work, and that are the same in every process."""

import hashlib
from functools import cache, partial
from types import FunctionType

import sim7c
from sim7c import sources


@cache
def build() -> str:
    """Return sim7c's version with a hash of its code. Two copies that agree on it play the same games."""
    return f"{sim7c.__version__} (build {sources.package_hash()[:8]})"


def fingerprint(work: object) -> str:
    """Return a hash of plain data, or of a `partial` of a module's function with such data as its arguments.

    Any other object must have an attribute `fingerprint` of its own.
    """
    return hashlib.sha256(repr(_described(work)).encode()).hexdigest()[:32]


def _described(value: object) -> object:
    if own := getattr(value, "fingerprint", None):
        return own
    if isinstance(value, partial):
        return _described((value.func, value.args, value.keywords))
    if isinstance(value, FunctionType) and "<" not in value.__qualname__:
        return value.__module__, value.__qualname__
    if isinstance(value, dict):
        return _described(list(value.items()))
    if isinstance(value, list | tuple):
        return [_described(part) for part in value]
    if isinstance(value, set | frozenset):
        return sorted(repr(_described(part)) for part in value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"{type(value).__name__} has no fingerprint")
