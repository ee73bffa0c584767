"""I2, I3, I5: dice, and the cards stacked under them."""

from sim7c.kernel.hands import announce, limits_now
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.lasting import enlist, withdraw
from sim7c.kernel.log import Event, note, put_with
from sim7c.kernel.machine import copy, count_bits, lowest_bit
from sim7c.kernel.state import ITEM_SLOTS, Game, Hero, Item, Zone
from sim7c.tables.layout import Card

HIGHEST_DURABILITY = 6


@kernel
def has_free_die(game: Game, hero: Hero) -> bool:
    return count_bits(hero.dice) < limits_now(game).items


@kernel
def free_die(hero: Hero) -> int:
    return lowest_bit(~hero.dice)


@kernel
def size_limit(game: Game, item: Item) -> int:
    return limits_now(game).item_size + item.room


@inlined
def may_join(game: Game, item: Item, card: int) -> bool:
    return item.count < min(size_limit(game, item) + game.tables.cards[card].item_size, ITEM_SLOTS)


@inlined
def added_durability(item: Item, top: Card, joining: Card) -> int:
    """I2: a card adds its durability only if it shares a keyword with the top card."""
    return min(HIGHEST_DURABILITY - item.durability, joining.durability * (joining.keywords & top.keywords != 0))


@inlined
def set_durability(game: Game, seat: int, die: int, durability: int) -> None:
    game.heroes[seat].items[die].durability = durability
    note(game, Event.DURABILITY, seat, die, durability, 0)


@inlined
def _put_to_work(game: Game, seat: int, die: int, card: int) -> None:
    printed = game.tables.cards[card]
    if printed.first_modifier < printed.end_modifier:
        game.heroes[seat].skill_hand += printed.skill_hand
        game.heroes[seat].items[die].room += printed.item_size
        game.crowded |= (printed.skill_hand != 0) << seat
        enlist(game, card, 1 << seat, 0, die)
    game.slot[card] = die
    announce(game, card)
    put_with(game, card, Zone.ITEM, seat, die)


@inlined
def _put_out_of_work(game: Game, seat: int, item: Item, card: int) -> None:
    printed = game.tables.cards[card]
    if printed.first_modifier < printed.end_modifier:
        game.heroes[seat].skill_hand -= printed.skill_hand
        item.room -= printed.item_size
        game.crowded |= (printed.skill_hand | printed.item_size != 0) << seat
        withdraw(game, card)


@kernel
def add_to_item(game: Game, seat: int, die: int, card: int) -> None:
    """Put a card on a free die, or under an item's cards."""
    item = game.heroes[seat].items[die]
    printed = game.tables.cards[card]
    joined = item.durability + added_durability(item, game.tables.cards[item.cards[0]], printed)
    durability = joined if item.count else printed.durability
    item.cards[item.count] = card
    item.count += 1
    game.heroes[seat].dice |= 1 << die
    _put_to_work(game, seat, die, card)
    set_durability(game, seat, die, durability)


@kernel
def leave_item(game: Game, card: int) -> None:
    """I3: take one card out. The die stays as it is, while any card is left."""
    seat, die = game.holder[card], game.slot[card]
    item = game.heroes[seat].items[die]
    item.count -= 1
    index = item.count
    carried = item.cards[index]
    while carried != card:
        index -= 1
        item.cards[index], carried = carried, item.cards[index]
    game.heroes[seat].dice &= ~((item.count == 0) << die)
    game.item_departures += 1
    _put_out_of_work(game, seat, item, card)


@rare
def _release(game: Game, seat: int, die: int) -> None:
    item = game.heroes[seat].items[die]
    for index in range(item.count):
        _put_out_of_work(game, seat, item, item.cards[index])


@rare
def _claim(game: Game, seat: int, die: int) -> None:
    hero = game.heroes[seat]
    item = hero.items[die]
    hero.dice = hero.dice & ~(1 << die) | (item.count > 0) << die
    for index in range(item.count):
        _put_to_work(game, seat, die, item.cards[index])
    if item.count:
        set_durability(game, seat, die, item.durability)


@rare
def swap_items(game: Game, seat: int, die: int, receiver: int, their_die: int) -> None:
    """I5: exchange what two dice hold. To give, the receiver's is a free one."""
    _release(game, seat, die)
    _release(game, receiver, their_die)
    copy(game.spare_item, game.heroes[seat].items[die])
    copy(game.heroes[seat].items[die], game.heroes[receiver].items[their_die])
    copy(game.heroes[receiver].items[their_die], game.spare_item)
    _claim(game, seat, die)
    _claim(game, receiver, their_die)
    game.item_departures += 1
