"""What a card saves on one occasion: by a use that wears or discards it, and for free."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c.agents.plan import SEVEN_WORTHS, Purpose
from sim7c.agents.planning.demand import Occasion
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.odds import Odds
from sim7c.agents.planning.reading import REMOVING, Reader
from sim7c.agents.planning.values import HELD, Values
from sim7c.tables.codes import Kind, Ongoing, Test
from sim7c.tables.layout import CURSE_IS_KEPT, CURSE_IS_STAR, FIRE, PROTECTS, CardRecord, ModifierRecord

Floats = NDArray[np.float64]

_FORBIDDEN = 4.0  # the cost of an action that cannot be taken,
_GOAL_FORBIDDEN = 30.0  # and of a goal
_CURSE_KEPT = 0.3
_CONDITIONAL = 0.5  # the share of the occasions on which a condition holds, or a keyword price can be paid
_PARTNER_HELD = 0.5  # the chance to hold the other card of a pair
_OUTCOME_SHARES = (1.0, 0.8, 0.2)  # of all actions, the successful and the failed ones; by `Modifier.ignores`


def has_forecast(card: CardRecord) -> bool:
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


def _gift(modifiers: list[ModifierRecord]) -> Gift | None:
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


class Gifts:
    """What lasting effects save on the draw of an action. It reads no cost or need of the tables."""

    def __init__(self, reader: Reader, odds: Odds, agent: FittedAgent) -> None:
        self.cards = [CardRecord(), *filter(has_forecast, reader.first_copy)]
        self._odds, self._agent, self._food_keywords = odds, agent, reader.food_keywords
        self._modifiers = [reader.tables.modifiers[card.first_modifier : card.end_modifier] for card in self.cards]
        self._types = [card.affects | _concerned(own) for card, own in zip(self.cards, self._modifiers, strict=True)]
        self.on, self._gifts, self._saved = cache(self._on), cache(self._gifts_for), cache(self._saved_by)
        self.ongoing = cache(self._ongoing)
        self._unlocked = list(_unlocked(reader, self.cards, self._modifiers))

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
        agent = self._agent
        used, free = [0.0] * len(self.cards), [0.0] * len(self.cards)
        shape = occasion._replace(type_bit=0, is_goal=False)
        for row, plain, priced in self._gifts(occasion.type_bit):
            card, saved = self.cards[row], self._saved(shape, plain)
            if not card.durability or card.keeps_durability:
                used[row] = max(0.0, self._saved(shape, priced))
                free[row] += saved * (agent.passive_worth if card.kind == Kind.SKILL else 1.0)
            else:
                used[row] = agent.tool_worth * max(0.0, saved, self._saved(shape, priced) / card.durability)
                if occasion.recovers and card.keywords & self._food_keywords:  # I2: each meal renews it
                    free[row] += agent.renewed * saved
        for row, effect in self._unlocked:
            if (effect.early_types | effect.late_types) & occasion.type_bit:
                free[row] += _PARTNER_HELD * self._saved(shape, _gift([effect]))
        return np.array([used, free])

    def _saved_by(self, occasion: Occasion, gift: Gift | None) -> float:
        if gift is None:
            return 0.0
        cost, need, outlay = occasion.cost, occasion.need, self._odds.usual_outlay
        terms = occasion.locked, occasion.stake, occasion.retry
        aided = outlay(max(0, cost + gift.cards), need - gift.successes, *terms, gift.counting)
        if gift.cards < 0 and occasion.locked:
            aided = min(aided, outlay(cost, need - gift.successes, *terms, gift.counting))
        saved = outlay(cost, need, *terms, 0) - aided + cost * (gift.mastery >= max(cost, need))
        return gift.share * (saved + gift.recovered * occasion.recovers + _CURSE_KEPT * gift.keeps_curses)

    def _ongoing(self, type_bit: int) -> list[tuple[int, ModifierRecord]]:
        """Return the effects that forbid these types or are triggered by them, each with the row of its card."""
        rows = [row for row, *_ in self._gifts(type_bit) if self.cards[row].unusual]
        return [(row, one) for row in rows for one in self._modifiers[row] if one.concerns & type_bit]

    def traits(self) -> Floats:
        """Return each card's number of effects that change no draw: protections, room and supplies."""
        counts = [card.item_size + card.skill_hand for card in self.cards]
        for row, own in enumerate(self._modifiers):
            supplies = [one for one in own if one.ongoing == Ongoing.SUPPLIES]
            counts[row] += sum(one.late_types == PROTECTS or bool(one.paid_with) for one in own)
            counts[row] += sum(1 + 3 * (one.concerns & FIRE) for one in supplies)
        return np.array(counts, float)


class Savings:
    """What each card saves, by its gifts and by the effects whose worth depends on costs and needs."""

    def __init__(self, gifts: Gifts, values: Values) -> None:
        self.cards, self.traits, self.values, self._gifts = gifts.cards, gifts.traits, values, gifts
        self.on, self.craft_costs = cache(self._on), cache(self._craft_costs)
        actions = [
            (row, one) for row, card in enumerate(self.cards) for one in range(card.first_action, card.end_action)
        ]
        self._lighters = [(row, one) for row, one in actions if values.purpose(one) == Purpose.FIRE]
        self._crafts = [(row, values.tables.actions[one]) for row, one in actions if values.tables.actions[one].crafts]

    def _on(self, occasion: Occasion) -> Floats:
        """Return [by a use or for free, row]."""
        saved = self._gifts.on(occasion).copy()
        for row, modifier in self._gifts.ongoing(occasion.type_bit):
            saved[1, row] += self._ongoing(modifier, occasion)
        for row, action in () if occasion.type_bit else self._lighters:
            saved[0, row] = max(saved[0, row], occasion.fire_cost - self.values.outlay(action))
        if occasion.teaches:
            saved[0, [card.kind == Kind.EXPERIENCE for card in self.cards]] = self.values.agent.experience
        return saved

    def _ongoing(self, modifier: ModifierRecord, occasion: Occasion) -> float:
        share = _CONDITIONAL if modifier.condition else 1.0
        if modifier.ongoing == Ongoing.FORBIDS:
            return -share * (_GOAL_FORBIDDEN if occasion.is_goal else _FORBIDDEN)
        if modifier.ongoing != Ongoing.TRIGGERS:
            return 0.0
        share *= _CONDITIONAL**2 if self.values.reader.verbs(modifier.effects) & REMOVING else 1.0
        return share * _OUTCOME_SHARES[modifier.ignores] * self.values.effects(modifier.effects).total

    def _craft_costs(self, resources: int) -> Floats:
        """Return what each card costs to craft where these resources are."""
        costs = np.full(len(self.cards), np.inf)
        for row, printed in self._crafts:
            saved = Reader.discount(printed, resources) if printed.discounted & resources else 0
            costs[row] = max(printed.need, printed.cost - saved)
        return costs


def _unlocked(
    reader: Reader, cards: list[CardRecord], modifiers: list[list[ModifierRecord]]
) -> Iterator[tuple[int, ModifierRecord]]:
    """Yield each row with an effect that works only when its card and another are both held."""
    effects = [(row, one) for row, own in enumerate(modifiers) for one in own if cards[row].kind in HELD]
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
        if effect.sevens and not any(one.seven_worth for one in modifiers[row]):
            partners = [
                (other, one) for other, one in effects if one.seven_worth and one.late_types & effect.late_types
            ]
            for other, partner in partners[:1]:
                shared = effect.late_types & partner.late_types
                both = ModifierRecord(late_types=shared, successes=effect.sevens * partner.seven_worth)
                yield from ((row, both), (other, both))


def _concerned(modifiers: list[ModifierRecord]) -> int:
    """Return the action types that these effects forbid or are triggered by."""
    types = 0
    for modifier in modifiers:
        types |= modifier.concerns * (modifier.ongoing != Ongoing.SUPPLIES)
    return types
