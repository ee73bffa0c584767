"""How many cards to draw, and which items and priced effects to use."""

from sim7c.agents.counting import reckon
from sim7c.agents.helpers import danger
from sim7c.agents.plan import DRAWS, FAR, GRAINS, NEEDS, SEVEN_WORTHS, AgentState, Quote
from sim7c.agents.quotes import CURSES_COUNT, backed_by, backup_of, locked_at, quote_for, terms_of
from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.action import full_cost, least_draw, may_draw, successes_with
from sim7c.kernel.board import resources_at
from sim7c.kernel.bonuses import combined_cuts, is_spared
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.payments import FROM_ITEMS, list_payers
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import LARGEST_DRAW, Game, Offer, Zone
from sim7c.tables.layout import CURSE_IS_STAR, CURSES, DRAW_AGAIN, FIRE, Modifier

_UNKNOWN = -1  # the offers that are left after a card is paid with
_TOO_EARLY = 7.0  # added to the price of a card that is meant for the last goal


@inlined
def _terms_with(game: Game, agent: AgentState, offer: Offer) -> int:
    act, aid = game.act, game.act.aid
    printed = game.tables.actions[act.action]
    cost = min(LARGEST_DRAW, printed.cost + aid.more + offer.more)
    seven_worth = aid.seven_worth + offer.seven_worth
    need = act.need - aid.successes - offer.successes - (aid.sevens + offer.sevens) * seven_worth
    least = max(0, cost - aid.cut - offer.cut)
    several = act.party & act.party - 1 != 0
    terms = terms_of(
        agent.plan.prospects[act.action].alike, need, least, seven_worth, max(aid.mastery, offer.mastery), several
    )
    if unlikely((aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0):
        terms |= CURSES_COUNT
    return terms | locked_at(cost, combined_cuts(aid.cuts, offer.cuts)) if printed.locked else terms


@kernel
def held_worth(game: Game, agent: AgentState, card: int) -> float:
    """What the party loses if it discards a card that it holds."""
    return agent.plan.appraisals[card].in_hand if game.zone[card] == Zone.HAND else agent.plan.appraisals[card].worth


@rare
def _keyword_price(game: Game, agent: AgentState, seat: int, effect: Modifier) -> float:
    """Cards of the hand pay first. Each that must come from an item costs the mean worth of those there."""
    in_items, worth = 0, 0.0
    payers = list_payers(game, 1 << seat, effect.paid_with, FROM_ITEMS)
    for index in range(payers):
        if game.zone[game.payers[index]] == Zone.ITEM:
            in_items, worth = in_items + 1, worth + max(0.0, agent.plan.appraisals[game.payers[index]].worth)
    missing = max(0, effect.price - (payers - in_items))
    return agent.plan.weights.card_price * effect.price + missing * worth / max(1, in_items)


@kernel
def _card_price(game: Game, agent: AgentState, card: int) -> float:
    weights, appraisal = agent.plan.weights, agent.plan.appraisals[card]
    meant = appraisal.reserved | (agent.waning > 0) & (game.tables.cards[card].affects & agent.plan.fateful_types != 0)
    early = meant & (game.tables.actions[game.act.action].type_bit & agent.plan.final_types == 0)
    return weights.card_price + weights.thrift * held_worth(game, agent, card) + _TOO_EARLY * early


@kernel
def _backup(game: Game, agent: AgentState) -> int:
    """For the terms: the card that could add most successes after the draw, by discarding itself."""
    if agent.backup_action != game.actions:
        agent.backup_action, agent.backup = game.actions, 0
        most = 0
        for first in range(0, game.lasting_count, LANES):
            found = matching(game.late_types, first, game.tables.actions[game.act.action].type_bit)
            while found:
                index = first + lowest_bit(found)
                found &= found - 1
                effect = game.tables.modifiers[game.lasting[index].modifier]
                successes = effect.successes + effect.sevens * effect.seven_worth
                sure = not effect.paid_with and not effect.redraw
                if successes > most and sure and reaches(game, index, game.act.party, game.act.site):
                    price = _card_price(game, agent, game.lasting_cards[index])
                    most, agent.backup = successes, backed_by(successes, price)
    return agent.backup


@kernel
def _quote(game: Game, agent: AgentState, offer: Offer) -> Quote:
    """For the action under way, were this offer taken too."""
    terms = _terms_with(game, agent, offer)
    if agent.plan.weights.backup:
        terms |= _backup(game, agent)
    quote = quote_for(game, agent, terms)
    return reckon(game, agent, terms, quote) if game.deck.count < agent.plan.weights.counting else quote


@inlined
def _remember(game: Game, agent: AgentState, offered: int, quote: Quote) -> None:
    """The quote holds once just these offers are left."""
    agent.quoted_action, agent.quoted_offers, agent.outlay, agent.draw = game.actions, offered, quote.outlay, quote.draw


@inlined
def _quote_as_it_stands(game: Game, agent: AgentState) -> None:
    """Have `agent.outlay` and `agent.draw` hold for the action under way."""
    if (agent.quoted_action != game.actions) | (agent.quoted_offers != game.act.offered):
        _remember(game, agent, game.act.offered, _quote(game, agent, agent.no_offer))


@inlined
def _is_sure(game: Game) -> bool:
    """Whether the action succeeds on its least draw, and no group trade could be worth a look."""
    alone = game.act.party & game.act.party - 1 == 0
    return (game.act.need <= game.act.aid.successes) & ((least_draw(game) <= 1) | alone)


@inlined
def choose_draw(game: Game, agent: AgentState) -> int:
    """The draw that suits the need; or a larger one, where an effect pays for each success."""
    draw = _draw_for_need(game, agent)
    ample = agent.plan.prospects[game.act.action].ample_draw
    return max(draw, min(ample, game.deck.count)) if unlikely(ample != 0) else draw


@inlined
def _draw_for_need(game: Game, agent: AgentState) -> int:
    if _is_sure(game):
        return least_draw(game)
    _quote_as_it_stands(game, agent)
    draw = agent.draw
    while draw > game.deck.count + game.pile.count and draw > full_cost(game) and not may_draw(game, draw):
        draw -= 1
    return draw


@inlined
def _price(game: Game, agent: AgentState, offer: Offer) -> float:
    """An item's last point takes all its cards along, food too."""
    weights, appraisal = agent.plan.weights, agent.plan.appraisals[offer.card]
    if offer.modifier:
        effect = game.tables.modifiers[offer.modifier]
        if effect.paid_with:
            return _keyword_price(game, agent, offer.seat, effect)
        if not effect.price:  # a further draw, which can use an item
            return max(0.0, weights.item_price) * (game.zone[offer.card] == Zone.ITEM)
        return _card_price(game, agent, offer.card)
    item = game.players[offer.seat].items[offer.die]
    if unlikely(game.tables.spares_items) and is_spared(game, item):
        return 0.0
    price = weights.item_price + weights.thrift * appraisal.per_use
    for index in range(1, item.count if item.durability < item.count and weights.item_price > 0 else 0):
        beneath = agent.plan.appraisals[item.cards[index]]
        price = max(price, beneath.worth if beneath.meal else 0.0)
    return price


@inlined
def _room_to_recover(game: Game, agent: AgentState) -> int:
    """How many cards an effect could add to what the action recovers."""
    prospect = agent.plan.prospects[game.act.action]
    if prospect.raw == 0:
        return 0
    usual = prospect.food if resources_at(game, game.act.site) & FIRE else prospect.raw
    return max(0, game.pile.count + least_draw(game) - int(usual) - game.act.aid.recovered)


@inlined
def _use_when_sure(game: Game, agent: AgentState, room: int) -> int:
    """Only the cards spent can be saved."""
    act, least = game.act, least_draw(game)
    spent = least * (least > act.aid.mastery)
    choice, best = PASS, 0.0
    offered = act.offered if spent | room | (agent.plan.weights.item_price < 0) else 0
    while offered:
        index = lowest_bit(offered)
        offered &= offered - 1
        offer = game.offers[index]
        left = max(0, least + offer.more - offer.cut)
        saved = spent - left * (left > max(act.aid.mastery, offer.mastery)) + min(room, offer.recovered)
        gain = (saved - _price(game, agent, offer)) * (offer.successes >= 0)
        choice = pick(0, 0, index) if gain > best else choice
        best = max(best, gain)
    return choice


@rare
def _use_together(game: Game, agent: AgentState) -> int:
    """On a locked action, offers that fall short one by one may meet the need together. Returns the first of them."""
    together, first, price = agent.all_offers, PASS, 0.0
    zero(together)
    for index in range(game.act.offer_count):
        offer = game.offers[index]
        if game.act.offered >> index & 1 and offer.successes + offer.sevens + offer.seven_worth > 0:
            together.successes += offer.successes
            together.sevens += offer.sevens
            together.seven_worth += offer.seven_worth
            together.more += offer.more
            first, price = first or pick(0, 0, index), price + _price(game, agent, offer)
    return first if (agent.outlay - _quote(game, agent, together).outlay) / GRAINS > max(0.0, price) else PASS


@inlined
def choose_use(game: Game, agent: AgentState) -> int:
    """The item or effect that saves the most beyond its price, if any does."""
    room = _room_to_recover(game, agent)
    if _is_sure(game):
        return _use_when_sure(game, agent, room)
    _quote_as_it_stands(game, agent)
    plain, choice, best = agent.outlay, PASS, 0.0
    offered = game.act.offered
    while offered:
        index = lowest_bit(offered)
        offered &= offered - 1
        offer = game.offers[index]
        quote = _quote(game, agent, offer)
        gain = (plain - quote.outlay) * (1 / GRAINS) + min(room, offer.recovered) - _price(game, agent, offer)
        if gain > best:
            choice, best = pick(0, 0, index), gain
            _remember(game, agent, _UNKNOWN if offer.modifier else game.act.offered ^ 1 << index, quote)
    if unlikely(game.tables.actions[game.act.action].locked) and not choice and count_bits(game.act.offered) > 1:
        return _use_together(game, agent)
    return choice


@kernel
def _redraw_gain(game: Game, agent: AgentState, offer: Offer, missing: int, stake: float) -> float:
    """What a further draw saves beyond its cards and its price, by the odds of a full deck."""
    act, redraw = game.act, game.tables.modifiers[offer.modifier].redraw
    cards, need = redraw, missing - offer.successes
    if redraw == DRAW_AGAIN:
        cards, need = act.draw, act.need - act.aid.successes - offer.successes
    counting = min(act.aid.seven_worth + offer.seven_worth, SEVEN_WORTHS - 1)
    counting += SEVEN_WORTHS * ((act.aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0)
    miss = agent.plan.misses[(counting * NEEDS + max(0, min(need, NEEDS - 1))) * DRAWS + min(cards, DRAWS - 1)]
    return (1 - miss) * stake - cards - danger(game, agent, cards) - _price(game, agent, offer)


@rare
def _choose_redraw(game: Game, agent: AgentState, missing: int, stake: float) -> int:
    choice, best = PASS, 0.0
    for index in range(game.act.offer_count):
        offer = game.offers[index]
        if game.act.offered >> index & 1 and game.tables.modifiers[offer.modifier].redraw:
            gain = _redraw_gain(game, agent, offer, missing, stake)
            if gain > best:
                choice, best = pick(0, 0, index), gain
    return choice


@kernel
def choose_boost(game: Game, agent: AgentState) -> int:
    """After a failing draw, pay for successes if they are enough and cost less than the failure; or draw on."""
    act = game.act
    if act.succeeded:
        return PASS
    now = successes_with(game, 0, 0)
    missing = act.need - now
    choice, best, total, price = PASS, -FAR, 0, 0.0
    for index in range(act.offer_count):
        offer = game.offers[index]
        gain = successes_with(game, offer.seven_worth, offer.sevens) + offer.successes - now
        gain += (act.faces >> CURSES) * (offer.curse_rules & ~act.aid.curse_rules & CURSE_IS_STAR != 0)
        if gain > 0 and act.offered >> index & 1 and not game.tables.modifiers[offer.modifier].redraw:
            total += gain
            each = _price(game, agent, offer)
            score = min(gain, missing) - 0.01 * (each + agent.plan.appraisals[offer.card].in_hand)
            if score > best:
                choice, best, price = pick(0, 0, index), score, each * ((missing + gain - 1) // gain)
    prospect = agent.plan.prospects[act.action]
    stake = prospect.stake + (act.party & act.party - 1 != 0) * agent.plan.paranoia
    stake += prospect.retry * max(act.draw, act.need)
    counted_on = (
        agent.plan.weights.backup and missing <= backup_of(agent.backup) and agent.backup_action == game.actions
    )
    if total >= missing and (price < stake or counted_on):
        return choice
    return _choose_redraw(game, agent, missing, stake)
