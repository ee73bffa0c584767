"""Dotted paths such as `cards.shore.actions.climb.cost`, which name the values of a scenario.

A path may contain globs, and it counts the entries of a list from 1.
"""

import re
from collections.abc import Container, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from sim7c import limits
from sim7c.content.language.faces import parse_face
from sim7c.content.language.verbs import words_before_amount
from sim7c.errors import InputError

Keys = tuple[str | int, ...]
"""The path of a value as a tuple of table keys and list indexes. Unlike a dotted path, it counts from 0."""

_SEGMENT = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^."']+))\s*(\.|$)""")
_BEFORE_AMOUNT = "|".join([*words_before_amount(), "mastery", "draw"])
_AMOUNT = re.compile(rf"(?:\b(?:{_BEFORE_AMOUNT}) +|(?:[+-]|give up +)(?=[0-9]+ +(?!per |or )[a-z]))([0-9]+)", re.I)
# Any number in a phrase that is not a card number: an amount, a threshold, a change to a counter, or a price.
_NUMBER = re.compile(
    rf"(?:\b(?:{_BEFORE_AMOUNT}|discarding|(?:count|spend) +\S+) +|[<>=≥≤] *"
    r"|(?:(?<!\w)[+−-]|give up +)(?=[0-9]+ +(?!per |or )[a-z]))([0-9]+)(?![\w-])",
    re.I,
)
_PHRASE_LISTS = ("success", "failure", "on_reveal", "setup", "effects", "requires")
# The number of parsed paths to cache. A study uses the same paths in every version of the game that it plays.
_CACHE_SIZE = 8192


@lru_cache(maxsize=_CACHE_SIZE)
def dotted(keys: Keys) -> str:
    """Return the dotted path for a tuple of keys, with quotes around any key that could be misread."""
    return ".".join(
        str(key + 1) if isinstance(key, int) else key if re.fullmatch(r"[\w -]+", key) else f'"{key}"' for key in keys
    )


def find(tree: Any, pattern: str, *, depth: int | None = None) -> list[Keys]:
    """Return the keys of every value in the tree that a path or glob matches.

    A segment is matched literally if it is quoted or if it is a card face in a deck. If `depth` is given, only that
    many leading segments are matched.
    """
    return list(_descend(tree, _segments(pattern)[:depth], ()))


def nearest(tree: Any, pattern: str) -> tuple[str, list[str]]:
    """For a path that matches nothing, return the first segment that fails and the keys that exist at that level."""
    segments = _segments(pattern)
    keys: list[str] = []
    for depth in range(len(segments)):
        nodes = [value_at(tree, found) for found in _descend(tree, segments[:depth], ())]
        keys = list(dict.fromkeys(key for node in nodes if isinstance(node, dict) for key in node))
        if not any(_descend(tree, segments[: depth + 1], ())):
            return segments[depth][0], keys
    return pattern, keys


def value_at(tree: Any, keys: Keys) -> Any:
    """Return the value at this path in the tree, or None if there is none. A face that a deck lacks gives 0."""
    for depth, key in enumerate(keys):
        if (isinstance(tree, dict) and key in tree) or (
            isinstance(tree, list) and isinstance(key, int) and key < len(tree)
        ):
            tree = tree[key]  # type: ignore[index]
        elif isinstance(tree, dict) and holds_faces(keys[:depth]):
            tree = 0
        else:
            return None
    return tree


def has(tree: Any, keys: Keys) -> bool:
    """Return whether the tree has a value at this path."""
    for key in keys:
        if not (key in tree if isinstance(tree, dict) else isinstance(tree, list) and key in range(len(tree))):
            return False
        tree = tree[key]
    return True


def with_value(tree: Any, keys: Keys, value: Any) -> Any:
    """Return a copy of the tree in which this path has the given value. A value of None deletes the key.

    Only the tables and lists along the path are copied. Everything else is shared with the original.
    """
    if not keys:
        return value
    if isinstance(tree, list):
        return [with_value(child, keys[1:], value) if index == keys[0] else child for index, child in enumerate(tree)]
    copy = {**(tree or {}), keys[0]: with_value((tree or {}).get(keys[0]), keys[1:], value)}
    return {key: child for key, child in copy.items() if child is not None or key != keys[0]}


def split(path: str) -> tuple[str, ...]:
    """Split a dotted path into its segments, without their quotes."""
    return tuple(text for text, _ in _segments(path))


def is_within(keys: Keys, others: Container[Keys]) -> bool:
    """Return whether a path is one of the others, or names something inside one of them."""
    return any(keys[:depth] in others for depth in range(1, len(keys) + 1))


def entry_of(keys: Keys) -> Keys:
    """Return the path of the action, card, area or other named entry that the value at this path belongs to."""
    return keys[:4] if keys[2:3] == ("actions",) else keys[:2]


def amount_at(tree: Any, keys: Keys) -> int | None:
    """Return the whole number at this path, or None. For an effect such as `recover 3`, return its last amount."""
    value = value_at(tree, keys)
    if type(value) is int:
        return value
    return amount_of(value) if isinstance(value, str) and is_phrase(keys) else None


def number_at(tree: Any, keys: Keys) -> int | None:
    """Return the whole number at this path, or None. For an effect or a condition, return its last number.

    Unlike `amount_at`, this also finds thresholds and changes to counters, as in `tide >= 46` and `count tide 2`.
    """
    value = value_at(tree, keys)
    if isinstance(value, str) and is_phrase(keys):
        return int(found[1]) if (found := last_number(value)) else None
    return value if type(value) is int else None


def last_number(phrase: str) -> re.Match[str] | None:
    """Find the last number of a phrase, leaving out card numbers. The match's first group is the number's digits."""
    return [None, *_NUMBER.finditer(phrase)][-1]


def with_number(phrase: str, number: int) -> str:
    """Return a phrase with its last number replaced by this one. A phrase with no number is returned as it is."""
    last = last_number(phrase)
    return f"{phrase[: last.start(1)]}{number}{phrase[last.end(1) :]}" if last else phrase


def entries(tree: Any, keys: Keys) -> list[Keys]:
    """If this path names a list of whole numbers, return the path of each entry. Otherwise return the path itself."""
    value = value_at(tree, keys)
    if isinstance(value, list) and all(type(entry) is int for entry in value):
        return [(*keys, index) for index in range(len(value))]
    return [keys]


def is_phrase(keys: Keys) -> bool:
    """Return whether the path names one entry of a list of effects or conditions."""
    return len(keys) > 1 and isinstance(keys[-1], int) and keys[-2] in _PHRASE_LISTS


def with_amount(phrase: str, amount: int) -> str:
    """Return an effect phrase, such as `recover 3`, with its last amount replaced by this one."""
    *_, last = _AMOUNT.finditer(phrase)
    return f"{phrase[: last.start(1)]}{amount}{phrase[last.end(1) :]}"


def amount_of(phrase: str) -> int | None:
    """Return the last amount in an effect phrase, such as 3 for `recover 3`, or None if it has no amount."""
    return int(amounts[-1]) if (amounts := _AMOUNT.findall(phrase)) else None


def same_but_amount(phrase: str, other: str) -> bool:
    """Return whether two effect phrases are the same, apart from their last amounts."""
    amounts = amount_of(phrase), amount_of(other)
    return phrase == other or (None not in amounts and with_amount(phrase, 0) == with_amount(other, 0))


def holds_faces(keys: Keys) -> bool:
    """Return whether the path names a deck, which is a table whose keys are card faces."""
    return (len(keys) == 2 and keys[0] == "deck") or (len(keys) == 3 and keys[0] == "modes" and keys[2] == "deck")


@lru_cache(maxsize=_CACHE_SIZE)
def _segments(pattern: str) -> list[tuple[str, bool]]:
    """Parse a dotted path into pairs of a segment's text and whether it was quoted."""
    segments: list[tuple[str, bool]] = []
    position, more = 0, True
    while more:
        match = _SEGMENT.match(pattern, position)
        if len(segments) > limits.KEY_DEPTH:
            raise InputError(f'"{pattern[:200]}" has more parts than the limit of {limits.KEY_DEPTH}')
        if not match:
            raise InputError(f'"{pattern[:200]}" is not a dotted path such as cards.shore.actions.climb.cost')
        quoted = match[3] is None
        segments.append((match[1] or match[2] or "" if quoted else match[3].strip(), quoted))
        position, more = match.end(), bool(match[4])
    return segments


def _descend(node: Any, segments: list[tuple[str, bool]], keys: Keys) -> Iterator[Keys]:
    """Yield the path of each value below `node` that the remaining segments match. `keys` is the path of `node`."""
    if not segments:
        yield keys
        return
    (text, quoted), rest = segments[0], segments[1:]
    if isinstance(node, dict) and holds_faces(keys):
        if not rest:
            yield (*keys, str(parse_face(text)))
    elif isinstance(node, dict):
        literal = quoted or text in node or not any(sign in text for sign in "*?[")
        for key in ([text] if text in node else []) if literal else [key for key in node if fnmatchcase(key, text)]:
            yield from _descend(node[key], rest, (*keys, key))
    elif isinstance(node, list):
        for index, child in enumerate(node):
            if fnmatchcase(str(index + 1), text):
                yield from _descend(child, rest, (*keys, index))
