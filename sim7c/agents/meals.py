"""When to eat, and when a fire pays."""

from sim7c import limits
from sim7c.agents.helpers import best_actor, can_use, estimate, holder_of, survey_aid
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import food_value, is_hungry, recovery_value, slots_value
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import is_open
from sim7c.kernel.board import has_terrain, resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Section
from sim7c.tables.layout import FIRE

_SPARE_CARDS = 1.5  # of the deck, should a fire take more than is expected


@kernel
def light_fire(game: GameState, agent: AgentState, site: int, seats: int, most: float) -> int:
    """Return the cheapest action that lights a fire here, if it costs less than `most`; or PASS."""
    choice, best = PASS, most
    for index in range(agent.inventory.usable_count if agent.inventory.has_lighter else 0):
        card = agent.inventory.usable[index]
        action = agent.plan.cards[card].lighter
        if action and can_use(game, card, action, site, seats):
            outlay = estimate(game, agent, action, site, seats)
            if outlay < best:
                choice, best = pick(holder_of(game, card, seats), card, action), outlay
    card = game.places[site].card
    while card:
        action = agent.plan.cards[card].lighter
        if action and is_open(game, action, site, seats):
            outlay = estimate(game, agent, action, site, seats)
            if outlay < best:
                choice, best = pick(best_actor(game, agent, action, seats), card, action), outlay
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    return choice


@rare
def _other_meal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return the card of any meal that can be eaten here, or 0."""
    for seat in range(game.seats):
        for die in range(limits.ITEMS if seats >> seat & 1 else 0):
            item = game.players[seat].items[die]
            for index in range(item.count if game.players[seat].dice >> die & 1 else 0):
                meal = agent.plan.cards[item.cards[index]].meal
                if meal and can_use(game, item.cards[index], meal, site, seats):
                    return item.cards[index]
    return 0


@kernel
def _fire_gain(game: GameState, agent: AgentState, bonus: int, eats_anyway: bool) -> float:
    """Return what a fire gains on the meals that the pile has room for, over holding them or eating them raw."""
    food = agent.inventory
    portion = max(1.0, food.cooked / food.meals + bonus)
    meals = min(food.meals, int((game.pile.count + 1) / portion))
    if eats_anyway:
        return agent.life_worth * (food.cooked - food.raw) * meals / food.meals
    held = food_value(game, agent, food.raw / food.meals + bonus, portion)
    return recovery_value(game, agent, meals * portion) - meals * held


@kernel
def choose_meal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return a meal that is worth more eaten than held, or the fire that makes it so; or PASS. The party has food."""
    food, card = agent.inventory, agent.inventory.smallest_meal
    if game.pile.count + 1 < agent.plan.cards[card].raw and not is_hungry(game, agent):
        return PASS
    if not can_use(game, card, agent.plan.cards[card].meal, site, seats):
        card = _other_meal(game, agent, site, seats)
    if not card:
        return PASS
    survey_aid(game, agent, agent.plan.eating_types)
    meal, bonus, at_fire = agent.plan.cards[card], agent.aid.recovered, resources_at(game, site) & FIRE != 0
    portion = max(1.0, (meal.cooked if at_fire else meal.raw) + bonus)
    gain = recovery_value(game, agent, min(portion, game.pile.count))
    gain -= food_value(game, agent, max(1.0, meal.raw + bonus), max(1.0, meal.cooked + bonus))
    gain += slots_value(agent, food.food_slots + 1 - food.meals) - slots_value(agent, food.food_slots - food.meals)
    choice = pick(game.holder[card], card, meal.meal) if gain > 0 else PASS
    if at_fire or food.cooked <= food.raw:
        return choice
    if has_terrain(game, game.tables.sites[site].downstream) and game.section == Section.DOWNSTREAM:
        return choice if game.deck.count <= _SPARE_CARDS else PASS  # V2: a fire would be left behind
    most = min(_fire_gain(game, agent, bonus, gain > 0), max(0.5, game.deck.count * agent.life_worth - _SPARE_CARDS))
    return (light_fire(game, agent, site, seats, most) if most > 0 else PASS) or choice
