"""Collects and applies the bonuses and penalties that items, cards and resources give to an action.

Free effects apply automatically, and are added up in `game.act.aid`. An offer is an optional bonus that the players may
accept: either an item, which loses durability when used, or a priced effect, which costs cards to use. Early offers are
made before the draw, and late offers after the cards are seen. A cut is a reduction in the number of cards to draw.

See rules A1-A3, B3, I1 in docs/rules.md.
"""

from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import resources_at, seats_at
from sim7c.kernel.cards import Removal, dispose
from sim7c.kernel.items import item_index, set_durability
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.payments import FROM_ITEMS, can_pay, collect, owe
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import LARGEST_DRAW, OFFER_SLOTS, Attempt, GameState, GameStep, ItemState, Offer, Zone
from sim7c.tables.codes import Kind, TargetKind
from sim7c.tables.layout import ActionRecord, ModifierRecord

# A bit mask with bits 0 to LARGEST_DRAW set. In a set of cost reductions, bit n means a reduction of n cards.
CUTS = (2 << LARGEST_DRAW) - 1
# A bit mask of the places (zones) where a card counts as in play, so that its effects apply.
_IN_PLAY = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL | 1 << Zone.BOARD


@inlined
def _reduce(offer: Offer, cards: int) -> None:
    """Add a cost reduction of `cards` cards to `offer`, the optional bonus that an item or effect gives (rule A2).

    A reduction is applied in full or not at all, so `offer.cuts` records every total that some of the reductions add up
    to.
    """
    offer.cut += cards
    offer.cuts |= offer.cuts << cards & CUTS


@inlined
def _add_bonuses(total: Offer, part: Offer | ModifierRecord) -> None:
    """Add the extra cost, successes and other bonuses of an offer or effect to `total`, apart from cost reductions."""
    total.more += part.more
    total.successes += part.successes
    total.seven_worth += part.seven_worth
    total.sevens += part.sevens
    total.recovered += part.recovered
    total.mastery = max(total.mastery, part.mastery)


@inlined
def _add_effect(offer: Offer, effect: ModifierRecord) -> None:
    """Add a lasting effect's cost changes, successes and other bonuses to the totals in `offer`."""
    cuts = offer.cuts
    _reduce(offer, effect.cut)
    if unlikely(effect.unusual):
        offer.cuts = combined_cuts(cuts, effect.cuts)
        offer.curse_rules |= effect.curse_rules
    _add_bonuses(offer, effect)


@inlined
def combined_cuts(cuts: int, others: int) -> int:
    """Return every cost reduction that can be made by adding one reduction from `cuts` to one from `others`.

    The arguments and the result are bit masks in which bit n means that a reduction of n cards is possible. Both
    arguments must have bit 0 set.
    """
    combined = cuts
    others &= others - 1
    while others:
        combined |= cuts << lowest_bit(others)
        others &= others - 1
    return combined & CUTS


@inlined
def _add_offer(aid: Offer, offer: Offer, locked: bool) -> None:
    """Add the bonuses of an accepted offer to `aid`, the running total of the bonuses to the current action."""
    if locked:
        aid.cuts = combined_cuts(aid.cuts, offer.cuts)
    aid.cut += offer.cut
    _add_bonuses(aid, offer)
    aid.curse_rules |= offer.curse_rules


@inlined
def _count_use(game: GameState, card: int) -> None:
    game.tally.designs[game.tables.cards[card].design].used += 1


@inlined
def _new_offer(game: GameState, seat: int, card: int) -> Offer:
    """Append an empty entry to `game.offers`, the optional bonuses to the current action, and return it.

    If the list is full, its last entry is overwritten.
    """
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
    """Return the bit that stands for one character's item in a bit mask of all the characters' items."""
    return 1 << item_index(seat, die)


@inlined
def _user_seat(act: Attempt, seats: int) -> int:
    """Return the seat of the character who uses a lasting effect, given the bit mask of the seats that it applies to.

    This is the holder of the effect's card, or the active character if the card is in the satchel or on the board.
    """
    return act.seat if seats == EVERY_SEAT else lowest_bit(seats)


@inlined
def _offer_priced(game: GameState, index: int) -> None:
    """Add the optional effect `game.lasting[index]` to the action's offers, if its user can pay its price."""
    entry = game.lasting[index]
    seat = _user_seat(game.act, entry.seats)
    if can_pay(game, seat, entry.modifier):
        offer = _new_offer(game, seat, game.lasting_cards[index])
        offer.modifier = entry.modifier
        _add_effect(offer, game.tables.modifiers[entry.modifier])


@rare
def is_spared(game: GameState, item: ItemState) -> bool:
    """Return whether an item can be used for the current action without losing durability (rule I3).

    That is the case if every card of the item that contributes to the action is one that never wears out.
    """
    for index in range(item.count):
        card = item.cards[index]
        takes_part = game.tables.cards[card].affects & game.tables.actions[game.act.action].type_bit != 0
        if (takes_part or card == game.act.card) and not game.tables.cards[card].keeps_durability:
            return False
    return True


@inlined
def _wear_by_use(game: GameState, seat: int, die: int) -> None:
    """Mark an item as used in the current action, and lower its durability by 1 unless it is exempt from wear.

    See rule A1 in docs/rules.md.
    """
    item = game.players[seat].items[die]
    spared = unlikely(game.tables.spares_items) and is_spared(game, item)
    set_durability(game, seat, die, item.durability if spared else item.durability - 1)
    game.act.used |= _die_bit(seat, die)
    game.act.worn |= _die_bit(seat, die) * (item.durability == 0)


@inlined
def _use_item(game: GameState, seat: int, die: int) -> None:
    """Log that an item is used for the current action, and apply the loss of durability (rule A1)."""
    log_event(game, LogEvent.USE, seat, game.players[seat].items[die].cards[0], 0, die)
    _wear_by_use(game, seat, die)


@inlined
def discount(printed_action: ActionRecord, resource: int) -> int:
    """Return by how many cards a resource lowers an action's cost. `resource` is a mask with one bit set (rule I1)."""
    return printed_action.discounts[count_bits(printed_action.discounted & resource - 1)]


@inlined
def _collect_reductions(game: GameState, printed_action: ActionRecord) -> None:
    """Apply the cost reductions for resources, and for moving toward a fire or another character.

    See rules I1 and B3 in docs/rules.md.
    """
    act = game.act
    resources = printed_action.discounted & resources_at(game, act.site)
    while resources:
        _reduce(act.aid, discount(printed_action, resources & -resources))
        resources &= resources - 1
    if printed_action.target_kind == TargetKind.CHAIN and game.places[act.target].fires | seats_at(game, act.target):
        for _ in range(count_bits(act.party)):  # the move is one card cheaper for each character who moves
            _reduce(act.aid, 1)


@inlined
def collect_offers(game: GameState) -> None:
    """Apply the automatic bonuses to the current action, and list the optional ones in `game.offers`.

    The optional bonuses are the items, and the effects with a price, that can be used before the draw.
    """
    act = game.act
    printed_action = game.tables.actions[act.action]
    _collect_reductions(game, printed_action)
    listed_items = 0
    if game.zone[act.card] == Zone.ITEM:  # taking an item's own action counts as using the item (rule I4)
        _use_item(game, act.seat, game.slot[act.card])
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.early_types, first, printed_action.type_bit)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            if not reaches(game, index, act.party, act.site):
                continue
            entry = game.lasting[index]
            effect = game.tables.modifiers[entry.modifier]
            seat = _user_seat(act, entry.seats)
            item_bit = 0 if entry.die == NO_DIE else _die_bit(seat, entry.die)
            if item_bit & ~act.used:
                item = game.players[seat].items[entry.die]
                if not listed_items & item_bit:
                    listed_items |= item_bit
                    _new_offer(game, seat, item.cards[0]).die = entry.die
                    item.offer = act.offer_count - 1
                _add_effect(game.offers[item.offer], effect)
            elif effect.price:
                _offer_priced(game, index)
            else:
                if not item_bit:
                    log_event(game, LogEvent.USE, seat, game.lasting_cards[index], entry.modifier, 0)
                _add_effect(act.aid, effect)
                _count_use(game, game.lasting_cards[index])


@kernel
def collect_late_offers(game: GameState) -> None:
    """Refill `game.offers` with the optional effects that can be used after the action's cards are drawn."""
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
    """Recompute the bonus that an item offers to the current action, and return whether it still has one.

    The bonus changes when one of the item's cards is discarded to pay for another effect.
    """
    act, seat, die = game.act, offer.seat, offer.die
    zero(offer)
    offer.cuts, offer.seat, offer.die = 1, seat, die
    for index in range(game.lasting_count):
        entry = game.lasting[index]
        applies = game.early_types[index] & game.tables.actions[act.action].type_bit != 0
        if applies and entry.die == die and entry.seats == 1 << seat and reaches(game, index, act.party, act.site):
            offer.card = game.players[seat].items[die].cards[0]
            _add_effect(offer, game.tables.modifiers[entry.modifier])
    return offer.card != 0


@kernel
def _is_offer_usable(game: GameState, offer: Offer) -> bool:
    """Return whether an offered bonus can still be used. If it comes from an item, recompute its values."""
    if not offer.modifier:
        return _renew_item_offer(game, offer)
    in_play = _IN_PLAY >> game.zone[offer.card] & 1 != 0 or game.tables.cards[offer.card].kind == Kind.AREA
    return in_play and can_pay(game, offer.seat, offer.modifier)


@kernel
def _withdraw_unusable_offers(game: GameState) -> None:
    """Withdraw the optional bonuses whose card has left play, or whose price can no longer be paid."""
    for index in range(game.act.offer_count):
        if game.act.offered >> index & 1 and not _is_offer_usable(game, game.offers[index]):
            game.act.offered &= ~(1 << index)


@rare
def _grant_redraw(game: GameState, card: int, effect: ModifierRecord) -> None:
    """Schedule the extra draw that an effect grants.

    If the effect is free and its card is part of an item, the item loses durability, unless the current action has
    already used it.
    """
    game.step = GameStep.REDRAW
    game.act.redraw = effect.redraw
    in_item = game.zone[card] == Zone.ITEM
    if in_item and not effect.price and not game.act.used & _die_bit(game.holder[card], game.slot[card]):
        _wear_by_use(game, game.holder[card], game.slot[card])


@kernel
def charge(game: GameState, seat: int, card: int, modifier: int) -> None:
    """Log the use of an optional effect, and make the character in `seat` pay for it by discarding cards.

    Play then continues at the game's current step, or with the extra draw if the effect grants one.
    """
    effect = game.tables.modifiers[modifier]
    log_event(game, LogEvent.USE, seat, card, modifier, 0)
    _count_use(game, card)
    if effect.redraw:
        _grant_redraw(game, card, effect)
    if effect.paid_with:
        owe(game, 1 << seat, effect.paid_with, FROM_ITEMS, effect.price)
    elif effect.price:
        dispose(game, card, Removal.DISCARDED, seat)
        _withdraw_unusable_offers(game)


@rare
def pay(game: GameState, card: int) -> None:
    """Discard one card as part of the price being paid (`game.debt`), and ask for the next card if more are owed."""
    dispose(game, card, Removal.DISCARDED, game.act.seat)
    game.debt.count -= 1
    collect(game)
    if game.step != GameStep.PAY:
        _withdraw_unusable_offers(game)


@inlined
def accept(game: GameState, index: int) -> None:
    """Use the optional bonus `game.offers[index]` for the current action, and pay for it. It is not offered again."""
    offer, printed_action = game.offers[index], game.tables.actions[game.act.action]
    game.act.offered &= ~(1 << index)
    _add_offer(game.act.aid, offer, printed_action.locked)
    if offer.modifier:
        charge(game, offer.seat, offer.card, offer.modifier)
        return
    _use_item(game, offer.seat, offer.die)
    item = game.players[offer.seat].items[offer.die]
    for position in range(item.count):
        card = game.tables.cards[item.cards[position]]
        game.tally.designs[card.design].used += card.affects & printed_action.type_bit != 0
