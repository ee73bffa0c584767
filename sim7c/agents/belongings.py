"""What to keep in hand, and where to put an item."""

from sim7c import limits
from sim7c.agents.plan import CARD_BITS, NO_SKILL, AgentState, Purpose
from sim7c.compiler.intrinsics import count_bits, lowest_bit, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.choices import PASS, drop, pick
from sim7c.kernel.hands import limits_now, may_hold, may_keep, skill_limit
from sim7c.kernel.items import added_durability, free_die, has_free_die, may_join
from sim7c.kernel.lasting import EVERY_SEAT
from sim7c.kernel.state import Game, Item, Zone
from sim7c.kernel.taking import involved
from sim7c.tables.codes import Kind

_CARD = (1 << CARD_BITS) - 1
_RELUCTANCE = 2.0


@inlined
def _lowest_rank(game: Game, agent: AgentState, seat: int) -> int:
    player = game.players[seat]
    lowest = NO_SKILL
    for index in range(player.count):
        lowest = min(lowest, agent.plan.ranks[player.hand[index]])
    return lowest


@inlined
def least_skill(game: Game, agent: AgentState, seat: int) -> int:
    """The Skill card that a hand would miss least."""
    return _lowest_rank(game, agent, seat) & _CARD


@rare
def _find_holders(game: Game, agent: AgentState) -> None:
    """A4: a character's own cards go only to that character."""
    zero_row(agent.holders, 1 + limits.CHARACTERS)
    for seat in range(game.seats):
        agent.holders[game.players[seat].character] = 1 << seat
    agent.holders[0] = EVERY_SEAT


@inlined
def _keeper(game: Game, agent: AgentState, card: int, seats: int) -> int:
    """A hand with room for the card; or the one with the weakest card, if this is better by the margin."""
    weakest = NO_SKILL << 3
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        player = game.players[seat]
        if player.skills < skill_limit(game, player):
            return pick(seat, card, 0)
        if agent.hand_seen[seat] != player.changes:
            agent.hand_seen[seat] = player.changes
            agent.weakest[seat] = _lowest_rank(game, agent, seat)
        weakest = min(weakest, agent.weakest[seat] << 3 | seat)
    gain = agent.plan.appraisals[card].in_hand - agent.plan.appraisals[weakest >> 3 & _CARD].in_hand
    better = (gain > agent.plan.weights.keep_margin) & may_hold(game, weakest & 7, card) & (weakest < NO_SKILL << 3)
    return pick(weakest & 7, card, 0) if better else PASS


@inlined
def choose_keep(game: Game, agent: AgentState) -> int:
    """The best of the revealed cards, if it improves a hand."""
    characters = game.characters_used << 3 | game.seats
    if agent.characters_seen != characters:
        agent.characters_seen = characters
        _find_holders(game, agent)
    seats, best = involved(game), 0
    for index in range(game.revealed_count):
        card = game.revealed[index]
        best = max(best, agent.plan.keep_ranks[card] * (agent.holders[game.tables.cards[card].owner] & seats != 0))
    card = best & _CARD
    if (card == 0) | (agent.plan.appraisals[card].in_hand <= agent.plan.weights.keep_margin):
        return PASS
    return _keeper(game, agent, card, seats & agent.holders[game.tables.cards[card].owner])


@rare
def curse_to_keep(game: Game, agent: AgentState) -> int:
    """Keep a Curse card out of the discard pile, unless a Skill card revealed or displaced is worth more."""
    curse, best = 0, 0.0
    for index in range(game.revealed_count):
        card = game.revealed[index]
        is_curse = game.tables.cards[card].kind == Kind.CURSE
        curse, best = card if is_curse else curse, best if is_curse else max(best, agent.plan.appraisals[card].in_hand)
    choice, worth = PASS, agent.plan.appraisals[curse].in_hand
    for seat in range(game.seats if curse and worth > best else 0):
        player = game.players[seat]
        if involved(game) >> seat & 1 and may_keep(game, seat, curse):
            if player.skills < skill_limit(game, player):
                return pick(seat, curse, 0)
            if agent.plan.appraisals[least_skill(game, agent, seat)].in_hand < worth:
                choice = pick(seat, curse, 0)
    return choice


@kernel
def item_worth(game: Game, agent: AgentState, item: Item) -> float:
    """Its food, and what is left of its tools."""
    worth = 0.0
    for index in range(item.count):
        appraisal = agent.plan.appraisals[item.cards[index]]
        worth += min(appraisal.worth, appraisal.per_use * item.durability)
    return worth


@kernel
def _is_last_die(game: Game, agent: AgentState) -> bool:
    """Whether only one die is free or holds food."""
    dice = 0
    for seat in range(game.seats):
        player = game.players[seat]
        dice += (limits_now(game).items - count_bits(player.dice)) * (game.present >> seat & 1)
    for index in range(agent.shelves[Purpose.EAT].count):
        card = agent.shelves[Purpose.EAT].chores[index].card
        dice += game.zone[card] == Zone.ITEM and game.players[game.holder[card]].items[game.slot[card]].cards[0] == card
    return dice <= 1


@inlined
def _best_stack(game: Game, agent: AgentState, card: int, dice: int) -> int:
    """Of these dice, eight to a seat: 1 more than the most durability added, above 63 less the die. 0 for none."""
    printed, edible = game.tables.cards[card], agent.plan.appraisals[card].meal != 0
    best = 0
    while dice:
        die = lowest_bit(dice)
        dice &= dice - 1
        item = game.players[die >> 3].items[die & 7]
        added = added_durability(item, game.tables.cards[item.cards[0]], printed)
        lasts = (added > 0) | (item.durability > item.count)
        sound = (lasts if edible else agent.plan.appraisals[item.cards[0]].meal == 0) & may_join(game, item, card)
        best = max(best, (added + 1 << 6 | 63 - die) * sound)
    return best


@kernel
def best_place(game: Game, agent: AgentState, card: int, seats: int) -> int:
    """Where an item does most good, with nothing dropped. `agent.place_worth` says how much good.

    Food is stacked on food. A tool keeps a part of its worth under any tool, and the rest as it adds durability.
    """
    appraisal, weights = agent.plan.appraisals[card], agent.plan.weights
    dice, free = 0, 0
    for seat in range(game.seats):
        dice |= game.players[seat].dice * (seats >> seat & 1) << 8 * seat
        free |= has_free_die(game, game.players[seat]) << seat
    on_die = appraisal.worth - weights.die_price
    if weights.larder and not appraisal.meal and _is_last_die(game, agent):
        on_die -= weights.larder
    on_die *= free & seats != 0
    stack = _best_stack(game, agent, card, dice)
    added, die = (stack >> 6) - 1, 63 - (stack & 63)
    stacked = (weights.stacking * appraisal.worth + (1 - weights.stacking) * added * appraisal.per_use) * (stack > 0)
    agent.place_worth = max(0.0, on_die, stacked)
    if on_die > max(0.0, stacked):
        return pick(lowest_bit(free & seats), 0, free_die(game.players[lowest_bit(free & seats)]))
    return pick(die >> 3, 0, die & 7) if stacked > 0 else PASS


@rare
def _make_room(game: Game, agent: AgentState, card: int, choice: int) -> int:
    """Food comes first. For a tool, an item is dropped only if it is worth much less."""
    best, appraisal = agent.place_worth, agent.plan.appraisals[card]
    for seat in range(game.seats):
        dice = game.players[seat].dice if involved(game) >> seat & 1 else 0
        while dice:
            die = lowest_bit(dice)
            dice &= dice - 1
            lost = item_worth(game, agent, game.players[seat].items[die]) * (1.0 if appraisal.meal else _RELUCTANCE)
            worth = appraisal.worth - agent.plan.weights.die_price - lost
            if worth > best:
                choice, best = drop(seat, die), worth
    return choice


@inlined
def choose_place(game: Game, agent: AgentState) -> int:
    """The best place for the item in question; or, if that wastes much of it, a poorer item to drop."""
    card = game.task.card
    choice = best_place(game, agent, card, involved(game))
    wasteful = agent.place_worth < agent.plan.appraisals[card].worth / 2 - agent.plan.weights.die_price
    return _make_room(game, agent, card, choice) if wasteful or not choice else choice
