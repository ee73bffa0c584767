"""A1-A3, B3, I1: what items, hands, permanent events, the satchel and resources do to an action."""

from sim7c.kernel.board import resources_at, seats_at
from sim7c.kernel.cards import Fate, discard_from_hand, dispose
from sim7c.kernel.hands import can_pay
from sim7c.kernel.items import set_durability
from sim7c.kernel.jit import kernel
from sim7c.kernel.log import Event, note
from sim7c.kernel.machine import copy, count_bits, lowest_bit, wipe
from sim7c.kernel.state import LARGEST_DRAW, OFFER_SLOTS, Attempt, Game, Offer, Step, Zone
from sim7c.tables.layout import Aim, Modifier

_CUTS = (2 << LARGEST_DRAW) - 1


@kernel
def _reduce(act: Attempt, cards: int) -> None:
    """A2: each reduction applies whole or not at all."""
    act.cut += cards
    act.cuts |= act.cuts << cards & _CUTS


@kernel
def _apply(game: Game, card: int, effect: Modifier) -> None:
    act = game.act
    act.cost = min(LARGEST_DRAW, act.cost + max(0, effect.cards))
    _reduce(act, max(0, -effect.cards))
    act.bonus += effect.successes
    act.seven_worth += effect.seven_worth
    act.sevens += effect.sevens
    act.recovered += effect.recovered
    act.mastery = max(act.mastery, effect.mastery)
    game.tally.designs[game.tables.cards[card].design].used += 1


@kernel
def _describe(offer: Offer, effect: Modifier) -> None:
    offer.cut -= effect.cards
    offer.successes += effect.successes
    offer.seven_worth += effect.seven_worth
    offer.sevens += effect.sevens
    offer.recovered += effect.recovered
    offer.mastery = max(offer.mastery, effect.mastery)


@kernel
def _new_offer(game: Game, seat: int, card: int) -> Offer:
    """Past the last slot, offers overwrite one another."""
    offer = game.offers[min(game.act.offer_count, OFFER_SLOTS - 1)]
    game.act.offer_count = min(game.act.offer_count + 1, OFFER_SLOTS)
    wipe(offer)
    offer.seat = seat
    offer.card = card
    return offer


@kernel
def _gather_card(game: Game, seat: int, card: int, type_bit: int) -> None:
    """Apply a card's free effects, and offer its priced ones."""
    printed = game.tables.cards[card]
    if not printed.affects & type_bit or printed.durability:
        return
    for index in range(printed.first_modifier, printed.end_modifier):
        effect = game.tables.modifiers[index]
        if not effect.types & type_bit:
            continue
        if effect.price == 0:
            note(game, Event.USE, seat, card, index, 0)
            _apply(game, card, effect)
        elif can_pay(game, seat, index):
            offer = _new_offer(game, seat, card)
            offer.modifier = index
            _describe(offer, effect)


@kernel
def _offer_item(game: Game, seat: int, die: int, type_bit: int) -> None:
    item = game.heroes[seat].items[die]
    offer = _new_offer(game, seat, item.cards[0])
    offer.die = die
    for position in range(item.count):
        printed = game.tables.cards[item.cards[position]]
        for index in range(printed.first_modifier, printed.end_modifier):
            if game.tables.modifiers[index].types & type_bit:
                _describe(offer, game.tables.modifiers[index])


@kernel
def use_item(game: Game, seat: int, die: int) -> None:
    """A1: the item loses 1 durability, and each of its effects that matches the action applies once."""
    item = game.heroes[seat].items[die]
    type_bit = game.tables.actions[game.act.action].type_bit
    note(game, Event.USE, seat, item.cards[0], 0, die)
    set_durability(game, seat, die, item.durability - 1)
    game.act.worn |= item.durability == 0
    for position in range(item.count):
        printed = game.tables.cards[item.cards[position]]
        for index in range(printed.first_modifier, printed.end_modifier):
            if game.tables.modifiers[index].types & type_bit:
                _apply(game, item.cards[position], game.tables.modifiers[index])


@kernel
def _gather_hero(game: Game, seat: int, type_bit: int) -> None:
    hero = game.heroes[seat]
    if hero.hand_affects & type_bit:
        for index in range(hero.count):
            _gather_card(game, seat, hero.hand[index], type_bit)
    if hero.item_affects & type_bit:
        card = game.act.card
        in_use = 1 << game.die[card] if game.zone[card] == Zone.ITEM and game.holder[card] == seat else 0
        dice = hero.dice & ~in_use
        while dice:
            if hero.items[lowest_bit(dice)].affects & type_bit:
                _offer_item(game, seat, lowest_bit(dice), type_bit)
            dice &= dice - 1


@kernel
def _gather_surroundings(game: Game, type_bit: int) -> None:
    seat, place = game.act.seat, game.places[game.act.site]
    _gather_card(game, seat, place.card, type_bit)
    event = place.events
    while event:
        _gather_card(game, seat, event, type_bit)
        event = game.next_event[event]
    _gather_card(game, seat, game.weather, type_bit)
    for index in range(game.satchel_count):
        _gather_card(game, seat, game.satchel[index], type_bit)


@kernel
def discount(game: Game, action: int, site: int, index: int) -> int:
    """I1: what the action's nth resource saves on this terrain."""
    resources = game.tables.actions[action].discounted
    for _ in range(index):
        resources &= resources - 1
    return game.tables.actions[action].discounts[index] if resources & -resources & resources_at(game, site) else 0


@kernel
def gather(game: Game) -> None:
    """Apply all that is free, and list in `game.offers` all that has a price."""
    act = game.act
    printed = game.tables.actions[act.action]
    if printed.aim == Aim.CHAIN and (game.places[act.target].fires or seats_at(game, act.target)):
        act.cost = max(0, act.cost - count_bits(act.party))  # B3
    if printed.discounted:
        for index in range(count_bits(printed.discounted)):
            _reduce(act, discount(game, act.action, act.site, index))
    if game.zone[act.card] == Zone.ITEM:
        use_item(game, act.seat, game.die[act.card])  # I4
    seats = act.party
    while seats:
        _gather_hero(game, lowest_bit(seats), printed.type_bit)
        seats &= seats - 1
    around = game.places[act.site].affects | game.satchel_affects | game.tables.cards[game.weather].affects
    if around & printed.type_bit:
        _gather_surroundings(game, printed.type_bit)


@kernel
def is_offered(game: Game, index: int, late: bool) -> bool:
    """Whether an offer can be taken now: before the draw, or (`late`) after it."""
    offer = game.offers[index]
    if offer.modifier == 0:
        return not late
    zone = game.zone[offer.card]
    still_there = zone == Zone.HAND or zone == Zone.SATCHEL or zone == Zone.BOARD
    return (
        still_there and game.tables.modifiers[offer.modifier].late == late and can_pay(game, offer.seat, offer.modifier)
    )


@kernel
def any_offered(game: Game, late: bool) -> bool:
    for index in range(game.act.offer_count):
        if is_offered(game, index, late):
            return True
    return False


@kernel
def charge(game: Game, seat: int, card: int, modifier: int) -> None:
    """Pay for an effect, then go on with `game.step`."""
    effect = game.tables.modifiers[modifier]
    note(game, Event.USE, seat, card, modifier, 0)
    if effect.paid_with:
        game.debt.keyword = effect.paid_with
        game.debt.count = effect.price
        game.debt.seat = seat
        game.debt.resume = game.step
        game.step = Step.PAY
    elif effect.price:
        dispose(game, card, Fate.DISCARDED, seat)


@kernel
def pay(game: Game, card: int) -> None:
    discard_from_hand(game, card)
    game.debt.count -= 1
    if game.debt.count == 0:
        game.step = game.debt.resume


@kernel
def accept(game: Game, index: int) -> None:
    """Use an offer. Each is used once at most."""
    offer = game.offers[index]
    if offer.modifier:
        _apply(game, offer.card, game.tables.modifiers[offer.modifier])
        charge(game, offer.seat, offer.card, offer.modifier)
    else:
        use_item(game, offer.seat, offer.die)
    game.act.offer_count -= 1
    copy(offer, game.offers[game.act.offer_count])
