"""Cheap size checks that run before parsing and validation, so that oversized input is refused quickly."""

import re
import tomllib
from typing import Any

from sim7c import limits
from sim7c.errors import InputError

# tomllib's time grows with the square of the number of parts in a dotted key, so we refuse very long keys before
# parsing.
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{limits.KEY_DEPTH}}}""")
_EFFECT_LISTS = ("success", "failure", "on_reveal", "setup")


class Allowance:
    """Tracks how many more characters and values the files of one scenario may contain in total."""

    def __init__(self) -> None:
        self._characters, self._values = limits.CHARACTERS_IN_ALL, limits.VALUES

    def spend(self, label: str, *, characters: int = 0, values: int = 0) -> None:
        """Count one file's characters and values, and raise InputError if the scenario now exceeds a limit."""
        self._characters, self._values = self._characters - characters, self._values - values
        if self._characters < 0:
            raise InputError(f"{label}: more than the limit of {limits.CHARACTERS_IN_ALL:,} characters in all files")
        if self._values < 0:
            raise InputError(f"{label}: more than the limit of {limits.VALUES:,} keys and values in all files")

    def spend_on_toml(self, label: str, text: str) -> None:
        """Count a TOML text against the limits without parsing it. Each of `= , . [ {` counts as a value."""
        self.spend(label, characters=len(text))
        code = "".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))
        self.spend(label, values=sum(map(code.count, "=,.[{")))


def parse_within_limits(text: str, label: str) -> dict[str, Any]:
    """Parse a TOML text.

    Raises:
        InputError: If a number has too many digits, or if keys or values are nested too deeply.
        tomllib.TOMLDecodeError: If the text is not valid TOML.
    """
    too_deep = InputError(f"{label}: keys or values are nested too deeply (the limit is {limits.KEY_DEPTH})")
    too_long = InputError(f"{label}: a number has more digits than the limit of {limits.DIGITS}")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:  # Python refuses to convert an integer that has thousands of digits.
        raise too_long from None
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [document]
    for _ in range(limits.KEY_DEPTH + 1):
        if max((abs(value) for value in level if type(value) is int), default=0) >= 10**limits.DIGITS:
            raise too_long
        nested = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        level = [value for values in nested for value in values]
    if level:
        raise too_deep
    return document


def require_few_enough(tree: dict[str, Any], label: str) -> None:
    """Raise InputError if merged content has too many cards, actions or effects. This is quicker than validating it."""
    cards = _entries(tree, "cards")
    holders = [*cards, *(entry for section in ("characters", "areas", "curses") for entry in _entries(tree, section))]
    actions = [action for holder in holders for action in _entries(holder, "actions")]
    lists = [entry.get(key) for entry in (*holders, *actions) if isinstance(entry, dict) for key in _EFFECT_LISTS]
    effects = sum(1 + str(phrase).count(";") for phrases in lists if isinstance(phrases, list) for phrase in phrases)
    for what, count, limit in (
        ("different cards", len(cards), limits.DESIGNS),
        ("actions", len(actions), limits.ACTIONS),
        ("effects", effects, limits.EFFECTS),
    ):
        if count > limit:
            raise InputError(f"{label}: {count:,} {what} are more than the limit of {limit:,}")


def _entries(table: Any, key: str) -> list[Any]:
    """Return the values of the table `table[key]`, or an empty list if there is no such table."""
    entries = table.get(key) if isinstance(table, dict) else None
    return list(entries.values()) if isinstance(entries, dict) else []
