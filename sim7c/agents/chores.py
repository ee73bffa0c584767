"""What can be done from hands and items, wherever the party stands: eating, cooking, crafting and cures."""

from sim7c.agents.belongings import best_place
from sim7c.agents.draws import best_actor, estimate
from sim7c.agents.plan import FAR, Mind, Purpose
from sim7c.kernel.access import is_open
from sim7c.kernel.board import resources_at
from sim7c.kernel.choices import PASS, pick, value_of
from sim7c.kernel.jit import kernel
from sim7c.kernel.legal import is_offered_by
from sim7c.kernel.machine import lowest_bit, wipe
from sim7c.kernel.state import Game
from sim7c.tables.layout import FIRE, Kind

_NEVER = 1000  # more cards than a pile holds
_WASTE = 1  # cards of a meal that may go to waste
_MOST_FAILURES = 6
_MOST_REPEATS = 12  # of an action that gives no food, on a card that stays


@kernel
def is_hungry(game: Game, mind: Mind) -> bool:
    return game.deck.count <= mind.plan.weights.hunger


@kernel
def is_worn_out(game: Game, action: int) -> bool:
    """Failed so often that the agent must be misjudging it."""
    return game.tries[action] - game.wins[action] >= _MOST_FAILURES + game.wins[action]


@kernel
def _propose(mind: Mind, choice: int, gain: float) -> None:
    if gain > mind.chores.gain:
        mind.chores.gain = gain
        mind.chores.choice = choice


@kernel
def _weigh_gain(game: Game, mind: Mind, seat: int, card: int, action: int, seats: int) -> None:
    prospect = mind.plan.prospects[action]
    repeats = game.tables.cards[card].kind == Kind.STATE or prospect.food > 0 or game.tries[action] < _MOST_REPEATS
    if not repeats or is_worn_out(game, action) or (prospect.food == 0 and is_hungry(game, mind)):
        return
    if prospect.food > game.pile.count and not is_hungry(game, mind):
        mind.wake = min(mind.wake, int(prospect.food) + 1)
        return
    helpers = 1 << seat if game.tables.actions[action].alone else seats
    outlay = estimate(game, mind, action, game.heroes[seat].site, helpers)
    gain = prospect.worth + min(prospect.food, game.pile.count) - outlay - mind.plan.weights.errand_margin
    _propose(mind, pick(seat, card, action), gain)


@kernel
def _weigh_craft(game: Game, mind: Mind, seat: int, card: int, action: int, seats: int) -> None:
    cost = estimate(game, mind, action, game.heroes[seat].site, 1 << seat) + mind.plan.weights.craft_margin
    if mind.plan.appraisals[card].worth > cost and not is_hungry(game, mind):
        best_place(game, mind, card, seats)
        _propose(mind, pick(seat, card, action), mind.place_worth - cost)


@kernel
def _weigh_card(game: Game, mind: Mind, seat: int, card: int, seats: int) -> None:
    chores = mind.chores
    site = game.heroes[seat].site
    for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
        prospect = mind.plan.prospects[action]
        purpose = prospect.purpose
        if purpose == Purpose.NONE or not is_offered_by(game, card, action) or not is_open(game, action, site, seats):
            continue
        if purpose == Purpose.EAT:
            chores.cooked += prospect.food
            chores.raw += prospect.raw
            if chores.meal == PASS or prospect.food < chores.portion:
                chores.meal = pick(seat, card, action)
                chores.portion = prospect.food
                chores.raw_portion = prospect.raw
        elif purpose == Purpose.CRAFT:
            _weigh_craft(game, mind, seat, card, action, seats)
        elif purpose == Purpose.GAIN:
            _weigh_gain(game, mind, seat, card, action, seats)
        else:
            chores.lighter = pick(seat, card, action)


@kernel
def _survey(game: Game, mind: Mind, seats: int) -> None:
    appraisals = mind.plan.appraisals
    wipe(mind.chores)
    left = seats
    while left:
        seat = lowest_bit(left)
        left &= left - 1
        hero = game.heroes[seat]
        for index in range(hero.count):
            if appraisals[hero.hand[index]].chores:
                _weigh_card(game, mind, seat, hero.hand[index], seats)
        dice = hero.dice
        while dice:
            item = hero.items[lowest_bit(dice)]
            dice &= dice - 1
            for index in range(item.count):
                if appraisals[item.cards[index]].chores:
                    _weigh_card(game, mind, seat, item.cards[index], seats)
    for index in range(game.satchel_count):
        if appraisals[game.satchel[index]].chores:
            _weigh_card(game, mind, lowest_bit(seats), game.satchel[index], seats)


@kernel
def light_fire(game: Game, mind: Mind, site: int, seats: int, most: float) -> int:
    """The cheapest way to a fire here, from an item or the terrain, if it costs less than `most`."""
    choice = mind.chores.lighter
    best = estimate(game, mind, value_of(choice), site, seats) + mind.plan.weights.item_price if choice else FAR
    card = game.places[site].card
    while card:
        for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
            if mind.plan.prospects[action].purpose == Purpose.FIRE and is_open(game, action, site, seats):
                outlay = estimate(game, mind, action, site, seats)
                if outlay < best:
                    choice, best = pick(best_actor(game, mind, action, seats), card, action), outlay
        card = game.places[site].events if card == game.places[site].card else game.next_event[card]
    return choice if best < most else PASS


@kernel
def _dine(game: Game, mind: Mind, site: int, seats: int) -> int:
    """Eat when the pile can fill a meal, cooked if a fire pays. Raw food that would cook better waits for hunger."""
    chores = mind.chores
    hungry = is_hungry(game, mind) and game.pile.count > 0
    cooks = not resources_at(game, site) & FIRE and chores.raw_portion < chores.portion
    if game.pile.count + _WASTE < chores.portion and not hungry:
        mind.wake = min(mind.wake, int(chores.portion))
        return PASS
    if not cooks:
        return chores.meal
    share = min(1.0, game.pile.count / chores.cooked)
    if share < mind.plan.weights.fire_room and not hungry:
        mind.wake = min(mind.wake, int(chores.cooked * mind.plan.weights.fire_room) + 1)
        return PASS
    gain = (chores.cooked - chores.raw) * share - (0.0 if hungry else mind.plan.weights.errand_margin)
    fire = light_fire(game, mind, site, seats, min(gain, game.deck.count + 1.0))
    return fire or (chores.meal if hungry else PASS)


@kernel
def choose_chore(game: Game, mind: Mind, site: int, seats: int) -> int:
    """The chore to do now, or PASS. They are looked over only when something that bears on them has changed."""
    starving = mind.food_held > 0 and is_hungry(game, mind)
    if mind.chores_seen == game.holdings and mind.chore_site == site and game.pile.count < mind.wake and not starving:
        return PASS
    mind.wake = _NEVER
    _survey(game, mind, seats)
    mind.food_held = mind.chores.cooked
    choice = (_dine(game, mind, site, seats) if mind.chores.meal else PASS) or mind.chores.choice
    mind.chores_seen = -1 if choice else game.holdings
    mind.chore_site = site
    return choice
