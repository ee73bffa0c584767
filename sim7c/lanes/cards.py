"""The Action Decks and discard piles of `LANES` games that are played at once, one game in each SIMD lane.

A face is the set of symbols on a card. The distinct faces are put in a fixed order, and a deck is stored as cumulative
counts: row f holds, for each game, the number of cards with face f or an earlier one. Removing the card at position p
subtracts 1 from every row greater than p, which takes one comparison and one subtraction and no table lookup. The
discard pile is not stored, because it consists of the cards that are not in the deck.

See rules D1-D4, F1-F3 in docs/rules.md.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sim7c import limits
from sim7c.compiler.jit import inlined
from sim7c.compiler.vectors import LANES, Mask, Rows, Vector, anyone, cast, choose, fill, load, new_rows, store, view
from sim7c.content.language.faces import CURSE, Face
from sim7c.kernel.stars import count_pairs, fewer
from sim7c.lanes.stream import make_bits, new_stream, random_places

# The columns of the table `LaneCards.faces`, which has a row for each face (set of symbols on a card). _IN_PLAY is the
# number of cards in the game with this face or an earlier one. _STARS is this face's stars minus the next face's, and
# _SEVENS is the same for lucky sevens. The dot product of either column with a draw's cumulative card counts is the
# draw's total of that symbol.
_IN_PLAY, _STARS, _SEVENS = range(3)
# Indices into `LaneCards.ends`, for the faces with no half-star, a left half, a right half, and both halves.
_PLAIN, _LEFT, _RIGHT, _BOTH = range(4)
_CURSE_ROW = 0
_NOWHERE = 127  # a card position beyond the end of every deck, for a game that draws no card


class LaneCards(NamedTuple):
    """The decks, drawn cards and random number generators of the `LANES` games that one thread plays at once."""

    faces: Rows  # a constant table with one row per card face, holding card counts, stars and sevens
    # Card faces are sorted into four groups by their half-stars: none, left, right and both. This holds the index of
    # the last face in each group.
    ends: tuple[int, int, int, int]
    # The decks as cumulative counts. Entry [f, g] is the number of cards in game g's deck whose face (set of symbols)
    # has index f or lower.
    deck: Rows
    # The last draws as cumulative counts. Entry [f, g] is the number of cards just drawn in game g whose face (set of
    # symbols) has index f or lower.
    revealed: Rows
    places: Rows  # indexed by [card, game]: the position of each drawn card among the cards that were left
    stream: Rows


CARDS_TYPE = "int64[:, ::1], UniTuple(int64, 4), int8[:, ::1], int8[:, ::1], int8[:, ::1], int64[:, ::1]"


def new_cards(in_play: Mapping[Face, int]) -> LaneCards:
    """Allocate the arrays for `LANES` games whose deck and discard pile together have the cards `in_play`.

    It maps each card face to its number of copies, and may hold at most `limits.DECK` cards.
    """
    order = _face_order(in_play)
    columns = (
        np.cumsum([in_play.get(face, 0) for face in order]),
        -np.diff([face.stars for face in order], append=0),
        -np.diff([face.sevens for face in order], append=0),
    )
    plain, left, right, both = (sum(_half_star_group(face) <= group for face in order) - 1 for group in range(4))
    return LaneCards(
        faces=np.column_stack(columns).astype(np.int64),
        ends=(plain, left, right, both),
        deck=new_rows(len(order), np.int8),
        revealed=new_rows(len(order), np.int8),
        places=new_rows(2 * limits.DECK, np.int8),
        stream=new_stream(),
    )


def starting_decks(in_play: Mapping[Face, int], decks: Mapping[Face, ArrayLike]) -> Rows:
    """Return the games' starting decks, as cumulative counts with a row for each card face in each batch of games.

    `decks` maps each face to its number of copies. That is either one number for all games, or an array with an entry
    for each game, whose length is a multiple of `LANES`.
    """
    order = _face_order(in_play)
    games = max([LANES, *map(np.size, decks.values())])
    counts = np.cumsum([np.broadcast_to(decks.get(face, 0), games) for face in order], axis=0, dtype=np.int8)
    rows = new_rows(counts.size // LANES, np.int8)
    rows[:] = counts.reshape(len(order), -1, LANES).swapaxes(0, 1).reshape(-1, LANES)
    return rows


def _face_order(in_play: Mapping[Face, int]) -> list[Face]:
    return [CURSE, *sorted(in_play.keys() - {CURSE}, key=lambda face: (_half_star_group(face), face))]


def _half_star_group(face: Face) -> int:
    return face.left * _LEFT + face.right * _RIGHT


@inlined
def set_out(cards: LaneCards, starts: Rows, batch: int) -> None:
    """Copy the starting decks for batch number `batch` from `starts` into `cards`.

    If there are more batches than `starts` has decks for, the decks are reused from the beginning.
    """
    first = batch * len(cards.faces) % len(starts)
    for face in range(len(cards.faces)):
        store(cards.deck, face, load(starts, first + face))


@inlined
def cards_left(cards: LaneCards) -> Vector:
    """Return a vector with the number of cards in each game's deck."""
    return load(cards.deck, cards.ends[_BOTH])


@inlined
def draw(cards: LaneCards, lanes: Mask, count: int) -> Mask:
    """Draw and discard `count` cards in each game selected by the mask `lanes` (rules D2, D3).

    Returns a mask of the games that ran out of deck and drew a Curse card from the discard pile.
    """
    in_deck = cards_left(cards)
    short = lanes & (in_deck < count)
    if anyone(short):
        return _draw_past_the_deck(cards, lanes, short, count)
    _pick_places(cards, in_deck, fill(count, np.int8) * lanes, count)
    for face in range(len(cards.faces)):
        before = load(cards.deck, face)
        after = _without_picked(cards, before, count)
        store(cards.deck, face, after)
        store(cards.revealed, face, before - after)
    return short


@inlined
def _draw_past_the_deck(cards: LaneCards, lanes: Mask, short: Mask, count: int) -> Mask:
    """Draw `count` cards in each game in the mask `lanes`, when some games have too few in their deck (rule D2).

    The mask `short` selects the games with too few cards. They take their whole deck, and draw the rest at random from
    the discard pile. Each game thus picks at random from just one place, so a single pass serves all the games.

    Returns a mask of the games that drew a Curse card from the discard pile.
    """
    in_deck, curses_in_deck = cards_left(cards), load(cards.deck, _CURSE_ROW)
    among = choose(short, _in_play(cards, cards.ends[_BOTH]) - in_deck, in_deck)
    _pick_places(cards, among, fewer(count - in_deck * short, among) * lanes, count)
    for face in range(len(cards.faces)):
        deck, in_play = load(cards.deck, face), _in_play(cards, face)
        left = _without_picked(cards, choose(short, in_play - deck, deck), count)
        store(cards.deck, face, left * ~short)
        store(cards.revealed, face, choose(short, in_play, deck) - left)
    return short & (load(cards.revealed, _CURSE_ROW) > curses_in_deck)


@inlined
def recover(cards: LaneCards, lanes: Mask, count: int) -> None:
    """Move `count` random cards from the discard pile to the deck, in each game selected by the mask `lanes`.

    See rule D4 in docs/rules.md.
    """
    in_pile = _in_play(cards, cards.ends[_BOTH]) - cards_left(cards)
    _pick_places(cards, in_pile, fewer(in_pile, fill(count, np.int8)) * lanes, count)
    for face in range(len(cards.faces)):
        in_play = _in_play(cards, face)
        store(cards.deck, face, in_play - _without_picked(cards, in_play - load(cards.deck, face), count))


@inlined
def revive(cards: LaneCards, lanes: Mask) -> None:
    """Put all the cards back into the deck, in each game selected by the mask `lanes`."""
    for face in range(len(cards.faces)):
        store(cards.deck, face, choose(lanes, _in_play(cards, face), load(cards.deck, face)))


@inlined
def successes(cards: LaneCards, seven_worth: int, single: bool) -> Vector:
    """Return a vector with the successes on each game's last draw, which must have at most `limits.COST` cards.

    See rules F1-F3 in docs/rules.md.
    """
    plain, left = load(cards.revealed, cards.ends[_PLAIN]), load(cards.revealed, cards.ends[_LEFT])
    right, both = load(cards.revealed, cards.ends[_RIGHT]), load(cards.revealed, cards.ends[_BOTH])
    pairs = view(count_pairs(left - plain, right - left, both - right, single), np.uint8)
    shown = cast(pairs + _count_symbols(cards, _STARS), np.int16)
    if seven_worth:
        shown = shown + cast(_count_symbols(cards, _SEVENS), np.int16) * seven_worth
    return shown


@inlined
def _count_symbols(cards: LaneCards, sign: int) -> Vector:
    """Return a vector with the number of stars or of lucky sevens on each game's last draw.

    `sign` is the column of `cards.faces` to count: `_STARS` or `_SEVENS`. Every total fits in a byte, so two games can
    share each 16-bit multiplication.
    """
    signs = view(fill(0, np.uint8), np.int16)
    for face in range(len(cards.faces)):
        if cards.faces[face, sign]:
            signs = signs + view(load(cards.revealed, face), np.int16) * int(cards.faces[face, sign])
    return view(signs, np.uint8)


@inlined
def _in_play(cards: LaneCards, face: int) -> Vector:
    return fill(cards.faces[face, _IN_PLAY], np.int8)


@inlined
def _pick_places(cards: LaneCards, among: Vector, counts: Vector, most: int) -> None:
    common_key = make_bits(cards.stream, cards.places, most)
    # Turn the random bits in `cards.places` into a deck position for each card to draw. The positions are stored in the
    # same array, in rows whose bits have already been used.
    for card in range(most):
        places = random_places(cards.places, common_key, card, among - card)
        store(cards.places, card, choose(counts > card, places, _NOWHERE))


@inlined
def _without_picked(cards: LaneCards, row: Vector, most: int) -> Vector:
    for card in range(most):
        row = row - (row > load(cards.places, card))
    return row
