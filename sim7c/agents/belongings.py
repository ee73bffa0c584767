"""The agent's summary of the party's items and satchel, which it keeps up to date as they change.

Items change after about every second action, so only the items that changed are summarized again.
"""

from sim7c.agents.item_values import item_value
from sim7c.agents.plan import HUGE_COST
from sim7c.agents.state import LIST_SLOTS, OTHER_TOOLS, AgentState, ItemSummary
from sim7c.agents.valuation import forecast
from sim7c.compiler.intrinsics import at_least, count_bits, lowest_bit, zero
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.hands import limits_now
from sim7c.kernel.items import item_at, item_index, size_limit
from sim7c.kernel.state import GameState


@inlined
def _list_if_usable(agent: AgentState, card: int) -> None:
    """Add `card` to the inventory's usable cards if it can light a fire or has a worthwhile optional action."""
    inventory, known = agent.inventory, agent.plan.cards[card]
    if known.lighter | known.gain and inventory.usable_count < LIST_SLOTS:
        inventory.usable[inventory.usable_count] = card
        inventory.usable_count += 1


@kernel
def _list_usable_cards(game: GameState, agent: AgentState) -> None:
    """List the cards of the satchel and the items that can light a fire or have a worthwhile optional action."""
    inventory = agent.inventory
    if inventory.satchel_changes != game.satchel_changes:
        inventory.usable_count = 0
        for index in range(game.satchel_count):
            _list_if_usable(agent, game.satchel[index])
        inventory.satchel_changes, inventory.satchel_usable = game.satchel_changes, inventory.usable_count
    inventory.usable_count, inventory.has_lighter, items = inventory.satchel_usable, False, inventory.with_usable
    while items:
        item = item_at(game, lowest_bit(items))
        items &= items - 1
        for index in range(item.count):
            _list_if_usable(agent, item.cards[index])
    for index in range(inventory.usable_count):
        inventory.has_lighter |= agent.plan.cards[inventory.usable[index]].lighter != 0


@inlined
def _add_to_totals(agent: AgentState, contents: ItemSummary, sign: int) -> None:
    """Add an item's room for food and its tool's durability to the party's totals, or subtract them if `sign` is -1."""
    role = agent.plan.cards[contents.tool].role
    agent.inventory.food_slots_in_items += sign * contents.food_slots
    agent.inventory.durability[role] += sign * contents.durability * (role != 0)


@inlined
def _sum_up_item(game: GameState, agent: AgentState, index: int) -> None:
    """Summarize the item with this `item_index`, and add it to the inventory's sets of items."""
    plan, inventory, item = agent.plan, agent.inventory, item_at(game, index)
    contents, best, least, usable = inventory.items[index], -HUGE_COST, HUGE_COST, 0
    for place in range(item.count):
        card = item.cards[place]
        known = plan.cards[card]
        contents.added += known.recovered
        usable |= known.lighter | known.gain
        if known.meal:
            contents.meals += 1
            contents.raw += known.raw
            contents.cooked += known.cooked
            contents.smallest_meal = card if known.cooked < least else contents.smallest_meal
            least = min(least, known.cooked)
        else:
            value = forecast(agent, agent.row, card, item.durability)
            contents.base += max(known.base, known.floor)
            contents.lights |= known.lighter != 0
            if plan.weights.sharing and contents.tool and contents.other_count < OTHER_TOOLS:
                contents.others[contents.other_count] = contents.tool if value > best else card
                contents.other_count += 1
            contents.tool, best = card if value > best else contents.tool, max(best, value)
    room = max(0, size_limit(game, item) - item.count)
    contents.food_slots = room * (game.tables.cards[item.cards[0]].keywords & plan.food_keywords != 0)
    contents.durability = item.durability
    inventory.with_room |= (room > 0) << index
    inventory.with_food_slots |= (contents.food_slots > 0) << index
    inventory.with_meals |= (contents.meals > 0) << index
    inventory.with_usable |= (usable != 0) << index


@inlined
def _add_up_meals(agent: AgentState) -> None:
    """Recompute the inventory's totals of food from the summaries of its items."""
    inventory, least = agent.inventory, HUGE_COST
    inventory.raw = inventory.cooked = 0.0
    inventory.meals = inventory.smallest_meal = 0
    items = inventory.with_meals
    while items:
        contents = inventory.items[lowest_bit(items)]
        items &= items - 1
        inventory.meals += contents.meals
        inventory.raw += contents.raw
        inventory.cooked += contents.cooked
        cooked = agent.plan.cards[contents.smallest_meal].cooked
        inventory.smallest_meal = contents.smallest_meal if cooked < least else inventory.smallest_meal
        least = min(least, cooked)


@inlined
def update_kitchen_values(agent: AgentState) -> None:
    """Recompute the value of tools that light fires or improve meals. Call this when the food or the stage changes.

    The value of lighting fires is limited by the cost of reaching the next terrain where one can be lit anyway.
    """
    gain = agent.life_worth * (agent.inventory.cooked - agent.inventory.raw)
    weights, limit = agent.plan.weights, agent.plan.stages[agent.stage].cost_to_fire
    agent.inventory.lighter_value = min(gain, limit) * weights.held_food + weights.lighter_worth
    agent.inventory.seasoning_value = agent.life_worth * agent.inventory.meals * weights.seasoning


@kernel
def take_inventory(game: GameState, agent: AgentState) -> None:
    """Bring `agent.inventory` up to date. Only the items that have changed since the last call are summarized again."""
    inventory, allowed, held, free = agent.inventory, limits_now(game), 0, 0
    for seat in range(game.seats):
        if game.present >> seat & 1:
            held |= game.players[seat].dice << item_index(seat, 0)
            free += max(0, allowed.items - count_bits(game.players[seat].dice))
    changed = at_least(game.item_changed_at, 0, inventory.item_changes * (inventory.at_table == game.at_table))
    changed = changed & held | held ^ inventory.held
    were_usable, had_meals = inventory.with_usable, inventory.with_meals
    inventory.held, inventory.item_changes, inventory.at_table = held, game.item_changes, game.at_table
    inventory.with_room &= ~changed
    inventory.with_food_slots &= ~changed
    inventory.with_meals &= ~changed
    inventory.with_usable &= ~changed
    remaining = changed
    while remaining:
        index = lowest_bit(remaining)
        remaining &= remaining - 1
        _add_to_totals(agent, inventory.items[index], -1)
        zero(inventory.items[index])
        if held >> index & 1:
            _sum_up_item(game, agent, index)
            _add_to_totals(agent, inventory.items[index], 1)
    inventory.food_slots = inventory.food_slots_in_items + free * allowed.item_size
    if changed & (had_meals | inventory.with_meals):
        _add_up_meals(agent)
        update_kitchen_values(agent)
    if changed & (were_usable | inventory.with_usable) or inventory.satchel_changes != game.satchel_changes:
        _list_usable_cards(game, agent)


@inlined
def update_inventory(game: GameState, agent: AgentState) -> None:
    """Bring `agent.inventory` up to date if a card has entered or left an item or the satchel."""
    if agent.inventory.item_changes + agent.inventory.satchel_changes != game.item_changes + game.satchel_changes:
        take_inventory(game, agent)


@kernel
def durability_gain(game: GameState, agent: AgentState, row: int, seat: int, die: int, change: int) -> float:
    """Return the value gained by changing the durability of the item in a player's slot `die` by `change`."""
    update_inventory(game, agent)
    item, durability = agent.inventory.items[item_index(seat, die)], game.players[seat].items[die].durability
    after = item_value(game, agent, row, item, max(0, durability + change))
    return after - item_value(game, agent, row, item, durability)
