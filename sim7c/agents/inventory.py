"""Choosing which drawn Skill card to keep in hand, and where to put a new item card."""

from sim7c.agents.plan import HUGE_COST
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import contents_of, held_value, item_value, redundancy, slots_value, update_inventory
from sim7c.compiler.intrinsics import lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.choices import PASS, drop, pick
from sim7c.kernel.hands import limits_now, may_hold, may_keep, skill_limit
from sim7c.kernel.items import added_durability, free_die, has_free_die, may_join
from sim7c.kernel.state import GameState
from sim7c.kernel.taking import involved
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CURSE_IS_KEPT


@kernel
def weakest_skill(game: GameState, agent: AgentState, seat: int) -> int:
    """Return the least valuable Skill or Curse card in a player's hand, or 0 if there is none."""
    player = game.players[seat]
    weakest, lowest = 0, HUGE_COST
    for index in range(player.count):
        card = player.hand[index]
        if game.tables.cards[card].kind <= Kind.CURSE:
            value = held_value(game, agent, card)
            if value < lowest:
                weakest, lowest = card, value
    return weakest


@inlined
def _may_keep(game: GameState, seat: int, card: int) -> bool:
    return (
        may_keep(game, seat, card)
        if unlikely(game.act.aid.curse_rules & CURSE_IS_KEPT != 0)
        else may_hold(game, seat, card)
    )


@inlined
def choose_keep(game: GameState, agent: AgentState) -> int:
    """Return the choice of which drawn card to keep and which player keeps it, or PASS if no hand would improve."""
    seats, card, value = involved(game), 0, 0.0
    for index in range(game.revealed_count):
        shown = game.revealed[index]
        other = held_value(game, agent, shown)
        if other > value:
            for seat in range(game.seats):
                if seats >> seat & 1 and _may_keep(game, seat, shown):
                    card, value = shown, other
    choice, best = PASS, 0.0
    while seats and card:
        seat = lowest_bit(seats)
        seats &= seats - 1
        player = game.players[seat]
        if _may_keep(game, seat, card):
            weakest = weakest_skill(game, agent, seat) if player.skills >= skill_limit(game, player) else 0
            gain = value - (held_value(game, agent, weakest) if weakest else 0.0)
            if gain > best:
                choice, best, agent.weakest = pick(seat, card, 0), gain, weakest
    return choice


@kernel
def best_place(game: GameState, agent: AgentState, card: int, seats: int) -> int:
    """Return the best thing to do with a new item card: put it in an item slot, drop an item for it, or PASS.

    The value that the choice gains is stored in `agent.place_gain`.
    """
    plan, printed, row = agent.plan, game.tables.cards[card], agent.plan.stages[agent.stage].forecasts
    slots, size = agent.inventory.food_slots, limits_now(game).item_size
    is_meal, takes_food = plan.cards[card].meal != 0, printed.keywords & plan.food_keywords != 0
    overlap = redundancy(agent, row, card, printed.durability)
    alone = item_value(game, agent, row, agent.no_item, printed.durability, card) - overlap
    filled = 0 if is_meal else 1 if takes_food else size
    lost_room_cost = slots_value(agent, slots) - slots_value(agent, slots - filled)
    choice, best = PASS, 0.0
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        player = game.players[seat]
        is_free = has_free_die(game, player)
        if is_free and alone - lost_room_cost > best:
            choice, best = pick(seat, 0, free_die(player)), alone - lost_room_cost
        dice = player.dice
        while dice:
            die = lowest_bit(dice)
            dice &= dice - 1
            item = player.items[die]
            contents = contents_of(agent, seat, die)
            joins = may_join(game, item, card)
            before = item_value(game, agent, row, contents, item.durability, 0) if joins or not is_free else 0.0
            if joins:
                top = game.tables.cards[item.cards[0]]
                durability = item.durability + added_durability(item, top, printed)
                gain = item_value(game, agent, row, contents, durability, card) - before
                if top.keywords & plan.food_keywords and not is_meal:
                    gain -= slots_value(agent, slots) - slots_value(agent, slots + printed.item_size - 1)
                if gain > best:
                    choice, best = pick(seat, 0, die), gain
            gain = alone - max(before, lost_room_cost) - plan.weights.drop_margin
            if not is_free and gain > best:
                choice, best = drop(seat, die), gain
    agent.place_gain = best
    return choice


@inlined
def choose_place(game: GameState, agent: AgentState) -> int:
    """Return the choice of where to put the item card that has just been crafted or found."""
    update_inventory(game, agent)
    return best_place(game, agent, game.task.card, involved(game))
