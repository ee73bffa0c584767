"""Reading bytecode without running it: which ops a list of effects may run, and how likely each is."""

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
_UNITS = 2.0  # a guess at a counter that multiplies an effect
_CONTROL = (Verb.END, Verb.IF, Verb.JUMP, Verb.EVERYONE)


class Likely(NamedTuple):
    """An op, and how often it runs when its list does. The ops of an option count for 0 times."""

    op: OpRecord
    times: float
    for_everyone: bool


class Reader:
    """The effects of one set of tables. It reads no cost or need, so it also serves their patched copies."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.bearers = {action: card for card in tables.cards for action in range(card.first_action, card.end_action)}
        self.first_copy = {card: index for index, card in reversed(list(enumerate(tables.cards)))}
        self.likely, self.meal_of = cache(self._likely), cache(self._meal_of)
        self.verbs = cache(lambda first: {op.verb for op, *_ in self.likely(first)})
        meals = [card for card in self.first_copy if self.meal_of(card)]
        self.food_keywords = reduce(or_, (card.keywords for card in meals), 0)
        self.eating_types = reduce(or_, (tables.actions[self.meal_of(card)].type_bit for card in meals), 0)

    def _meal_of(self, card: CardRecord) -> int:
        """Return the action that eats an item card and recovers cards, or 0."""
        for action in range(card.first_action, card.end_action if card.durability else 0):
            printed = self.tables.actions[action]
            if printed.eats and self.verbs(printed.success) & RECOVERING:
                return action
        return 0

    @staticmethod
    def discount(printed: ActionRecord, resources: int) -> int:
        """I1: return the cards that these resources save on an action."""
        bits = [bit for bit in range(printed.discounted.bit_length()) if printed.discounted >> bit & 1]
        return sum(cards for bit, cards in zip(bits, printed.discounts, strict=True) if resources >> bit & 1)

    def _likely(self, first: int, at_fire: bool = True, successes: int = 1) -> list[Likely]:
        """Return the ops that a list of effects may run, at a fire or away from one, after so many successes."""
        ops, found = self.tables.ops, []
        reach: dict[int, float] = defaultdict(float, {first: 1.0})
        shared_until = 0
        while reach:
            index = min(reach)
            op, times = ops[index], reach.pop(index)
            if op.verb == Verb.IF:
                chance = self._chance(self.tables.conditions[op.subject], at_fire, successes)
                reach[index + 1] += times * chance
                reach[op.amount] += times * (1 - chance)
            elif op.verb == Verb.JUMP:
                reach[op.amount] += times
            elif op.verb == Verb.EVERYONE:
                reach[index + 1] += times * self.tables.rules.players
                reach[op.amount] += times
                shared_until = max(shared_until, op.amount)
            elif op.verb != Verb.END:
                reach[index + 1] += times
                found += self._expanded(Likely(op, times, index < shared_until), at_fire, successes)
        return found

    def _expanded(self, outer: Likely, at_fire: bool, successes: int) -> list[Likely]:
        """Return an op, and those that it runs. `per` gives way to the effect that it multiplies."""
        op = outer.op
        if op.verb == Verb.PER:
            test = self.tables.conditions[op.subject].test
            by_players = test in (Test.PLAYERS, Test.INVOLVED)
            units = self.tables.rules.players if by_players else successes if test == Test.SUCCESSES else _UNITS
            return [Likely(self.tables.ops[op.amount], outer.times * units, outer.for_everyone)]
        inner = [one for first in self.inner(op) for one in self.likely(first, at_fire)]
        return [outer, *(one._replace(times=0.0, for_everyone=one.for_everyone or outer.for_everyone) for one in inner)]

    def inner(self, op: OpRecord) -> list[int]:
        """Return the first ops of the options of a decision, or of the effect under a `per`."""
        if op.verb in (Verb.MAY, Verb.EITHER):
            return self.tables.options[op.amount : op.amount + op.subject]
        return [op.amount] if op.verb == Verb.PER else []

    def parts(self, index: int) -> range:
        """Return the simple conditions that a condition is made of."""
        condition = self.tables.conditions[index]
        if condition.test == Test.ANY:
            return range(condition.subject, condition.subject + condition.high)
        return range(index, index + 1)

    def tests(self, first: int) -> list[tuple[int, list[OpRecord]]]:
        """Return the condition of each `if` of a list of effects, with the ops that it guards."""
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
        """Return the simple conditions that a list of effects tests."""
        return [self.tables.conditions[part] for index, _ in self.tests(first) for part in self.parts(index)]

    def _chance(self, condition: ConditionRecord, at_fire: bool, successes: int) -> float:
        """Return a guess at how often a condition holds."""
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
