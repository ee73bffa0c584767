"""C3: adding the values of cards that bear a banner to a number."""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, zero_row
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.cards import is_held
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.state import GameState, Zone
from sim7c.kernel.taking import involved, wear
from sim7c.kernel.work import push
from sim7c.tables.codes import Verb


@rare
def add_up_banners(game: GameState, first: int, seats: int) -> int:
    """Fill `game.last_added`: for each total that the cards held can make, the entry of the last card that it takes.

    The banner's entries begin at `first`. Cards that cost no durability are listed first, so a total takes no item
    where it can do without. Returns the entry of the first number.
    """
    zero_row(game.last_added, 1 + limits.BANNER_TOTAL)
    index, most = first, 0
    while game.tables.banners[index].card:
        value = game.tables.banners[index].value
        if is_held(game, game.tables.banners[index].card, seats):
            most = min(most + value, limits.BANNER_TOTAL)
            for step in range(most - value + 1):
                total = most - step  # downward, so that no card is counted twice
                if not game.last_added[total] and (total == value or game.last_added[total - value]):
                    game.last_added[total] = index
        index += 1
    return index


@kernel
def _show_banner(game: GameState, index: int) -> int:
    """Use the card of an entry. Returns the bit of the die that it wears, eight to a seat, or 0."""
    card = game.tables.banners[index].card
    log_event(game, LogEvent.BANNER, game.task.seat, card, game.tables.banners[index].value, 0)
    game.tally.designs[game.tables.cards[card].design].used += 1
    if game.zone[card] != Zone.ITEM or game.tables.cards[card].keeps_durability:
        return 0
    return 1 << game.holder[card] * limits.ITEMS + game.slot[card]


@rare
def follow_banner(game: GameState, card: int, number: int) -> None:
    """Take the number that this card's value leads to, or with card 0 several values. Number 0 is the one printed."""
    dice, index = 0, game.task.amount
    if card:
        while game.tables.banners[index].card != card:
            index += 1
        dice = _show_banner(game, index)
    elif number:
        index = add_up_banners(game, index, involved(game))
        while game.tables.banners[index].number != number:
            index += 1
        total = game.tables.banners[index].value
        while total:
            dice |= _show_banner(game, game.last_added[total])
            total -= game.tables.banners[game.last_added[total]].value
    while dice:
        wear(game, lowest_bit(dice) // limits.ITEMS, lowest_bit(dice) % limits.ITEMS)
        dice &= dice - 1
    push(game, Verb.TAKE, 0, number or game.task.subject, 0, game.task.seat)
