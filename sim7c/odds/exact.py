"""F1-F3, D2: the exact chances of a draw, by counting hands.

Cards fall into four sorts by their half-stars: none, left, right, both. Within a sort only whole stars differ, so a
small table counts its hands by size and stars. Pairs depend only on how many cards of each sort a hand has, so the
four tables are joined by convolution. Counts are only added and multiplied: what cannot happen is exactly 0.
"""

from collections import Counter
from collections.abc import Mapping
from math import comb

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.content.faces import Face
from sim7c.kernel.stars import count_pairs

Table = NDArray[np.float64]

_PLAIN, _LEFT, _RIGHT, _BOTH = (False, False), (True, False), (False, True), (True, True)


def success_grid(deck: Mapping[Face, int], *, max_draw: int, seven_worth: int, single: bool) -> Table:
    """[need, draw], both from 0: the chance of at least `need` successes in `draw` cards, with no pile.

    A draw larger than the deck takes all of it. There is a row for every need up to `limits.NEED` at least.
    """
    grid = survive_and_succeed(deck, {}, max_draw=max_draw, seven_worth=seven_worth, single=single)
    return np.pad(grid, ((0, max(0, limits.NEED + 1 - len(grid))), (0, 0)))


def survive_and_succeed(
    deck: Mapping[Face, int], pile: Mapping[Face, int], *, max_draw: int, seven_worth: int, single: bool
) -> Table:
    """[need, draw], both from 0: the chance to take no Curse card from the pile and get at least `need` successes.

    The last row is the largest need that can be met.
    """
    in_deck, in_pile = sum(deck.values()), sum(pile.values())
    hands = _hands(deck, {}, most=min(max_draw, in_deck), seven_worth=seven_worth, single=single)
    columns = [row / float(comb(in_deck, size)) for size, row in enumerate(hands)]
    if max_draw > in_deck and in_pile:
        harmless = {face: copies for face, copies in pile.items() if not face.curse}
        hands = _hands(harmless, deck, most=min(max_draw - in_deck, in_pile), seven_worth=seven_worth, single=single)
        columns += [row / float(comb(in_pile, size)) for size, row in enumerate(hands) if size]
    columns += columns[-1:] * (max_draw + 1 - len(columns))
    exactly = np.zeros((max(map(len, columns)), max_draw + 1))
    for draw, column in enumerate(columns):
        exactly[: len(column), draw] = column
    exactly = exactly[: np.flatnonzero(exactly.any(axis=1))[-1] + 1]
    at_least = np.cumsum(exactly[::-1], axis=0)[::-1]
    # Scaled by its own sum, a need that every surviving hand meets gets the chance to survive, to the last digit.
    shares = np.divide(at_least, at_least[0], out=np.zeros_like(at_least), where=at_least[0] > 0)
    grid: Table = shares * np.array(_survival(deck, pile, max_draw))
    return grid


def death_chances(deck: Mapping[Face, int], pile: Mapping[Face, int], *, max_draw: int) -> Table:
    """[draw], from 0: the chance that the draw runs past the deck and takes a Curse card from the pile."""
    return np.array([1 - chance for chance in _survival(deck, pile, max_draw)])


def _survival(deck: Mapping[Face, int], pile: Mapping[Face, int], max_draw: int) -> list[float]:
    in_deck, in_pile = sum(deck.values()), sum(pile.values())
    harmless = sum(copies for face, copies in pile.items() if not face.curse)
    from_pile = (min(max(draw - in_deck, 0), in_pile) for draw in range(max_draw + 1))
    return [comb(harmless, taken) / comb(in_pile, taken) for taken in from_pile]


def _hands(cards: Mapping[Face, int], shown: Mapping[Face, int], *, most: int, seven_worth: int, single: bool) -> Table:
    """[size, successes]: how many hands of up to `most` of `cards` there are, each laid beside all of `shown`."""
    stars: dict[tuple[bool, bool], Counter[int]] = {sort: Counter() for sort in (_PLAIN, _LEFT, _RIGHT, _BOTH)}
    for face, copies in cards.items():
        stars[face.left, face.right][face.stars + face.sevens * seven_worth] += copies
    plain, left, right, both = (_hands_of_a_sort(sort, most) for sort in stars.values())
    sorts_shown: Counter[tuple[bool, bool]] = Counter()
    for face, copies in shown.items():
        sorts_shown[face.left, face.right] += copies

    splits = [(a, b) for a in range(len(left)) for b in range(min(len(right), most - a + 1))]
    halves = np.array([np.convolve(left[a], right[b]) for a, b in splits])
    sizes = np.array([a + b for a, b in splits])
    lefts, rights = np.array(splits).T + np.array([[sorts_shown[_LEFT]], [sorts_shown[_RIGHT]]])
    width = halves.shape[1] + most + sorts_shown.total()
    with_halves = np.zeros((most + 1, width + both.shape[1] - 1))
    for doubles, row in enumerate(both):
        pairs = count_pairs(lefts, rights, doubles + sorts_shown[_BOTH], single)
        fits = sizes + doubles <= most
        cells = ((sizes + doubles) * width + pairs)[fits, None] + np.arange(halves.shape[1])
        paired = np.bincount(cells.ravel(), halves[fits].ravel(), (most + 1) * width).reshape(most + 1, width)
        for extra in np.flatnonzero(row):
            with_halves[:, extra : extra + width] += row[extra] * paired

    offset = sum((face.stars + face.sevens * seven_worth) * copies for face, copies in shown.items())
    width = with_halves.shape[1]
    hands = np.zeros((most + 1, offset + width + plain.shape[1] - 1))
    for size, extra in zip(*np.nonzero(plain), strict=True):
        hands[size:, offset + extra : offset + extra + width] += plain[size, extra] * with_halves[: most + 1 - size]
    return hands


def _hands_of_a_sort(copies_by_stars: Counter[int], most: int) -> Table:
    """[size, stars]: how many hands of up to `most` cards there are."""
    best = sorted(copies_by_stars.elements(), reverse=True)[:most]
    rows, width = len(best) + 1, sum(best) + 1
    hands = np.zeros((rows, width))
    hands[0, 0] = 1
    for stars, copies in copies_by_stars.items():
        before = hands.copy()
        for taken in range(1, min(copies, most) + 1):
            hands[taken:, taken * stars :] += float(comb(copies, taken)) * before[:-taken, : width - taken * stars]
    return hands
