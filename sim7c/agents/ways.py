"""Getting from here to there: shortest ways over the map, and the next action along one."""

from sim7c.agents.helpers import best_actor, estimate
from sim7c.agents.plan import FAR, NO_WAY, PACES, WAY_SLOTS, AgentState, Edge, Passage
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import has_target, is_open
from sim7c.kernel.board import has_obstacle, has_terrain
from sim7c.kernel.choices import PASS, pick
from sim7c.kernel.state import Game
from sim7c.tables.codes import TargetKind
from sim7c.tables.layout import SITE_SLOTS


@rare
def _chart(game: Game, agent: AgentState, target: int, row: int) -> None:
    """Fill a row of the atlas, relaxing edges backward from the target."""
    atlas, plan = agent.atlas, agent.plan
    for site in range(game.tables.site_count):
        atlas.paces[row + site] = NO_WAY
        atlas.edges[row + site] = 0
    atlas.paces[row + target] = 0
    atlas.queue[0] = target
    head, tail = 0, 1
    while head != tail:
        site = atlas.queue[head]
        head = (head + 1) % SITE_SLOTS
        atlas.queued[site] = False
        for index in range(plan.locales[site].first_edge, plan.locales[site].end_edge):
            origin = plan.edges[index].origin
            paces = min(NO_WAY - 1, atlas.paces[row + site] + plan.edges[index].paces)
            if paces < atlas.paces[row + origin]:
                atlas.paces[row + origin] = paces
                atlas.edges[row + origin] = index
                if not atlas.queued[origin]:
                    atlas.queued[origin] = True
                    atlas.queue[tail] = origin
                    tail = (tail + 1) % SITE_SLOTS


@rare
def _find_row(game: Game, agent: AgentState, target: int) -> int:
    """On a large map, targets share rows."""
    slot = target % (WAY_SLOTS // game.tables.site_count)
    row = slot * game.tables.site_count
    agent.atlas.rows[agent.atlas.targets[slot]] = 0
    agent.atlas.targets[slot] = target
    agent.atlas.rows[target] = row + 1
    _chart(game, agent, target, row)
    return row


@inlined
def ways_to(game: Game, agent: AgentState, target: int) -> int:
    """Where the atlas holds the ways to this site."""
    row = agent.atlas.rows[target]
    return row - 1 if row else _find_row(game, agent, target)


@kernel
def distance(game: Game, agent: AgentState, site: int, target: int) -> float:
    """In cards, as if all were still under fog."""
    paces = agent.atlas.paces[ways_to(game, agent, target) + site]
    return FAR if paces == NO_WAY else paces / PACES


@inlined
def is_joined(game: Game, site: int, other: int) -> bool:
    return game.places[other].region == game.places[site].region and has_terrain(game, other)


@inlined
def _take(game: Game, agent: AgentState, card: int, action: int, site: int, seats: int) -> int:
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
def move_to(game: Game, agent: AgentState, site: int, seats: int, target: int) -> int:
    card = game.places[site].card
    action = agent.plan.appraisals[card].move
    agent.target = target
    return pick(lowest_bit(seats), card, action) if action and is_open(game, action, site, seats) else PASS


@kernel
def wait(game: Game, agent: AgentState, site: int, seats: int) -> int:
    card = game.places[site].card
    return _take(game, agent, card, agent.plan.appraisals[card].wait, site, seats)


@kernel
def explore(game: Game, agent: AgentState, site: int, seats: int, fog: int) -> int:
    agent.target = fog
    return _take(game, agent, 0, game.tables.areas[game.places[fog].fog].explore, site, seats)


@rare
def _cross(game: Game, agent: AgentState, site: int, seats: int, obstacle: int) -> int:
    """The cheapest of an obstacle's actions that gets the party across or clears the way."""
    card = game.places[obstacle].card
    best, lowest = 0, 2 * FAR
    for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
        if agent.plan.prospects[action].opens and is_open(game, action, site, seats):
            outlay = estimate(game, agent, action, site, seats) - min(0.0, agent.plan.prospects[action].worth)
            if outlay < lowest:
                best, lowest = action, outlay
    return _take(game, agent, card, best, site, seats)


@rare
def _fly(game: Game, agent: AgentState, edge: Edge, seats: int, row: int) -> int:
    """As far as the way runs straight over terrains that are laid."""
    agent.target = edge.to
    onward = agent.plan.edges[agent.atlas.edges[row + edge.to]]
    while onward.passage == Passage.FLY and onward.via == edge.via and has_terrain(game, onward.to):
        agent.target = onward.to
        onward = agent.plan.edges[agent.atlas.edges[row + onward.to]]
    for action in range(game.tables.cards[game.weather].first_action, game.tables.cards[game.weather].end_action):
        if (
            game.tables.actions[action].target_kind == TargetKind.FLIGHT
            and game.tables.actions[action].direction == edge.via
        ):
            return _take(game, agent, game.weather, action, edge.origin, seats)
    return PASS


@rare
def drift_on(game: Game, agent: AgentState, site: int, seats: int) -> int:
    """V2: lift the fog downstream, or wait."""
    downstream = game.tables.sites[site].downstream
    return (
        explore(game, agent, site, seats, downstream) if game.places[downstream].fog else wait(game, agent, site, seats)
    )


@kernel
def _frontier(game: Game, agent: AgentState, site: int, target: int, row: int) -> int:
    """The terrain, of those joined to this one, from which to go on. A new heading is worth a look at them all."""
    best = site
    if agent.heading != target:
        agent.heading = target
        least = agent.atlas.paces[row + site] - int(PACES * agent.plan.locales[site].move_cost)
        for index in range(game.board_count):
            other = game.board[index]
            if agent.atlas.paces[row + other] < least and is_joined(game, site, other):
                best, least = other, agent.atlas.paces[row + other]
    while is_joined(game, site, agent.plan.edges[agent.atlas.edges[row + best]].to):
        best = agent.plan.edges[agent.atlas.edges[row + best]].to
    return best


@kernel
def head_for(game: Game, agent: AgentState, site: int, seats: int, target: int) -> int:
    """The next action on the way to another site, or PASS. One that may need preparing is left in `agent.portal`."""
    agent.movers = seats
    if is_joined(game, site, target):
        return PASS if target == site else move_to(game, agent, site, seats, target)
    row = ways_to(game, agent, target)
    frontier = _frontier(game, agent, site, target, row)
    if frontier != site:
        return move_to(game, agent, site, seats, frontier)
    edge = agent.plan.edges[agent.atlas.edges[row + site]]
    if edge.passage == Passage.ACTION:
        agent.portal = edge.via
        return PASS
    if edge.passage == Passage.DRIFT:
        return drift_on(game, agent, site, seats)
    beside = edge.via if edge.passage == Passage.CROSS else edge.to
    if game.places[beside].fog:
        return explore(game, agent, site, seats, beside)
    if has_obstacle(game, beside):
        return _cross(game, agent, site, seats, beside)
    if edge.passage == Passage.FLY and has_terrain(game, beside):
        return _fly(game, agent, edge, seats, row)
    if beside != edge.to and is_joined(game, site, beside):  # a terrain has replaced the obstacle
        return move_to(game, agent, site, seats, beside)
    return PASS
