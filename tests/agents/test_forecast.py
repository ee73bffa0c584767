"""The forecast's dynamic programming, against a plain recursion over every use of a card."""

from functools import cache

import numpy as np
import pytest

from sim7c.agents.plan import CRAFTED_LATER, IN_HAND
from sim7c.agents.planning.forecast import FORECAST_ENTRY

STEPS, USES, CRAFT_BONUS = 6, (3, 1), 0.5  # The first card is a tool that must be crafted, and the second is used once.
STARTS = np.cumsum([0, *(uses + 1 - IN_HAND for uses in USES)])


def random_journey(seed):
    """For each step: two opportunities as (chances, savings by action and card), and the cost of crafting there."""
    random = np.random.default_rng(seed)
    chances = [np.ones(1), np.array([0.25, 0.5])] * STEPS
    opportunities = [(own, random.integers(0, 4, (len(own), len(USES))).astype(float)) for own in chances]
    return opportunities, random.integers(0, 4, STEPS).astype(float)


def forecast(opportunities, craft_costs, by_holding=0.0, kept=1.0, rent=0.0):
    chances, saved = zip(*opportunities, strict=True)
    table = np.zeros((STEPS + 1, STARTS[-1]))
    cards = STARTS, STARTS[1:] - 1, np.array([True, False]), np.full(STARTS[-1], kept), np.full(STARTS[-1], rent)
    costs = np.column_stack([craft_costs, np.full(STEPS, np.inf)])
    steps = np.ones(STEPS, bool), np.full((STEPS, len(USES)), by_holding), costs, 2 * np.arange(STEPS + 1)
    actions = np.cumsum([0, *map(len, chances)]), np.concatenate(chances), np.concatenate(saved)
    FORECAST_ENTRY.load()(table, *cards, *steps, *actions, CRAFT_BONUS)
    return lambda step, card, column: table[step, STARTS[card] + column - IN_HAND]


@pytest.mark.parametrize(("kept", "rent"), [(1.0, 0.0), (0.8, 0.3)])
@pytest.mark.parametrize("seed", range(3))
def test_a_card_is_worth_what_its_best_uses_save(seed, kept, rent):
    opportunities, craft_costs = random_journey(seed)

    def after_a_move(value):
        return max(0, kept * value - rent)

    @cache
    def best(step, card, uses, left=2):
        """The most that a card can be expected to save, with `left` opportunities of this step still to come."""
        if step == STEPS or not uses:
            return 0
        if not left:
            return after_a_move(best(step + 1, card, uses))
        chances, saved = opportunities[2 * step + left - 1]
        unused, used = best(step, card, uses, left - 1), best(step, card, uses - 1, left - 1)
        outcomes = (chance * max(unused, used + saving) for chance, saving in zip(chances, saved[:, card], strict=True))
        return sum(outcomes) + (1 - chances.sum()) * unused

    def in_hand(step):
        if step == STEPS:
            return 0
        return max(after_a_move(in_hand(step + 1)), best(step, 0, USES[0]) + CRAFT_BONUS - craft_costs[step])

    value = forecast(opportunities, craft_costs, kept=kept, rent=rent)
    for step in range(STEPS):
        for card, most in enumerate(USES):
            assert [value(step, card, uses) for uses in range(most + 1)] == pytest.approx(
                [best(step, card, uses) for uses in range(most + 1)]
            )
        assert value(step, 0, IN_HAND) == pytest.approx(in_hand(step))
        assert value(step, 0, CRAFTED_LATER) == pytest.approx(after_a_move(in_hand(step + 1)))
        assert value(step, 1, IN_HAND) == pytest.approx(best(step, 1, 1))


def test_what_a_card_costs_by_being_held_is_added_while_it_has_a_use_left():
    journey = random_journey(0)
    plain, burdened = forecast(*journey), forecast(*journey, by_holding=-2.0)
    for step in range(STEPS):
        assert burdened(step, 1, 1) == pytest.approx(plain(step, 1, 1) - 2 * (STEPS - step))
        assert burdened(step, 1, 0) == 0
