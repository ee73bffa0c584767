"""Path finding during play: the shortest paths over the map, and the next action along such a path."""

from sim7c.agents.clocks import tick_cost
from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.plan import DISTANCE_UNITS, HUGE_COST, Edge, Passage
from sim7c.agents.state import PATH_SLOTS, AgentState
from sim7c.agents.valuation import success_value
from sim7c.compiler.intrinsics import lowest_bit, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import has_target, is_open
from sim7c.kernel.board import has_obstacle, has_terrain
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import GameState
from sim7c.tables.codes import TargetKind
from sim7c.tables.layout import SITE_SLOTS

_NO_PATH = 30_000
_FIRST_RADIUS = 16 * DISTANCE_UNITS  # the first search for paths to a site covers trips of this length


@rare
def _find_paths(game: GameState, agent: AgentState, target: int, row: int, radius: int) -> bool:
    """Compute the shortest paths to `target` that are at most `radius` long, and cache them from index `row` on.

    The search is the Bellman-Ford algorithm with a queue, run backward from the target. The result says whether it
    left out any path for being too long.
    """
    cache, plan, is_partial = agent.cache, agent.plan, False
    for site in range(game.tables.site_count):
        cache.distances[row + site] = _NO_PATH
        cache.first_edges[row + site] = 0
    cache.distances[row + target] = 0
    cache.queue[0] = target
    head, tail = 0, 1
    while head != tail:
        site = cache.queue[head]
        head = (head + 1) % SITE_SLOTS
        cache.queued[site] = False
        for index in range(plan.sites[site].first_edge, plan.sites[site].end_edge):
            origin = plan.edges[index].origin
            length = min(_NO_PATH - 1, cache.distances[row + site] + plan.edges[index].length)
            known = cache.distances[row + origin]
            if length > radius:
                is_partial = True
            elif length < known or (length == known and index < cache.first_edges[row + origin]):
                cache.distances[row + origin] = length
                cache.first_edges[row + origin] = index
                if not cache.queued[origin]:
                    cache.queued[origin] = True
                    cache.queue[tail] = origin
                    tail = (tail + 1) % SITE_SLOTS
    return is_partial


@rare
def _widen_search(game: GameState, agent: AgentState, site: int, target: int) -> int:
    """Widen the search around `target` until it reaches `site`, and return where the paths start in the path cache.

    Most trips are short, so this avoids searching the whole of a large map. If the cache is full, it is emptied first.
    """
    cache = agent.cache
    if not cache.rows[target]:
        if (cache.rows_used + 1) * game.tables.site_count > PATH_SLOTS:
            zero_row(cache.rows, game.tables.site_count)
            cache.rows_used = 0
        cache.rows[target], cache.radii[target] = 1 + cache.rows_used * game.tables.site_count, _FIRST_RADIUS
        cache.rows_used += 1
    row, is_found = cache.rows[target] - 1, False
    while cache.radii[target] and not is_found:
        is_partial = _find_paths(game, agent, target, row, cache.radii[target])
        cache.radii[target] *= 2 if is_partial else 0
        is_found = cache.distances[row + site] != _NO_PATH
    return row


@inlined
def _paths_to(game: GameState, agent: AgentState, site: int, target: int) -> int:
    """Return the index in the path cache where the paths to `target` start, computing them if necessary.

    The cache then has the path from `site`, and from every site nearer to `target`. Farther sites may be missing.
    """
    row = agent.cache.rows[target] - 1
    is_known = row >= 0 and agent.cache.distances[row + site] != _NO_PATH
    return row if is_known else _widen_search(game, agent, site, target)


@kernel
def distance(game: GameState, agent: AgentState, site: int, target: int) -> float:
    """Return the cost in cards of the shortest path from `site` to `target`, as if none of it were explored."""
    length = agent.cache.distances[_paths_to(game, agent, site, target) + site]
    return HUGE_COST if length == _NO_PATH else length / DISTANCE_UNITS


@kernel
def first_edge(game: GameState, agent: AgentState, site: int, target: int) -> Edge:
    """Return the first step of the shortest path from `site` to `target`."""
    return agent.plan.edges[agent.cache.first_edges[_paths_to(game, agent, site, target) + site]]


@rare
def unvisited_on_path(game: GameState, agent: AgentState, site: int, target: int) -> int:
    """Return the number of terrains that the party has yet to visit on the shortest path from `site` to `target`."""
    count = 0
    while site and site != target:
        site = first_edge(game, agent, site, target).to
        count += not game.places[site].visited
    return count


@inlined
def is_joined(game: GameState, site: int, other: int) -> bool:
    """Return whether `other` is a terrain on the board that a single move can reach from `site`."""
    return game.places[other].region == game.places[site].region and has_terrain(game, other)


@inlined
def _take(game: GameState, agent: AgentState, card: int, action: int, site: int, seats: int) -> int:
    """Return the choice that has the best-suited player take `action`, or PASS if it cannot be taken now."""
    if not action or not is_open(game, action, site, seats):
        return PASS
    seat = best_actor(game, agent, action, seats)
    target_kind = game.tables.actions[action].target_kind
    return (
        pick(seat, card, action)
        if target_kind == TargetKind.NOTHING or target_kind == TargetKind.FOG or has_target(game, action, seat)
        else PASS
    )


@inlined
def move_to(game: GameState, agent: AgentState, site: int, seats: int, target: int) -> int:
    """Return the choice that moves the players in `seats` from `site` to `target`, or PASS if they cannot move."""
    card = game.places[site].card
    action = agent.plan.cards[card].move
    agent.target = target
    return pick(lowest_bit(seats), card, action) if action and is_open(game, action, site, seats) else PASS


@kernel
def wait(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return the choice of the terrain's cheapest action with no effect, or PASS if none can be taken."""
    card = game.places[site].card
    return _take(game, agent, card, agent.plan.cards[card].wait, site, seats)


@kernel
def explore(game: GameState, agent: AgentState, site: int, seats: int, fog: int) -> int:
    """Return the choice that explores the unexplored site `fog` from `site`, or PASS if that is not possible."""
    agent.target = fog
    return _take(game, agent, 0, game.tables.areas[game.places[fog].fog].explore, site, seats)


@rare
def _cross(game: GameState, agent: AgentState, edge: Edge, seats: int, obstacle: int) -> int:
    """Return the cheapest available action that crosses or removes an obstacle, or PASS.

    If none is available, `agent.prerequisite` is set to the action that the plan meant to use.
    """
    card, site = game.places[obstacle].card, edge.origin
    best, lowest = 0, 2 * HUGE_COST
    for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
        if agent.plan.actions[action].opens and is_open(game, action, site, seats):
            expected_cost = estimate(game, agent, action, site, seats) - min(0.0, success_value(game, agent, action))
            expected_cost += tick_cost(game, agent, action, site)
            if expected_cost < lowest:
                best, lowest = action, expected_cost
    agent.prerequisite = 0 if best else edge.action
    return _take(game, agent, card, best, site, seats)


@rare
def _fly(game: GameState, agent: AgentState, edge: Edge, seats: int, row: int) -> int:
    """Return the flight that follows the path in a straight line for as long as its terrains are explored, or PASS."""
    agent.target = edge.to
    onward = agent.plan.edges[agent.cache.first_edges[row + edge.to]]
    while onward.passage == Passage.FLY and onward.via == edge.via and has_terrain(game, onward.to):
        agent.target = onward.to
        onward = agent.plan.edges[agent.cache.first_edges[row + onward.to]]
    for action in range(game.tables.cards[game.weather].first_action, game.tables.cards[game.weather].end_action):
        if (
            game.tables.actions[action].target_kind == TargetKind.FLIGHT
            and game.tables.actions[action].direction == edge.via
        ):
            return _take(game, agent, game.weather, action, edge.origin, seats)
    return PASS


@rare
def drift_on(game: GameState, agent: AgentState, site: int, seats: int) -> int:
    """Return the action that lets a barge drift on: exploring the next site downstream, or waiting (rule V2)."""
    downstream = game.tables.sites[site].downstream
    return (
        explore(game, agent, site, seats, downstream) if game.places[downstream].fog else wait(game, agent, site, seats)
    )


@kernel
def _frontier(game: GameState, agent: AgentState, site: int, target: int, row: int) -> int:
    """Return the terrain within one move of `site` from which the party should continue toward `target`.

    For a new target, all terrains within one move are compared. Otherwise the shortest path is followed as far as one
    move reaches. `row` is the index of the paths to the target in the path cache.
    """
    best = site
    if agent.heading != target:
        agent.heading = target
        least = agent.cache.distances[row + site] - int(DISTANCE_UNITS * agent.plan.sites[site].move_cost)
        for index in range(game.board_count):
            other = game.board[index]
            if agent.cache.distances[row + other] < least and is_joined(game, site, other):
                best, least = other, agent.cache.distances[row + other]
    while is_joined(game, site, agent.plan.edges[agent.cache.first_edges[row + best]].to):
        best = agent.plan.edges[agent.cache.first_edges[row + best]].to
    return best


@kernel
def head_for(game: GameState, agent: AgentState, site: int, seats: int, target: int) -> int:
    """Return the next action on the way from `site` to `target`, or PASS.

    If the way needs an action that may require preparation, the result is PASS and `agent.prerequisite` is set to that
    action.
    """
    agent.movers, agent.prerequisite = seats, 0
    if is_joined(game, site, target):
        return PASS if target == site else move_to(game, agent, site, seats, target)
    row = _paths_to(game, agent, site, target)
    frontier = _frontier(game, agent, site, target, row)
    if frontier != site:
        return move_to(game, agent, site, seats, frontier)
    edge = agent.plan.edges[agent.cache.first_edges[row + site]]
    if edge.passage == Passage.ACTION:
        agent.prerequisite = edge.action
        return PASS
    if edge.passage == Passage.DRIFT:
        return drift_on(game, agent, site, seats)
    beside = edge.via if edge.passage == Passage.CROSS else edge.to
    if game.places[beside].fog:
        return explore(game, agent, site, seats, beside)
    if has_obstacle(game, beside):
        return _cross(game, agent, edge, seats, beside)
    if edge.passage == Passage.FLY and has_terrain(game, beside):
        return _fly(game, agent, edge, seats, row)
    if beside != edge.to and is_joined(game, site, beside):  # A terrain has replaced the obstacle.
        return move_to(game, agent, site, seats, beside)
    return PASS
