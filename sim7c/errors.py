"""The one error that bad input raises."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave is wrong. The message names the place and the cause."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, with the nearest spelling or the choices."""
    names = list(known)
    close = difflib.get_close_matches(name[:100].lower(), names, n=1)
    if close:
        hint = f' (did you mean "{close[0]}"?)'
    elif 0 < len(names) <= 12:
        hint = f" (choose from {', '.join(names)})"
    else:
        hint = ""
    return f'unknown {what} "{name[:100]}"{hint}'
