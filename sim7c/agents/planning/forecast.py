"""The forecast: how many cards each card will save on the rest of the itinerary.

It is computed by dynamic programming, backward from the end of the itinerary. Let `U[d]` be the value of a card with
`d` uses left. The card is used on an action if it saves more than `U[d] - U[d - 1]`, which is what that use would save
later. Each move also discounts `U`, since the item slot or the place in the hand could hold something else. A Skill
card is further charged "rent" for the successes that the deck lacks while it is held. What a card saves or costs
without being used up, as a State does, is summed separately and added.

An *opportunity* is one chance to use a card. It consists of a few actions, of which at most one comes up. The loops are
compiled, because one search for the party's way makes over a hundred forecasts.
"""

from collections import Counter
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import CRAFTED_LATER, FORECAST_SLOTS, FORECAST_UNITS, IN_HAND, MOST_USES
from sim7c.agents.planning.demand import Occasion, Rates
from sim7c.agents.planning.savings import Floats, Savings
from sim7c.agents.planning.values import Values
from sim7c.agents.rankings import successes_of
from sim7c.compiler.jit import Entry, kernel
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CardRecord

# The extra share by which an agent with no skill discounts future savings for each move.
_UNSKILLED_DISCOUNT = 0.1
# Different paths through a map have most of their steps in common, so the savings of this many steps are cached.
_STEPS_KEPT = 512


class Forecaster:
    """Computes the future value of holding each card, at each step of any itinerary.

    One step's values form one flat row, as `Plan.forecasts` describes.

    Args:
        values: The values of the scenario's effects, for one agent.
        savings: What each card saves on one action.

    Attributes:
        starts: Where each card's values start in a row. Those that start at 0 serve all the cards that save nothing.
    """

    def __init__(self, values: Values, savings: Savings) -> None:
        cards, agent = savings.cards, values.agent
        self._savings, self._craft_bonus = savings, agent.craft_bonus
        self._at_step = lru_cache(_STEPS_KEPT)(self._savings_at_step)
        durability = np.array([card.durability for card in cards])
        is_skill, is_item = np.array([card.kind == Kind.SKILL for card in cards]), durability > 0
        columns = [range(IN_HAND, 1 + (MOST_USES if card.durability or card is cards[0] else 1)) for card in cards]
        # For each entry of a row: its card's index, and its number of uses, which may also be IN_HAND or CRAFTED_LATER.
        card_of, uses = np.repeat(range(len(cards)), list(map(len, columns))), np.concatenate(columns)
        self._bounds = np.cumsum([0, *map(len, columns)])
        self.starts = dict(zip(cards, self._bounds[:-1].tolist(), strict=True))
        self._when_new, self._is_craftable = self._bounds[:-1] - IN_HAND + durability.clip(1), is_skill & is_item
        successes = np.array([successes_of(card.face) for card in cards]) - values.odds.successes_per_card / 2
        self._rent = (is_skill * (agent.rent * successes).clip(0))[card_of]
        by_kind = np.select([is_item, is_skill], [agent.item_discount, agent.hand_discount], agent.other_discount)
        discount = np.where(uses == CRAFTED_LATER, agent.hand_discount, by_kind[card_of])
        self._kept = 1 - (_UNSKILLED_DISCOUNT * (1 - agent.skill) + discount)

    def forecast(self, demand: list[Rates], resources: list[int], moves: list[bool]) -> Floats:
        """Return a row with the values of all the cards for each step, working backward from the last step.

        Args:
            demand: For each step, the expected count of each kind of action.
            resources: For each step, the resources of its terrain.
            moves: For each step, whether the party leaves its terrain.
        """
        by_holding, sizes, chances, saved = zip(*(self._at_step(tuple(own.items())) for own in demand), strict=True)
        table = np.zeros((len(demand) + 1, len(self._kept)))
        FORECAST_ENTRY.load()(
            table,
            self._bounds,
            self._when_new,
            self._is_craftable,
            self._kept,
            self._rent,
            np.array(moves, np.bool_),
            np.array(by_holding),
            np.array(list(map(self._savings.craft_costs, resources))),
            np.cumsum([0, *map(len, sizes)]),
            np.cumsum([0, *chain(*sizes)]),
            np.concatenate(chances),
            np.concatenate(saved),
            float(self._craft_bonus),
        )
        return table[:-1]

    def _savings_at_step(self, rates: tuple[tuple[Occasion, float], ...]) -> tuple[Floats, list[int], Floats, Floats]:
        """Return four things that the cards' values depend on at a step, which has these expected counts of actions.

        They are what each card saves just by being held, the number of actions in each opportunity to use a card, the
        chance of each of those actions, and for each action what one use of each card saves.
        """
        batches, on, cards = _batches(rates), self._savings.on, len(self.starts)
        by_holding = np.reshape([sum(rate * on(kind)[1] for kind, rate in batch) for batch in batches], (-1, cards))
        saved = np.array([on(kind)[0] for kind, _ in chain(*batches)]).reshape(-1, cards)
        return by_holding.sum(axis=0), list(map(len, batches)), np.array([rate for _, rate in chain(*batches)]), saved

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


def _batches(rates: tuple[tuple[Occasion, float], ...]) -> list[list[tuple[Occasion, float]]]:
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


@kernel
def _add_opportunity(ahead: Floats, starts: NDArray[np.int64], chances: Floats, saved: Floats) -> None:
    """Raise each card's values in `ahead` by what one more opportunity to use it is worth.

    Each action of the opportunity has an entry in `chances`, and a row in `saved` with what a use of each card saves.
    """
    for card in range(len(starts) - 1):
        helps = False
        for action in range(len(chances)):
            helps |= saved[action, card] > 0
        # Go from the most uses down to one, because each entry depends on the old value for one use less.
        for entry in range(starts[card + 1] - 1 if helps else 0, starts[card] - IN_HAND, -1):
            gain = 0.0
            for action in range(len(chances)):
                gain += chances[action] * max(saved[action, card] - (ahead[entry] - ahead[entry - 1]), 0.0)
            if_certain = max(ahead[entry], ahead[entry - 1] + saved[0, card])
            ahead[entry] = if_certain if chances[0] == 1 else ahead[entry] + gain


def _work_backward(
    table: Floats,
    starts: NDArray[np.int64],
    when_new: NDArray[np.int64],
    is_craftable: NDArray[np.bool_],
    kept: Floats,
    rent: Floats,
    moves: NDArray[np.bool_],
    by_holding: Floats,
    craft_costs: Floats,
    first_opportunities: NDArray[np.int64],
    first_actions: NDArray[np.int64],
    chances: Floats,
    saved: Floats,
    craft_bonus: float,
) -> None:
    """Fill a table with the values of all the cards at each step of an itinerary. Every array must be contiguous.

    Args:
        table: A row of zeros for each step, and one more as working memory.
        starts: For each card, its first entry in a row. The length of a row follows at the end.
        when_new: For each card, its entry for the number of uses that it has when it is new.
        is_craftable: For each card, whether it must be crafted before it can be used.
        kept: For each entry of a row, the share of its value that is left after a move.
        rent: For each entry of a row, what it loses with each move besides that.
        moves: For each step, whether the party leaves its terrain.
        by_holding: For each step and card, what the card saves just by being held.
        craft_costs: For each step and card, the cost of crafting the card there.
        first_opportunities: For each step, the index of its first opportunity. Their total number follows at the end.
        first_actions: For each opportunity, the index of its first action. Their total number follows at the end.
        chances: For each action, the chance that it comes up.
        saved: For each action and card, what one use of the card saves.
        craft_bonus: What a card gains from being crafted, beyond its uses.
    """
    # `ahead` is laid out like a row, but its IN_HAND entries sum up what each card saves just by being held.
    ahead = table[len(moves)]
    for step in range(len(moves) - 1, -1, -1):
        for entry in range(len(ahead) if moves[step] else 0):
            # Rent never makes a value negative, since the party could give the card up.
            ahead[entry] = max(min(ahead[entry] * kept[entry], 0.0), ahead[entry] * kept[entry] - rent[entry])
        for opportunity in range(first_opportunities[step], first_opportunities[step + 1]):
            first, end = first_actions[opportunity], first_actions[opportunity + 1]
            _add_opportunity(ahead, starts, chances[first:end], saved[first:end])
        for card in range(len(when_new)):
            in_hand, crafted = starts[card], starts[card] - IN_HAND + CRAFTED_LATER
            ahead[in_hand] += by_holding[step, card]
            for entry in range(crafted, starts[card + 1]):
                table[step, entry] = ahead[entry] + ahead[in_hand] * (entry > in_hand - IN_HAND)
            ahead[crafted] = max(ahead[crafted], table[step, when_new[card]] + craft_bonus - craft_costs[step, card])
            table[step, in_hand] = ahead[crafted] if is_craftable[card] else table[step, when_new[card]]


FORECAST_ENTRY = Entry(
    _work_backward,
    "void(float64[:, ::1], int64[::1], int64[::1], boolean[::1], float64[::1], float64[::1], boolean[::1], "
    "float64[:, ::1], float64[:, ::1], int64[::1], int64[::1], float64[::1], float64[:, ::1], float64)",
)
