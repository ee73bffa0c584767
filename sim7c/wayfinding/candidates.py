"""The ways through a curse that enter each stage of the search for the best one.

The first stage compares paths through the cheapest goals. The second compares lists of goals: their orders, the endings
and the errands. The third compares paths for the best few lists. The last stages try small changes to the leader.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from random import Random

from sim7c.agents.planning.itinerary import RouteTask
from sim7c.tables.ways import Way
from sim7c.wayfinding.orders import Order, reorderings, sampled_orders
from sim7c.wayfinding.proposals import Goals, Proposal, WayFinder

_MOST_ORDERS = 30
_GOAL_LISTS = 4  # paths are drawn for this many of the best lists of goals
_PATHS = 40  # the number of paths that are drawn in one stage
_ERRAND_PLACES = 3  # an errand is tried at this many of the cheapest places among the goals
_REDRAWN_LEGS, _OTHER_GOALS = 16, 12  # the most changes of each kind that are made to the leader
_TRIES_PER_CHANGE = 3  # a leg that is drawn again often comes out as before, so there are more tries than changes
_LENDERS = 3  # the latest changes to the paths of this many runners-up are tried on the leader too


def first_candidates(finder: WayFinder, *, has_other_goals: bool) -> list[Proposal]:
    """Return ways with different paths through the cheapest goals, starting with the shortest."""
    return [Proposal(finder.plain.goals, seed) for seed in range(_PATHS // 2 if has_other_goals else _PATHS)]


def goal_lists(finder: WayFinder) -> list[Goals]:
    """Return different lists of goals that lift the curses, starting with the cheapest.

    They cover each errand, each ending, the cheapest orders of the goals, and random orders.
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
    """Return ways with different paths, for the best few lists of goals in `ranking`.

    If several errands have each done better than the plain way, one of the lists has all of those errands.
    """
    lists = list(dict.fromkeys(proposal.goals for proposal in ranking))
    combined = lists[0]
    for goals in lists[1 : lists.index(finder.plain.goals)]:
        for action in finder.errands:
            if action in chain(*goals) and action not in chain(*combined):
                combined = _with_errand(finder, combined, action)[0]
    lists = list(dict.fromkeys([combined, *lists]))[:_GOAL_LISTS]
    return [Proposal(goals, seed) for seed in range(_PATHS // _GOAL_LISTS) for goals in lists]


def local_changes(
    finder: WayFinder, ranking: Mapping[Way, Proposal], losses: Sequence[int], attempt: int
) -> list[Proposal]:
    """Return new ways that differ from the leader in one leg, in an errand, or in the place of a few goals.

    Args:
        finder: Makes the ways.
        ranking: The ways that have been played, the best first, each with its proposal.
        losses: For each number of goals done, how many of the leader's games were lost at that point.
        attempt: The number of earlier calls. Each call draws other legs.
    """
    leader, *runners_up = islice(ranking.values(), 1 + _LENDERS)
    planner, known = finder.planner(leader.goals), set(ranking)

    def new_ways(proposals: Iterable[Proposal], most: int) -> Iterator[Proposal]:
        unplayed = (proposal for proposal in proposals if finder.way(proposal) not in known)
        for proposal in islice(unplayed, most):
            known.add(finder.way(proposal))
            yield proposal

    legs = _legs_to_redraw(planner.tasks(leader.goals), losses)
    lent = [other.redrawn[-1] for other in runners_up if other.redrawn and other.redrawn[-1] not in leader.redrawn]
    changes = [lent[::-1], *([leg] for leg in lent), *([(site, _PATHS * (1 + attempt) + turn)] for site, turn in legs)]
    errands = zip_longest(*(_errand_changes(finder, leader.goals, action) for action in finder.errands))
    orders = (
        _with_order(leader.goals, curse, order)
        for curse in finder.free_curses
        for order in reorderings(planner, leader.goals[curse])
    )
    return [
        *new_ways((leader._replace(redrawn=(*leader.redrawn, *change)) for change in changes), _REDRAWN_LEGS),
        *new_ways((leader._replace(goals=goals) for goals in chain(*errands, orders) if goals), _OTHER_GOALS),
        *new_ways((Proposal(leader.goals, seed) for seed in range(0 if attempt else _PATHS)), _PATHS),
    ]


def _legs_to_redraw(tasks: Sequence[RouteTask], losses: Sequence[int]) -> list[tuple[int, int]]:
    """Return some legs, each as its last site and the number of times that it has come up before.

    A leg comes up more often if many games are lost in it, or in the leg after it.
    """
    goals, weights, site = list(dict.fromkeys(task.goal for task in tasks)), Counter[int](), 0
    for task in tasks:
        done, site = goals.index(task.goal), task.site or site
        weights[site] += 1 + sum(losses[done : done + 1]) + sum(losses[done : done + 2])
    turns = sorted(((turn + 0.5) / weights[site], site, turn) for site in weights if site for turn in range(_PATHS))
    return [(site, turn) for _, site, turn in turns[: _TRIES_PER_CHANGE * _REDRAWN_LEGS]]


def _errand_changes(finder: WayFinder, goals: Goals, errand: int) -> list[Goals]:
    """Return the goals without an errand, and with that errand at each of its cheapest places."""
    without = tuple(tuple(goal for goal in route if goal != errand) for route in goals)
    return [other for other in (without, *_with_errand(finder, without, errand)) if other != goals]


def _with_errand(finder: WayFinder, goals: Goals, errand: int) -> list[Goals]:
    """Return the goals with an errand added at each of its cheapest places, the cheapest first."""
    options = [
        _with_order(goals, curse, (*route[:place], errand, *route[place:]))
        for curse, route in enumerate(goals)
        for place in range(len(route))
    ]
    return sorted(options, key=finder.shortest_cost)[:_ERRAND_PLACES]


def _with_order(goals: Goals, curse: int, order: Order) -> Goals:
    return (*goals[:curse], order, *goals[curse + 1 :])
