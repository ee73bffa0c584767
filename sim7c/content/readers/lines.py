"""Finding the line of a TOML file on which a key stands. No parser tells it, so ever longer parts are parsed."""

import re
import tomllib
from bisect import bisect_left
from functools import lru_cache
from typing import Any

from sim7c.content import paths
from sim7c.content.paths import Keys

_LONGEST = 60_000  # characters; the lines of a longer file are not looked for
_MOST_SKIPPED = 20  # lines that only look like the start of a statement
_STATEMENT = re.compile(r"""^[ \t]*(?:\[|[\w"'][^=\n]*=)""", re.MULTILINE)


def line_of(text: str, keys: Keys) -> int | None:
    """Return the number of the line where a value starts, or else the nearest table above it; None if not known."""
    if len(text) > _LONGEST:
        return None
    starts = [match.start() for match in _STATEMENT.finditer(text)] + [len(text)]

    def before(place: int) -> dict[str, Any]:
        parts = (_parsed(text[:end]) for end in starts[place : place + _MOST_SKIPPED])
        return next((part for part in parts if part is not None), {})

    whole = before(len(starts) - 1)
    depth = next((depth for depth in range(len(keys), 0, -1) if paths.has(whole, keys[:depth])), 0)
    if not depth:
        return None
    after = bisect_left(range(len(starts)), True, key=lambda place: paths.has(before(place), keys[:depth]))
    return text.count("\n", 0, starts[max(after - 1, 0)]) + 1


@lru_cache(maxsize=64)
def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None
