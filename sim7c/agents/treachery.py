"""The traitor's play. Only the Fate card of whoever is choosing is ever looked at."""

from sim7c.agents.chance import happens
from sim7c.agents.state import AgentState
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import has_target, is_open
from sim7c.kernel.action import may_draw
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import GameState

_WASTED = 2  # cards that an extra draw can hide
_MURDERS = 0.1  # a murder gives the traitor away, so it is this much rarer than other harm


@kernel
def betrays(game: GameState, agent: AgentState, share: float) -> bool:
    return game.players[game.chooser].traitor and happens(agent, share * agent.plan.weights.treachery)


@rare
def attempt_murder(game: GameState, agent: AgentState) -> int:
    seat, action = game.chooser, game.tables.rules.murder
    site = game.players[seat].site
    if not action or not betrays(game, agent, _MURDERS):
        return PASS
    agent.target = 0
    return (
        pick(seat, 0, action)
        if is_open(game, action, site, seats_at(game, site)) and has_target(game, action, seat)
        else PASS
    )


@rare
def waste_cards(game: GameState, agent: AgentState, draw: int) -> int:
    return draw + _WASTED if betrays(game, agent, 1.0) and may_draw(game, draw + _WASTED) else draw


@kernel
def consent(game: GameState, agent: AgentState) -> int:
    """Help, unless a traitor can withhold it without being left behind."""
    withholds = not agent.plan.actions[game.act.action].travels and betrays(game, agent, 1.0)
    return PASS if withholds else pick(0, 0, 0)
