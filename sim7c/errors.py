"""The exceptions that the public API raises."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A file, option or argument from the user is not valid. The message names the place and the cause."""


class Cancelled(Exception):
    """The call stopped because its `cancel` event was set. Repeat it with `resume=True` to continue its work."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return a message such as `unknown key "cots" (did you mean "cost"?)`.

    Args:
        what: The kind of thing that was named, such as "key" or "card".
        name: The name that was not found.
        known: The valid names. The message suggests the closest one, or lists them all if there are few.
    """
    names = list(known)
    close = difflib.get_close_matches(name[:100].lower(), names, n=1)
    if close:
        hint = f' (did you mean "{close[0]}"?)'
    elif 0 < len(names) <= 12:
        hint = f" (choose from {', '.join(names)})"
    else:
        hint = ""
    return f'unknown {what} "{name[:100]}"{hint}'
