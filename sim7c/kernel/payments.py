"""Prices that are paid by discarding cards from hands, items or the satchel.

The price being paid is stored in `game.debt`, and the players choose one card at a time. A payer is a card that could
be discarded to pay it.

See rule I3 in docs/rules.md.
"""

from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import GameState, GameStep
from sim7c.tables.codes import Kind

HAND_ONLY, FROM_ITEMS, FROM_SATCHEL = 0, 1, 2  # flags for where the cards that pay a price may come from
ANY_KEYWORD = 0

_PAY_FROM_HAND = 1 << Kind.SKILL | 1 << Kind.CURSE | 1 << Kind.BONUS


@inlined
def _append_if_eligible(game: GameState, card: int, keyword: int, count: int) -> int:
    """Append a card to `game.payers`, the cards that can pay a price, if it has the required keyword.

    `count` is the length of that list so far. Returns its new length.
    """
    game.payers[count] = card
    return count + (keyword == ANY_KEYWORD or game.tables.cards[card].keywords & keyword != 0)


@kernel
def list_payers(game: GameState, seats: int, keyword: int, sources: int) -> int:
    """Fill `game.payers` with the cards that can be discarded to pay a price, and return how many there are.

    Args:
        game: The game.
        seats: A bit mask of the characters who may pay.
        keyword: The bit of the keyword that a card must have, or ANY_KEYWORD.
        sources: The flags FROM_ITEMS and FROM_SATCHEL, which allow cards from there as well as from the hands.
    """
    count = 0
    while seats:
        player = game.players[lowest_bit(seats)]
        seats &= seats - 1
        for index in range(player.count):
            if _PAY_FROM_HAND >> game.tables.cards[player.hand[index]].kind & 1:
                count = _append_if_eligible(game, player.hand[index], keyword, count)
        dice = player.dice if sources & FROM_ITEMS else 0
        while dice:
            item = player.items[lowest_bit(dice)]
            dice &= dice - 1
            for index in range(item.count):
                count = _append_if_eligible(game, item.cards[index], keyword, count)
    for index in range(game.satchel_count if sources & FROM_SATCHEL else 0):
        count = _append_if_eligible(game, game.satchel[index], keyword, count)
    return count


@inlined
def can_pay(game: GameState, seat: int, modifier: int) -> bool:
    """Return whether a character has enough cards to pay for using the effect `tables.modifiers[modifier]`."""
    effect = game.tables.modifiers[modifier]
    return effect.paid_with == 0 or list_payers(game, 1 << seat, effect.paid_with, FROM_ITEMS) >= effect.price


@kernel
def list_debt_payers(game: GameState) -> int:
    """Fill `game.payers` with the cards that can pay the price in `game.debt`, and return how many there are."""
    return list_payers(game, game.debt.seats, game.debt.keyword, game.debt.sources)


@kernel
def collect(game: GameState) -> None:
    """Ask the players to discard a card toward `game.debt`, if any is still owed and they have one.

    Otherwise, resume the step that the payment interrupted.
    """
    game.step = GameStep.PAY if game.debt.count and list_debt_payers(game) else game.debt.resume


@rare
def owe(game: GameState, seats: int, keyword: int, sources: int, count: int) -> None:
    """Start a payment in which the characters in `seats` choose and discard `count` cards with a keyword.

    The game returns to the current `game.step` when the payment is over. `list_payers` describes the other arguments.
    """
    game.debt.keyword = keyword
    game.debt.count = count
    game.debt.seats = seats
    game.debt.sources = sources
    game.debt.resume = game.step
    collect(game)
