"""How many cards to draw, and which items and priced effects to use."""

from sim7c.agents.chance import hunch
from sim7c.agents.counting import counted_draw
from sim7c.agents.draw_costs import (
    CURSES_COUNT,
    allows,
    backed_by,
    best_draw,
    locked_at,
    miss_chance,
    outlay_at,
    stake_of,
    terms_of,
)
from sim7c.agents.plan import FAR, SEVEN_WORTHS
from sim7c.agents.state import AgentState, DrawCost
from sim7c.agents.valuation import card_value, durability_gain, loss_of, pile_risk
from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.action import full_cost, least_draw, may_draw, successes_with
from sim7c.kernel.board import resources_at
from sim7c.kernel.bonuses import combined_cuts, is_spared
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.payments import FROM_ITEMS, list_payers
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import LARGEST_DRAW, GameState, Offer, Zone
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, CURSES, DRAW_AGAIN, FIRE, ModifierRecord

_LEAST_PRICE = 0.05  # so that nothing is spent for no gain
_CURSE_KEPT = 0.3  # what the right to keep a Curse card is worth, for each card drawn
_DRAW_ERROR = 3.0  # with no skill, the most cards by which a draw is misjudged,
_DEAREST_ERROR = 8.0  # and the most that this may cost


@inlined
def _later_forecasts(game: GameState, agent: AgentState) -> int:
    """Return the row of forecasts that holds once the action under way is over."""
    stage = agent.plan.stages[agent.stage]
    return stage.forecasts if stage.action and stage.action != game.act.action else stage.later_forecasts


@kernel
def _card_price(game: GameState, agent: AgentState, card: int) -> float:
    """Return the price of discarding a card for its effect."""
    weights = agent.plan.weights
    if unlikely(game.zone[card] == Zone.ITEM):
        return loss_of(game, agent, card)
    value = card_value(game, agent, _later_forecasts(game, agent), card)
    return max(_LEAST_PRICE, (weights.card_price + weights.thrift * value) * agent.misjudgment)


@kernel
def keyword_price(game: GameState, agent: AgentState, seat: int, effect: ModifierRecord) -> float:
    """Return the price of an effect that is paid with cards of a keyword, by the cheapest of them and their mean."""
    payers, cheapest, total = list_payers(game, 1 << seat, effect.paid_with, FROM_ITEMS), FAR, 0.0
    for index in range(payers):
        price = _card_price(game, agent, game.payers[index])
        cheapest, total = min(cheapest, price), total + price
    return cheapest + (effect.price - 1) * (total - cheapest) / max(1, payers - 1)


@kernel
def _wear_price(game: GameState, agent: AgentState, seat: int, die: int) -> float:
    """Return the price of a point of an item's durability."""
    weights, item, row = agent.plan.weights, game.players[seat].items[die], _later_forecasts(game, agent)
    if unlikely(game.tables.spares_items) and is_spared(game, item):
        return 0.0
    lost = -durability_gain(game, agent, row, seat, die, -1)
    return max(_LEAST_PRICE, (weights.item_price + weights.thrift * lost) * agent.misjudgment)


@kernel
def _price(game: GameState, agent: AgentState, offer: Offer) -> float:
    if not offer.modifier:
        return _wear_price(game, agent, offer.seat, offer.die)
    effect = game.tables.modifiers[offer.modifier]
    if effect.paid_with:
        return keyword_price(game, agent, offer.seat, effect)
    if effect.price:
        return _card_price(game, agent, offer.card)
    in_item = game.zone[offer.card] == Zone.ITEM  # a further draw, which uses the item that grants it
    return _wear_price(game, agent, game.holder[offer.card], game.slot[offer.card]) if in_item else 0.0


@kernel
def _backup_terms(game: GameState, agent: AgentState) -> int:
    """Return the terms for the card that could add most successes after the draw, by discarding itself."""
    most, card = 0, 0
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, game.tables.actions[game.act.action].type_bit)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            effect = game.tables.modifiers[game.lasting[index].modifier]
            successes = effect.successes + effect.sevens * effect.seven_worth
            sure = not effect.paid_with and not effect.redraw
            if successes > most and sure and reaches(game, index, game.act.party, game.act.site):
                most, card = successes, game.lasting_cards[index]
    return backed_by(most, _card_price(game, agent, card)) if most else 0


@inlined
def _is_several(game: GameState) -> bool:
    return game.act.party & game.act.party - 1 != 0


@inlined
def _terms_with(game: GameState, agent: AgentState, offer: Offer) -> int:
    """Return the terms of the action under way, were this offer taken too."""
    act, aid = game.act, game.act.aid
    printed = game.tables.actions[act.action]
    cost = min(LARGEST_DRAW, printed.cost + aid.more + offer.more)
    seven_worth = aid.seven_worth + offer.seven_worth
    need = act.need - aid.successes - offer.successes - (aid.sevens + offer.sevens) * seven_worth
    least, mastery = max(0, cost - aid.cut - offer.cut), max(aid.mastery, offer.mastery)
    terms = terms_of(agent.plan.actions[act.action].alike, need, least, seven_worth, mastery, _is_several(game))
    if unlikely((aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0):
        terms |= CURSES_COUNT
    return terms | locked_at(cost, combined_cuts(aid.cuts, offer.cuts)) if printed.locked else terms


@kernel
def _draw_cost(game: GameState, agent: AgentState, terms: int) -> DrawCost:
    usual = best_draw(game, agent, terms)
    return counted_draw(game, agent, terms, usual) if game.deck.count < agent.plan.weights.counting else usual


@inlined
def _is_sure(game: GameState, agent: AgentState) -> bool:
    """Whether the action succeeds on its least draw, and neither a tier nor the group trade is worth a look."""
    met = game.act.need + agent.plan.actions[game.act.action].tier <= game.act.aid.successes
    return met and (least_draw(game) <= 1 or not _is_several(game))


@inlined
def _misjudged(game: GameState, agent: AgentState, terms: int, draw: int) -> int:
    """Return the draw, or at random a few cards more or fewer, where that costs less than the agent can tell."""
    action = game.act.action
    error = agent.plan.weights.error * (2 * hunch(agent, game.tables.actions[action].key, game.tries[action]) - 1)
    other = draw + int(error * _DRAW_ERROR + (0.75 if error > 0 else -0.75))
    if not (0 <= other <= game.deck.count and allows(game, terms, other) and may_draw(game, other)):
        return draw
    regret = outlay_at(agent, terms, other) - outlay_at(agent, terms, draw)
    return other if regret < abs(error) * _DEAREST_ERROR else draw


@inlined
def choose_draw(game: GameState, agent: AgentState) -> int:
    """Return the draw with the lowest outlay."""
    if _is_sure(game, agent):
        return max(least_draw(game), min(game.deck.count, int(agent.plan.actions[game.act.action].draws_to_keep)))
    terms = _terms_with(game, agent, agent.no_offer) | _backup_terms(game, agent)
    draw = _draw_cost(game, agent, terms).draw
    while draw > game.deck.count + game.pile.count and draw > full_cost(game) and not may_draw(game, draw):
        draw -= 1
    return _misjudged(game, agent, terms, draw) if agent.plan.weights.error else draw


@inlined
def _side_gain(game: GameState, agent: AgentState, offer: Offer) -> float:
    """Return what an offer gains apart from the draw: cards recovered, and the right to keep a Curse card."""
    if not offer.recovered | offer.curse_rules:
        return 0.0
    known, aid = agent.plan.actions[game.act.action], game.act.aid
    usual = known.recovered if resources_at(game, game.act.site) & FIRE else known.raw
    room = max(0.0, game.pile.count + least_draw(game) - usual - aid.recovered) if usual else 0.0
    keeps = offer.curse_rules & ~aid.curse_rules & CURSE_IS_KEPT != 0
    return min(room, offer.recovered) * agent.life_worth + _CURSE_KEPT * keeps * least_draw(game)


@inlined
def _sure_cost(game: GameState, agent: AgentState, offer: Offer) -> float:
    """Return the cost of an action that is sure to succeed, were this offer taken."""
    draw = max(0, least_draw(game) + offer.more - offer.cut)
    if offer.successes < 0:
        return FAR
    return draw - agent.plan.weights.keep_gain if draw > max(game.act.aid.mastery, offer.mastery) else 0.0


@rare
def _use_together(game: GameState, agent: AgentState, backup: int, plain: float) -> int:
    """Offers that fall short one by one may meet a locked need together. Return the first of them if they pay."""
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
    return (
        first if plain - _draw_cost(game, agent, _terms_with(game, agent, together) | backup).outlay > price else PASS
    )


@inlined
def _cost_with(game: GameState, agent: AgentState, offer: Offer, sure: bool, backup: int) -> float:
    if sure:
        return _sure_cost(game, agent, offer)
    return _draw_cost(game, agent, _terms_with(game, agent, offer) | backup).outlay


@inlined
def choose_use(game: GameState, agent: AgentState) -> int:
    """Return the item or effect that saves the most beyond its price, or PASS."""
    sure = _is_sure(game, agent)
    backup = 0 if sure else _backup_terms(game, agent)
    plain = _cost_with(game, agent, agent.no_offer, sure, backup)
    choice, best, offered = PASS, 0.0, game.act.offered
    while offered:
        index = lowest_bit(offered)
        offered &= offered - 1
        offer = game.offers[index]
        gain = plain - _cost_with(game, agent, offer, sure, backup) + _side_gain(game, agent, offer)
        gain -= _price(game, agent, offer) if gain > best else 0.0
        if gain > best:
            choice, best = pick(0, 0, index), gain
    if not (sure or choice) and game.tables.actions[game.act.action].locked and count_bits(game.act.offered) > 1:
        return _use_together(game, agent, backup, plain)
    return choice


@kernel
def _redraw_gain(game: GameState, agent: AgentState, offer: Offer, missing: int, stake: float) -> float:
    """Return what a further draw saves beyond its cards and its price, by the odds of a full deck."""
    act, redraw = game.act, game.tables.modifiers[offer.modifier].redraw
    cards, need = redraw, missing - offer.successes
    if redraw == DRAW_AGAIN:
        cards, need = act.draw, act.need - act.aid.successes - offer.successes
    counting = min(act.aid.seven_worth + offer.seven_worth, SEVEN_WORTHS - 1)
    counting += SEVEN_WORTHS * ((act.aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0)
    saved = (1 - miss_chance(agent, counting, need, cards)) * stake
    return saved - cards - pile_risk(game, agent, float(cards)) - _price(game, agent, offer)


@rare
def _choose_redraw(game: GameState, agent: AgentState, missing: int, stake: float) -> int:
    choice, best = PASS, 0.0
    for index in range(game.act.offer_count):
        offer = game.offers[index]
        if game.act.offered >> index & 1 and game.tables.modifiers[offer.modifier].redraw:
            gain = _redraw_gain(game, agent, offer, missing, stake)
            if gain > best:
                choice, best = pick(0, 0, index), gain
    return choice


@kernel
def choose_boost(game: GameState, agent: AgentState) -> int:
    """Once the cards are seen, pay for the successes that the need or its tier lacks, or draw on; or PASS."""
    act, known = game.act, agent.plan.actions[game.act.action]
    now = successes_with(game, 0, 0)
    missing = act.need + known.tier * act.succeeded - now
    if missing <= 0 or (act.succeeded and not known.tier):
        return PASS
    choice, lowest, total = PASS, FAR, 0
    for index in range(act.offer_count):
        offer = game.offers[index]
        gain = successes_with(game, offer.seven_worth, offer.sevens) + offer.successes - now
        gain += (act.faces >> CURSES) * (offer.curse_rules & ~act.aid.curse_rules & CURSE_IS_STAR != 0)
        if gain > 0 and act.offered >> index & 1 and not game.tables.modifiers[offer.modifier].redraw:
            total += gain
            price = _price(game, agent, offer) * max(1.0, missing / gain)
            if price < lowest:
                choice, lowest = pick(0, 0, index), price
    stake = known.tier_gain
    if not act.succeeded:
        again = max(known.outlay, act.draw) + pile_risk(game, agent, float(act.draw))
        stake = stake_of(agent, act.action, _is_several(game)) + known.retry * again
    return choice if total >= missing and lowest < stake else _choose_redraw(game, agent, missing, stake)
