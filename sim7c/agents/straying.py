"""Playing for the first time: exploring on a vague clue, and missing what is hidden.

The clue says how far each way leads from the goal, wrong by up to `vagueness`. An error stays the same for a site
until the next goal, so the party follows what looks best until it comes to a dead end or something looks better.
"""

from sim7c.agents.plan import FAR, PACES, Mind
from sim7c.agents.ways import distance, is_joined
from sim7c.kernel.board import has_terrain
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.machine import mix
from sim7c.kernel.rng import below
from sim7c.kernel.state import Game
from sim7c.tables.layout import Secret

_GRADES = 1 << 20


@kernel
def _hunch(mind: Mind, about: int, occasion: int) -> float:
    """A number in 0..1 that is the same whenever it is asked for."""
    return below(mix(mix(mind.key, -1 - about), occasion), _GRADES) / _GRADES


@kernel
def notices(game: Game, mind: Mind, action: int) -> bool:
    """C8. What is missed may be seen after a search elsewhere."""
    if not mind.plan.weights.first_time or game.tables.actions[action].secret == Secret.NONE or game.tries[action]:
        return True
    return _hunch(mind, action, -1 - mind.searches) < mind.plan.weights.notice


@rare
def next_unseen(game: Game, mind: Mind, site: int, clued: bool) -> int:
    """The unseen terrain to make for: the one that seems nearest to the goal, or without a clue the nearest. Or 0."""
    best, lowest = 0, FAR
    for index in range(1, mind.plan.edge_count):
        edge = mind.plan.edges[index]
        if game.places[edge.to].laid or not has_terrain(game, edge.origin):
            continue
        score = edge.paces / PACES
        if edge.origin != site:
            joined = is_joined(game, site, edge.origin)
            score += mind.plan.locales[site].move_cost if joined else distance(game, mind, site, edge.origin)
        if clued:
            score += distance(game, mind, edge.to, mind.goal)
            score += mind.plan.weights.vagueness * _hunch(mind, edge.to, mind.goals_done)
        if score < lowest and distance(game, mind, edge.to, site) < FAR:
            best, lowest = edge.to, score
    return best
