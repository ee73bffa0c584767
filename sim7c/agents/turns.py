"""Which action comes next: an event's, a chore, regrouping, an errand, a save, or the way to the goal."""

from sim7c.agents.chores import choose_chore, is_hungry
from sim7c.agents.draws import best_actor, estimate
from sim7c.agents.errands import choose_errand, saving_pays
from sim7c.agents.goals import first_step, next_goal, pursue, standing_place
from sim7c.agents.plan import FAR, Mind, Passage
from sim7c.agents.ways import distance, head_for, is_joined, ways_to
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, Move, pack_choice, pick
from sim7c.kernel.jit import kernel
from sim7c.kernel.machine import lowest_bit
from sim7c.kernel.state import Game

_WANTED = 100.0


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
            gain -= 0.0 if only else estimate(game, mind, action, game.heroes[lowest_bit(seats)].site, seats)
        if gain > best:
            choice, best = pick(best_actor(game, mind, action, seats), card, action), gain
    return choice


@kernel
def _walk(game: Game, mind: Mind, site: int, target: int) -> int:
    seats = seats_at(game, site)
    mind.portal = 0
    choice = head_for(game, mind, site, seats, target)
    action = first_step(game, mind, mind.portal)
    return pursue(game, mind, action, site, seats) if action else choice


@kernel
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
    return _walk(game, mind, rear, front) or _walk(game, mind, front, rear)


@kernel
def _must_act_now(game: Game, mind: Mind, site: int, goal: int) -> bool:
    """V2: any other action might carry the barge past the goal, or past the way out."""
    if not game.tables.sites[site].downstream:
        return False
    return goal == site or mind.plan.edges[mind.atlas.edges[ways_to(game, mind, goal) + site]].passage != Passage.DRIFT


@kernel
def _run_errand(game: Game, mind: Mind, errand: int, site: int, seats: int, goal: int) -> int:
    """B3: one character goes to an action taken alone, if the party would come back here, and returns the cheaper."""
    lead = mind.site
    if game.tables.actions[errand].alone and seats & seats - 1 and lead != site and is_joined(game, site, lead):
        comes_back = distance(game, mind, site, goal) < distance(game, mind, lead, goal)
        if comes_back and mind.plan.locales[lead].move_cost > 0:
            mind.leader = best_actor(game, mind, errand, seats)
            mind.scouting = True
            seats = 1 << mind.leader
    return pursue(game, mind, errand, site, seats)


@kernel
def choose_action(game: Game, mind: Mind) -> int:
    """The party's next action, or PASS if it knows no way on."""
    if not game.present >> mind.leader & 1:
        mind.leader = lowest_bit(game.present)
    site = game.heroes[mind.leader].site
    seats = seats_at(game, site)
    action = next_goal(game, mind, site)
    card, place = mind.card, mind.site
    goal = standing_place(game, mind, site)
    if not (action and _must_act_now(game, mind, site, goal)):
        choice = choose_chore(game, mind, site, seats)
        if choice:
            mind.movers = mind.target = 0
            return choice
        errand = choose_errand(game, mind, site, seats, goal) if seats == game.present or mind.scouting else 0
        mind.scouting = mind.scouting and errand != 0 and mind.site == site
        if errand and (seats == game.present or mind.scouting):
            choice = _run_errand(game, mind, errand, site, seats, goal)
            if choice:
                return choice
            mind.errand = 0
        elif seats == game.present and saving_pays(game, mind, site, seats, card, goal):
            mind.lead_site = mind.chore_site = mind.heading = 0
            return pack_choice(Move.SAVE, 0, 0, 0, 0)
    if seats != game.present:
        choice = _regroup(game, mind, goal)
        if choice:
            return choice
    mind.card = card
    mind.site = place
    return pursue(game, mind, action, site, seats) if action else PASS
