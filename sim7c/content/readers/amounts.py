"""A file's `amounts`, which change one entry of an earlier file's list, and its `was`, which says what lay beneath."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim7c.content import paths
from sim7c.content.language.header import Header
from sim7c.content.paths import Keys
from sim7c.errors import InputError
from sim7c.words import value_text


def located(header: Header, tree: Any, label: str) -> tuple[dict[Keys, int], list[str]]:
    """Return where in the earlier files' content each amount goes, and a note on each value that is not as it was.

    An effect that has moved within its list is followed. The amount for one that is gone is left out.
    """
    was = {_keys(path, tree, f"{label}: was"): value for path, value in header.was.items()}
    amounts = {_keys(path, tree, f"{label}: amounts"): amount for path, amount in header.amounts.items()}
    found, notes = {}, []
    for keys, amount in amounts.items():
        if not isinstance(keys[-1], int) or amount < 0:
            form = "one entry of a list, as in cards.meat.actions.eat.success.1, and a whole number, 0 or more"
            raise InputError(f"{label}: amounts: {paths.dotted(keys)}: give {form}")
        fitting = [at for at in _nearest_first(tree, keys) if _fits(tree, at, was.get(keys), moved=at != keys)]
        if fitting:
            found[fitting[0]] = amount
            notes += _stale(label, keys, was.get(keys), paths.value_at(tree, fitting[0]))
        elif keys in was:
            notes.append(f"{label}: {paths.dotted(keys)}: {_shown(was[keys])} is gone, so its amount is not changed")
        else:
            raise InputError(f"{label}: amounts: {paths.dotted(keys)} names no amount in the files before this one")
    for keys in (keys for keys in was if keys not in amounts and paths.has(tree, keys)):
        notes += _stale(label, keys, was[keys], paths.value_at(tree, keys))
    return found, notes


def with_amounts(tree: Any, amounts: Mapping[Keys, int]) -> Any:
    """Return a copy of the content with these amounts in it."""
    for keys, amount in amounts.items():
        old = paths.value_at(tree, keys)
        tree = paths.with_value(tree, keys, paths.with_amount(old, amount) if isinstance(old, str) else amount)
    return tree


def _keys(path: str, tree: Any, place: str) -> Keys:
    try:
        names = paths.split(path)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    last = names[-1]
    in_a_list = last.isascii() and last.isdigit() and len(last) < 6 and int(last) > 0
    in_a_list &= not isinstance(paths.value_at(tree, names[:-1]), dict)
    return (*names[:-1], int(last) - 1) if in_a_list else names


def _nearest_first(tree: Any, keys: Keys) -> Iterator[Keys]:
    entries = paths.value_at(tree, keys[:-1])
    places = range(len(entries) if isinstance(entries, list) else 0)
    return ((*keys[:-1], at) for at in sorted(places, key=lambda at: abs(at - int(keys[-1]))))


def _fits(tree: Any, keys: Keys, was: Any, *, moved: bool) -> bool:
    value = paths.value_at(tree, keys)
    if isinstance(was, str):
        return isinstance(value, str) and paths.amount_at(tree, keys) is not None and paths.same_but_amount(was, value)
    return not moved and paths.amount_at(tree, keys) is not None


def _stale(label: str, keys: Keys, was: Any, now: Any) -> list[str]:
    if (
        was is None
        or str(was) == str(now)
        or (type(was) is not type(now) and str(was).lstrip("0") == str(now).lstrip("0"))
    ):
        return []
    change = f"the value beneath has changed from {_shown(was)} to {_shown(now)}"
    return [f"{label}: {paths.dotted(keys)}: {change}, and this file hides that (delete its line, or update [was])"]


def _shown(value: Any) -> str:
    return f'"{value[:80]}"' if isinstance(value, str) else value_text(value)[:80]
