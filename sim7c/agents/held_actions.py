"""Choosing among the actions of held cards, such as crafting, curing and resting, which need no particular terrain."""

from sim7c.agents.clocks import tick_cost
from sim7c.agents.detours import action_gain
from sim7c.agents.helpers import can_use, discounted_cost, estimate, holder_of
from sim7c.agents.inventory import best_place
from sim7c.agents.plan import CRAFTED_LATER, Purpose
from sim7c.agents.state import LIST_SLOTS, AgentState
from sim7c.agents.valuation import forecast, spending_cost, tool_value
from sim7c.compiler.intrinsics import LANES, lowest_bit, matching
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.legal import is_offered_by
from sim7c.kernel.state import GameState, Zone


@kernel
def _craft_gain(game: GameState, agent: AgentState, card: int, site: int, seats: int, least: float) -> float:
    """Return the net value of crafting `card` now rather than later, in cards; 0 if that does not exceed `least`.

    If the value exceeds `least`, the best item slot for the card is stored in `agent.craft_place`. The search for that
    slot is slow, so it is skipped if the craft would not pay even in a good slot.
    """
    weights, action = agent.plan.weights, agent.plan.cards[card].craft
    now = tool_value(agent, agent.row, card, game.tables.cards[card].durability)
    later = weights.waiting * forecast(agent, agent.plan.stages[agent.stage].forecasts, card, CRAFTED_LATER)
    cards = float(discounted_cost(game, action, site))
    if game.tables.actions[action].need:
        cards = estimate(game, agent, action, site, seats)
    cost = weights.craft_cost * cards - weights.craft_draw * (cards > 0) + weights.craft_margin
    if now <= 0 or (now + weights.joining_gain - later) * agent.misjudgment - cost <= least:
        return 0.0
    place = best_place(game, agent, card, seats)
    cost += spending_cost(game, agent, cards) - cards + tick_cost(game, agent, action, site)
    gain = (agent.place_gain - later) * agent.misjudgment - cost
    if gain <= least or not place or not can_use(game, agent, card, action, site, seats):
        return 0.0
    agent.craft_place, agent.craft_place_due = place, game.actions + 1 + game.item_changes
    return gain


@kernel
def _choose_craft(game: GameState, agent: AgentState, count: int, site: int, seats: int) -> int:
    """Return the choice of the most profitable craft among the first `count` cards of `agent.craftable`, or PASS."""
    choice, best = PASS, 0.0
    for index in range(count):
        card = agent.craftable[index]
        gain = _craft_gain(game, agent, card, site, seats, best)
        if gain > best:
            choice, best = pick(game.holder[card], card, agent.plan.cards[card].craft), gain
    return choice


@inlined
def craft_kept_card(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return the choice to craft the card that was kept last, if that pays; otherwise PASS."""
    card, agent.kept = agent.kept, 0
    agent.craftable[0] = card
    return _choose_craft(game, agent, 1, site, seats) if game.zone[card] == Zone.HAND else PASS


@kernel
def _use_card(game: GameState, agent: AgentState, card: int, site: int, seats: int) -> int:
    """Return the choice of the most profitable optional action of the held `card`, or PASS."""
    choice, best = PASS, 0.0
    for action in range(agent.plan.cards[card].gain, game.tables.cards[card].end_action):
        is_optional = agent.plan.actions[action].purpose == Purpose.GAIN and is_offered_by(game, card, action)
        if is_optional and can_use(game, agent, card, action, site, seats):
            seat = holder_of(game, card, seats)
            gain = action_gain(
                game, agent, action, site, 1 << seat if game.tables.actions[action].alone else seats, True, best
            )
            if gain > best:
                choice, best = pick(seat, card, action), gain
    return choice


@inlined
def choose_held_action(game: GameState, agent: AgentState, site: int, seats: int, may_craft: bool) -> int:
    """Return a worthwhile action of a card in a hand, an item or the satchel, or PASS if there is none."""
    changes, remaining, crafts, plays = game.item_changes + (site << 32), seats, 0, 0
    while remaining:
        player = game.players[lowest_bit(remaining)]
        remaining &= remaining - 1
        changes += player.changes
        for first in range(0, player.count, LANES):
            found = matching(player.has_actions, first, 1)
            while found:
                card = agent.craftable[crafts] = agent.playable[plays] = player.hand[first + lowest_bit(found)]
                found &= found - 1
                crafts = min(LIST_SLOTS - 1, crafts + (agent.plan.cards[card].craft != 0))
                plays = min(LIST_SLOTS - 1, plays + (agent.plan.cards[card].gain != 0))
    if may_craft and changes != agent.crafts_weighed:
        choice = _choose_craft(game, agent, crafts, site, seats) if crafts else PASS
        if choice:
            return choice
        agent.crafts_weighed, agent.kept = changes, 0
    for index in range(plays + agent.inventory.usable_count):
        card = agent.playable[index] if index < plays else agent.inventory.usable[index - plays]
        choice = _use_card(game, agent, card, site, seats) if agent.plan.cards[card].gain else PASS
        if choice:
            return choice
    return PASS
