"""Hunts and other actions off the route: which pay here, which are worth going to, and when a save restocks one."""

from sim7c import limits
from sim7c.agents.first_time import notices
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.paths import distance, first_edge, is_joined
from sim7c.agents.plan import DISTANCE_UNITS, FAR, Passage, Purpose
from sim7c.agents.state import LIST_SLOTS, AgentState, Lead
from sim7c.agents.valuation import is_hungry, spending_cost, success_value
from sim7c.compiler.intrinsics import copy
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_open, is_spent, may_save, unmet_condition
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.codes import Kind

_MOST_FAILURES = 6  # beyond twice the successes; then the agent must be misjudging the action
_MOST_REPEATS = 12  # of a repair, or of a held card's action that gives no food


@inlined
def _is_worth_trying(game: GameState, agent: AgentState, action: int, held: bool) -> bool:
    """Whether an action may still be tried. One on the board that gives no food is done once."""
    known, wins = agent.plan.actions[action], game.wins[action]
    endless = known.feeds or game.tables.cards[known.first_card].kind == Kind.STATE
    done = not endless and wins >= (_MOST_REPEATS if held or known.repairs else 1)
    return not done and not is_spent(game, action) and game.tries[action] < _MOST_FAILURES + 2 * wins


@kernel
def action_gain(
    game: GameState, agent: AgentState, action: int, site: int, seats: int, held: bool, least: float
) -> float:
    """Return what an optional action gains beyond its cost, or 0 if that is no more than `least`.

    A recovery that would be partly wasted waits for a larger pile, if it stays within reach and nobody is hungry.
    """
    known = agent.plan.actions[action]
    wasteful = known.recovered > game.pile.count + game.tables.actions[action].cost
    if wasteful and (held or site == agent.goal) and not is_hungry(game, agent, agent.inventory.raw):
        return 0.0
    gain = success_value(game, agent, action) - agent.plan.weights.errand_margin
    if gain <= least or not _is_worth_trying(game, agent, action, held):
        return 0.0
    cards = estimate(game, agent, action, site, seats)
    if known.feeds:
        nominal = (known.food + known.recovered + known.life) * agent.life_worth + max(0.0, known.worth)
        gain = min(gain, nominal + max(0.0, known.copies) * agent.plan.cards[known.find].met) - cards
    else:
        gain -= spending_cost(game, agent, cards)
    return gain if gain > least and can_still_help(game, agent, action, site) else 0.0


@kernel
def _price_way(game: GameState, agent: AgentState, lead: Lead) -> None:
    """Work out the cost of the way to a lead, from the last terrain of it that is laid."""
    sites, at, cost, walked = agent.plan.sites, lead.origin, 0.0, True
    while at != lead.site:
        edge = first_edge(game, agent, at, lead.site)
        at, cost, walked = edge.to, cost + edge.length / DISTANCE_UNITS, walked and edge.passage == Passage.WALK
        if is_joined(game, party_site(game), at):
            lead.origin, cost, walked = at, 0.0, True
        elif at != lead.site and not game.places[at].visited:
            cost -= sites[at].prize * agent.life_worth
    back = sites[at].move_cost if walked else distance(game, agent, at, lead.origin)
    lead.cost = max(0.0, cost + back + agent.plan.weights.detour_margin)


@kernel
def _set_lead(game: GameState, agent: AgentState, site: int, origin: int, action: int) -> None:
    """Remember the action that is worth coming to a site for. Action 0 forgets the site."""
    index = 0
    while index < agent.lead_count and agent.leads[index].site != site:
        index += 1
    if action:
        agent.lead_count = min(LIST_SLOTS, max(agent.lead_count, index + 1))
        lead = agent.leads[index % LIST_SLOTS]
        lead.site, lead.origin, lead.action = site, origin, action
        _price_way(game, agent, lead)
    elif index < agent.lead_count:
        agent.lead_count -= 1
        copy(agent.leads[index], agent.leads[agent.lead_count])


@inlined
def best_action_here(game: GameState, agent: AgentState, site: int, seats: int) -> int:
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
                gain = action_gain(game, agent, action, site, seats, False, best)
                if gain > best:
                    choice, best = pick(best_actor(game, agent, action, seats), card, action), gain
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    if not choice and left | agent.lead_count:
        _set_lead(game, agent, site, site, left)
    return choice


@kernel
def _best_lead(game: GameState, agent: AgentState, site: int) -> int:
    """Return the site of the lead that gains most, or 0. Only food is weighed more than once.

    A party that stands on its goal goes for food only if it is too hungry to try the goal.
    """
    chosen, best, wants_food = 0, 0.0, site != agent.goal or is_hungry(game, agent, agent.inventory.raw)
    for index in range(agent.lead_count - 1, -1, -1):
        lead = agent.leads[index]
        if agent.detour == site:  # one has just ended, which may have shortened the way to others
            _price_way(game, agent, lead)
        known, gain = agent.plan.actions[lead.action], 0.0
        cost = (lead.cost + agent.plan.sites[site].move_cost * (lead.origin != site)) / known.repeats
        most = (known.food + known.recovered) * agent.life_worth + known.worth - known.outlay / 2
        tempting = not known.feeds or (wants_food and cost < most)
        in_reach = tempting and lead.site != site and is_joined(game, site, lead.origin)
        if in_reach and not unmet_condition(game, lead.action, game.present, lead.site):
            gain = action_gain(game, agent, lead.action, lead.site, game.present, False, cost + best) - cost
        if gain > best:
            chosen, best = lead.site, gain
        elif not known.feeds and not chosen:
            _set_lead(game, agent, lead.site, 0, 0)
    return chosen


@inlined
def choose_detour(game: GameState, agent: AgentState, site: int) -> int:
    """Return a site to go to before the goal, or 0: a lead that pays, or else the itinerary's next stop."""
    plan, weighed = agent.plan, site + (agent.stage << 16)
    while agent.next_detour < plan.detour_count and plan.detours[agent.next_detour].stage <= agent.stage:
        detour = plan.detours[agent.next_detour]
        agent.next_detour += 1
        if not game.places[detour.site].visited:
            _set_lead(game, agent, detour.site, detour.origin, detour.action)
    chosen = _best_lead(game, agent, site) if agent.lead_count and agent.leads_weighed != weighed else 0
    agent.leads_weighed = weighed
    while not chosen and agent.next_stop < agent.goal_stage:
        stop = plan.stages[agent.next_stop]
        if stop.reach and not game.places[stop.site].visited and distance(game, agent, site, stop.site) <= stop.reach:
            return stop.site
        agent.next_stop += 1
    return chosen


@kernel
def _restocked_gain(game: GameState, agent: AgentState, number: int, site: int, seats: int) -> float:
    """Return what the event of this number would gain if it were laid again, or 0 if one is still there."""
    gain = 0.0
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        printed = game.tables.cards[card]
        if game.zone[card] == Zone.BOARD:
            return 0.0
        for action in range(printed.first_action, printed.end_action if game.zone[card] != Zone.BANISHED else 0):
            if agent.plan.actions[action].feeds and agent.plan.actions[action].purpose == Purpose.GAIN:
                gain = max(gain, action_gain(game, agent, action, site, seats, False, gain))
    return gain


@rare
def _save_pays(game: GameState, agent: AgentState, site: int, seats: int) -> bool:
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
def should_save(game: GameState, agent: AgentState, site: int, seats: int) -> bool:
    """B4: whether a save brings a ground back here that gains more than exploring the way on again costs."""
    restocks = game.tables.cards[game.places[site].card].lays and game.past_count > 0
    return restocks and may_save(game) and _save_pays(game, agent, site, seats)
