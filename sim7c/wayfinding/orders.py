"""Proposing orders for the actions that lift a curse (its goals), and optional actions that may help."""

from collections.abc import Iterator
from random import Random

from sim7c.agents.plan import GATED_COST
from sim7c.agents.planning.routes import RoutePlanner, RouteProgress
from sim7c.agents.planning.supply import lifting, spent_by
from sim7c.tables.codes import Test

Order = tuple[int, ...]
"""The indices of one curse's goal actions, in order."""

_SAMPLED_GOALS = 1500  # random orders of goals are generated until they hold about this many goals in all
_MOST_SAMPLES = 160
_MOST_GOALS = 64  # the most goals in one randomly generated order


def sampled_orders(planner: RoutePlanner, curse: int) -> list[Order]:
    """Return different orders of goals that lift a curse, starting with the one whose shortest path is the cheapest.

    Orders that have the same goals and explore the map in the same sequence count as one.
    """
    endings = planner.supply.providers.get(lifting(curse), [])
    found: dict[object, RouteProgress] = {}
    goals_drawn = 0
    for sample in range(_MOST_SAMPLES if endings else 0):
        # Each order of goals has its own seed, so an edit that changes one leaves the others alone.
        random = Random(sample)
        progress = _random_order(planner, endings[sample % len(endings)], random, greed=random.choice((0, 0, 1, 3)))
        goals_drawn += len(progress.tasks) if progress else _MOST_GOALS
        if progress:
            key = frozenset(task.action for task in progress.tasks), tuple(progress.walk.seen)
            found[key] = min(found.get(key, progress), progress, key=lambda route: route.walk.cost)
        if goals_drawn > _SAMPLED_GOALS:
            break
    return list(dict.fromkeys(progress.goals for progress in sorted(found.values(), key=lambda route: route.walk.cost)))


def _random_order(planner: RoutePlanner, ending: int, random: Random, *, greed: int) -> RouteProgress | None:
    """Pick actions at random until one lifts the curse. The higher the `greed`, the likelier are the nearest.

    An action on a terrain that has been visited is taken at once, as a party would on its way past.
    """
    progress = planner.start
    for _ in range(_MOST_GOALS):
        steps = sorted(set(planner.next_actions(progress, ending, lifts=True)))
        steps = [step for step in steps if planner.distance_to(progress, step[0]) < GATED_COST] or steps
        if not steps:
            break
        at_hand = [step for step in steps if planner.site_of(progress, step[0]) in (0, *progress.walk.seen)]
        steps = at_hand if at_hand and random.random() < 0.8 else steps
        weights = [(1 + planner.distance_to(progress, action)) ** -greed for action, _ in steps]
        ((action, times),) = random.choices(steps, weights)
        progress = planner.after(progress, action, max(1, times), 0)
        if not times:
            return progress
    return None


def is_feasible(planner: RoutePlanner, order: Order) -> bool:
    """Return whether goals can be done in this order, which they cannot if one of them needs what a later one gives."""
    return order == tuple(task.action for task in planner.tasks((order,)) if task.action in order)


def errands(planner: RoutePlanner) -> Iterator[int]:
    """Yield the actions that no goal needs, that may help, and that an agent would not find by itself in play.

    These are shortcuts that must first be opened, actions that turn back a counter, and rewarding actions that require
    a card.
    """
    values, tables = planner.values, planner.values.tables
    open_passages = {edge.action for edge in planner.roads.edges if edge.length < GATED_COST}
    tested = {(Test.COUNTER, test.subject) for test in tables.conditions if test.test == Test.COUNTER and test.low > 0}
    for action in values.reader.card_of_action:
        printed, ops = tables.actions[action], values.reader.expected_ops(tables.actions[action].success)
        if action in values.wanted or printed.mandatory or not planner.is_dependable(action):
            continue
        shortcut = action in planner.passages and action not in open_passages and not values.opens(action)
        turns_back = any(spent_by(op) in tested - values.needs.keys() for op, *_ in ops)
        guarded_prize = any(asset and asset[0] == Test.HOLDING_NUMBER for asset in values.supply.required(action))
        if shortcut or turns_back or (guarded_prize and values.success(action).total > 0):
            yield action
