"""Hunts and other actions off the route: which pay here, which are worth going to, and when a save restocks one."""

from sim7c import limits
from sim7c.agents.first_time import notices
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.paths import distance, is_joined
from sim7c.agents.plan import FAR, Purpose
from sim7c.agents.state import LIST_SLOTS, AgentState
from sim7c.agents.valuation import hunger_cost, spending_cost, success_value
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_open, is_spent, may_save, unmet_condition
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import Game, Zone
from sim7c.tables.codes import Kind

_MOST_FAILURES = 6  # beyond twice the successes; then the agent must be misjudging the action
_MOST_REPEATS = 12  # of a repair, or of a held card's action that gives no food


@inlined
def _is_worth_trying(game: Game, agent: AgentState, action: int, held: bool) -> bool:
    """Whether an action may still be tried. One on the board that gives no food is done once."""
    known, wins = agent.plan.actions[action], game.wins[action]
    endless = known.feeds or game.tables.cards[known.first_card].kind == Kind.STATE
    done = not endless and wins >= (_MOST_REPEATS if held or known.repairs else 1)
    return not done and not is_spent(game, action) and game.tries[action] < _MOST_FAILURES + 2 * wins


@inlined
def _is_hungry(game: Game, agent: AgentState) -> bool:
    return hunger_cost(agent, game.deck.count + agent.inventory.raw) > 0


@kernel
def action_gain(game: Game, agent: AgentState, action: int, site: int, seats: int, held: bool) -> float:
    """Return what an optional action gains beyond its cost, or 0 if it should not be taken now.

    A recovery that would be partly wasted waits for a larger pile, if the party keeps it within reach and is not hungry.
    """
    known = agent.plan.actions[action]
    wasteful = known.recovered > game.pile.count + game.tables.actions[action].cost
    if wasteful and (held or site == agent.goal) and not _is_hungry(game, agent):
        return 0.0
    gain = success_value(game, agent, action) - agent.plan.weights.errand_margin
    if gain <= 0 or not _is_worth_trying(game, agent, action, held):
        return 0.0
    cards = estimate(game, agent, action, site, seats)
    if known.feeds:
        nominal = (known.food + known.recovered + known.life) * agent.life_worth + max(0.0, known.worth)
        gain = min(gain, nominal + max(0.0, known.copies) * agent.plan.cards[known.find].met) - cards
    else:
        gain -= spending_cost(game, agent, cards)
    return gain if gain > 0 and can_still_help(game, agent, action, site) else 0.0


@kernel
def _note_food(agent: AgentState, site: int, action: int) -> None:
    """Remember the action that gets the food left at a site. Action 0 forgets the site."""
    for index in range(agent.passed_count):
        if agent.passed_sites[index] == site:
            agent.passed_count -= 1
            agent.passed_sites[index] = agent.passed_sites[agent.passed_count]
            agent.passed_actions[index] = agent.passed_actions[agent.passed_count]
            break
    if action and agent.passed_count < LIST_SLOTS:
        agent.passed_sites[agent.passed_count] = site
        agent.passed_actions[agent.passed_count] = action
        agent.passed_count += 1


@inlined
def best_action_here(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """Return the optional action of this terrain or its events that gains most, or PASS."""
    choice, best, left = PASS, 0.0, 0
    card = game.places[site].card
    while card:
        first = agent.plan.cards[card].gain
        for action in range(first, game.tables.cards[card].end_action if first else 0):
            known = agent.plan.actions[action]
            available = known.purpose == Purpose.GAIN and _is_worth_trying(game, agent, action, False)
            if available and is_open(game, action, site, seats) and notices(game, agent, action):
                left = action if known.food + known.recovered > known.outlay else left
                gain = action_gain(game, agent, action, site, seats, False)
                if gain > best:
                    choice, best = pick(best_actor(game, agent, action, seats), card, action), gain
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    if not choice and left | agent.passed_count:
        _note_food(agent, site, left)
    return choice


@kernel
def _pays(game: Game, agent: AgentState, action: int, site: int, detour_cost: float) -> bool:
    """Whether an action on another terrain gains more than the detour costs."""
    if detour_cost > 0 and success_value(game, agent, action) <= detour_cost + agent.plan.actions[action].outlay:
        return False
    if unmet_condition(game, action, game.present, site):
        return False
    return action_gain(game, agent, action, site, game.present, False) > detour_cost


@kernel
def _food_behind(game: Game, agent: AgentState, site: int) -> int:
    """Return a terrain with food that was passed by and is now worth the two moves, or 0."""
    sites = agent.plan.sites
    for index in range(agent.passed_count):
        other = agent.passed_sites[index]
        if other != site and is_joined(game, site, other):
            moves = sites[site].move_cost + sites[other].move_cost
            if _pays(game, agent, agent.passed_actions[index], other, moves):
                return other
    return 0


@inlined
def choose_detour(game: Game, agent: AgentState, site: int) -> int:
    """Return a site to go to before the goal, or 0: the itinerary's next stop that pays, or food that was passed by.

    A party that stands on its goal goes back for food only if it is too hungry to try the goal.
    """
    if agent.passed_count and (site != agent.goal or _is_hungry(game, agent)):
        behind = _food_behind(game, agent, site)
        if behind:
            return behind
    while agent.next_stop < agent.goal_stage:
        stop = agent.plan.stages[agent.next_stop]
        agent.next_stop += 1
        due = stop.is_stop and not game.places[stop.site].visited and distance(game, agent, site, stop.site) <= stop.reach
        if due and (stop.detour_cost <= 0 or not stop.prize or _pays(game, agent, stop.prize, stop.site, stop.detour_cost)):
            return stop.site
    return 0


@kernel
def _restocked_gain(game: Game, agent: AgentState, number: int, site: int, seats: int) -> float:
    """Return what the event of this number would gain if it were laid again, or 0 if one is still there."""
    gain = 0.0
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        printed = game.tables.cards[card]
        if game.zone[card] == Zone.BOARD:
            return 0.0
        for action in range(printed.first_action, printed.end_action if game.zone[card] != Zone.BANISHED else 0):
            if agent.plan.actions[action].feeds and agent.plan.actions[action].purpose == Purpose.GAIN:
                gain = max(gain, action_gain(game, agent, action, site, seats, False))
    return gain


@rare
def _save_pays(game: Game, agent: AgentState, site: int, seats: int) -> bool:
    goal, card = agent.goal, agent.goal_card
    if game.zone[card] == Zone.BOARD and (goal != site or game.tables.cards[card].kind != Kind.TERRAIN):
        return False
    gain = -agent.plan.weights.save_margin
    for index in range(limits.EVENTS_ON_TERRAIN):
        number = game.tables.events[game.places[site].card * limits.EVENTS_ON_TERRAIN + index]
        gain += _restocked_gain(game, agent, number, site, seats) if number else 0.0
    if gain <= 0:
        return False
    left, nearest = distance(game, agent, site, goal), FAR
    for index in range(game.board_count):
        nearest = min(nearest, distance(game, agent, game.board[index], goal))
    return gain > left - nearest + agent.plan.stages[agent.stage].explored_again


@inlined
def should_save(game: Game, agent: AgentState, site: int, seats: int) -> bool:
    """B4: whether a save brings a ground back here that gains more than exploring the way on again costs."""
    restocks = game.tables.cards[game.places[site].card].lays and game.past_count > 0
    return restocks and may_save(game) and _save_pays(game, agent, site, seats)
