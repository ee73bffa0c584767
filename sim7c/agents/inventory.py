"""Choosing which drawn Skill card to keep in hand, and where to put a new item card."""

from sim7c import limits
from sim7c.agents.belongings import update_inventory
from sim7c.agents.item_values import item_value, joining_gain, value_alone
from sim7c.agents.plan import HUGE_COST
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import held_value, redundancy, slots_value
from sim7c.compiler.intrinsics import lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.choices import PASS, drop, pick, seat_of
from sim7c.kernel.hands import limits_now, may_hold, may_keep, skill_limit
from sim7c.kernel.items import (
    HIGHEST_DURABILITY,
    added_durability,
    free_die,
    has_free_die,
    item_at,
    item_index,
    may_join,
)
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
            weakest, lowest = card if value < lowest else weakest, min(value, lowest)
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
        may_be_kept = False
        for seat in range(game.seats):
            may_be_kept |= (seats >> seat & 1 != 0) & _may_keep(game, seat, shown)
        other *= may_be_kept
        card, value = shown if other > value else card, max(value, other)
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
    agent.kept = card if (choice != PASS) & (agent.plan.cards[card].craft != 0) else agent.kept
    return choice


@kernel
def _loss_by_dropping(game: GameState, agent: AgentState, index: int) -> float:
    """Return what the party loses by dropping the item with this `item_index`, which is less if others do its job."""
    item, contents, weights = item_at(game, index), agent.inventory.items[index], agent.plan.weights
    value, tool = item_value(game, agent, agent.row, contents, item.durability), agent.plan.cards[contents.tool]
    if contents.meals or tool.needed:
        return value
    spare = max(0, min(HIGHEST_DURABILITY, agent.inventory.durability[tool.role] - contents.durability))
    return value * (1 - weights.spare_tool * spare) - weights.recycling * (item.count - 1)


@kernel
def best_place(game: GameState, agent: AgentState, card: int, seats: int) -> int:
    """Return the best thing to do with a new item card: put it in an item slot, drop an item for it, or PASS.

    The value that the choice gains is stored in `agent.place_gain`.
    """
    plan, printed, row = agent.plan, game.tables.cards[card], agent.row
    inventory, slots, size = agent.inventory, agent.inventory.food_slots, limits_now(game).item_size
    is_meal, takes_food = plan.cards[card].meal != 0, printed.keywords & plan.food_keywords != 0
    overlap = redundancy(agent, row, card, printed.durability)
    alone = value_alone(game, agent, card) - overlap
    filled = 0 if is_meal else 1 if takes_food else size
    lost_room_cost = slots_value(agent, slots) - slots_value(agent, slots - filled)
    on_free_die = alone - lost_room_cost + plan.weights.new_item * (not is_meal)
    choice, best, items, droppable = PASS, 0.0, 0, 0
    for seat in range(game.seats):
        player = game.players[seat]
        own = player.dice * (seats >> seat & 1) << item_index(seat, 0)
        is_free = (seats >> seat & 1 != 0) & has_free_die(game, player)
        items, droppable = items | own, droppable | own * (not is_free)
        if is_free & (on_free_die > best):
            choice, best = pick(seat, 0, free_die(player)), on_free_die
    joined_room_cost = slots_value(agent, slots) - slots_value(agent, slots + (printed.item_size - 1) * (not is_meal))
    items &= inventory.held if printed.item_size else inventory.with_room
    while items:
        index = lowest_bit(items)
        items &= items - 1
        item, contents = item_at(game, index), inventory.items[index]
        top = game.tables.cards[item.cards[0]]
        added = added_durability(item, top, printed)
        gain = joining_gain(game, agent, contents, item.durability, added, card)
        if not is_meal:
            gain += plan.weights.spare_durability * added - plan.weights.lost_durability * (printed.durability - added)
            gain -= plan.weights.crowding * (item.count - 1)
        gain -= joined_room_cost * (top.keywords & plan.food_keywords != 0)
        if (gain > best) & may_join(game, item, card):
            choice, best = pick(index // limits.ITEMS, 0, index % limits.ITEMS), gain
    margin = plan.weights.drop_margin
    while droppable and alone - lost_room_cost - margin > best:
        index = lowest_bit(droppable)
        droppable &= droppable - 1
        gain = alone - max(_loss_by_dropping(game, agent, index), lost_room_cost) - margin
        if gain > best:
            choice, best = drop(index // limits.ITEMS, index % limits.ITEMS), gain
    agent.place_gain = best
    return choice


@inlined
def _place_with_food(game: GameState, agent: AgentState, card: int, seats: int) -> int:
    """Return the choice that adds the meal `card` to an item and so raises its durability, or PASS if none can.

    Meals are kept together, so that eating them frees whole item slots and uses up no durability of a tool.
    """
    choice, most, items = PASS, -1, agent.inventory.with_food_slots
    while items:
        index = lowest_bit(items)
        items &= items - 1
        item, contents, seat = item_at(game, index), agent.inventory.items[index], index // limits.ITEMS
        fits = added_durability(item, game.tables.cards[item.cards[0]], game.tables.cards[card]) > 0
        if fits & (seats >> seat & 1 != 0) & (contents.meals + contents.added > most) & may_join(game, item, card):
            choice, most = pick(seat, 0, index % limits.ITEMS), contents.meals + contents.added
    return choice


@inlined
def choose_place(game: GameState, agent: AgentState) -> int:
    """Return the choice of where to put the item card that has just been crafted or found."""
    choice, agent.craft_place = agent.craft_place, PASS
    as_planned = game.task.card == game.act.card and agent.craft_place_due == game.actions + game.item_changes
    if choice and as_planned and involved(game) >> seat_of(choice) & 1:
        return choice
    update_inventory(game, agent)
    card, seats = game.task.card, involved(game)
    choice = _place_with_food(game, agent, card, seats) if agent.plan.cards[card].meal else PASS
    return choice or best_place(game, agent, card, seats)
