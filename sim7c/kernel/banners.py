"""Banners, which let the party take a different card number if it holds a matching card.

When an effect says to take a numbered card and shows a banner symbol, the party may add to that number the value of a
held card with the same symbol. Some banners let the values of several cards be added together.

See rule C3 in docs/rules.md.
"""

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
    """Work out which totals the party can make by adding the values on its cards with one banner symbol.

    For each total that can be made, `game.last_added[total]` is set to the index in `tables.banners` of the last card
    in the sum. It is 0 for other totals. Cards that cost no durability come first in the table, so a sum uses an item
    only if it must.

    Args:
        game: The game.
        first: The index of the banner's first entry in `tables.banners`.
        seats: A bit mask of the characters whose cards may be used.

    Returns:
        The index of the first entry after the banner's cards, where the list of resulting card numbers starts.
    """
    zero_row(game.last_added, 1 + limits.BANNER_TOTAL)
    index, highest_total = first, 0
    while game.tables.banners[index].card:
        value = game.tables.banners[index].value
        if is_held(game, game.tables.banners[index].card, seats):
            highest_total = min(highest_total + value, limits.BANNER_TOTAL)
            for step in range(highest_total - value + 1):
                total = highest_total - step  # go from high totals to low, so that no card is counted twice
                if not game.last_added[total] and (total == value or game.last_added[total - value]):
                    game.last_added[total] = index
        index += 1
    return index


@kernel
def _use_banner_card(game: GameState, index: int) -> int:
    """Log that the party uses one of its cards to raise the number of the card to take, and return the item used.

    The held card is the one in `tables.banners[index]`, and its use is also counted in the statistics. The result is a
    mask with the bit `seat * limits.ITEMS + die` set, where `die` is the item's index. It is 0 if no item loses
    durability.
    """
    card = game.tables.banners[index].card
    log_event(game, LogEvent.BANNER, game.task.seat, card, game.tables.banners[index].value, 0)
    game.tally.designs[game.tables.cards[card].design].used += 1
    if game.zone[card] != Zone.ITEM or game.tables.cards[card].keeps_durability:
        return 0
    return 1 << game.holder[card] * limits.ITEMS + game.slot[card]


@rare
def follow_banner(game: GameState, card: int, number: int) -> None:
    """Add the banner values of the party's chosen cards to a card number, and queue taking the resulting card.

    Any items among the chosen cards lose durability.

    `number` is the resulting card number. `card` is the chosen card, or 0 if the values of several cards are added. If
    both are 0, the party adds nothing and takes the number printed on the effect.
    """
    dice, index = 0, game.task.amount
    if card:
        while game.tables.banners[index].card != card:
            index += 1
        dice = _use_banner_card(game, index)
    elif number:
        index = add_up_banners(game, index, involved(game))
        while game.tables.banners[index].number != number:
            index += 1
        total = game.tables.banners[index].value
        while total:
            dice |= _use_banner_card(game, game.last_added[total])
            total -= game.tables.banners[game.last_added[total]].value
    while dice:
        wear(game, lowest_bit(dice) // limits.ITEMS, lowest_bit(dice) % limits.ITEMS)
        dice &= dice - 1
    push(game, Verb.TAKE, 0, number or game.task.subject, 0, game.task.seat)
