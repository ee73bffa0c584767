"""Tracks which decks are possible after unseen cards move between the deck and the discard pile (rule D4).

Eating food, for example, shuffles random discarded cards back into the deck. After one such recovery from a known pile,
the probability of a deck is a product of one weight for each face (set of symbols on a card). Drawing a card changes
only the weights of that card's face, by Bayes' rule. A further recovery gives one such product, called a term, for each
deck that was possible before. The sum of the terms is the exact probability.

If there would be too many terms, their sum is approximated by one Markov chain with the same marginals (see
`chains.py`). This method is called assumed density filtering, and its cost does not grow with the number of recoveries.
The chain orders the faces from worst to best. It therefore preserves what matters most to a draw: the distribution of
the number of cards that are better than any given face.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import comb
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.content.language.faces import CURSE, Face
from sim7c.odds import chains
from sim7c.odds.chains import Weights

# When food shuffles unseen cards from the discard pile into the deck, the new odds are exact if at most this many decks
# were possible before. Otherwise they are approximated. That is less accurate with few cards, so a small deck gets a
# higher limit.
_MOST_TERMS, _MOST_TERMS_IF_SMALL, _SMALL_DECK = 40, 2000, 28
# The binomial coefficients by [n, k]. The columns past the largest n hold zeros, which a negative k also selects.
_BINOMIALS = np.array([[comb(n, k) for k in range(2 * limits.DECK + 2)] for n in range(limits.DECK + 1)], float)
_NUMBERS = np.arange(limits.DECK + 2)


def _rank(face: Face) -> tuple[object, ...]:
    """Return the key that sorts faces from worst to best, starting with the Curse card."""
    return not face.curse, 2 * face.stars + face.left + face.right, face.sevens, face


@dataclass(frozen=True, eq=False)
class PossibleDecks:
    """A probability distribution over the ways in which known cards may be split between the deck and the pile.

    Attributes:
        copies: The copies of each face in the deck and the pile together.
        deck_size: The number of cards in the deck, which the players always know.
        rows: Each face's weights, by [term, earlier, copies] as in `chains.py`. Entries past the array's end are 0.
        exact: Whether the probabilities are exact, with no approximation made since the deck was last known.
        gained: The copies of each face that the deck has gained since cards last moved unseen. The axis `earlier` in
            `rows` does not reflect these changes.
    """

    copies: dict[Face, int]
    deck_size: int
    rows: dict[Face, Weights]
    exact: bool = True
    gained: dict[Face, int] = field(default_factory=dict)

    @classmethod
    def known(cls, deck: Mapping[Face, int], pile: Mapping[Face, int]) -> Self:
        """Return the distribution in which this deck and this discard pile are certain."""
        copies = {face: deck.get(face, 0) + pile.get(face, 0) for face in (CURSE, *deck, *pile)}
        rows = {face: np.eye(1, deck.get(face, 0) + 1, deck.get(face, 0))[None] for face in copies}
        return cls(copies, sum(deck.values()), rows)

    @property
    def pile_size(self) -> int:
        """The number of cards in the discard pile."""
        return sum(self.copies.values()) - self.deck_size

    @property
    def cards(self) -> Counter[Face]:
        """The cards of the deck and the discard pile together."""
        return +Counter(self.copies)

    @cached_property
    def faces(self) -> list[Face]:
        """The kinds of card in the deck and the pile, by their symbols, from the Curse card up to the best card."""
        return sorted(self.copies, key=_rank)

    @cached_property
    def weights(self) -> Weights:
        """The factors whose products give the probability of each possible deck, as `chains.py` describes them.

        They are indexed by [mixture component, kind of card, the deck's cards of earlier kinds, its copies of this
        kind].
        """
        earlier, width = _NUMBERS[: self.deck_size + 1], max(0, *self.copies.values()) + 1
        weights = np.zeros((len(self.rows[CURSE]), len(self.faces), len(earlier), width))
        for index, face in enumerate(self.faces):
            row = self.rows[face]
            weights[:, index, :, : row.shape[2]] = row.take(earlier, axis=1, mode="clip")
            earlier = earlier - self.gained.get(face, 0)
        return weights

    @cached_property
    def _marginals(self) -> Weights:
        return chains.marginals(self.weights)

    @property
    def is_possible(self) -> bool:
        """Whether any deck agrees with the recorded moves. If not, a move took a card that could not be there."""
        return bool(self._marginals.any())

    def average_deck(self) -> dict[Face, float]:
        """Return the expected number of copies of each face in the deck."""
        averages = self._marginals.sum(axis=1) @ _NUMBERS[: self._marginals.shape[2]]
        return dict(zip(self.faces, averages.round(9).tolist(), strict=True))

    def pile_curses(self) -> Weights:
        """Return the probability of each number of Curse cards in the discard pile, starting at 0."""
        chances: Weights = self._marginals[0, 0, self.copies[CURSE] :: -1]
        return chances

    def listed(self, most: int) -> list[tuple[float, Counter[Face]]] | None:
        """Return every possible deck with its exact probability, or None if there may be more than `most` of them."""
        if (listed := self._listed(most if self.exact else 1)) is None:
            return None
        decks = (+Counter(dict(zip(self.faces, deck, strict=True))) for deck in listed[1].tolist())
        return list(zip(listed[0].tolist(), decks, strict=True))

    def after_draw(self, face: Face) -> Self:
        """Return the distribution after a random card of the deck has shown this face and gone to the pile."""
        row = self._row(face)
        return self._with_row(face, row[..., 1:] * _NUMBERS[1 : row.shape[2]], in_deck=-1)

    def with_card(self, face: Face, *, in_deck: bool) -> Self:
        """Return the distribution after a card with this face is put into the deck, or else into the pile."""
        row = np.pad(self._row(face), ((0, 0), (0, 0), (1, 0))) if in_deck else self._row(face)
        return self._with_row(face, row, in_deck=in_deck, in_all=1)

    def without_card(self, face: Face) -> Self:
        """Return the distribution after a card with this face is picked from the pile, which shows that it is there."""
        return self._with_row(face, self._row(face)[..., : max(self.copies.get(face, 0), 0)], in_all=-1)

    def with_pile_curses(self, chances: Weights) -> Self:
        """Return the distribution reweighted, so that the pile has `n` Curse cards with probability `chances[n]`."""
        row, factors = self.rows[CURSE], (chances / np.maximum(self.pile_curses(), 1e-100))[::-1]
        return self._with_row(CURSE, row * factors[: row.shape[2]])

    def with_deck_size(self, size: int) -> Self:
        """Return the distribution after random cards have entered or left the deck unseen, leaving `size` in it."""
        in_all = sum(self.copies.values())
        if size == 0 or size >= in_all:
            return self.known(self.copies, {}) if size else self.known({}, self.copies)
        if size == self.deck_size:
            return self
        copies = np.array([self.copies[face] for face in self.faces])
        if listed := self._listed(_MOST_TERMS_IF_SMALL if in_all <= _SMALL_DECK else _MOST_TERMS if self.exact else 1):
            # Weight each new deck by the number of ways to choose, for each kind of card, which of its copies move.
            chances, before, after = listed[0], listed[1][:, :, None, None], _NUMBERS[: copies.max() + 1]
            in_pile = copies[:, None, None] - before
            weights = _BINOMIALS[(in_pile, after - before) if size > self.deck_size else (before, after)]
            weights[:, 0] *= chances[:, None, None]
        else:
            weights = chains.conditional(chains.after_moving(self._marginals, copies, size))[None]
        rows = {face: weights[:, index, :, : self.copies[face] + 1] for index, face in enumerate(self.faces)}
        return type(self)(self.copies, size, rows, exact=listed is not None and (self.exact or len(weights) == 1))

    def _listed(self, most: int) -> tuple[Weights, NDArray[np.intp]] | None:
        allowed = self._marginals > 0
        is_certain = np.count_nonzero(allowed) == len(allowed)
        return chains.listed(self.weights, allowed, most) if most > 1 or is_certain else None

    def _row(self, face: Face) -> Weights:
        return self.rows[face] if face in self.rows else np.ones((1, 1, 1))

    def _with_row(self, face: Face, row: Weights, *, in_deck: int = 0, in_all: int = 0) -> Self:
        """Return a copy of this distribution of decks, with `row` as the probability weights of one card face.

        `in_deck` is added to the deck's copies of that face, and `in_all` to its copies in the deck and pile together.
        """
        copies = self.copies | {face: self.copies.get(face, 0) + in_all}
        gained = self.gained | {face: self.gained.get(face, 0) + in_deck}
        return type(self)(copies, self.deck_size + in_deck, self.rows | {face: row}, self.exact, gained)
