"""Parsing and checking a caller's arguments: whole numbers, player counts and lists of names."""

import os
import re
from collections.abc import Iterable
from numbers import Integral

from sim7c import limits
from sim7c.errors import InputError

PlayerCounts = int | str | Iterable[int]
Names = str | Iterable[str]


def whole_number(option: str, value: object, low: int, high: int) -> int:
    """Return the value as an int. Raises InputError unless it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{option}: must be a whole number from {low:,} to {high:,}, not {value!r:.40}")
    return int(value)


def checked_seed(seed: int) -> int:
    """Return the seed. Raises InputError if it is out of range."""
    return whole_number("seed", seed, 0, limits.SEED)


def player_counts(players: PlayerCounts) -> list[int]:
    """Parse player counts such as `2`, `"1-4"`, `"1,3"` or `[1, 3]`, dropping repeats. Only the syntax is checked."""
    parts = players if isinstance(players, Iterable) and not isinstance(players, str) else str(players).split(",")
    counts: list[int] = []
    for part in map(str, parts):
        match = re.fullmatch(r"\s*([0-9]{1,2})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,2})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise InputError(f'players: cannot read "{part[:40]}" (write 2, 1-4 or 1,3)')
        counts += span
    if not counts:
        raise InputError("players: none is given")
    return list(dict.fromkeys(counts))


def names(option: str, given: Names) -> list[str]:
    """Parse a list of names, or a comma-separated text such as `"normal,easy+prodigy"`, dropping repeats."""
    texts = [given] if isinstance(given, str | os.PathLike) else given
    found = [name.strip() for text in texts for name in str(text).split(",")]
    if not found or not all(found):
        raise InputError(f"{option}: a name is missing")
    return list(dict.fromkeys(found))


def texts(given: str | Iterable[str]) -> list[str]:
    """Return one string, or several, as a list."""
    return [given] if isinstance(given, str) else list(given)
