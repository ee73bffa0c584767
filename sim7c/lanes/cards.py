"""D1-D4, F1-F3: the Action Decks and discard piles of `LANES` games.

The faces stand in a fixed order, and a deck is a row for each: how many of its cards have that face or an earlier
one. To take the card at a place is to lower every row above that place: a compare and a subtract, with no lookup. The
pile is what the deck lacks.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sim7c import limits
from sim7c.compiler.jit import inlined
from sim7c.compiler.vectors import Mask, Rows, Vector, anyone, cast, choose, fill, load, new_rows, store, view
from sim7c.content.language.faces import CURSE, Face
from sim7c.kernel.stars import count_pairs, fewer
from sim7c.lanes.stream import make_bits, new_stream, random_places

# The columns of `Cards.faces`. Stars and sevens are given less those of the next face, to suit rows that add up.
_IN_PLAY, _AT_START, _STARS, _SEVENS = range(4)
# The entries of `Cards.ends`: the last face of each sort.
_PLAIN, _LEFT, _RIGHT, _BOTH = range(4)
_CURSE_ROW = 0
_NOWHERE = 127  # a place that no row is above


class LaneCards(NamedTuple):
    """The decks and piles of one thread's games."""

    faces: Rows  # [face, column]
    ends: tuple[int, int, int, int]
    deck: Rows  # [face, lane]
    revealed: Rows  # [face, lane]: the cards of the last draw, added up like the deck
    places: Rows  # [card, lane]: where each card of a draw lies among those left
    stream: Rows


CARDS_TYPE = "int64[:, ::1], UniTuple(int64, 4), int8[:, ::1], int8[:, ::1], int8[:, ::1], int64[:, ::1]"


def new_cards(deck: Mapping[Face, int], pile: Mapping[Face, int]) -> LaneCards:
    """Allocate games that start from this deck and pile, of at most `limits.DECK` cards together."""
    in_play = Counter(deck) + Counter(pile)
    order = [CURSE, *sorted(in_play.keys() - {CURSE}, key=lambda face: (_sort(face), face))]
    columns = (
        np.cumsum([in_play[face] for face in order]),
        np.cumsum([deck.get(face, 0) for face in order]),
        -np.diff([face.stars for face in order], append=0),
        -np.diff([face.sevens for face in order], append=0),
    )
    plain, left, right, both = (sum(_sort(face) <= sort for face in order) - 1 for sort in range(4))
    return LaneCards(
        faces=np.column_stack(columns).astype(np.int64),
        ends=(plain, left, right, both),
        deck=new_rows(len(order), np.int8),
        revealed=new_rows(len(order), np.int8),
        places=new_rows(2 * limits.DECK, np.int8),
        stream=new_stream(),
    )


def _sort(face: Face) -> int:
    return face.left * _LEFT + face.right * _RIGHT


@inlined
def set_out(cards: LaneCards) -> None:
    """Give every lane the deck and pile of the start."""
    for face in range(len(cards.faces)):
        store(cards.deck, face, fill(cards.faces[face, _AT_START], np.int8))


@inlined
def cards_left(cards: LaneCards) -> Vector:
    """Return the size of each lane's deck."""
    return load(cards.deck, cards.ends[_BOTH])


@inlined
def draw(cards: LaneCards, lanes: Mask, count: int) -> Mask:
    """D2, D3: reveal and discard `count` cards in these lanes. Returns those that took a Curse card from the pile."""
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
    """D2: draw where some lanes have too few cards in the deck.

    Such a lane takes its whole deck, which needs no random choice. So one pass picks from the decks of the others and
    from its pile.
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
    """D4: shuffle `count` random cards of the pile into the deck, in these lanes."""
    in_pile = _in_play(cards, cards.ends[_BOTH]) - cards_left(cards)
    _pick_places(cards, in_pile, fewer(in_pile, fill(count, np.int8)) * lanes, count)
    for face in range(len(cards.faces)):
        in_play = _in_play(cards, face)
        store(cards.deck, face, in_play - _without_picked(cards, in_play - load(cards.deck, face), count))


@inlined
def revive(cards: LaneCards, lanes: Mask) -> None:
    """Make the pile and the revealed cards the deck, in these lanes."""
    for face in range(len(cards.faces)):
        store(cards.deck, face, choose(lanes, _in_play(cards, face), load(cards.deck, face)))


@inlined
def successes(cards: LaneCards, seven_worth: int, single: bool) -> Vector:
    """F1-F3: return the successes of the last draw, which must have been of at most `limits.COST` cards."""
    plain, left = load(cards.revealed, cards.ends[_PLAIN]), load(cards.revealed, cards.ends[_LEFT])
    right, both = load(cards.revealed, cards.ends[_RIGHT]), load(cards.revealed, cards.ends[_BOTH])
    pairs = view(count_pairs(left - plain, right - left, both - right, single), np.uint8)
    shown = cast(pairs + _signs_revealed(cards, _STARS), np.int16)
    if seven_worth:
        shown = shown + cast(_signs_revealed(cards, _SEVENS), np.int16) * seven_worth
    return shown


@inlined
def _signs_revealed(cards: LaneCards, sign: int) -> Vector:
    """Count the stars or the sevens revealed. No sum outgrows a byte, so two lanes share a 16-bit multiplication."""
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
    for card in range(most):  # a card's places go over bits that have been used
        places = random_places(cards.places, common_key, card, among - card)
        store(cards.places, card, choose(counts > card, places, _NOWHERE))


@inlined
def _without_picked(cards: LaneCards, row: Vector, most: int) -> Vector:
    for card in range(most):
        row = row - (row > load(cards.places, card))
    return row
