"""Choosing the party's next action.

A pending event comes first. Otherwise the agent considers, in order: meals, the actions of held cards and the optional
actions of its terrain, then saving the game, reuniting the party, a detour, and a step toward the next goal.
"""

from sim7c.agents.belongings import update_inventory, update_kitchen_values
from sim7c.agents.chance import repeatable_random
from sim7c.agents.clocks import tick_cost
from sim7c.agents.detours import best_action_here, choose_detour, errand_still_pays, should_save
from sim7c.agents.draw_costs import stake_of
from sim7c.agents.first_time import is_dead_end, next_unseen, notices, remembers
from sim7c.agents.goals import first_step, next_goal, pass_over_goal, pursue, standing_place
from sim7c.agents.held_actions import choose_held_action, craft_kept_card
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.meals import choose_meal
from sim7c.agents.paths import distance, first_edge, head_for, is_joined
from sim7c.agents.plan import HUGE_COST, Passage
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import is_hungry, pile_risk, spending_cost, success_value
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, MoveKind, pack_choice, pick
from sim7c.kernel.hands import limits_now
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState

_GOAL_BONUS = 100.0  # The bonus value, in cards, of an event's action that leads toward a goal.
_CARDS_TO_PUT_OFF_A_MEAL = 5  # With fewer cards in the deck, a meal comes before any other action.
_GOALS_TRIED = 8  # The most goals that the agent tries to find a way to during one decision.


@kernel
def _event_gain(game: GameState, agent: AgentState, action: int, seats: int) -> float:
    """Return the value, in cards and net of its cost, of taking one action of the pending event card."""
    known, printed = agent.plan.actions[action], game.tables.actions[action]
    if known.travels and not known.wanted and not printed.mandatory:
        return -HUGE_COST
    site = game.players[lowest_bit(seats)].site
    cards = estimate(game, agent, action, site, seats)
    if printed.need and not (printed.mandatory or known.retry) and cards >= stake_of(agent, action, False):
        return -HUGE_COST  # Failing on purpose would cost less than trying, so skip this optional action.
    if printed.mandatory or known.wanted or known.feeds:
        cards += pile_risk(game, agent, printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need))
    else:
        cards = spending_cost(game, agent, cards)
    return (
        _GOAL_BONUS * known.wanted + success_value(game, agent, action) - cards - tick_cost(game, agent, action, site)
    )


@kernel
def answer_event(game: GameState, agent: AgentState) -> int:
    """Return the best action of the pending event card, or PASS if none is mandatory or worth its cost."""
    card, actions = game.pending[0].card, game.event_actions
    first = game.tables.cards[card].first_action
    mandatory = game.tables.actions[first + lowest_bit(actions)].mandatory
    chosen, best = first + lowest_bit(actions) if mandatory else 0, -2 * HUGE_COST if mandatory else 0.0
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
    """Return the next choice toward taking `agent.prerequisite`, an action that the party's path needs; or PASS."""
    action = first_step(game, agent, agent.prerequisite)
    return pursue(game, agent, action, site, seats) if action else PASS


@kernel
def _walk(game: GameState, agent: AgentState, site: int, seats: int, target: int) -> int:
    """Return the next action on the way to `target`, or one that prepares for an obstacle on it; PASS if none."""
    choice = head_for(game, agent, site, seats, target)
    return _meet_prerequisite(game, agent, site, seats) if agent.prerequisite else choice


@rare
def _regroup(game: GameState, agent: AgentState, goal: int) -> int:
    """Return an action that brings a split party back together, or PASS.

    The group farthest from the site `goal` heads for the group nearest to it. If it cannot, the nearest group comes
    back.
    """
    front, rear = 0, 0
    least, most = 2 * HUGE_COST, -1.0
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
    """Return whether a party on a barge must skip optional actions, which could make it drift too far (rule V2).

    That is so when the party is at its destination, or when its path leaves the canal here.
    """
    target = agent.detour if agent.detour and agent.detour != site else agent.goal
    return target == site or first_edge(game, agent, site, target).passage != Passage.DRIFT


@kernel
def _find_stage(game: GameState, agent: AgentState, site: int) -> None:
    """Advance the agent's position in its itinerary to `site`, if that site lies on the way to the current goal.

    For a less skilled agent, this also picks the random factor by which it misjudges values on this terrain. The factor
    does not change during a detour, so that the reward still seems worthwhile when the party arrives.
    """
    agent.stage_site = site
    stage = agent.stage
    while stage < agent.goal_stage and agent.plan.stages[stage].site != site:
        stage += 1
    if site == agent.goal and agent.next_stop >= agent.goal_stage and (not agent.detour or agent.detour == site):
        agent.stage = agent.goal_stage
    elif agent.plan.stages[stage].site == site:
        agent.stage = stage
    agent.row = agent.plan.stages[agent.stage].forecasts
    update_kitchen_values(agent)
    error = agent.plan.weights.error
    if error and not (agent.detour and agent.detour == agent.errand):
        agent.misjudgment = 1 + error * (
            2 * repeatable_random(agent, game.tables.sites[site].key, -1 - agent.goals_done) - 1
        )


@kernel
def _skip_stops_behind(game: GameState, agent: AgentState, site: int) -> None:
    """Skip the planned side trips that the party, now at `site`, has already passed.

    A side trip counts as passed if `site` is farther from it than all the planned steps that lead up to it. This
    matters when a game starts from a saved position, partway through the planned journey.
    """
    stages, first = agent.plan.stages, agent.next_stop
    while agent.next_stop < agent.goal_stage:
        stop = stages[agent.next_stop]
        for earlier in range(first, agent.next_stop + 1 if stop.is_stop else 0):
            if distance(game, agent, site, stop.site) <= 1 + distance(game, agent, stages[earlier].site, stop.site):
                return
        agent.next_stop += 1


@rare
def set_course(game: GameState, agent: AgentState, site: int) -> None:
    """Store in `agent` the next action toward a goal, where to take it, and which planned steps lead there."""
    # Look at this terrain's optional actions again, since one that was put off until after the goal may pay now.
    agent.leaving = 0
    agent.goal_action = next_goal(game, agent, site)
    agent.goal_card = agent.located_card
    agent.goal_placed = agent.located_site != 0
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
            _skip_stops_behind(game, agent, site)
    _find_stage(game, agent, site)


@rare
def _pursue_goal(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Work out the current goal again and return the next action toward it, or PASS. Skip unreachable goals."""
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
    """Return the site that a first-time player explores next while it has not found its goal, or 0."""
    if agent.goal == site and not notices(game, agent, agent.goal_action):
        agent.searches += 1
        return next_unseen(game, agent, site, False)
    return 0 if remembers(game, agent.goal) else next_unseen(game, agent, site, True)


@inlined
def _is_pointless_detour(game: GameState, agent: AgentState, site: int) -> bool:
    """Return whether the party should give up its detour, now that it has explored the way there."""
    if agent.plan.weights.first_time and is_dead_end(game, agent, agent.detour):
        return True
    is_one_move_away = agent.detour == agent.errand != site and is_joined(game, site, agent.errand)
    return is_one_move_away and not errand_still_pays(game, agent, site)


@inlined
def look_past(agent: AgentState, action: int) -> None:
    """Switch to the card values of the itinerary's next step if `action` is what the current step is for.

    Such an action is the step's best optional action, its goal or the move that ends it. The values do not switch for
    an optional action or a final goal that will be repeated.
    """
    stage, known = agent.plan.stages[agent.stage], agent.plan.actions[action]
    is_goal = action == stage.action
    is_prize = (action == stage.prize) & (known.repeats <= 1) & (not is_goal)
    if (is_prize | is_goal & (agent.successes_left <= 1) | known.travels & (agent.errand == 0)) & (action != 0):
        agent.row = stage.later_forecasts


@inlined
def _needs_room_for_a_hunt(game: GameState, agent: AgentState, site: int) -> bool:
    """Return whether the party has come here to hunt, and a new item could take the last room that it has for food."""
    if site != agent.errand or game.wins[agent.errand_action] or not agent.plan.actions[agent.errand_action].meals:
        return False
    return agent.inventory.meals > 1 and agent.inventory.food_slots <= limits_now(game).item_size


@inlined
def _act_here(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return a worthwhile action that does not leave the party's terrain, or PASS.

    Once the party has found nothing to do on a terrain, it looks there again only if the deck is low or its goal is
    there. It may still craft a card that it has kept since then.

    Other optional actions, such as rests, come before a meal, because the meal could leave them no cards to recover.
    Crafts and hunts come after the meal, because eating frees room in the party's items.
    """
    if agent.leaving == site and site != agent.goal and not is_hungry(game, agent):
        return craft_kept_card(game, agent, site, seats)
    meal = choose_meal(game, agent, site, seats) if agent.inventory.meals and game.pile.count else PASS
    choice = meal if agent.eating == site or game.deck.count < _CARDS_TO_PUT_OFF_A_MEAL else PASS
    choice = choice or choose_held_action(
        game, agent, site, seats, not (meal or _needs_room_for_a_hunt(game, agent, site))
    )
    choice = choice or best_action_here(game, agent, site, seats, not meal)
    if meal and not choice:
        choice, agent.eating = meal, site
    agent.leaving = 0 if choice else site
    if not choice and should_save(game, agent, site, seats):
        agent.heading = agent.candidate_count = agent.goal_action = 0
        return pack_choice(MoveKind.SAVE, 0, 0, 0, 0)
    return choice


@inlined
def choose_action(game: GameState, agent: AgentState) -> int:
    """Return the party's next action, or PASS if the agent knows no way to make progress."""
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
    if agent.detour and _is_pointless_detour(game, agent, site):
        agent.detour = 0
    if not agent.detour or agent.detour == site or agent.detour == agent.plan.stages[agent.next_stop].site:
        agent.detour = choose_detour(game, agent, site)
        if not agent.detour and agent.plan.weights.first_time and agent.goal_action:
            agent.detour = _explore_for_goal(game, agent, site)
    if agent.detour:
        choice = _walk(game, agent, site, seats, agent.detour)
        is_stop = agent.next_stop < agent.goal_stage and agent.detour == agent.plan.stages[agent.next_stop].site
        agent.next_stop += is_stop and not choice
        agent.detour = agent.detour if choice else 0
    if not choice and agent.goal != site and agent.goal_placed:
        choice = _walk(game, agent, site, seats, agent.goal)
    return choice or _pursue_goal(game, agent, site, seats)
