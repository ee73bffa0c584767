"""A walk of equal steps that need no success, and its exact win rate under a strain. Nothing of sim7c is used for that.

Only the numbers of Curse cards and of other cards matter, so a deck is that pair.
"""

from collections import defaultdict
from functools import cache
from math import comb
from typing import NamedTuple

from tests.support.scenarios import scenario

MEAL = "cards.shore.actions.climb.success.3"
_CURSES = 3  # with the curse's own


class Walk(NamedTuple):
    steps: int
    cost: int
    meal: int = 0
    cards: int = 20  # beside the Curse cards

    def scenario(self, **rules):
        effects = ["count step", f"if step >= {self.steps}: lift walk", f"recover {self.meal}"]
        climb = {"cost": self.cost, "locked": True, "success": effects}
        return scenario(
            rules={"skill_hand": 0, "saving": False, **rules},
            deck={"common": {"*": self.cards, "curse": _CURSES - 1}},
            curses={"walk": {"start": "010", "route": ["shore.climb"]}},
            cards={"shore": {"number": "010", "kind": "terrain", "actions": {"climb": climb}}},
        )

    def rate(self, strain):
        return _rate(self, strain)

    def margin(self):
        """Where the line through the win rates at whole strains crosses a half."""
        low, high = -90, 1000
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.rate(middle) > 0.5 else (low, middle)
        return low + (self.rate(low) - 0.5) / (self.rate(low) - self.rate(high))


def _picks(cards, curses, count):
    """Each way to take `count` of these, or all: (chance, other cards taken, Curse cards taken)."""
    count = min(count, cards + curses)
    for taken in range(max(count - cards, 0), min(count, curses) + 1):
        yield comb(curses, taken) * comb(cards, count - taken) / comb(cards + curses, count), count - taken, taken


@cache
def _rate(walk, strain):
    def spend(decks, count):
        after = defaultdict(float)
        for (cards, curses), weight in decks.items():
            in_pile, from_pile = (walk.cards - cards, _CURSES - curses), max(count - cards - curses, 0)
            safe = sum(chance for chance, _, cursed in _picks(*in_pile, from_pile) if not cursed)
            for chance, others, cursed in _picks(cards, curses, count):
                after[cards - others, curses - cursed] += weight * chance * safe
        return after

    def recover(decks, count):
        after = defaultdict(float)
        for (cards, curses), weight in decks.items():
            for chance, others, cursed in _picks(walk.cards - cards, _CURSES - curses, count):
                after[cards + others, curses + cursed] += weight * chance
        return after

    decks, paid = spend({(walk.cards, _CURSES): 1.0}, walk.cost), 0
    for step in range(1, walk.steps):
        due = step * walk.cost * abs(strain) // 100 - paid
        decks, paid = (recover if strain < 0 else spend)(recover(decks, walk.meal), due), paid + due
        decks = spend(decks, walk.cost)
    return sum(decks.values())
