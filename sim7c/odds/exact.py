"""The exact chances of a draw, found by counting the possible hands (rules F1-F3 and D2).

Cards fall into four groups by their half-stars: none, left, right and both. The number of completed stars depends only
on how many cards of each group a hand has. So a table that counts hands by those numbers and by whole stars holds all
that matters. Counts are only added and multiplied, so an impossible result has a chance of exactly 0.

Throughout, `seven_worth` is the number of successes that a lucky seven counts for, and `single` says that a card with
both half-stars can complete only one star.
"""

from collections.abc import Mapping
from math import comb

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.content.language.faces import CURSE, Face
from sim7c.kernel.stars import count_pairs

Table = NDArray[np.float64]


def success_grid(deck: Mapping[Face, int], *, max_draw: int, seven_worth: int, single: bool) -> Table:
    """Return the chance of at least `need` successes in `draw` cards from `deck` alone, by `[need, draw]`."""
    grid = survive_and_succeed(deck, {}, max_draw=max_draw, seven_worth=seven_worth, single=single)
    return np.pad(grid, ((0, max(0, limits.NEED + 1 - len(grid))), (0, 0)))


def survive_and_succeed(
    deck: Mapping[Face, int], pile: Mapping[Face, int], *, max_draw: int, seven_worth: int, single: bool
) -> Table:
    """Return the chance to get at least `need` successes and survive, by `[need, draw]`.

    A draw larger than `deck` continues from the discard `pile`, where a Curse card is fatal.
    """
    in_deck, in_pile = sum(deck.values()), sum(pile.values())
    exactly = _hands(deck, {}, most=min(max_draw, in_deck), seven_worth=seven_worth, single=single)
    if max_draw > in_deck and in_pile:
        harmless = {face: copies for face, copies in pile.items() if not face.curse}
        beyond = _hands(harmless, deck, most=min(max_draw - in_deck, in_pile), seven_worth=seven_worth, single=single)
        width = max(exactly.shape[1], beyond.shape[1])
        exactly = np.vstack([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in (exactly, beyond[1:])])
    grid: Table = at_least_given_survival(exactly, max_draw) * survival(in_deck, in_pile, pile.get(CURSE, 0), max_draw)
    return grid


def at_least_given_survival(hands: Table, max_draw: int) -> Table:
    """Return the chance of at least `need` successes, given that the party survives the draw, by `[need, draw]`.

    `hands` counts the non-fatal sets of drawn cards by `[draw, successes]`. Its last row is also used for all larger
    draws. If every such set has enough successes, the chance is exactly 1, with no rounding error.
    """
    exactly = hands[np.minimum(np.arange(max_draw + 1), len(hands) - 1)].T
    exactly = exactly[: np.flatnonzero(exactly.any(axis=1))[-1] + 1]
    at_least = np.cumsum(exactly[::-1], axis=0)[::-1]
    shares: Table = np.divide(at_least, at_least[0], out=np.zeros_like(at_least), where=at_least[0] > 0)
    return shares


def survival(in_deck: int, in_pile: int, curses: int, max_draw: int) -> list[float]:
    """Return for each size of draw the chance of taking none of the `curses` Curse cards in the discard pile."""
    from_pile = (min(max(draw - in_deck, 0), in_pile) for draw in range(max_draw + 1))
    return [comb(in_pile - curses, taken) / comb(in_pile, taken) for taken in from_pile]


def _hands(cards: Mapping[Face, int], shown: Mapping[Face, int], *, most: int, seven_worth: int, single: bool) -> Table:
    """Count the hands of up to `most` cards from `cards`, by `[size, successes]`.

    The successes include those of the cards in `shown`, which were drawn before.
    """
    plain, left, right, both = _group_by_halves(cards, seven_worth)
    laid = _group_by_halves(shown, seven_worth)
    nothing = np.ones((1, 1))
    # Count the hands made only of cards with both half-stars, by [cards, whole stars].
    doubles = _with_cards(nothing, both, most)
    # Count the hands made of cards with one half-star, by [left halves, right halves, whole stars].
    halves = _with_cards(_with_cards(nothing, left, most)[:, None], right, most)

    lefts, rights = np.divmod(np.arange(halves.shape[0] * halves.shape[1]), halves.shape[1])
    order = np.argsort(lefts + rights)
    lefts, rights = lefts[order], rights[order]
    halves, sizes, counts = halves[lefts, rights], lefts + rights, np.arange(len(doubles))[:, None]
    laid_left, laid_right, laid_both = (sum(group.values()) for group in laid[1:])
    pairs = count_pairs(lefts + laid_left, rights + laid_right, counts + laid_both, single)
    width = halves.shape[1] + int(pairs.max())
    starts, stars = (sizes + counts) * width + pairs, np.arange(halves.shape[1])

    offset = sum(worth * copies for group in laid for worth, copies in group.items())
    hands = np.zeros((most + 1, offset + width + doubles.shape[1] - 1))
    for count, fitting in enumerate(np.searchsorted(sizes, most - counts[:, 0], "right").tolist()):
        cells = starts[count, :fitting, None] + stars
        paired = np.bincount(cells.ravel(), halves[:fitting].ravel(), (most + 1) * width).reshape(most + 1, width)
        for extra, ways in enumerate(doubles[count].tolist(), offset):
            if ways:
                hands[:, extra : extra + width] += ways * paired
    return _with_cards(hands, plain, most)


def _group_by_halves(cards: Mapping[Face, int], seven_worth: int) -> list[dict[int, int]]:
    """Count `cards` by their whole stars, separately for those with no half-star, a left one, a right one and both."""
    groups: list[dict[int, int]] = [{}, {}, {}, {}]
    for face, copies in cards.items():
        group, stars = groups[face.left + 2 * face.right], face.stars + face.sevens * seven_worth
        group[stars] = group.get(stars, 0) + copies
    return groups


def _with_cards(hands: Table, copies_by_stars: Mapping[int, int], most: int) -> Table:
    """Return the counts of `hands`, by `[..., size, stars]`, after further cards become available to draw.

    `copies_by_stars` says how many of the further cards show each number of stars. Hands of more than `most` cards are
    left out.
    """
    for stars, copies in copies_by_stars.items():
        *others, sizes, width = hands.shape
        takes = min(copies, most)
        reach = takes * stars
        padded = np.zeros((*others, sizes + 2 * takes, width + 2 * reach))
        padded[..., takes : takes + sizes, reach : reach + width] = hands
        # Adding one such card moves a count down one row and right by `stars` columns. That is a fixed stride in
        # memory, so one strided view holds the shifted table for every number of cards added.
        stride = padded.strides[-2] + stars * padded.itemsize
        shape = (takes + 1, *others, min(sizes + takes, most + 1), width + reach)
        sources = np.ndarray(shape, np.float64, padded, strides=(stride, *padded.strides))
        hands = np.einsum("t,t...", [float(comb(copies, taken)) for taken in range(takes, -1, -1)], sources)
    return hands
