"""Hands and the satchel (S2, S4, V3)."""

from sim7c.kernel.jit import kernel
from sim7c.kernel.log import put, put_with
from sim7c.kernel.state import Game, Hero, Zone
from sim7c.kernel.stock import restock
from sim7c.tables.layout import Card, Kind, Limits


@kernel
def limits_now(game: Game) -> Limits:
    return game.tables.rules.limits[game.at_table]


@kernel
def skill_limit(game: Game, hero: Hero) -> int:
    return max(0, limits_now(game).skill_hand + hero.skill_hand)


@kernel
def may_hold(game: Game, seat: int, card: int) -> bool:
    """A4: a character's own cards go only to that character, and Curse cards to nobody."""
    printed = game.tables.cards[card]
    hero = game.heroes[seat]
    own = printed.owner == 0 or printed.owner == hero.character
    return printed.kind == Kind.SKILL and own and skill_limit(game, hero) > 0


@kernel
def _count_in(hero: Hero, printed: Card, change: int) -> None:
    hero.skills += change * (printed.kind == Kind.SKILL)
    hero.bonuses += change * (printed.kind == Kind.BONUS)
    hero.states += change * (printed.kind == Kind.STATE)
    hero.skill_hand += change * printed.skill_hand * (printed.durability == 0)


@kernel
def _add_effects(hero: Hero, printed: Card) -> None:
    if printed.durability == 0:
        hero.hand_affects |= printed.affects
        hero.hinders |= printed.hinders


@kernel
def hold(game: Game, seat: int, card: int) -> None:
    """Put a card in a hand that has a free slot."""
    hero = game.heroes[seat]
    hero.hand[hero.count] = card
    hero.count += 1
    _count_in(hero, game.tables.cards[card], 1)
    _add_effects(hero, game.tables.cards[card])
    game.holdings += 1
    game.crowded |= 1 << seat
    put_with(game, card, Zone.HAND, seat, 0)


@kernel
def _remove(game: Game, hero: Hero, card: int) -> None:
    hero.hand_affects = 0
    hero.hinders = 0
    kept = 0
    for index in range(hero.count):
        other = hero.hand[index]
        if other != card:
            hero.hand[kept] = other
            kept += 1
            _add_effects(hero, game.tables.cards[other])
    hero.count = kept
    _count_in(hero, game.tables.cards[card], -1)


@kernel
def in_hand(game: Game, seat: int, number: int) -> int:
    """The card of this number in a hand, or 0."""
    hero = game.heroes[seat]
    for index in range(hero.count):
        if game.tables.cards[hero.hand[index]].number == number:
            return hero.hand[index]
    return 0


@kernel
def leave_hand(game: Game, card: int) -> None:
    """Take a card out of the hand that holds it. Its companion leaves with it."""
    seat = game.holder[card]
    _remove(game, game.heroes[seat], card)
    game.holdings += 1
    game.crowded |= (game.tables.cards[card].skill_hand != 0) << seat
    number = game.tables.cards[card].companion
    companion = in_hand(game, seat, number) if number else 0
    if companion:
        _remove(game, game.heroes[seat], companion)
        restock(game, companion)


@kernel
def is_payment(game: Game, card: int, keyword: int) -> bool:
    printed = game.tables.cards[card]
    return printed.keywords & keyword != 0 and (printed.kind == Kind.SKILL or printed.kind == Kind.BONUS)


@kernel
def can_pay(game: Game, seat: int, modifier: int) -> bool:
    """Whether a hand holds what a priced effect discards."""
    effect = game.tables.modifiers[modifier]
    if effect.paid_with == 0:
        return True
    hero = game.heroes[seat]
    found = 0
    for index in range(hero.count):
        found += is_payment(game, hero.hand[index], effect.paid_with)
    return found >= effect.price


@kernel
def stow(game: Game, card: int) -> None:
    game.satchel[game.satchel_count] = card
    game.satchel_count += 1
    game.satchel_affects |= game.tables.cards[card].affects
    game.experience += game.tables.cards[card].kind == Kind.EXPERIENCE
    game.holdings += 1
    put(game, card, Zone.SATCHEL)


@kernel
def leave_satchel(game: Game, card: int) -> None:
    game.satchel_affects = 0
    kept = 0
    for index in range(game.satchel_count):
        other = game.satchel[index]
        if other != card:
            game.satchel[kept] = other
            kept += 1
            game.satchel_affects |= game.tables.cards[other].affects
    game.satchel_count = kept
    game.experience -= game.tables.cards[card].kind == Kind.EXPERIENCE
    game.holdings += 1
