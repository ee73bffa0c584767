"""Proposing a path to one target: the branch to take, and the side trips to make from it."""

from collections.abc import Callable

from sim7c.agents.plan import DISTANCE_UNITS, GATED_COST
from sim7c.agents.planning.itinerary import Walk
from sim7c.agents.planning.roads import Roads

_MOST_SIDE_TRIPS = 3
_LONGEST_SIDE_TRIP = 60.0  # the most cards that the path of a side trip may cost


def stops_toward(roads: Roads, walk: Walk, target: int, prize: Callable[[int], float]) -> list[int]:
    """Return the map sites to pass on the way to `target` that collect the most rewards for the cards spent.

    Args:
        roads: The map.
        walk: Where the party stands, and what it has explored. It is not changed.
        target: The site to reach.
        prize: Gives the cards that a first visit to a site is thought to be worth.
    """
    if not target or roads.distance(walk.site, target) >= GATED_COST:
        return []

    def unclaimed(site: int) -> float:
        return 0.0 if site in trial.seen else prize(site)

    trial, joined = walk.fork(), [site for site, region in walk.seen.items() if region == walk.seen[walk.site]]
    branch = _best_branch(roads, joined, target, unclaimed) if target not in joined else target
    trial.go(roads, branch)
    trial.go(roads, target)
    # Record how far along the path each site lies, so that the side trips can be put in travel order.
    places = dict.fromkeys(joined, -1.0) | {step.to: float(index) for index, step in enumerate(trial.steps)}
    stops = {branch: places[branch]} if branch != target and branch in places else {}
    for _ in range(_MOST_SIDE_TRIPS):
        paths = roads.paths_from(places, _LONGEST_SIDE_TRIP)
        gains, origins = _gains(roads, paths, unclaimed, outward=True), dict[int, int]()
        for site, (_, edge) in paths.items():
            origins[site] = origins[roads.edges[edge].origin] if edge else site
        returns = {site: gains[site] - roads.moves[site] for site in paths if site not in places}
        best = max(returns, key=returns.__getitem__, default=0)
        if not best or returns[best] <= 0:
            break
        if roads.distance(best, target) < GATED_COST:
            stops[best] = places[origins[best]] + 0.5
        while best not in places:
            places[best], trial.seen[best] = places[origins[best]] + 0.5, 0
            best = roads.edges[paths[best][1]].origin
    return sorted(stops, key=stops.__getitem__)


def _best_branch(roads: Roads, joined: list[int], target: int, prize: Callable[[int], float]) -> int:
    """Return the map site to route through so that the trip to `target` has the most reward net of its cost.

    The trip starts from any of the `joined` sites, which one move can reach, and may not double back.
    """
    outward, onward = roads.paths_from(joined), roads.paths_to(target, 0)
    before, after = _gains(roads, outward, prize, outward=True), _gains(roads, onward, prize, outward=False)
    through = {
        site: round(before[site] + after[site] - prize(site), 6)
        for site, (_, edge) in outward.items()
        if edge and site in onward and roads.edges[edge].origin != roads.edges[onward[site][1]].to
    }
    return max(through, key=lambda site: (through[site], site == target), default=target)


def _gains(
    roads: Roads, paths: dict[int, tuple[int, int]], prize: Callable[[int], float], *, outward: bool
) -> dict[int, float]:
    """Return for each map site the value of the rewards along its shortest path, less that path's cost.

    `outward` says that the paths lead away from their root, as those of `Roads.paths_from` do.
    """
    gains: dict[int, float] = {}
    for site, (_, index) in paths.items():
        edge = roads.edges[index]
        rest = gains[edge.origin if outward else edge.to] - edge.length / DISTANCE_UNITS if index else 0.0
        gains[site] = rest + prize(site)
    return gains
