"""Choosing among the actions of held cards, such as crafting, curing and resting, which need no particular terrain."""

from sim7c.agents.clocks import tick_cost
from sim7c.agents.detours import action_gain
from sim7c.agents.helpers import can_use, discounted_cost, estimate, holder_of
from sim7c.agents.inventory import best_place
from sim7c.agents.plan import CRAFTED_LATER, Purpose
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import forecast, spending_cost, tool_value
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.choices import PASS, pick, value_of
from sim7c.kernel.legal import is_offered_by
from sim7c.kernel.state import GameState

# The most extra value that a crafted card is assumed to gain by joining an existing item. A craft that falls short of
# its cost by more than this is rejected without a closer look.
_MAX_JOINING_GAIN = 0.5


@kernel
def _craft_gain(game: GameState, agent: AgentState, card: int, site: int, seats: int) -> float:
    """Return the net value of crafting `card` now rather than later, in cards; 0 if it does not pay or is illegal."""
    weights, action, row = agent.plan.weights, agent.plan.cards[card].craft, agent.plan.stages[agent.stage].forecasts
    cards = float(discounted_cost(game, action, site))
    if game.tables.actions[action].need:
        cards = estimate(game, agent, action, site, seats)
    now = tool_value(agent, row, card, game.tables.cards[card].durability)
    later = forecast(agent, row, card, CRAFTED_LATER)
    if (now + _MAX_JOINING_GAIN - weights.waiting * later) * agent.misjudgment < cards:
        return 0.0
    best_place(game, agent, card, seats)
    later = weights.waiting * max(0.0, later - max(0.0, now - agent.place_gain))
    gain = (agent.place_gain - later) * agent.misjudgment - spending_cost(game, agent, cards) - weights.craft_margin
    gain -= tick_cost(game, agent, action, site)
    return gain if gain > 0 and agent.place_gain > 0 and can_use(game, card, action, site, seats) else 0.0


@kernel
def _choose_craft(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    choice, best, remaining = PASS, 0.0, seats
    while remaining:
        seat = lowest_bit(remaining)
        remaining &= remaining - 1
        player = game.players[seat]
        for index in range(player.count):
            card = player.hand[index]
            gain = _craft_gain(game, agent, card, site, seats) if agent.plan.cards[card].craft else 0.0
            if gain > best:
                choice, best = pick(seat, card, agent.plan.cards[card].craft), gain
    return choice


@kernel
def _use_card(game: GameState, agent: AgentState, card: int, site: int, seats: int) -> int:
    """Return the choice of the most profitable optional action of the held `card`, or PASS."""
    choice, best = PASS, 0.0
    for action in range(agent.plan.cards[card].gain, game.tables.cards[card].end_action):
        if agent.plan.actions[action].purpose == Purpose.GAIN and is_offered_by(game, card, action):
            seat = holder_of(game, card, seats)
            gain = action_gain(
                game, agent, action, site, 1 << seat if game.tables.actions[action].alone else seats, True, best
            )
            if gain > best and can_use(game, card, action, site, seats):
                choice, best = pick(seat, card, action), gain
    return choice


@inlined
def choose_held_action(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return a worthwhile action of a card in a hand, an item or the satchel, or PASS if there is none."""
    choice, changes, remaining = PASS, game.item_changes + (site << 32), seats
    while remaining and not choice:
        player = game.players[lowest_bit(remaining)]
        remaining &= remaining - 1
        changes += player.changes
        for index in range(player.count):
            if agent.plan.cards[player.hand[index]].gain and not choice:
                choice = _use_card(game, agent, player.hand[index], site, seats)
    for index in range(agent.inventory.usable_count):
        if agent.plan.cards[agent.inventory.usable[index]].gain and not choice:
            choice = _use_card(game, agent, agent.inventory.usable[index], site, seats)
    if choice or changes == agent.crafts_weighed:
        return choice
    choice = _choose_craft(game, agent, site, seats)
    agent.crafts_weighed = 0 if value_of(choice) else changes
    return choice
