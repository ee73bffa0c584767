"""Playing for the first time: exploring on a vague clue, and missing what is hidden.

The clue says how far each way leads from the goal, wrong by up to `vagueness`. An error stays the same for a site
until the next goal, so the party follows what looks best until it comes to a dead end or something looks better.
"""

from sim7c.agents.plan import FAR, PACES, AgentState
from sim7c.agents.ways import distance, is_joined
from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import has_terrain
from sim7c.kernel.rng import below
from sim7c.kernel.state import Game
from sim7c.tables.codes import Secret

_GRADES = 1 << 20


@kernel
def _hunch(agent: AgentState, key: int, occasion: int) -> float:
    """A number in 0..1 that is the same whenever it is asked for."""
    return below(mix(mix(agent.key, -1 - key), occasion), _GRADES) / _GRADES


@kernel
def notices(game: Game, agent: AgentState, action: int) -> bool:
    """C8. What is missed may be seen after a search elsewhere."""
    if not agent.plan.weights.first_time or game.tables.actions[action].secret == Secret.NONE or game.tries[action]:
        return True
    return _hunch(agent, game.tables.actions[action].key, -1 - agent.searches) < agent.plan.weights.notice


@rare
def next_unseen(game: Game, agent: AgentState, site: int, clued: bool) -> int:
    """The unseen terrain to make for: the one that seems nearest to the goal, or without a clue the nearest. Or 0."""
    best, lowest = 0, FAR
    for index in range(1, agent.plan.edge_count):
        edge = agent.plan.edges[index]
        if game.places[edge.to].laid or not has_terrain(game, edge.origin):
            continue
        score = edge.paces / PACES
        if edge.origin != site:
            joined = is_joined(game, site, edge.origin)
            score += agent.plan.locales[site].move_cost if joined else distance(game, agent, site, edge.origin)
        if clued:
            score += distance(game, agent, edge.to, agent.goal)
            score += agent.plan.weights.vagueness * _hunch(agent, game.tables.sites[edge.to].key, agent.goals_done)
        if score < lowest and distance(game, agent, edge.to, site) < FAR:
            best, lowest = edge.to, score
    return best
