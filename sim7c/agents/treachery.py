"""How an agent plays a traitor. It looks only at the Fate card of the player who is making the decision."""

from sim7c.agents.chance import happens
from sim7c.agents.state import AgentState
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import has_target, is_open
from sim7c.kernel.action import may_draw
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import GameState

# The number of extra cards that a traitor draws in order to waste them.
_WASTED_CARDS = 2
# How often a traitor attempts murder, relative to other sabotage. It is rare because it exposes the traitor.
_MURDER_RATE = 0.1


@kernel
def betrays(game: GameState, agent: AgentState, share: float) -> bool:
    """Return whether the deciding player is a traitor who sabotages now.

    A traitor does so with a probability of `share` times the agent's `treachery` weight.
    """
    return game.players[game.chooser].traitor and happens(agent, share * agent.plan.weights.treachery)


@rare
def attempt_murder(game: GameState, agent: AgentState) -> int:
    """Return the murder action if the deciding player is a traitor who chooses to try it now; otherwise PASS."""
    seat, action = game.chooser, game.tables.rules.murder
    site = game.players[seat].site
    if not action or not betrays(game, agent, _MURDER_RATE):
        return PASS
    agent.target = 0
    return (
        pick(seat, 0, action)
        if is_open(game, action, site, seats_at(game, site)) and has_target(game, action, seat)
        else PASS
    )


@rare
def waste_cards(game: GameState, agent: AgentState, draw: int) -> int:
    """Return the number of cards to draw: `draw`, or a few more if a traitor chooses to waste cards."""
    return draw + _WASTED_CARDS if betrays(game, agent, 1.0) and may_draw(game, draw + _WASTED_CARDS) else draw


@kernel
def consent(game: GameState, agent: AgentState) -> int:
    """Return the choice to help with the current action, or PASS if a traitor refuses.

    A traitor never refuses an action that moves the party, because they would be left behind.
    """
    withholds = not agent.plan.actions[game.act.action].travels and betrays(game, agent, 1.0)
    return PASS if withholds else pick(0, 0, 0)
