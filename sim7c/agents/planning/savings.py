"""How many cards each card saves the party on one action.

Savings come in two kinds: those from a use that wears the card's item or discards the card, and those that the card
gives for free while it is held. Results are arrays with one entry for each card whose value depends on the way ahead. A
`row` is such a card's index.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import SEVEN_WORTHS, Purpose
from sim7c.agents.planning.demand import Occasion
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.odds import FullDeckOdds
from sim7c.agents.planning.reading import REMOVING, EffectReader
from sim7c.agents.planning.values import HELD, Values
from sim7c.kernel.bonuses import discount
from sim7c.tables.codes import Kind, Ongoing, Test
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, FIRE, CardRecord, ModifierRecord

Floats = NDArray[np.float64]

# The cost, in cards, of a lasting effect that forbids an ordinary action.
FORBIDDEN_COST = 4.0
# The cost, in cards, of a lasting effect that forbids an action needed for a goal.
_FORBIDDEN_GOAL_COST = 30.0
# The value, in cards, of being allowed to keep a Curse card in hand after an action.
_CURSE_KEPT_VALUE = 0.3
# The assumed share of actions for which the condition of a lasting effect holds.
_CONDITIONAL = 0.5
# The assumed chance of holding the second card, for an effect that needs two cards together.
_PARTNER_HELD = 0.5
# The share of actions that set off a trigger, indexed by `Modifier.ignores`: all, successes only, failures only.
_OUTCOME_SHARES = (1.0, 0.8, 0.2)


def has_forecast(card: CardRecord) -> bool:
    """Return whether a card's value depends on the actions that lie ahead, as that of a tool or a State does."""
    lasting = card.first_modifier < card.end_modifier and card.kind in (*HELD, Kind.STATE, Kind.PERMANENT)
    return lasting or card.durability > 0 or card.kind == Kind.EXPERIENCE


class CombinedEffect(NamedTuple):
    """The combined effect of several lasting effects on one action."""

    cards: int
    successes: int
    # Encodes what a lucky seven is worth, and whether Curse cards count as stars.
    scoring_rule: int
    mastery: int
    recovered: int
    keeps_curses: bool
    share: float  # The share of actions to which the effects apply.


def _combine(modifiers: list[ModifierRecord]) -> CombinedEffect | None:
    """Return the combined effect of the lasting effects `modifiers` on an action, or None if there are none."""
    if not modifiers:
        return None
    return CombinedEffect(
        cards=sum(modifier.more - modifier.cut for modifier in modifiers),
        successes=sum(
            modifier.successes + modifier.sevens * modifier.seven_worth + bool(modifier.redraw)
            for modifier in modifiers
        ),
        scoring_rule=min(sum(modifier.seven_worth for modifier in modifiers), SEVEN_WORTHS - 1)
        + SEVEN_WORTHS * any(modifier.curse_rules & CURSE_IS_STAR for modifier in modifiers),
        mastery=max(modifier.mastery for modifier in modifiers),
        recovered=sum(modifier.recovered for modifier in modifiers),
        keeps_curses=any(modifier.curse_rules & CURSE_IS_KEPT for modifier in modifiers),
        share=_CONDITIONAL if all(modifier.condition for modifier in modifiers) else 1.0,
    )


class DrawSavings:
    """Computes how many cards each card's lasting effects save on the draw of an action.

    It never reads an action's cost or need from the tables, so versions of a scenario that differ only in those can
    share it.
    """

    def __init__(self, reader: EffectReader, odds: FullDeckOdds, agent: FittedAgent) -> None:
        self.cards = [CardRecord(), *filter(has_forecast, reader.first_copy)]
        self._odds, self._agent, self._modifiers = odds, agent, list(map(reader.lasting, self.cards))
        self.on, self._effects, self._saved = cache(self._on), cache(self._effects_for), cache(self._saved_by)
        self.lasting = cache(self._lasting)
        self._unlocked = list(_unlocked(reader, self.cards, self._modifiers))

    def _lasting(self, type_bit: int) -> list[tuple[int, ModifierRecord]]:
        """Return the lasting effects that bear on an action type, each with its card's index."""
        rows = enumerate(self._modifiers)
        return [(row, effect) for row, own in rows for effect in own if types_of(effect) & type_bit]

    def _effects_for(self, type_bit: int) -> list[tuple[int, CombinedEffect | None, CombinedEffect | None]]:
        """Return (card index, free effects, paid effects) for each card that changes the draw of an action type."""
        groups = defaultdict[int, tuple[list[ModifierRecord], list[ModifierRecord]]](lambda: ([], []))
        for row, effect in self.lasting(type_bit):
            if not (effect.ongoing or effect.paid_with or self.cards[row].kind == Kind.PERMANENT):
                groups[row][effect.price > 0].append(effect)
        return [(row, _combine(free), _combine(priced)) for row, (free, priced) in groups.items()]

    def _on(self, occasion: Occasion) -> Floats:
        """Return how many cards each card saves on one action, as an array with two rows and a column for each card.

        Row 0 has the savings from using the card up or wearing it, and row 1 has those from merely holding it.
        """
        agent = self._agent
        used, free = [0.0] * len(self.cards), [0.0] * len(self.cards)
        shape = occasion._replace(type_bit=0, is_goal=False)
        for row, plain, priced in self._effects(occasion.type_bit):
            card, saved = self.cards[row], self._saved(shape, plain)
            if not card.durability or card.keeps_durability:
                used[row] = max(0.0, self._saved(shape, priced))
                free[row] += saved * (agent.passive_worth if card.kind == Kind.SKILL else 1.0)
            else:
                used[row] = agent.tool_worth * max(0.0, saved, self._saved(shape, priced) / card.durability)
        for row, effect in self._unlocked:
            if (effect.early_types | effect.late_types) & occasion.type_bit:
                free[row] += _PARTNER_HELD * self._saved(shape, _combine([effect]))
        return np.array([used, free], np.float64) * float(
            agent.goal_saving if occasion.is_goal and occasion.need else 1.0
        )

    def _saved_by(self, occasion: Occasion, combined: CombinedEffect | None) -> float:
        """Return how many cards the lasting effects in `combined` save on one action."""
        if combined is None:
            return 0.0
        cost, need, expected_cost = occasion.cost, occasion.need, self._odds.usual_cost
        terms = occasion.locked, occasion.stake, occasion.retry
        aided = expected_cost(max(0, cost + combined.cards), need - combined.successes, *terms, combined.scoring_rule)
        if combined.cards < 0 and occasion.locked:
            aided = min(aided, expected_cost(cost, need - combined.successes, *terms, combined.scoring_rule))
        saved = expected_cost(cost, need, *terms, 0) - aided + cost * (combined.mastery >= max(cost, need))
        return combined.share * (
            saved + combined.recovered * occasion.recovers + _CURSE_KEPT_VALUE * combined.keeps_curses
        )


class Savings:
    """Computes how many cards each card saves on an action, including triggers, fires and experience."""

    def __init__(self, draw_savings: DrawSavings, values: Values) -> None:
        self.cards, self.values, self._draw_savings = draw_savings.cards, values, draw_savings
        self.on, self.craft_costs = cache(self._on), cache(self._craft_costs)
        actions = [
            (row, action) for row, card in enumerate(self.cards) for action in range(card.first_action, card.end_action)
        ]
        self._lighters = [(row, action) for row, action in actions if values.purpose(action) == Purpose.FIRE]
        self._crafts = [
            (row, values.tables.actions[action]) for row, action in actions if values.tables.actions[action].crafts
        ]

    def _on(self, occasion: Occasion) -> Floats:
        """Return how many cards each card saves on one action, as an array with two rows and a column for each card.

        Row 0 has the savings from using the card up or wearing it, and row 1 has those from merely holding it.
        """
        saved = self._draw_savings.on(occasion).copy()
        for row, modifier in self._draw_savings.lasting(occasion.type_bit):
            saved[1, row] += self._ongoing(modifier, occasion)
        for row, action in () if occasion.type_bit else self._lighters:
            saved[0, row] = max(saved[0, row], occasion.fire_cost - self.values.expected_cost(action))
        if occasion.teaches:
            saved[0, [card.kind == Kind.EXPERIENCE for card in self.cards]] = (
                self.values.agent.experience * occasion.teaches
            )
        return saved

    def _ongoing(self, modifier: ModifierRecord, occasion: Occasion) -> float:
        """Return the value, for one action, of an effect that forbids it or is triggered by it; 0 for others."""
        share = _CONDITIONAL if modifier.condition else 1.0
        if modifier.ongoing == Ongoing.FORBIDS:
            return -share * (_FORBIDDEN_GOAL_COST if occasion.is_goal else FORBIDDEN_COST)
        if modifier.ongoing != Ongoing.TRIGGERS:
            return 0.0
        share *= _CONDITIONAL**2 if self.values.reader.verbs(modifier.effects) & REMOVING else 1.0
        return share * _OUTCOME_SHARES[modifier.ignores] * self.values.effects(modifier.effects).total

    def _craft_costs(self, resources: int) -> Floats:
        """Return the cost of crafting each card where `resources` are available; infinite if it has no craft."""
        costs = np.full(len(self.cards), np.inf)
        for row, printed in self._crafts:
            at_hand = (1 << bit for bit in range(resources.bit_length()) if (resources & printed.discounted) >> bit & 1)
            costs[row] = max(
                printed.need,
                self.values.reader.cost(printed) - sum(discount(printed, resource) for resource in at_hand),
            )
            triggered = (effect for effect in self.values.reader.standing if effect.concerns & printed.type_bit)
            costs[row] -= sum(self.values.certain_harm(effect.effects).total for effect in triggered)
        return costs


def _unlocked(
    reader: EffectReader, cards: list[CardRecord], modifiers: list[list[ModifierRecord]]
) -> Iterator[tuple[int, ModifierRecord]]:
    """Yield (card index, effect) for each effect that works only when two cards are held together.

    The index is that of a card which gets the credit for the effect, because the effect would not work without it.
    """
    effects = [(row, modifier) for row, own in enumerate(modifiers) for modifier in own if cards[row].kind in HELD]
    supplied = [0] * len(cards)
    for row, effect in effects:
        supplied[row] |= effect.concerns * (effect.ongoing == Ongoing.SUPPLIES) & ~FIRE
    for row, effect in effects:
        for part in (reader.tables.conditions[part] for part in reader.parts(effect.condition) if effect.condition):
            for other, card in enumerate(cards if part.low > 0 and not part.negated else ()):
                bits = {Test.NEAR: supplied[other], Test.HOLDING_KEYWORD: card.keywords}.get(Test(part.test), 0)
                is_named = part.test == Test.HOLDING_NUMBER and part.subject == card.number
                if other != row and card.kind in HELD and (is_named or (bits and bits >> part.subject & 1)):
                    yield other, effect
        if effect.sevens and not any(modifier.seven_worth for modifier in modifiers[row]):
            partners = [
                (other, modifier)
                for other, modifier in effects
                if modifier.seven_worth and modifier.late_types & effect.late_types
            ]
            for other, partner in partners[:1]:
                shared = effect.late_types & partner.late_types
                both = ModifierRecord(late_types=shared, successes=effect.sevens * partner.seven_worth)
                yield from ((row, both), (other, both))


def types_of(effect: ModifierRecord) -> int:
    """Return the action types, one bit each, that a lasting effect changes, forbids or is triggered by."""
    return effect.early_types | effect.late_types | effect.concerns * (effect.ongoing != Ongoing.SUPPLIES)
