"""Every deck that can remain from a set of cards, and the chances of going from one to another (rules D1-D4).

No card is ever held, so the discard pile is exactly what the deck lacks. Cards that the solver need not tell apart form
a "sort". A deck's index is a mixed-radix number with one digit for each sort, which counts its copies. The empty deck
is therefore the first and the full deck the last, removing a hand is a subtraction, and reversing a vector of values
swaps the deck with the discard pile.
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

DeckValues = NDArray[np.float64]
"""An array with one number, such as a chance to win, for each possible content of the deck."""

EMPTY, FULL = 0, -1


def sorts_of(cards: Mapping[Face, int], most_successes: int) -> Counter[Face]:
    """Return the number of cards of each kind, treating cards as one kind if the solver need not tell them apart.

    Cards are merged if they differ only in lucky sevens, or in successes beyond `most_successes`.
    """
    sorts: Counter[Face] = Counter()
    for face, copies in cards.items():
        plain = face.stars >= most_successes
        stars = min(face.stars, most_successes)
        sorts[Face(stars, face.left and not plain, face.right and not plain, curse=face.curse)] += copies
    return sorts


def count_draws(sorts: Mapping[Face, int]) -> int:
    """Return the number of (deck contents, cards drawn from that deck) combinations that the solver must consider.

    `sorts` gives the number of copies of each kind of card.
    """
    return prod(comb(copies + 2, 2) for copies in sorts.values())


class Decks:
    """The transition probabilities between all possible contents of the deck, for each size of draw.

    Successes are counted only up to `most_successes`.
    """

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
        # Encode each hand's size and successes as one small integer, so that one radix sort groups all the draws.
        width = most_successes + 1
        outcomes = (self.sizes * width + np.minimum(successes, most_successes)).astype(
            np.min_scalar_type((self.total + 1) * width)
        )
        source, hand, chance = self._hands(list(sorts.values()))

        # Find the chances of drawing a fatal Curse card from the discard pile. The list of decks and hands can be
        # reused for this, by reading each deck as a discard pile. `rest` is then the deck that goes with that pile.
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
        """List every possible deck with every set of cards (hand) that can be drawn from it.

        Returns three parallel arrays: the deck's index, the hand's index, and the probability of getting that hand when
        drawing that many cards. `copies` gives the number of copies of each kind of card.
        """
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
        """Return, for each number of successes, the probabilities of getting it from `count` cards without losing.

        Each value is a sparse matrix indexed by `[deck before, deck after]`.
        """
        return self._draws[min(count, self.total)]

    def deaths(self, count: int) -> DeckValues:
        """Return for each deck the chance that drawing `count` cards takes a Curse card from the discard pile."""
        chances: DeckValues = self._deaths[min(count, self.total)]
        return chances

    def discarding(self, count: int, after: DeckValues) -> DeckValues:
        """Return for each deck the expected value of `after` once `count` cards are discarded from it.

        `after` has a value for each resulting deck. A death counts as 0.
        """
        expected: DeckValues = np.zeros(self.count)
        for moves in self.outcomes(count).values():
            expected += moves @ after
        return expected

    def recovering(self, count: int, after: DeckValues) -> DeckValues:
        """Return for each deck the expected value of `after` once `count` random discarded cards return to it.

        `after` has a value for each resulting deck.
        """
        return np.where(self.total - self.sizes < count, after[FULL], self.discarding(count, after[::-1])[::-1])
