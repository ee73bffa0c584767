"""Listing the values that differ between two versions of a scenario's content."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sim7c.content import paths
from sim7c.content.paths import Keys


class Change(NamedTuple):
    """The path of a value, with its old and its new value. None means that the key is absent in that version."""

    keys: Keys
    old: Any
    new: Any


def changes(old: Any, new: Any, keys: Keys = ()) -> Iterator[Change]:
    """Yield each value that differs between two trees of content. `keys` is the path of the trees themselves.

    A list normally counts as one value. If two lists of effects differ only in their amounts, each effect that differs
    is yielded separately.
    """
    if old == new:
        return
    if isinstance(new, dict) and (new or old):
        for key in {**(old or {}), **new}:
            yield from changes((old or {}).get(key), new.get(key), (*keys, key))
    elif _differs_in_amounts(old, new, keys):
        yield from (
            Change((*keys, index), *pair) for index, pair in enumerate(zip(old, new, strict=True)) if len({*pair}) > 1
        )
    else:
        yield Change(keys, old, new)


def _differs_in_amounts(old: Any, new: Any, keys: Keys) -> bool:
    """Return whether two values are lists of the same effects, apart from their amounts."""
    lists = isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and paths.is_phrase((*keys, 0))
    return lists and all(map(paths.same_but_amount, old, new))
