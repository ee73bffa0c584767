"""Sizing a draw to the stakes: how many cards, which items and effects, and who helps.

Every option is priced by its outlay: the cards drawn, plus the chance of failure times the stake. For an action that
is retried until it succeeds, that is divided by the chance of success.
"""

from sim7c.agents.plan import DRAWS, FAR, NEEDS, SEVEN_WORTHS, Mind
from sim7c.kernel.action import may_draw, may_trade, successes_with
from sim7c.kernel.bonuses import discount, is_offered
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.jit import kernel
from sim7c.kernel.machine import count_bits, lowest_bit
from sim7c.kernel.state import Game, Offer

_LEAST_CHANCE = 1e-4


@kernel
def size_up(mind: Mind) -> float:
    """The lowest outlay on `mind.terms`."""
    terms = mind.terms
    if terms.need <= 0 and not terms.trade:
        terms.draw = terms.least
        return 0.0 if terms.least <= terms.mastery else float(terms.least)
    rows = min(terms.seven_worth, SEVEN_WORTHS - 1) * NEEDS
    best = FAR
    draw = 0 if terms.trade else terms.least
    while draw < min(best + terms.mastery, terms.cost + 1 if terms.locked else DRAWS):
        if not terms.locked or draw == terms.least or terms.cuts >> terms.cost - draw & 1:
            need = max(0, min(terms.need + max(0, terms.least - draw), NEEDS - 1))
            miss = mind.plan.misses[(rows + need) * DRAWS + draw]
            outlay = (draw * miss if draw <= terms.mastery else draw) + miss * terms.stake
            if terms.retry:
                outlay = (outlay + miss * _LEAST_CHANCE) / (1 - miss) if miss < 1 - _LEAST_CHANCE else FAR / 2 + draw
            if outlay < best:
                best = outlay
                terms.draw = draw
        draw += 1
    return best


@kernel
def _set_stakes(game: Game, mind: Mind, action: int, several: bool) -> None:
    terms = mind.terms
    terms.locked = game.tables.actions[action].locked
    terms.trade = several and not terms.locked
    terms.retry = mind.plan.prospects[action].retry
    terms.stake = (mind.plan.prospects[action].stake + several * mind.plan.paranoia) * mind.plan.weights.caution


@kernel
def aid(game: Game, mind: Mind, seat: int, type_bit: int) -> int:
    """About how many successes a character's cards add to this type of action."""
    hero = game.heroes[seat]
    lift = 0
    if hero.hand_affects & type_bit:
        for index in range(hero.count):
            printed = game.tables.cards[hero.hand[index]]
            if printed.affects & type_bit and printed.durability == 0:
                lift += mind.plan.appraisals[hero.hand[index]].lift
    dice = hero.dice if hero.item_affects & type_bit else 0
    while dice:
        lift += item_aid(game, mind, seat, lowest_bit(dice), type_bit)
        dice &= dice - 1
    return lift


@kernel
def item_aid(game: Game, mind: Mind, seat: int, die: int, type_bit: int) -> int:
    item = game.heroes[seat].items[die]
    lift = 0
    for index in range(item.count):
        if game.tables.cards[item.cards[index]].affects & type_bit:
            lift += mind.plan.appraisals[item.cards[index]].lift
    return lift


@kernel
def estimate_with(game: Game, mind: Mind, action: int, site: int, lift: int, several: bool) -> float:
    """The outlay of an action not yet begun, on this terrain and with so many successes added."""
    printed = game.tables.actions[action]
    terms = mind.terms
    cost = printed.cost
    for index in range(count_bits(printed.discounted)):
        cost -= discount(game, action, site, index)
    if printed.need <= lift:
        return float(max(0, cost))
    _set_stakes(game, mind, action, several)
    terms.cost = terms.least = max(0, cost)
    terms.need = printed.need - lift
    terms.cuts = 1
    terms.seven_worth = terms.mastery = 0
    return size_up(mind)


@kernel
def estimate(game: Game, mind: Mind, action: int, site: int, seats: int) -> float:
    """The outlay of an action not yet begun, if those of these characters help who are of use."""
    printed = game.tables.actions[action]
    lift = 0
    alone = printed.alone or seats & seats - 1 == 0
    best = -NEEDS
    while seats and printed.need:
        own = aid(game, mind, lowest_bit(seats), printed.type_bit)
        best = max(best, own)
        lift = best if alone or best < 0 else max(lift, 0) + max(own, 0)
        seats &= seats - 1
    return estimate_with(game, mind, action, site, lift, False)


@kernel
def best_actor(game: Game, mind: Mind, action: int, seats: int) -> int:
    """Who should be active: one whose cards help and do not hinder, and who holds few States."""
    printed = game.tables.actions[action]
    best, best_score = lowest_bit(seats), -FAR
    if seats & seats - 1 == 0:
        return best
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        hero = game.heroes[seat]
        score = -1.5 * (hero.hinders & printed.type_bit != 0) - 0.1 * hero.states
        if (hero.hand_affects | hero.item_affects) & printed.type_bit and printed.need:
            score += 0.3 + aid(game, mind, seat, printed.type_bit)
        if score > best_score:
            best, best_score = seat, score
    return best


@kernel
def choose_helpers(game: Game, mind: Mind) -> int:
    """All travel together. Otherwise those help who hinder nothing, if their cards or the group trade pay."""
    act = game.act
    printed, prospect = game.tables.actions[act.action], mind.plan.prospects[act.action]
    active = 1 << act.seat
    if prospect.travels:
        return act.able & (mind.movers or act.able) | active
    willing, useful = 0, 0
    for seat in range(game.seats):
        hero = game.heroes[seat]
        willing |= (hero.hinders & printed.type_bit == 0) << seat
        useful |= ((hero.hand_affects | hero.item_affects) & printed.type_bit != 0) << seat
    willing &= act.able & ~active
    if prospect.gathers or (printed.need == 0 and not prospect.spreads):
        return active | willing
    if useful & willing or not willing or printed.locked or printed.cost <= printed.need or prospect.spreads:
        return active | useful & willing
    alone = estimate_with(game, mind, act.action, act.site, 0, False)
    return active | willing if estimate_with(game, mind, act.action, act.site, 0, True) < alone else active


@kernel
def _read_terms(game: Game, mind: Mind) -> None:
    act, terms = game.act, mind.terms
    _set_stakes(game, mind, act.action, act.party & act.party - 1 != 0)
    terms.cost = act.cost
    terms.cuts = act.cuts
    terms.least = max(0, act.cost - act.cut)
    terms.need = act.need - act.bonus - act.sevens * act.seven_worth
    terms.seven_worth = act.seven_worth
    terms.mastery = act.mastery
    terms.trade = terms.trade and terms.least > 1


@kernel
def choose_draw(game: Game, mind: Mind) -> int:
    act = game.act
    least = max(0, act.cost - act.cut)
    if act.need <= act.bonus and (least <= 1 or not may_trade(game)):
        return least
    _read_terms(game, mind)
    size_up(mind)
    draw = mind.terms.draw
    while not may_draw(game, draw):  # there are not so many cards
        draw -= 1
    return draw


@kernel
def _price(game: Game, mind: Mind, offer: Offer) -> float:
    if offer.modifier == 0:
        return mind.plan.weights.item_price
    return mind.plan.weights.card_price * game.tables.modifiers[offer.modifier].price


@kernel
def choose_use(game: Game, mind: Mind) -> int:
    """The item or effect that saves the most beyond its price, if any does."""
    act, terms = game.act, mind.terms
    _read_terms(game, mind)
    plain = size_up(mind)
    recovers = mind.plan.prospects[act.action].food > 0
    choice, best = PASS, 0.0
    for index in range(act.offer_count if plain > 0 or recovers else 0):
        if not is_offered(game, index, False):
            continue
        offer = game.offers[index]
        _read_terms(game, mind)
        terms.cuts |= terms.cuts << min(max(0, offer.cut), DRAWS) & (1 << DRAWS) - 1
        terms.least = max(0, terms.least - offer.cut)
        terms.cost = max(terms.cost, terms.least)
        terms.seven_worth += offer.seven_worth
        terms.need -= offer.successes + offer.sevens * terms.seven_worth + act.sevens * offer.seven_worth
        terms.mastery = max(terms.mastery, offer.mastery)
        saved = plain - size_up(mind) + recovers * offer.recovered - _price(game, mind, offer)
        if saved > best:
            choice, best = pick(0, 0, index), saved
    return choice


@kernel
def choose_boost(game: Game, mind: Mind) -> int:
    """After a failing draw, pay for successes if they are enough and cost less than the failure."""
    act = game.act
    if act.succeeded:
        return PASS
    now = successes_with(game, 0, 0)
    missing = act.need - now
    choice, best, total, price = PASS, -FAR, 0, 0.0
    for index in range(act.offer_count):
        offer = game.offers[index]
        gain = successes_with(game, offer.seven_worth, offer.sevens) + offer.successes - now
        if gain > 0 and is_offered(game, index, True):
            total += gain
            score = min(gain, missing) - 0.01 * (_price(game, mind, offer) + mind.plan.appraisals[offer.card].in_hand)
            if score > best:
                choice, best, price = (
                    pick(0, 0, index),
                    score,
                    _price(game, mind, offer) * ((missing + gain - 1) // gain),
                )
    _set_stakes(game, mind, act.action, act.party & act.party - 1 != 0)
    at_stake = mind.terms.stake + (max(act.draw, act.need) if mind.terms.retry else 0)
    return choice if total >= missing and price < at_stake else PASS
