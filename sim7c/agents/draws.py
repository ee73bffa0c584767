"""How many cards to draw, and which items and priced effects to use."""

from sim7c.agents.plan import FAR, Mind
from sim7c.agents.quotes import locked_at, outlay_of, quote_for, terms_of
from sim7c.kernel.action import full_cost, least_draw, may_draw, successes_with
from sim7c.kernel.bonuses import combined_cuts
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.jit import inlined, kernel
from sim7c.kernel.machine import lowest_bit
from sim7c.kernel.state import LARGEST_DRAW, Game, Offer


@inlined
def _terms_with(game: Game, offer: Offer) -> int:
    """The terms of the action under way, were this offer taken too."""
    act, aid = game.act, game.act.aid
    printed = game.tables.actions[act.action]
    cost = min(LARGEST_DRAW, printed.cost + aid.more + offer.more)
    seven_worth = aid.seven_worth + offer.seven_worth
    need = act.need - aid.successes - offer.successes - (aid.sevens + offer.sevens) * seven_worth
    least = max(0, cost - aid.cut - offer.cut)
    several = act.party & act.party - 1 != 0
    terms = terms_of(act.action, need, least, seven_worth, max(aid.mastery, offer.mastery), several)
    return terms | locked_at(cost, combined_cuts(aid.cuts, offer.cuts)) if printed.locked else terms


@inlined
def _is_sure(game: Game) -> bool:
    """Whether the action succeeds on its least draw, and no group trade could be worth a look."""
    return game.act.need <= game.act.aid.successes and (
        least_draw(game) <= 1 or game.act.party & game.act.party - 1 == 0
    )


@inlined
def choose_draw(game: Game, mind: Mind) -> int:
    if _is_sure(game):
        return least_draw(game)
    draw = quote_for(game, mind, _terms_with(game, mind.no_offer)).draw
    while draw > game.deck.count + game.pile.count and draw > full_cost(game) and not may_draw(game, draw):
        draw -= 1
    return draw


@inlined
def _price(game: Game, mind: Mind, offer: Offer) -> float:
    weights = mind.plan.weights
    return weights.card_price * game.tables.modifiers[offer.modifier].price if offer.modifier else weights.item_price


@inlined
def choose_use(game: Game, mind: Mind) -> int:
    """The item or effect that saves the most beyond its price, if any does."""
    act = game.act
    recovers = mind.plan.prospects[act.action].raw > 0
    sure = _is_sure(game)
    least = least_draw(game)
    spent = 0 if least <= act.aid.mastery else least
    if sure and spent == 0 and not recovers:
        return PASS
    plain = float(spent) if sure else outlay_of(game, mind, _terms_with(game, mind.no_offer))
    choice, best = PASS, 0.0
    offered = act.offered
    while offered:
        index = lowest_bit(offered)
        offered &= offered - 1
        offer = game.offers[index]
        if sure and offer.successes >= 0:
            left = max(0, least + offer.more - offer.cut)
            aided = float(0 if left <= max(act.aid.mastery, offer.mastery) else left)
        else:
            aided = outlay_of(game, mind, _terms_with(game, offer))
        saved = plain - aided + recovers * offer.recovered - _price(game, mind, offer)
        choice = pick(0, 0, index) if saved > best else choice
        best = max(best, saved)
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
        if gain > 0 and act.offered >> index & 1:
            total += gain
            each = _price(game, mind, offer)
            score = min(gain, missing) - 0.01 * (each + mind.plan.appraisals[offer.card].in_hand)
            if score > best:
                choice, best, price = pick(0, 0, index), score, each * ((missing + gain - 1) // gain)
    prospect = mind.plan.prospects[act.action]
    stake = (
        prospect.stake
        + (act.party & act.party - 1 != 0) * mind.plan.paranoia
        + prospect.retry * max(act.draw, act.need)
    )
    return choice if total >= missing and price < stake else PASS
