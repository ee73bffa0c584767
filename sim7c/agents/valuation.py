"""The values that every decision compares: what the party's deck, food, items, hands and States are worth now.

The unit is one card drawn for an action. A card that is recovered or discarded by force is worth `agent.life_worth` of
those, which is 1 unless a difficulty handicap makes each drawn card cost extra cards.

A held card is worth its forecast: the cards that it is expected to save on the rest of the itinerary. A parameter `row`
is the row of `Plan.forecasts` that has the forecasts for one step of the itinerary. A less skilled agent
multiplies values by `agent.misjudgment`, which is chosen at random for each terrain.
"""

from sim7c.agents.plan import FORECAST_UNITS, IN_HAND, MOST_USES
from sim7c.agents.state import AgentState
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.access import is_spent
from sim7c.kernel.items import HIGHEST_DURABILITY
from sim7c.kernel.state import GameState, Zone

# The assumed risk of death for each card drawn from the discard pile. It is about twice the share of Curse cards,
# because a party that survives the draw is still left with an empty deck.
_HAZARD = 0.2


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
    share = max(weights.cooking, 1.0 * (agent.inventory.has_lighter | in_reach))
    return agent.life_worth * (1 - weights.meal_discount) * (raw + share * (cooked - raw))


@inlined
def slots_value(agent: AgentState, slots: int) -> float:
    """Return the value of having room for `slots` more meals, as a penalty that shrinks as the room grows."""
    return -agent.plan.weights.larder / (1 + max(0, slots) + agent.inventory.meals)


@inlined
def hand_room(game: GameState, agent: AgentState) -> float:
    """Return the share of the places for Skill cards in the party's hands that are free, from 0 to 1."""
    skills = 0
    for seat in range(game.seats):
        skills += game.players[seat].skills
    return max(0.0, 1 - skills * agent.hand_share)


@inlined
def forecast(agent: AgentState, row: int, card: int, column: int) -> float:
    """Return how many cards the plan expects `card` to save during the rest of the game.

    `row` is the row of `Plan.forecasts` for one step of the itinerary. `column` is a number of remaining uses, IN_HAND
    or CRAFTED_LATER.
    """
    return agent.plan.forecasts[row + agent.plan.cards[card].forecast + column - IN_HAND] * (1 / FORECAST_UNITS)


@inlined
def kitchen_value(agent: AgentState, lights: bool, recovered: int) -> float:
    """Return a tool's value for cooking, if it `lights` fires or makes each meal recover `recovered` more cards."""
    return agent.inventory.lighter_value * lights + agent.inventory.seasoning_value * recovered


@inlined
def redundancy(agent: AgentState, row: int, card: int, uses: int) -> float:
    """Return how much value a tool with `uses` uses left loses because the party's items already do the same job."""
    held = min(MOST_USES // 2, agent.inventory.durability[agent.plan.cards[card].role])
    added = forecast(agent, row, card, held + uses) - forecast(agent, row, card, held)
    spare = agent.inventory.lighter_value * ((agent.plan.cards[card].lighter != 0) & agent.inventory.has_lighter)
    return spare + agent.plan.weights.variety * max(0.0, forecast(agent, row, card, uses) - added)


@inlined
def card_value(game: GameState, agent: AgentState, row: int, card: int) -> float:
    """Return the value of a card in a hand or the satchel, or of an item card that has not been found yet.

    `row` is the row of `Plan.forecasts` for the step of the itinerary at which the card is valued.
    """
    known, durability = agent.plan.cards[card], game.tables.cards[card].durability
    value = forecast(agent, row, card, IN_HAND) + kitchen_value(agent, known.lighter != 0, known.recovered)
    held = agent.inventory.durability[known.role]
    if durability * held:
        value -= redundancy(agent, row, card, durability)
    else:
        value *= 1 - agent.plan.weights.overlap * min(held, HIGHEST_DURABILITY)
    is_used_up = (known.gain != 0) & is_spent(game, known.gain)
    return max(known.floor, value + known.base * (not is_used_up))


@inlined
def held_value(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value of a card in a hand or the satchel, at the party's current point in its itinerary."""
    return card_value(game, agent, agent.row, card)


@inlined
def tool_value(agent: AgentState, row: int, card: int, uses: int) -> float:
    """Return the value of a card other than food, in an item that can be used `uses` more times."""
    known = agent.plan.cards[card]
    value = known.base + forecast(agent, row, card, uses) + kitchen_value(agent, known.lighter != 0, known.recovered)
    return max(known.floor, value) * (uses != 0)


@kernel
def loss_of(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value that the party loses if it discards `card` from a hand, an item or the satchel."""
    if game.zone[card] != Zone.ITEM:
        return held_value(game, agent, card)
    known = agent.plan.cards[card]
    durability = game.players[game.holder[card]].items[game.slot[card]].durability
    tool = tool_value(agent, agent.row, card, durability)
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
