"""Packs a player's choice into one integer, and unpacks it.

A choice has five fields: the kind of move, a seat, a card, a value and a receiving seat. legal.py says what the fields
mean at each decision. The functions whose names end in `_of` each return one field.
"""

from sim7c.compiler.jit import kernel
from sim7c.tables.records import Codes


class MoveKind(Codes):
    """The kinds of choice that a player can make at a decision."""

    PASS = 0  # decline what is offered, or stop choosing
    PICK = 1  # select the player, card or value given in the choice's other fields
    DROP = 2  # discard a whole item (rule I3)
    SAVE = 3  # save the game (rule B4)
    TRADE = 4  # give an item to another character, or swap items with them (rule I5)
    CONCEDE = 5  # give up the game, because there is no legal choice


PASS = 0
CONCEDE = int(MoveKind.CONCEDE)


@kernel
def pack_choice(move: int, seat: int, card: int, value: int, other: int) -> int:
    """Return the fields of a choice packed into one integer. `other` is the receiving seat of a trade."""
    return move | seat << 4 | card << 8 | value << 24 | other << 40


@kernel
def pick(seat: int, card: int, value: int) -> int:
    """Encode the choice of a player (`seat`), a card and a value as one integer. Unused arguments are passed as 0."""
    return pack_choice(MoveKind.PICK, seat, card, value, 0)


@kernel
def drop(seat: int, die: int) -> int:
    """Return the integer that encodes the choice to discard item number `die` of the character in `seat`."""
    return pack_choice(MoveKind.DROP, seat, 0, die, 0)


@kernel
def trade(seat: int, die: int, receiver: int, their_top_card: int) -> int:
    """Return the integer that encodes the choice to trade item number `die` from the player `seat` to `receiver`.

    `their_top_card` is the top card of the item received in exchange, or 0 for a gift.
    """
    return pack_choice(MoveKind.TRADE, seat, their_top_card, die, receiver)


@kernel
def move_of(choice: int) -> int:
    """Return the kind of choice, such as passing or trading, that the integer `choice` encodes, as a `MoveKind`."""
    return choice & 0xF


@kernel
def seat_of(choice: int) -> int:
    """Return the seat (player index) from a choice that is encoded as one integer."""
    return choice >> 4 & 0xF


@kernel
def card_of(choice: int) -> int:
    """Return the card index from a choice that is encoded as one integer, or 0 if the choice involves no card."""
    return choice >> 8 & 0xFFFF


@kernel
def value_of(choice: int) -> int:
    """Return the value, such as an action index or a number of cards to draw, from a choice encoded as one integer."""
    return choice >> 24 & 0xFFFF


@kernel
def receiver_of(choice: int) -> int:
    """Return the seat of the character who receives the item, from a trade choice that is encoded as one integer."""
    return choice >> 40
