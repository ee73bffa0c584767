"""The exceptions that the public API raises."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave is wrong. The message names the place and the cause."""


class Cancelled(Exception):
    """The call's `cancel` event was set. The same call with `resume=True` goes on from where it stopped."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return a message that `name` is not a known `what`, with the nearest spelling or the valid names."""
    names = list(known)
    close = difflib.get_close_matches(name[:100].lower(), names, n=1)
    if close:
        hint = f' (did you mean "{close[0]}"?)'
    elif 0 < len(names) <= 12:
        hint = f" (choose from {', '.join(names)})"
    else:
        hint = ""
    return f'unknown {what} "{name[:100]}"{hint}'
