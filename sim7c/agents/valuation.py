"""The values that every decision compares: what the party's deck, food, items, hands and States are worth now.

The unit is one card drawn for an action. A card that is recovered or discarded by force is worth `agent.life_worth` of
those, which is 1 unless a strain makes each drawn card cost extra cards.

A held card is worth its forecast: the cards that it is expected to save on the rest of the itinerary. A parameter `row`
is the index in `Plan.forecasts` where the forecasts for one stage of the itinerary start. A less skilled agent
multiplies values by `agent.misjudgment`, which is drawn at random for each terrain.
"""

from sim7c import limits
from sim7c.agents.plan import FORECAST_UNITS, HUGE_COST, IN_HAND, MOST_USES, Purpose
from sim7c.agents.state import LIST_SLOTS, ROLES, AgentState, ItemSummary
from sim7c.compiler.intrinsics import count_bits, lowest_bit, zero, zero_inherited, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import is_spent
from sim7c.kernel.hands import limits_now
from sim7c.kernel.items import size_limit
from sim7c.kernel.state import GameState, ItemState, Outcome, Zone
from sim7c.tables.codes import Kind

# The assumed risk of death for each card drawn from the discard pile. It is about twice the share of Curse cards, to
# allow for the deck being empty afterwards.
_HAZARD = 0.2


@inlined
def _list_if_usable(agent: AgentState, card: int) -> None:
    """Add `card` to the inventory's usable cards if it can light a fire or has a worthwhile optional action."""
    inventory, known = agent.inventory, agent.plan.cards[card]
    if known.lighter | known.gain and inventory.usable_count < LIST_SLOTS:
        inventory.usable[inventory.usable_count] = card
        inventory.usable_count += 1
        inventory.has_lighter |= known.lighter != 0


@inlined
def _sum_up_item(agent: AgentState, item: ItemState, contents: ItemSummary) -> None:
    """Summarize the food and tools of `item` in `contents`, and add them to the party's inventory totals."""
    plan, inventory, best = agent.plan, agent.inventory, -HUGE_COST
    zero(contents)
    for index in range(item.count):
        card = item.cards[index]
        known = plan.cards[card]
        contents.meals += known.meal != 0
        contents.raw += known.raw
        contents.cooked += known.cooked
        contents.added += known.recovered
        value = (
            -HUGE_COST if known.meal else tool_value(agent, plan.stages[agent.stage].forecasts, card, item.durability)
        )
        contents.tool, best = card if value > best else contents.tool, max(best, value)
        smaller = not inventory.smallest_meal or known.cooked < plan.cards[inventory.smallest_meal].cooked
        inventory.smallest_meal = card if known.meal and smaller else inventory.smallest_meal
        inventory.durability[known.role] = min(MOST_USES // 2, inventory.durability[known.role] + item.durability)
        _list_if_usable(agent, card)
    inventory.meals += contents.meals
    inventory.raw += contents.raw
    inventory.cooked += contents.cooked


@inlined
def contents_of(agent: AgentState, seat: int, die: int) -> ItemSummary:
    """Return the summary of the item in a player's slot `die`, as of the last call of `update_inventory`."""
    return agent.inventory.items[seat * limits.ITEMS + die]


@kernel
def take_inventory(game: GameState, agent: AgentState) -> None:
    """Recompute `agent.inventory`, the summary of the party's items and satchel."""
    inventory, allowed = agent.inventory, limits_now(game)
    zero_inherited(inventory)
    zero_row(inventory.durability, ROLES)
    inventory.changes = game.item_changes + game.satchel_changes
    if inventory.satchel_changes != game.satchel_changes:
        for index in range(game.satchel_count):
            _list_if_usable(agent, game.satchel[index])
        inventory.satchel_changes, inventory.satchel_usable = game.satchel_changes, inventory.usable_count
    inventory.usable_count = inventory.satchel_usable
    for index in range(inventory.usable_count):
        inventory.has_lighter |= agent.plan.cards[inventory.usable[index]].lighter != 0
    for seat in range(game.seats):
        dice = game.players[seat].dice if game.present >> seat & 1 else (1 << allowed.items) - 1
        inventory.food_slots += max(0, allowed.items - count_bits(dice)) * allowed.item_size
        while dice and game.present >> seat & 1:
            item = game.players[seat].items[lowest_bit(dice)]
            takes_food = game.tables.cards[item.cards[0]].keywords & agent.plan.food_keywords != 0
            inventory.food_slots += takes_food * max(0, size_limit(game, item) - item.count)
            _sum_up_item(agent, item, contents_of(agent, seat, lowest_bit(dice)))
            dice &= dice - 1
    inventory.durability[0] = 0


@inlined
def update_inventory(game: GameState, agent: AgentState) -> None:
    """Recompute `agent.inventory` if an item or the satchel has changed since it was last computed."""
    if agent.inventory.changes != game.item_changes + game.satchel_changes:
        take_inventory(game, agent)


@inlined
def hunger_cost(agent: AgentState, life: float) -> float:
    """Return a penalty, in cards, for the risk that the next actions empty a deck of `life` cards."""
    weights = agent.plan.weights
    short = weights.hunger + agent.plan.stages[agent.stage].cards_needed - life * agent.life_worth
    if short <= 0:
        return 0.0
    ramp = min(short, weights.hunger + 1)
    return weights.fear * (short - ramp + ramp * ramp / (2 * weights.hunger + 2))


@inlined
def is_hungry(game: GameState, agent: AgentState, food: float = 0.0) -> bool:
    """Return whether the deck plus `food` recoverable cards is below the reserve wanted for the next actions."""
    return (game.deck.count + food) * agent.life_worth < agent.plan.weights.hunger + agent.plan.stages[
        agent.stage
    ].cards_needed


@inlined
def recovery_value(game: GameState, agent: AgentState, cards: float) -> float:
    """Return the value of shuffling `cards` cards back into the deck, including the lower risk of running out."""
    deck = float(game.deck.count)
    return cards * agent.life_worth + hunger_cost(agent, deck) - hunger_cost(agent, deck + cards)


@inlined
def pile_risk(game: GameState, agent: AgentState, cards: float) -> float:
    """Return the cost of the risk of death when drawing `cards` cards would run past the deck into the discard pile."""
    return agent.plan.weights.death_dread * min(1.0, _HAZARD * max(0.0, cards - game.deck.count))


@kernel
def spending_cost(game: GameState, agent: AgentState, cards: float) -> float:
    """Return the cost of drawing `cards` cards for an optional action, including the risk of running out."""
    life = game.deck.count + agent.inventory.raw
    hunger = hunger_cost(agent, life - cards / agent.life_worth) - hunger_cost(agent, life)
    return cards + hunger + pile_risk(game, agent, cards)


@inlined
def food_value(game: GameState, agent: AgentState, raw: float, cooked: float) -> float:
    """Return the value of carrying food that recovers `raw` cards uncooked, or `cooked` cards at a fire.

    The food counts as cooked if the party can light or reach a fire, and otherwise as partly cooked.
    """
    weights = agent.plan.weights
    in_reach = game.deck.count * agent.life_worth - weights.hunger > agent.plan.stages[agent.stage].cost_to_fire
    share = 1.0 if agent.inventory.has_lighter or in_reach else weights.cooking
    return agent.life_worth * (1 - weights.meal_discount) * (raw + share * (cooked - raw))


@inlined
def slots_value(agent: AgentState, slots: int) -> float:
    """Return the value of having room for `slots` more meals, as a penalty that shrinks as the room grows."""
    return -agent.plan.weights.larder / (1 + max(0, slots) + agent.inventory.meals)


@inlined
def forecast(agent: AgentState, row: int, card: int, column: int) -> float:
    """Return how many cards the plan expects `card` to save during the rest of the game.

    `row` is the index in `Plan.forecasts` for a stage of the itinerary. `column` is a number of remaining uses, IN_HAND
    or CRAFTED_LATER.
    """
    return agent.plan.forecasts[row + agent.plan.cards[card].forecast + column] * (1 / FORECAST_UNITS)


@inlined
def lighter_value(agent: AgentState) -> float:
    """Return the value of being able to light a fire to cook the food that the party carries.

    The value is limited by the cost of reaching the next terrain where a fire can be lit anyway.
    """
    gain = agent.life_worth * (agent.inventory.cooked - agent.inventory.raw) * agent.plan.weights.held_food
    return min(gain, agent.plan.stages[agent.stage].cost_to_fire * agent.plan.weights.held_food)


@inlined
def redundancy(agent: AgentState, row: int, card: int, uses: int) -> float:
    """Return how much value a tool with `uses` uses left loses because the party's items already do the same job."""
    held = agent.inventory.durability[agent.plan.cards[card].role]
    added = forecast(agent, row, card, held + uses) - forecast(agent, row, card, held)
    spare = lighter_value(agent) if agent.plan.cards[card].lighter and agent.inventory.has_lighter else 0.0
    return spare + agent.plan.weights.variety * max(0.0, forecast(agent, row, card, uses) - added)


@inlined
def card_value(game: GameState, agent: AgentState, row: int, card: int) -> float:
    """Return the value of a card in a hand or the satchel, or of an item card that has not been found yet.

    `row` is the index in `Plan.forecasts` for the stage of the itinerary at which the card is valued.
    """
    known, durability = agent.plan.cards[card], game.tables.cards[card].durability
    value = forecast(agent, row, card, IN_HAND) + (lighter_value(agent) if known.lighter else 0.0)
    if durability and agent.inventory.durability[known.role]:
        value -= redundancy(agent, row, card, durability)
    if not (known.gain and is_spent(game, known.gain)):
        value += known.base
    return max(known.floor, value)


@inlined
def held_value(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value of a card in a hand or the satchel, at the party's current point in its itinerary."""
    return card_value(game, agent, agent.plan.stages[agent.stage].forecasts, card)


@inlined
def tool_value(agent: AgentState, row: int, card: int, uses: int) -> float:
    """Return the value of a card other than food, in an item that can be used `uses` more times."""
    known = agent.plan.cards[card]
    value = known.base + forecast(agent, row, card, uses) + (lighter_value(agent) if known.lighter else 0.0)
    return max(known.floor, value) if uses else 0.0


@inlined
def item_value(game: GameState, agent: AgentState, row: int, item: ItemSummary, durability: int, joining: int) -> float:
    """Return the value that an item would have at `durability`, with the card `joining` added (0 for no card).

    Each meal in the item uses up one point of durability. The tools share the remaining points, so a second, weaker
    tool adds little.
    """
    new = agent.plan.cards[joining]
    meals = item.meals + (new.meal != 0)
    uses = max(0, durability - meals)
    value = tool_value(agent, row, item.tool, uses)
    if joining and not new.meal:
        other = tool_value(agent, row, joining, uses)
        value = max(value, other) + agent.plan.weights.stacking * min(value, other) if item.tool else other
    if not meals:
        return value
    food = food_value(game, agent, item.raw + new.raw, item.cooked + new.cooked) / meals
    return value + (food + (item.added + new.recovered) * agent.life_worth) * min(meals, durability)


@kernel
def durability_gain(game: GameState, agent: AgentState, row: int, seat: int, die: int, change: int) -> float:
    """Return the value gained by changing the durability of the item in a player's slot `die` by `change`."""
    update_inventory(game, agent)
    item, durability = contents_of(agent, seat, die), game.players[seat].items[die].durability
    after = item_value(game, agent, row, item, max(0, durability + change), 0)
    return after - item_value(game, agent, row, item, durability, 0)


@kernel
def loss_of(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value that the party loses if it discards `card` from a hand, an item or the satchel."""
    if game.zone[card] != Zone.ITEM:
        return held_value(game, agent, card)
    known = agent.plan.cards[card]
    durability = game.players[game.holder[card]].items[game.slot[card]].durability
    tool = tool_value(agent, agent.plan.stages[agent.stage].forecasts, card, durability)
    return food_value(game, agent, known.raw, known.cooked) if known.meal else tool


@kernel
def _carried_food(game: GameState, agent: AgentState, action: int) -> float:
    """Return the cards that an action's food would recover, limited to what the party can carry and will need."""
    known, inventory = agent.plan.actions[action], agent.inventory
    slots = inventory.food_slots + agent.plan.weights.spare_slots * (
        game.pile.count + game.deck.count > 2 * inventory.cooked
    )
    way = agent.plan.stages[agent.stage].cost_to_end + agent.plan.weights.hunger + agent.plan.weights.provisions
    needed = way / agent.life_worth - game.deck.count - inventory.raw
    return max(0.0, min(known.food * min(1.0, slots / known.meals), needed))


@kernel
def success_value(game: GameState, agent: AgentState, action: int) -> float:
    """Return the value, in cards, of succeeding at an action in the current state of the game."""
    known = agent.plan.actions[action]
    value = (known.worth + known.copies * held_value(game, agent, known.find)) * agent.misjudgment
    if known.feeds:
        life = min(known.recovered, game.pile.count + game.tables.actions[action].cost)
        value += recovery_value(game, agent, life + (_carried_food(game, agent, action) if known.meals else 0.0))
    return value + known.life * agent.life_worth


@kernel
def _food_left(game: GameState, agent: AgentState, action: int) -> float:
    """Return the value of the food that an action can still provide, net of its cost; 0 if the food is gone."""
    known = agent.plan.actions[action]
    zone = game.zone[known.first_card]
    if known.purpose != Purpose.GAIN or is_spent(game, action) or (zone != Zone.BOARD and zone != Zone.STOCK):
        return 0.0
    return max(0.0, (known.food + known.recovered) * agent.life_worth - known.expected_cost)


@rare
def position_value(game: GameState, agent: AgentState) -> float:
    """Return a score for the whole game state, in cards, by which the outcomes of trial games are compared.

    The score adds up the deck, the items, the hands and the food still to be found. A lost game scores 0, a won game
    scores a large bonus, and every revival used is subtracted from the score.
    """
    weights, stage = agent.plan.weights, agent.plan.stages[agent.stage]
    life = weights.death_dread + agent.life_worth * (game.deck.count + game.pile.count)
    value = -life * game.revivals
    if game.outcome != Outcome.PLAYING:
        return value + 2 * life * (game.outcome == Outcome.WON)
    update_inventory(game, agent)
    value += weights.death_dread + game.deck.count * agent.life_worth - hunger_cost(agent, float(game.deck.count))
    value += slots_value(agent, agent.inventory.food_slots)
    for seat in range(game.seats):
        player = game.players[seat]
        for index in range(player.count):
            value += held_value(game, agent, player.hand[index])
        for die in range(limits.ITEMS):
            if player.dice >> die & game.present >> seat & 1:
                value -= durability_gain(game, agent, stage.forecasts, seat, die, -player.items[die].durability)
    for index in range(game.satchel_count):
        card = game.satchel[index]
        value += held_value(game, agent, card) if game.tables.cards[card].kind != Kind.QUEST else 0.0
    for index in range(agent.stage, agent.plan.stage_count):
        ahead = agent.plan.stages[index]
        gone = game.places[ahead.site].visited and not game.places[ahead.site].events
        value -= agent.plan.actions[ahead.prize].food * agent.life_worth * gone
    for index in range(agent.candidate_count):
        value += _food_left(game, agent, agent.candidates[index].action) / 2
    return value
