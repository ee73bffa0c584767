"""What each card will save on the rest of the itinerary, worked out backward from its end.

A card with `d` uses left is worth `U[d]`. On an occasion it is used if it saves more than `U[d] - U[d - 1]`, which is
what that use would save later. Each step back also discounts `U`, since a die or a place in the hand could hold
something else, and a Skill card pays rent for the successes that the deck lacks without it. What a card saves or costs
without being used up, as a State does, is summed beside it.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import (
    CRAFTED_LATER,
    FORECAST_COLUMNS,
    FORECAST_SLOTS,
    FORECAST_UNITS,
    IN_HAND,
    MOST_USES,
    SEVEN_WORTHS,
    Purpose,
)
from sim7c.agents.planning.demand import Occasion, Rates
from sim7c.agents.planning.reading import REMOVING
from sim7c.agents.planning.values import HELD, Values
from sim7c.tables.codes import Kind, Ongoing
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, FIRE, PROTECTS, Card, Modifier

Floats = NDArray[np.float64]

_FORBIDDEN = 4.0  # the cost of an action that cannot be taken,
_GOAL_FORBIDDEN = 30.0  # and of a goal
_CURSE_KEPT = 0.3
_CONDITIONAL = 0.5  # the share of the occasions on which a condition holds, or a keyword price can be paid
_OUTCOME_SHARES = (1.0, 0.8, 0.2)  # of all actions, the successful and the failed ones; by `Modifier.ignores`
_SHORT_SIGHT = 0.1  # the further discount of each step, for an agent with no skill


def has_forecast(card: Card) -> bool:
    """Whether what a card is worth depends on the way ahead."""
    lasting = card.first_modifier < card.end_modifier and card.kind in (*HELD, Kind.STATE, Kind.PERMANENT)
    return lasting or card.durability > 0 or card.kind == Kind.EXPERIENCE


class Gift(NamedTuple):
    """What some lasting effects do to an action together."""

    cards: int
    successes: int
    counting: int  # see `draw_costs.counting_of`
    mastery: int
    recovered: int
    keeps_curses: bool
    share: float  # of the occasions on which they apply


def _gift(modifiers: list[Modifier]) -> Gift | None:
    if not modifiers:
        return None
    return Gift(
        cards=sum(one.more - one.cut for one in modifiers),
        successes=sum(one.successes + one.sevens * one.seven_worth + bool(one.redraw) for one in modifiers),
        counting=min(sum(one.seven_worth for one in modifiers), SEVEN_WORTHS - 1)
        + SEVEN_WORTHS * any(one.curse_rules & CURSE_IS_STAR for one in modifiers),
        mastery=max(one.mastery for one in modifiers),
        recovered=sum(one.recovered for one in modifiers),
        keeps_curses=any(one.curse_rules & CURSE_IS_KEPT for one in modifiers),
        share=_CONDITIONAL if all(one.condition for one in modifiers) else 1.0,
    )


class Savings:
    """What each of some cards saves on an occasion: by a use that wears or discards it, and for free."""

    def __init__(self, values: Values) -> None:
        self.cards = [Card(), *filter(has_forecast, values.reader.first_copy)]
        self._values, self._agent = values, values.agent
        self._modifiers = [values.tables.modifiers[card.first_modifier : card.end_modifier] for card in self.cards]
        self._types = [card.affects | _concerned(own) for card, own in zip(self.cards, self._modifiers, strict=True)]
        self.on, self._gifts, self._saved = cache(self._on), cache(self._gifts_for), cache(self._saved_by)

    def _gifts_for(self, type_bit: int) -> list[tuple[int, Gift | None, Gift | None]]:
        """Return each row whose card bears on these types, with its effects that are free and those that discard it."""
        found = []
        for row in (row for row, types in enumerate(self._types) if types & type_bit):
            held = self._modifiers[row] if self.cards[row].kind != Kind.PERMANENT else []
            own = [one for one in held if (one.early_types | one.late_types) & type_bit and not one.paid_with]
            found.append((row, _gift([one for one in own if not one.price]), _gift([one for one in own if one.price])))
        return found

    def _on(self, occasion: Occasion) -> Floats:
        """Return [by a use or for free, row]."""
        agent, values = self._agent, self._values
        used, free = [0.0] * len(self.cards), [0.0] * len(self.cards)
        for row, card in enumerate(self.cards if not occasion.type_bit else ()):
            lighters = [one for one in range(card.first_action, card.end_action) if values.purpose(one) == Purpose.FIRE]
            saved = max([0.0, *(occasion.fire_cost - values.outlay(action) for action in lighters)])
            used[row] = agent.experience if card.kind == Kind.EXPERIENCE and occasion.teaches else saved
        shape = occasion._replace(type_bit=0, is_goal=False)
        for row, plain, priced in self._gifts(occasion.type_bit):
            card, saved = self.cards[row], self._saved(shape, plain)
            if card.unusual:
                free[row] = sum(
                    self._ongoing(one, occasion) for one in self._modifiers[row] if one.concerns & occasion.type_bit
                )
            if not card.durability or card.keeps_durability:
                used[row] = max(0.0, self._saved(shape, priced))
                free[row] += saved * (agent.passive_worth if card.kind == Kind.SKILL else 1.0)
            else:
                used[row] = agent.tool_worth * max(0.0, saved, self._saved(shape, priced) / card.durability)
                if occasion.recovers and card.keywords & values.reader.food_keywords:  # I2: each meal renews it
                    free[row] += agent.renewed * saved
        return np.array([used, free])

    def _saved_by(self, occasion: Occasion, gift: Gift | None) -> float:
        if gift is None:
            return 0.0
        cost, need, outlay = occasion.cost, occasion.need, self._values.odds.usual_outlay
        terms = occasion.locked, occasion.stake, occasion.retry
        aided = outlay(max(0, cost + gift.cards), need - gift.successes, *terms, gift.counting)
        if gift.cards < 0 and occasion.locked:
            aided = min(aided, outlay(cost, need - gift.successes, *terms, gift.counting))
        saved = outlay(cost, need, *terms, 0) - aided + cost * (gift.mastery >= max(cost, need))
        return gift.share * (saved + gift.recovered * occasion.recovers + _CURSE_KEPT * gift.keeps_curses)

    def _ongoing(self, modifier: Modifier, occasion: Occasion) -> float:
        share = _CONDITIONAL if modifier.condition else 1.0
        if modifier.ongoing == Ongoing.FORBIDS:
            return -share * (_GOAL_FORBIDDEN if occasion.is_goal else _FORBIDDEN)
        if modifier.ongoing != Ongoing.TRIGGERS:
            return 0.0
        share *= _CONDITIONAL**2 if self._values.reader.verbs(modifier.effects) & REMOVING else 1.0
        return share * _OUTCOME_SHARES[modifier.ignores] * self._values.effects(modifier.effects).total

    def traits(self) -> Floats:
        """Return each card's number of effects that change no draw: protections, room and supplies."""
        counts = [card.item_size + card.skill_hand for card in self.cards]
        for row, own in enumerate(self._modifiers):
            supplies = [one for one in own if one.ongoing == Ongoing.SUPPLIES]
            counts[row] += sum(one.late_types == PROTECTS or bool(one.paid_with) for one in own)
            counts[row] += sum(1 + 3 * (one.concerns & FIRE) for one in supplies)
        return np.array(counts, float)


def _concerned(modifiers: list[Modifier]) -> int:
    """Return the action types that these effects forbid or are triggered by."""
    types = 0
    for modifier in modifiers:
        types |= modifier.concerns * (modifier.ongoing != Ongoing.SUPPLIES)
    return types


class Forecast:
    """`table` is [step, row, column] and `rows` gives each card's. Row 0 is that of the cards that save nothing."""

    def __init__(
        self, values: Values, savings: Savings, demand: list[Rates], resources: list[int], moves: list[bool]
    ) -> None:
        """For each step: its occasions, the resources of its terrain, and whether it leaves that terrain."""
        cards = savings.cards
        self._values, self._cards, agent = values, cards, values.agent
        self.rows = {card: row for row, card in enumerate(cards)}
        craft_costs = cache(self._craft_costs)
        durability = np.array([max(1, card.durability) for card in cards])
        is_skill = np.array([card.kind == Kind.SKILL for card in cards])
        on_die = np.array([card.durability > 0 for card in cards])
        blur = _SHORT_SIGHT * (1 - agent.skill)
        rent = is_skill * np.array([agent.rent * values.odds.face_lead(card) for card in cards]).clip(0)
        discount = blur + np.where(
            on_die, agent.item_discount, np.where(is_skill, agent.hand_discount, agent.other_discount)
        )
        traits, every = agent.trait * savings.traits(), np.arange(len(cards))
        uses, free, crafted = np.zeros((len(cards), 1 + MOST_USES)), np.zeros(len(cards)), np.zeros(len(cards))
        self.table = np.zeros((len(demand), len(cards), FORECAST_COLUMNS))
        by_type: dict[int, Floats] = {}
        for step in reversed(range(len(demand))):
            if moves[step]:
                uses = np.maximum(0, (1 - discount[:, None]) * uses - rent[:, None])
                free = np.maximum(np.minimum(0, (1 - discount) * free), (1 - discount) * free - rent) + traits
                crafted = np.maximum(0, (1 - blur - agent.hand_discount) * crafted - rent)
            for batch in _batches(demand[step]):
                saved = np.array([savings.on(occasion) for occasion, _ in batch])  # [occasion, used or free, row]
                rates = np.array([rate for _, rate in batch])[:, None]
                gains = np.maximum(0, saved[:, 0, :, None] - np.diff(uses))
                uses[:, 1:] += (rates[:, :, None] * gains).sum(axis=0)
                free += (rates * saved[:, 1]).sum(axis=0)
            row = self.table[step]
            row[:, 1 : 1 + MOST_USES] = uses[:, 1:] + free[:, None]
            whole = row[every, durability]
            row[:, CRAFTED_LATER] = crafted
            crafted = np.maximum(crafted, whole - craft_costs(resources[step]))
            row[:, IN_HAND] = np.where(is_skill & on_die, agent.hand_share * crafted, whole)
        totals: Counter[Occasion] = Counter()
        for rates_of_step in demand:
            totals.update(rates_of_step)
        for occasion, rate in totals.items():
            by_type[occasion.type_bit] = by_type.get(occasion.type_bit, 0) + rate * savings.on(occasion).sum(axis=0)
        types = sorted(by_type)
        shares = np.array([np.zeros(len(cards)) + 1e-9, *(by_type[bit] for bit in types)]).round(9)
        self.roles = [0 if not best else types[best - 1].bit_length() + 1 for best in shares.argmax(axis=0).tolist()]
        self._usual = self.table[:, :, IN_HAND].mean(axis=0).tolist()

    def _craft_costs(self, resources: int) -> Floats:
        """Return what each card costs to craft where these resources are."""
        costs = np.full(len(self._cards), np.inf)
        for row, card in enumerate(self._cards):
            for printed in self._values.tables.actions[card.first_action : card.end_action]:
                if printed.crafts:
                    costs[row] = max(printed.need, printed.cost - self._values.reader.discount(printed, resources))
        return costs

    def usual(self, card: Card) -> float:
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
