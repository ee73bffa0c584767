"""Builds, changes and trades the characters' items.

An item is a stack of cards with a die on top that shows its remaining durability. In the code, `die` is the index of an
item among one character's items.

See rules I2, I3, I5 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import copy, count_bits, lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.hands import limits_now
from sim7c.kernel.lasting import activate_effects, deactivate_effects
from sim7c.kernel.log import LogEvent, log_event, set_zone_and_holder
from sim7c.kernel.state import ITEM_SLOTS, GameState, ItemState, PlayerState, Zone
from sim7c.tables.layout import CardRecord

HIGHEST_DURABILITY = 6


@inlined
def item_index(seat: int, die: int) -> int:
    """Return the number of one character's item slot among the slots of the whole party."""
    return seat * limits.ITEMS + die


@inlined
def item_at(game: GameState, index: int) -> ItemState:
    """Return the item in the slot that `item_index` gives this number."""
    return game.players[index // limits.ITEMS].items[index % limits.ITEMS]


@inlined
def _count_change(game: GameState, seat: int, die: int) -> None:
    """Record that a card has entered or left an item, so that agents can tell which of their summaries are stale."""
    game.item_changed_at[item_index(seat, die)] = game.item_changes
    game.item_changes += 1


@kernel
def has_free_die(game: GameState, player: PlayerState) -> bool:
    """Return whether a character has fewer items than the limit, and so may start a new one (rule S2)."""
    return count_bits(player.dice) < limits_now(game).items


@kernel
def free_die(player: PlayerState) -> int:
    """Return the index of a character's first unused item slot."""
    return lowest_bit(~player.dice)


@kernel
def size_limit(game: GameState, item: ItemState) -> int:
    """Return how many cards an item may hold, including any extra room that its own cards give (rule S2)."""
    return limits_now(game).item_size + item.room


@inlined
def may_join(game: GameState, item: ItemState, card: int) -> bool:
    """Return whether an item (a stack of cards that share one durability die) has room for one more card (rule I2)."""
    return item.count < min(size_limit(game, item) + game.tables.cards[card].item_size, ITEM_SLOTS)


@inlined
def added_durability(item: ItemState, top: CardRecord, joining: CardRecord) -> int:
    """Return the durability that an item gains when the card `joining` is added to it (rule I2).

    It gains none unless that card shares a keyword with the item's top card, and it never goes above 6.
    """
    return min(HIGHEST_DURABILITY - item.durability, joining.durability * (joining.keywords & top.keywords != 0))


@inlined
def set_durability(game: GameState, seat: int, die: int, durability: int) -> None:
    """Set and log the durability of one of a character's items."""
    game.players[seat].items[die].durability = durability
    game.item_changed_at[item_index(seat, die)] = game.item_changes
    log_event(game, LogEvent.DURABILITY, seat, die, durability, 0)


@inlined
def _enter_item(game: GameState, seat: int, die: int, card: int) -> None:
    """Record that a card is now part of an item, and activate the card's lasting effects."""
    printed_card = game.tables.cards[card]
    if printed_card.first_modifier < printed_card.end_modifier:
        game.players[seat].skill_hand += printed_card.skill_hand
        game.players[seat].items[die].room += printed_card.item_size
        game.over_limit |= (printed_card.skill_hand != 0) << seat
        activate_effects(game, card, 1 << seat, 0, die)
    game.slot[card] = die
    _count_change(game, seat, die)
    set_zone_and_holder(game, card, Zone.ITEM, seat, die)


@inlined
def _exit_item(game: GameState, seat: int, item: ItemState, card: int) -> None:
    """Deactivate the lasting effects of a card that is leaving an item."""
    printed_card = game.tables.cards[card]
    if printed_card.first_modifier < printed_card.end_modifier:
        game.players[seat].skill_hand -= printed_card.skill_hand
        item.room -= printed_card.item_size
        game.over_limit |= (printed_card.skill_hand | printed_card.item_size != 0) << seat
        deactivate_effects(game, card)


@kernel
def add_to_item(game: GameState, seat: int, die: int, card: int) -> None:
    """Add a card to the bottom of one of a character's items, or start a new item if the slot `die` is empty."""
    item = game.players[seat].items[die]
    printed_card = game.tables.cards[card]
    combined_durability = item.durability + added_durability(item, game.tables.cards[item.cards[0]], printed_card)
    durability = combined_durability if item.count else printed_card.durability
    item.cards[item.count] = card
    item.count += 1
    game.players[seat].dice |= 1 << die
    _enter_item(game, seat, die, card)
    set_durability(game, seat, die, durability)


@kernel
def leave_item(game: GameState, card: int) -> None:
    """Remove one card from its item. The item keeps its durability, and ceases to exist when it has no cards.

    See rule I3 in docs/rules.md.
    """
    seat, die = game.holder[card], game.slot[card]
    item = game.players[seat].items[die]
    item.count -= 1
    index = item.count
    carried = item.cards[index]
    while carried != card:
        index -= 1
        item.cards[index], carried = carried, item.cards[index]
    game.players[seat].dice &= ~((item.count == 0) << die)
    _count_change(game, seat, die)
    _exit_item(game, seat, item, card)


@rare
def _deactivate_item(game: GameState, seat: int, die: int) -> None:
    """Deactivate the lasting effects of all the cards in an item, before the item is traded."""
    item = game.players[seat].items[die]
    for index in range(item.count):
        _exit_item(game, seat, item, item.cards[index])


@rare
def _activate_item(game: GameState, seat: int, die: int) -> None:
    """Register the item that a trade has just put into a character's item slot, and activate its cards' effects."""
    player = game.players[seat]
    item = player.items[die]
    player.dice = player.dice & ~(1 << die) | (item.count > 0) << die
    for index in range(item.count):
        _enter_item(game, seat, die, item.cards[index])
    if item.count:
        set_durability(game, seat, die, item.durability)


@rare
def swap_items(game: GameState, seat: int, die: int, receiver: int, their_die: int) -> None:
    """Exchange the contents of two characters' item slots. To give an item away, pass an empty slot as `their_die`.

    See rule I5 in docs/rules.md.
    """
    _deactivate_item(game, seat, die)
    _deactivate_item(game, receiver, their_die)
    copy(game.spare_item, game.players[seat].items[die])
    copy(game.players[seat].items[die], game.players[receiver].items[their_die])
    copy(game.players[receiver].items[their_die], game.spare_item)
    _activate_item(game, seat, die)
    _activate_item(game, receiver, their_die)
