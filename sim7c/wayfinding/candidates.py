"""The candidate ways through a curse that are played in each round of the search for the best one.

The first round compares paths through the cheapest goals. The second compares lists of goals: their orders, the endings
and the errands. The third compares paths for the best few lists. The last rounds try small changes to the best ways
so far.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from random import Random

from sim7c.agents.planning.itinerary import RouteTask
from sim7c.tables.ways import Way
from sim7c.wayfinding.orders import Order, is_feasible, reorderings, sampled_orders
from sim7c.wayfinding.proposals import Goals, Proposal, WayFinder

_MOST_ORDERS = 30
_GOAL_LISTS = 4  # random paths are generated for this many of the best lists of goals
# The number of paths generated before the lists of goals are compared, and the number then generated for each list.
_FIRST_PATHS, _PATHS_PER_LIST = 20, 10
# The total number of random paths that the search generates for the best list of goals, on a small map and on a large
# one. A map is small if it has at most _SMALL_MAP sites.
_PATHS, _PATHS_ON_A_LARGE_MAP, _SMALL_MAP = 40, 80, 60
# When an optional action is added to the party's list of goals, it is tried at this many positions, those that add the
# least travel.
_ERRAND_PLACES = 3
# The most variations of one way through the map that replace part of its path, and the most that change its goals.
_REDRAWN_LEGS, _OTHER_GOALS = 6, 12
_SEEDS_FOR_OTHER_GOALS = 3  # on a small map, changed goals are tried with the paths of this many random seeds
# To vary a party's path, one stretch of it is generated anew at random. That often gives the same stretch again, so
# this many attempts are made for each variation that is wanted.
_TRIES_PER_CHANGE = 3


def first_candidates(finder: WayFinder, *, has_other_goals: bool) -> list[Proposal]:
    """Propose ways through the map that reach the cheapest goals by different paths, starting with the shortest."""
    return [Proposal(finder.plain.goals, seed) for seed in range(_FIRST_PATHS if has_other_goals else _paths(finder))]


def goal_lists(finder: WayFinder) -> list[Goals]:
    """Return different lists of goals that lift the curses, starting with the cheapest.

    They cover each optional action that may help, each ending, the cheapest orders of the goals, and random orders.
    """
    plain, random = finder.plain.goals, Random(0)
    lists = [plain, *(_with_errand(finder, plain, action)[0] for action in finder.errands)]
    for curse in finder.free_curses:
        orders = sampled_orders(finder.planner(plain), curse)
        endings = {order[-1]: order for order in reversed(orders)}.values()
        others = random.sample(sorted(orders), len(orders))
        chosen = dict.fromkeys([*endings, *orders[: _MOST_ORDERS // 2], *others])
        lists += [_with_order(plain, curse, order) for order in chosen][: _MOST_ORDERS // len(finder.free_curses)]
    return list(dict.fromkeys(lists))


def path_candidates(finder: WayFinder, ranking: Iterable[Proposal]) -> list[Proposal]:
    """Propose ways through the map that take different paths, for the best few lists of goals in `ranking`.

    One of those lists combines the optional actions of all the lists that rank above the cheapest list.
    """
    lists = list(dict.fromkeys(proposal.goals for proposal in ranking))
    combined = lists[0]
    for goals in lists[1 : lists.index(finder.plain.goals)]:
        for action in finder.errands:
            if action in chain(*goals) and action not in chain(*combined):
                combined = _with_errand(finder, combined, action)[0]
    lists = list(dict.fromkeys([combined, *lists]))[:_GOAL_LISTS]
    return [Proposal(goals, seed) for seed in range(_PATHS_PER_LIST) for goals in lists]


def local_changes(
    finder: WayFinder, leaders: Sequence[Proposal], ranking: Mapping[Way, Proposal], losses: Sequence[int]
) -> list[Proposal]:
    """Return new ways through the map that differ from a best one in part of the path, an errand or the goals' order.

    Stretches of path are changed in all the `leaders`, since luck often decides which of them is ahead. They are not
    changed on a large map. Only a few of its many possible changes could be tried, so the gain would depend on luck,
    and two searches on nearly the same content would end far apart. More whole paths are generated there instead.

    Args:
        finder: Makes the ways.
        leaders: The best ways so far, the best first.
        ranking: All the ways that have been played, the best first, each with the proposal that gave it.
        losses: For each number of goals done, how many of the leaders' games were lost at that point.
    """
    known, best = set(ranking), leaders[0]

    def new_ways(proposals: Iterable[Proposal], most: int) -> Iterator[Proposal]:
        unplayed = (proposal for proposal in proposals if finder.way(proposal) not in known)
        for proposal in islice(unplayed, most):
            known.add(finder.way(proposal))
            yield proposal

    def redrawn(leader: Proposal) -> Iterator[Proposal]:
        legs = _legs_to_redraw(finder.planner(leader.goals).tasks(leader.goals), losses)
        return (leader._replace(redrawn=(*leader.redrawn, (site, _PATHS + turn))) for site, turn in legs)

    def with_other_goals(proposal: Proposal) -> Iterator[Proposal]:
        return new_ways((proposal._replace(goals=goals) for goals in other_goals), _OTHER_GOALS)

    def new_paths() -> Iterator[Proposal]:
        return new_ways((Proposal(best.goals, seed) for seed in range(_paths(finder))), _paths(finder))

    errands = zip_longest(*(_errand_changes(finder, best.goals, action) for action in finder.errands))
    orders = (
        _with_order(best.goals, curse, order)
        for curse in finder.free_curses
        for order in reorderings(finder.planner(best.goals), best.goals[curse])
    )
    other_goals = list(filter(None, chain(*errands, orders)))
    if not has_small_map(finder):
        return [*with_other_goals(best), *new_paths()]
    # A list of goals that does badly on one path may do well on another, so try each on the best few kinds of path.
    seeds = list(dict.fromkeys(proposal.seed for proposal in ranking.values()))[1:_SEEDS_FOR_OTHER_GOALS]
    return [
        *(proposal for leader in leaders for proposal in new_ways(redrawn(leader), _REDRAWN_LEGS)),
        *chain(*map(with_other_goals, [best, *(Proposal(best.goals, seed) for seed in seeds)])),
        *new_paths(),
    ]


def has_small_map(finder: WayFinder) -> bool:
    """Return whether the map is so small that most of the changes to a path can be tried."""
    return len(finder.prizes) <= _SMALL_MAP


def _paths(finder: WayFinder) -> int:
    return _PATHS if has_small_map(finder) else _PATHS_ON_A_LARGE_MAP


def _legs_to_redraw(tasks: Sequence[RouteTask], losses: Sequence[int]) -> list[tuple[int, int]]:
    """Return the stretches of a party's path to generate anew at random, favouring those where games are lost.

    A stretch is listed more often if many games are lost in it, or in the stretch after it. Each entry is a pair: the
    map site where the stretch ends, and how many times the stretch has been listed before.
    """
    goals, weights, site = list(dict.fromkeys(task.goal for task in tasks)), Counter[int](), 0
    for task in tasks:
        done, site = goals.index(task.goal), task.site or site
        weights[site] += 1 + sum(losses[done : done + 1]) + sum(losses[done : done + 2])
    turns = sorted(((turn + 0.5) / weights[site], site, turn) for site in weights if site for turn in range(_PATHS))
    return [(site, turn) for _, site, turn in turns[: _TRIES_PER_CHANGE * _REDRAWN_LEGS]]


def _errand_changes(finder: WayFinder, goals: Goals, errand: int) -> list[Goals]:
    """Return lists of goals that lack the optional action `errand`, or have it at one of its cheapest positions."""
    without = tuple(tuple(goal for goal in route if goal != errand) for route in goals)
    return [other for other in (without, *_with_errand(finder, without, errand)) if other != goals]


def _with_errand(finder: WayFinder, goals: Goals, errand: int) -> list[Goals]:
    """Return lists of goals with the optional action `errand` added at its cheapest positions, cheapest first."""
    options = {
        _with_order(goals, curse, order): order
        for curse, route in enumerate(goals)
        for order in ((*route[:place], errand, *route[place:]) for place in range(len(route)))
    }
    feasible = [option for option, order in options.items() if is_feasible(finder.planner(option), order)]
    return sorted(feasible or options, key=finder.shortest_cost)[:_ERRAND_PLACES]


def _with_order(goals: Goals, curse: int, order: Order) -> Goals:
    return (*goals[:curse], order, *goals[curse + 1 :])
