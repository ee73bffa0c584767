"""The value of an item, which is a stack of tools and meals that share one die of durability.

Each meal takes one point of durability. The tools share the remaining points, which are called `uses` here. A tool's
first uses save the most cards. So splitting the uses between two tools for different jobs can save more than giving
all of them to one tool.
"""

from sim7c.agents.state import AgentState, ItemSummary
from sim7c.agents.valuation import food_value, forecast, kitchen_value
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.state import GameState


@inlined
def _added_by_tool(agent: AgentState, row: int, main: int, tool: int, uses: int) -> float:
    """Return how many more cards an item with `uses` uses will save if it has `tool` as well as its `main` tool.

    All the uses are assumed to go to the better of the two tools. If the tools do different jobs, a skilled agent also
    considers giving one or two uses to `tool` and the rest to `main`.
    """
    plan, one, two = agent.plan, min(1, uses), min(2, uses)
    with_main, with_tool = forecast(agent, row, main, uses), forecast(agent, row, tool, uses)
    better = max(with_main, with_tool)
    added = better - with_main + plan.weights.stacking * min(with_main, with_tool)
    if not plan.weights.sharing:
        return added
    shared = max(
        forecast(agent, row, main, uses - one) + forecast(agent, row, tool, one),
        forecast(agent, row, main, uses - two) + forecast(agent, row, tool, two),
    )
    return added + plan.weights.sharing * (plan.cards[tool].role != plan.cards[main].role) * max(0.0, shared - better)


@inlined
def _meals_value(game: GameState, agent: AgentState, item: ItemSummary, durability: int, card: int) -> float:
    """Return the value of the meals that an item with this durability can serve, with `card` added unless it is 0."""
    new = agent.plan.cards[card]
    meals = item.meals + (new.meal != 0)
    if not meals:
        return 0.0
    meal = food_value(game, agent, item.raw + new.raw, item.cooked + new.cooked) / meals
    return (meal + (item.added + new.recovered) * agent.life_worth) * min(meals, durability)


@kernel
def item_value(game: GameState, agent: AgentState, row: int, item: ItemSummary, durability: int) -> float:
    """Return the value that an item would have at `durability`."""
    tools = _gain_from_uses(agent, row, item, 0, durability - item.meals)
    return tools + _meals_value(game, agent, item, durability, 0)


@inlined
def _gain_from_uses(agent: AgentState, row: int, item: ItemSummary, before: int, after: int) -> float:
    """Return the value that an item's tools gain if their uses change from `before` to `after`."""
    before, after = max(0, before), max(0, after)
    gain = (item.base + kitchen_value(agent, item.lights, item.added)) * ((after > 0) - (before > 0))
    gain += forecast(agent, row, item.tool, after) - forecast(agent, row, item.tool, before)
    for index in range(item.other_count):
        other = item.others[index]
        gain += _added_by_tool(agent, row, item.tool, other, after)
        gain -= _added_by_tool(agent, row, item.tool, other, before)
    return gain


@inlined
def last_point_value(game: GameState, agent: AgentState, row: int, item: ItemSummary, durability: int) -> float:
    """Return the value that an item loses with one point of its `durability`: a use of its tools, or a meal."""
    uses = durability - item.meals
    return _gain_from_uses(agent, row, item, uses - 1, uses) if uses > 0 else _meals_value(game, agent, item, 1, 0)


@inlined
def value_alone(game: GameState, agent: AgentState, card: int) -> float:
    """Return the value of a new item that consists of `card` alone."""
    new = agent.plan.cards[card]
    if new.meal:
        return food_value(game, agent, new.raw, new.cooked) + new.recovered * agent.life_worth
    saved = forecast(agent, agent.row, card, game.tables.cards[card].durability)
    return saved + max(new.base, new.floor) + kitchen_value(agent, new.lighter != 0, new.recovered)


@inlined
def joining_gain(
    game: GameState, agent: AgentState, item: ItemSummary, durability: int, added: int, card: int
) -> float:
    """Return the value that an item gains if `card` joins it and raises its `durability` by `added` points."""
    new, row = agent.plan.cards[card], agent.row
    before = durability - item.meals
    uses = before + added - (new.meal != 0)
    gain = 0.0
    if item.meals | new.meal:
        gain = _meals_value(game, agent, item, durability + added, card)
        gain -= _meals_value(game, agent, item, durability, 0)
    if uses != before:
        gain += _gain_from_uses(agent, row, item, before, uses)
    if uses > 0 and not new.meal:
        gain += max(new.base, new.floor) + kitchen_value(agent, (new.lighter != 0) & (not item.lights), new.recovered)
        gain += _added_by_tool(agent, row, item.tool, card, uses)
    return gain
