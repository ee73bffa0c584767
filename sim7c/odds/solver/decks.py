"""Every deck that can be left of a set of cards, and the chances of going from one to another (D1-D4).

No card is ever held, so the pile is all that the deck lacks. A deck's index has a digit for each sort of card, which
counts its copies. The empty deck is then the first and the full one the last, taking a hand away is a subtraction, and
reversing a vector of values swaps the deck with the pile.
"""

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sim7c.content.language.faces import Face
from sim7c.kernel.stars import count_pairs

Values = NDArray[np.float64]
"""A number for each deck."""

EMPTY, FULL = 0, -1


def sorts_of(cards: Mapping[Face, int], most_successes: int) -> Counter[Face]:
    """Group the cards that cannot be told apart when sevens are worth nothing and only so many successes matter."""
    sorts: Counter[Face] = Counter()
    for face, copies in cards.items():
        plain = face.stars >= most_successes
        stars = min(face.stars, most_successes)
        sorts[Face(stars, face.left and not plain, face.right and not plain, curse=face.curse)] += copies
    return sorts


def count_draws(sorts: Mapping[Face, int]) -> int:
    """How many pairs there are of a deck and a hand drawn from it."""
    return prod(comb(copies + 2, 2) for copies in sorts.values())


class Decks:
    """The tables of chances. Successes are counted up to `most_successes`."""

    def __init__(self, cards: Mapping[Face, int], *, most_successes: int, single: bool) -> None:
        sorts = sorts_of(cards, most_successes)
        self.total = sorts.total()
        copies = np.indices([count + 1 for count in sorts.values()]).reshape(len(sorts), -1 if sorts else 1)
        self.sizes = copies.sum(axis=0)
        self.count = len(self.sizes)

        def tally(signs: list[int]) -> Any:
            return np.array(signs, np.int64) @ copies

        lefts, rights, boths = (
            tally([(face.left, face.right) == halves for face in sorts])
            for halves in ((True, False), (False, True), (True, True))
        )
        successes = tally([face.stars for face in sorts]) + count_pairs(lefts, rights, boths, single)
        # With the outcome of a hand as one small number, a single radix sort groups all the draws.
        width = most_successes + 1
        outcomes = (self.sizes * width + np.minimum(successes, most_successes)).astype(
            np.min_scalar_type((self.total + 1) * width)
        )
        source, hand, chance = self._hands(list(sorts.values()))

        # Past the deck, the same pairs are read as a pile and the cards taken from it.
        cursed = (tally([face.curse for face in sorts]) > 0)[hand]
        rest = self.count - 1 - source
        self._deaths = np.bincount(
            (self.sizes[rest[cursed]] + self.sizes[hand[cursed]]) * self.count + rest[cursed],
            chance[cursed],
            (self.total + 1) * self.count,
        ).reshape(-1, self.count)
        safe = ~cursed & (hand > 0)
        decks = np.concatenate([source, rest[safe]])
        left = np.concatenate([source - hand, np.full(safe.sum(), EMPTY, np.int32)])
        shown = outcomes[np.concatenate([hand, (rest + hand)[safe]])]
        chance = np.concatenate([chance, chance[safe]])

        self._draws: list[dict[int, Any]] = [{} for _ in range(self.total + 1)]
        order = np.argsort(shown, kind="stable")
        for outcome, group in enumerate(np.split(order, np.cumsum(np.bincount(shown))[:-1])):
            if len(group):
                moves = csr_array((chance[group], (decks[group], left[group])), shape=(self.count, self.count))
                self._draws[outcome // width][outcome % width] = moves

    def _hands(self, copies: list[int]) -> tuple[Any, Any, Any]:
        """List every deck with every hand of it, and that hand's chance among the hands of its size."""
        decks = hands = np.zeros(1, np.int32)
        ways = [np.ones(1)]
        for count in copies:
            held, taken = (part.astype(np.int32) for part in np.tril_indices(count + 1))
            decks = np.add.outer(decks * (count + 1), held).ravel()
            hands = np.add.outer(hands * (count + 1), taken).ravel()
            ways.append(np.array([float(comb(*pair)) for pair in zip(held.tolist(), taken.tolist(), strict=True)]))
        sizes = range(self.total + 1)
        of_its_size = np.array([[float(comb(size, taken)) for taken in sizes] for size in sizes])
        chances = reduce(np.multiply.outer, ways).ravel() / of_its_size[self.sizes[decks], self.sizes[hands]]
        return decks, hands, chances

    def outcomes(self, count: int) -> Mapping[int, Any]:
        """For each number of successes, return the chance to draw `count` cards, survive and show that many.

        Each value is a matrix by `[deck before, deck after]`.
        """
        return self._draws[min(count, self.total)]

    def deaths(self, count: int) -> Values:
        """Return the chance that a draw of `count` takes a Curse card from the pile."""
        chances: Values = self._deaths[min(count, self.total)]
        return chances

    def discarding(self, count: int, after: Values) -> Values:
        """Return for each deck the expected value of `after` once `count` cards are discarded. A death counts as 0."""
        expected: Values = np.zeros(self.count)
        for moves in self.outcomes(count).values():
            expected += moves @ after
        return expected

    def recovering(self, count: int, after: Values) -> Values:
        """Return for each deck the expected value of `after` once `count` random cards of the pile are recovered."""
        return np.where(self.total - self.sizes < count, after[FULL], self.discarding(count, after[::-1])[::-1])
