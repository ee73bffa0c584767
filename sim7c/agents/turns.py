"""Which action comes next: an event's, a meal, one that is held or lies here, a save, or a step toward the goal."""

from sim7c.agents.chance import hunch
from sim7c.agents.detours import best_action_here, choose_detour, should_save
from sim7c.agents.draw_costs import stake_of
from sim7c.agents.first_time import is_dead_end, next_unseen, notices, remembers
from sim7c.agents.goals import first_step, next_goal, pass_over_goal, pursue, standing_place
from sim7c.agents.held_actions import choose_held_action
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.meals import choose_meal
from sim7c.agents.paths import distance, first_edge, head_for
from sim7c.agents.plan import FAR, Passage
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import is_hungry, pile_risk, spending_cost, success_value, update_inventory
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, MoveKind, pack_choice, pick
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState

_WANTED = 100.0  # the worth of an event's action that leads to a goal
_GOALS_TRIED = 8  # at one decision


@kernel
def _event_gain(game: GameState, agent: AgentState, action: int, seats: int) -> float:
    """Return what an action of the pending card gains beyond its cost."""
    known, printed = agent.plan.actions[action], game.tables.actions[action]
    if known.travels and not known.wanted and not printed.mandatory:
        return -FAR
    cards = estimate(game, agent, action, game.players[lowest_bit(seats)].site, seats)
    if printed.need and not (printed.mandatory or known.retry) and cards >= stake_of(agent, action, False):
        return -FAR  # to fail is the cheapest way to take it
    if printed.mandatory or known.wanted or known.feeds:
        cards += pile_risk(game, agent, printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need))
    else:
        cards = spending_cost(game, agent, cards)
    return _WANTED * known.wanted + success_value(game, agent, action) - cards


@kernel
def answer_event(game: GameState, agent: AgentState) -> int:
    """Return the pending card's best action; or PASS, if that is allowed and none gains."""
    card, actions = game.pending[0].card, game.event_actions
    first = game.tables.cards[card].first_action
    mandatory = game.tables.actions[first + lowest_bit(actions)].mandatory
    chosen, best = first + lowest_bit(actions) if mandatory else 0, -2 * FAR if mandatory else 0.0
    agent.movers = agent.target = 0
    if mandatory and not actions & actions - 1:
        actions = 0
    else:
        update_inventory(game, agent)
    while actions:
        action = first + lowest_bit(actions)
        actions &= actions - 1
        gain = _event_gain(game, agent, action, event_seats(game, action))
        if gain > best:
            chosen, best = action, gain
    if agent.plan.actions[chosen].wanted:
        agent.goal_action = 0
    return pick(best_actor(game, agent, chosen, event_seats(game, chosen)), card, chosen) if chosen else PASS


@rare
def _meet_prerequisite(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    action = first_step(game, agent, agent.prerequisite)
    return pursue(game, agent, action, site, seats) if action else PASS


@kernel
def _walk(game: GameState, agent: AgentState, site: int, seats: int, target: int) -> int:
    """Return the next action on the way to a site, with whatever that way asks for first; or PASS."""
    choice = head_for(game, agent, site, seats, target)
    return _meet_prerequisite(game, agent, site, seats) if agent.prerequisite else choice


@rare
def _regroup(game: GameState, agent: AgentState, goal: int) -> int:
    """Have the group farthest from the goal make for the nearest; or if it cannot, have the nearest come back."""
    front, rear = 0, 0
    least, most = 2 * FAR, -1.0
    for seat in range(game.seats):
        site = game.players[seat].site
        away = distance(game, agent, site, goal) + site * 1e-4
        if game.present >> seat & 1 and away < least:
            front, least = site, away
        if game.present >> seat & 1 and away > most:
            rear, most = site, away
    if front == rear:
        return PASS
    choice = _walk(game, agent, rear, seats_at(game, rear), front)
    return choice or _walk(game, agent, front, seats_at(game, front), rear)


@rare
def _must_act_now(game: GameState, agent: AgentState, site: int) -> bool:
    """V2: whether any other action might carry the barge past the goal, or past the way out."""
    target = agent.detour if agent.detour and agent.detour != site else agent.goal
    return target == site or first_edge(game, agent, site, target).passage != Passage.DRIFT


@kernel
def _find_stage(game: GameState, agent: AgentState, site: int) -> None:
    """Move on to the stage of this site, if it lies between the present one and that of the goal."""
    agent.stage_site = site
    stage = agent.stage
    while stage < agent.goal_stage and agent.plan.stages[stage].site != site:
        stage += 1
    if site == agent.goal and agent.next_stop >= agent.goal_stage and (not agent.detour or agent.detour == site):
        agent.stage = agent.goal_stage
    elif agent.plan.stages[stage].site == site:
        agent.stage = stage
    error = agent.plan.weights.error
    if error:
        agent.misjudgment = 1 + error * (2 * hunch(agent, game.tables.sites[site].key, -1 - agent.goals_done) - 1)


@rare
def set_course(game: GameState, agent: AgentState, site: int) -> None:
    """Work out the next step toward a goal, and the part of the itinerary that leads to it."""
    agent.goal_action = next_goal(game, agent, site)
    agent.goal_card = agent.card
    agent.goal_placed = agent.site != 0
    agent.goal = standing_place(game, agent, site)
    if agent.curse:
        goal = agent.plan.goals[agent.plan.routes[agent.curse - 1].first + agent.progress[agent.curse - 1]]
        first = last = goal.first_stage
        while last < goal.end_stage - 1 and agent.plan.stages[last].action != agent.goal_action:
            first = last + 1 if agent.plan.stages[last].action else first
            last += 1
        if goal.end_stage and last != agent.goal_stage:
            agent.stage = agent.next_stop = first
            agent.goal_stage, agent.detour = last, 0
    _find_stage(game, agent, site)


@rare
def _pursue_goal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Work the goal out afresh and go for it, which may change it. A goal with no way to it is passed over."""
    for _ in range(_GOALS_TRIED):
        set_course(game, agent, site)
        action, agent.goal_action = agent.goal_action, 0
        choice = pursue(game, agent, action, site, seats) if action else PASS
        if choice or not action or agent.goal == site or seats != game.present or game.forbidden:
            return choice
        pass_over_goal(agent, agent.curse - 1)
    return PASS


@rare
def _explore_for_goal(game: GameState, agent: AgentState, site: int) -> int:
    """Return the site that a first-timer explores while its goal is unseen or hidden from it, or 0."""
    if agent.goal == site and not notices(game, agent, agent.goal_action):
        agent.searches += 1
        return next_unseen(game, agent, site, False)
    return 0 if remembers(game, agent.goal) else next_unseen(game, agent, site, True)


@inlined
def _act_here(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return an action that pays without leaving the terrain, or PASS. A party that is ready to leave looks no more."""
    if agent.leaving == site and site != agent.goal and not is_hungry(game, agent):
        return PASS
    choice = choose_meal(game, agent, site, seats) if agent.inventory.meals and game.pile.count else PASS
    choice = choice or choose_held_action(game, agent, site, seats) or best_action_here(game, agent, site, seats)
    agent.leaving = 0 if choice else site
    if not choice and should_save(game, agent, site, seats):
        agent.heading = agent.lead_count = agent.goal_action = 0
        return pack_choice(MoveKind.SAVE, 0, 0, 0, 0)
    return choice


@inlined
def choose_action(game: GameState, agent: AgentState) -> int:
    """Return the party's next action, or PASS if it knows no way on."""
    site = party_site(game)
    seats = seats_at(game, site)
    agent.movers = agent.target = 0
    if not agent.goal_action:
        set_course(game, agent, site)
    elif agent.stage_site != site:
        _find_stage(game, agent, site)
    update_inventory(game, agent)
    hurried = game.tables.sites[site].downstream and agent.goal_action and _must_act_now(game, agent, site)
    choice = PASS if hurried else _act_here(game, agent, site, seats)
    if not choice and seats != game.present:
        choice = _regroup(game, agent, agent.goal)
    if choice:
        return choice
    if agent.plan.weights.first_time and agent.detour and is_dead_end(game, agent, agent.detour):
        agent.detour = 0
    if not agent.detour or agent.detour == site or agent.detour == agent.plan.stages[agent.next_stop].site:
        agent.detour = choose_detour(game, agent, site)
        if not agent.detour and agent.plan.weights.first_time and agent.goal_action:
            agent.detour = _explore_for_goal(game, agent, site)
    if agent.detour:
        choice = _walk(game, agent, site, seats, agent.detour)
        agent.next_stop += not choice and agent.next_stop < agent.goal_stage
        agent.detour = agent.detour if choice else 0
    if not choice and agent.goal != site and agent.goal_placed:
        choice = _walk(game, agent, site, seats, agent.goal)
    return choice or _pursue_goal(game, agent, site, seats)
