"""What an option of a `may` or an `either` is worth at this moment."""

from sim7c.agents.helpers import danger
from sim7c.agents.plan import AgentState
from sim7c.compiler.jit import kernel
from sim7c.kernel.conditions import holds
from sim7c.kernel.state import Game
from sim7c.tables.codes import Kind

_WAY_ON = 30.0  # the worth of an option that moves the party as it meant to, or clears an obstacle
_DISPLACED = -5.0


@kernel
def option_worth(game: Game, agent: AgentState, index: int, site: int, meant_to_travel: bool) -> float:
    """The worth of an option on this terrain, but for what becomes of the card that bears it."""
    option = agent.plan.option_values[index]
    worth = option.worth + min(option.food, game.pile.count + option.discards) - danger(game, agent, option.discards)
    if not option.until or not holds(game, option.until, game.present, site, game.present):
        worth += option.progress
    return worth + option.travels * (_WAY_ON if meant_to_travel else _DISPLACED)


@kernel
def offered_option_worth(game: Game, agent: AgentState, index: int) -> float:
    """The worth of an option of the decision that is due."""
    act, card = game.act, game.task.card
    meant_to_travel = act.succeeded and (agent.plan.prospects[act.action].wanted or agent.movers != 0)
    worth = option_worth(game, agent, index, game.players[game.task.seat].site, meant_to_travel)
    removal = _WAY_ON if game.tables.cards[card].kind == Kind.OBSTACLE else agent.plan.appraisals[card].removal
    return worth + removal * agent.plan.option_values[index].removes_this
