"""Following a curse's route during play: which goal is next, what it needs first, and which action to take now.

A route is the ordered list of goals that lifts a curse, and a goal is an action that must succeed. A supplier is an
action that brings a card or a counter that another action requires.
"""

from sim7c import limits
from sim7c.agents.futility import all_banished, is_futile
from sim7c.agents.helpers import best_actor, estimate_with, update_aid
from sim7c.agents.meals import light_fire
from sim7c.agents.paths import distance, drift_on, explore, head_for, wait
from sim7c.agents.plan import HUGE_COST, RouteGoal
from sim7c.agents.state import SEARCH_SLOTS, AgentState
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import has_target, is_open, is_spent, unmet_condition
from sim7c.kernel.board import has_terrain, points_at, resources_at
from sim7c.kernel.choices import PASS, pick, trade
from sim7c.kernel.conditions import holds
from sim7c.kernel.items import has_free_die
from sim7c.kernel.lasting import NO_DIE
from sim7c.kernel.legal import is_offered_by
from sim7c.kernel.lists import append, contains
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.codes import CanalSection, Kind, Test
from sim7c.tables.layout import FIRE

# The longest chain of actions, each a prerequisite of the last, that the agent follows.
_LONGEST_CHAIN = 12


@kernel
def locate(game: GameState, agent: AgentState, action: int) -> bool:
    """Return whether an action's card is in play, or will be laid by exploring, and record where it is.

    The function sets `agent.located_card` and `agent.located_site`. The site is 0 if the card is held, and the card is
    0 if it has not been laid yet.
    """
    known = agent.plan.actions[action]
    agent.located_card = agent.located_site = 0
    if is_spent(game, action):
        return False
    to_come = False
    for card in range(known.first_card, known.end_card):
        zone = game.zone[card]
        if zone == Zone.BOARD:
            agent.located_card = card
            agent.located_site = game.holder[card]
            return True
        if zone == Zone.HAND or zone == Zone.ITEM or zone == Zone.SATCHEL:
            agent.located_card = card
            return is_offered_by(game, card, action) and (
                zone == Zone.SATCHEL or game.present >> game.holder[card] & 1 != 0
            )
        to_come |= zone != Zone.BANISHED
    agent.located_site = known.home
    return to_come and known.home != 0 and not game.places[known.home].laid


@kernel
def _push_suppliers(game: GameState, agent: AgentState, first: int, end: int) -> None:
    """Push the actions `plan.suppliers[first:end]` on the stack of actions to try as the party's next step.

    Those are actions that bring a card or a counter which another action requires.

    The actions whose cards can be found are tried first. Within each group, the plan's order is kept.
    """
    for located in range(2):
        for offset in range(end - first):
            action = agent.plan.suppliers[end - 1 - offset]
            if locate(game, agent, action) == (located == 1):
                append(agent.steps, action, SEARCH_SLOTS)


@kernel
def _push_remedies(game: GameState, agent: AgentState, index: int, site: int) -> None:
    """Push on the goal search's stack the actions that could make the condition `index` true.

    Parts of the condition that already hold, or that ask for a banished card, are skipped.
    """
    whole = game.tables.conditions[index]
    first, count = (whole.subject, whole.high) if whole.test == Test.ANY else (index, 1)
    for offset in range(count):
        part = first + count - 1 - offset
        condition = game.tables.conditions[part]
        number = game.tables.numbers[condition.subject if condition.test == Test.HOLDING_NUMBER else 0]
        lost = all_banished(game, number.first_card, number.end_card)
        if not lost and not holds(game, part, game.present, site, game.present):
            _push_suppliers(game, agent, agent.plan.remedies[part].first, agent.plan.remedies[part].end)


@kernel
def _is_ruled_out(game: GameState, agent: AgentState, action: int) -> bool:
    """Return whether the goal search should skip an action because it is used up, banished or already tried."""
    if contains(agent.steps_tried, action):
        return True
    known = agent.plan.actions[action]
    return not action or is_spent(game, action) or all_banished(game, known.first_card, known.end_card)


@kernel
def first_step(game: GameState, agent: AgentState, action: int) -> int:
    """Return the first action to take in order to accomplish `action`, or 0 if there is no way.

    That is the action itself if it is available. Otherwise it is an action that supplies, directly or indirectly, its
    card or a prerequisite. An action that lacks only a resource that nothing supplies is still returned, because the
    party may be able to light a fire. The result's card and site are recorded in `agent`, as by `locate`.
    """
    agent.steps.count = agent.steps_tried.count = fallback = 0
    append(agent.steps, action, SEARCH_SLOTS)
    while agent.steps.count and agent.steps_tried.count < SEARCH_SLOTS:
        agent.steps.count -= 1
        action = agent.steps.entries[agent.steps.count]
        if _is_ruled_out(game, agent, action):
            continue
        append(agent.steps_tried, action, SEARCH_SLOTS)
        if not locate(game, agent, action):
            known = agent.plan.actions[action]
            _push_suppliers(game, agent, known.first_supplier, known.end_supplier)
            continue
        site = agent.located_site or party_site(game)
        unmet = unmet_condition(game, action, game.present, site)
        if unmet:
            lacks_resource = game.tables.conditions[unmet].test == Test.NEAR
            if lacks_resource and agent.plan.remedies[unmet].first == agent.plan.remedies[unmet].end:
                return action
            fallback = fallback or (action if lacks_resource else 0)
            _push_remedies(game, agent, unmet, site)
        elif is_futile(game, agent, action, site):
            known = agent.plan.actions[action]
            _push_suppliers(game, agent, known.first_enabler, known.end_enabler)
        else:
            return action
    return fallback if fallback and locate(game, agent, fallback) else 0


@kernel
def _is_done(game: GameState, agent: AgentState, goal: RouteGoal) -> bool:
    """Return whether a goal's action has succeeded, and either need not or cannot be repeated."""
    if game.wins[goal.action] <= agent.credited[goal.action]:
        return False
    wants_more = goal.again or (goal.until > 0 and game.counters[goal.counter] < goal.until)
    return not wants_more or not (
        first_step(game, agent, goal.action) if goal.again else locate(game, agent, goal.action)
    )


@kernel
def _record_successes_left(game: GameState, agent: AgentState, curse: int, goal: RouteGoal, action: int) -> None:
    """Record in `agent` whether only successes at `action` are still needed to win, and how many."""
    last = goal.again and action == goal.action and game.lifted | 1 << curse == game.tables.all_curses
    agent.last_goal = action if last else 0
    agent.successes_left = max(1, goal.until - game.counters[goal.counter]) if goal.until else 1


@kernel
def pass_over_goal(agent: AgentState, curse: int) -> None:
    """Advance to the next goal of a curse's route, wrapping from the last goal to the first."""
    route = agent.plan.routes[curse]
    agent.progress[curse] = (agent.progress[curse] + 1) % (route.end - route.first)
    agent.curse = 0


@kernel
def _step_of_route(game: GameState, agent: AgentState, curse: int) -> int:
    """Return the first action to take toward a curse's next goal, or 0. Skip goals that are done or out of reach.

    A goal is an action that must succeed to lift the curse.
    """
    route = agent.plan.routes[curse]
    for _ in range(route.end - route.first + 1):
        goal = agent.plan.goals[route.first + agent.progress[curse]]
        if _is_done(game, agent, goal):
            agent.credited[goal.action] = game.wins[goal.action] if goal.until else agent.credited[goal.action] + 1
            agent.goals_done += 1
        else:
            action = first_step(game, agent, goal.action)
            if action:
                _record_successes_left(game, agent, curse, goal, action)
                return action
        pass_over_goal(agent, curse)
    return 0


@rare
def next_goal(game: GameState, agent: AgentState, site: int) -> int:
    """Return the next action toward a goal, or 0, and record its card and site in `agent`.

    With several curses, the party keeps to one until its current goal is done, and then turns to the curse whose next
    action is nearest.
    """
    if agent.curse and not game.lifted >> agent.curse - 1 & 1:
        action = _step_of_route(game, agent, agent.curse - 1)
        if action and agent.curse:
            return action
    best, chosen, nearest = 0, 0, 2 * HUGE_COST
    for curse in range(agent.plan.curse_count):
        action = 0 if game.lifted >> curse & 1 else _step_of_route(game, agent, curse)
        away = distance(game, agent, site, agent.located_site) if action and agent.located_site else 0.0
        if action and away < nearest:
            best, chosen, nearest = action, curse + 1, away
    agent.curse = chosen
    locate(game, agent, best)
    return best


@rare
def _borrow(game: GameState, agent: AgentState, action: int, seat: int, seats: int) -> int:
    """Return a trade that gives a helpful item to the player `seat`, who must take `action` alone; or PASS.

    The trade is made only if the item saves more cards than trading costs (rule I5).
    """
    printed, player = game.tables.actions[action], game.players[seat]
    update_aid(game, agent, printed.type_bit)
    own = agent.aid.successes[seat] + agent.aid.successes[limits.PLAYERS]
    needed = 1 << game.slot[agent.located_card] if game.zone[agent.located_card] == Zone.ITEM else 0
    lent, bonus = 0, 0
    for index in range(game.lasting_count):
        entry = game.lasting[index]
        if game.early_types[index] & printed.type_bit and entry.die != NO_DIE and entry.seats & seats:
            successes = game.tables.modifiers[entry.modifier].successes
            if entry.seats == 1 << seat:
                needed |= 1 << entry.die
            elif successes > bonus:
                lent, bonus = game.lasting_cards[index], successes
    spare = player.dice & ~needed
    saved = estimate_with(game, agent, action, player.site, own, False)
    saved -= estimate_with(game, agent, action, player.site, own + bonus, False)
    if saved <= game.tables.rules.trade_cost or not (spare or has_free_die(game, player)):
        return PASS
    in_return = 0 if has_free_die(game, player) else player.items[lowest_bit(spare)].cards[0]
    return trade(game.holder[lent], game.slot[lent], seat, in_return)


@rare
def _saved_by_fire(game: GameState, agent: AgentState, action: int, site: int) -> float:
    """Return the cards that a fire would save on an action, through lasting effects that work only near a fire."""
    type_bit = game.tables.actions[action].type_bit
    successes = cut = 0
    for index in range(game.lasting_count):
        effect = game.tables.modifiers[game.lasting[index].modifier]
        condition = game.tables.conditions[effect.condition]
        needs_fire = condition.test == Test.NEAR and 1 << condition.subject == FIRE and not condition.negated
        if needs_fire and (effect.early_types | effect.late_types) & type_bit:
            successes, cut = successes + effect.successes, cut + effect.cut - effect.more
    saved = estimate_with(game, agent, action, site, 0, False) + cut
    return saved - estimate_with(game, agent, action, site, successes, False)


@kernel
def _take_here(game: GameState, agent: AgentState, action: int, site: int, seats: int) -> int:
    """Return the choice that takes `action` at the party's site, or prepares for it there; PASS if neither can.

    Preparing means letting the barge drift, lighting a fire or borrowing an item.
    """
    printed = game.tables.actions[action]
    card = agent.located_card
    if printed.section != CanalSection.ANY and printed.section != game.section:
        return (
            wait(game, agent, site, seats)
            if printed.section == CanalSection.DOWNSTREAM
            else drift_on(game, agent, site, seats)
        )
    if not is_open(game, action, site, seats):
        wants_fire = unmet_condition(game, action, seats, site) and not game.places[site].fires
        return light_fire(game, agent, site, seats, HUGE_COST) if wants_fire else PASS
    held = game.zone[card] == Zone.HAND or game.zone[card] == Zone.ITEM
    seat = game.holder[card] if held else best_actor(game, agent, action, seats)
    if not card or not seats >> seat & 1 or not has_target(game, action, seat):
        return PASS
    if game.tables.cards[card].kind == Kind.WEATHER and not game.tables.sites[site].wind:
        return PASS
    if printed.type_bit & agent.plan.fireside_types and not resources_at(game, site) & FIRE:
        choice = light_fire(game, agent, site, seats, _saved_by_fire(game, agent, action, site))
        if choice:
            return choice
    agent.movers = seats
    agent.target = 0
    if printed.alone and printed.need and seats & seats - 1:
        return _borrow(game, agent, action, seat, seats) or pick(seat, card, action)
    return pick(seat, card, action)


@kernel
def standing_place(game: GameState, agent: AgentState, site: int) -> int:
    """Return the site where the party must stand to take the action last passed to `locate`.

    That is the action's own site, the nearer side of an obstacle, or the party's `site` if the action is on a held
    card.
    """
    if not game.tables.sites[agent.located_site].obstacle or has_terrain(game, agent.located_site):
        return agent.located_site or site
    best, nearest = agent.located_site, 2 * HUGE_COST
    for direction in range(limits.ARROWS):
        side = game.tables.sites[agent.located_site].arrows[direction]
        if side and points_at(game, side, agent.located_site) and distance(game, agent, site, side) < nearest:
            best, nearest = side, distance(game, agent, site, side)
    return best


@rare
def pursue(game: GameState, agent: AgentState, action: int, site: int, seats: int) -> int:
    """Return the choice that takes `action`, or the next step of the way to it; PASS if there is no way.

    The caller must first have found the action with `locate` or `first_step`.
    """
    for _ in range(_LONGEST_CHAIN):
        place = standing_place(game, agent, site)
        if place == site and game.places[agent.located_site].fog:
            return explore(game, agent, site, seats, agent.located_site)
        if place == site:
            return _take_here(game, agent, action, site, seats)
        choice = head_for(game, agent, site, seats, place)
        if not agent.prerequisite:
            return choice
        action = first_step(game, agent, agent.prerequisite)
        if not action:
            break
    return PASS
