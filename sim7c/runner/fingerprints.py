"""Names that are the same in any process: for this copy of sim7c, and for a piece of work."""

import hashlib
from functools import cache, partial
from types import FunctionType

import sim7c
from sim7c import sources


@cache
def build() -> str:
    """The version, and a hash of the code. Two copies that agree on it play the same games."""
    return f"{sim7c.__version__} (build {sources.package_hash()[:8]})"


def fingerprint(work: object) -> str:
    """A hash of a `partial` of a module's function. Each argument is plain data, or has a `fingerprint` of its own."""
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
