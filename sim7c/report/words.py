"""Figures as people say them."""

import math
from collections.abc import Sequence


def percent(rate: float, digits: int = 1) -> str:
    """`47.3%`. A rate that is not quite 0 or 1 never reads as if it were."""
    step = 10.0**-digits
    if 0 < rate * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 0 < (1 - rate) * 100 <= step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{rate:.{digits}%}"


def digits_for(low: float, high: float) -> int:
    """The decimals of a percentage that an interval this wide makes worth showing."""
    return min(max(math.ceil(-math.log10(max(high - low, 1e-7) * 100 / 4)), 1), 4)


def percent_range(low: float, high: float) -> str:
    """`46.3–48.3%`."""
    digits = digits_for(low, high)
    return f"{low * 100:.{digits}f}–{high:.{digits}%}"


def counted(count: int, noun: str) -> str:
    """`1 player`, `1,000 games`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def shortened(text: str, most: int) -> str:
    """The text, cut to this many characters."""
    return text if len(text) <= most else f"{text[: most - 1]}…"
