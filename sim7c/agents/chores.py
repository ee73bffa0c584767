"""What can be done from hands and items, wherever the party stands: a meal, or a task such as a craft or a cure.

A shelf is looked through only when something that it waits for has happened.
"""

from sim7c import limits
from sim7c.agents.belongings import best_place
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import discounted_cost, estimate
from sim7c.agents.meals import dine, is_hungry
from sim7c.agents.plan import NEVER, Chore, Mind, Purpose
from sim7c.agents.shelves import can_do, holder_of, is_held_still, take_in_arrivals, tidy
from sim7c.kernel.access import is_spent, unmet_condition
from sim7c.kernel.board import resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.lasting import NO_DIE
from sim7c.kernel.machine import copy
from sim7c.kernel.state import Game
from sim7c.tables.layout import Kind, Test

_PLENTY = 20.0  # cards, in the deck and as food
_SECOND_LIGHTER = 0.6  # the share of its worth that it loses, at least
_NAP = 12  # actions
_MOST_FAILURES = 6
_MOST_REPEATS = 12  # of an action that gives no food, on a card that stays


@kernel
def is_worn_out(game: Game, action: int) -> bool:
    """Failed so often that the agent must be misjudging it."""
    return game.tries[action] - game.wins[action] >= _MOST_FAILURES + game.wins[action]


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
    outlay = estimate(game, mind, action, site, 1 << holder_of(game, chore, seats) if printed.alone else seats)
    gain = prospect.worth + min(prospect.food, game.pile.count) - outlay - mind.plan.weights.errand_margin
    if gain > 0 and not can_still_help(game, mind, action, site):
        mind.awaits_site = True
        return 0.0
    return gain


@kernel
def _is_redundant(game: Game, mind: Mind, card: int) -> bool:
    """Whether items that the party has already do all that this one would."""
    covered = 0
    for index in range(game.lasting_count):
        covered |= game.early_types[index] * (game.lasting[index].die != NO_DIE)
    if mind.plan.appraisals[card].lighter:
        tidy(game, mind, mind.shelves[Purpose.FIRE])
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
        prospect, stays = mind.plan.prospects[chore.action], is_held_still(game, mind, chore)
        kept += stays
        wished |= game.tables.actions[chore.action].discounted * stays
        asleep = chore.wake > game.actions
        mind.task_time = min(mind.task_time, chore.wake if asleep else limits.ACTION_CAP)
        if (not stays) | asleep | hungry & (prospect.food == 0):
            continue
        if not can_do(game, chore, site, seats):
            _put_off(game, mind, chore, site, seats)
            continue
        if prospect.purpose == Purpose.CRAFT:
            gain = _gain_of_craft(game, mind, chore, site, seats, best)
        else:
            gain = _gain_of(game, mind, chore, site, seats)
        choice = pick(holder_of(game, chore, seats), chore.card, chore.action) if gain > best else choice
        best = max(best, gain)
    tasks.count = kept
    mind.wished_resources = wished & ~resources_at(game, site)
    mind.task_site = site
    mind.tasks_due = choice != PASS
    return choice


@inlined
def choose_chore(game: Game, mind: Mind, site: int, seats: int) -> int:
    """The chore to do now, or PASS."""
    if mind.arrivals_seen != game.arrival_count:
        take_in_arrivals(game, mind)
    pile = game.pile.count
    due = (pile >= mind.meal_wake) | (mind.meal_site != site) & (pile >= mind.least_meal) | is_hungry(game, mind)
    if due & (mind.shelves[Purpose.EAT].count > 0):
        choice = dine(game, mind, site, seats)
        if choice:
            return choice
    due = mind.tasks_due | (pile >= mind.task_wake) | (game.actions >= mind.task_time)
    due |= (resources_at(game, site) & mind.wished_resources != 0) | mind.awaits_site & (mind.task_site != site)
    due |= mind.awaits_room & (mind.departures_seen != game.item_departures)
    return _choose_task(game, mind, site, seats) if due else PASS
