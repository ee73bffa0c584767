"""F1-F3: how many successes revealed cards show. Whole games, route lanes and the exact odds all count with this."""

from sim7c.kernel.jit import kernel


@kernel
def count_pairs(left: int, right: int, both: int, single: bool) -> int:
    """F1, F2: the whole stars that half-stars make. `both` counts the cards with both halves."""
    matched = min(left, right)
    if single:
        return matched + min(both, left + right - 2 * matched)
    return matched + both - min(both, int(left + right == 0))
