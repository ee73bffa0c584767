"""Applying the overrides that `--set` takes: `PATH=VALUE`, `PATH+=N`, `PATH-=N` and `PATH*=N`.

The special form `cards+={...}` adds whole cards.
"""

import math
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from sim7c import limits, notes
from sim7c.content import paths
from sim7c.content.entries import WHOLE_ENTRY_CHANGES
from sim7c.content.language.fields import Id, StrictModel
from sim7c.content.language.schema import Card, Content, Directions
from sim7c.content.language.validation import validated
from sim7c.content.paths import Keys
from sim7c.content.readers.sizes import parse_within_limits
from sim7c.errors import InputError, unknown

_CHANGE = re.compile(r"""((?:"[^"]*"|'[^']*'|[^="'])+?)([+-]?=)(.*)""", re.DOTALL)


class _EnteredCards(StrictModel):
    """The cards of a `cards+={...}` override, wrapped so that they can be validated."""

    cards: dict[Id, Card]


def tree_for(content: Content, changes: Iterable[str]) -> dict[str, Any]:
    """Return the content as nested dictionaries that these overrides can be applied to.

    To save time, the cards that none of the overrides can match are left as models, which need no second validation.
    """
    outline, named = {"cards": dict.fromkeys(content.cards)}, set()
    for match in filter(None, (_CHANGE.fullmatch(change[: limits.OVERRIDE_LENGTH]) for change in changes)):
        with suppress(InputError):  # A malformed path is reported later, by `apply`.
            named.update(paths.find(outline, match[1], depth=2))
    cards = {name: card.model_dump() if ("cards", name) in named else card for name, card in content.cards.items()}
    return content.model_dump(exclude={"cards"}) | {"cards": cards}


def apply(tree: dict[str, Any], change: str) -> list[Keys]:
    """Apply one override to the tree in place, and return the paths of the values that it set.

    The tree must have its defaults filled in, as the result of `tree_for` does.
    """
    try:
        if len(change) > limits.OVERRIDE_LENGTH:
            raise InputError(f"longer than the limit of {limits.OVERRIDE_LENGTH:,} characters")
        match = _CHANGE.fullmatch(change)
        if not match or not match[3].strip():
            raise InputError("write PATH=VALUE, PATH+=N, PATH-=N or PATH*=N")
        pattern, operator, text = match[1].rstrip(), match[2], match[3].strip()
        if operator == "=" and multiplies(tree, match[1]):
            pattern, operator = pattern[:-1].rstrip(), "*="
        if operator == "=":
            _add_named_way(tree, pattern)
        found = matches(tree, pattern)
        value = _read_value(text)
        if (found, operator) == ([("cards",)], "+="):
            return _enter_cards(tree, value)
        if change_entries := WHOLE_ENTRY_CHANGES.get((found[0], operator)):
            return change_entries(tree, value)
        if operator != "=" or type(value) is int:
            # When a number is assigned to several effects, skip the effects that have no number.
            numeric = [keys for keys in found if not paths.is_phrase(keys) or paths.number_at(tree, keys) is not None]
            found = numeric or found
        for keys in found:
            paths.value_at(tree, keys[:-1])[keys[-1]] = _new_value(tree, keys, operator, value, text)
    except InputError as error:
        raise InputError(f"{change[:200]}: {error}") from None
    return found


def _add_named_way(tree: dict[str, Any], pattern: str) -> None:
    """For a path such as `curses.ID.ways.NAME.route`, add an empty way NAME to each matching curse that lacks it."""
    section, _, key, name, *_ = *paths.split(pattern), "", "", ""
    if (section, key) == ("curses", "ways") and name and not any(sign in name for sign in "*?["):
        for keys in paths.find(tree, pattern, depth=3):
            ways = paths.value_at(tree, keys)
            if isinstance(ways, dict) and isinstance(ways.get(name, {}), dict):
                ways[name] = Directions().model_dump() | ways.get(name, {})


def _enter_cards(tree: dict[str, Any], cards: Any) -> list[Keys]:
    """Add whole cards to the tree, replacing any card with the same ID, and return their paths."""
    if not isinstance(cards, dict):
        raise InputError('write the cards as a TOML table, such as cards+={oil = {kind = "quest", number = "030"}}')
    tree["cards"] |= validated(_EnteredCards, {"cards": cards}, lambda keys: "").model_dump()["cards"]
    return [("cards", name) for name in cards]


def multiplies(tree: dict[str, Any], target: str) -> bool:
    """Return whether an override such as `cost*=2` multiplies a value, given `target`, its text before the `=`.

    A final `*` could also be a wildcard in the path. We treat it as one if it is a whole segment of the path, as in
    `cards.*`, or if the path matches a value only when the `*` is read as a wildcard.

    Raises:
        InputError: If the `*` could equally be a star in a card face.
    """
    stem = target[:-1].rstrip()
    if not target.endswith("*") or stem[-1:] in ("", "."):
        return False
    try:
        globbed = paths.find(tree, target)
    except InputError:
        # The text is not a valid path if it includes the `*`, as in `deck.common.curse*=2`, so the `*` multiplies.
        return True
    if any(keys[0] == "deck" or keys[:3:2] == ("modes", "deck") for keys in globbed):
        if not stem.endswith("*") and stem == target[:-1]:
            raise InputError(
                f"the last * could be a star of the face or mean multiplication (write {stem[:200]} *=N, with a "
                f"space, to multiply; or {paths.dotted(globbed[0])}=N to set the copies of that face)"
            )
        return False
    if globbed and not paths.find(tree, stem):
        notes.warn(f'{target[:200]}=: "{stem[:200]}" names no value, so the * is read as a glob and does not multiply')
        return False
    return True


def matches(tree: dict[str, Any], pattern: str) -> list[Keys]:
    """Return the paths of the values that a path or glob matches. Raise InputError if there are none."""
    found = paths.find(tree, pattern)
    if not found:
        segment, known = paths.nearest(tree, pattern)
        raise InputError(f"the path matches nothing: {unknown('key', segment, known)}")
    return found


def _read_value(text: str) -> Any:
    """Parse the right-hand side of an override as a TOML value. Anything that is not valid TOML is taken as text."""
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    try:
        document = f"value = {text.lower() if text.lower() in ('true', 'false') else text}"
        return parse_within_limits(document, "value")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _new_value(tree: dict[str, Any], keys: Keys, operator: str, value: Any, text: str) -> Any:
    """Return the new value for one path. `value` is the override's parsed right-hand side, and `text` is as typed."""
    old = paths.value_at(tree, keys)
    amount = paths.number_at(tree, keys)
    if operator != "=":
        if type(value) not in (int, float) or not math.isfinite(value):
            raise InputError(f'{operator} takes a number, not "{text[:40]}"')
        if isinstance(old, list) and old and all(type(entry) is int for entry in old):
            return [_calculated(entry, operator, value) for entry in old]
        if amount is None and type(old) is not float:
            raise InputError(f"{paths.dotted(keys)} is not a number")
        value = _calculated(old if amount is None else amount, operator, value)
    if paths.is_phrase(keys) and amount is not None and not isinstance(value, str):
        if type(value) is not int or value < 0:
            raise InputError(f"{paths.dotted(keys)}: the number must be a whole number, 0 or more, not {value}")
        return paths.with_number(old, value)
    if isinstance(old, str) and type(value) is int:
        return text
    if keys[-1] in ("cost", "need") and re.fullmatch(r"[0-9]{1,9}( *, *[0-9]{1,9})+", text):
        return [int(part) for part in text.split(",")]
    if keys[0] == "curses" and keys[-1] in Directions.model_fields and type(value) in (str, int):
        # Card numbers such as 012 are not valid TOML, so we accept a plain list with commas too.
        return [entry.strip(" \"'") for entry in str(value).strip("[]").split(",")]
    if isinstance(old, list) and isinstance(value, str):
        return [value]
    return value


def _calculated(old: float, operator: str, operand: float) -> float:
    """Apply `+=`, `-=` or `*=` to a number. The product of a whole number is rounded, with halves going up."""
    if abs(old) >= 10**limits.DIGITS:
        raise InputError(f"a number has more digits than the limit of {limits.DIGITS}")
    if operator != "*=":
        return old + operand if operator == "+=" else old - operand
    return math.floor(old * Fraction(str(operand)) + Fraction(1, 2)) if type(old) is int else old * operand
