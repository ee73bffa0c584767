"""What can be done from hands and items, wherever the party stands: a meal, or a task such as a craft or a cure.

A shelf is looked through only when something that it waits for has happened.
"""

from sim7c import limits
from sim7c.agents.belongings import best_place
from sim7c.agents.futility import can_still_help
from sim7c.agents.helpers import discounted_cost, estimate
from sim7c.agents.meals import dine, is_hungry
from sim7c.agents.plan import NEVER, AgentState, Chore, Purpose
from sim7c.agents.shelves import can_do, holder_of, is_held_still, take_in_arrivals, tidy
from sim7c.compiler.intrinsics import copy
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_spent, unmet_condition
from sim7c.kernel.board import resources_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.lasting import NO_DIE
from sim7c.kernel.state import Game
from sim7c.tables.codes import Kind, Test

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
def _put_off(game: Game, agent: AgentState, chore: Chore, site: int, seats: int) -> None:
    """A task that cannot be done waits for another site; or for a while, if a counter or a success bars it."""
    unmet = unmet_condition(game, chore.action, seats, site)
    if is_spent(game, chore.action) or (unmet and game.tables.conditions[unmet].test == Test.COUNTER):
        chore.wake = game.actions + _NAP
        agent.task_time = min(agent.task_time, chore.wake)
    else:
        agent.awaits_site = True


@kernel
def _gain_of(game: Game, agent: AgentState, chore: Chore, site: int, seats: int) -> float:
    action = chore.action
    prospect, printed = agent.plan.prospects[action], game.tables.actions[action]
    repeats = (
        game.tables.cards[chore.card].kind == Kind.STATE or prospect.food > 0 or game.tries[action] < _MOST_REPEATS
    )
    if not repeats or is_worn_out(game, action):
        return 0.0
    if prospect.food > game.pile.count and not is_hungry(game, agent):
        agent.task_wake = min(agent.task_wake, int(prospect.food) + 1)
        return 0.0
    agent.wished_types |= printed.type_bit * (printed.need > 0)
    outlay = estimate(game, agent, action, site, 1 << holder_of(game, chore, seats) if printed.alone else seats)
    gain = prospect.worth + min(prospect.food, game.pile.count) - outlay - agent.plan.weights.errand_margin
    if gain > 0 and not can_still_help(game, agent, action, site):
        agent.awaits_site = True
        return 0.0
    return gain


@kernel
def _is_redundant(game: Game, agent: AgentState, card: int) -> bool:
    """Whether items that the party has already do all that this one would."""
    covered = 0
    for index in range(game.lasting_count):
        covered |= game.early_types[index] * (game.lasting[index].die != NO_DIE)
    if agent.plan.appraisals[card].lighter:
        tidy(game, agent, agent.shelves[Purpose.FIRE])
        return agent.shelves[Purpose.FIRE].count > 0
    return game.tables.cards[card].affects & ~covered & agent.plan.common_types == 0


@inlined
def _gain_of_craft(game: Game, agent: AgentState, chore: Chore, site: int, seats: int, rival: float) -> float:
    weights, worth = agent.plan.weights, agent.plan.appraisals[chore.card].worth
    cost = discounted_cost(game, chore.action, site) + weights.craft_margin
    if game.tables.actions[chore.action].need:
        cost = estimate(game, agent, chore.action, site, seats) + weights.craft_margin
    if weights.scarcity:
        life = game.deck.count + agent.food_held - agent.toll
        cost *= 1 + weights.scarcity * max(0.0, 1 - life / _PLENTY)
    if weights.foresight:
        cost += agent.waning * worth - weights.foresight * (game.tables.cards[chore.card].affects & agent.ahead != 0)
    if worth - cost <= rival:
        return 0.0
    agent.awaits_room = True
    if weights.variety and _is_redundant(game, agent, chore.card):
        cost += max(weights.variety, _SECOND_LIGHTER * (agent.plan.appraisals[chore.card].lighter != 0)) * worth
    best_place(game, agent, chore.card, seats)
    return agent.place_worth - cost if agent.place_worth > 0 else 0.0


@kernel
def _choose_task(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """The craft, cure or other use of a card that gains most. With the deck low, only food is worth cards."""
    agent.task_wake, agent.task_time = NEVER, limits.ACTION_CAP
    agent.awaits_room = False
    agent.wished_types = 0
    agent.departures_seen = game.item_departures
    agent.awaits_site = hungry = is_hungry(game, agent)
    tasks = agent.shelves[Purpose.CRAFT]
    choice, best, wished, kept = PASS, 0.0, 0, 0
    for index in range(tasks.count):
        chore = tasks.chores[kept]
        copy(chore, tasks.chores[index])
        prospect, stays = agent.plan.prospects[chore.action], is_held_still(game, agent, chore)
        kept += stays
        wished |= game.tables.actions[chore.action].discounted * stays
        asleep = chore.wake > game.actions
        agent.task_time = min(agent.task_time, chore.wake if asleep else limits.ACTION_CAP)
        if (not stays) | asleep | hungry & (prospect.food == 0):
            continue
        if not can_do(game, chore, site, seats):
            _put_off(game, agent, chore, site, seats)
            continue
        if prospect.purpose == Purpose.CRAFT:
            gain = _gain_of_craft(game, agent, chore, site, seats, best)
        else:
            gain = _gain_of(game, agent, chore, site, seats)
        choice = pick(holder_of(game, chore, seats), chore.card, chore.action) if gain > best else choice
        best = max(best, gain)
    tasks.count = kept
    agent.wished_resources = wished & ~resources_at(game, site)
    agent.task_site = site
    agent.tasks_due = choice != PASS
    return choice


@inlined
def choose_chore(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """The chore to do now, or PASS."""
    if agent.arrivals_seen != game.arrival_count:
        take_in_arrivals(game, agent)
    pile = game.pile.count
    due = (pile >= agent.meal_wake) | (agent.meal_site != site) & (pile >= agent.least_meal) | is_hungry(game, agent)
    if due & (agent.shelves[Purpose.EAT].count > 0):
        choice = dine(game, agent, site, seats)
        if choice:
            return choice
    due = agent.tasks_due | (pile >= agent.task_wake) | (game.actions >= agent.task_time)
    due |= (resources_at(game, site) & agent.wished_resources != 0) | agent.awaits_site & (agent.task_site != site)
    due |= agent.awaits_room & (agent.departures_seen != game.item_departures)
    return _choose_task(game, agent, site, seats) if due else PASS
