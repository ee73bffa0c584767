"""How an agent plays a curse for the first time: it explores by a vague clue, and may overlook hidden things.

The clue tells the agent how far each unexplored site is from the goal, with a random error of up to `vagueness`. The
error for a site stays the same until the next goal, so the party follows the most promising direction until it reaches
a dead end or another looks better.
"""

from sim7c import limits
from sim7c.agents.chance import repeatable_random
from sim7c.agents.paths import distance, is_joined
from sim7c.agents.plan import DISTANCE_UNITS, HUGE_COST
from sim7c.agents.state import AgentState
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import has_terrain
from sim7c.kernel.state import GameState
from sim7c.tables.codes import Secret


@kernel
def notices(game: GameState, agent: AgentState, action: int) -> bool:
    """Return whether the party notices an action, which a first-time player may not if it is hidden (rule C8).

    A party that overlooks an action gets another chance after it has searched elsewhere.
    """
    if not agent.plan.weights.first_time or game.tables.actions[action].secret == Secret.NONE or game.tries[action]:
        return True
    return repeatable_random(agent, game.tables.actions[action].key, -1 - agent.searches) < agent.plan.weights.notice


@kernel
def remembers(game: GameState, site: int) -> bool:
    """Return whether a first-time player knows a site: it is on the board, or was visited and not forgotten."""
    return game.places[site].laid or (game.places[site].visited and not game.tables.rules.forgetting)


@kernel
def is_dead_end(game: GameState, agent: AgentState, site: int) -> bool:
    """Return whether `site` has an explored terrain with nothing to do and no arrow to an unknown site."""
    place, printed = game.places[site], game.tables.sites[site]
    for direction in range(limits.ARROWS):
        if printed.arrows[direction] and not remembers(game, printed.arrows[direction]):
            return False
    return has_terrain(game, site) and not (place.events or agent.plan.cards[place.card].gain)


@rare
def next_unseen(game: GameState, agent: AgentState, site: int, clued: bool) -> int:
    """Return the unknown site that a first-time player should explore next, or 0 if there is none.

    If `clued` is true, that is the site that seems to be on the shortest way to the goal. Otherwise it is the nearest.
    """
    best, lowest = 0, HUGE_COST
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
            score += agent.plan.weights.vagueness * repeatable_random(
                agent, game.tables.sites[edge.to].key, agent.goals_done
            )
        if score < lowest and distance(game, agent, edge.to, site) < HUGE_COST:
            best, lowest = edge.to, score
    return best
