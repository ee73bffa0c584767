"""I3: prices that are paid by discarding cards from hands, inventories or the satchel."""

from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import GameState, GameStep
from sim7c.tables.codes import Kind

HAND_ONLY, FROM_ITEMS, FROM_SATCHEL = 0, 1, 2  # where cards may come from besides the hand
ANY_KEYWORD = 0

_PAY_FROM_HAND = 1 << Kind.SKILL | 1 << Kind.CURSE | 1 << Kind.BONUS


@inlined
def _consider(game: GameState, card: int, keyword: int, count: int) -> int:
    """Add the card to the `count` payers listed so far, if it has the keyword. Returns the new count."""
    game.payers[count] = card
    return count + (keyword == ANY_KEYWORD or game.tables.cards[card].keywords & keyword != 0)


@kernel
def list_payers(game: GameState, seats: int, keyword: int, sources: int) -> int:
    """List in `game.payers` the cards with this keyword that these characters can pay with. Returns how many."""
    count = 0
    while seats:
        player = game.players[lowest_bit(seats)]
        seats &= seats - 1
        for index in range(player.count):
            if _PAY_FROM_HAND >> game.tables.cards[player.hand[index]].kind & 1:
                count = _consider(game, player.hand[index], keyword, count)
        dice = player.dice if sources & FROM_ITEMS else 0
        while dice:
            item = player.items[lowest_bit(dice)]
            dice &= dice - 1
            for index in range(item.count):
                count = _consider(game, item.cards[index], keyword, count)
    for index in range(game.satchel_count if sources & FROM_SATCHEL else 0):
        count = _consider(game, game.satchel[index], keyword, count)
    return count


@inlined
def can_pay(game: GameState, seat: int, modifier: int) -> bool:
    """Whether a character has the cards that a priced effect discards."""
    effect = game.tables.modifiers[modifier]
    return effect.paid_with == 0 or list_payers(game, 1 << seat, effect.paid_with, FROM_ITEMS) >= effect.price


@kernel
def list_debt_payers(game: GameState) -> int:
    """As `list_payers`, for the price that is being paid."""
    return list_payers(game, game.debt.seats, game.debt.keyword, game.debt.sources)


@kernel
def collect(game: GameState) -> None:
    """Ask for a card while any is owed and can be paid. Otherwise go on from where the price came due."""
    game.step = GameStep.PAY if game.debt.count and list_debt_payers(game) else game.debt.resume


@rare
def owe(game: GameState, seats: int, keyword: int, sources: int, count: int) -> None:
    """Have these characters discard cards of their choice, and then go on with `game.step`."""
    game.debt.keyword = keyword
    game.debt.count = count
    game.debt.seats = seats
    game.debt.sources = sources
    game.debt.resume = game.step
    collect(game)
