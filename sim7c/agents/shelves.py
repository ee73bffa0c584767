"""The actions of the cards that a party holds, shelved by purpose as the cards arrive."""

from sim7c.agents.plan import SHELF_SLOTS, Chore, Mind, Purpose, Shelf
from sim7c.kernel.access import is_open
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.machine import copy, lowest_bit
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.state import ARRIVAL_SLOTS, Game, Zone

_HELD = 1 << Zone.HAND | 1 << Zone.ITEM | 1 << Zone.SATCHEL
_ZONE_BITS = 4
_ARRIVALS = (1 << 27) - 1


@inlined
def is_held_still(game: Game, mind: Mind, chore: Chore) -> bool:
    return chore.arrival == mind.arrivals[chore.card] | game.zone[chore.card]


@kernel
def tidy(game: Game, mind: Mind, shelf: Shelf) -> None:
    """Forget the cards that have gone."""
    kept = 0
    for index in range(shelf.count):
        stays = is_held_still(game, mind, shelf.chores[index])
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
            tidy(game, mind, shelf)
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
def take_in_arrivals(game: Game, mind: Mind) -> None:
    if game.arrival_count - mind.arrivals_seen > ARRIVAL_SLOTS:
        _shelve_everything(game, mind)
    else:
        for index in range(mind.arrivals_seen, game.arrival_count):
            card = game.arrivals[index & ARRIVAL_SLOTS - 1]
            mind.tasks_due |= game.tables.cards[card].affects & mind.wished_types != 0
            _shelve(game, mind, card, index)
    mind.arrivals_seen = game.arrival_count


@inlined
def holder_of(game: Game, chore: Chore, seats: int) -> int:
    return lowest_bit(seats) if game.zone[chore.card] == Zone.SATCHEL else game.holder[chore.card]


@inlined
def can_do(game: Game, chore: Chore, site: int, seats: int) -> bool:
    allowed = allowed_seats(game, chore.action, site, seats)
    return allowed >> holder_of(game, chore, seats) & 1 != 0 and is_open(game, chore.action, site, seats)
