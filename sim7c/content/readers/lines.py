"""Finding the line of a TOML file on which a key is set.

TOML parsers do not report line numbers for keys, so we parse the file one statement at a time.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sim7c.content.paths import Keys

_MAX_CHARACTERS = 200_000  # In a file with more characters than this, we do not look for line numbers.
# A line inside a multi-line TOML value can look like the start of a new statement. When we search for the end of a
# statement, we give up after this many such lines.
_MAX_FALSE_STARTS = 8
_STATEMENT = re.compile(r"""^[ \t]*(?:\[|[\w"'][^=\n]*=)""", re.MULTILINE)


def line_of(text: str, keys: Keys) -> int | None:
    """Return the number of the line that sets the value at this path, or else the nearest table that contains it.

    The result is None if neither is found, or if the text is too long to search.
    """
    lines = _lines(text) if len(text) <= _MAX_CHARACTERS else {}
    return next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), None)


@lru_cache(maxsize=8)
def _lines(text: str) -> dict[Keys, int]:
    """Map the path of each table and value in a TOML text to the number of the first line that mentions it."""
    starts = [match.start() for match in _STATEMENT.finditer(text)] + [len(text)]
    lines: dict[Keys, int] = {}
    table: Keys = ()
    line, done = 1, 0
    for place, start in enumerate(starts[:-1]):
        for end in starts[place + 1 : place + 1 + _MAX_FALSE_STARTS] if start >= done else ():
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
    """Yield `keys`, which is the path of `value`, and then the path of everything nested in its tables."""
    yield keys
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from _paths(inner, (*keys, key))
