"""Estimates the odds of a draw by sampling, for a position with too many possible decks to count them all.

All the samples are handled at once. As in `lanes/cards.py`, a set of cards is stored as cumulative counts, with a row
for each face and a column for each sample, so taking out a card is one comparison and one subtraction.
"""

from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from sim7c.content.language.faces import CURSE
from sim7c.kernel.stars import count_pairs
from sim7c.odds.exact import Table, at_least_given_survival
from sim7c.odds.unseen import DECK, FIRST_FACE, FIRST_MIXED, IN_DECK, Counts, PossibleDecks

SAMPLES = 131_072
"""The number of decks that are sampled. It gives a chance a standard error of at most 0.14 percentage points."""

USUAL_DRAW = 14
"""Draws of up to this many cards are sampled apart from larger ones, which take longer and are seldom needed."""

_FEWEST_TO_THIN = 8192


@lru_cache(maxsize=4)
def sampled_decks(possible: PossibleDecks) -> Counts:
    """Return `SAMPLES` random decks, as the copies of each face, indexed by [face, sample]."""
    random = np.random.default_rng([possible.seed, 1])
    # Systematic sampling gives each hypothesis its share of the samples, rounded up or down at random.
    totals = possible.weights.cumsum()
    repeats = np.diff((totals / totals[-1] * SAMPLES + random.random()).astype(np.intp), prepend=0)
    groups = possible.groups.transpose(1, 2, 0)
    decks = groups[DECK, FIRST_FACE:].cumsum(axis=0, dtype=np.int8).repeat(repeats, axis=1)
    for group in groups[FIRST_MIXED:]:
        cards = group[FIRST_FACE:].cumsum(axis=0, dtype=np.int8).repeat(repeats, axis=1)
        in_deck = group[IN_DECK].repeat(repeats)
        decks += cards
        for taken in range(in_deck.max()):
            places = np.maximum(_random_places(cards[-1], random), (in_deck <= taken) * cards[-1])
            cards -= (cards > places).view(np.int8)
        decks -= cards
    return np.diff(decks, axis=0, prepend=np.int8(0))


def sampled_survival(possible: PossibleDecks, max_draw: int) -> Table:
    """Return for each size of draw the estimated chance of taking no Curse card from the discard pile."""
    curses, in_pile = possible.cards[CURSE], possible.pile_size
    if not curses or max_draw <= possible.deck_size:
        return np.ones(max_draw + 1)
    samples = np.bincount(curses - sampled_decks(possible)[possible.faces.index(CURSE)])
    from_pile = np.clip(np.arange(max_draw + 1) - possible.deck_size, 0, in_pile).tolist()
    chances = [
        [comb(in_pile - fatal, taken) / comb(in_pile, taken) for fatal in range(len(samples))] for taken in from_pile
    ]
    survival: Table = np.array(chances) @ samples / SAMPLES
    return survival


def sampled_grid(possible: PossibleDecks, *, max_draw: int, seven_worth: int, single: bool) -> Table:
    """Return the estimated chance to get at least `need` successes and survive, by `[need, draw]`."""
    cards = possible.cards.total()
    hands = _count_hands(possible, min(USUAL_DRAW, cards) if max_draw <= USUAL_DRAW else cards, seven_worth, single)
    return at_least_given_survival(hands, max_draw) * sampled_survival(possible, max_draw)


@lru_cache(maxsize=8)
def _count_hands(possible: PossibleDecks, max_draw: int, seven_worth: int, single: bool) -> Table:
    """Draw from each sampled deck and then its pile, and count the survivors by [cards drawn, successes]."""
    random, decks = np.random.default_rng([possible.seed, 2]), sampled_decks(possible)
    in_play = possible.cards
    # Group the cards by the symbols that decide success: which halves of a star they show, and how many whole stars.
    # Each group becomes one row of the count tables below. Curse cards come first, and the rest are sorted by halves.
    kinds = [
        (-1 if face.curse else face.left + 2 * face.right, face.stars + face.sevens * seven_worth)
        for face in possible.faces
    ]
    rows = sorted({(-1, 0), *kinds})
    ends = [sum(halves <= limit for halves, _ in rows) - 1 for limit in range(4)]
    star_steps = -np.diff([stars for _, stars in rows], append=0)
    cards, totals = np.zeros((len(rows), SAMPLES), np.int8), np.zeros((len(rows), 1), np.int8)
    for face, kind, copies in zip(possible.faces, kinds, decks, strict=True):
        cards[rows.index(kind) :] += copies
        totals[rows.index(kind) :] += in_play[face]
    piles, drawn, fatal = totals - cards, np.zeros_like(cards), np.zeros(SAMPLES, bool)

    most = in_play.total() + sum(stars * in_play[face] for face, (_, stars) in zip(possible.faces, kinds, strict=True))
    hands = np.zeros((max_draw + 1, most + 1))
    hands[0, 0] = SAMPLES
    for count in range(max_draw):
        if count == possible.deck_size:
            cards = piles
        taken = cards > _random_places(cards[-1], random)
        cards -= taken.view(np.int8)
        drawn += taken.view(np.int8)
        if count >= possible.deck_size:
            fatal |= taken[0]
        # Once the survivors have halved, a quarter of the samples gives the same precision, because the shares that are
        # found among them are multiplied by the chance to survive.
        if np.count_nonzero(fatal) > len(fatal) // 2:
            kept = np.flatnonzero(~fatal)[:: 2 if len(fatal) > _FEWEST_TO_THIN else 1]
            cards, drawn, fatal = cards.take(kept, axis=1), drawn.take(kept, axis=1), fatal[kept]
        plain, left, right, both = (drawn[end] for end in ends)
        successes = count_pairs(left - plain, right - left, both - right, single).astype(np.int16)
        for row in np.flatnonzero(star_steps):
            successes += drawn[row] * np.int16(star_steps[row])
        hands[count + 1] = np.bincount((successes + 1) * ~fatal, minlength=most + 2)[1:]
    return hands


def _random_places(sizes: Counts, random: np.random.Generator) -> NDArray[np.int8]:
    """Return for each entry of `sizes` a random whole number from 0 to that size minus 1, or 0 for a size of 0."""
    bits = random.bit_generator.random_raw(-(-len(sizes) // 4)).view(np.uint16)[: len(sizes)]
    places: NDArray[np.int8] = (bits.astype(np.uint32) * sizes.view(np.uint8) >> 16).astype(np.int8)
    return places
