"""F1-F3: how many successes revealed cards show. Whole games, route lanes and the exact odds all count with this.

It is written with operators alone, so it takes numbers, NumPy arrays and SIMD vectors alike.
"""

from typing import Any

from sim7c.compiler.jit import kernel

Count = Any


@kernel
def count_pairs(left: Count, right: Count, both: Count, single: bool) -> Count:
    """F1, F2: the whole stars that half-stars make. `both` counts the cards with both halves."""
    matched = fewer(left, right)
    if single:
        return matched + fewer(both, left + right - 2 * matched)
    return matched + both - ((both > 0) & (left + right == 0))


@kernel
def fewer(one: Count, other: Count) -> Count:
    """The smaller of two counts."""
    return other + (one - other) * (one < other)
