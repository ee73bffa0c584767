"""What can be done from hands and items, wherever the party stands: eating, cooking, crafting and cures.

Each card is shelved as it arrives. A shelf is looked through only when something that it waits for has happened.
"""

from sim7c import limits
from sim7c.agents.belongings import best_place
from sim7c.agents.helpers import best_actor, discounted_cost, estimate
from sim7c.agents.plan import FAR, NEVER, SHELF_SLOTS, Chore, Mind, Purpose, Shelf
from sim7c.kernel.access import is_open, is_spent, unmet_condition
from sim7c.kernel.board import has_terrain, resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.lasting import NO_DIE
from sim7c.kernel.machine import copy, lowest_bit
from sim7c.kernel.state import ARRIVAL_SLOTS, Game, Zone
from sim7c.tables.layout import FIRE, Kind, Section, Test

_HELD = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL
_ZONE_BITS = 4
_ARRIVALS = (1 << 27) - 1
_PLENTY = 20.0  # cards, in the deck and as food
_SECOND_LIGHTER = 0.6  # the share of its worth that it loses, at least
_KINDLING = 1.5  # cards of the deck to spare, should a fire take more than is reckoned
_NAP = 12  # actions
_MOST_FAILURES = 6
_MOST_REPEATS = 12  # of an action that gives no food, on a card that stays


@kernel
def is_hungry(game: Game, mind: Mind) -> bool:
    return game.deck.count <= mind.plan.weights.hunger + mind.toll


@kernel
def is_worn_out(game: Game, action: int) -> bool:
    """Failed so often that the agent must be misjudging it."""
    return game.tries[action] - game.wins[action] >= _MOST_FAILURES + game.wins[action]


@inlined
def _is_held_still(game: Game, mind: Mind, chore: Chore) -> bool:
    return chore.arrival == mind.arrivals[chore.card] | game.zone[chore.card]


@kernel
def _tidy(game: Game, mind: Mind, shelf: Shelf) -> None:
    """Forget the cards that have gone."""
    kept = 0
    for index in range(shelf.count):
        stays = _is_held_still(game, mind, shelf.chores[index])
        copy(shelf.chores[kept], shelf.chores[index])
        kept += stays
    shelf.count = kept


@inlined
def _shelve(game: Game, mind: Mind, card: int, arrival: int) -> None:
    zone, appraisal = game.zone[card], mind.plan.appraisals[card]
    mind.arrivals[card] = (arrival & _ARRIVALS) << _ZONE_BITS
    action = (appraisal.hand_chore if zone == Zone.HAND else appraisal.item_chore) * (_HELD >> zone & 1)
    while action:
        prospect = mind.plan.prospects[action]
        shelf = mind.shelves[min(prospect.purpose, Purpose.CRAFT)]
        mind.tasks_due |= prospect.purpose >= Purpose.CRAFT
        mind.meal_wake *= prospect.purpose >= Purpose.CRAFT
        mind.food_held += prospect.food * (prospect.purpose == Purpose.EAT)
        if shelf.count == SHELF_SLOTS:
            _tidy(game, mind, shelf)
        if shelf.count < SHELF_SLOTS:
            chore = shelf.chores[shelf.count]
            shelf.count += 1
            chore.arrival, chore.wake, chore.card, chore.action = mind.arrivals[card] | zone, 0, card, action
        action = prospect.next_chore


@rare
def _shelve_everything(game: Game, mind: Mind) -> None:
    for card in range(game.tables.card_count):
        _shelve(game, mind, card, game.arrival_count - 1)


@kernel
def _take_in_arrivals(game: Game, mind: Mind) -> None:
    if game.arrival_count - mind.arrivals_seen > ARRIVAL_SLOTS:
        _shelve_everything(game, mind)
    else:
        for index in range(mind.arrivals_seen, game.arrival_count):
            card = game.arrivals[index & ARRIVAL_SLOTS - 1]
            mind.tasks_due |= game.tables.cards[card].affects & mind.wished_types != 0
            _shelve(game, mind, card, index)
    mind.arrivals_seen = game.arrival_count


@inlined
def _holder(game: Game, chore: Chore, seats: int) -> int:
    return lowest_bit(seats) if game.zone[chore.card] == Zone.SATCHEL else game.holder[chore.card]


@inlined
def _can_do(game: Game, chore: Chore, site: int, seats: int) -> bool:
    return seats >> _holder(game, chore, seats) & 1 != 0 and is_open(game, chore.action, site, seats)


@rare
def _put_off(game: Game, mind: Mind, chore: Chore, site: int, seats: int) -> None:
    """A task that cannot be done waits for another site; or for a while, if a counter or a success bars it."""
    unmet = unmet_condition(game, chore.action, seats, site)
    if is_spent(game, chore.action) or (unmet and game.tables.conditions[unmet].test == Test.COUNTER):
        chore.wake = game.actions + _NAP
        mind.task_time = min(mind.task_time, chore.wake)
    else:
        mind.awaits_site = True


@kernel
def _gain_of(game: Game, mind: Mind, chore: Chore, site: int, seats: int) -> float:
    action = chore.action
    prospect, printed = mind.plan.prospects[action], game.tables.actions[action]
    repeats = (
        game.tables.cards[chore.card].kind == Kind.STATE or prospect.food > 0 or game.tries[action] < _MOST_REPEATS
    )
    if not repeats or is_worn_out(game, action):
        return 0.0
    if prospect.food > game.pile.count and not is_hungry(game, mind):
        mind.task_wake = min(mind.task_wake, int(prospect.food) + 1)
        return 0.0
    mind.wished_types |= printed.type_bit * (printed.need > 0)
    outlay = estimate(game, mind, action, site, 1 << _holder(game, chore, seats) if printed.alone else seats)
    return prospect.worth + min(prospect.food, game.pile.count) - outlay - mind.plan.weights.errand_margin


@kernel
def _is_redundant(game: Game, mind: Mind, card: int) -> bool:
    """Whether items that the party has already do all that this one would."""
    covered = 0
    for index in range(game.lasting_count):
        covered |= game.early_types[index] * (game.lasting[index].die != NO_DIE)
    if mind.plan.appraisals[card].lighter:
        _tidy(game, mind, mind.shelves[Purpose.FIRE])
        return mind.shelves[Purpose.FIRE].count > 0
    return game.tables.cards[card].affects & ~covered & mind.plan.common_types == 0


@inlined
def _gain_of_craft(game: Game, mind: Mind, chore: Chore, site: int, seats: int, rival: float) -> float:
    weights, worth = mind.plan.weights, mind.plan.appraisals[chore.card].worth
    cost = discounted_cost(game, chore.action, site) + weights.craft_margin
    if game.tables.actions[chore.action].need:
        cost = estimate(game, mind, chore.action, site, seats) + weights.craft_margin
    if weights.scarcity:
        life = game.deck.count + mind.food_held - mind.toll
        cost *= 1 + weights.scarcity * max(0.0, 1 - life / _PLENTY)
    if weights.foresight:
        cost += mind.waning * worth - weights.foresight * (game.tables.cards[chore.card].affects & mind.ahead != 0)
    if worth - cost <= rival:
        return 0.0
    mind.awaits_room = True
    if weights.variety and _is_redundant(game, mind, chore.card):
        cost += max(weights.variety, _SECOND_LIGHTER * (mind.plan.appraisals[chore.card].lighter != 0)) * worth
    best_place(game, mind, chore.card, seats)
    return mind.place_worth - cost if mind.place_worth > 0 else 0.0


@kernel
def _choose_task(game: Game, mind: Mind, site: int, seats: int) -> int:
    """The craft, cure or other use of a card that gains most. With the deck low, only food is worth cards."""
    mind.task_wake, mind.task_time = NEVER, limits.ACTION_CAP
    mind.awaits_room = False
    mind.wished_types = 0
    mind.departures_seen = game.item_departures
    mind.awaits_site = hungry = is_hungry(game, mind)
    tasks = mind.shelves[Purpose.CRAFT]
    choice, best, wished, kept = PASS, 0.0, 0, 0
    for index in range(tasks.count):
        chore = tasks.chores[kept]
        copy(chore, tasks.chores[index])
        prospect, stays = mind.plan.prospects[chore.action], _is_held_still(game, mind, chore)
        kept += stays
        wished |= game.tables.actions[chore.action].discounted * stays
        asleep = chore.wake > game.actions
        mind.task_time = min(mind.task_time, chore.wake if asleep else limits.ACTION_CAP)
        if (not stays) | asleep | hungry & (prospect.food == 0):
            continue
        if not _can_do(game, chore, site, seats):
            _put_off(game, mind, chore, site, seats)
            continue
        if prospect.purpose == Purpose.CRAFT:
            gain = _gain_of_craft(game, mind, chore, site, seats, best)
        else:
            gain = _gain_of(game, mind, chore, site, seats)
        choice = pick(_holder(game, chore, seats), chore.card, chore.action) if gain > best else choice
        best = max(best, gain)
    tasks.count = kept
    mind.wished_resources = wished & ~resources_at(game, site)
    mind.task_site = site
    mind.tasks_due = choice != PASS
    return choice


@kernel
def light_fire(game: Game, mind: Mind, site: int, seats: int, most: float) -> int:
    """The cheapest way to a fire here, from an item or the terrain, if it costs less than `most`."""
    lighters = mind.shelves[Purpose.FIRE]
    _tidy(game, mind, lighters)
    choice, best = PASS, most
    for index in range(lighters.count):
        chore = lighters.chores[index]
        if _can_do(game, chore, site, seats):
            outlay = estimate(game, mind, chore.action, site, seats) + mind.plan.weights.item_price
            if outlay < best:
                choice, best = pick(_holder(game, chore, seats), chore.card, chore.action), outlay
    card = game.places[site].card
    while card:
        action = mind.plan.appraisals[card].lighter
        if action and is_open(game, action, site, seats):
            outlay = estimate(game, mind, action, site, seats)
            if outlay < best:
                choice, best = pick(best_actor(game, mind, action, seats), card, action), outlay
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    return choice


@kernel
def _dine(game: Game, mind: Mind, site: int, seats: int) -> int:
    """Eat when the pile can fill a meal, cooked if a fire pays. Raw food that would cook better waits for hunger."""
    meals = mind.shelves[Purpose.EAT]
    meal, portion, raw_portion, cooked, raw, kept = PASS, FAR, 0.0, 0.0, 0.0, 0
    for index in range(meals.count):
        chore = meals.chores[kept]
        copy(chore, meals.chores[index])
        prospect, stays = mind.plan.prospects[chore.action], _is_held_still(game, mind, chore)
        kept += stays
        if stays and _can_do(game, chore, site, seats):
            cooked, raw = cooked + prospect.food, raw + prospect.raw
            if prospect.food <= portion:
                meal = pick(game.holder[chore.card], chore.card, chore.action)
                portion, raw_portion = prospect.food, prospect.raw
    meals.count = kept
    mind.food_held = cooked
    mind.meal_site = site
    weights = mind.plan.weights
    hungry = is_hungry(game, mind) and game.pile.count > 0
    cooks = not resources_at(game, site) & FIRE and raw_portion < portion
    wanted = max(portion - weights.waste, cooked * weights.fire_room if cooks else 0.0)
    mind.meal_wake = int(min(wanted + 0.999, NEVER))
    mind.least_meal = int(portion - weights.waste) if meal else 0
    if not meal or (game.pile.count < mind.meal_wake and not hungry):
        return PASS
    mind.meal_wake = 0
    if not cooks:
        return meal
    gain = (cooked - raw) * min(1.0, game.pile.count / cooked) - (0.0 if hungry else weights.fire_margin)
    if has_terrain(game, game.tables.sites[site].downstream) and game.section == Section.DOWNSTREAM:
        return meal if game.deck.count <= _KINDLING else PASS  # V2: a fire would be left behind
    affordable = max(game.deck.count - _KINDLING, weights.item_price + 0.5)
    choice = light_fire(game, mind, site, seats, min(gain, affordable)) or (meal if hungry else PASS)
    mind.meal_wake = 0 if choice else min(NEVER, game.pile.count + int(portion))
    return choice


@inlined
def choose_chore(game: Game, mind: Mind, site: int, seats: int) -> int:
    """The chore to do now, or PASS."""
    if mind.arrivals_seen != game.arrival_count:
        _take_in_arrivals(game, mind)
    pile = game.pile.count
    due = (pile >= mind.meal_wake) | (mind.meal_site != site) & (pile >= mind.least_meal) | is_hungry(game, mind)
    if due & (mind.shelves[Purpose.EAT].count > 0):
        choice = _dine(game, mind, site, seats)
        if choice:
            return choice
    due = mind.tasks_due | (pile >= mind.task_wake) | (game.actions >= mind.task_time)
    due |= (resources_at(game, site) & mind.wished_resources != 0) | mind.awaits_site & (mind.task_site != site)
    due |= mind.awaits_room & (mind.departures_seen != game.item_departures)
    return _choose_task(game, mind, site, seats) if due else PASS
