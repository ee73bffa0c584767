"""What the options of `may` and `either`, and the numbers under a banner, are worth to a party with goals."""

from collections import defaultdict

from sim7c.agents.plan import OptionValue
from sim7c.agents.planning.reading import REMOVING, TRAVELLING
from sim7c.agents.planning.supply import LIFT, Gift, Supply, spent_by
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Test, Verb
from sim7c.tables.layout import Card

_WIN = 300.0  # what lifting a curse is worth, in cards
_STEP = 30.0  # and anything else that a goal needs
_SETBACK = 15.0  # the price of parting with such a thing


class GoalValues:
    """Values with a bonus for whatever the goals need."""

    def __init__(self, values: Values, supply: Supply, needs: dict[Gift, int]) -> None:
        self._values, self._supply, self._tables = values, supply, values.tables
        self._needs = needs
        self._threats = self._counter_threats()

    def _counter_threats(self) -> dict[int, float]:
        """For each counter that brings harm when it is high enough, the share of that harm for one point."""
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
        """The worth of the option whose effects start at this op."""
        value, ops = self._values.effects(first), self._values.reader.likely(first)
        gifts = self._supply.gifts(first, Card())
        conditions = [self._needs[gift] for gift in sorted(gifts) if gift in self._needs]
        threat = sum(self._threats[op.subject] * op.amount * times for op, times, *_ in ops if op.verb == Verb.COUNT)
        return OptionValue(
            from_hand=self._tables.ops[first].verb == Verb.DISCARD_FROM_HAND,
            worth=value.worth + threat - _SETBACK * any(spent_by(op) in self._needs for op, *_ in ops),
            food=value.food,
            progress=self._progress(gifts),
            until=0 if LIFT in gifts or not all(conditions) else next(iter(conditions), 0),
            discards=round(min(sum(op.amount * times for op, times, *_ in ops if op.verb == Verb.DISCARD), 100)),
            travels=not TRAVELLING.isdisjoint(self._values.reader.verbs(first)),
            removes_this=not REMOVING.isdisjoint(self._values.reader.verbs(first)),
        )

    def number_worth(self, number: int) -> float:
        """The worth of taking a card of this number."""
        if not number:
            return 0.0
        gifts = {(Test.HOLDING_NUMBER, number)}
        for card in self._tables.cards[self._tables.numbers[number].first_card : self._tables.numbers[number].end_card]:
            programs = [action.success for action in self._tables.actions[card.first_action : card.end_action]]
            gifts = gifts.union(*(self._supply.gifts(first, card) for first in (card.on_reveal, *programs)))
        return self._values.number(number).total + self._progress(gifts)

    def worth_of_a_success(self, action: int) -> float:
        """What each success of the draw is worth through the action's effects `per success`."""
        first = self._tables.actions[action].success
        counted = [op for op, _, _, per_success in self._values.reader.likely(first) if per_success and op.amount > 0]
        needed = any(op.verb == Verb.COUNT and (Test.COUNTER, op.subject) in self._needs for op in counted)
        return self._values.per_success(first).total + _STEP * needed

    def _progress(self, gifts: set[Gift]) -> float:
        return _WIN if LIFT in gifts else _STEP * any(gift in self._needs for gift in gifts)
