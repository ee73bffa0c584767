"""Static analysis of compiled effects: which instructions a list of effects may run, and how often.

An "op" is one instruction. A list of effects is identified by the index of its first op, usually called `first`.
"""

from collections import defaultdict
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.codes import Test, Verb
from sim7c.tables.layout import FIRE, ActionRecord, CardRecord, ConditionRecord, OpRecord, Tables

TAKING = opcodes_with(Trait.BRINGS)
REMOVING = opcodes_with(Trait.REMOVES_THIS)
TRAVELLING = opcodes_with(Trait.TRAVELS)
RECOVERING = opcodes_with(Trait.RECOVERS)
# The assumed value of a counter that multiplies an effect, since the real one is unknown before play.
_ASSUMED_COUNTER = 2.0
_CONTROL = (Verb.END, Verb.IF, Verb.JUMP, Verb.EVERYONE)


class ExpectedOp(NamedTuple):
    """An effect instruction, and the expected number of times that it runs when its list of effects does.

    Instructions inside an option of a `may` or `either` have `times` 0. `for_everyone` says that the instruction
    applies to every involved character.
    """

    op: OpRecord
    times: float
    for_everyone: bool


class EffectReader:
    """Answers questions about a scenario's compiled effects without running them.

    It never reads an action's cost or need, so variants of a scenario that differ only in those can share one reader.
    """

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.card_of_action = {
            action: card for card in tables.cards for action in range(card.first_action, card.end_action)
        }
        self.first_copy = {card: index for index, card in reversed(list(enumerate(tables.cards)))}
        self.expected_ops, self.meal_of = cache(self._expected_ops), cache(self._meal_of)
        self.verbs = cache(lambda first: {op.verb for op, *_ in self.expected_ops(first)})
        meals = [card for card in self.first_copy if self.meal_of(card)]
        self.food_keywords = reduce(or_, (card.keywords for card in meals), 0)
        self.eating_types = reduce(or_, (tables.actions[self.meal_of(card)].type_bit for card in meals), 0)

    def _meal_of(self, card: CardRecord) -> int:
        """Return the action that eats an item card to recover cards, or 0 if the card is not food."""
        for action in range(card.first_action, card.end_action if card.durability else 0):
            printed = self.tables.actions[action]
            if printed.eats and self.verbs(printed.success) & RECOVERING:
                return action
        return 0

    @staticmethod
    def discount(printed: ActionRecord, resources: int) -> int:
        """Return by how many cards the `resources`, one bit each, lower the cost of an action (rule I1)."""
        bits = [bit for bit in range(printed.discounted.bit_length()) if printed.discounted >> bit & 1]
        return sum(cards for bit, cards in zip(bits, printed.discounts, strict=True) if resources >> bit & 1)

    def _expected_ops(self, first: int, at_fire: bool = True, successes: int = 1) -> list[ExpectedOp]:
        """Return each instruction that the effects starting at `first` may run, with its expected count.

        `at_fire` and `successes` are the circumstances under which the effects' conditions are judged.
        """
        ops, found = self.tables.ops, []
        pending: dict[int, float] = defaultdict(float, {first: 1.0})
        shared_until = 0
        while pending:
            index = min(pending)
            op, times = ops[index], pending.pop(index)
            if op.verb == Verb.IF:
                chance = self._chance(self.tables.conditions[op.subject], at_fire, successes)
                pending[index + 1] += times * chance
                pending[op.amount] += times * (1 - chance)
            elif op.verb == Verb.JUMP:
                pending[op.amount] += times
            elif op.verb == Verb.EVERYONE:
                pending[index + 1] += times * self.tables.rules.players
                pending[op.amount] += times
                shared_until = max(shared_until, op.amount)
            elif op.verb != Verb.END:
                pending[index + 1] += times
                found += self._expanded(ExpectedOp(op, times, index < shared_until), at_fire, successes)
        return found

    def _expanded(self, outer: ExpectedOp, at_fire: bool, successes: int) -> list[ExpectedOp]:
        """Return an instruction together with those nested in it. A `per` is replaced by the effect it repeats."""
        op = outer.op
        if op.verb == Verb.PER:
            test = self.tables.conditions[op.subject].test
            by_players = test in (Test.PLAYERS, Test.INVOLVED)
            units = (
                self.tables.rules.players if by_players else successes if test == Test.SUCCESSES else _ASSUMED_COUNTER
            )
            return [ExpectedOp(self.tables.ops[op.amount], outer.times * units, outer.for_everyone)]
        inner = [nested for first in self.inner(op) for nested in self.expected_ops(first, at_fire)]
        return [
            outer,
            *(nested._replace(times=0.0, for_everyone=nested.for_everyone or outer.for_everyone) for nested in inner),
        ]

    def inner(self, op: OpRecord) -> list[int]:
        """Return where the effects nested in `op` start: the options of a `may` or `either`, or the body of a `per`."""
        if op.verb in (Verb.MAY, Verb.EITHER):
            return self.tables.options[op.amount : op.amount + op.subject]
        return [op.amount] if op.verb == Verb.PER else []

    def parts(self, index: int) -> range:
        """Return the indices of the simple conditions that make up the condition `index`."""
        condition = self.tables.conditions[index]
        if condition.test == Test.ANY:
            return range(condition.subject, condition.subject + condition.high)
        return range(index, index + 1)

    def tests(self, first: int) -> list[tuple[int, list[OpRecord]]]:
        """Return the condition of each `if` in the effects starting at `first`, with the instructions it guards."""
        ops, found = self.tables.ops, []
        index = end = first
        while ops[index].verb != Verb.END or index < end:
            if ops[index].verb in _CONTROL:
                end = max(end, ops[index].amount)
            if ops[index].verb == Verb.IF:
                found.append((ops[index].subject, ops[index + 1 : ops[index].amount]))
            index += 1
        return found

    def tested(self, first: int) -> list[ConditionRecord]:
        """Return the simple conditions that the effects starting at `first` test."""
        return [self.tables.conditions[part] for index, _ in self.tests(first) for part in self.parts(index)]

    def _chance(self, condition: ConditionRecord, at_fire: bool, successes: int) -> float:
        """Return a rough estimate of the probability that a condition holds."""
        if condition.test == Test.NEAR and 1 << condition.subject == FIRE:
            chance = float(at_fire)
        elif condition.test == Test.CONSTANT:
            chance = float(condition.subject)
        elif condition.test == Test.SUCCESSES:
            chance = float(condition.low <= successes <= condition.high)
        elif condition.test == Test.PLAYERS:
            chance = float(condition.low <= self.tables.rules.players <= condition.high)
        elif condition.test == Test.CHARACTER:
            dealt = self.tables.seated[: self.tables.rules.players].count(0) / self.tables.character_count
            chance = 1.0 if condition.subject in self.tables.seated else dealt
        elif condition.test in (Test.ANY, Test.DIFFERENCE):
            chance = 0.5
        else:
            chance = 0.25 if condition.low > 0 else 0.75
        return 1 - chance if condition.negated else chance
