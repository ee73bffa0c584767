"""The forecast: how many cards each card will save on the rest of the itinerary.

It is computed by dynamic programming, backward from the end of the itinerary. Let `U[d]` be the value of a card with
`d` uses left. The card is used on an action if it saves more than `U[d] - U[d - 1]`, which is what that use would save
later. Each move also discounts `U`, since the item slot or the place in the hand could hold something else. A Skill
card is further charged "rent" for the successes that the deck lacks while it is held. What a card saves or costs
without being used up, as a State does, is summed separately and added.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import (
    CRAFTED_LATER,
    FORECAST_COLUMNS,
    FORECAST_SLOTS,
    FORECAST_UNITS,
    IN_HAND,
    MOST_USES,
)
from sim7c.agents.planning.demand import Occasion, Rates
from sim7c.agents.planning.savings import Floats, Savings
from sim7c.agents.planning.values import Values
from sim7c.agents.rankings import successes_of
from sim7c.tables.codes import Kind

# The extra share by which an agent with no skill discounts future savings for each move.
_UNSKILLED_DISCOUNT = 0.1
# Different paths through a map have most of their steps in common, so the savings of this many steps are cached.
_STEPS_KEPT = 512


class Forecaster:
    """Computes the future value of holding each card, at each step of any itinerary.

    Args:
        values: The values of the scenario's effects, for one agent.
        savings: What each card saves on one action.

    Attributes:
        rows: Each card's row in a forecast. Row 0 serves all the cards that save nothing.
    """

    def __init__(self, values: Values, savings: Savings) -> None:
        cards, agent = savings.cards, values.agent
        self._savings, self._agent, self._at_step = savings, agent, lru_cache(_STEPS_KEPT)(self._savings_at_step)
        self.rows = {card: row for row, card in enumerate(cards)}
        durability = np.array([card.durability for card in cards])
        is_skill, is_item = np.array([card.kind == Kind.SKILL for card in cards]), durability > 0
        self._when_new, self._is_craftable = (durability.clip(1) - 1, np.arange(len(cards))), is_skill & is_item
        successes = np.array([successes_of(card.face) for card in cards]) - values.odds.successes_per_card / 2
        self._rent, self._skill_discount = (
            is_skill * (agent.rent * successes).clip(0),
            _UNSKILLED_DISCOUNT * (1 - agent.skill),
        )
        discount = np.select([is_item, is_skill], [agent.item_discount, agent.hand_discount], agent.other_discount)
        self._kept = 1 - (self._skill_discount + discount)

    def forecast(self, demand: list[Rates], resources: list[int], moves: list[bool]) -> Floats:
        """Return the value of every card, by [step, column, row], working backward from the last step.

        The column is a number of remaining uses, IN_HAND or CRAFTED_LATER.

        Args:
            demand: For each step, the expected count of each kind of action.
            resources: For each step, the resources of its terrain.
            moves: For each step, whether the party leaves its terrain.
        """
        kept, rent, agent = self._kept, self._rent, self._agent
        uses, free, crafted = np.zeros((1 + MOST_USES, len(kept))), np.zeros(len(kept)), np.zeros(len(kept))
        more, fewer, table = uses[1:], uses[:-1], np.zeros((len(demand), FORECAST_COLUMNS, len(kept)))
        for step in reversed(range(len(demand))):
            if moves[step]:
                np.maximum(0, kept * uses - rent, out=uses)
                free = np.maximum(np.minimum(0, kept * free), kept * free - rent)
                crafted = np.maximum(0, (1 - self._skill_discount - agent.hand_discount) * crafted - rent)
            by_holding, batches = self._at_step(tuple(demand[step].items()))
            free, columns = free + by_holding, table[step]
            for shares, by_a_use in batches:
                if shares[0] == 1:  # The action is certain, which makes the same sum much quicker.
                    np.maximum(more, fewer + by_a_use[0], out=more)
                else:
                    more += np.einsum("i,ijk->jk", shares, np.maximum(by_a_use - (more - fewer), 0.0))
            when_new = np.add(more, free, out=columns[1 : 1 + MOST_USES])[self._when_new]
            columns[CRAFTED_LATER] = crafted
            crafted = np.maximum(crafted, when_new + agent.craft_bonus - self._savings.craft_costs(resources[step]))
            columns[IN_HAND] = np.where(self._is_craftable, crafted, when_new)
        return table

    def _savings_at_step(self, rates: tuple[tuple[Occasion, float], ...]) -> tuple[Floats, list[tuple[Floats, Floats]]]:
        """Return what each card saves at a step of the journey just by being held, and the opportunities to use a card.

        Each opportunity has the expected counts of some actions, and what one use of each card saves on each of them.
        """
        batches = [
            (np.array([rate for _, rate in batch]), np.array([self._savings.on(occasion) for occasion, _ in batch]))
            for batch in _batches(rates)
        ]
        by_holding = sum((np.einsum("i,ij->j", shares, saved[:, 1]) for shares, saved in batches), 0 * self._kept)
        return by_holding, [(shares, saved[:, :1].copy()) for shares, saved in batches]

    def roles(self, demand: list[Rates]) -> list[int]:
        """Return for each row a code for the type of action on which its card saves most, or 0 if it saves nothing."""
        by_type = {-1: np.full(len(self.rows), 1e-9)}
        for occasion, rate in sum(map(Counter, demand), Counter[Occasion]()).items():
            code = occasion.type_bit.bit_length()
            by_type[code] = by_type.get(code, 0) + rate * self._savings.on(occasion).sum(axis=0)
        codes = sorted(by_type)
        return [1 + codes[best] for best in np.array([by_type[code] for code in codes]).round(9).argmax(axis=0)]


def packed(forecast: Floats, steps: int) -> tuple[NDArray[np.int16], list[int]]:
    """Return the first `steps` steps of a forecast as a flat array for the plan, and the row of each step.

    If the array would be too large for the plan, consecutive steps share one set of values.
    """
    stride = -(-steps // (FORECAST_SLOTS // forecast[0].size))
    scaled = forecast[:steps:stride] * FORECAST_UNITS
    whole = np.rint(scaled, out=scaled).clip(-32000, 32000, out=scaled).astype(np.int16)
    return whole.transpose(2, 0, 1).ravel(), [step // stride for step in range(steps)]


def _batches(rates: Iterable[tuple[Occasion, float]]) -> list[list[tuple[Occasion, float]]]:
    """Split the expected actions of a step into groups whose expected counts add up to at most 1.

    Treating each group as a single chance to use a card keeps one use from being counted for two actions.
    """
    batches: list[list[tuple[Occasion, float]]] = []
    filled = 1.0
    for occasion, rate in sorted(rates, key=lambda pair: pair[0][1:]):
        whole = int(min(rate, MOST_USES))
        batches[:0] = [[(occasion, 1.0)]] * whole
        if rest := rate % 1:
            if filled + rest > 1 or not batches:
                batches.append([])
                filled = 0.0
            batches[-1].append((occasion, rest))
            filled += rest
    return batches
