"""Dotted paths, the names of values: `cards.shore.actions.climb.cost`, with globs and list positions from 1."""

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
"""Where a value is: table keys, and list positions from 0."""

_SEGMENT = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^."']+))\s*(\.|$)""")
_BEFORE_AMOUNT = "|".join([*words_before_amount(), "mastery", "draw"])
_AMOUNT = re.compile(rf"(?:\b(?:{_BEFORE_AMOUNT}) +|(?:[+-]|give up +)(?=[0-9]+ +(?!per |or )[a-z]))([0-9]+)", re.I)
_PHRASE_LISTS = ("success", "failure", "on_reveal", "setup", "effects")
_REMEMBERED = 8192  # a study asks for the same paths in every variant


@lru_cache(maxsize=_REMEMBERED)
def dotted(keys: Keys) -> str:
    """The path that names this value and no other."""
    return ".".join(
        str(key + 1) if isinstance(key, int) else key if re.fullmatch(r"[\w -]+", key) else f'"{key}"' for key in keys
    )


def find(tree: Any, pattern: str, *, depth: int | None = None) -> list[Keys]:
    """Every value that the path or glob names, or its first `depth` segments. A quoted one, or a face, is no glob."""
    return list(_descend(tree, _segments(pattern)[:depth], ()))


def nearest(tree: Any, pattern: str) -> tuple[str, list[str]]:
    """For a path that matches nothing, return its first segment to fail and the keys that could stand there."""
    segments = _segments(pattern)
    keys: list[str] = []
    for depth in range(len(segments)):
        nodes = [value_at(tree, found) for found in _descend(tree, segments[:depth], ())]
        keys = list(dict.fromkeys(key for node in nodes if isinstance(node, dict) for key in node))
        if not any(_descend(tree, segments[: depth + 1], ())):
            return segments[depth][0], keys
    return pattern, keys


def value_at(tree: Any, keys: Keys) -> Any:
    """Return the value there, or None. A face that a deck lacks has 0 copies."""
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
    """Whether there is a value there."""
    for key in keys:
        if not (key in tree if isinstance(tree, dict) else isinstance(tree, list) and key in range(len(tree))):
            return False
        tree = tree[key]
    return True


def with_value(tree: Any, keys: Keys, value: Any) -> Any:
    """Return a copy of the tree with this value there, or with None without that key. All else is shared."""
    if not keys:
        return value
    if isinstance(tree, list):
        return [with_value(one, keys[1:], value) if index == keys[0] else one for index, one in enumerate(tree)]
    copy = {**(tree or {}), keys[0]: with_value((tree or {}).get(keys[0]), keys[1:], value)}
    return {key: one for key, one in copy.items() if one is not None or key != keys[0]}


def split(path: str) -> tuple[str, ...]:
    """Return the segments of a dotted path, as text."""
    return tuple(text for text, _ in _segments(path))


def is_within(keys: Keys, others: Container[Keys]) -> bool:
    """Return whether a path is one of the others, or names something inside one of them."""
    return any(keys[:depth] in others for depth in range(1, len(keys) + 1))


def entry_of(keys: Keys) -> Keys:
    """Return the path of the action, card, area or other named entry that the value at this path belongs to."""
    return keys[:4] if keys[2:3] == ("actions",) else keys[:2]


def amount_at(tree: Any, keys: Keys) -> int | None:
    """Return the whole number there. For an effect phrase it is the phrase's last amount: 3 in `recover 3`."""
    value = value_at(tree, keys)
    if type(value) is int:
        return value
    return amount_of(value) if isinstance(value, str) and is_phrase(keys) else None


def entries(tree: Any, keys: Keys) -> list[Keys]:
    """Return the path of each entry of a list of whole numbers. For any other value, return just its own path."""
    value = value_at(tree, keys)
    if isinstance(value, list) and all(type(one) is int for one in value):
        return [(*keys, index) for index in range(len(value))]
    return [keys]


def is_phrase(keys: Keys) -> bool:
    """Whether the path names one effect phrase."""
    return len(keys) > 1 and isinstance(keys[-1], int) and keys[-2] in _PHRASE_LISTS


def with_amount(phrase: str, amount: int) -> str:
    """Return the phrase with its last amount changed."""
    *_, last = _AMOUNT.finditer(phrase)
    return f"{phrase[: last.start(1)]}{amount}{phrase[last.end(1) :]}"


def amount_of(phrase: str) -> int | None:
    """Return the phrase's last amount, if it has one."""
    return int(amounts[-1]) if (amounts := _AMOUNT.findall(phrase)) else None


def same_but_amount(phrase: str, other: str) -> bool:
    """Whether two phrases are equal but for their last amounts."""
    amounts = amount_of(phrase), amount_of(other)
    return phrase == other or (None not in amounts and with_amount(phrase, 0) == with_amount(other, 0))


def holds_faces(keys: Keys) -> bool:
    """Return whether the path names a deck, which is a table whose keys are card faces."""
    return (len(keys) == 2 and keys[0] == "deck") or (len(keys) == 3 and keys[0] == "modes" and keys[2] == "deck")


@lru_cache(maxsize=_REMEMBERED)
def _segments(pattern: str) -> list[tuple[str, bool]]:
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
