"""Formatting numbers, lists and commands for people to read. Reports and the command line both use it."""

import math
import os
import re
import shlex
from collections.abc import Sequence


def percent(rate: float, digits: int = 1) -> str:
    """Format a rate as `47.3%`. A rate that would round to 0% or 100% without being so reads `<0.1%` or `>99.9%`."""
    step = 10.0**-digits
    if 0 < rate * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 0 < (1 - rate) * 100 <= step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{rate:.{digits}%}"


def digits_for(low: float, high: float) -> int:
    """Return how many decimals of a percentage are worth showing for an interval this wide."""
    return min(max(math.ceil(-math.log10(max(high - low, 1e-7) * 100 / 4)), 1), 4)


def percent_range(low: float, high: float) -> str:
    """Format an interval of rates as `46.3–48.3%`."""
    digits = digits_for(low, high) if low < high else 1
    return f"{low * 100:.{digits}f}–{high:.{digits}%}"


def counted(count: int, noun: str) -> str:
    """Format a count with its noun: `1 player`, `1,000 games`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Sequence[str]) -> str:
    """Join parts as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def value_text(value: object) -> str:
    """Format a scenario's value as a spreadsheet's cell would hold it: `3`, `yes` or `2, 3, 4, 5`."""
    if isinstance(value, list):
        return (", " if all(type(entry) is int for entry in value) else " | ").join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def shortened(text: str, most: int) -> str:
    """Cut the text to at most this many characters, ending it with an ellipsis if it was longer."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def command_line(*arguments: object) -> str:
    """Return a command to suggest to the user, quoted so that it can be pasted into both sh and cmd.exe."""
    return " ".join(_quoted(str(argument)) for argument in arguments)


def file_argument(name: object) -> str:
    """Return a file's name for use in a command. A leading dash gets `./`, so that it is not read as an option."""
    text = str(name)
    return f"./{text}" if text.startswith("-") else text


def _quoted(argument: str) -> str:
    """Quote one argument of a command, if it needs quoting.

    We use double quotes, because cmd.exe knows no others. If sh would expand something inside them, the argument is
    quoted for sh alone, except on Windows.
    """
    if re.fullmatch(r"[\w@+=:,./-]+", argument):
        return argument
    if os.name != "nt" and re.search(r"[$`!]|\\\\", argument):
        return shlex.quote(argument)
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '\\"')
    return f'"{escaped}"'


def without_control_codes(text: object) -> str:
    r"""Return the text with each terminal control code spelt out, as in `\x1b`. Tabs and line breaks stay."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", str(text))
