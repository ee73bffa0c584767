"""Reading bytecode without running it: which ops a list of effects may run, and how likely each is."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from sim7c.tables.layout import FIRE, Condition, Op, Tables, Test, Verb

TAKING = (Verb.TAKE, Verb.BANNER, Verb.REVEAL, Verb.REPLACE)
_CONTROL = (Verb.END, Verb.IF, Verb.JUMP, Verb.EVERYONE)


class Likely(NamedTuple):
    """An op, and how often it runs when its list does."""

    op: Op
    times: float
    for_everyone: bool


class Reader:
    """The effects of one set of tables."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.bearers = {action: card for card in tables.cards for action in range(card.first_action, card.end_action)}
        self.likely = cache(self._likely)
        self.verbs = cache(lambda first: {op.verb for op, _, _ in self.likely(first)})

    def _likely(self, first: int, at_fire: bool = True) -> list[Likely]:
        ops, found = self.tables.ops, []
        reach: dict[int, float] = defaultdict(float, {first: 1.0})
        shared_until = 0
        while reach:
            index = min(reach)
            op, times = ops[index], reach.pop(index)
            if op.verb == Verb.IF:
                chance = self._chance(self.tables.conditions[op.subject], at_fire)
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
                found.append(Likely(op, times, index < shared_until))
        return found

    def tests(self, first: int) -> list[tuple[Condition, list[Op]]]:
        """Each `if` of a list of effects, with the ops that it guards."""
        ops, found = self.tables.ops, []
        index = end = first
        while ops[index].verb != Verb.END or index < end:
            if ops[index].verb in _CONTROL:
                end = max(end, ops[index].amount)
            if ops[index].verb == Verb.IF:
                found.append((self.tables.conditions[ops[index].subject], ops[index + 1 : ops[index].amount]))
            index += 1
        return found

    def _chance(self, condition: Condition, at_fire: bool) -> float:
        """A guess at how often a condition holds."""
        if condition.test == Test.NEAR and 1 << condition.subject == FIRE:
            chance = float(at_fire)
        elif condition.test == Test.CONSTANT:
            chance = float(condition.subject)
        elif condition.test == Test.PLAYERS:
            chance = float(condition.low <= self.tables.rules.players <= condition.high)
        else:
            chance = 0.25 if condition.low > 0 else 0.75
        return 1 - chance if condition.negated else chance
