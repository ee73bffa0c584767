"""Static analysis of compiled effects: which instructions a list of effects may run, and how often.

An "op" is one instruction. A list of effects is identified by the index of its first op, usually called `first`.
"""

from collections import Counter, defaultdict
from functools import cache, reduce
from itertools import takewhile
from operator import or_
from typing import NamedTuple

from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.clocks import whole_list
from sim7c.tables.codes import Kind, Test, Verb
from sim7c.tables.layout import (
    FIRE,
    ActionRecord,
    BannerRecord,
    CardRecord,
    ConditionRecord,
    ModifierRecord,
    OpRecord,
    Tables,
)

TAKING = opcodes_with(Trait.BRINGS)
REMOVING = opcodes_with(Trait.REMOVES_THIS)
TRAVELLING = opcodes_with(Trait.TRAVELS)
RECOVERING = opcodes_with(Trait.RECOVERS)
# The assumed value of a counter that multiplies an effect, since the real one is unknown before play.
_ASSUMED_COUNTER = 2.0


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

    It keeps no action's cost or need, so versions of a scenario that differ only in those can share one reader.
    """

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.card_of_action = {
            action: card for card in tables.cards for action in range(card.first_action, card.end_action)
        }
        self.first_copy = {card: index for index, card in reversed(list(enumerate(tables.cards)))}
        self.expected_ops, self.meal_of = cache(self._expected_ops), cache(self._meal_of)
        self.verbs = cache(lambda first: {op.verb for op, *_ in self.expected_ops(first)})
        self.chances_of = cache(self._chances_of)
        meals = [card for card in self.first_copy if self.meal_of(card)]
        taken = (op.subject for op, times, _ in self.expected_ops(tables.setup) if op.verb in TAKING and times >= 1)
        quests = [card for number in taken for card in self.chances_of(number) if card.kind == Kind.QUEST]
        # The lasting effects that the curse puts on the party from the start, everywhere and at no price.
        self.standing = [
            effect
            for card in quests
            for effect in self.lasting(card)
            if not (effect.condition or effect.area or effect.price)
        ]
        self.food_keywords = reduce(or_, (card.keywords for card in meals), 0)
        self.eating_types = reduce(or_, (tables.actions[self.meal_of(card)].type_bit for card in meals), 0)

    def _meal_of(self, card: CardRecord) -> int:
        """Return the action that eats an item card to recover cards, or 0 if the card is not food."""
        for action in range(card.first_action, card.end_action if card.durability else 0):
            printed = self.tables.actions[action]
            if printed.eats and self.verbs(printed.success) & RECOVERING:
                return action
        return 0

    def _chances_of(self, index: int) -> dict[CardRecord, float]:
        """Return the chance of each card that the card number `index` can bring, before any has been taken."""
        stack = self.tables.stacks[self.tables.numbers[index].green or self.tables.numbers[index].gold]
        copies = Counter(self.tables.cards[stack.first : stack.first + stack.size])
        return {card: count / stack.size for card, count in copies.items()}

    def lasting(self, card: CardRecord) -> list[ModifierRecord]:
        """Return a card's lasting effects."""
        return self.tables.modifiers[card.first_modifier : card.end_modifier]

    def cost(self, printed: ActionRecord) -> int:
        """Return the cards that an action costs under the lasting effects that the curse starts with."""
        effects = (effect for effect in self.standing if effect.early_types & printed.type_bit)
        return max(0, printed.cost + sum(effect.more - effect.cut * (not printed.locked) for effect in effects))

    def banners(self, op: OpRecord) -> list[BannerRecord]:
        """Return the changes that the banners on held cards can make to the card number that an instruction takes."""
        entries = self.tables.banners[op.amount :] if op.verb in (Verb.BANNER, Verb.BANNER_EACH) else []
        return list(takewhile(lambda entry: entry.card or entry.number, entries))

    def _expected_ops(self, first: int, at_fire: bool = True, successes: int = 1) -> list[ExpectedOp]:
        """Return each instruction that the effects starting at `first` may run, with its expected count.

        `at_fire` and `successes` are the circumstances under which the effects' conditions are evaluated.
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
        first, count = (condition.subject, condition.high) if condition.test == Test.ANY else (index, 1)
        return range(first, first + count)

    def listed(self, first: int) -> dict[int, OpRecord]:
        """Return the instructions of the list of effects that starts at `first`, by their indices."""
        return {index: self.tables.ops[index] for index in whole_list(self.tables, first)}

    def tests(self, first: int) -> list[tuple[int, list[OpRecord]]]:
        """Return the condition of each `if` in the effects starting at `first`, with the instructions it guards."""
        ifs = ((index, op) for index, op in self.listed(first).items() if op.verb == Verb.IF)
        return [(op.subject, self.tables.ops[index + 1 : op.amount]) for index, op in ifs]

    def chance_in_play(self, character: int) -> float:
        """Return the chance that a character is played. It is 1 for character 0, the owner of the common cards."""
        seated = self.tables.seated[: self.tables.rules.players]
        return 1.0 if character in (0, *seated) else seated.count(0) / self.tables.character_count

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
            chance = self.chance_in_play(condition.subject)
        elif condition.test in (Test.ANY, Test.DIFFERENCE):
            chance = 0.5
        else:
            chance = 0.25 if condition.low > 0 else 0.75
        return 1 - chance if condition.negated else chance
