"""Deciding when to eat, and when lighting a fire to cook is worth its cost."""

from sim7c import limits
from sim7c.agents.clocks import tick_cost
from sim7c.agents.helpers import best_actor, can_use, estimate, holder_of, update_aid
from sim7c.agents.inventory import best_place
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import food_value, is_hungry, recovery_value, slots_value
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import is_open
from sim7c.kernel.board import has_terrain, resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import GameState
from sim7c.tables.codes import CanalSection
from sim7c.tables.layout import FIRE

# The cards to leave in the deck when paying for a fire, in case it costs more than expected.
_SPARE_CARDS = 1.5


@kernel
def light_fire(game: GameState, agent: AgentState, site: int, seats: int, max_cost: float) -> int:
    """Return the cheapest action that lights a fire at `site`, or PASS if none costs less than `max_cost` cards."""
    choice, best = PASS, max_cost
    for index in range(agent.inventory.usable_count if agent.inventory.has_lighter else 0):
        card = agent.inventory.usable[index]
        action = agent.plan.cards[card].lighter
        if action and can_use(game, agent, card, action, site, seats):
            expected_cost = estimate(game, agent, action, site, seats) + tick_cost(game, agent, action, site)
            if expected_cost < best:
                choice, best = pick(holder_of(game, card, seats), card, action), expected_cost
    card = game.places[site].card
    while card:
        action = agent.plan.cards[card].lighter
        if action and is_open(game, action, site, seats):
            expected_cost = estimate(game, agent, action, site, seats) + tick_cost(game, agent, action, site)
            if expected_cost < best:
                choice, best = pick(best_actor(game, agent, action, seats), card, action), expected_cost
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    return choice


@rare
def _craft_lighter(game: GameState, agent: AgentState, site: int, seats: int, max_cost: float) -> int:
    """Return the choice to craft a card that lights fires, if that and one fire cost less than `max_cost` cards."""
    for seat in range(game.seats):
        player = game.players[seat]
        for index in range(player.count if seats >> seat & 1 else 0):
            card = player.hand[index]
            known = agent.plan.cards[card]
            if known.lighter and known.craft and can_use(game, agent, card, known.craft, site, seats):
                cost = estimate(game, agent, known.craft, site, seats) + tick_cost(game, agent, known.craft, site)
                cost += estimate(game, agent, known.lighter, site, seats) + tick_cost(game, agent, known.lighter, site)
                if cost < max_cost and best_place(game, agent, card, seats):
                    return pick(seat, card, known.craft)
    return PASS


@rare
def _other_meal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return any food card that one of the players in `seats` can eat at `site`, or 0."""
    for seat in range(game.seats):
        for die in range(limits.ITEMS if seats >> seat & 1 else 0):
            item = game.players[seat].items[die]
            for index in range(item.count if game.players[seat].dice >> die & 1 else 0):
                meal = agent.plan.cards[item.cards[index]].meal
                if meal and can_use(game, agent, item.cards[index], meal, site, seats):
                    return item.cards[index]
    return 0


@kernel
def _fire_gain(game: GameState, agent: AgentState, bonus: int, eats_anyway: bool) -> float:
    """Return the value of having a fire now. Only the meals that the discard pile has enough cards for are counted.

    `bonus` is the extra cards that each meal recovers. If `eats_anyway` is true, cooking is compared with eating the
    meals raw. Otherwise it is compared with keeping them for later.
    """
    food = agent.inventory
    portion = max(1.0, food.cooked / food.meals + bonus)
    meals = min(food.meals, int((game.pile.count + agent.plan.weights.overeating) / portion))
    if eats_anyway:
        return agent.life_worth * (food.cooked - food.raw) * meals / food.meals + agent.plan.weights.fire_bonus * (
            meals > 0
        )
    held = food_value(game, agent, food.raw / food.meals + bonus, portion)
    return recovery_value(game, agent, min(meals * portion, game.pile.count)) - meals * held


@kernel
def choose_meal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return the choice to eat a meal, or to make a fire for cooking first, or PASS if it is better to wait.

    The party must have at least one meal. It keeps the last one if its next goal requires food.
    """
    food, card = agent.inventory, agent.inventory.smallest_meal
    if game.pile.count + 1 < agent.plan.cards[card].raw and not is_hungry(game, agent):
        return PASS
    goal = agent.plan.actions[agent.goal_action]
    if goal.needs_food and food.meals == 1 and game.deck.count > _SPARE_CARDS:
        return PASS
    if not can_use(game, agent, card, agent.plan.cards[card].meal, site, seats):
        card = _other_meal(game, agent, site, seats)
    if not card:
        return PASS
    update_aid(game, agent, agent.plan.eating_types)
    meal, bonus, at_fire = agent.plan.cards[card], agent.aid.recovered, resources_at(game, site) & FIRE != 0
    portion = max(1.0, (meal.cooked if at_fire else meal.raw) + bonus)
    gain = recovery_value(game, agent, min(portion, game.pile.count))
    if site != agent.goal or food.meals > goal.spoils:  # Food that the goal would take away is not worth keeping.
        gain -= food_value(game, agent, max(1.0, meal.raw + bonus), max(1.0, meal.cooked + bonus))
    gain += slots_value(agent, food.food_slots + 1 - food.meals) - slots_value(agent, food.food_slots - food.meals)
    # Charge for the time that eating takes only if the deck can last to the end without the meal. Otherwise the party
    # must spend that time sooner or later anyway.
    if game.deck.count * agent.life_worth >= agent.plan.stages[agent.stage].cost_to_end:
        gain -= tick_cost(game, agent, meal.meal, site)
    choice = pick(game.holder[card], card, meal.meal) if gain > 0 else PASS
    if at_fire or food.cooked <= food.raw:
        return choice
    if has_terrain(game, game.tables.sites[site].downstream) and game.section == CanalSection.DOWNSTREAM:
        # The barge is about to drift on and would leave a fire behind (rule V2), so eat raw only in an emergency.
        return choice if game.deck.count <= _SPARE_CARDS else PASS
    max_cost = min(
        _fire_gain(game, agent, bonus, gain > 0), max(0.5, game.deck.count * agent.life_worth - _SPARE_CARDS)
    )
    fire = light_fire(game, agent, site, seats, max_cost) if max_cost > 0 else PASS
    if max_cost >= 1 and not fire and not food.has_lighter:
        fire = _craft_lighter(game, agent, site, seats, max_cost)
    return fire or choice
