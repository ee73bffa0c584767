"""Which edits can only help a party or only hurt it, and whether a measured difference contradicts that."""

from collections.abc import Iterator
from typing import Any

from sim7c.runner import CellSpec, Variant
from sim7c.stats import Estimate

# For each key of the content: 1 if raising its value can only help a party, and -1 if it can only hurt.
_KEYS_OF_ACTIONS = {"cost": -1, "need": -1}
_OTHER_KEYS = dict.fromkeys(("durability", "skill_hand", "bonus_hand", "items", "item_size"), 1)


def is_agent_error(variant: Variant, baseline: Variant, difference: Estimate) -> bool:
    """Return whether an edit that can only help significantly lowered the result, or one that can only hurt raised it.

    That shows that the agent played badly, and not that the edit has this effect.
    """
    sign = difference.significant_sign
    return sign != 0 and certain_direction(baseline.edited_cell, variant.edited_cell) == -sign


def certain_direction(before: CellSpec, after: CellSpec) -> int:
    """Return 1 if the changes from `before` to `after` can only help a party, -1 if they can only hurt, or else 0."""
    signs = set(_signs(before.scenario.content.model_dump(), after.scenario.content.model_dump()))
    same_game = before[1:] == after[1:] and before.scenario.curses == after.scenario.curses
    return signs.pop() if same_game and len(signs) == 1 else 0


def _signs(before: Any, after: Any, raising: int = 0) -> Iterator[int]:
    """For each value that differs between two trees of content, yield 1 if the change helps, -1 if it hurts, or else 0.

    `raising` is what to yield for a number that is higher in `after`.
    """
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        # A locked action draws exactly its cost, so a lower cost also means fewer successes.
        of_action = _KEYS_OF_ACTIONS | {"cost": 0} if before.get("locked") else _KEYS_OF_ACTIONS
        for key in before:
            yield from _signs(before[key], after[key], (of_action if "locked" in before else _OTHER_KEYS).get(key, 0))
    elif raising and (isinstance(before, list) or isinstance(after, list)):
        length = len(before if isinstance(before, list) else after)
        sides = (side if isinstance(side, list) else [side] * length for side in (before, after))
        for old, new in zip(*sides, strict=False):
            yield from _signs(old, new, raising)
    elif raising and isinstance(before, int) and isinstance(after, int):
        yield raising if after > before else -raising
    else:
        yield 0
