"""Editing values in a user's TOML file while keeping its comments and layout."""

from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from sim7c import files
from sim7c.content import paths
from sim7c.content.changes import Change
from sim7c.content.language.faces import parse_face
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import NAMED_SECTIONS, Source
from sim7c.errors import InputError


def edited_toml(source: Source, given: Sequence[tuple[Change, Keys]], added: Sequence[Change]) -> bytes:
    """Return the contents of a TOML file after these edits, in the file's original encoding.

    Args:
        source: The file to edit. It is not changed on disk.
        given: Changes to values that the file already sets, each with the path under which the file sets it.
        added: Changes to values that the file does not set, which are added to it.
    """
    assert source.path
    try:
        document = tomlkit.parse(source.text)
        for change, home in given:
            if isinstance(home[-1], int):
                name = list(source.header.amounts)[list(source.amounts).index(home)]
                _put(document, ("amounts", name), paths.amount_of(change.new))
            else:
                _change(document, change)
        for change in added:
            if isinstance(change.keys[-1], int):
                _put(document, ("amounts", paths.dotted(change.keys)), paths.amount_of(change.new))
                _put(document, ("was", paths.dotted(change.keys)), change.old)
            elif change.new is None:
                _put(document, ("remove",), [*document.get("remove", []), paths.dotted(change.keys)])
            else:
                _change(document, change)
                if _is_defined_elsewhere(change, source):
                    _put(document, ("was", paths.dotted(change.keys)), change.old)
        made = [*(change for change, _ in given), *added]
        _mark_as_entered(document, source, {edit.keys: edit.new for edit in made if edit.keys[:-1] == ("cards",)})
    except (TOMLKitError, LookupError, TypeError) as error:
        raise InputError(f"{source.label}: cannot edit it in place ({error}); write an overlay instead") from None
    text, encoding = files.read_as_saved(source.path)
    return files.encoded_like(tomlkit.dumps(document), text, encoding)


def _is_defined_elsewhere(change: Change, source: Source) -> bool:
    """Return whether a change overrides a value of a card, action or other named entry that this file lacks."""
    is_named_entry = change.keys[0] in NAMED_SECTIONS and change.old is not None
    return is_named_entry and not paths.has(source.body, paths.entry_of(change.keys))


def _mark_as_entered(document: Any, source: Source, entered: dict[Keys, Any]) -> None:
    """Edit a TOML document so that the cards that the user typed in count as real, and not as invented or guessed.

    Each gets `stand_in = false` if the file flags its cards as invented. Any entry of the file's `[assumed]` table that
    refers only to these cards is deleted.
    """
    for keys, card in entered.items():
        if source.header.stand_in and card and "stand_in" not in card:
            _put(document, (*keys, "stand_in"), False)
    for pattern in source.header.assumed if entered else ():
        named = paths.find(source.body, pattern)
        if named and all(keys[:2] in entered for keys in named):
            document["assumed"].pop(pattern, None)


def _change(document: Any, change: Change) -> None:
    """Write one change into a TOML document."""
    keys, value = change.keys, change.new
    if keys[0] == "deck":  # Deck counts are summed over all files, so this file's count changes by the difference.
        counts = paths.value_at(document, keys[:2]) or {}
        keys = (*keys[:2], next((face for face in counts if str(parse_face(face)) == keys[2]), keys[2]))
        value = counts.get(keys[2], 0) + (value or 0) - (change.old or 0)
    _put(document, keys, value)


def _put(document: Any, keys: Keys, value: Any) -> None:
    """Set the value at this path in a TOML document, creating tables as needed. A value of None deletes the key."""
    table = document
    for depth, key in enumerate(keys[:-1]):
        if isinstance(key, str) and key not in table:
            table[key] = paths.with_value({}, keys[depth + 1 :], value)
            return
        table = table[key]
    if value is None:
        table.pop(keys[-1], None)
    else:
        table[keys[-1]] = value
