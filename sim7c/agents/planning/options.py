"""The values of the options of `may` and `either` effects, and of the cards that banners lead to.

These values include a bonus for anything that brings the party closer to its goals.

A banner is a symbol beside a card number. A party that holds a matching item may raise that number, and so take another
card.
"""

from sim7c.agents.plan import OptionValue
from sim7c.agents.planning.reading import REMOVING, TRAVELLING
from sim7c.agents.planning.supply import LIFT, Asset, spent_by
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Test, Verb
from sim7c.tables.layout import ActionRecord, CardRecord

_LIFT_VALUE = 300.0  # The value, in cards, of lifting a curse.
_PROGRESS_VALUE = 30.0  # The value, in cards, of gaining a card or a counter that a goal needs.
_SETBACK_COST = 15.0  # The cost, in cards, of giving up a card or a counter that a goal needs.


class GoalValues:
    """Values effects and cards with an added bonus for whatever the party's goals need."""

    def __init__(self, values: Values) -> None:
        self._values, self._supply, self._tables, self._needs = values, values.supply, values.tables, values.needs
        self.tests_characters = any(condition.test == Test.CHARACTER for condition in self._tables.conditions)

    def option(self, first: int, ticks: int) -> OptionValue:
        """Return the value of one option of a `may` or `either` effect, whose instructions start at index `first`.

        `ticks` is the row of `Plan.ticks` that says how far the option advances the deadline counters.
        """
        value, ops = self._values.effects(first), self._values.reader.expected_ops(first)
        assets = self._supply.assets(first, CardRecord())
        conditions = [self._needs[asset] for asset in sorted(assets) if asset in self._needs]
        discards = round(min(sum(op.amount * times for op, times, _ in ops if op.verb == Verb.DISCARD), 100))
        return OptionValue(
            from_hand=self._tables.ops[first].verb == Verb.DISCARD_FROM_HAND,
            worth=value.total
            - value.recovered
            + discards
            - _SETBACK_COST * any(spent_by(op) in self._needs for op, *_ in ops),
            recovered=value.recovered,
            progress=self._progress(assets),
            until=0 if LIFT in assets or not all(conditions) else next(iter(conditions), 0),
            ticks=ticks,
            discards=discards,
            travels=not TRAVELLING.isdisjoint(self._values.reader.verbs(first)),
            removes_this=not REMOVING.isdisjoint(self._values.reader.verbs(first)),
        )

    def _number_worth(self, number: int) -> float:
        assets = {(Test.HOLDING_NUMBER, number)}
        for card in self._tables.cards[self._tables.numbers[number].first_card : self._tables.numbers[number].end_card]:
            programs = [action.success for action in self._tables.actions[card.first_action : card.end_action]]
            assets = assets.union(*(self._supply.assets(first, card) for first in (card.on_reveal, *programs)))
        return self._values.number(number).total + self._progress(assets)

    def numbers_under_banners(self) -> list[float]:
        """Return a value for each card number that a banner can lead to, and 0 for all other numbers.

        A banner is a symbol beside a card number. A party that holds a matching item may raise that number, and so take
        another card.
        """
        numbers = {op.subject for op in self._tables.ops if op.verb in (Verb.BANNER, Verb.BANNER_EACH)}
        numbers |= {entry.number for entry in self._tables.banners}
        return [
            self._number_worth(number) if number and number in numbers else 0.0
            for number in range(len(self._tables.numbers))
        ]

    def suitable_characters(self, printed: ActionRecord) -> tuple[int, int]:
        """Return the characters for whom an action goes better, and those for whom it goes worse, one bit each."""
        reader, favoured, punished = self._values.reader, 0, 0
        tested: list[tuple[int, float]] = [
            (index, sum(self._values.op(op).total + _PROGRESS_VALUE * self._supply.leads_on(op) for op in body))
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

    def _progress(self, assets: set[Asset]) -> float:
        """Return the bonus value of gaining these cards or counters, if they help to lift a curse."""
        return _LIFT_VALUE if LIFT in assets else _PROGRESS_VALUE * any(asset in self._needs for asset in assets)
