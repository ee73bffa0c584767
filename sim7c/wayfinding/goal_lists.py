"""The lists of goals that the search for the best way through a curse compares: orders, endings and errands.

An errand is an optional action that is added to the goals because it may help, such as opening a shortcut.
"""

from random import Random

from sim7c.wayfinding.orders import Order, is_feasible, sampled_orders
from sim7c.wayfinding.proposals import Goals, WayFinder

_MOST_ORDERS = 30


def goal_lists(finder: WayFinder) -> list[Goals]:
    """Return different lists of goals that lift the curses, starting with the cheapest.

    They cover each optional action that may help, each ending, the cheapest orders of the goals, and random orders.
    """
    plain, random = finder.plain_goals, Random(0)
    lists = [plain, *(_with_errand(finder, plain, action) for action in finder.errands)]
    for curse in finder.free_curses:
        orders, most = sampled_orders(finder.planner(plain), curse), _MOST_ORDERS // len(finder.free_curses)
        endings = {order[-1]: order for order in reversed(orders)}.values()
        others = random.sample(sorted(orders), len(orders))
        chosen = dict.fromkeys([*endings, *orders[: most // 2], *others])
        lists += [_with_order(plain, curse, order) for order in chosen][:most]
    return list(dict.fromkeys(lists))


def _with_errand(finder: WayFinder, goals: Goals, errand: int) -> Goals:
    """Return a list of goals with the optional action `errand` added where it costs the least."""
    options = {
        _with_order(goals, curse, order): order
        for curse, route in enumerate(goals)
        for order in ((*route[:place], errand, *route[place:]) for place in range(len(route)))
    }
    feasible = [option for option, order in options.items() if is_feasible(finder.planner(option), order)]
    return min(feasible or options, key=finder.shortest_cost)


def _with_order(goals: Goals, curse: int, order: Order) -> Goals:
    return (*goals[:curse], order, *goals[curse + 1 :])
