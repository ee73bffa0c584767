"""I2, I3, I5: dice, and the cards stacked under them."""

from sim7c.compiler.intrinsics import copy, count_bits, lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.hands import limits_now
from sim7c.kernel.lasting import activate_effects, deactivate_effects
from sim7c.kernel.log import LogEvent, log_event, set_zone_and_holder
from sim7c.kernel.state import ITEM_SLOTS, GameState, ItemState, PlayerState, Zone
from sim7c.tables.layout import CardRecord

HIGHEST_DURABILITY = 6


@kernel
def has_free_die(game: GameState, player: PlayerState) -> bool:
    """S2: whether this character may start another item."""
    return count_bits(player.dice) < limits_now(game).items


@kernel
def free_die(player: PlayerState) -> int:
    """Return the lowest die that holds no item."""
    return lowest_bit(~player.dice)


@kernel
def size_limit(game: GameState, item: ItemState) -> int:
    """S2: return how many cards this item may hold, with what its own cards add."""
    return limits_now(game).item_size + item.room


@inlined
def may_join(game: GameState, item: ItemState, card: int) -> bool:
    """I2: whether an item has room for this card."""
    return item.count < min(size_limit(game, item) + game.tables.cards[card].item_size, ITEM_SLOTS)


@inlined
def added_durability(item: ItemState, top: CardRecord, joining: CardRecord) -> int:
    """I2: return the durability that a card adds to an item, which needs a keyword in common with the top card."""
    return min(HIGHEST_DURABILITY - item.durability, joining.durability * (joining.keywords & top.keywords != 0))


@inlined
def set_durability(game: GameState, seat: int, die: int, durability: int) -> None:
    """Set the die of an item."""
    game.players[seat].items[die].durability = durability
    log_event(game, LogEvent.DURABILITY, seat, die, durability, 0)


@inlined
def _enter_item(game: GameState, seat: int, die: int, card: int) -> None:
    """Record that a card is in an item, and put its lasting effects in play."""
    printed = game.tables.cards[card]
    if printed.first_modifier < printed.end_modifier:
        game.players[seat].skill_hand += printed.skill_hand
        game.players[seat].items[die].room += printed.item_size
        game.over_limit |= (printed.skill_hand != 0) << seat
        activate_effects(game, card, 1 << seat, 0, die)
    game.slot[card] = die
    game.item_changes += 1
    set_zone_and_holder(game, card, Zone.ITEM, seat, die)


@inlined
def _exit_item(game: GameState, seat: int, item: ItemState, card: int) -> None:
    """Take the lasting effects of a card that leaves an item out of play."""
    printed = game.tables.cards[card]
    if printed.first_modifier < printed.end_modifier:
        game.players[seat].skill_hand -= printed.skill_hand
        item.room -= printed.item_size
        game.over_limit |= (printed.skill_hand | printed.item_size != 0) << seat
        deactivate_effects(game, card)


@kernel
def add_to_item(game: GameState, seat: int, die: int, card: int) -> None:
    """Put a card on a free die, or under an item's cards."""
    item = game.players[seat].items[die]
    printed = game.tables.cards[card]
    joined = item.durability + added_durability(item, game.tables.cards[item.cards[0]], printed)
    durability = joined if item.count else printed.durability
    item.cards[item.count] = card
    item.count += 1
    game.players[seat].dice |= 1 << die
    _enter_item(game, seat, die, card)
    set_durability(game, seat, die, durability)


@kernel
def leave_item(game: GameState, card: int) -> None:
    """I3: take one card out. The die stays as it is, while any card is left."""
    seat, die = game.holder[card], game.slot[card]
    item = game.players[seat].items[die]
    item.count -= 1
    index = item.count
    carried = item.cards[index]
    while carried != card:
        index -= 1
        item.cards[index], carried = carried, item.cards[index]
    game.players[seat].dice &= ~((item.count == 0) << die)
    game.item_changes += 1
    _exit_item(game, seat, item, card)


@rare
def _release(game: GameState, seat: int, die: int) -> None:
    """Take the effects of all of an item's cards out of play, before it changes hands."""
    item = game.players[seat].items[die]
    for index in range(item.count):
        _exit_item(game, seat, item, item.cards[index])


@rare
def _claim(game: GameState, seat: int, die: int) -> None:
    """Record the item that has just come to this die, and put the effects of its cards in play."""
    player = game.players[seat]
    item = player.items[die]
    player.dice = player.dice & ~(1 << die) | (item.count > 0) << die
    for index in range(item.count):
        _enter_item(game, seat, die, item.cards[index])
    if item.count:
        set_durability(game, seat, die, item.durability)


@rare
def swap_items(game: GameState, seat: int, die: int, receiver: int, their_die: int) -> None:
    """I5: exchange what two dice hold. To give, the receiver's is a free one."""
    _release(game, seat, die)
    _release(game, receiver, their_die)
    copy(game.spare_item, game.players[seat].items[die])
    copy(game.players[seat].items[die], game.players[receiver].items[their_die])
    copy(game.players[receiver].items[their_die], game.spare_item)
    _claim(game, seat, die)
    _claim(game, receiver, their_die)
    game.item_changes += 1
