"""The `[amounts]` table of an overlay, which changes single entries of lists that earlier files define.

An entry is named by its position in its list, and the list may have been edited since the overlay was written. The
overlay's `[was]` table records the old list, or some of its entries, so that an effect can be found after it has moved.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim7c.content import paths
from sim7c.content.language.header import Header
from sim7c.content.paths import Keys
from sim7c.errors import InputError


class LocatedAmount(NamedTuple):
    """One line of an overlay's `[amounts]` table, matched to the list entry whose number it sets."""

    keys: Keys  # The path of the list entry as the list is now.
    amount: int
    recorded: Any  # The entry's old value, from the overlay's `[was]` table, or None if it is not there.


@dataclass
class _RecordedList:
    """The old entries of one list, as an overlay file (a file of changes) recorded them in its `[was]` table."""

    entries: dict[int, Any] = field(default_factory=dict)  # The recorded entries, by their index in the list.
    is_complete: bool = False  # True if the whole list was recorded.


def locate_amounts(header: Header, earlier: Any, label: str) -> list[LocatedAmount]:
    """Find the list entry that each of a file's `[amounts]` changes, in the order in which the file gives them.

    Args:
        header: The header of the overlay.
        earlier: The merged content of the files that are read before the overlay.
        label: The overlay's name in error messages.

    Raises:
        InputError: If an entry no longer exists, or if it cannot be told apart from a similar one.
    """
    amounts = {_entry_keys(path, amount, label): amount for path, amount in header.amounts.items()}
    edited_indexes = defaultdict(list)
    for keys in amounts:
        edited_indexes[keys[:-1]].append(int(keys[-1]))
    recorded_lists = _recorded_lists(header.was)
    located: dict[Keys, LocatedAmount] = {}
    for keys, amount in amounts.items():
        list_keys, index, place = keys[:-1], int(keys[-1]), f"{label}: amounts: {paths.dotted(keys)}"
        recorded = recorded_lists[list_keys]
        old_entry = recorded.entries.get(index)
        current = paths.value_at(earlier, list_keys)
        current = current if isinstance(current, list) else []
        if isinstance(old_entry, str):
            index = _follow_effect(index, edited_indexes[list_keys], recorded, current, place)
        target = (*list_keys, index)
        if index >= len(current) or paths.amount_at(earlier, target) is None:
            raise InputError(f"{place} names no amount in the files before this one")
        if target in located:
            raise InputError(f"{place}: another line of [amounts] changes the same effect (update [amounts] and [was])")
        located[target] = LocatedAmount(target, amount, old_entry)
    return list(located.values())


def with_amounts(tree: Any, amounts: Mapping[Keys, int]) -> Any:
    """Return a copy of the content in which each of these list entries has its new amount."""
    for keys, amount in amounts.items():
        old = paths.value_at(tree, keys)
        tree = paths.with_value(tree, keys, paths.with_amount(old, amount) if isinstance(old, str) else amount)
    return tree


def _list_index(segment: str) -> int | None:
    """Convert a path segment that counts from 1 to a list index. Return None if the segment is not such a number."""
    is_number = segment.isascii() and segment.isdigit() and len(segment) < 6 and int(segment) > 0
    return int(segment) - 1 if is_number else None


def _entry_keys(path: str, amount: int, label: str) -> Keys:
    """Parse the path of one line of `[amounts]`, and check that the line has the right form."""
    try:
        *list_keys, last = paths.split(path)
    except InputError as error:
        raise InputError(f"{label}: amounts: {error}") from None
    index = _list_index(last)
    if index is None or amount < 0:
        form = "one entry of a list, as in cards.meat.actions.eat.success.1, and a whole number, 0 or more"
        raise InputError(f"{label}: amounts: {path}: give {form}")
    return (*list_keys, index)


def _recorded_lists(was: Mapping[str, Any]) -> defaultdict[Keys, _RecordedList]:
    """Group the old values in an overlay's `[was]` table by the list that they belong to.

    The table may record a whole list, or single entries of it.
    """
    lists: defaultdict[Keys, _RecordedList] = defaultdict(_RecordedList)
    for path, value in was.items():
        keys = paths.split(path)
        if isinstance(value, list):
            lists[keys] = _RecordedList(dict(enumerate(value)) | lists[keys].entries, is_complete=True)
        elif (index := _list_index(keys[-1])) is not None:
            lists[keys[:-1]].entries[index] = value
    return lists


def _follow_effect(index: int, edited: Collection[int], recorded: _RecordedList, current: list[Any], place: str) -> int:
    """Return the current index of the effect that had this index when the overlay was written.

    Args:
        index: The effect's index in the recorded list.
        edited: The recorded indexes of all the entries of this list that the overlay changes.
        recorded: The list as the overlay recorded it.
        current: The list as the earlier files give it now.
        place: The start of an error message.
    """
    if _nothing_moved(edited, recorded, current):
        return index
    effect: str = recorded.entries[index]
    before = {position: entry for position, entry in recorded.entries.items() if _is_similar(entry, effect)}
    now: dict[int, str] = {position: entry for position, entry in enumerate(current) if _is_similar(entry, effect)}
    if Counter(before.values()) == Counter(now.values()):
        # Identical effects are matched in order: the first with the first, the second with the second.
        occurrence = sorted(position for position, entry in before.items() if entry == effect).index(index)
        return [position for position in now if now[position] == effect][occurrence]
    if recorded.is_complete and len(before) == len(now) == 1:
        return next(iter(now))
    cause = "it is not clear which effect that is now" if now else "the included files no longer have that effect"
    raise InputError(
        f'{place}: this line changes "{effect[:80]}", but {cause} (delete the line, or update it and [was])'
    )


def _nothing_moved(edited: Collection[int], recorded: _RecordedList, current: list[Any]) -> bool:
    """Return whether a list of effects still has the order that it had when an overlay (a file of changes) was saved.

    An effect whose amount has been changed since then still counts as the same effect.
    """
    old = recorded.entries
    if recorded.is_complete and len(old) != len(current):
        return False
    if not all(index < len(current) and _is_similar(entry, current[index]) for index, entry in old.items()):
        return False
    # Collect the current effects that differ from the effect recorded at the same index. If a recorded effect is among
    # them, that effect has moved to another index, so the order has changed.
    new_effects = {str(entry) for index, entry in enumerate(current) if old.get(index) != entry}
    return not any(old[index] != current[index] and old[index] in new_effects for index in edited if index in old)


def _is_similar(first: Any, second: Any) -> bool:
    """Return whether two list entries are the same effect, apart from its amount."""
    return isinstance(first, str) and isinstance(second, str) and paths.same_but_amount(first, second)
