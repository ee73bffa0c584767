"""Optional actions such as hunts: which to take here, which to make a detour for, and when to save the game.

Saving the game lays the events of the party's terrain again, so it can bring a hunting ground back.
"""

from sim7c import limits
from sim7c.agents.clocks import is_late, tick_cost, trip_cost
from sim7c.agents.first_time import notices
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.inventory import best_place
from sim7c.agents.paths import distance, first_edge, is_joined, unvisited_on_path
from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST, HUGE_COST, Passage, Purpose, Stage
from sim7c.agents.state import LIST_SLOTS, AgentState, DetourCandidate
from sim7c.agents.valuation import held_value, is_hungry, spending_cost, success_value
from sim7c.compiler.intrinsics import copy
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_open, is_spent, may_save, unmet_condition
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.codes import Kind

# The agent gives up on an action once its tries reach this number plus twice its successes.
_MOST_FAILURES = 6
# The most successes sought from an action that restores something, or from a held card's action that gives no food.
_MOST_REPEATS = 12


@inlined
def _is_worth_trying(game: GameState, agent: AgentState, action: int, held: bool) -> bool:
    """Return whether an optional action is still available and has not been repeated or failed too often.

    `held` says that the action's card is held. An action on the board is done only once, unless it gives food, recovers
    cards, repairs items or turns a clock back.
    """
    known, wins = agent.plan.actions[action], game.wins[action]
    endless = known.feeds or game.tables.cards[known.first_card].kind == Kind.STATE
    done = not endless and wins >= (_MOST_REPEATS if held or known.restores else 1)
    return not done and not is_spent(game, action) and game.tries[action] < _MOST_FAILURES + 2 * wins


@kernel
def action_gain(
    game: GameState, agent: AgentState, action: int, site: int, seats: int, held: bool, least: float
) -> float:
    """Return the value of an optional action net of its cost, in cards; 0 if that does not exceed `least`.

    `held` says that the action is on a held card. An action that would recover more cards than the discard pile holds
    is put off, if it will still be available later and the party is not short of cards.
    """
    known = agent.plan.actions[action]
    wasteful = known.recovered > game.pile.count + game.tables.actions[action].cost
    if wasteful and (held or site == agent.goal) and not is_hungry(game, agent, agent.inventory.raw):
        return 0.0
    gain = success_value(game, agent, action) - agent.plan.weights.errand_margin
    ticks = tick_cost(game, agent, action, site)
    if gain - ticks <= least or not _is_worth_trying(game, agent, action, held):
        return 0.0
    cards = estimate(game, agent, action, site, seats)
    if known.feeds:
        nominal = (known.food + known.recovered + known.life) * agent.life_worth + max(0.0, known.worth)
        gain = min(gain, nominal + max(0.0, known.copies) * agent.plan.cards[known.find].met)
        gain = gain * (agent.plan.weights.hunting if known.meals else 1.0) - cards
    else:
        gain -= spending_cost(game, agent, cards)
        if known.copies > 0 and game.tables.cards[known.find].durability:
            best_place(game, agent, known.find, seats)  # An item is worth less to a party that has no room for it.
            gain -= known.copies * max(0.0, held_value(game, agent, known.find) - agent.place_gain) * agent.misjudgment
    gain -= ticks
    return gain if gain > least and (ticks < 0 or can_still_help(game, agent, action, site)) else 0.0


@kernel
def _update_travel_cost(game: GameState, agent: AgentState, candidate: DetourCandidate) -> None:
    """Set `candidate.cost` to the cost in cards of travelling to the place of a possible detour and back.

    The trip starts from the last terrain on the path that the party can reach in one move, which becomes
    `candidate.origin`.
    """
    sites, at, cost, walked = agent.plan.sites, candidate.origin, 0.0, True
    candidate.steps = 0
    while at != candidate.site:
        candidate.steps += 1
        edge = first_edge(game, agent, at, candidate.site)
        at, cost, walked = edge.to, cost + edge.length / DISTANCE_UNITS, walked and edge.passage == Passage.WALK
        if is_joined(game, party_site(game), at):
            candidate.origin, candidate.steps, cost, walked = at, 0, 0.0, True
        elif at != candidate.site and not game.places[at].visited:
            cost -= sites[at].prize * agent.life_worth
    back = sites[at].move_cost if walked else distance(game, agent, at, candidate.origin)
    candidate.cost = max(0.0, (cost + back) * agent.plan.weights.detour_cost + agent.plan.weights.detour_margin)


@kernel
def _set_candidate(game: GameState, agent: AgentState, site: int, origin: int, action: int) -> None:
    """Remember `action` as a reason to make a detour to `site`, or forget the site if `action` is 0."""
    index = 0
    while index < agent.candidate_count and agent.candidates[index].site != site:
        index += 1
    if action:
        agent.candidate_count = min(LIST_SLOTS, max(agent.candidate_count, index + 1))
        candidate = agent.candidates[index % LIST_SLOTS]
        candidate.site, candidate.origin, candidate.action = site, origin, action
        _update_travel_cost(game, agent, candidate)
    elif index < agent.candidate_count:
        agent.candidate_count -= 1
        copy(agent.candidates[index], agent.candidates[agent.candidate_count])


@inlined
def best_action_here(game: GameState, agent: AgentState, site: int, seats: int, may_hunt: bool) -> int:
    """Return the most profitable optional action of the terrain at `site` or of its events, or PASS.

    Without `may_hunt`, the actions that find food are left out.
    """
    choice, best, food_action = PASS, 0.0, 0
    card = game.places[site].card
    while card:
        first = agent.plan.cards[card].gain
        for action in range(first, game.tables.cards[card].end_action if first else 0):
            known = agent.plan.actions[action]
            is_considered = (known.purpose == Purpose.GAIN) & (may_hunt | (not known.meals))
            available = is_considered and _is_worth_trying(game, agent, action, False)
            if available and is_open(game, action, site, seats) and notices(game, agent, action):
                food_action = action if known.food + known.recovered > known.expected_cost else food_action
                gain = action_gain(game, agent, action, site, seats, False, best)
                if gain > best:
                    choice, best = pick(best_actor(game, agent, action, seats), card, action), gain
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    if may_hunt and not choice and food_action | agent.candidate_count:
        _set_candidate(game, agent, site, site, food_action)
    return choice


@kernel
def _best_candidate(game: GameState, agent: AgentState, site: int) -> int:
    """Return the site of the most profitable detour, or 0 if none is worth its cost.

    A rejected detour may be forgotten, unless it gives food. A party that stands at its goal makes a detour for food
    only if the deck is low.
    """
    chosen, best, wants_food = 0, 0.0, site != agent.goal or is_hungry(game, agent, agent.inventory.raw)
    for index in range(agent.candidate_count - 1, -1, -1):
        candidate = agent.candidates[index]
        # If the party has just arrived at its detour's target, update the travel costs of the other possible detours.
        if agent.detour == site:
            _update_travel_cost(game, agent, candidate)
        known, gain = agent.plan.actions[candidate.action], 0.0
        cost = (candidate.cost + agent.plan.sites[site].move_cost * (candidate.origin != site)) / known.repeats
        most = (known.food + known.recovered) * agent.life_worth + known.worth - known.expected_cost / 2
        tempting = not known.feeds or (wants_food and cost < most)
        in_reach = tempting and candidate.site != site and is_joined(game, site, candidate.origin)
        if in_reach and not unmet_condition(game, candidate.action, game.present, candidate.site):
            if not known.feeds:  # Only food is worth the risk of running out of cards on the way.
                cost = spending_cost(game, agent, cost)
            if game.triggering & agent.plan.costly_types:
                moves = 2.0 if candidate.origin != site else 1.0
                cost += trip_cost(game, agent, candidate.action, site, float(candidate.steps), moves) / known.repeats
            gain = action_gain(game, agent, candidate.action, candidate.site, game.present, False, cost + best) - cost
        if gain > best:
            chosen, best, agent.errand_action = candidate.site, gain, candidate.action
        elif not known.feeds and not chosen:
            _set_candidate(game, agent, candidate.site, 0, 0)
    return chosen


@rare
def errand_still_pays(game: GameState, agent: AgentState, site: int) -> bool:
    """Return whether the reward of the current detour is still worth the one move that would now reach it."""
    action = agent.errand_action
    cost = agent.plan.sites[site].move_cost + trip_cost(game, agent, action, site, 0.0, 1.0)
    least = cost / agent.plan.actions[action].repeats
    return action_gain(game, agent, action, agent.errand, game.present, False, least) > 0


@rare
def _has_no_time_for(game: GameState, agent: AgentState, site: int, stop: Stage) -> bool:
    """Return whether a planned side trip takes time that the party cannot spare before a deadline.

    That is so if the party is late, or if the time for the trip and its reward is worth more than that reward.
    """
    if distance(game, agent, site, agent.goal) >= GATED_COST:
        return False
    steps = unvisited_on_path(game, agent, site, stop.site) + unvisited_on_path(game, agent, stop.site, agent.goal)
    steps -= unvisited_on_path(game, agent, site, agent.goal)
    if steps <= 0 or is_late(game, agent):
        return steps > 0
    known = agent.plan.actions[stop.prize]
    gain = (known.food + known.recovered + known.life) * agent.life_worth + known.worth - known.expected_cost
    time_saved = -trip_cost(game, agent, 0, site, -float(steps), -1.0)
    return 0 < gain * known.repeats < time_saved + tick_cost(game, agent, stop.prize, stop.site) * known.repeats


@inlined
def choose_detour(game: GameState, agent: AgentState, site: int) -> int:
    """Return a place on the map to visit before the next goal, or 0 for none.

    That is the target of a profitable detour, or else the next side trip that was planned before the game.
    """
    plan, weighed = agent.plan, site + (agent.stage << 16)
    while agent.next_detour < plan.detour_count and plan.detours[agent.next_detour].stage <= agent.stage:
        detour = plan.detours[agent.next_detour]
        agent.next_detour += 1
        if not game.places[detour.site].visited:
            _set_candidate(game, agent, detour.site, detour.origin, detour.action)
    chosen = _best_candidate(game, agent, site) if agent.candidate_count and agent.candidates_weighed != weighed else 0
    agent.candidates_weighed, agent.errand = weighed, chosen
    while agent.next_stop < agent.goal_stage:
        stop = plan.stages[agent.next_stop]
        is_due = stop.is_stop and stop.site != site and (stop.revisit or not game.places[stop.site].visited)
        if is_due and not (plan.threshold_count and game.triggering and _has_no_time_for(game, agent, site, stop)):
            return chosen or stop.site
        agent.next_stop += 1
    return chosen


@kernel
def _restocked_gain(game: GameState, agent: AgentState, number: int, site: int, seats: int) -> float:
    """Return the net value of the food that event card `number` would offer if it were laid again.

    The result is 0 if a card with that number is still on the board.
    """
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
    """Return whether the food that saving the game would bring back is worth the exploration that it undoes."""
    goal, card = agent.goal, agent.goal_card
    if game.zone[card] == Zone.BOARD and (goal != site or game.tables.cards[card].kind != Kind.TERRAIN):
        return False
    gain = -agent.plan.weights.save_margin
    for index in range(limits.EVENTS_ON_TERRAIN):
        number = game.tables.events[game.places[site].card * limits.EVENTS_ON_TERRAIN + index]
        gain += _restocked_gain(game, agent, number, site, seats) if number else 0.0
    if gain <= 0:
        return False
    left, nearest = distance(game, agent, site, goal), HUGE_COST
    for index in range(game.board_count):
        nearest = min(nearest, distance(game, agent, game.board[index], goal))
    cost = left - nearest + agent.plan.stages[agent.stage].reexploring_cost
    steps = cost / (1 + agent.plan.sites[site].move_cost)
    return gain > cost + trip_cost(game, agent, 0, site, steps, 0.0)


@inlined
def should_save(game: GameState, agent: AgentState, site: int, seats: int) -> bool:
    """Return whether to save the game in order to bring back a source of food on this terrain (rule B4).

    Saving clears the board, so the food must be worth more than exploring the way ahead again costs.
    """
    restocks = game.tables.cards[game.places[site].card].lays and game.past_count > 0
    return restocks and may_save(game) and _save_pays(game, agent, site, seats)
