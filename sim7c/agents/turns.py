"""Which action comes next: an event's, a chore, regrouping, an errand, a save, or the way to the goal."""

from sim7c.agents.chores import choose_chore
from sim7c.agents.errands import appetite, choose_detour, errand_here, look_ahead, saving_pays
from sim7c.agents.goals import first_step, next_goal, pass_over_goal, pursue, standing_place, way_beyond
from sim7c.agents.helpers import best_actor, danger, estimate
from sim7c.agents.meals import is_hungry
from sim7c.agents.plan import FAR, LONG_WAY, Mind, Passage
from sim7c.agents.straying import next_unseen, notices
from sim7c.agents.ways import distance, head_for, is_joined, ways_to
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, Move, pack_choice, pick
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.machine import lowest_bit, unlikely
from sim7c.kernel.state import Game

_WANTED = 100.0
_GOALS_TRIED = 8  # at one decision


@kernel
def _with_danger(game: Game, mind: Mind, action: int, seats: int) -> float:
    """An event's outlay. One who counts cards adds the danger of those that must come from the discard pile."""
    outlay = estimate(game, mind, action, game.heroes[lowest_bit(seats)].site, seats)
    if game.deck.count >= mind.plan.weights.counting:
        return outlay
    printed = game.tables.actions[action]
    draw = printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need)
    return outlay + danger(game, mind, draw)


@kernel
def answer_event(game: Game, mind: Mind) -> int:
    """The pending card's best action; or PASS, if that is allowed and none gains."""
    card = game.pending[0].card
    first = game.tables.cards[card].first_action
    actions = game.event_actions
    choice, best = PASS, -2 * FAR if game.tables.actions[first + lowest_bit(actions)].mandatory else 0.0
    mind.movers = mind.target = 0
    while actions:
        action = first + lowest_bit(actions)
        actions &= actions - 1
        prospect = mind.plan.prospects[action]
        seats = event_seats(game, action)
        gain = _WANTED * prospect.wanted + prospect.food + prospect.worth
        if not game.tables.actions[action].mandatory:
            starved = prospect.food == 0 and not prospect.wanted and is_hungry(game, mind)
            gain -= FAR if starved or (prospect.travels and not prospect.wanted) else 0.0
        if gain > best:
            only = choice == PASS and not actions and best < -FAR
            gain -= 0.0 if only else _with_danger(game, mind, action, seats)
        if gain > best:
            choice, best = pick(best_actor(game, mind, action, seats), card, action), gain
            mind.goal_action *= not prospect.wanted
    return choice


@rare
def _use_portal(game: Game, mind: Mind, site: int, seats: int) -> int:
    action = first_step(game, mind, mind.portal)
    return pursue(game, mind, action, site, seats) if action else PASS


@kernel
def _walk(game: Game, mind: Mind, site: int, seats: int, target: int) -> int:
    mind.portal = 0
    choice = head_for(game, mind, site, seats, target)
    return _use_portal(game, mind, site, seats) if mind.portal else choice


@rare
def _regroup(game: Game, mind: Mind, goal: int) -> int:
    """The group farthest from the goal makes for the nearest; if it cannot, the nearest comes back for it."""
    front, rear = 0, 0
    least, most = 2 * FAR, -1.0
    for seat in range(game.seats):
        site = game.heroes[seat].site
        away = distance(game, mind, site, goal) + site * 1e-4
        if game.present >> seat & 1 and away < least:
            front, least = site, away
        if game.present >> seat & 1 and away > most:
            rear, most = site, away
    if front == rear:
        return PASS
    return _walk(game, mind, rear, seats_at(game, rear), front) or _walk(game, mind, front, seats_at(game, front), rear)


@rare
def _must_act_now(game: Game, mind: Mind, site: int) -> bool:
    """V2: any other action might carry the barge past the goal, or past the way out."""
    edge = mind.plan.edges[mind.atlas.edges[ways_to(game, mind, mind.goal) + site]]
    return mind.goal == site or edge.passage != Passage.DRIFT


@rare
def _set_course(game: Game, mind: Mind, site: int) -> None:
    mind.goal_action = next_goal(game, mind, site)
    mind.goal_card = mind.card
    mind.goal_placed = mind.site != 0
    mind.goal = standing_place(game, mind, site)
    mind.beyond = way_beyond(game, mind) if mind.plan.weights.foresight else LONG_WAY


@rare
def _send_scout(game: Game, mind: Mind, site: int, seats: int) -> None:
    """B3: one character goes to an action taken alone, if the party would come back here, and returns the cheaper."""
    lead = mind.errand
    comes_back = distance(game, mind, site, mind.goal) < distance(game, mind, lead, mind.goal)
    if comes_back and is_joined(game, site, lead) and mind.plan.locales[lead].move_cost > 0:
        mind.leader = best_actor(game, mind, mind.plan.locales[lead].errand, seats)
        mind.scouting = True


@rare
def _save(game: Game, mind: Mind) -> int:
    mind.errand_site = mind.meal_site = mind.heading = mind.lead_count = mind.goal_action = 0
    return pack_choice(Move.SAVE, 0, 0, 0, 0)


@kernel
def _weigh_errands(game: Game, mind: Mind, site: int, seats: int) -> int:
    """An errand here, or a save that restocks one; failing that, choose where to go for one."""
    mind.craving = FAR
    mind.errand_site = 0
    choice = errand_here(game, mind, site, seats)
    if choice:
        return choice
    mind.scouting = False
    if game.tables.cards[game.places[site].card].lays and saving_pays(game, mind, site, seats):
        return _save(game, mind)
    mind.errand_site = site
    mind.events_seen = game.places[site].events
    if mind.errand == site or mind.errand == 0:
        mind.errand = choose_detour(game, mind, site) if seats == game.present else 0
    if mind.craving <= appetite(game, mind):
        mind.craving = FAR
    return PASS


@inlined
def _choose_errand(game: Game, mind: Mind, site: int, seats: int) -> int:
    due = (mind.errand_site != site) | (mind.events_seen != game.places[site].events)
    if due | (appetite(game, mind) >= mind.craving) | (mind.craving < FAR) & is_hungry(game, mind):
        mind.movers = mind.target = 0
        choice = _weigh_errands(game, mind, site, seats)
        if choice:
            return choice
    if not mind.errand or seats != game.present:
        return PASS
    if (
        seats & seats - 1
        and game.tables.actions[mind.plan.locales[mind.errand].errand].alone
        and not mind.plan.weights.first_time
    ):
        _send_scout(game, mind, site, seats)
    choice = _walk(game, mind, site, 1 << mind.leader if mind.scouting else seats, mind.errand)
    mind.errand = mind.errand if choice else 0
    return choice


@rare
def _pursue_goal(game: Game, mind: Mind, site: int, seats: int) -> int:
    """Work the goal out afresh and go for it, which may change it. A goal with no way to it is passed over."""
    for _ in range(_GOALS_TRIED):
        _set_course(game, mind, site)
        action, mind.goal_action = mind.goal_action, 0
        choice = pursue(game, mind, action, site, seats) if action else PASS
        if choice or not action or mind.goal == site or seats != game.present or game.forbidden:
            return choice
        pass_over_goal(mind, mind.curse - 1)
    return PASS


@rare
def _search(game: Game, mind: Mind, site: int, seats: int) -> int:
    """First time: explore while the goal is unseen, and once more whenever what it hides is missed."""
    if not mind.goal_action:
        return PASS
    if mind.goal == site and not notices(game, mind, mind.goal_action):
        mind.searches += 1
        mind.errand = next_unseen(game, mind, site, False)
    elif not game.places[mind.goal].laid:
        mind.errand = next_unseen(game, mind, site, True)
    choice = _walk(game, mind, site, seats, mind.errand) if mind.errand else PASS
    mind.errand = mind.errand if choice else 0
    return choice


@inlined
def choose_action(game: Game, mind: Mind) -> int:
    """The party's next action, or PASS if it knows no way on."""
    if unlikely(not game.present >> mind.leader & 1):
        mind.leader = lowest_bit(game.present)
    site = game.heroes[mind.leader].site
    seats = seats_at(game, site)
    renewed = not mind.goal_action
    if renewed:
        _set_course(game, mind, site)
    if mind.plan.weights.foresight + mind.plan.weights.provisions > 0 and (renewed or mind.errand_site != site):
        look_ahead(game, mind, site)
    if not (game.tables.sites[site].downstream and mind.goal_action and _must_act_now(game, mind, site)):
        mind.movers = mind.target = 0
        choice = choose_chore(game, mind, site, seats) or _choose_errand(game, mind, site, seats)
        if choice:
            return choice
    choice = _regroup(game, mind, mind.goal) if seats != game.present else PASS
    if not choice and mind.plan.weights.first_time:
        choice = _search(game, mind, site, seats)
    if not choice and mind.goal != site and mind.goal_placed:
        choice = _walk(game, mind, site, seats, mind.goal)
    return choice or _pursue_goal(game, mind, site, seats)
