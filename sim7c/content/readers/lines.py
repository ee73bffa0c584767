"""Finding the line of a TOML file on which a key stands. No parser tells it, so each statement is parsed by itself."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sim7c.content.paths import Keys

_LONGEST = 200_000  # characters; the lines of a longer file are not looked for
_MOST_SKIPPED = 8  # lines within a statement that only look like the start of one
_STATEMENT = re.compile(r"""^[ \t]*(?:\[|[\w"'][^=\n]*=)""", re.MULTILINE)


def line_of(text: str, keys: Keys) -> int | None:
    """Return the number of the line where a value starts, or else the nearest table above it; None if not known."""
    lines = _lines(text) if len(text) <= _LONGEST else {}
    return next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), None)


@lru_cache(maxsize=8)
def _lines(text: str) -> dict[Keys, int]:
    starts = [match.start() for match in _STATEMENT.finditer(text)] + [len(text)]
    lines: dict[Keys, int] = {}
    table: Keys = ()
    line, done = 1, 0
    for place, start in enumerate(starts[:-1]):
        for end in starts[place + 1 : place + 1 + _MOST_SKIPPED] if start >= done else ():
            with suppress(tomllib.TOMLDecodeError):
                is_header = text[start:end].lstrip().startswith("[")
                found = list(_paths(tomllib.loads(text[start:end]), () if is_header else table))
                table, line = found[-1] if is_header else table, line + text.count("\n", done, start)
                for keys in found:
                    lines.setdefault(keys, line)
                line, done = line + text.count("\n", start, end), end
                break
    return lines


def _paths(value: Any, keys: Keys) -> Iterator[Keys]:
    yield keys
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from _paths(inner, (*keys, key))
