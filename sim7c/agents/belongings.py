"""What to keep in hand, and where to put an item."""

from sim7c.agents.plan import FAR, Mind
from sim7c.kernel.choices import PASS, drop, pick
from sim7c.kernel.hands import limits_now, may_hold, skill_limit
from sim7c.kernel.items import free_die, has_free_die, joined_durability, may_join
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.machine import count_bits, lowest_bit
from sim7c.kernel.state import Game, Item, Zone
from sim7c.kernel.taking import involved
from sim7c.tables.layout import Kind


@kernel
def least_skill(game: Game, mind: Mind, seat: int) -> int:
    """The Skill card that a hand would miss least."""
    hero = game.heroes[seat]
    least, lowest = 0, FAR
    for index in range(hero.count):
        card = hero.hand[index]
        worth = mind.plan.appraisals[card].in_hand if game.tables.cards[card].kind == Kind.SKILL else FAR
        least = card if worth < lowest else least
        lowest = min(lowest, worth)
    return least


@kernel
def _measure_hands(game: Game, mind: Mind) -> None:
    mind.hands_seen = game.hand_changes
    lowest = FAR
    for seat in range(game.seats):
        hero = game.heroes[seat]
        if mind.hand_seen[seat] != hero.changes:
            mind.hand_seen[seat] = hero.changes
            full = hero.skills >= skill_limit(game, hero)
            ousted = mind.plan.appraisals[least_skill(game, mind, seat)].in_hand if full else 0.0
            mind.floors[seat] = mind.plan.weights.keep_margin + ousted
        lowest = min(lowest, mind.floors[seat])
    mind.floor = lowest


@inlined
def choose_keep(game: Game, mind: Mind) -> int:
    """The revealed card that most improves a hand, if any does."""
    if mind.hands_seen != game.hand_changes:
        _measure_hands(game, mind)
    choice, best = PASS, 0.0
    for index in range(game.revealed_count):
        card = game.revealed[index]
        worth = mind.plan.appraisals[card].in_hand
        seats = involved(game) if worth - mind.floor > best else 0
        while seats:
            seat = lowest_bit(seats)
            seats &= seats - 1
            gain = (worth - mind.floors[seat]) * may_hold(game, seat, card)
            choice = pick(seat, card, 0) if gain > best else choice
            best = max(best, gain)
    return choice


@kernel
def item_worth(game: Game, mind: Mind, item: Item) -> float:
    """Its food, and what is left of its tools."""
    worth = 0.0
    for index in range(item.count):
        appraisal = mind.plan.appraisals[item.cards[index]]
        worth += min(appraisal.worth, appraisal.per_use * item.durability)
    return worth


@kernel
def _is_last_die(game: Game, mind: Mind) -> bool:
    """Whether only one die is free or holds food."""
    dice = 0
    for seat in range(game.seats):
        hero = game.heroes[seat]
        dice += (limits_now(game).items - count_bits(hero.dice)) * (game.present >> seat & 1)
    for index in range(mind.meals.count):
        card = mind.meals.chores[index].card
        dice += game.zone[card] == Zone.ITEM and game.heroes[game.holder[card]].items[game.slot[card]].cards[0] == card
    return dice <= 1


@kernel
def best_place(game: Game, mind: Mind, card: int, seats: int) -> int:
    """Where an item does most good, with nothing dropped. `mind.place_worth` says how much good.

    Food is stacked on food. A tool keeps a part of its worth under any tool, and the rest as it adds durability.
    """
    appraisal = mind.plan.appraisals[card]
    odd = mind.plan.weights.stacking
    on_die = appraisal.worth - mind.plan.weights.die_price
    if mind.plan.weights.larder and not appraisal.meal and _is_last_die(game, mind):
        on_die -= mind.plan.weights.larder
    choice, best = PASS, 0.0
    while seats and best < appraisal.worth:
        seat = lowest_bit(seats)
        seats &= seats - 1
        hero = game.heroes[seat]
        if has_free_die(game, hero) and on_die > best:
            choice, best = pick(seat, 0, free_die(hero)), on_die
        dice = hero.dice
        while dice:
            die = lowest_bit(dice)
            dice &= dice - 1
            item = hero.items[die]
            added = joined_durability(game, item, card) - item.durability
            on_food = mind.plan.appraisals[item.cards[0]].meal != 0
            sound = (added > 0) | (item.durability > item.count) if appraisal.meal else not on_food
            worth = (odd * appraisal.worth + (1 - odd) * added * appraisal.per_use) * (
                sound & may_join(game, item, card)
            )
            choice = pick(seat, 0, die) if worth > best else choice
            best = max(best, worth)
    mind.place_worth = best
    return choice


@rare
def _make_room(game: Game, mind: Mind, card: int, choice: int) -> int:
    best = mind.place_worth
    for seat in range(game.seats):
        dice = game.heroes[seat].dice if involved(game) >> seat & 1 else 0
        while dice:
            die = lowest_bit(dice)
            dice &= dice - 1
            worth = (
                mind.plan.appraisals[card].worth
                - mind.plan.weights.die_price
                - item_worth(game, mind, game.heroes[seat].items[die])
            )
            if worth > best:
                choice, best = drop(seat, die), worth
    return choice


@inlined
def choose_place(game: Game, mind: Mind) -> int:
    """The best place for the item in question; or, if that wastes much of it, a poorer item to drop."""
    card = game.task.card
    choice = best_place(game, mind, card, involved(game))
    return (
        _make_room(game, mind, card, choice)
        if mind.place_worth < mind.plan.appraisals[card].worth / 2 - mind.plan.weights.die_price or not choice
        else choice
    )
