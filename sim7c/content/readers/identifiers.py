"""Handling IDs that differ only in letter case or in how their words are joined, such as `Climb` and `climb`.

IDs are compared exactly, so a later file that spells one differently would add a new entry and leave the old one
unchanged. We therefore rename it to the earlier spelling, unless something shows that two entries are intended. In
either case the user gets a note.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from sim7c.content import paths
from sim7c.content.language.fields import fold
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import NAMED_SECTIONS, Source

_SECTIONS = (*NAMED_SECTIONS, "agents", "schedule")
_MAX_NOTES_PER_FILE = 5

# The sections in which we correct the spelling of an ID, each with its name in messages. Cards and curses are not
# included: a misspelt ID there creates a new entry that lacks required keys, which is already reported as an error.
_RENAMED_KINDS = {"actions": "action", "characters": "character", "areas": "area", "modes": "mode", "agents": "agent"}


def match_spellings(sources: list[Source]) -> list[Source]:
    """Return the sources with their IDs changed to the spelling of earlier files, and with a note on each such ID."""
    mentions = _Mentions(sources)
    # For each table's path, the IDs seen so far, grouped by their form without letter case and word separators.
    known: dict[Keys, dict[str, list[str]]] = {}
    matched = []
    for source in sources:
        for entry in (*source.replaces, *source.removes):
            known.pop((*entry, "actions"), None)
        for *table_keys, removed in source.removes:
            known.get(tuple(table_keys), {}).pop(fold(str(removed)), None)
        notes = []
        for keys, table in _tables_of_ids(source.body):
            for name in list(table):
                spellings = known.setdefault(keys, {}).setdefault(fold(name), [])
                if spellings and name not in spellings:
                    place, earlier = f"{source.place((*keys, name))}: {paths.dotted((*keys, name))}", spellings[0]
                    if _is_same_entry(keys, table, name, earlier, mentions):
                        source = _renamed(source, keys, name, earlier)
                        notes.append(f'{place}: read as the {_RENAMED_KINDS[str(keys[-1])]} "{earlier}"')
                        continue
                    notes.append(f'{place}: it is separate from "{earlier}" (did you mean "{earlier}"?)')
                if name not in spellings:
                    spellings.append(name)
        if (more := len(notes) - _MAX_NOTES_PER_FILE) > 0:
            notes[_MAX_NOTES_PER_FILE:] = [f"{source.label}: {more:,} more IDs are spelt in two ways"]
        matched.append(replace(source, notes=(*source.notes, *notes)) if notes else source)
    return matched


class _Mentions:
    """Tells whether the values in a scenario's files refer to an ID, in which case renaming it would break them."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources = sources

    @cached_property
    def _text(self) -> str:
        """Every text value of the files except display names, and every path in `[amounts]`, one on each line."""
        amounts = [path for source in self._sources for path in source.header.amounts]
        return "\n".join([*amounts, *(text for source in self._sources for text in _texts(source.body))])

    def __contains__(self, name: str) -> bool:
        return name in self._text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self._text))


def _texts(value: Any) -> Iterator[str]:
    """Yield every string within a value, except those under the key `name`."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        inner_values = [inner for key, inner in value.items() if key != "name"] if isinstance(value, dict) else value
        for inner in inner_values:
            yield from _texts(inner)


def _tables_of_ids(body: dict[str, Any]) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Yield each table whose keys are IDs, with its path. The file is not validated yet, so any type may be wrong."""
    for section in _SECTIONS:
        entries = _inner_table(body, section)
        yield (section,), entries
        for name, entry in entries.items():
            if actions := _inner_table(entry, "actions"):
                yield (section, name, "actions"), actions


def _inner_table(table: Any, key: str) -> dict[str, Any]:
    inner = table.get(key) if isinstance(table, dict) else None
    return inner if isinstance(inner, dict) else {}


def _is_same_entry(keys: Keys, table: dict[str, Any], name: str, earlier: str, mentions: _Mentions) -> bool:
    """Return whether the ID `name`, in the table at the path `keys`, is just another spelling of the ID `earlier`.

    We treat the two as different entries if the file has both spellings, if some value refers to `name`, or if they are
    actions of different types.
    """
    if keys[-1] not in _RENAMED_KINDS or earlier in table or not isinstance(table[name], dict):
        return False
    if keys[-1] != "actions":
        return name not in mentions
    return fold(str(table[name].get("type", name))) == fold(name) and f"{keys[1]}.{name}" not in mentions


def _renamed(source: Source, keys: Keys, old: str, new: str) -> Source:
    """Return a parsed file in which the ID `old`, in the table at the path `keys`, is renamed to `new`.

    The dictionaries of the given `source` are modified in place.
    """
    old_keys, new_keys, depth = (*keys, old), (*keys, new), len(keys) + 1
    marks = {}
    for pattern, mark in source.header.assumed.items():
        respelt = pattern.replace(f"{keys[-1]}.{old}.", f"{keys[-1]}.{new}.")
        named = {found[:depth] for found in paths.find(source.body, pattern)} if respelt != pattern else set()
        if old_keys in named:
            marks[respelt] = mark
        if named != {old_keys}:
            marks[pattern] = mark
    table = paths.value_at(source.body, keys)
    table[new] = table.pop(old)
    lookups: tuple[dict[Keys, Any], ...] = (source.rows, source.places)
    for by_path in lookups:
        for path in [path for path in by_path if path[:depth] == old_keys]:
            by_path[*new_keys, *path[depth:]] = by_path.pop(path)
    replaces = frozenset(new_keys if entry == old_keys else entry for entry in source.replaces)
    return replace(source, header=source.header.model_copy(update={"assumed": marks}), replaces=replaces)
