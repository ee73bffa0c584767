"""IDs that differ only in letter case or in how their words are joined, such as `Climb` and `climb`.

IDs are exact, so such a pair would be two things. A later file's action is taken to be the earlier one where nothing
says otherwise. Any other pair may be meant, so both are kept and a note names them.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim7c.content import paths
from sim7c.content.language.schema import type_name
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import NAMED_SECTIONS, Source

_SECTIONS = (*NAMED_SECTIONS, "agents", "schedule")
_MOST_NOTES = 5  # for one file


def fold(name: str) -> str:
    """Return the form in which two spellings of an ID are equal."""
    return " ".join(type_name(unicodedata.normalize("NFKC", name).casefold()).split())


def match_spellings(sources: list[Source]) -> list[Source]:
    """Return the sources, with actions renamed to their earlier spelling, and with a note on each pair of spellings."""
    goals = {goal for source in sources for goal in _goals(source.body)}
    known: dict[Keys, dict[str, list[str]]] = {}  # for each table, the spellings of each ID so far
    matched = []
    for source in sources:
        for entry in (*source.replaces, *source.removes):
            known.pop((*entry, "actions"), None)
        for *table_keys, removed in source.removes:
            known.get(tuple(table_keys), {}).pop(fold(str(removed)), None)
        found = []
        for keys, table in _tables(source.body):
            for name in list(table):
                spellings = known.setdefault(keys, {}).setdefault(fold(name), [])
                if spellings and name not in spellings:
                    place = f"{source.place((*keys, name))}: {paths.dotted((*keys, name))}"
                    if _is_same_action(keys, table, name, spellings[0]) and f"{keys[1]}.{name}" not in goals:
                        source = _renamed(source, keys, name, spellings[0])
                        found.append(f'{place}: read as the action "{spellings[0]}"')
                        continue
                    found.append(f'{place}: it is separate from "{spellings[0]}" (did you mean "{spellings[0]}"?)')
                if name not in spellings:
                    spellings.append(name)
        if len(found) > _MOST_NOTES:
            found[_MOST_NOTES:] = [f"{source.label}: {len(found) - _MOST_NOTES:,} more IDs are spelt in two ways"]
        matched.append(replace(source, notes=(*source.notes, *found)) if found else source)
    return matched


def _tables(body: dict[str, Any]) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Each table whose keys are IDs. The file is not validated yet, so any value may have the wrong type."""
    for section in _SECTIONS:
        entries = _inner(body, section)
        yield (section,), entries
        for name, entry in entries.items():
            if actions := _inner(entry, "actions"):
                yield (section, name, "actions"), actions


def _goals(body: dict[str, Any]) -> Iterator[str]:
    for curse in _inner(body, "curses").values():
        if isinstance(curse, dict) and isinstance(curse.get("route"), list):
            yield from (goal for goal in curse["route"] if isinstance(goal, str))


def _inner(table: Any, key: str) -> dict[str, Any]:
    inner = table.get(key) if isinstance(table, dict) else None
    return inner if isinstance(inner, dict) else {}


def _is_same_action(keys: Keys, table: dict[str, Any], name: str, earlier: str) -> bool:
    """Whether two spellings name one action: not if a file has both, or gives it another type."""
    if keys[-1] != "actions" or earlier in table or not isinstance(table[name], dict):
        return False
    return fold(str(table[name].get("type", name))) == fold(name)


def _renamed(source: Source, keys: Keys, old: str, new: str) -> Source:
    """Rename an action in the source's body and places, which are changed in place, and in its marks."""
    table = paths.value_at(source.body, keys)
    marks = {}
    for pattern, mark in source.header.assumed.items():
        respelt = pattern.replace(f".actions.{old}.", f".actions.{new}.")
        named = [found[: len(keys) + 1] for found in paths.find(source.body, pattern)] if respelt != pattern else []
        if (*keys, old) in named:
            marks[respelt] = mark
        if set(named) != {(*keys, old)}:
            marks[pattern] = mark
    table[new] = table.pop(old)
    if (*keys, old) in source.rows:
        source.rows[*keys, new] = source.rows.pop((*keys, old))
    for inner in [(), *((key,) for key in table[new])]:
        if (*keys, old, *inner) in source.places:
            source.places[*keys, new, *inner] = source.places.pop((*keys, old, *inner))
    return replace(source, header=source.header.model_copy(update={"assumed": marks}))
