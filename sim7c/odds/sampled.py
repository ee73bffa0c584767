"""Estimates the odds of a draw by sampling, for a position with too many possible decks to count them all.

All the samples are handled at once. As in `lanes/cards.py`, a set of cards is stored as cumulative counts, with a row
for each face and a column for each sample, so taking out a card is one comparison and one subtraction.
"""

from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.kernel.stars import count_pairs
from sim7c.odds import chains
from sim7c.odds.chains import Counts
from sim7c.odds.exact import Table, at_least_given_survival
from sim7c.odds.unseen import PossibleDecks

SAMPLES = 131_072
"""The number of decks that are sampled. An estimated chance then has a standard error of at most 0.0014."""

DRAW_LIMITS = (9, 15, limits.DECK)
"""The choices for the largest draw to simulate. To save time, the smallest limit that is large enough is used."""

_FEWEST_TO_THIN = 8192


@lru_cache(maxsize=4)
def sampled_decks(possible: PossibleDecks) -> Counts:
    """Return `SAMPLES` random decks, as the copies of each face, indexed by [face, sample]."""
    return chains.sample(possible.weights, SAMPLES, np.random.default_rng(1))


def sampled_grid(possible: PossibleDecks, held: int, *, max_draw: int, seven_worth: int, single: bool) -> Table:
    """Estimate the chance of at least `need` successes, given that the party survives the draw, by `[need, draw]`.

    `possible` counts `held` cards as discarded that are really in hands and items. That many random cards, none of them
    a Curse card, are removed from each sampled discard pile.
    """
    most = min(next(limit for limit in DRAW_LIMITS if limit >= max_draw), possible.cards.total() - held)
    by_sevens = _count_hands(possible, held, most, single)
    _, sevens, stars = by_sevens.shape
    hands = np.zeros((most + 1, stars + sevens * seven_worth))
    for count in range(sevens):
        hands[:, count * seven_worth : count * seven_worth + stars] += by_sevens[:, count]
    return at_least_given_survival(hands, max_draw)


@lru_cache(maxsize=8)
def _count_hands(possible: PossibleDecks, held: int, max_draw: int, single: bool) -> Table:
    """Simulate draws from the sampled decks, and count the non-fatal draws by [cards drawn, sevens, stars]."""
    random, in_play = np.random.default_rng(2), possible.copies
    # Each face is one row of the count tables below. Curse cards come first, and the rest are sorted by their halves.
    faces = sorted(possible.faces, key=lambda face: (not face.curse, face.left + 2 * face.right, face.sevens))
    ends = [sum(face.left + 2 * face.right <= limit for face in faces) - 1 for limit in range(4)]
    decks = sampled_decks(possible)
    cards = np.array([*accumulate(decks[possible.faces.index(face)] for face in faces)])
    totals = np.cumsum([[in_play[face]] for face in faces], axis=0, dtype=np.int8)
    piles, drawn, fatal = totals - cards, np.zeros_like(cards), np.zeros(SAMPLES, bool)

    # Count the sampled draws in a table by their sevens and their stars. The two counts are combined into one index,
    # for which we need the number of different star totals.
    stars = 1 + sum((face.stars + 1) * in_play[face] for face in faces)
    hands = np.zeros((max_draw + 1, 1 + sum(face.sevens * in_play[face] for face in faces), stars))
    hands[0, 0, 0], places = SAMPLES, hands[0].size
    steps = -np.diff([face.sevens * stars + face.stars for face in faces], append=0)
    steps = steps.astype(np.int16 if places < 2**15 - 1 else np.int32)
    for count in range(max_draw):
        if count == possible.deck_size:
            cards = piles
            for _ in range(held):
                cards -= (cards > cards[0] + _random_places(cards[-1] - cards[0], random)).view(np.int8)
        taken = cards > _random_places(cards[-1], random)
        cards -= taken.view(np.int8)
        drawn += taken.view(np.int8)
        if count >= possible.deck_size:
            fatal |= taken[0]
        # Once over half of the samples have drawn a fatal Curse card, drop those samples. If many remain, drop every
        # second survivor too, to save time. Precision does not suffer, because the survivors' success rate is later
        # multiplied by the chance to survive, which shrinks its error as well.
        if np.count_nonzero(fatal) > len(fatal) // 2:
            kept = np.flatnonzero(~fatal)[:: 2 if len(fatal) > _FEWEST_TO_THIN else 1]
            cards, drawn, fatal = cards.take(kept, axis=1), drawn.take(kept, axis=1), fatal[kept]
        plain, left, right, both = (drawn[end] for end in ends)
        shown = count_pairs(left - plain, right - left, both - right, single).astype(steps.dtype)
        for row in np.flatnonzero(steps):
            shown += drawn[row] * steps[row]
        hands[count + 1].flat = np.bincount((shown + 1) * ~fatal, minlength=places + 1)[1:]
    return hands


def _random_places(sizes: Counts, random: np.random.Generator) -> NDArray[np.int8]:
    """Return for each entry of `sizes` a random whole number from 0 to that size minus 1, or 0 for a size of 0."""
    bits = chains.random_bits(len(sizes), random)
    places: NDArray[np.int8] = (bits.astype(np.uint32) * sizes.view(np.uint8) >> 16).astype(np.int8)
    return places
