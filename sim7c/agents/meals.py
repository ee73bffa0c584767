"""When to eat, and when a fire pays."""

from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.plan import FAR, NEVER, AgentState, Purpose
from sim7c.agents.shelves import can_do, holder_of, is_held_still, tidy
from sim7c.compiler.intrinsics import copy
from sim7c.compiler.jit import kernel
from sim7c.kernel.access import is_open
from sim7c.kernel.board import has_terrain, resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import Game
from sim7c.tables.codes import Section
from sim7c.tables.layout import FIRE

_KINDLING = 1.5  # cards of the deck to spare, should a fire take more than is reckoned


@kernel
def is_hungry(game: Game, agent: AgentState) -> bool:
    return game.deck.count <= agent.plan.weights.hunger + agent.toll


@kernel
def light_fire(game: Game, agent: AgentState, site: int, seats: int, most: float) -> int:
    """The cheapest way to a fire here, from an item or the terrain, if it costs less than `most`."""
    lighters = agent.shelves[Purpose.FIRE]
    tidy(game, agent, lighters)
    choice, best = PASS, most
    for index in range(lighters.count):
        chore = lighters.chores[index]
        if can_do(game, chore, site, seats):
            outlay = estimate(game, agent, chore.action, site, seats) + agent.plan.weights.item_price
            if outlay < best:
                choice, best = pick(holder_of(game, chore, seats), chore.card, chore.action), outlay
    card = game.places[site].card
    while card:
        action = agent.plan.appraisals[card].lighter
        if action and is_open(game, action, site, seats):
            outlay = estimate(game, agent, action, site, seats)
            if outlay < best:
                choice, best = pick(best_actor(game, agent, action, seats), card, action), outlay
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    return choice


@kernel
def dine(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """Eat when the pile can fill a meal, cooked if a fire pays. Raw food that would cook better waits for hunger."""
    meals = agent.shelves[Purpose.EAT]
    meal, portion, raw_portion, cooked, raw, kept = PASS, FAR, 0.0, 0.0, 0.0, 0
    for index in range(meals.count):
        chore = meals.chores[kept]
        copy(chore, meals.chores[index])
        prospect, stays = agent.plan.prospects[chore.action], is_held_still(game, agent, chore)
        kept += stays
        if stays and can_do(game, chore, site, seats):
            cooked, raw = cooked + prospect.food, raw + prospect.raw
            if prospect.food <= portion:
                meal = pick(game.holder[chore.card], chore.card, chore.action)
                portion, raw_portion = prospect.food, prospect.raw
    meals.count = kept
    agent.food_held = cooked
    agent.meal_site = site
    weights = agent.plan.weights
    hungry = is_hungry(game, agent) and game.pile.count > 0
    cooks = not resources_at(game, site) & FIRE and raw_portion < portion
    wanted = max(portion - weights.waste, cooked * weights.fire_room if cooks else 0.0)
    agent.meal_wake = int(min(wanted + 0.999, NEVER))
    agent.least_meal = int(portion - weights.waste) if meal else 0
    if not meal or (game.pile.count < agent.meal_wake and not hungry):
        return PASS
    agent.meal_wake = 0
    if not cooks:
        return meal
    gain = (cooked - raw) * min(1.0, game.pile.count / cooked) - (0.0 if hungry else weights.fire_margin)
    if has_terrain(game, game.tables.sites[site].downstream) and game.section == Section.DOWNSTREAM:
        return meal if game.deck.count <= _KINDLING else PASS  # V2: a fire would be left behind
    affordable = max(game.deck.count - _KINDLING, weights.item_price + 0.5)
    choice = light_fire(game, agent, site, seats, min(gain, affordable)) or (meal if hungry else PASS)
    agent.meal_wake = 0 if choice else min(NEVER, game.pile.count + int(portion))
    return choice
