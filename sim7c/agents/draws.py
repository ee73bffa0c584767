"""Decisions during an action: how many cards to draw, and which items and paid effects to use.

An "offer" is the help that one item or paid effect would add to the action. The "terms" of an attempt are its need,
cost and bonuses, packed into one integer by draw_costs.py. All prices and costs are measured in cards.
"""

from sim7c.agents.belongings import update_inventory
from sim7c.agents.chance import repeatable_random
from sim7c.agents.clocks import tick_stake
from sim7c.agents.counting import counted_draw
from sim7c.agents.draw_costs import (
    BACKUP_PRICE,
    CURSES_ARE_STARS,
    allows,
    backup_successes,
    best_draw_now,
    expected_cost_at,
    miss_chance,
    need_at,
    pack_backup,
    pack_reductions,
    pack_terms,
    scoring_rule_of,
    stake_of,
)
from sim7c.agents.helpers import guards_needed_card
from sim7c.agents.item_values import last_point_value
from sim7c.agents.plan import HUGE_COST, SEVEN_WORTHS
from sim7c.agents.state import AgentState, DrawCost
from sim7c.agents.valuation import card_value, hand_room, is_hungry, loss_of, pile_risk
from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.action import full_cost, least_draw, may_draw, successes_with
from sim7c.kernel.board import resources_at
from sim7c.kernel.bonuses import combined_cuts, is_spared
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.items import item_index
from sim7c.kernel.payments import FROM_ITEMS, list_payers
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import LARGEST_DRAW, GameState, Offer, Zone
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, CURSES, DRAW_AGAIN, FIRE, ModifierRecord

# The minimum price of using a card or an item, so that none is spent for no gain.
_LEAST_PRICE = 0.05
# The share of a hand that is usually free. The fuller the hand, the less it costs to discard a card from it.
_USUAL_HAND_ROOM = 0.4
# The value, per card drawn, of being allowed to keep a Curse card in hand.
_CURSE_KEPT_VALUE = 0.3
# The most cards by which an agent with no skill draws too many or too few.
_MAX_DRAW_ERROR = 3.0
# The most expected cost, in cards, that a misjudged draw may add for an agent with no skill.
_MAX_ERROR_COST = 8.0
# The chance of failure above which any player sees that a draw is too small.
_PLAIN_FAILURE = 0.7


@inlined
def _later_forecasts(game: GameState, agent: AgentState) -> int:
    """Return the row of `Plan.forecasts` that says what held cards will be worth once the current action is over."""
    stage = agent.plan.stages[agent.stage]
    return stage.forecasts if stage.action and stage.action != game.act.action else stage.later_forecasts


@kernel
def _card_price(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value, in cards, that the party gives up by discarding `card` to use an effect."""
    weights = agent.plan.weights
    if unlikely(game.zone[card] == Zone.ITEM):
        return loss_of(game, agent, card) * (1.0 if agent.plan.cards[card].meal else weights.paying_tool)
    value = card_value(game, agent, _later_forecasts(game, agent), card)
    share = weights.thrift + weights.hand_thrift * (agent.hand_room - _USUAL_HAND_ROOM)
    return max(_LEAST_PRICE, (weights.card_price + share * value) * agent.misjudgment)


@kernel
def keyword_price(game: GameState, agent: AgentState, seat: int, effect: ModifierRecord) -> float:
    """Return the cost, in cards, of an effect that is paid for by discarding cards with a given keyword.

    The first card paid is priced as the cheapest one available, and each further card at the mean price of the others.
    """
    payers, cheapest, total = list_payers(game, 1 << seat, effect.paid_with, FROM_ITEMS), HUGE_COST, 0.0
    for index in range(payers):
        price = _card_price(game, agent, game.payers[index])
        cheapest, total = min(cheapest, price), total + price
    return cheapest + (effect.price - 1) * (total - cheapest) / max(1, payers - 1)


@kernel
def _wear_price(game: GameState, agent: AgentState, seat: int, die: int) -> float:
    """Return the cost, in cards, of using up one point of durability of the item in a player's slot `die`."""
    weights, item, row = agent.plan.weights, game.players[seat].items[die], _later_forecasts(game, agent)
    if unlikely(game.tables.spares_items) and is_spared(game, item):
        return 0.0
    if unlikely(agent.plan.needs_an_item) and guards_needed_card(game, agent, seat, die, False):
        return HUGE_COST
    update_inventory(game, agent)
    contents = agent.inventory.items[item_index(seat, die)]
    lost = last_point_value(game, agent, row, contents, item.durability)
    share = 1.0 if contents.meals >= item.durability else weights.thrift
    share *= weights.hungry_thrift if is_hungry(game, agent, agent.inventory.raw) else 1.0
    return max(_LEAST_PRICE, (weights.item_price + share * lost) * agent.misjudgment)


@kernel
def _price(game: GameState, agent: AgentState, offer: Offer) -> float:
    """Return the cost, in cards, of using the item or paid effect in `offer`."""
    if not offer.modifier:
        return _wear_price(game, agent, offer.seat, offer.die)
    effect = game.tables.modifiers[offer.modifier]
    if effect.paid_with:
        return keyword_price(game, agent, offer.seat, effect)
    if effect.price:
        return _card_price(game, agent, offer.card)
    # The only case left is an effect that grants a redraw. It costs durability if its card is part of an item.
    in_item = game.zone[offer.card] == Zone.ITEM
    return _wear_price(game, agent, game.holder[offer.card], game.slot[offer.card]) if in_item else 0.0


@inlined
def _backup_terms(game: GameState, agent: AgentState, highest_price: float) -> int:
    """Return the most successes that discarding one held card could add after the draw, encoded by `pack_backup`.

    Cards that are worth more than `highest_price` are left out. A price of HUGE_COST saves the time of valuing them.
    """
    most = 0
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, game.tables.actions[game.act.action].type_bit)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            effect = game.tables.modifiers[game.lasting[index].modifier]
            sure = (effect.paid_with | effect.redraw == 0) & reaches(game, index, game.act.party, game.act.site)
            if highest_price < HUGE_COST and effect.price:
                sure &= _card_price(game, agent, game.lasting_cards[index]) < highest_price
            most = max(most, (effect.successes + effect.sevens * effect.seven_worth) * sure)
    return pack_backup(most)


@inlined
def _is_group_action(game: GameState) -> bool:
    return game.act.party & game.act.party - 1 != 0


@inlined
def _terms_with(game: GameState, agent: AgentState, offer: Offer) -> int:
    """Return the current action's required successes, minimum draw and bonuses, packed into one integer.

    They are worked out as if the item or paid effect in `offer` were used too.
    """
    act, aid = game.act, game.act.aid
    printed = game.tables.actions[act.action]
    cost = min(LARGEST_DRAW, printed.cost + aid.more + offer.more)
    seven_worth = aid.seven_worth + offer.seven_worth
    need = act.need - aid.successes - offer.successes - (aid.sevens + offer.sevens) * seven_worth
    least, mastery = max(0, cost - aid.cut - offer.cut), max(aid.mastery, offer.mastery)
    terms = pack_terms(
        agent.plan.actions[act.action].same_stakes_as, need, least, seven_worth, mastery, _is_group_action(game)
    )
    if unlikely((aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0):
        terms |= CURSES_ARE_STARS
    return terms | pack_reductions(cost, combined_cuts(aid.cuts, offer.cuts)) if printed.locked else terms


@kernel
def _draw_cost(game: GameState, agent: AgentState, terms: int) -> DrawCost:
    """Return the best number of cards to draw for an attempt, and its expected cost.

    The terms of an attempt are its required successes, minimum draw and bonuses, packed into one integer. The agent
    counts the cards left in the deck if there are few enough for its skill.
    """
    usual = best_draw_now(game, agent, terms)
    return counted_draw(game, agent, terms, usual) if game.deck.count < agent.plan.weights.counting else usual


@inlined
def _cannot_fail(game: GameState, agent: AgentState) -> bool:
    """Return whether the current action cannot fail with its minimum draw, so that other draws need not be compared.

    The bonuses alone must supply the required successes, and any extra ones that earn a better result. The answer is
    False for a group whose minimum draw is above 1, because the group might save cards by drawing fewer.
    """
    met = game.act.need + agent.plan.actions[game.act.action].tier <= game.act.aid.successes
    return met and (least_draw(game) <= 1 or not _is_group_action(game))


@inlined
def _misjudged(game: GameState, agent: AgentState, terms: int, draw: int) -> int:
    """Return the best `draw` changed by a random error of a few cards, as a less skilled player would make.

    The error is dropped if the resulting draw is illegal, larger than the deck, or so costly that the player would
    notice. Nobody misjudges a draw that cannot fail, or draws so few cards that the action will plainly fail.
    """
    action = game.act.action
    error = agent.plan.weights.error * (
        2 * repeatable_random(agent, game.tables.actions[action].key, game.tries[action]) - 1
    )
    other = draw + int(error * _MAX_DRAW_ERROR + (0.75 if error > 0 else -0.75))
    if other == draw or not (0 <= other <= game.deck.count and allows(game, terms, other) and may_draw(game, other)):
        return draw
    cannot_fail = need_at(terms, draw) + agent.plan.actions[action].tier <= 0
    miss = miss_chance(agent, scoring_rule_of(terms), need_at(terms, other) - backup_successes(terms), other)
    if cannot_fail or (other < draw and miss > _PLAIN_FAILURE):
        return draw
    regret = expected_cost_at(agent, terms, other) - expected_cost_at(agent, terms, draw)
    return other if regret < abs(error) * _MAX_ERROR_COST else draw


@kernel
def _failure_cost(game: GameState, agent: AgentState, draw: int) -> float:
    """Return what it costs to fail the current action after drawing `draw` cards, including a retry if one is due."""
    known = agent.plan.actions[game.act.action]
    retry_cost = max(known.expected_cost, draw) + pile_risk(game, agent, float(draw))
    return stake_of(agent, game.act.action, _is_group_action(game)) + known.retry * retry_cost


@rare
def _terms_with_affordable_backup(game: GameState, agent: AgentState, draw: int, expected_cost: float) -> int:
    """Return the terms of the current action, counting on a card for extra successes only if it is worth its price.

    `draw` and `expected_cost` are those of the best draw that counts on such a card. The card must be worth less than
    that draw saves, and less than a failure would cost.
    """
    unaided = _terms_with(game, agent, agent.no_offer)
    saving = _draw_cost(game, agent, unaided).expected_cost - expected_cost + BACKUP_PRICE
    return unaided | _backup_terms(game, agent, min(saving, _failure_cost(game, agent, draw)))


@inlined
def choose_draw(game: GameState, agent: AgentState) -> int:
    """Return how many cards to draw for the current action: the cheapest draw, give or take the agent's error."""
    if _cannot_fail(game, agent):
        return max(least_draw(game), min(game.deck.count, int(agent.plan.actions[game.act.action].draws_to_keep)))
    terms = _terms_with(game, agent, agent.no_offer) | _backup_terms(game, agent, HUGE_COST)
    agent.tick_stake = tick_stake(game, agent)
    best = _draw_cost(game, agent, terms)
    draw = best.draw
    if unlikely(backup_successes(terms) > 0) and draw <= need_at(terms, draw):
        # This draw relies on a card that adds successes afterwards, so make sure that the party will part with it.
        terms = _terms_with_affordable_backup(game, agent, draw, best.expected_cost)
        draw = _draw_cost(game, agent, terms).draw
    while draw > game.deck.count + game.pile.count and draw > full_cost(game) and not may_draw(game, draw):
        draw -= 1
    draw = _misjudged(game, agent, terms, draw) if agent.plan.weights.error else draw
    agent.tick_stake = 0.0
    return draw


@inlined
def _side_gain(game: GameState, agent: AgentState, offer: Offer) -> float:
    """Return the value of the side benefits of using the item or effect in `offer`.

    Those are extra cards recovered, and the right to keep a Curse card.
    """
    if not offer.recovered | offer.curse_rules:
        return 0.0
    known, aid = agent.plan.actions[game.act.action], game.act.aid
    usual = known.recovered if resources_at(game, game.act.site) & FIRE else known.raw
    room = max(0.0, game.pile.count + least_draw(game) - usual - aid.recovered) if usual else 0.0
    keeps = offer.curse_rules & ~aid.curse_rules & CURSE_IS_KEPT != 0
    return min(
        room, offer.recovered
    ) * agent.life_worth * agent.plan.weights.recovery_boost + _CURSE_KEPT_VALUE * keeps * least_draw(game)


@inlined
def _sure_cost(game: GameState, agent: AgentState, offer: Offer) -> float:
    """Return the cost in cards of the current action, which cannot fail, if the help in `offer` is used."""
    draw = max(0, least_draw(game) + offer.more - offer.cut)
    if offer.successes < 0:
        return HUGE_COST
    weights = agent.plan.weights
    keep_gain = weights.keep_gain * (weights.full_hand + weights.empty_hand * agent.hand_room)
    risk = pile_risk(game, agent, float(draw)) if unlikely(draw > game.deck.count) else 0.0
    return risk + (draw - keep_gain if draw > max(game.act.aid.mastery, offer.mastery) else 0.0)


@rare
def _use_together(game: GameState, agent: AgentState, backup: int, unaided: float) -> int:
    """Return the first item or effect that adds successes, if using all such help together pays; otherwise PASS.

    On a locked action no extra cards may be drawn, so bonuses that are too small one by one may be enough together.
    `unaided` is the expected cost without these bonuses. `backup` is the result of `_backup_terms`.
    """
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
        first
        if unaided - _draw_cost(game, agent, _terms_with(game, agent, together) | backup).expected_cost > price
        else PASS
    )


@inlined
def _cost_with(game: GameState, agent: AgentState, offer: Offer, sure: bool, backup: int) -> float:
    """Return the current action's expected cost if the help in `offer` is used. `sure` says that it cannot fail."""
    if sure:
        return _sure_cost(game, agent, offer)
    return _draw_cost(game, agent, _terms_with(game, agent, offer) | backup).expected_cost


@inlined
def choose_use(game: GameState, agent: AgentState) -> int:
    """Return the choice of the item or paid effect that saves the most cards net of its price, or PASS."""
    sure, agent.hand_room = _cannot_fail(game, agent), hand_room(game, agent)
    backup = 0 if sure else _backup_terms(game, agent, HUGE_COST)
    agent.tick_stake = 0.0 if sure else tick_stake(game, agent)
    unaided = _cost_with(game, agent, agent.no_offer, sure, backup)
    choice, best, offered = PASS, 0.0, game.act.offered
    while offered:
        index = lowest_bit(offered)
        offered &= offered - 1
        offer = game.offers[index]
        gain = unaided - _cost_with(game, agent, offer, sure, backup) + _side_gain(game, agent, offer)
        gain -= _price(game, agent, offer) if gain > best else 0.0
        if gain > best:
            choice, best = pick(0, 0, index), gain
    if not (sure or choice) and game.tables.actions[game.act.action].locked and count_bits(game.act.offered) > 1:
        choice = _use_together(game, agent, backup, unaided)
    agent.tick_stake = 0.0
    return choice


@kernel
def _redraw_gain(game: GameState, agent: AgentState, offer: Offer, missing: int, stake: float) -> float:
    """Return the expected gain, in cards, of paying for an effect that draws more cards or draws again.

    `missing` is the number of successes still lacking, and `stake` is the cost of not getting them.
    """
    act, redraw = game.act, game.tables.modifiers[offer.modifier].redraw
    cards, need = redraw, missing - offer.successes
    if redraw == DRAW_AGAIN:
        cards, need = act.draw, act.need - act.aid.successes - offer.successes
    scoring_rule = min(act.aid.seven_worth + offer.seven_worth, SEVEN_WORTHS - 1)
    scoring_rule += SEVEN_WORTHS * ((act.aid.curse_rules | offer.curse_rules) & CURSE_IS_STAR != 0)
    saved = (1 - miss_chance(agent, scoring_rule, need, cards)) * stake
    return saved - cards - pile_risk(game, agent, float(cards)) - _price(game, agent, offer)


@rare
def _choose_redraw(game: GameState, agent: AgentState, missing: int, stake: float) -> int:
    """Return the most profitable effect that draws more cards or draws again, or PASS if none pays."""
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
    """Return the paid effect to use after the drawn cards are seen, or PASS.

    The effect adds successes or draws more cards, to turn a failure into a success or to earn a better result.
    """
    act, known = game.act, agent.plan.actions[game.act.action]
    successes = successes_with(game, 0, 0)
    missing = act.need + known.tier * act.succeeded - successes
    if missing <= 0 or (act.succeeded and not known.tier):
        return PASS
    choice, lowest, total = PASS, HUGE_COST, 0
    for index in range(act.offer_count):
        offer = game.offers[index]
        gain = successes_with(game, offer.seven_worth, offer.sevens) + offer.successes - successes
        gain += (act.faces >> CURSES) * (offer.curse_rules & ~act.aid.curse_rules & CURSE_IS_STAR != 0)
        if gain > 0 and act.offered >> index & 1 and not game.tables.modifiers[offer.modifier].redraw:
            total += gain
            price = _price(game, agent, offer) * max(1.0, missing / gain)
            if price < lowest:
                choice, lowest = pick(0, 0, index), price
    stake = known.tier_gain
    if not act.succeeded:
        stake = _failure_cost(game, agent, act.draw) + tick_stake(game, agent)
    return choice if total >= missing and lowest < stake else _choose_redraw(game, agent, missing, stake)
