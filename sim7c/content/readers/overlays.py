"""Checking that each change in an overlay still matches something in the files that the overlay includes.

An overlay is a file of changes to other files, and is merged with them key by key. Suppose that it changes a card that
has since been renamed. Merging would create a new, almost empty card and leave the real one unchanged.

To detect this, we check the overlay's keys `was`, `expects`, `remove` and `amounts`, which name the values that it
relies on. A hand-written overlay may lack these keys, so we also look for new entries that cannot affect a game.
"""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from sim7c.content import paths, survey
from sim7c.content.language.fields import fold
from sim7c.content.language.schema import Content
from sim7c.content.language.validation import listed
from sim7c.content.paths import Keys
from sim7c.content.readers.amounts import locate_amounts
from sim7c.content.readers.sizes import require_few_enough
from sim7c.content.readers.sources import Source, merge
from sim7c.content.references import Fault
from sim7c.errors import InputError, unknown
from sim7c.words import value_text


def attach_overlays(sources: list[Source]) -> list[Source]:
    """Match each overlay against the files that are read before it.

    Returns:
        The same sources. Each overlay has its `amounts` filled in, and a note for each value that it overrides and
        that has been edited in the earlier files since the overlay was written.

    Raises:
        InputError: If an overlay changes or removes something that the earlier files do not have.
    """
    attached: list[Source] = []
    for source in sources:
        header = source.header
        is_overlay = header.was or header.expects or header.remove or header.amounts
        attached.append(_attach(source, merge(attached)) if is_overlay else source)
    return attached


def _attach(source: Source, earlier: dict[str, Any]) -> Source:
    require_few_enough(earlier, source.label)
    complete = _with_defaults(earlier)
    values = complete or earlier
    # The overlay's `[was]` table records the old values that the overlay replaces. Keep only the records of values that
    # the overlay still sets.
    recorded: dict[Keys, Any] = {paths.split(path): value for path, value in source.header.was.items()}
    recorded = {
        keys: value
        for keys, value in recorded.items()
        if paths.has(source.body, keys) and keys[:2] not in source.replaces
    }
    faults = []
    for keys in recorded:
        # Choose the path that must exist in the included files for this change to be valid. For an agent's weight, only
        # the agent must exist, because an old overlay may set a weight that is obsolete.
        needed = keys if complete and keys[0] != "agents" else paths.entry_of(keys)
        if paths.value_at(values, needed) is None:
            faults.append(_no_match(f"{source.place(keys)}: {paths.dotted(keys)}", needed, values))
    expected = [keys for keys in map(paths.split, source.header.expects) if paths.has(source.body, keys)]
    for name, needed_paths in (("expects", expected), ("remove", source.removes)):
        place = source.place((name,))
        faults += [
            _no_match(f"{place}: {name}: {paths.dotted(keys)}", keys, values)
            for keys in needed_paths
            if not paths.has(values, keys) or paths.value_at(values, keys) is None
        ]
    if faults:
        raise InputError(listed(faults, len(faults)))

    amounts = locate_amounts(source.header, earlier, source.label)
    for keys, _, _ in amounts:
        if paths.is_within(keys, (*source.replaces, *source.removes)) or paths.has(source.body, keys[:-1]):
            raise InputError(f"{source.label}: amounts: {paths.dotted(keys)}: this file gives that list itself")
    compared = [*recorded.items(), *((keys, old) for keys, _, old in amounts)]
    notes = [
        f"{source.label}: {paths.dotted(keys)}: the included files have changed from {_shown(old)} to {_shown(new)}, "
        "but this file's value is played (delete its line, or update [was])"
        for keys, old in compared
        if _differs(old, new := paths.value_at(values, keys))
    ]
    return replace(source, amounts={keys: amount for keys, amount, _ in amounts}, notes=(*source.notes, *notes))


def _with_defaults(tree: dict[str, Any]) -> dict[str, Any] | None:
    """Return merged content with all default values filled in, or None if it is not valid without the later files."""
    try:
        return Content.model_validate(tree).model_dump()
    except ValidationError:
        return None


def _no_match(place: str, keys: Keys, values: dict[str, Any]) -> str:
    """Return the error message for a path that names nothing in the earlier files."""
    depth = next((depth for depth in range(len(keys)) if not paths.has(values, keys[: depth + 1])), len(keys) - 1)
    table = paths.value_at(values, keys[:depth])
    others = [name for name in table if name != keys[depth]] if isinstance(table, dict) else []
    hint = unknown("key", str(keys[depth]), others)
    return f"{place}: the included files have no {paths.dotted(keys[: depth + 1])}: {hint}; rename or delete this entry"


def _differs(recorded: Any, current: Any) -> bool:
    """Return whether a value has changed since an overlay file recorded it. The card number 10 equals "010"."""
    if recorded is None or current is None or recorded == current:
        return False
    return type(recorded) is type(current) or str(recorded).lstrip("0") != str(current).lstrip("0")


def _shown(value: Any) -> str:
    return f'"{value[:80]}"' if isinstance(value, str) else value_text(value)[:80]


def misspelt_cards(cards: Any) -> Iterator[Fault]:
    """Find cards that have no `kind` and whose ID resembles another card's ID or number.

    Such an entry was probably meant to change the other card. `cards` is the merged table, not yet validated.
    """
    tables = {name: card for name, card in cards.items() if isinstance(card, dict)} if isinstance(cards, dict) else {}
    complete = {name: card for name, card in tables.items() if "kind" in card}
    for name in [name for name in tables if name not in complete][:5]:
        meant = [other for other, card in complete.items() if str(card.get("number")).zfill(3) == name.zfill(3)]
        meant += [other for other in complete if fold(other) == fold(name)]
        if meant := meant or difflib.get_close_matches(name[:100], complete, n=1, cutoff=0.8):
            yield ("cards", name), f'"kind" is missing; to change a card, give its ID (did you mean "{meant[0]}"?)'


def changes_without_target(sources: Sequence[Source], content: Content) -> Iterator[Fault]:
    """Find actions and areas that a hand-written overlay creates by accident when it tries to change existing ones.

    We report only entries that can have no effect on a game: an optional action that nothing rewards, and an area that
    has no cards. An overlay here is a user's TOML file that includes a curse and does not define one.
    """
    known_curses: set[str] = set()
    for index, source in enumerate(sources):
        if source.text and source.plays and known_curses.issuperset(source.curses):
            yield from _new_and_useless(source, sources[:index], sources[index:], content)
        known_curses.update(source.curses)


def _new_and_useless(
    overlay: Source, earlier: Sequence[Source], later: Sequence[Source], content: Content
) -> Iterator[Fault]:
    """Find the actions and areas that one overlay adds and that cannot affect a game."""

    def is_given(keys: Keys, sources: Sequence[Source]) -> bool:
        return any(paths.has(source.body, keys) for source in sources)

    goals = {goal for curse in content.curses for _, way in survey.directions(content, curse) for goal in way.goals}
    triggering_types = {name for _, _, modifier in survey.lasting_effects(content) for name in modifier.after}
    for placed in survey.actions(content):
        keys, holder = placed.keys, placed.keys[:2]
        if keys[2] != "actions" or not paths.value_at(overlay.body, keys) or is_given(keys, earlier):
            continue
        matters = placed.success or placed.action.mandatory or placed.type in triggering_types
        is_deliberate = placed.action.type or is_given((*keys, "success"), later) or f"{keys[1]}.{keys[3]}" in goals
        if is_given(holder, earlier) and holder not in overlay.replaces and not matters and not is_deliberate:
            others = [name for name in getattr(content, str(keys[0]))[keys[1]].actions if name != keys[-1]]
            cause = unknown("action", str(keys[-1]), others)
            yield keys, f'the included files have no such action: {cause}; to add a new one, give its "success"'
    used_areas = {card.area for card in content.cards.values()}
    for name in content.areas:
        keys = ("areas", name)
        is_new = paths.value_at(overlay.body, keys) and not is_given(keys, earlier)
        if is_new and name not in used_areas and not is_given((*keys, "name"), later):
            cause = unknown("area", name, [other for other in content.areas if other != name])
            yield keys, f'the included files have no such area: {cause}; to add one without cards, give its "name"'
