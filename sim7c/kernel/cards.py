"""Removes cards from play, and finds the cards that the party holds.

A discarded card goes to the discard pile or to the Past (the discard pile of Adventure and Exploration cards). A
returned card goes back to its own deck, and a banished card leaves the game.

See rule C5 in docs/rules.md.
"""

from sim7c.compiler.jit import kernel
from sim7c.kernel.board import clear_way, leave_board
from sim7c.kernel.deck import shuffle_in, take_out
from sim7c.kernel.hands import leave_hand, leave_satchel
from sim7c.kernel.items import leave_item
from sim7c.kernel.log import set_zone
from sim7c.kernel.state import GameState, Zone
from sim7c.kernel.stock import leave_past, restock, send_to_past
from sim7c.tables.codes import Kind
from sim7c.tables.records import Codes

_HELD_ZONES = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL


class Removal(Codes):
    """The ways for a card to leave play."""

    DISCARDED = 0
    BANISHED = 1
    RETURNED = 2


@kernel
def in_play(game: GameState, character: int) -> bool:
    """Return whether a character is being played by a player who is currently at the table."""
    for seat in range(game.seats):
        if game.players[seat].character == character:
            return game.present >> seat & 1 != 0
    return False


@kernel
def put_away(game: GameState, card: int, removal: int) -> None:
    """Discard, banish or return a card that the caller has already removed from its previous location.

    `removal` is a `Removal` code. A character's own Skill card is set aside instead of being discarded or returned
    while that character is not in play (rules E2, E3).
    """
    printed_card = game.tables.cards[card]
    if removal == Removal.BANISHED and not printed_card.never_banished:
        set_zone(game, card, Zone.BANISHED)
    elif printed_card.kind > Kind.CURSE:
        if removal == Removal.RETURNED:
            restock(game, card)
        else:
            send_to_past(game, card)
    elif printed_card.owner and not in_play(game, printed_card.owner):
        set_zone(game, card, Zone.AWAY)
    elif removal == Removal.RETURNED:
        shuffle_in(game, game.deck, card, Zone.DECK)
    else:
        shuffle_in(game, game.pile, card, Zone.PILE)


@kernel
def discard_item(game: GameState, seat: int, die: int) -> None:
    """Discard all the cards of one of a character's items, which frees the item's durability die."""
    item = game.players[seat].items[die]
    while item.count:
        card = item.cards[item.count - 1]
        leave_item(game, card)
        put_away(game, card, Removal.DISCARDED)


@kernel
def dispose(game: GameState, card: int, removal: int, seat: int) -> None:
    """Remove a card from wherever it is, and discard, banish or return it as the `Removal` code says.

    Terrains on the board and Character cards are left in place. A card that is already discarded can still be banished
    or returned.
    """
    zone = game.zone[card]
    kind = game.tables.cards[card].kind
    if kind == Kind.CHARACTER or (kind == Kind.TERRAIN and zone == Zone.BOARD):
        return
    if zone == Zone.ITEM:
        leave_item(game, card)
    elif zone == Zone.HAND:
        leave_hand(game, card)
    elif zone == Zone.BOARD:
        leave_board(game, card)
    elif zone == Zone.SATCHEL:
        leave_satchel(game, card)
    elif zone == Zone.PAST and removal != Removal.DISCARDED:
        leave_past(game, card)
    elif zone == Zone.PILE and removal != Removal.DISCARDED:
        take_out(game, game.pile, card)
    elif zone != Zone.SHOWN and zone != Zone.EVENT:
        return
    put_away(game, card, removal)
    if kind == Kind.OBSTACLE and zone == Zone.BOARD:
        clear_way(game, game.holder[card], seat)


@kernel
def dismiss(game: GameState, card: int) -> None:
    """Discard or banish a temporary event that is over, unless an effect has put it away already (rule C6)."""
    if game.zone[card] == Zone.EVENT:
        put_away(game, card, Removal.BANISHED if game.tables.cards[card].banish else Removal.DISCARDED)


@kernel
def is_held(game: GameState, card: int, seats: int) -> bool:
    """Return whether a card is in the party's satchel, or is held by a character in the bit mask `seats`.

    A Skill card in hand that has yet to be crafted into an item does not count as held.
    """
    zone = game.zone[card]
    if zone == Zone.ITEM or (zone == Zone.HAND and game.tables.cards[card].durability == 0):
        return seats >> game.holder[card] & 1 != 0
    return zone == Zone.SATCHEL


@kernel
def held_numbered(game: GameState, number: int, seats: int) -> int:
    """Return a card with the given number that is in the satchel or held by one of `seats`, or 0 if none is."""
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        if _HELD_ZONES >> game.zone[card] & 1 and is_held(game, card, seats):
            return card
    return 0
