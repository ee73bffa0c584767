"""Hunts and other detours: which of those nearby gain more than they cost, and when a save restocks a ground."""

from sim7c import limits
from sim7c.agents.chores import is_hungry, is_worn_out
from sim7c.agents.draws import estimate
from sim7c.agents.goals import locate
from sim7c.agents.plan import FAR, LEAD_SLOTS, NEARBY_SLOTS, Mind, Purpose
from sim7c.agents.ways import distance, is_joined
from sim7c.kernel.access import is_spent, may_save, unmet_condition
from sim7c.kernel.jit import kernel
from sim7c.kernel.state import Game, Zone
from sim7c.tables.layout import Kind, Section

_OUT_OF_MIND = 16.0  # a lead this far off, and not joined to the party's terrain, is forgotten
_APPETITE = 6  # the leads are weighed again when the pile has grown by this much


@kernel
def _note_leads(mind: Mind, site: int) -> None:
    for index in range(mind.plan.locales[site].nearby_count):
        action = mind.plan.nearby[site * NEARBY_SLOTS + index]
        if not mind.listed[action] and mind.lead_count < LEAD_SLOTS:
            mind.listed[action] = True
            mind.leads[mind.lead_count] = action
            mind.lead_count += 1


@kernel
def _is_over(game: Game, mind: Mind, action: int) -> bool:
    """For good. What gives no food is done once."""
    done = game.wins[action] > 0 and (mind.plan.prospects[action].food == 0 or game.tables.actions[action].once)
    return done or is_worn_out(game, action)


@kernel
def _reward(game: Game, mind: Mind, action: int) -> float:
    """What a success is worth now. Food waits until the pile has room for it, and all else until there is food."""
    prospect = mind.plan.prospects[action]
    if prospect.food == 0:
        return 0.0 if is_hungry(game, mind) else prospect.worth
    room = game.pile.count + game.tables.actions[action].cost - mind.food_held
    if room < mind.plan.weights.food_room * prospect.food and not is_hungry(game, mind):
        return 0.0
    return prospect.worth + min(prospect.food, room)


@kernel
def _detour(game: Game, mind: Mind, site: int, lead: int, goal: int, away: float) -> float:
    """What going by way of `lead` adds to the way to the goal."""
    onward = distance(game, mind, lead, goal) - distance(game, mind, site, goal)
    walks_back = mind.plan.locales[lead].land == mind.plan.locales[site].land
    return max(0.0, away + (min(onward, mind.plan.locales[lead].move_cost) if walks_back else onward))


@kernel
def _is_allowed(game: Game, action: int, site: int, lead: int) -> bool:
    printed = game.tables.actions[action]
    missed = lead == site and printed.section == Section.UPSTREAM and game.section != Section.UPSTREAM
    return not missed and unmet_condition(game, action, game.present, lead) == 0


@kernel
def _weigh_leads(game: Game, mind: Mind, site: int, seats: int, goal: int) -> int:
    """The nearest errand that pays. The one under way gives place only to one right here."""
    best, nearest = 0, FAR
    index = 0
    while index < mind.lead_count:
        action = mind.leads[index]
        over = _is_over(game, mind, action)
        found = not over and locate(game, mind, action)
        lead = mind.site
        away = FAR
        if found and lead:
            joined = is_joined(game, site, lead)
            away = (
                0.0
                if lead == site
                else mind.plan.locales[site].move_cost
                if joined
                else distance(game, mind, site, lead)
            )
        if (away > _OUT_OF_MIND and lead != site) or over:
            mind.listed[action] = over
            mind.lead_count -= 1
            mind.leads[index] = mind.leads[mind.lead_count]
            continue
        index += 1
        rank = min(away, 0.1) if action == mind.errand else away
        reward = _reward(game, mind, action) - mind.plan.weights.errand_margin if rank < nearest else 0.0
        if reward > 0 and lead != site:
            reward -= _detour(game, mind, site, lead, goal, away)
        if reward > 0 and _is_allowed(game, action, site, lead) and reward > estimate(game, mind, action, lead, seats):
            best, nearest = action, rank
    return best


@kernel
def choose_errand(game: Game, mind: Mind, site: int, seats: int, goal: int) -> int:
    """The errand to run now, located, or 0. `goal` is the site that the party makes for otherwise."""
    if mind.lead_site != site:
        _note_leads(mind, site)
    at_hand = mind.errand != 0 and (not locate(game, mind, mind.errand) or mind.site == site)
    if mind.lead_site != site or at_hand or game.pile.count >= mind.lead_pile + _APPETITE:
        mind.errand = _weigh_leads(game, mind, site, seats, goal)
        mind.lead_site = site
        mind.lead_pile = game.pile.count
        locate(game, mind, mind.errand)
    return mind.errand


@kernel
def _restocked_gain(game: Game, mind: Mind, number: int, site: int, seats: int) -> float:
    """What the event of this number would give if it were laid again; 0 if one is still there."""
    gain = 0.0
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        if game.zone[card] == Zone.BOARD:
            return 0.0
        for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
            prospect = mind.plan.prospects[action]
            usable = game.zone[card] != Zone.BANISHED and not is_spent(game, action) and not is_worn_out(game, action)
            if usable and prospect.purpose == Purpose.GAIN and prospect.food > 0:
                gain = max(gain, _reward(game, mind, action) - estimate(game, mind, action, site, seats))
    return gain


@kernel
def saving_pays(game: Game, mind: Mind, site: int, seats: int, goal_card: int, goal: int) -> bool:
    """B4: whether a save brings a ground back here, and loses nothing that the way on needs."""
    first = game.places[site].card * limits.EVENTS_ON_TERRAIN
    if not game.tables.events[first] or not may_save(game):
        return False
    if game.zone[goal_card] == Zone.BOARD and (goal != site or game.tables.cards[goal_card].kind != Kind.TERRAIN):
        return False
    gain = 0.0
    for index in range(limits.EVENTS_ON_TERRAIN):
        gain += _restocked_gain(game, mind, game.tables.events[first + index], site, seats)
    if gain <= mind.plan.weights.errand_margin:
        return False
    left, nearest = distance(game, mind, site, goal), FAR
    for index in range(game.board_count):
        nearest = min(nearest, distance(game, mind, game.board[index], goal))
    return gain > mind.plan.weights.errand_margin + left - nearest
