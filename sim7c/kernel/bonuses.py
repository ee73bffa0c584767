"""A1-A3, B3, I1: what items, hands, permanent events, the satchel and resources do to an action."""

from sim7c import limits
from sim7c.kernel.board import resources_at, seats_at
from sim7c.kernel.cards import Fate, discard_from_hand, dispose
from sim7c.kernel.hands import can_pay, payments
from sim7c.kernel.items import set_durability
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, reaches
from sim7c.kernel.log import Event, note
from sim7c.kernel.machine import LANES, count_bits, lowest_bit, matching, wipe
from sim7c.kernel.state import LARGEST_DRAW, OFFER_SLOTS, Attempt, Game, Offer, Step, Zone
from sim7c.tables.layout import Action, Aim, Modifier

CUTS = (2 << LARGEST_DRAW) - 1


@inlined
def _reduce(offer: Offer, cards: int) -> None:
    """A2: each reduction applies whole or not at all."""
    offer.cut += cards
    offer.cuts |= offer.cuts << cards & CUTS


@inlined
def _add_effect(offer: Offer, effect: Modifier) -> None:
    _reduce(offer, effect.cut)
    offer.more += effect.more
    offer.successes += effect.successes
    offer.seven_worth += effect.seven_worth
    offer.sevens += effect.sevens
    offer.recovered += effect.recovered
    offer.mastery = max(offer.mastery, effect.mastery)


@inlined
def combined_cuts(cuts: int, others: int) -> int:
    """Every sum of one from each set."""
    combined = cuts
    others &= others - 1
    while others:
        combined |= cuts << lowest_bit(others)
        others &= others - 1
    return combined & CUTS


@inlined
def _add_offer(aid: Offer, offer: Offer, locked: bool) -> None:
    if locked:
        aid.cuts = combined_cuts(aid.cuts, offer.cuts)
    aid.cut += offer.cut
    aid.more += offer.more
    aid.successes += offer.successes
    aid.seven_worth += offer.seven_worth
    aid.sevens += offer.sevens
    aid.recovered += offer.recovered
    aid.mastery = max(aid.mastery, offer.mastery)


@inlined
def _count_use(game: Game, card: int) -> None:
    game.tally.designs[game.tables.cards[card].design].used += 1


@inlined
def _new_offer(game: Game, seat: int, card: int) -> Offer:
    """Past the last slot, offers overwrite one another."""
    index = min(game.act.offer_count, OFFER_SLOTS - 1)
    game.act.offer_count = index + 1
    game.act.offered |= 1 << index
    offer = game.offers[index]
    wipe(offer)
    offer.cuts = 1
    offer.seat = seat
    offer.card = card
    return offer


@inlined
def _die_bit(seat: int, die: int) -> int:
    return 1 << seat * limits.ITEMS + die


@inlined
def _user(act: Attempt, seats: int) -> int:
    """Whose effect it is: its holder's, or for the satchel and the board the active character's."""
    return act.seat if seats == EVERY_SEAT else lowest_bit(seats)


@inlined
def _offer_priced(game: Game, index: int) -> None:
    entry = game.lasting[index]
    seat = _user(game.act, entry.seats)
    if can_pay(game, seat, entry.modifier):
        offer = _new_offer(game, seat, game.lasting_cards[index])
        offer.modifier = entry.modifier
        _add_effect(offer, game.tables.modifiers[entry.modifier])


@inlined
def _use_item(game: Game, seat: int, die: int) -> None:
    """A1: the item loses 1 durability."""
    item = game.heroes[seat].items[die]
    note(game, Event.USE, seat, item.cards[0], 0, die)
    set_durability(game, seat, die, item.durability - 1)
    game.act.worn |= _die_bit(seat, die) * (item.durability == 0)


@inlined
def discount(printed: Action, resource: int) -> int:
    """I1: what one of the action's resources, given as its bit, saves."""
    return printed.discounts[count_bits(printed.discounted & resource - 1)]


@inlined
def _gather_reductions(game: Game, printed: Action) -> None:
    act = game.act
    resources = printed.discounted & resources_at(game, act.site)
    while resources:
        _reduce(act.aid, discount(printed, resources & -resources))
        resources &= resources - 1
    if printed.aim == Aim.CHAIN and game.places[act.target].fires | seats_at(game, act.target):
        for _ in range(count_bits(act.party)):  # B3
            _reduce(act.aid, 1)


@inlined
def gather(game: Game) -> None:
    """Apply all that is free, and list in `game.offers` what may be used before the draw at a price."""
    act = game.act
    printed = game.tables.actions[act.action]
    _gather_reductions(game, printed)
    in_use, listed = 0, 0
    if game.zone[act.card] == Zone.ITEM:  # I4
        _use_item(game, act.seat, game.slot[act.card])
        in_use = _die_bit(act.seat, game.slot[act.card])
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.early_types, first, printed.type_bit)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            if not reaches(game, index, act.party, act.site):
                continue
            entry = game.lasting[index]
            effect = game.tables.modifiers[entry.modifier]
            seat = _user(act, entry.seats)
            bit = 0 if entry.die == NO_DIE else _die_bit(seat, entry.die)
            if bit & ~in_use:
                item = game.heroes[seat].items[entry.die]
                if not listed & bit:
                    listed |= bit
                    _new_offer(game, seat, item.cards[0]).die = entry.die
                    item.offer = act.offer_count - 1
                _add_effect(game.offers[item.offer], effect)
            elif effect.price:
                _offer_priced(game, index)
            else:
                if not bit:
                    note(game, Event.USE, seat, game.lasting_cards[index], entry.modifier, 0)
                _add_effect(act.aid, effect)
                _count_use(game, game.lasting_cards[index])


@kernel
def gather_late(game: Game) -> None:
    """List in `game.offers` the priced effects that are offered once the cards are seen."""
    act = game.act
    act.offer_count = act.offered = 0
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, game.tables.actions[act.action].type_bit)
        while found:
            if reaches(game, first + lowest_bit(found), act.party, act.site):
                _offer_priced(game, first + lowest_bit(found))
            found &= found - 1


@kernel
def _review_offers(game: Game) -> None:
    """After a discard, withdraw the offers whose card is gone or that can no longer be paid for."""
    offered = game.act.offered
    while offered:
        offer = game.offers[lowest_bit(offered)]
        zone = game.zone[offer.card]
        still_there = zone == Zone.HAND or zone == Zone.SATCHEL or zone == Zone.BOARD
        if offer.modifier and not (still_there and can_pay(game, offer.seat, offer.modifier)):
            game.act.offered ^= offered & -offered
        offered &= offered - 1


@kernel
def charge(game: Game, seat: int, card: int, modifier: int) -> None:
    """Pay for an effect, then go on with `game.step`."""
    effect = game.tables.modifiers[modifier]
    note(game, Event.USE, seat, card, modifier, 0)
    _count_use(game, card)
    if effect.paid_with:
        game.debt.keyword = effect.paid_with
        game.debt.count = effect.price
        game.debt.seat = seat
        game.debt.resume = game.step
        game.step = Step.PAY
    elif effect.price:
        dispose(game, card, Fate.DISCARDED, seat)
        _review_offers(game)


@rare
def pay(game: Game, card: int) -> None:
    discard_from_hand(game, card)
    game.debt.count -= 1
    if game.debt.count == 0 or payments(game, game.debt.seat, game.debt.keyword) == 0:
        game.step = game.debt.resume
        _review_offers(game)


@inlined
def accept(game: Game, index: int) -> None:
    """Use an offer. Each is used once at most."""
    offer, printed = game.offers[index], game.tables.actions[game.act.action]
    game.act.offered &= ~(1 << index)
    _add_offer(game.act.aid, offer, printed.locked)
    if offer.modifier:
        charge(game, offer.seat, offer.card, offer.modifier)
        return
    _use_item(game, offer.seat, offer.die)
    item = game.heroes[offer.seat].items[offer.die]
    for position in range(item.count):
        card = game.tables.cards[item.cards[position]]
        game.tally.designs[card.design].used += card.affects & printed.type_bit != 0
