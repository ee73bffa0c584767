"""The forecast: how many cards each card will save on the rest of the itinerary.

It is computed by dynamic programming, backward from the end of the itinerary. Let `U[d]` be the value of a card with
`d` uses left. The card is used on an action if it saves more than `U[d] - U[d - 1]`, which is what that use would save
later. Each move also discounts `U`, since the item slot or the place in the hand could hold something else. A Skill
card is further charged "rent" for the successes that the deck lacks while it is held. What a card saves or costs
without being used up, as a State does, is summed separately and added.
"""

from itertools import accumulate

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
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CardRecord

# The extra share by which an agent with no skill discounts future savings for each move.
_UNSKILLED_DISCOUNT = 0.1


class Forecast:
    """The future value of holding each card, at each step of an itinerary.

    Attributes:
        table: The values in cards, by [step, row, column]. The column is a number of remaining uses, IN_HAND or
            CRAFTED_LATER.
        rows: Each card's row in `table`. Row 0 serves all the cards that save nothing.
        roles: For each row, a code for the kind of action on which the card saves most.
    """

    def __init__(
        self, values: Values, savings: Savings, demand: list[Rates], resources: list[int], moves: list[bool]
    ) -> None:
        """Compute the future value of every card, working backward from the last step.

        Args:
            values: The values of the scenario's effects, for one agent.
            savings: What each card saves on one action.
            demand: For each step, the expected count of each kind of action.
            resources: For each step, the resources of its terrain.
            moves: For each step, whether the party leaves its terrain.
        """
        cards = savings.cards
        agent = values.agent
        self.rows = {card: row for row, card in enumerate(cards)}
        durability = np.array([max(1, card.durability) for card in cards])
        is_skill = np.array([card.kind == Kind.SKILL for card in cards])
        on_die = np.array([card.durability > 0 for card in cards])
        skill_discount = _UNSKILLED_DISCOUNT * (1 - agent.skill)
        rent = is_skill * np.array([agent.rent * values.odds.successes_above_half_mean(card) for card in cards]).clip(0)
        discount = skill_discount + np.where(
            on_die, agent.item_discount, np.where(is_skill, agent.hand_discount, agent.other_discount)
        )
        traits, all_rows = agent.trait * savings.traits(), np.arange(len(cards))
        totals: dict[Occasion, float] = {}
        for rates in demand:
            for occasion, rate in rates.items():
                totals[occasion] = totals.get(occasion, 0.0) + rate
        index = {occasion: place for place, occasion in enumerate(totals)}
        saved = np.array([savings.on(occasion) for occasion in totals]).reshape(len(totals), 2, len(cards))
        by_a_use, for_free = saved[:, :1].copy(), saved[:, 1].copy()
        uses, free, crafted = np.zeros((1 + MOST_USES, len(cards))), np.zeros(len(cards)), np.zeros(len(cards))
        more, fewer, kept = uses[1:], uses[:-1], 1 - discount
        self.table = np.zeros((len(demand), len(cards), FORECAST_COLUMNS))
        for step in reversed(range(len(demand))):
            if moves[step]:
                np.maximum(0, kept * uses - rent, out=uses)
                free = np.maximum(np.minimum(0, kept * free), kept * free - rent) + traits
                crafted = np.maximum(0, (1 - skill_discount - agent.hand_discount) * crafted - rent)
            batches = _batches(demand[step])
            places = [index[occasion] for batch in batches for occasion, _ in batch]
            shares, first = np.array([rate for batch in batches for _, rate in batch]), 0
            free, step_savings = free + np.einsum("i,ij->j", shares, for_free[places]), by_a_use[places]
            for end in accumulate(map(len, batches)):
                gains = step_savings[first:end] - (more - fewer)
                more += np.einsum("i,ijk->jk", shares[first:end], np.maximum(gains, 0.0, out=gains))
                first = end
            row = self.table[step]
            row[:, 1 : 1 + MOST_USES] = (more + free).T
            whole = row[all_rows, durability]
            row[:, CRAFTED_LATER] = crafted
            crafted = np.maximum(crafted, whole - savings.craft_costs(resources[step]))
            row[:, IN_HAND] = np.where(is_skill & on_die, agent.hand_share * crafted, whole)
        by_type: dict[int, Floats] = {}
        for (occasion, rate), both in zip(totals.items(), saved.sum(axis=1), strict=True):
            by_type[occasion.type_bit] = by_type.get(occasion.type_bit, 0) + rate * both
        types = sorted(by_type)
        shares = np.array([np.zeros(len(cards)) + 1e-9, *(by_type[bit] for bit in types)]).round(9)
        self.roles = [0 if not best else types[best - 1].bit_length() + 1 for best in shares.argmax(axis=0).tolist()]
        self._usual = self.table[:, :, IN_HAND].mean(axis=0).tolist()

    def usual(self, card: CardRecord) -> float:
        """Return the value of holding `card` for its lasting effects, averaged over the party's planned journey."""
        usual: float = self._usual[self.rows.get(card, 0)]
        return usual

    def packed(self, steps: int) -> tuple[NDArray[np.int16], list[int]]:
        """Return the cards' future values at the first `steps` steps as a flat array, and where each step starts.

        If the array would be too large for the plan, consecutive steps share one set of values.
        """
        width = self.table[0].size
        stride = -(-steps // (FORECAST_SLOTS // width))
        whole = (self.table[:steps:stride] * FORECAST_UNITS).round().clip(-32000, 32000).astype(np.int16)
        return whole.ravel(), [step // stride * width for step in range(steps)]


def _batches(rates: Rates) -> list[list[tuple[Occasion, float]]]:
    """Split the expected actions of a step into groups whose expected counts add up to at most 1.

    Treating each group as a single chance to use a card keeps one use from being counted for two actions.
    """
    batches: list[list[tuple[Occasion, float]]] = []
    filled = 1.0
    for occasion, rate in sorted(rates.items(), key=lambda pair: pair[0][1:]):
        whole = int(min(rate, MOST_USES))
        batches[:0] = [[(occasion, 1.0)]] * whole
        if rest := rate % 1:
            if filled + rest > 1 or not batches:
                batches.append([])
                filled = 0.0
            batches[-1].append((occasion, rest))
            filled += rest
    return batches
