"""Hands and the satchel (S2, S4, V3)."""

from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, enlist, withdraw
from sim7c.kernel.log import put, put_with
from sim7c.kernel.state import ARRIVAL_SLOTS, HAND_SLOTS, Game, Hero, Zone
from sim7c.kernel.stock import restock
from sim7c.tables.layout import CURSE_IS_KEPT, Card, Kind, Limits


@kernel
def limits_now(game: Game) -> Limits:
    return game.tables.rules.limits[game.at_table]


@kernel
def skill_limit(game: Game, hero: Hero) -> int:
    return max(0, limits_now(game).skill_hand + hero.skill_hand)


@inlined
def may_hold(game: Game, seat: int, card: int) -> bool:
    """A4: a character's own cards go only to that character, and Curse cards to nobody."""
    printed = game.tables.cards[card]
    hero = game.heroes[seat]
    own = (printed.owner == 0) | (printed.owner == hero.character)
    return own & (printed.kind == Kind.SKILL) & (skill_limit(game, hero) > 0)


@kernel
def may_keep(game: Game, seat: int, card: int) -> bool:
    """A4: as `may_hold`, but an effect on the action under way can allow a Curse card."""
    printed, hero = game.tables.cards[card], game.heroes[seat]
    if printed.kind != Kind.CURSE or not game.act.aid.curse_rules & CURSE_IS_KEPT:
        return may_hold(game, seat, card)
    return (printed.owner == 0 or printed.owner == hero.character) and skill_limit(game, hero) > 0


@kernel
def has_hand_room(game: Game, seat: int) -> bool:
    return game.heroes[seat].count < HAND_SLOTS


@kernel
def announce(game: Game, card: int) -> None:
    """List a card among the latest to reach a hand, an item or the satchel."""
    game.arrivals[game.arrival_count & ARRIVAL_SLOTS - 1] = card
    game.arrival_count += 1


@inlined
def _count_in(game: Game, hero: Hero, printed: Card, change: int) -> None:
    hero.skills += change * (printed.kind <= Kind.CURSE)  # a Curse card that is kept counts as a Skill card
    hero.bonuses += change * (printed.kind == Kind.BONUS)
    hero.states += change * (printed.kind == Kind.STATE)
    hero.changes += 1


@kernel
def hold(game: Game, seat: int, card: int) -> None:
    """Put a card in a hand that has a free slot."""
    hero, printed = game.heroes[seat], game.tables.cards[card]
    game.slot[card] = hero.count
    hero.hand[hero.count] = card
    hero.count += 1
    _count_in(game, hero, printed, 1)
    if printed.works_in_hand:
        hero.skill_hand += printed.skill_hand
        enlist(game, card, 1 << seat, 0, NO_DIE)
    game.crowded |= ((hero.skills > skill_limit(game, hero)) | (hero.bonuses > limits_now(game).bonus_hand)) << seat
    announce(game, card)
    put_with(game, card, Zone.HAND, seat, 0)


@inlined
def _remove(game: Game, seat: int, card: int) -> None:
    hero, printed = game.heroes[seat], game.tables.cards[card]
    hero.count -= 1
    last = hero.hand[hero.count]
    hero.hand[game.slot[card]] = last
    game.slot[last] = game.slot[card]
    _count_in(game, hero, printed, -1)
    if printed.works_in_hand:
        hero.skill_hand -= printed.skill_hand
        game.crowded |= (printed.skill_hand != 0) << seat
        withdraw(game, card)


@kernel
def in_hand(game: Game, seat: int, number: int) -> int:
    """The card of this number in a hand, or 0."""
    hero = game.heroes[seat]
    found = 0
    for index in range(hero.count):
        found = hero.hand[index] if game.tables.cards[hero.hand[index]].number == number else found
    return found


@rare
def _return_companion(game: Game, seat: int, number: int) -> None:
    companion = in_hand(game, seat, number)
    if companion:
        _remove(game, seat, companion)
        restock(game, companion)


@kernel
def leave_hand(game: Game, card: int) -> None:
    """Take a card out of the hand that holds it. Its companion leaves with it."""
    _remove(game, game.holder[card], card)
    if game.tables.cards[card].companion:
        _return_companion(game, game.holder[card], game.tables.cards[card].companion)


@kernel
def stow(game: Game, card: int) -> None:
    game.slot[card] = game.satchel_count
    game.satchel[game.satchel_count] = card
    game.satchel_count += 1
    game.experience += game.tables.cards[card].kind == Kind.EXPERIENCE
    if game.tables.cards[card].works_in_hand:
        enlist(game, card, EVERY_SEAT, 0, NO_DIE)
    announce(game, card)
    put(game, card, Zone.SATCHEL)


@kernel
def leave_satchel(game: Game, card: int) -> None:
    game.satchel_count -= 1
    last = game.satchel[game.satchel_count]
    game.satchel[game.slot[card]] = last
    game.slot[last] = game.slot[card]
    game.experience -= game.tables.cards[card].kind == Kind.EXPERIENCE
    if game.tables.cards[card].works_in_hand:
        withdraw(game, card)
