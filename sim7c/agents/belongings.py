"""What to keep in hand, and where to put an item."""

from sim7c.agents.plan import FAR, Mind
from sim7c.kernel.choices import PASS, drop, pick
from sim7c.kernel.hands import may_hold, skill_limit
from sim7c.kernel.items import free_die, has_free_die, joined_durability, may_join
from sim7c.kernel.jit import kernel
from sim7c.kernel.machine import lowest_bit
from sim7c.kernel.state import Game, Item
from sim7c.kernel.taking import involved
from sim7c.tables.layout import Kind

_WORTH_KEEPING = 0.3  # a card in hand is one fewer to draw and recover
_DIE = 0.6  # what it costs to fill a free die
_ODD_STACK = 0.4  # the share of its worth that a card keeps under a top card with no keyword in common


@kernel
def least_in_hand(game: Game, mind: Mind, seat: int, kind: int) -> int:
    """The card of this kind that a hand would miss least."""
    hero = game.heroes[seat]
    least, lowest = 0, FAR
    for index in range(hero.count):
        card = hero.hand[index]
        if game.tables.cards[card].kind == kind and mind.plan.appraisals[card].in_hand < lowest:
            least, lowest = card, mind.plan.appraisals[card].in_hand
    return least


@kernel
def _measure_hands(game: Game, mind: Mind) -> None:
    mind.hands_seen = game.holdings
    mind.floor = FAR
    for seat in range(game.seats):
        floor = _WORTH_KEEPING
        if game.heroes[seat].skills >= skill_limit(game, game.heroes[seat]):
            floor += mind.plan.appraisals[least_in_hand(game, mind, seat, Kind.SKILL)].in_hand
        mind.floors[seat] = floor
        mind.floor = min(mind.floor, floor)


@kernel
def choose_keep(game: Game, mind: Mind) -> int:
    """The revealed card that most improves a hand, if any does."""
    if mind.hands_seen != game.holdings:
        _measure_hands(game, mind)
    choice, best = PASS, 0.0
    for index in range(game.revealed_count):
        card = game.revealed[index]
        worth = mind.plan.appraisals[card].in_hand
        seats = involved(game) if worth - mind.floor > best else 0
        while seats:
            seat = lowest_bit(seats)
            seats &= seats - 1
            if worth - mind.floors[seat] > best and may_hold(game, seat, card):
                choice, best = pick(seat, card, 0), worth - mind.floors[seat]
    return choice


@kernel
def item_worth(game: Game, mind: Mind, item: Item) -> float:
    """Its food, and what is left of its tools."""
    worth = 0.0
    for index in range(item.count):
        appraisal = mind.plan.appraisals[item.cards[index]]
        left = 1.0 if appraisal.food else min(1.0, item.durability / game.tables.cards[item.cards[index]].durability)
        worth += appraisal.worth * left
    return worth


@kernel
def _joining_worth(game: Game, mind: Mind, item: Item, card: int) -> float:
    appraisal = mind.plan.appraisals[card]
    added = joined_durability(game, item, card) - item.durability
    on_food = mind.plan.appraisals[item.cards[0]].food
    if appraisal.food:
        return appraisal.worth if added else appraisal.worth * _ODD_STACK * (item.durability > item.count)
    if on_food:
        return 0.0
    return appraisal.worth * (_ODD_STACK + (1 - _ODD_STACK) * added / game.tables.cards[card].durability)


@kernel
def best_place(game: Game, mind: Mind, card: int, seats: int) -> int:
    """Where an item does most good, or which to drop for it. `mind.place_worth` says how much good."""
    worth = mind.plan.appraisals[card].worth
    choice, best = PASS, 0.0
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        hero = game.heroes[seat]
        free = has_free_die(game, hero)
        if free and worth - _DIE > best:
            choice, best = pick(seat, 0, free_die(hero)), worth - _DIE
        dice = hero.dice
        while dice:
            die = lowest_bit(dice)
            dice &= dice - 1
            item = hero.items[die]
            joined = _joining_worth(game, mind, item, card) if may_join(game, item, card) else 0.0
            if joined > best:
                choice, best = pick(seat, 0, die), joined
            if not free and worth - _DIE > best and worth - _DIE - item_worth(game, mind, item) > best:
                choice, best = drop(seat, die), worth - _DIE - item_worth(game, mind, item)
        if best >= worth:
            break
    mind.place_worth = best
    return choice
