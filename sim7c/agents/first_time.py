"""Playing for the first time: exploring on a vague clue, and missing what is hidden.

The clue says how many steps each way leads from the goal, wrong by up to `vagueness`. An error stays the same for a
site until the next goal, so the party follows what looks best until it comes to a dead end or something looks better.
"""

from sim7c import limits
from sim7c.agents.chance import hunch
from sim7c.agents.paths import distance, is_joined
from sim7c.agents.plan import DISTANCE_UNITS, FAR
from sim7c.agents.state import AgentState
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import has_terrain
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Secret


@kernel
def notices(game: GameState, agent: AgentState, action: int) -> bool:
    """C8: whether the party sees an action. What it misses, it may see after a search elsewhere."""
    if not agent.plan.weights.first_time or game.tables.actions[action].secret == Secret.NONE or game.tries[action]:
        return True
    return hunch(agent, game.tables.actions[action].key, -1 - agent.searches) < agent.plan.weights.notice


@kernel
def remembers(game: GameState, site: int) -> bool:
    """Whether a first-timer knows a site: it is on the board, or was stood on and no house rule has it forgotten."""
    return game.places[site].laid or (game.places[site].visited and not game.tables.rules.forgetting)


@kernel
def is_dead_end(game: GameState, agent: AgentState, site: int) -> bool:
    """Whether a terrain that is laid shows nothing to do, and no arrow to an unseen site."""
    place, printed = game.places[site], game.tables.sites[site]
    for direction in range(limits.ARROWS):
        if printed.arrows[direction] and not remembers(game, printed.arrows[direction]):
            return False
    return has_terrain(game, site) and not (place.events or agent.plan.cards[place.card].gain)


@rare
def next_unseen(game: GameState, agent: AgentState, site: int, clued: bool) -> int:
    """Return the unseen terrain that seems nearest to the goal, or without a clue the nearest one; or 0."""
    best, lowest = 0, FAR
    for index in range(1, agent.plan.edge_count):
        edge = agent.plan.edges[index]
        if remembers(game, edge.to) or not remembers(game, edge.origin):
            continue
        score = edge.length / DISTANCE_UNITS
        if edge.origin != site:
            joined = has_terrain(game, edge.origin) and is_joined(game, site, edge.origin)
            score += agent.plan.sites[site].move_cost if joined else distance(game, agent, site, edge.origin)
        if clued:
            score += distance(game, agent, edge.to, agent.goal)
            score += agent.plan.weights.vagueness * hunch(agent, game.tables.sites[edge.to].key, agent.goals_done)
        if score < lowest and distance(game, agent, edge.to, site) < FAR:
            best, lowest = edge.to, score
    return best
