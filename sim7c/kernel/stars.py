"""Counts the successes that half-star symbols on the drawn cards make when they are paired.

The full game, the `route` command and the exact odds all use this code. It is written with operators only, so that
it works on plain numbers, NumPy arrays and SIMD vectors alike.

See rules F1-F3 in docs/rules.md.
"""

from typing import Any

from sim7c.compiler.jit import kernel

Count = Any


@kernel
def count_pairs(left: Count, right: Count, both: Count, single: bool) -> Count:
    """Return the number of whole stars that the half-stars on the drawn cards make (rules F1, F2).

    Args:
        left: The number of cards that show only a left half.
        right: The number of cards that show only a right half.
        both: The number of cards that show both halves.
        single: Whether a card with both halves can complete only one star, instead of pairing on each side.
    """
    matched = fewer(left, right)
    if single:
        return matched + fewer(both, left + right - 2 * matched)
    return matched + both - ((both > 0) & (left + right == 0))


@kernel
def fewer(first: Count, second: Count) -> Count:
    """Return the smaller of two counts, using only operators so that arrays and SIMD vectors work too."""
    return second + (first - second) * (first < second)
