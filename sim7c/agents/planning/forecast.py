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

from sim7c.agents.plan import CRAFTED_LATER, FORECAST_SLOTS, FORECAST_UNITS, IN_HAND, MOST_USES
from sim7c.agents.planning.demand import Occasion, Rates
from sim7c.agents.planning.savings import Floats, Savings
from sim7c.agents.planning.values import Values
from sim7c.agents.rankings import successes_of
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CardRecord

# The extra share by which an agent with no skill discounts future savings for each move.
_UNSKILLED_DISCOUNT = 0.1
# Different paths through a map have most of their steps in common, so the savings of this many steps are cached.
_STEPS_KEPT = 512


_Opportunity = tuple[Floats, NDArray[np.intp], NDArray[np.intp], Floats]
"""One opportunity to use a card. It gives the expected counts of some actions, the entries of a row whose cards help on
any of them, the entries with one use less, and for each action and entry what one use saves.
"""


class Forecaster:
    """Computes the future value of holding each card, at each step of any itinerary.

    One step's values form one flat row, as `Plan.forecasts` describes, so that NumPy works on all the cards at once.

    Args:
        values: The values of the scenario's effects, for one agent.
        savings: What each card saves on one action.

    Attributes:
        starts: Where each card's values start in a row. Those that start at 0 serve all the cards that save nothing.
    """

    def __init__(self, values: Values, savings: Savings) -> None:
        cards, agent = savings.cards, values.agent
        self._savings, self._agent, self._at_step = savings, agent, lru_cache(_STEPS_KEPT)(self._savings_at_step)
        durability = np.array([card.durability for card in cards])
        is_skill, is_item = np.array([card.kind == Kind.SKILL for card in cards]), durability > 0
        columns = [range(IN_HAND, 1 + (MOST_USES if card.durability or card is cards[0] else 1)) for card in cards]
        # For each entry of a row: its card's index, and its number of uses, which may also be IN_HAND or CRAFTED_LATER.
        self._card, self._uses = np.repeat(range(len(cards)), list(map(len, columns))), np.concatenate(columns)
        self._in_hand, self._crafted = (np.flatnonzero(self._uses == column) for column in (IN_HAND, CRAFTED_LATER))
        self.starts = dict(zip(cards, self._in_hand.tolist(), strict=True))
        self._when_new, self._is_craftable = self._in_hand - IN_HAND + durability.clip(1), is_skill & is_item
        successes = np.array([successes_of(card.face) for card in cards]) - values.odds.successes_per_card / 2
        self._rent = (is_skill * (agent.rent * successes).clip(0))[self._card]
        by_kind = np.select([is_item, is_skill], [agent.item_discount, agent.hand_discount], agent.other_discount)
        discount = np.where(self._uses == CRAFTED_LATER, agent.hand_discount, by_kind[self._card])
        self._kept = 1 - (_UNSKILLED_DISCOUNT * (1 - agent.skill) + discount)

    def forecast(self, demand: list[Rates], resources: list[int], moves: list[bool]) -> Floats:
        """Return a row with the values of all the cards for each step, working backward from the last step.

        Args:
            demand: For each step, the expected count of each kind of action.
            resources: For each step, the resources of its terrain.
            moves: For each step, whether the party leaves its terrain.
        """
        # `ahead` is laid out like a row, but its IN_HAND entries sum up what each card saves just by being held. That
        # sum is added to the card's entries that have a use left. The other entries get entry 0, which is always 0.
        table, ahead = np.empty((len(demand), len(self._kept))), np.zeros(len(self._kept))
        held_part = np.where(self._uses > 0, self._in_hand[self._card], 0)
        for step, row in reversed(list(enumerate(table))):
            if moves[step]:  # Rent never makes a value negative, since the party could give the card up.
                ahead *= self._kept
                np.maximum(np.minimum(ahead, 0.0), ahead - self._rent, out=ahead)
            by_holding, opportunities = self._at_step(tuple(demand[step].items()))
            ahead += by_holding
            for shares, more, fewer, by_a_use in opportunities:
                if shares[0] == 1:  # The action is certain, which makes the same sum much quicker.
                    ahead[more] = np.maximum(ahead[more], ahead[fewer] + by_a_use[0])
                else:
                    ahead[more] += np.einsum("i,ij->j", shares, np.maximum(by_a_use - (ahead[more] - ahead[fewer]), 0))
            when_new = np.add(ahead, ahead[held_part], out=row)[self._when_new]
            crafted_now = when_new + self._agent.craft_bonus - self._savings.craft_costs(resources[step])
            ahead[self._crafted] = crafted = np.maximum(ahead[self._crafted], crafted_now)
            row[self._in_hand] = np.where(self._is_craftable, crafted, when_new)
        return table

    def _savings_at_step(self, rates: tuple[tuple[Occasion, float], ...]) -> tuple[Floats, list[_Opportunity]]:
        """Return a row with what each card saves at a step just by being held, and the opportunities to use a card."""
        by_holding, opportunities = np.zeros(len(self._kept)), []
        for batch in _batches(rates):
            shares, saved = (
                np.array([rate for _, rate in batch]),
                np.array([self._savings.on(kind) for kind, _ in batch]),
            )
            by_holding[self._in_hand] += np.einsum("i,ij->j", shares, saved[:, 1])
            entries = np.flatnonzero((saved[:, 0].max(axis=0)[self._card] > 0) & (self._uses > 0))
            opportunities.append((shares, entries, entries - 1, saved[:, 0].take(self._card[entries], axis=1)))
        return by_holding, opportunities

    def roles(self, demand: list[Rates]) -> dict[CardRecord, int]:
        """Return for each card a code for the type of action on which it saves most, or 0 if it saves nothing."""
        by_type = {-1: np.full(len(self.starts), 1e-9)}
        for occasion, rate in sum(map(Counter, demand), Counter[Occasion]()).items():
            code = occasion.type_bit.bit_length()
            by_type[code] = by_type.get(code, 0) + rate * self._savings.on(occasion).sum(axis=0)
        codes, totals = zip(*sorted(by_type.items()), strict=True)
        return {card: 1 + codes[best] for card, best in zip(self.starts, np.round(totals, 9).argmax(0), strict=True)}


def packed(forecast: Floats, steps: int) -> tuple[NDArray[np.int16], list[int]]:
    """Return the first `steps` rows of a forecast as a flat array for the plan, and where each step's row starts.

    If the array would be too large for the plan, consecutive steps share one row.
    """
    stride = -(-steps // (FORECAST_SLOTS // forecast[0].size))
    scaled = forecast[:steps:stride] * FORECAST_UNITS
    whole = np.rint(scaled, out=scaled).clip(-32000, 32000, out=scaled).astype(np.int16)
    return whole.ravel(), [step // stride * forecast[0].size for step in range(steps)]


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
