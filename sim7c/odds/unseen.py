"""Which decks are still possible after cards have moved between the deck and the discard pile unseen (rule D4).

Cards that were last seen at the same time are equally likely to be in the deck, so they form a group. A hypothesis says
which faces each group has, and how many of its cards are in the deck, but not which ones. A meal starts a new group
from the cards that are known to be in the pile. A drawn card is evidence: each hypothesis is split by the group that
the card may have come from, and weighted by the chance of that draw (Bayes' rule).

All the hypotheses are kept while there are few, and the result is then exact. Otherwise a fixed number of them is
sampled, which makes this a Rao-Blackwellised particle filter. The samples are seeded, so every answer repeats.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import comb
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.content.language.faces import Face

Counts = NDArray[np.int8]
Weights = NDArray[np.float64]

# The first two groups hold the cards that are certainly in the deck, and those that are certainly in the pile.
DECK, PILE, FIRST_MIXED = range(3)
# A group's columns are its number of cards, how many of them are in the deck, and then the copies of each face.
SIZE, IN_DECK, FIRST_FACE = range(3)

_MAX_GROUPS = 8
_MAX_HYPOTHESES = 16_384
_THRESHOLD_ROUNDS = 4
# The binomial coefficients by [n, k]. The columns past the largest n hold zeros, which a negative k also selects.
_BINOMIALS = np.array([[comb(n, k) for k in range(2 * limits.DECK + 2)] for n in range(limits.DECK + 1)], float)
# Random odd numbers, one for each eight bytes of the largest possible hypothesis.
_HASH_MULTIPLIERS = np.random.PCG64(0).random_raw(128) | np.uint64(1)


@dataclass(frozen=True, eq=False)
class PossibleDecks:
    """A probability distribution over the ways in which known cards may be split between the deck and the pile.

    Attributes:
        faces: The card faces, in the order of their columns.
        groups: The counts of cards, indexed by [hypothesis, group, column].
        weights: The probability of each hypothesis.
        exact: Whether these are all the hypotheses, and not a sample of them.
        seed: The seed for the next time that hypotheses are sampled.
        capacity: The largest number of hypotheses to keep.
    """

    faces: tuple[Face, ...]
    groups: Counts
    weights: Weights
    exact: bool = True
    seed: int = 0
    capacity: int = _MAX_HYPOTHESES

    @classmethod
    def known(cls, deck: Mapping[Face, int], pile: Mapping[Face, int]) -> Self:
        """Return the distribution in which this deck and this discard pile are certain."""
        faces, in_deck = tuple(sorted({*deck, *pile})), sum(deck.values())
        groups = [
            [in_deck, in_deck, *(deck.get(face, 0) for face in faces)],
            [sum(pile.values()), 0, *(pile.get(face, 0) for face in faces)],
        ]
        return cls(faces, np.array([groups], np.int8), np.ones(1))

    @property
    def deck_size(self) -> int:
        """The number of cards in the deck, which the players always know."""
        return int(self.groups[0, :, IN_DECK].sum())

    @property
    def pile_size(self) -> int:
        """The number of cards in the discard pile."""
        return int(self.groups[0, :, SIZE].sum()) - self.deck_size

    @property
    def cards(self) -> Counter[Face]:
        """The cards of the deck and the discard pile together."""
        return self._counter(self.groups[0, :, FIRST_FACE:].sum(axis=0))

    def average_deck(self) -> dict[Face, float]:
        """Return the expected number of copies of each face in the deck."""
        shares = self.groups[..., IN_DECK] / np.maximum(self.groups[..., SIZE], 1) * self.weights[:, None]
        copies = np.einsum("hg,hgf->f", shares, self.groups[..., FIRST_FACE:])
        return dict(zip(self.faces, copies.round(9).tolist(), strict=True))

    def with_card(self, face: Face, zone: int) -> Self:
        """Return the distribution after a card with this face is put into `zone`, which is `DECK` or `PILE`."""
        faces = self.faces if face in self.faces else (*self.faces, face)
        groups = self.groups.copy() if faces is self.faces else np.pad(self.groups, ((0, 0), (0, 0), (0, 1)))
        groups[:, zone, SIZE] += 1
        groups[:, zone, IN_DECK] += zone == DECK
        groups[:, zone, FIRST_FACE + faces.index(face)] += 1
        return replace(self, faces=faces, groups=groups)

    def without_card(self, face: Face, zone: int) -> Self | None:
        """Return the distribution after a card with this face is taken from `zone`, or None if none can be there.

        A card from the deck is a random one, so its face is evidence. A card from the pile is one that is known to be
        there, such as a card that was just drawn, if there is such a card.
        """
        if face not in self.faces:
            return None
        column = FIRST_FACE + self.faces.index(face)
        sizes, in_deck, copies = (self.groups[..., index] for index in (SIZE, IN_DECK, column))
        if zone == PILE and copies[:, PILE].all():
            after, group = replace(self, groups=self.groups.copy()), np.full(len(self.groups), PILE)
        else:
            chances = (in_deck if zone == DECK else sizes - in_deck) / np.maximum(sizes, 1) * copies
            if not chances.any():
                return None
            after, group = self._split(chances)
        for index in (SIZE, column, IN_DECK) if zone == DECK else (SIZE, column):
            after._add(group, index, -1)
        return after._merged()

    def with_deck_size(self, size: int) -> Self:
        """Return the distribution after random cards have moved unseen, one way, until the deck has `size` cards."""
        change = size - self.deck_size
        if size == 0 or change >= self.pile_size:
            certain = self.known(self.cards, {}) if size else self.known({}, self.cards)
            return replace(certain, seed=self.seed, capacity=self.capacity)
        if not change:
            return self
        after = self._with_new_group(PILE if change > 0 else DECK)
        for group in range(FIRST_MIXED, after.groups.shape[1]):
            # How many of the cards that have yet to move come from this group follows a hypergeometric distribution.
            in_deck = after.groups[:, FIRST_MIXED:, IN_DECK]
            movable = after.groups[:, FIRST_MIXED:, SIZE] - in_deck if change > 0 else in_deck
            here, later = movable[:, group - FIRST_MIXED], np.einsum("hg->h", movable[:, group - FIRST_MIXED + 1 :])
            to_move = np.abs(size - np.einsum("hg->h", after.groups[..., IN_DECK]))
            counts = np.arange(min(here.max(), to_move.max()) + 1)
            ways = _BINOMIALS[here, : len(counts)] * _BINOMIALS[later[:, None], to_move[:, None] - counts]
            after, moved = after._split(ways / _BINOMIALS[here + later, to_move][:, None])
            after.groups[:, group, IN_DECK] += moved if change > 0 else -moved
        return after._merged()

    def listed(self, most: int) -> list[tuple[float, Counter[Face]]] | None:
        """Return every possible deck with its exact probability, or None if there are more than `most` of them."""
        if not self.exact:
            return None
        resolved = replace(self, capacity=8 * most)
        while resolved.groups.shape[1] > FIRST_MIXED:
            while resolved.groups[:, FIRST_MIXED, SIZE].any():
                resolved = resolved._with_one_card_placed(FIRST_MIXED)._merged()
                if not resolved.exact:
                    return None
            resolved = replace(resolved, groups=np.delete(resolved.groups, FIRST_MIXED, axis=1))
        if len(resolved.weights) > most:
            return None
        decks = map(self._counter, resolved.groups[:, DECK, FIRST_FACE:])
        return list(zip(resolved.weights.tolist(), decks, strict=True))

    def _counter(self, copies: NDArray[np.integer]) -> Counter[Face]:
        return +Counter(dict(zip(self.faces, copies.tolist(), strict=True)))

    def _with_new_group(self, zone: int) -> Self:
        """Move the cards that are certainly in `zone` to a group of their own, from which some can then move unseen.

        If there are too many groups, the smallest is first dissolved by deciding where each of its cards is.
        """
        after = self._simplified()
        if not after.groups[:, zone, SIZE].any():
            return after
        sizes = np.einsum("h,hg", after.weights, after.groups[:, FIRST_MIXED:, SIZE])
        if self.groups.shape[1] == _MAX_GROUPS or not sizes.all():
            free = FIRST_MIXED + int(sizes.argmin())
            while after.groups[:, free, SIZE].any():
                after = after._with_one_card_placed(free)
            after = after._merged()
            groups = after.groups.copy()
        else:
            free, groups = self.groups.shape[1], np.pad(after.groups, ((0, 0), (0, 1), (0, 0)))
        groups[:, free] = groups[:, zone]
        groups[:, zone] = 0
        return replace(after, groups=groups)

    def _simplified(self) -> Self:
        """Return the same distribution, with each group that is wholly in the deck or the pile recorded as certain."""
        groups = self.groups.copy()
        for group in groups[:, FIRST_MIXED:].swapaxes(0, 1):
            for zone, is_whole in ((PILE, group[:, IN_DECK] == 0), (DECK, group[:, IN_DECK] == group[:, SIZE])):
                rows = np.flatnonzero(is_whole & (group[:, SIZE] > 0))
                groups[rows, zone] += group[rows]
                group[rows] = 0
        return replace(self, groups=groups)

    def _with_one_card_placed(self, group: int) -> Self:
        """Split each hypothesis by whether the first card of a group is in the deck, and record that card's place."""
        in_deck = self.groups[:, group, IN_DECK] / np.maximum(self.groups[:, group, SIZE], 1)
        after, zones = self._split(np.column_stack([in_deck, 1 - in_deck]))
        rows = np.flatnonzero(after.groups[:, group, SIZE])
        zones, columns = zones[rows], FIRST_FACE + (after.groups[rows, group, FIRST_FACE:] > 0).argmax(axis=1)
        for target, change in ((group, -1), (zones, 1)):
            after.groups[rows, target, SIZE] += change
            after.groups[rows, target, columns] += change
            after.groups[rows, target, IN_DECK] += change * (zones == DECK)
        return after

    def _split(self, chances: NDArray[np.number]) -> tuple[Self, NDArray[np.intp]]:
        """Split each hypothesis into cases, whose relative probabilities are `chances[hypothesis, case]`.

        Returns a new distribution, whose counts the caller may change, and the case that each of its hypotheses stands
        for. If there would be too many hypotheses, a weighted sample of them is kept.
        """
        weights: Weights = np.multiply(chances, self.weights[:, None]).ravel()
        chosen = np.flatnonzero(weights)
        weights, exact = weights[chosen], self.exact and len(chosen) <= self.capacity
        if len(chosen) > self.capacity:
            kept, weights = _thinned(weights, self.capacity, self.seed)
            chosen = chosen[kept]
        parents, cases = np.divmod(chosen, chances.shape[1])
        groups = self.groups.take(parents, axis=0)
        return replace(self, groups=groups, weights=weights / weights.sum(), exact=exact, seed=self.seed + 1), cases

    def _add(self, group: NDArray[np.intp], column: int, change: int) -> None:
        """Add `change` to one column of one group of each hypothesis, in place. `group` has an entry for each."""
        hypotheses, groups, columns = self.groups.shape
        self.groups.reshape(-1)[(np.arange(hypotheses) * groups + group) * columns + column] += change

    def _merged(self) -> Self:
        """Return the same distribution with equal hypotheses joined. They are recognised by a 64-bit hash."""
        if len(self.groups) == 1:
            return self
        rows = self.groups.reshape(len(self.groups), -1)
        padded = np.zeros((len(rows), -(-rows.shape[1] // 8)), np.uint64)
        padded.view(np.int8)[:, : rows.shape[1]] = rows
        multipliers = _HASH_MULTIPLIERS[: padded.shape[1]]
        padded *= multipliers
        padded ^= padded >> 32
        hashes = np.einsum("hw,w", padded, multipliers)
        order = hashes.argsort()
        starts = np.flatnonzero(np.diff(hashes[order], prepend=~hashes[order[:1]]))
        # Keeping the order keeps similar hypotheses next to each other, which makes a sample of them more even.
        weights = np.zeros(len(rows))
        weights[np.minimum.reduceat(order, starts)] = np.add.reduceat(self.weights[order], starts)
        kept = np.flatnonzero(weights)
        return replace(self, groups=self.groups.take(kept, axis=0), weights=weights[kept])


def _thinned(weights: Weights, count: int, seed: int) -> tuple[NDArray[np.intp], Weights]:
    """Choose about `count` of some weighted hypotheses without bias, and return their indices and new weights.

    This is Fearnhead and Clifford's resampling. Those above a threshold are all kept. A stratified sample is taken of
    the others, in which each pick gets the threshold as its weight.
    """
    threshold = weights.sum() / count
    for _ in range(_THRESHOLD_ROUNDS):
        is_light = weights < threshold
        threshold = (weights * is_light).sum() / (count - len(weights) + np.count_nonzero(is_light))
    is_light = weights < threshold
    totals = (weights * is_light).cumsum() / threshold
    points = np.arange(int(totals[-1]) + 1) + np.random.default_rng(seed).random(int(totals[-1]) + 1)
    picks = np.bincount(totals.searchsorted(points, "right"), minlength=len(weights) + 1)[:-1]
    weights = np.where(is_light, picks * threshold, weights)
    kept = np.flatnonzero(weights)
    return kept, weights[kept]
