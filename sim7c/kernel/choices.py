"""A choice packed into one integer: a move, a seat, a card and two numbers.

legal.py says what the fields mean at each decision. The functions that end in `_of` unpack them.
"""

from sim7c.compiler.jit import kernel
from sim7c.tables.records import Codes


class MoveKind(Codes):
    """The kinds of choice."""

    PASS = 0  # decline, or be done
    PICK = 1
    DROP = 2  # an item (I3)
    SAVE = 3  # B4
    TRADE = 4  # I5
    CONCEDE = 5  # there is no legal choice


PASS = 0
CONCEDE = int(MoveKind.CONCEDE)


@kernel
def pack_choice(move: int, seat: int, card: int, value: int, other: int) -> int:
    return move | seat << 4 | card << 8 | value << 24 | other << 40


@kernel
def pick(seat: int, card: int, value: int) -> int:
    """Return the choice of a seat, a card and a value."""
    return pack_choice(MoveKind.PICK, seat, card, value, 0)


@kernel
def drop(seat: int, die: int) -> int:
    """Return the choice to drop the item on this die."""
    return pack_choice(MoveKind.DROP, seat, 0, die, 0)


@kernel
def trade(seat: int, die: int, receiver: int, their_top_card: int) -> int:
    """Return the choice to give an item, or to swap it for the one with that top card."""
    return pack_choice(MoveKind.TRADE, seat, their_top_card, die, receiver)


@kernel
def move_of(choice: int) -> int:
    return choice & 0xF


@kernel
def seat_of(choice: int) -> int:
    return choice >> 4 & 0xF


@kernel
def card_of(choice: int) -> int:
    return choice >> 8 & 0xFFFF


@kernel
def value_of(choice: int) -> int:
    return choice >> 24 & 0xFFFF


@kernel
def receiver_of(choice: int) -> int:
    return choice >> 40
