"""What each card will save on the rest of the itinerary, worked out backward from its end.

A card with `d` uses left is worth `U[d]`. On an occasion it is used if it saves more than `U[d] - U[d - 1]`, which is
what that use would save later. Each step back also discounts `U`, since a die or a place in the hand could hold
something else, and a Skill card pays rent for the successes that the deck lacks without it. What a card saves or costs
without being used up, as a State does, is summed beside it.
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

_SHORT_SIGHT = 0.1  # the further discount of each step, for an agent with no skill


class Forecast:
    """`table` is [step, row, column] and `rows` gives each card's. Row 0 is that of the cards that save nothing."""

    def __init__(
        self, values: Values, savings: Savings, demand: list[Rates], resources: list[int], moves: list[bool]
    ) -> None:
        """For each step: its occasions, the resources of its terrain, and whether it leaves that terrain."""
        cards = savings.cards
        agent = values.agent
        self.rows = {card: row for row, card in enumerate(cards)}
        durability = np.array([max(1, card.durability) for card in cards])
        is_skill = np.array([card.kind == Kind.SKILL for card in cards])
        on_die = np.array([card.durability > 0 for card in cards])
        blur = _SHORT_SIGHT * (1 - agent.skill)
        rent = is_skill * np.array([agent.rent * values.odds.face_lead(card) for card in cards]).clip(0)
        discount = blur + np.where(
            on_die, agent.item_discount, np.where(is_skill, agent.hand_discount, agent.other_discount)
        )
        traits, every = agent.trait * savings.traits(), np.arange(len(cards))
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
                crafted = np.maximum(0, (1 - blur - agent.hand_discount) * crafted - rent)
            batches = _batches(demand[step])
            places = [index[occasion] for batch in batches for occasion, _ in batch]
            shares, first = np.array([rate for batch in batches for _, rate in batch]), 0
            free, at_hand = free + np.einsum("i,ij->j", shares, for_free[places]), by_a_use[places]
            for end in accumulate(map(len, batches)):
                gains = at_hand[first:end] - (more - fewer)
                more += np.einsum("i,ijk->jk", shares[first:end], np.maximum(gains, 0.0, out=gains))
                first = end
            row = self.table[step]
            row[:, 1 : 1 + MOST_USES] = (more + free).T
            whole = row[every, durability]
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
        """Return what it is worth to hold a card for its lasting effects, as the mean over the itinerary."""
        usual: float = self._usual[self.rows.get(card, 0)]
        return usual

    def packed(self, steps: int) -> tuple[NDArray[np.int16], list[int]]:
        """Return the table of the first so many steps, and where each one's row starts. Many steps share rows."""
        width = self.table[0].size
        stride = -(-steps // (FORECAST_SLOTS // width))
        whole = (self.table[:steps:stride] * FORECAST_UNITS).round().clip(-32000, 32000).astype(np.int16)
        return whole.ravel(), [step // stride * width for step in range(steps)]


def _batches(rates: Rates) -> list[list[tuple[Occasion, float]]]:
    """Split occasions into groups of which about one comes up, so that no use is counted for two of them."""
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
