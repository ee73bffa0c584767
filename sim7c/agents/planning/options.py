"""What the options of `may` and `either`, and the numbers under a banner, are worth to a party with goals."""

from collections import defaultdict

from sim7c.agents.plan import OptionValue
from sim7c.agents.planning.reading import REMOVING, TRAVELLING
from sim7c.agents.planning.supply import LIFT, Gift, spent_by
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Test, Verb
from sim7c.tables.layout import ActionRecord, CardRecord

_WIN = 300.0  # what lifting a curse is worth, in cards
_STEP = 30.0  # and anything else that a goal needs
_SETBACK = 15.0  # the price of parting with such a thing


class GoalValues:
    """Values with a bonus for whatever the goals need."""

    def __init__(self, values: Values) -> None:
        self._values, self._supply, self._tables, self._needs = values, values.supply, values.tables, values.needs
        self._threats = self._counter_threats()
        self._tests_characters = any(condition.test == Test.CHARACTER for condition in self._tables.conditions)

    def _counter_threats(self) -> dict[int, float]:
        """Return for each counter that brings harm when it is high enough, the share of that harm for one point."""
        threats: dict[int, float] = defaultdict(float)
        ops, conditions = self._tables.ops, self._tables.conditions
        for index, op in enumerate(ops):
            for part in self._values.reader.parts(op.subject) if op.verb == Verb.IF else ():
                test = conditions[part]
                if test.test == Test.COUNTER and test.low > 0 and not test.negated:
                    harm = sum(self._values.op(guarded).total for guarded in ops[index + 1 : op.amount])
                    threats[test.subject] = min(threats[test.subject], harm / test.low)
        return threats

    def option(self, first: int) -> OptionValue:
        """Return the worth of the option whose effects start at this op."""
        value, ops = self._values.effects(first), self._values.reader.likely(first)
        gifts = self._supply.gifts(first, CardRecord())
        conditions = [self._needs[gift] for gift in sorted(gifts) if gift in self._needs]
        threat = sum(self._threats[op.subject] * op.amount * times for op, times, *_ in ops if op.verb == Verb.COUNT)
        discards = round(min(sum(op.amount * times for op, times, _ in ops if op.verb == Verb.DISCARD), 100))
        return OptionValue(
            from_hand=self._tables.ops[first].verb == Verb.DISCARD_FROM_HAND,
            worth=value.total
            - value.recovered
            + discards
            + threat
            - _SETBACK * any(spent_by(op) in self._needs for op, *_ in ops),
            recovered=value.recovered,
            progress=self._progress(gifts),
            until=0 if LIFT in gifts or not all(conditions) else next(iter(conditions), 0),
            discards=discards,
            travels=not TRAVELLING.isdisjoint(self._values.reader.verbs(first)),
            removes_this=not REMOVING.isdisjoint(self._values.reader.verbs(first)),
        )

    def _number_worth(self, number: int) -> float:
        if not number:
            return 0.0
        gifts = {(Test.HOLDING_NUMBER, number)}
        for card in self._tables.cards[self._tables.numbers[number].first_card : self._tables.numbers[number].end_card]:
            programs = [action.success for action in self._tables.actions[card.first_action : card.end_action]]
            gifts = gifts.union(*(self._supply.gifts(first, card) for first in (card.on_reveal, *programs)))
        return self._values.number(number).total + self._progress(gifts)

    def numbers_under_banners(self) -> list[float]:
        """Return the worth of each number that a banner can lead to, and 0 for the others."""
        numbers = {op.subject for op in self._tables.ops if op.verb in (Verb.BANNER, Verb.BANNER_EACH)}
        numbers |= {entry.number for entry in self._tables.banners}
        return [self._number_worth(number) if number in numbers else 0.0 for number in range(len(self._tables.numbers))]

    def suitable_characters(self, printed: ActionRecord) -> tuple[int, int]:
        """Return the characters for whom a `character is` makes an action better, and those for whom it is worse."""
        reader, favoured, punished = self._values.reader, 0, 0
        if not self._tests_characters:
            return 0, 0
        tested: list[tuple[int, float]] = [
            (index, sum(self._values.op(op).total + _STEP * self._supply.leads_on(op) for op in body))
            for index, body in reader.tests(printed.success) + reader.tests(printed.failure)
        ]
        tested += [
            (effect.condition, -1 if effect.hinders else 1)
            for effect in self._tables.modifiers
            if effect.condition and (effect.early_types | effect.late_types) & printed.type_bit
        ]
        for index, worth in tested:
            for part in (self._tables.conditions[part] for part in reader.parts(index)):
                if part.test == Test.CHARACTER and worth:
                    favoured |= ((worth > 0) != part.negated) << part.subject
                    punished |= ((worth > 0) == part.negated) << part.subject
        return favoured, punished

    def _progress(self, gifts: set[Gift]) -> float:
        return _WIN if LIFT in gifts else _STEP * any(gift in self._needs for gift in gifts)
