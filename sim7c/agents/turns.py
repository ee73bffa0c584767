"""Which action comes next: an event's, a chore, regrouping, an errand, a save, or the way to the goal."""

from sim7c.agents.chores import choose_chore
from sim7c.agents.errands import appetite, choose_detour, errand_here, look_ahead, saving_pays
from sim7c.agents.goals import first_step, next_goal, pass_over_goal, pursue, standing_place, way_beyond
from sim7c.agents.helpers import best_actor, danger, estimate
from sim7c.agents.meals import is_hungry
from sim7c.agents.plan import FAR, LONG_WAY, AgentState, Passage
from sim7c.agents.straying import next_unseen, notices
from sim7c.agents.ways import distance, head_for, is_joined, ways_to
from sim7c.compiler.intrinsics import lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, Move, pack_choice, pick
from sim7c.kernel.state import Game

_WANTED = 100.0
_GOALS_TRIED = 8  # at one decision


@kernel
def _with_danger(game: Game, agent: AgentState, action: int, seats: int) -> float:
    """An event's outlay. One who counts cards adds the danger of those that must come from the discard pile."""
    outlay = estimate(game, agent, action, game.players[lowest_bit(seats)].site, seats)
    if game.deck.count >= agent.plan.weights.counting:
        return outlay
    printed = game.tables.actions[action]
    draw = printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need)
    return outlay + danger(game, agent, draw)


@kernel
def answer_event(game: Game, agent: AgentState) -> int:
    """The pending card's best action; or PASS, if that is allowed and none gains."""
    card = game.pending[0].card
    first = game.tables.cards[card].first_action
    actions = game.event_actions
    choice, best = PASS, -2 * FAR if game.tables.actions[first + lowest_bit(actions)].mandatory else 0.0
    agent.movers = agent.target = 0
    while actions:
        action = first + lowest_bit(actions)
        actions &= actions - 1
        prospect = agent.plan.prospects[action]
        seats = event_seats(game, action)
        gain = _WANTED * prospect.wanted + prospect.food + prospect.worth
        if not game.tables.actions[action].mandatory:
            starved = prospect.food == 0 and not prospect.wanted and is_hungry(game, agent)
            gain -= FAR if starved or (prospect.travels and not prospect.wanted) else 0.0
        if gain > best:
            only = choice == PASS and not actions and best < -FAR
            gain -= 0.0 if only else _with_danger(game, agent, action, seats)
        if gain > best:
            choice, best = pick(best_actor(game, agent, action, seats), card, action), gain
            agent.goal_action *= not prospect.wanted
    return choice


@rare
def _use_portal(game: Game, agent: AgentState, site: int, seats: int) -> int:
    action = first_step(game, agent, agent.portal)
    return pursue(game, agent, action, site, seats) if action else PASS


@kernel
def _walk(game: Game, agent: AgentState, site: int, seats: int, target: int) -> int:
    agent.portal = 0
    choice = head_for(game, agent, site, seats, target)
    return _use_portal(game, agent, site, seats) if agent.portal else choice


@rare
def _regroup(game: Game, agent: AgentState, goal: int) -> int:
    """The group farthest from the goal makes for the nearest; if it cannot, the nearest comes back for it."""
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
    return _walk(game, agent, rear, seats_at(game, rear), front) or _walk(
        game, agent, front, seats_at(game, front), rear
    )


@rare
def _must_act_now(game: Game, agent: AgentState, site: int) -> bool:
    """V2: any other action might carry the barge past the goal, or past the way out."""
    edge = agent.plan.edges[agent.atlas.edges[ways_to(game, agent, agent.goal) + site]]
    return agent.goal == site or edge.passage != Passage.DRIFT


@rare
def _set_course(game: Game, agent: AgentState, site: int) -> None:
    agent.goal_action = next_goal(game, agent, site)
    agent.goal_card = agent.card
    agent.goal_placed = agent.site != 0
    agent.goal = standing_place(game, agent, site)
    agent.beyond = way_beyond(game, agent) if agent.plan.weights.foresight else LONG_WAY


@rare
def _send_scout(game: Game, agent: AgentState, site: int, seats: int) -> None:
    """B3: one character goes to an action taken alone, if the party would come back here, and returns the cheaper."""
    lead = agent.errand
    comes_back = distance(game, agent, site, agent.goal) < distance(game, agent, lead, agent.goal)
    if comes_back and is_joined(game, site, lead) and agent.plan.locales[lead].move_cost > 0:
        agent.leader = best_actor(game, agent, agent.plan.locales[lead].errand, seats)
        agent.scouting = True


@rare
def _save(game: Game, agent: AgentState) -> int:
    agent.errand_site = agent.meal_site = agent.heading = agent.lead_count = agent.goal_action = 0
    return pack_choice(Move.SAVE, 0, 0, 0, 0)


@kernel
def _weigh_errands(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """An errand here, or a save that restocks one; failing that, choose where to go for one."""
    agent.craving = FAR
    agent.errand_site = 0
    choice = errand_here(game, agent, site, seats)
    if choice:
        return choice
    agent.scouting = False
    if game.tables.cards[game.places[site].card].lays and saving_pays(game, agent, site, seats):
        return _save(game, agent)
    agent.errand_site = site
    agent.events_seen = game.places[site].events
    if agent.errand == site or agent.errand == 0:
        agent.errand = choose_detour(game, agent, site) if seats == game.present else 0
    if agent.craving <= appetite(game, agent):
        agent.craving = FAR
    return PASS


@inlined
def _choose_errand(game: Game, agent: AgentState, site: int, seats: int) -> int:
    due = (agent.errand_site != site) | (agent.events_seen != game.places[site].events)
    if due | (appetite(game, agent) >= agent.craving) | (agent.craving < FAR) & is_hungry(game, agent):
        agent.movers = agent.target = 0
        choice = _weigh_errands(game, agent, site, seats)
        if choice:
            return choice
    if not agent.errand or seats != game.present:
        return PASS
    if (
        seats & seats - 1
        and game.tables.actions[agent.plan.locales[agent.errand].errand].alone
        and not agent.plan.weights.first_time
    ):
        _send_scout(game, agent, site, seats)
    choice = _walk(game, agent, site, 1 << agent.leader if agent.scouting else seats, agent.errand)
    agent.errand = agent.errand if choice else 0
    return choice


@rare
def _pursue_goal(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """Work the goal out afresh and go for it, which may change it. A goal with no way to it is passed over."""
    if agent.plan.has_repairs:
        agent.errand_site = 0
    for _ in range(_GOALS_TRIED):
        _set_course(game, agent, site)
        action, agent.goal_action = agent.goal_action, 0
        choice = pursue(game, agent, action, site, seats) if action else PASS
        if choice or not action or agent.goal == site or seats != game.present or game.forbidden:
            return choice
        pass_over_goal(agent, agent.curse - 1)
    return PASS


@rare
def _search(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """First time: explore while the goal is unseen, and once more whenever what it hides is missed."""
    if not agent.goal_action:
        return PASS
    if agent.goal == site and not notices(game, agent, agent.goal_action):
        agent.searches += 1
        agent.errand = next_unseen(game, agent, site, False)
    elif not game.places[agent.goal].laid:
        agent.errand = next_unseen(game, agent, site, True)
    choice = _walk(game, agent, site, seats, agent.errand) if agent.errand else PASS
    agent.errand = agent.errand if choice else 0
    return choice


@inlined
def choose_action(game: Game, agent: AgentState) -> int:
    """The party's next action, or PASS if it knows no way on."""
    if unlikely(not game.present >> agent.leader & 1):
        agent.leader = lowest_bit(game.present)
    site = game.players[agent.leader].site
    seats = seats_at(game, site)
    renewed = not agent.goal_action
    if renewed:
        _set_course(game, agent, site)
    if agent.plan.weights.foresight + agent.plan.weights.provisions > 0 and (renewed or agent.errand_site != site):
        look_ahead(game, agent, site)
    if not (game.tables.sites[site].downstream and agent.goal_action and _must_act_now(game, agent, site)):
        agent.movers = agent.target = 0
        choice = choose_chore(game, agent, site, seats) or _choose_errand(game, agent, site, seats)
        if choice:
            return choice
    choice = _regroup(game, agent, agent.goal) if seats != game.present else PASS
    if not choice and agent.plan.weights.first_time:
        choice = _search(game, agent, site, seats)
    if not choice and agent.goal != site and agent.goal_placed:
        choice = _walk(game, agent, site, seats, agent.goal)
    return choice or _pursue_goal(game, agent, site, seats)
