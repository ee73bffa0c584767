"""The map as a weighted graph, and the shortest paths over it.

Each edge has the expected cost, in cards, of taking that step for the first time, which includes exploring the fog.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache, partial

from sim7c.agents.plan import DISTANCE_UNITS, EDGE_SLOTS, GATED_COST, HUGE_COST, Edge, Passage, SiteValue
from sim7c.agents.planning.values import Values
from sim7c.lru import keyed_cache
from sim7c.tables.codes import Kind, TargetKind, Verb
from sim7c.tables.layout import CardRecord

# The assumed cost, in cards, of flying to the next terrain.
_FLIGHT_COST = 2.5
# The cap on the cost, in cards, of one step on the map.
_MAX_STEP_COST = 60.0
# The cost, in cards, that a first-time player assumes for every step on the map.
_FIRST_TIME_STEP_COST = 4.0

# Most trips are short, so a search for paths first covers only the sites nearest to its destination, and is widened if
# need be. Each pair gives the number of sites that a search covers (-1 for all), and how many such searches are cached.
_SEARCH_SIZES = (32, 4096), (128, 2048), (512, 1024), (-1, 256)

Paths = dict[int, tuple[int, int]]
"""For each site that a search has reached, its distance in DISTANCE_UNITS and the index of the edge that reaches it."""

# Cached path searches, keyed by the map's edges, which most edits to a scenario leave unchanged.
_searches = keyed_cache(4)


class Roads:
    """The map as a graph whose edges are weighted by their expected cost in cards.

    No edge leads into one of the `avoided` sites.

    Attributes:
        edges: All steps between sites, sorted by destination.
        fog: For each site, the cost of exploring a neighbouring site from it.
        moves: For each site, the cost of its cheapest move action.
        arrivals: For each site, the cost of what happens to a party that arrives there.
    """

    def __init__(self, values: Values, avoided: Collection[int] = ()) -> None:
        self.values, self._tables = values, values.tables
        sites = range(len(self._tables.sites))
        self.cards = [self._tables.cards[self._tables.numbers[site.number].first_card] for site in self._tables.sites]
        self.fog = [self._fog_cost(card) for card in self.cards]
        self.move_actions = [cheapest_move(values, card) for card in self.cards]
        self.moves = [values.expected_cost(move) if move else _MAX_STEP_COST for move in self.move_actions]
        self.arrivals = [self._arrival_cost(site) for site in sites]
        edges = [edge for site in sites[1:] for edge in self._edges_from(site) if edge.to not in avoided]
        self.edges = [Edge(), *sorted(edges[: EDGE_SLOTS - 1], key=lambda edge: edge.to)]
        self._into: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        self._out_of: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for index, edge in enumerate(self.edges[1:], 1):
            self._into[edge.to].append((edge.origin, edge.length, index))
            self._out_of[edge.origin].append((edge.to, edge.length, index))
        self._paths_to = _searches(
            tuple((edge.origin, edge.to, edge.length) for edge in self.edges),
            lambda: [lru_cache(kept)(partial(_shortest, self._into, HUGE_COST, most)) for most, kept in _SEARCH_SIZES],
        )

    def paths_to(self, target: int, site: int) -> Paths:
        """Return the shortest paths to `target` from `site`, and from at least every site nearer to `target`."""
        for search in self._paths_to:
            if site in (paths := search(target)):
                break
        return paths

    def _fog_cost(self, card: CardRecord) -> float:
        """Return the cost in cards of exploring from the terrain `card`, including the mean harm of the event."""
        area = self._tables.areas[card.area]
        return self.values.expected_cost(area.explore) - min(self.values.number(area.number).total, 0.0)

    def _arrival_cost(self, site: int) -> float:
        """Return the cost, in cards, of the mandatory actions and reveal effects that a party meets at `site`."""
        values, actions = self.values, self.values.supply.actions_at.get(site, ())
        forced = [values.net(action).total for action in actions if self._tables.actions[action].mandatory]
        return max(0.0, -max(forced, default=0.0) - values.effects(self.cards[site].on_reveal).total)

    def _edge(self, origin: int, to: int, cost: float, passage: Passage, via: int = 0, action: int = 0) -> Edge:
        is_known = self.values.agent.knowledge != "first-time"
        cost = min(cost + self.arrivals[to], _MAX_STEP_COST) if is_known else _FIRST_TIME_STEP_COST
        cost += GATED_COST * self._is_gated(action)
        return Edge(
            origin=origin, to=to, length=1 + round(DISTANCE_UNITS * cost), passage=passage, via=via, action=action
        )

    def _is_gated(self, action: int) -> bool:
        """Return whether an action has a prerequisite or works only once, and no goal of the curse needs it."""
        printed = self._tables.actions[action]
        doubtful = printed.first_condition < printed.end_condition or (printed.once and not self.values.opens(action))
        return doubtful and action not in self.values.wanted

    def passing_cost(self, action: int) -> float:
        """Return the expected cost in cards of an action, plus any harm that its success does."""
        return self.values.expected_cost(action) - min(0.0, self.values.success(action).total)

    def _edges_from(self, origin: int) -> Iterator[Edge]:
        tables, site, card, fog = self._tables, self._tables.sites[origin], self.cards[origin], self.fog[origin]
        if site.obstacle:
            return
        if site.downstream:
            wait = self.values.expected_cost(cheapest_wait(self.values, card))
            yield self._edge(origin, site.downstream, fog + wait, Passage.DRIFT)
        for direction, other in enumerate(site.arrows):
            if tables.sites[other].obstacle:
                actions = filter(self.values.opens, range(self.cards[other].first_action, self.cards[other].end_action))
                best = min(actions, key=lambda action: (self._is_gated(action), self.passing_cost(action)), default=0)
                for far in tables.sites[other].arrows:
                    if far and far != origin and best:
                        yield self._edge(origin, far, fog + self.passing_cost(best), Passage.CROSS, other, best)
            elif other and site.wind:
                yield self._edge(origin, other, fog + _FLIGHT_COST, Passage.FLY, direction)
            elif site.joins[direction] and self.move_actions[origin]:
                yield self._edge(origin, other, fog + self.moves[origin], Passage.WALK)
        for action in range(card.first_action, card.end_action):
            if to := self.destination(origin, action, certain=action not in self.values.wanted):
                yield self._edge(origin, to, self.passing_cost(action), Passage.ACTION, action=action)

    def destination(self, site: int, action: int, *, certain: bool = False) -> int:
        """Return the site to which a success of `action` at `site` can take the party, or 0.

        With `certain`, only a move that happens on every success counts.
        """
        numbers = self._tables.numbers
        for op, times, _ in self.values.reader.expected_ops(self._tables.actions[action].success):
            if op.verb in (Verb.GO, Verb.LAND) and (times >= 1 or not certain):
                return numbers[
                    op.subject if op.verb == Verb.GO else numbers[self._tables.sites[site].number].ground
                ].site
        return 0

    def distance(self, site: int, target: int) -> float:
        """Return the cost in cards of the shortest path from `site` to `target`, as if none of it were explored."""
        found = self.paths_to(target, site).get(site)
        return found[0] / DISTANCE_UNITS if found else HUGE_COST

    def paths_from(self, sites: Collection[int], max_distance: float = HUGE_COST) -> Paths:
        """Return the shortest paths from the nearest of `sites` to every site within `max_distance` cards.

        Each site has its distance in DISTANCE_UNITS, and the index of the edge that enters it. The nearest come first.
        """
        return _shortest(self._out_of, max_distance * DISTANCE_UNITS, -1, *sites)

    def site_values(self, prizes: list[float]) -> list[SiteValue]:
        """Return the plan's record for each site, given the value of each site's optional actions in `prizes`."""
        spans = [[index for *_, index in self._into.get(site, ())] or [0, -1] for site in range(len(self.moves))]
        return [
            SiteValue(move_cost=cost, prize=prize, first_edge=span[0], end_edge=span[-1] + 1)
            for cost, prize, span in zip(self.moves, prizes, spans, strict=True)
        ]


def _shortest(
    edges: dict[int, list[tuple[int, int, int]]], max_distance: float, most_sites: int, *sources: int
) -> Paths:
    """Run Dijkstra's algorithm from `sources`, as far as `max_distance` or until it has reached `most_sites` sites.

    Of equally short paths, the one that ends with the lowest edge index is taken.
    """
    found: Paths = {}
    waiting = sorted((0, 0, site) for site in sources)
    while waiting and len(found) != most_sites:
        length, edge, site = heapq.heappop(waiting)
        if site not in found and length <= max_distance:
            found[site] = length, edge
            for other, step, index in edges.get(site, ()):
                if other not in found:
                    heapq.heappush(waiting, (length + step, index, other))
    return found


def cheapest_move(values: Values, card: CardRecord) -> int:
    """Return a terrain card's cheapest move action, or 0 if it has none."""
    actions = range(card.first_action, card.end_action)
    moves = [action for action in actions if values.tables.actions[action].target_kind == TargetKind.CHAIN]
    return min(moves, key=values.expected_cost, default=0)


def cheapest_wait(values: Values, card: CardRecord) -> int:
    """Return a terrain card's cheapest action that has no effect, or 0 if it has none."""
    actions = range(card.first_action, card.end_action if card.kind == Kind.TERRAIN else 0)
    return min(
        (action for action in actions if not values.tables.actions[action].success), key=values.expected_cost, default=0
    )
