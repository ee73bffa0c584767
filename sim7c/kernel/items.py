"""I2, I3, I5: dice, and the cards stacked under them."""

from sim7c.kernel.hands import limits_now
from sim7c.kernel.jit import kernel
from sim7c.kernel.log import Event, note, put_with
from sim7c.kernel.machine import copy, count_bits, lowest_bit
from sim7c.kernel.state import ITEM_SLOTS, Game, Hero, Item, Zone

HIGHEST_DURABILITY = 6


@kernel
def has_free_die(game: Game, hero: Hero) -> bool:
    return count_bits(hero.dice) < limits_now(game).items


@kernel
def free_die(hero: Hero) -> int:
    return lowest_bit(hero.dice + 1 & ~hero.dice)


@kernel
def size_limit(game: Game, item: Item) -> int:
    size = limits_now(game).item_size
    for index in range(item.count):
        size += game.tables.cards[item.cards[index]].item_size
    return min(size, ITEM_SLOTS)


@kernel
def may_join(game: Game, item: Item, card: int) -> bool:
    return item.count < min(size_limit(game, item) + game.tables.cards[card].item_size, ITEM_SLOTS)


@kernel
def joined_durability(game: Game, item: Item, card: int) -> int:
    """I2: a card adds its durability only if it shares a keyword with the top card."""
    printed = game.tables.cards[card]
    if item.count == 0:
        return printed.durability
    if printed.keywords & game.tables.cards[item.cards[0]].keywords:
        return min(HIGHEST_DURABILITY, item.durability + printed.durability)
    return item.durability


@kernel
def set_durability(game: Game, seat: int, die: int, durability: int) -> None:
    game.heroes[seat].items[die].durability = durability
    note(game, Event.DURABILITY, seat, die, durability, 0)


@kernel
def _take_stock(game: Game, hero: Hero) -> None:
    hero.item_affects = 0
    dice = hero.dice
    while dice:
        hero.item_affects |= hero.items[lowest_bit(dice)].affects
        dice &= dice - 1
    game.holdings += 1


@kernel
def add_to_item(game: Game, seat: int, die: int, card: int) -> None:
    """Put a card on a free die, or under an item's cards."""
    hero = game.heroes[seat]
    item = hero.items[die]
    durability = joined_durability(game, item, card)
    item.cards[item.count] = card
    item.count += 1
    item.affects |= game.tables.cards[card].affects
    hero.dice |= 1 << die
    hero.item_affects |= item.affects
    hero.skill_hand += game.tables.cards[card].skill_hand
    game.holdings += 1
    game.crowded |= (game.tables.cards[card].skill_hand != 0) << seat
    put_with(game, card, Zone.ITEM, seat, die)
    set_durability(game, seat, die, durability)


@kernel
def leave_item(game: Game, card: int) -> None:
    """I3: take one card out. The die stays as it is, while any card is left."""
    hero = game.heroes[game.holder[card]]
    item = hero.items[game.die[card]]
    item.affects = 0
    kept = 0
    for index in range(item.count):
        other = item.cards[index]
        if other != card:
            item.cards[kept] = other
            kept += 1
            item.affects |= game.tables.cards[other].affects
    item.count = kept
    if kept == 0:
        hero.dice &= ~(1 << game.die[card])
    hero.skill_hand -= game.tables.cards[card].skill_hand
    if game.tables.cards[card].skill_hand or game.tables.cards[card].item_size:
        game.crowded |= 1 << game.holder[card]
    _take_stock(game, hero)


@kernel
def _claim(game: Game, seat: int, die: int, other: int) -> None:
    hero = game.heroes[seat]
    item = hero.items[die]
    hero.dice = hero.dice & ~(1 << die) | (item.count > 0) << die
    for index in range(item.count):
        hero.skill_hand += game.tables.cards[item.cards[index]].skill_hand
        game.heroes[other].skill_hand -= game.tables.cards[item.cards[index]].skill_hand
        put_with(game, item.cards[index], Zone.ITEM, seat, die)
    if item.count:
        set_durability(game, seat, die, item.durability)
    _take_stock(game, hero)


@kernel
def swap_items(game: Game, seat: int, die: int, receiver: int, their_die: int) -> None:
    """I5: exchange what two dice hold. To give, the receiver's is a free one."""
    copy(game.spare_item, game.heroes[seat].items[die])
    copy(game.heroes[seat].items[die], game.heroes[receiver].items[their_die])
    copy(game.heroes[receiver].items[their_die], game.spare_item)
    _claim(game, seat, die, receiver)
    _claim(game, receiver, their_die, seat)
    game.crowded = game.present
