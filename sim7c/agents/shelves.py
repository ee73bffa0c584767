"""The actions of the cards that a party holds, shelved by purpose as the cards arrive."""

from sim7c.agents.plan import SHELF_SLOTS, AgentState, Chore, Purpose, Shelf
from sim7c.compiler.intrinsics import copy, lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_open
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.state import ARRIVAL_SLOTS, Game, Zone

_HELD = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL
_ZONE_BITS = 4
_ARRIVALS = (1 << 27) - 1


@inlined
def is_held_still(game: Game, agent: AgentState, chore: Chore) -> bool:
    return chore.arrival == agent.arrivals[chore.card] | game.zone[chore.card]


@kernel
def tidy(game: Game, agent: AgentState, shelf: Shelf) -> None:
    """Forget the cards that have gone."""
    kept = 0
    for index in range(shelf.count):
        stays = is_held_still(game, agent, shelf.chores[index])
        copy(shelf.chores[kept], shelf.chores[index])
        kept += stays
    shelf.count = kept


@inlined
def _shelve(game: Game, agent: AgentState, card: int, arrival: int) -> None:
    zone, appraisal = game.zone[card], agent.plan.appraisals[card]
    agent.arrivals[card] = (arrival & _ARRIVALS) << _ZONE_BITS
    action = (appraisal.hand_chore if zone == Zone.HAND else appraisal.item_chore) * (_HELD >> zone & 1)
    while action:
        prospect = agent.plan.prospects[action]
        shelf = agent.shelves[min(prospect.purpose, Purpose.CRAFT)]
        agent.tasks_due |= prospect.purpose >= Purpose.CRAFT
        agent.meal_wake *= prospect.purpose >= Purpose.CRAFT
        agent.food_held += prospect.food * (prospect.purpose == Purpose.EAT)
        if shelf.count == SHELF_SLOTS:
            tidy(game, agent, shelf)
        if shelf.count < SHELF_SLOTS:
            chore = shelf.chores[shelf.count]
            shelf.count += 1
            chore.arrival, chore.wake, chore.card, chore.action = agent.arrivals[card] | zone, 0, card, action
        action = prospect.next_chore


@rare
def _shelve_everything(game: Game, agent: AgentState) -> None:
    for card in range(game.tables.card_count):
        _shelve(game, agent, card, game.arrival_count - 1)


@kernel
def take_in_arrivals(game: Game, agent: AgentState) -> None:
    if game.arrival_count - agent.arrivals_seen > ARRIVAL_SLOTS:
        _shelve_everything(game, agent)
    else:
        for index in range(agent.arrivals_seen, game.arrival_count):
            card = game.arrivals[index & ARRIVAL_SLOTS - 1]
            agent.tasks_due |= game.tables.cards[card].affects & agent.wished_types != 0
            _shelve(game, agent, card, index)
    agent.arrivals_seen = game.arrival_count


@inlined
def holder_of(game: Game, chore: Chore, seats: int) -> int:
    return lowest_bit(seats) if game.zone[chore.card] == Zone.SATCHEL else game.holder[chore.card]


@inlined
def can_do(game: Game, chore: Chore, site: int, seats: int) -> bool:
    allowed = allowed_seats(game, chore.action, site, seats)
    return allowed >> holder_of(game, chore, seats) & 1 != 0 and is_open(game, chore.action, site, seats)
