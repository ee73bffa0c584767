"""Changes that can only help a party, or only hurt it. A result that goes the other way is the agent's error."""

from collections.abc import Iterator
from typing import Any

from sim7c.runner import CellSpec

_IN_AN_ACTION = {"cost": -1, "need": -1}  # the sign of a change that helps
_ELSEWHERE = dict.fromkeys(("durability", "skill_hand", "bonus_hand", "items", "item_size"), 1)


def certain_direction(before: CellSpec, after: CellSpec) -> int:
    """Return 1 if `after` leaves a party every option of `before` and gives it more, -1 for the reverse, or else 0."""
    if before[1:] != after[1:] or before.scenario.curses != after.scenario.curses:
        return 0
    signs = set(_signs(before.scenario.content.model_dump(), after.scenario.content.model_dump()))
    return signs.pop() if len(signs) == 1 else 0


def _signs(before: Any, after: Any, helps: int = 0) -> Iterator[int]:
    """Yield for each value that differs whether the change helps (1), hurts (-1) or may do either (0)."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        # A locked action draws exactly its cost, so a lower one also takes successes away.
        known = _IN_AN_ACTION | {"cost": 0} if before.get("locked") else _IN_AN_ACTION
        for key in before:
            yield from _signs(before[key], after[key], (known if "locked" in before else _ELSEWHERE).get(key, 0))
    elif helps and (isinstance(before, list) or isinstance(after, list)):
        length = len(before if isinstance(before, list) else after)
        sides = (side if isinstance(side, list) else [side] * length for side in (before, after))
        for old, new in zip(*sides, strict=False):
            yield from _signs(old, new, helps)
    elif helps and isinstance(before, int) and isinstance(after, int):
        yield helps if after > before else -helps
    else:
        yield 0
