"""Hunts and other detours: what is worth doing here, what is worth going to, and when a save restocks a ground."""

from sim7c import limits
from sim7c.agents.chores import is_worn_out
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.meals import is_hungry
from sim7c.agents.plan import FAR, LEAD_SLOTS, LONG_WAY, NEARBY_SLOTS, PACES, AgentState, Purpose
from sim7c.agents.straying import notices
from sim7c.agents.ways import distance, is_joined, ways_to
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_open, is_spent, may_save, unmet_condition
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import Game, Zone
from sim7c.tables.codes import Kind

_STEPS_AHEAD = 3
_MOST_REPAIRS = 12


@inlined
def appetite(game: Game, agent: AgentState) -> float:
    """The cards that more food could bring back."""
    return game.pile.count - agent.food_held + agent.stocking


@kernel
def _reward(game: Game, agent: AgentState, action: int, soon: float) -> float:
    """What a success is worth now. Food waits for room in the pile, now or `soon`, and all else waits for food."""
    prospect = agent.plan.prospects[action]
    if prospect.food == 0:
        return 0.0 if is_hungry(game, agent) else prospect.worth * (1 - agent.waning)
    room = appetite(game, agent) + game.tables.actions[action].cost + soon
    if prospect.raw:  # it cannot be carried
        room = min(room, game.pile.count + game.tables.actions[action].cost)
    wanted = agent.plan.weights.food_room * prospect.food
    if room < wanted and not is_hungry(game, agent):
        agent.craving = min(agent.craving, appetite(game, agent) + wanted - room)
        return 0.0
    if game.pile.count == 0:  # hungry already, so this must be looked at again once there is something to recover
        agent.craving = min(agent.craving, appetite(game, agent) + 1)
    return prospect.worth + min(prospect.food, room) * (agent.plan.weights.food_worth if prospect.quarry else 1.0)


@kernel
def _is_worth_trying(game: Game, agent: AgentState, action: int) -> bool:
    """What gives no food is done once, and a repair several times."""
    prospect = agent.plan.prospects[action]
    done = game.wins[action] >= (_MOST_REPAIRS if prospect.repairs else 1) and prospect.food == 0
    return (
        prospect.purpose == Purpose.GAIN and not done and not is_spent(game, action) and not is_worn_out(game, action)
    )


@kernel
def _remember(agent: AgentState, site: int, action: int) -> None:
    """Note the food left at a site; action 0 is none."""
    for index in range(agent.lead_count):
        if agent.leads[index] == site:
            agent.lead_count -= 1
            agent.leads[index] = agent.leads[agent.lead_count]
            agent.lead_actions[index] = agent.lead_actions[agent.lead_count]
            break
    if action and agent.lead_count < LEAD_SLOTS:
        agent.leads[agent.lead_count] = site
        agent.lead_actions[agent.lead_count] = action
        agent.lead_count += 1


@inlined
def errand_here(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """The action of this terrain and its events that gains most, or PASS."""
    choice, best, left = PASS, agent.plan.weights.errand_margin, 0
    soon = 2 * agent.plan.weights.reluctance * agent.plan.locales[site].move_cost  # rather than come straight back
    card = game.places[site].card
    while card:
        printed = game.tables.cards[card]
        for action in range(printed.first_action, printed.end_action if agent.plan.appraisals[card].gains else 0):
            if (
                _is_worth_trying(game, agent, action)
                and is_open(game, action, site, seats)
                and notices(game, agent, action)
            ):
                reward = _reward(game, agent, action, soon)
                left = action if reward == 0 and agent.plan.prospects[action].food > 0 else left
                gain = reward - estimate(game, agent, action, site, seats) if reward > best else 0.0
                if gain > best and can_still_help(game, agent, action, site):
                    choice, best = pick(best_actor(game, agent, action, seats), card, action), gain
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    if not choice and (left or agent.visited[site]):
        _remember(agent, site, left)
    agent.visited[site] = True
    return choice


@kernel
def _pays(game: Game, agent: AgentState, action: int, site: int, lead: int, away: float) -> bool:
    """Whether an errand gains more than it and the way round by `lead` cost."""
    gain = _reward(game, agent, action, 0.0) - agent.plan.prospects[action].outlay - agent.plan.weights.errand_margin
    if gain <= 0:
        return False
    row = ways_to(game, agent, agent.goal)
    onward = (agent.atlas.paces[row + lead] - agent.atlas.paces[row + site]) / PACES
    if agent.plan.locales[lead].land == agent.plan.locales[site].land:
        onward = min(onward, agent.plan.locales[lead].move_cost)
    return (
        gain > away + onward
        and _is_worth_trying(game, agent, action)
        and unmet_condition(game, action, game.present, lead) == 0
        and can_still_help(game, agent, action, lead)
    )


@kernel
def look_ahead(game: Game, agent: AgentState, site: int) -> None:
    """Note what the next few steps ask for, and whether the next leaves these hunting grounds behind."""
    row = ways_to(game, agent, agent.goal)
    edge = agent.plan.edges[agent.atlas.edges[row + site]]
    land = agent.plan.locales[site].land
    if edge.to and agent.plan.locales[edge.to].land != land:
        agent.leaving = land
    agent.waning = max(0.0, 1 - (agent.atlas.paces[row + site] / PACES + agent.beyond) / LONG_WAY)
    agent.stocking = agent.plan.weights.provisions * (agent.leaving == land)
    meals = agent.shelves[Purpose.EAT]
    ahead = game.tables.actions[meals.chores[0].action].type_bit if meals.count else 0
    for _ in range(_STEPS_AHEAD):
        ahead |= edge.type_bit
        edge = agent.plan.edges[agent.atlas.edges[row + edge.to]]
    if edge.to == 0 and game.tables.actions[agent.goal_action].need:
        ahead |= game.tables.actions[agent.goal_action].type_bit
    agent.toll = agent.plan.prospects[agent.goal_action].toll * (edge.to == 0)
    agent.tasks_due |= ahead & ~agent.ahead != 0
    agent.ahead = ahead


@inlined
def choose_detour(game: Game, agent: AgentState, site: int) -> int:
    """The site of the nearest errand that pays and is not on the way to the goal anyway, or 0."""
    way_back = agent.plan.locales[site].move_cost * (1 + agent.plan.weights.reluctance)
    index = 0
    while index < agent.lead_count:
        lead = agent.leads[index]
        if not is_joined(game, site, lead):
            _remember(agent, lead, 0)
        elif lead != site and _pays(game, agent, agent.lead_actions[index], site, lead, way_back):
            return lead
        else:
            index += 1
    onward = agent.plan.edges[agent.atlas.edges[ways_to(game, agent, agent.goal) + site]].to
    aboard = game.tables.sites[site].downstream != 0
    for index in range(agent.plan.locales[site].nearby_count):
        near = agent.plan.nearby[site * NEARBY_SLOTS + index]
        known = game.places[near.site].laid | (not agent.plan.weights.first_time)
        afloat = game.tables.sites[near.site].downstream != 0  # V2: from the barge, the way to the goal comes first
        if (near.first_step != onward) & (not agent.visited[near.site]) & known & (aboard | (not afloat)):
            away = agent.plan.locales[site].move_cost if is_joined(game, site, near.site) else near.paces / PACES
            if _pays(game, agent, agent.plan.locales[near.site].errand, site, near.site, away):
                return near.site
    return 0


@kernel
def _restocked_gain(game: Game, agent: AgentState, number: int, site: int, seats: int) -> float:
    """What the event of this number would give if it were laid again; 0 if one is still there."""
    gain = 0.0
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        printed = game.tables.cards[card]
        if game.zone[card] == Zone.BOARD:
            return 0.0
        for action in range(printed.first_action, printed.end_action if game.zone[card] != Zone.BANISHED else 0):
            if agent.plan.prospects[action].food > 0 and _is_worth_trying(game, agent, action):
                gain = max(gain, _reward(game, agent, action, 0.0) - estimate(game, agent, action, site, seats))
    return gain


@rare
def saving_pays(game: Game, agent: AgentState, site: int, seats: int) -> bool:
    """B4: whether a save brings a ground back here, and loses nothing that the way on needs."""
    goal, card = agent.goal, agent.goal_card
    if not may_save(game) or (
        game.zone[card] == Zone.BOARD and (goal != site or game.tables.cards[card].kind != Kind.TERRAIN)
    ):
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
    return gain > left - nearest
