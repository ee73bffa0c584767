"""A1-A3, B3, I1: what items, hands, permanent events, the satchel and resources do to an action."""

from sim7c import limits
from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import resources_at, seats_at
from sim7c.kernel.cards import Removal, dispose
from sim7c.kernel.items import set_durability
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.payments import FROM_ITEMS, can_pay, collect, owe
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import LARGEST_DRAW, OFFER_SLOTS, Attempt, GameState, GameStep, ItemState, Offer, Zone
from sim7c.tables.codes import Kind, TargetKind
from sim7c.tables.layout import ActionRecord, ModifierRecord

CUTS = (2 << LARGEST_DRAW) - 1
_IN_PLAY = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL | 1 << Zone.BOARD


@inlined
def _reduce(offer: Offer, cards: int) -> None:
    """A2: add a reduction to an offer. Each applies whole or not at all, so every sum of them is recorded."""
    offer.cut += cards
    offer.cuts |= offer.cuts << cards & CUTS


@inlined
def _add_effect(offer: Offer, effect: ModifierRecord) -> None:
    """Add the parts of a lasting effect to an offer."""
    cuts = offer.cuts
    _reduce(offer, effect.cut)
    if unlikely(effect.unusual):
        offer.cuts = combined_cuts(cuts, effect.cuts)
        offer.curse_rules |= effect.curse_rules
    offer.more += effect.more
    offer.successes += effect.successes
    offer.seven_worth += effect.seven_worth
    offer.sevens += effect.sevens
    offer.recovered += effect.recovered
    offer.mastery = max(offer.mastery, effect.mastery)


@inlined
def combined_cuts(cuts: int, others: int) -> int:
    """Return every sum of one number from each of two sets, which hold a bit for each number."""
    combined = cuts
    others &= others - 1
    while others:
        combined |= cuts << lowest_bit(others)
        others &= others - 1
    return combined & CUTS


@inlined
def _add_offer(aid: Offer, offer: Offer, locked: bool) -> None:
    """Add an offer that was accepted to the total for the action."""
    if locked:
        aid.cuts = combined_cuts(aid.cuts, offer.cuts)
    aid.cut += offer.cut
    aid.more += offer.more
    aid.successes += offer.successes
    aid.seven_worth += offer.seven_worth
    aid.sevens += offer.sevens
    aid.recovered += offer.recovered
    aid.mastery = max(aid.mastery, offer.mastery)
    aid.curse_rules |= offer.curse_rules


@inlined
def _count_use(game: GameState, card: int) -> None:
    game.tally.designs[game.tables.cards[card].design].used += 1


@inlined
def _new_offer(game: GameState, seat: int, card: int) -> Offer:
    """Return a new, empty offer. Once every slot is taken, the last one is reused."""
    index = min(game.act.offer_count, OFFER_SLOTS - 1)
    game.act.offer_count = index + 1
    game.act.offered |= 1 << index
    offer = game.offers[index]
    zero(offer)
    offer.cuts = 1
    offer.seat = seat
    offer.card = card
    return offer


@inlined
def _die_bit(seat: int, die: int) -> int:
    """Return the bit for one die of one seat, in a set that holds the dice of all seats."""
    return 1 << seat * limits.ITEMS + die


@inlined
def _user(act: Attempt, seats: int) -> int:
    """Return the seat that uses an effect: its holder, or the active character for the satchel and the board."""
    return act.seat if seats == EVERY_SEAT else lowest_bit(seats)


@inlined
def _offer_priced(game: GameState, index: int) -> None:
    """Offer an optional effect in play, if its price can be paid."""
    entry = game.lasting[index]
    seat = _user(game.act, entry.seats)
    if can_pay(game, seat, entry.modifier):
        offer = _new_offer(game, seat, game.lasting_cards[index])
        offer.modifier = entry.modifier
        _add_effect(offer, game.tables.modifiers[entry.modifier])


@rare
def is_spared(game: GameState, item: ItemState) -> bool:
    """I3: whether every card of the item that has a part in the action under way keeps its durability."""
    for index in range(item.count):
        card = item.cards[index]
        takes_part = game.tables.cards[card].affects & game.tables.actions[game.act.action].type_bit != 0
        if (takes_part or card == game.act.card) and not game.tables.cards[card].keeps_durability:
            return False
    return True


@inlined
def _wear_by_use(game: GameState, seat: int, die: int) -> None:
    """A1: the item loses 1 durability."""
    item = game.players[seat].items[die]
    spared = unlikely(game.tables.spares_items) and is_spared(game, item)
    set_durability(game, seat, die, item.durability if spared else item.durability - 1)
    game.act.used |= _die_bit(seat, die)
    game.act.worn |= _die_bit(seat, die) * (item.durability == 0)


@inlined
def _use_item(game: GameState, seat: int, die: int) -> None:
    """A1: log the use of an item, and take its durability."""
    log_event(game, LogEvent.USE, seat, game.players[seat].items[die].cards[0], 0, die)
    _wear_by_use(game, seat, die)


@inlined
def discount(printed: ActionRecord, resource: int) -> int:
    """I1: return the cards that one of the action's resources, given as its bit, saves."""
    return printed.discounts[count_bits(printed.discounted & resource - 1)]


@inlined
def _collect_reductions(game: GameState, printed: ActionRecord) -> None:
    """Apply the reductions from resources (I1), and from a fire or a character at the destination (B3)."""
    act = game.act
    resources = printed.discounted & resources_at(game, act.site)
    while resources:
        _reduce(act.aid, discount(printed, resources & -resources))
        resources &= resources - 1
    if printed.target_kind == TargetKind.CHAIN and game.places[act.target].fires | seats_at(game, act.target):
        for _ in range(count_bits(act.party)):  # B3
            _reduce(act.aid, 1)


@inlined
def collect_offers(game: GameState) -> None:
    """Apply every free effect, and list in `game.offers` the items and priced effects for before the draw."""
    act = game.act
    printed = game.tables.actions[act.action]
    _collect_reductions(game, printed)
    listed = 0
    if game.zone[act.card] == Zone.ITEM:  # I4
        _use_item(game, act.seat, game.slot[act.card])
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
            if bit & ~act.used:
                item = game.players[seat].items[entry.die]
                if not listed & bit:
                    listed |= bit
                    _new_offer(game, seat, item.cards[0]).die = entry.die
                    item.offer = act.offer_count - 1
                _add_effect(game.offers[item.offer], effect)
            elif effect.price:
                _offer_priced(game, index)
            else:
                if not bit:
                    log_event(game, LogEvent.USE, seat, game.lasting_cards[index], entry.modifier, 0)
                _add_effect(act.aid, effect)
                _count_use(game, game.lasting_cards[index])


@kernel
def collect_late_offers(game: GameState) -> None:
    """List in `game.offers` the priced effects and further draws that are offered once the cards are seen."""
    act = game.act
    act.offer_count = act.offered = 0
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, game.tables.actions[act.action].type_bit)
        while found:
            if reaches(game, first + lowest_bit(found), act.party, act.site):
                _offer_priced(game, first + lowest_bit(found))
            found &= found - 1


@kernel
def _renew_item_offer(game: GameState, offer: Offer) -> bool:
    """Add up again what an item offers, since a card may have left it. Says whether it still offers anything."""
    act, seat, die = game.act, offer.seat, offer.die
    zero(offer)
    offer.cuts, offer.seat, offer.die = 1, seat, die
    for index in range(game.lasting_count):
        entry = game.lasting[index]
        bears = game.early_types[index] & game.tables.actions[act.action].type_bit != 0
        if bears and entry.die == die and entry.seats == 1 << seat and reaches(game, index, act.party, act.site):
            offer.card = game.players[seat].items[die].cards[0]
            _add_effect(offer, game.tables.modifiers[entry.modifier])
    return offer.card != 0


@kernel
def _still_stands(game: GameState, offer: Offer) -> bool:
    """Whether an offer can still be accepted. An item's offer is brought up to date."""
    if not offer.modifier:
        return _renew_item_offer(game, offer)
    in_play = _IN_PLAY >> game.zone[offer.card] & 1 != 0 or game.tables.cards[offer.card].kind == Kind.AREA
    return in_play and can_pay(game, offer.seat, offer.modifier)


@rare
def _review_offers(game: GameState) -> None:
    """After a discard, withdraw the offers whose card is gone or that can no longer be paid for."""
    for index in range(game.act.offer_count):
        if game.act.offered >> index & 1 and not _still_stands(game, game.offers[index]):
            game.act.offered &= ~(1 << index)


@rare
def _grant_redraw(game: GameState, card: int, effect: ModifierRecord) -> None:
    """Where it has no price, the effect of an item's card uses the item, unless the action has done so already."""
    game.step = GameStep.REDRAW
    game.act.redraw = effect.redraw
    in_item = game.zone[card] == Zone.ITEM
    if in_item and not effect.price and not game.act.used & _die_bit(game.holder[card], game.slot[card]):
        _wear_by_use(game, game.holder[card], game.slot[card])


@kernel
def charge(game: GameState, seat: int, card: int, modifier: int) -> None:
    """Pay for an effect, then go on with `game.step`, or with the further draw that it grants."""
    effect = game.tables.modifiers[modifier]
    log_event(game, LogEvent.USE, seat, card, modifier, 0)
    _count_use(game, card)
    if effect.redraw:
        _grant_redraw(game, card, effect)
    if effect.paid_with:
        owe(game, 1 << seat, effect.paid_with, FROM_ITEMS, effect.price)
    elif effect.price:
        dispose(game, card, Removal.DISCARDED, seat)
        _review_offers(game)


@rare
def pay(game: GameState, card: int) -> None:
    """Discard one card toward the price that is due."""
    dispose(game, card, Removal.DISCARDED, game.act.seat)
    game.debt.count -= 1
    collect(game)
    if game.step != GameStep.PAY:
        _review_offers(game)


@inlined
def accept(game: GameState, index: int) -> None:
    """Use an offer. Each is used once at most."""
    offer, printed = game.offers[index], game.tables.actions[game.act.action]
    game.act.offered &= ~(1 << index)
    _add_offer(game.act.aid, offer, printed.locked)
    if offer.modifier:
        charge(game, offer.seat, offer.card, offer.modifier)
        return
    _use_item(game, offer.seat, offer.die)
    item = game.players[offer.seat].items[offer.die]
    for position in range(item.count):
        card = game.tables.cards[item.cards[position]]
        game.tally.designs[card.design].used += card.affects & printed.type_bit != 0
