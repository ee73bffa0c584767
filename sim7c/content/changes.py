"""What differs between two versions of some content, value by value."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sim7c.content import paths
from sim7c.content.paths import Keys


class Change(NamedTuple):
    """One value as it was and as it is. None means that there is no such key."""

    keys: Keys
    old: Any
    new: Any


def changes(old: Any, new: Any, keys: Keys = ()) -> Iterator[Change]:
    """Yield each value that differs. In a list of effects that differs only in amounts, each such phrase is one."""
    if old == new:
        return
    if isinstance(new, dict) and (new or old):
        for key in {**(old or {}), **new}:
            yield from changes((old or {}).get(key), new.get(key), (*keys, key))
    elif _differs_in_amounts(old, new, keys):
        yield from (
            Change((*keys, at), *pair) for at, pair in enumerate(zip(old, new, strict=True)) if len({*pair}) > 1
        )
    else:
        yield Change(keys, old, new)


def _differs_in_amounts(old: Any, new: Any, keys: Keys) -> bool:
    lists = isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and paths.is_phrase((*keys, 0))
    return lists and all(map(paths.same_but_amount, old, new))
