"""Turns a change to a curse's design into unsaved edits, each of which is an override in the syntax of `--set`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import sim7c
from sim7c.words import value_text
from sim7c.workbench.design.model import CurseDesign, Entry
from sim7c.workbench.state import DraftEdit, DraftEdits

Keys = tuple[str, ...]

_SECTIONS = ("areas", "cards", "curses")
_IN_THE_FILES = "in the game"
_KEY_NAMES = {"route": "goals", "setup": "set-up", "on_reveal": "when taken", "events": "pieces", "color": "back"}


def edits_after(edits: DraftEdits, in_files: CurseDesign, before: CurseDesign, after: CurseDesign) -> DraftEdits:
    """Return all the unsaved edits that are needed once an editor has changed the content from `before` to `after`.

    Args:
        edits: The present edits, which turn the files' content into `before`. An edit is kept if `after` does
            not change its card, area or curse.
        in_files: The content of the scenario's files.
        before: The content with the present edits.
        after: The content that is wanted.
    """
    for section in _SECTIONS:
        old, new = before.content[section], after.content[section]
        for name in {**old, **new}:
            if old.get(name) == new.get(name):
                continue
            prefixes = (f"{dotted(section, name)}.", f"{section}.{toml_key(name)}.")
            replaced = [edit for edit in edits if f"{edit.path}.".startswith(prefixes)]
            whole = any(map(enters_an_entry, replaced))
            made = _edits_of((section, name), in_files.content[section].get(name), new.get(name), whole=whole)
            # Put the new edits where the replaced ones were, because the order of the cards affects the shuffles.
            place = edits.index(replaced[0]) if replaced else len(edits)
            edits = (*edits[:place], *made, *(edit for edit in edits[place:] if edit not in replaced))
    return edits


def enters_an_entry(edit: DraftEdit) -> bool:
    """Return whether an edit adds or replaces a whole card or area."""
    return edit.override.startswith(("cards+=", "areas+="))


def texts_of(design: CurseDesign) -> dict[str, str]:
    """Return the display text of every card, area, curse and value by its dotted path, for an edit's `before` field."""
    texts = {}
    for section in _SECTIONS:
        for name, entry in design.content[section].items():
            texts[dotted(section, name)] = _IN_THE_FILES
            texts |= {dotted(section, name, *keys): text_of(value) for keys, value in _values(entry)}
    return texts


def _edits_of(keys: Keys, original: Entry | None, entry: Entry | None, *, whole: bool) -> list[DraftEdit]:
    """Return the edits that turn one card, area or curse of the files into `entry`. None means that it is absent."""
    (section, name), path = keys, dotted(*keys)
    label = (entry or original or {}).get("name") or name
    if entry is None:
        override = f"{section}-={toml_text([name])}"
        removal = DraftEdit(path=path, override=override, label=label, before=_IN_THE_FILES, after="removed")
        return [removal] if original else []
    old, new = dict(_values(original or {})), dict(_values(with_defaults(entry) if section == "cards" else entry))
    changed = {inner: value for inner, value in new.items() if old.get(inner) != value}
    # Overrides of single values cannot unset a value, and cannot add, remove or reorder actions.
    same_actions = list((original or {}).get("actions", ())) == list(entry.get("actions", ()))
    if whole or not original or not same_actions or None in changed.values() or ("stand_in",) in changed:
        what = entry.get("kind", "area") if section == "areas" or entry["kind"] in ("terrain", "obstacle") else "card"
        before, after = (original.get("name") or name, f"your own {what}") if original else ("", f"a new {what}")
        override = f"{section}+={toml_text({name: _without_defaults(section, entry)})}"
        return [DraftEdit(path=path, override=override, label=label, before=before, after=after)]
    return [
        DraftEdit(
            path=dotted(*keys, *inner),
            override=f"{dotted(*keys, *inner)}={toml_text(value)}",
            label=f"{label}: {' '.join(_KEY_NAMES.get(key, key.replace('_', ' ')) for key in inner[-2:])}",
            before=text_of(old[inner]),
            after=text_of(value),
        )
        for inner, value in changed.items()
    ]


def _values(entry: Entry) -> Iterator[tuple[Keys, Any]]:
    """Yield each value of a card, area or curse with its keys, including those nested in `actions` and `explore`."""
    for key, value in entry.items():
        if key == "actions":
            for name, action in value.items():
                yield from (((key, name, inner), found) for inner, found in action.items())
        elif key == "explore":
            yield from (((key, inner), found) for inner, found in value.items())
        else:
            yield (key,), value


@cache
def definitions() -> dict[str, Any]:
    """Return the JSON Schema of each kind of table in a scenario, such as `Card` or `Rules`."""
    return dict(sim7c.schema()["definitions"])


@cache
def defaults(model: str) -> Entry:
    """Return the default value of each key of a `Card`, an `Action` or an `Area`."""
    properties = definitions()[model]["properties"]
    return {
        key: {} if described.get("type") == "object" else described.get("default")
        for key, described in properties.items()
        if key != "replace"
    }


def with_defaults(card: Entry) -> Entry:
    """Return a copy of a card in which every key that it or its actions lack has its default value."""
    actions = {name: defaults("Action") | action for name, action in card.get("actions", {}).items()}
    return defaults("Card") | card | {"actions": actions}


def _without_defaults(section: str, entry: Entry) -> Entry:
    def brief(model: str, table: Entry) -> Entry:
        return {key: value for key, value in table.items() if value is not None and value != defaults(model)[key]}

    if section == "areas":
        return brief("Area", entry | {"explore": brief("Action", entry.get("explore", {}))})
    actions = {name: brief("Action", action) for name, action in entry.get("actions", {}).items()}
    return brief("Card", entry | {"actions": actions})


def text_of(value: object) -> str:
    """Return a value as the list of edits shows it."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {text_of(inner)}" for key, inner in value.items()) or "none"
    return value_text(value) or "none"


def dotted(*keys: str) -> str:
    """Return the dotted path of a value, spelt as `sim7c.catalogue` spells it."""
    return ".".join(key if re.fullmatch(r"[\w -]+", key) else f'"{key}"' for key in keys)


def toml_text(value: object) -> str:
    """Format a value as a single line of TOML."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml_key(key)} = {toml_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "[" + ", ".join(map(toml_text, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    """Return a key for use in TOML or in a dotted path, in quotes if it contains special characters."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_text(key)
