"""What cards, numbers and actions are worth, worked out from their effects."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.plan import Ending
from sim7c.agents.planning.demand import Demand, best_uses
from sim7c.agents.planning.means import Means
from sim7c.agents.planning.odds import Odds
from sim7c.agents.planning.reading import RECOVERING, REMOVING, TRAVELLING, Reader
from sim7c.content.language.verbs import Trait
from sim7c.content.language.weights import Agent
from sim7c.tables.bytecode import SPECS
from sim7c.tables.codes import Kind, Ongoing, Secret, Verb
from sim7c.tables.layout import FIRE, PROTECTS, Action, Card, Modifier, Op, Tables

_LONGEST_FALL = 30
_DEEPEST = 12  # cards that bring cards are followed this far
_FIRE_USE = 2.5  # what lighting a fire from an item saves
_PROTECTION = 1.0
_FIND = 1.0  # a hidden number is free, and seldom for the worse
_ROOM = 0.8  # of one more place in a hand or an item
_DISPLACEMENT = 5.0  # of a failure that puts those involved elsewhere
_LAP = 20.0  # of a failure after which the current carries the barge past
_NEW_CURSE = -3.0  # of one more Curse card in the deck
_CURSE_IN_HAND = 2.0  # where it cannot be drawn from the discard pile
_NEW_SKILL = 1.0  # of one more Skill card in the deck, beside a share of what it can do
_SKILL_KEPT = 0.3
_USES_WITHOUT_WEAR = 10
_FORBIDDEN = 4.0  # for each action that cannot be taken
_GOAL_FORBIDDEN = 30.0
_MOST_ONGOING = 30.0
_OUTCOME_SHARES = (1.0, 0.8, 0.2)  # of all actions, the successful and the failed ones; by `Modifier.ignores`
AMPLE_DRAW = 6  # cards, where each success is worth more than the cards that it takes


class Value(NamedTuple):
    """Food stands apart, since it is worth no more than the discard pile holds."""

    worth: float = 0.0
    food: float = 0.0

    @property
    def total(self) -> float:
        return self.worth + self.food

    def plus(self, other: "Value", times: float = 1.0) -> "Value":
        return Value(self.worth + other.worth * times, self.food + other.food * times)


class Values:
    """The valuations for one set of tables and one agent."""

    def __init__(self, reader: Reader, odds: Odds, demand: Demand, means: Means, agent: Agent) -> None:
        self.tables: Tables = reader.tables
        self.reader, self._odds, self._demand, self._agent = reader, odds, demand, agent
        self._means = means
        self._known: dict[tuple[str, int], Value] = {}
        self._depth = 0
        self.effects, self.success = cache(self._effects), cache(self._success)
        self.per_success = cache(lambda first, at_fire=True: self._sum(first, at_fire, per_success=True))
        self.stake, self.outlay = cache(self._stake), cache(self._outlay)
        self.bearers = reader.bearers

    def _remembered(self, key: tuple[str, int], work_out: Callable[[], Value]) -> Value:
        """A card that leads back to itself counts as nothing the second time."""
        if key not in self._known:
            if self._depth > 2 * _DEEPEST:
                return Value()
            self._known[key] = Value()
            self._depth += 1
            self._known[key] = work_out()
            self._depth -= 1
        return self._known[key]

    def _effects(self, first: int, at_fire: bool = True) -> Value:
        """With one success, where an effect is `per success`."""
        return self._sum(first, at_fire, per_success=False).plus(self.per_success(first, at_fire))

    def _sum(self, first: int, at_fire: bool, *, per_success: bool) -> Value:
        total = Value()
        for likely in self.reader.likely(first, at_fire):
            if likely.times and likely.per_success == per_success:
                total = total.plus(self.op(likely.op, at_fire), likely.times)
        return total

    def op(self, op: Op, at_fire: bool = True) -> Value:
        """By the table of effects. A decision is worth its best option."""
        if op.verb not in SPECS:
            options = [self.effects(first, at_fire) for first in self.reader.inner(op)]
            return max([*options, *[Value()] * (op.verb != Verb.EITHER)], key=lambda value: value.total)
        spec = SPECS[op.verb]
        if spec.traits & Trait.TAKES:
            return self.number(op.subject)
        if spec.traits & Trait.RECOVERS:
            returned = min(op.amount, spec.most, max(1, op.amount - self.tables.rules.recovery_penalty))
            return Value(food=spec.value * returned)
        if op.verb == Verb.DOOM and not op.subject:
            return Value()
        if op.verb == Verb.ELIMINATE and self.tables.rules.players == 1:
            spec = SPECS[Verb.DOOM]
        return Value(spec.value * min(op.amount, spec.most))

    def number(self, index: int) -> Value:
        """The mean over the cards that `take` would draw from."""

        def mean() -> Value:
            number = self.tables.numbers[index]
            stack = self.tables.stacks[number.green or number.gold]
            values = [self._on_taking(card) for card in self.tables.cards[stack.first : stack.first + stack.size]]
            return Value(*(sum(part) / len(values) for part in zip(*values, strict=True)))

        return self._remembered(("number", index), mean)

    def _on_taking(self, card: Card) -> Value:
        """A Skill or Curse card with a number goes into the deck."""
        if card.kind not in (Kind.SKILL, Kind.CURSE):
            return self.card(card)
        worth = _NEW_CURSE if card.kind == Kind.CURSE else _NEW_SKILL + _SKILL_KEPT * self.in_hand(card)
        return Value(worth).plus(self.effects(card.on_reveal))

    def card(self, card: Card) -> Value:
        """On meeting it; for a card with a durability, as an item."""

        def work_out() -> Value:
            return self._by_kind(card).plus(self.effects(card.on_reveal))

        return self._remembered(("card", card.design), work_out)

    def _by_kind(self, card: Card) -> Value:
        actions = range(card.first_action, card.end_action)
        if card.kind == Kind.STATE:
            cures = [self._cure_cost(action) for action in actions]
            return Value(-min([self.dread(card), *cures]) - 1.5 * card.discards)
        if card.kind == Kind.EXPERIENCE:
            return Value(self._agent.experience if self.tables.advanced else 0)
        if card.kind in (Kind.TERRAIN, Kind.OBSTACLE, Kind.WEATHER, Kind.CURSE, Kind.NONE):
            return Value()
        forced = [action for action in actions if self.tables.actions[action].mandatory]
        if forced:
            return max(map(self.net, forced), key=lambda value: value.total)
        usable = [action for action in actions if not self.tables.actions[action].crafts]
        best = max([Value(), *map(self.net, usable)], key=lambda value: value.total)
        companion = self.number(card.companion).total if card.companion else 0
        own = Value(best.worth + self._lasting(card) + companion, best.food)
        may_go = card.kind in (Kind.ITEM, Kind.BONUS, Kind.SKILL) and own.total >= 0
        return own.plus(Value(max(0.0, self._means.worth(card) - own.total))) if may_go else own

    def _cure_cost(self, action: int) -> float:
        printed = self.tables.actions[action]
        return self._odds.outlay(printed.cost, printed.need, locked=printed.locked, stake=0, retry=True)

    def _lasting(self, card: Card) -> float:
        modifiers = self.tables.modifiers[card.first_modifier : card.end_modifier]
        traits = _PROTECTION * any(modifier.late_types == PROTECTS for modifier in modifiers) + _ROOM * (
            card.item_size + card.skill_hand
        )
        traits += sum(map(self._ongoing, modifiers))
        free = self._demand.savings([modifier for modifier in modifiers if not modifier.price])
        priced = max((best_uses(self._demand.savings([one]), 1) for one in modifiers if one.price), default=0)
        if card.durability:
            uses = _USES_WITHOUT_WEAR if card.keeps_durability else card.durability
            saved = max(best_uses(free, uses), _FIRE_USE * uses * self.lights(card))
            return (traits + saved + priced) * self._agent.tool_worth
        return traits + sum(saved * times for saved, times in free) / 2 + priced

    def _ongoing(self, modifier: Modifier) -> float:
        """The worth of a lasting effect that forbids, supplies or is triggered."""
        if modifier.ongoing == Ongoing.SUPPLIES:
            return (
                _PROTECTION + self._demand.discounts(modifier.concerns) / 2 + 2 * _FIRE_USE * (modifier.concerns & FIRE)
            )
        if modifier.ongoing == Ongoing.FORBIDS:
            goal = _GOAL_FORBIDDEN * bool(modifier.concerns & self._demand.goal_types)
            return -max(goal, min(_FORBIDDEN * self._demand.occasions(modifier), _MOST_ONGOING))
        if modifier.ongoing == Ongoing.TRIGGERS:
            times = self._demand.occasions(modifier) * _OUTCOME_SHARES[modifier.ignores] / 2
            times = min(times, 1) if self.reader.verbs(modifier.effects) & REMOVING else times
            return max(-_MOST_ONGOING, min(times * self.effects(modifier.effects).total, _MOST_ONGOING))
        return 0.0

    def dread(self, state: Card) -> float:
        """What holding a State costs: its penalties, and one more discard with each State to come."""
        return self._agent.state_dread - self._lasting(state) / math.sqrt(self.tables.rules.players)

    def lights(self, card: Card) -> bool:
        actions = self.tables.actions[card.first_action : card.end_action]
        return any(Verb.LIGHT_FIRE in self.reader.verbs(action.success) for action in actions)

    def _outcome(self, action: int, first: int) -> Value:
        card = self.bearers.get(action)
        relief = self.relief(card) if card and self.reader.verbs(first) & REMOVING else 0.0
        return self.effects(first).plus(Value(relief))

    def relief(self, card: Card) -> float:
        """The worth of being rid of a State, or of a card whose lasting effects forbid actions or take a toll."""
        if card.kind == Kind.STATE:
            return self.dread(card)
        return max(0.0, -sum(map(self._ongoing, self.tables.modifiers[card.first_modifier : card.end_modifier])))

    def _success(self, action: int) -> Value:
        printed = self.tables.actions[action]
        value = self._outcome(action, printed.success).plus(Value(_FIND * (printed.secret == Secret.HIDDEN)))
        return value.plus(self._from_the_draw(printed, at_fire=True))

    def raw_food(self, action: int) -> float:
        """What a success recovers at once, away from a fire."""
        printed = self.tables.actions[action]
        return self.effects(printed.success, at_fire=False).food + self._from_the_draw(printed, at_fire=False).food

    def _from_the_draw(self, printed: Action, *, at_fire: bool) -> Value:
        """What the effects `per success` add to `effects`, which counts one success."""
        each, mean = self.per_success(printed.success, at_fire), self._odds.successes_a_card
        usual = max(printed.need, printed.cost * mean)
        if self.ample_draw(printed, self.per_success(printed.success).total) * mean <= usual:
            return Value().plus(each, usual - 1)
        return Value(usual / mean - AMPLE_DRAW).plus(each, AMPLE_DRAW * mean - 1)

    def ample_draw(self, printed: Action, worth_of_a_success: float) -> int:
        """The cards to draw for the sake of further successes; 0 if they do not pay."""
        return AMPLE_DRAW * (not printed.locked and worth_of_a_success * self._odds.successes_a_card > 1)

    def travels(self, action: int) -> bool:
        return bool(self.reader.verbs(self.tables.actions[action].success) & TRAVELLING)

    def opens(self, action: int) -> bool:
        return bool(self.reader.verbs(self.tables.actions[action].success) & (REMOVING | {Verb.CROSS}))

    def is_quarry(self, action: int) -> bool:
        printed = self.tables.actions[action]
        verbs = self.reader.verbs(printed.success)
        return verbs.isdisjoint(RECOVERING) and (printed.once or not verbs.isdisjoint(REMOVING))

    def can_retry(self, action: int) -> bool:
        """Whether the action is still there after a failure, to be taken for its own sake."""
        printed, card = self.tables.actions[action], self.bearers.get(action)
        passing = card is not None and card.kind == Kind.TEMPORARY
        return not passing and not printed.mandatory and not self.reader.verbs(printed.failure) & REMOVING

    def _steps_lost(self, printed: Action) -> float:
        """How far a failure lowers a counter that a success raises."""
        success, failure = self.reader.likely(printed.success), self.reader.likely(printed.failure)
        raised = {op.subject for op, *_ in success if op.verb == Verb.COUNT and op.amount > 0}
        counts = [(op.amount, times) for op, times, *_ in failure if op.verb == Verb.COUNT and op.subject in raised]
        return sum(min(-amount, _LONGEST_FALL) * times for amount, times in counts if amount < 0)

    def _setback(self, printed: Action) -> float:
        """What it costs to make those steps up."""
        lost = self._steps_lost(printed)
        each = lost and self._odds.outlay(printed.cost, printed.need, locked=printed.locked, stake=0, retry=True)
        return min(lost, 3) * min(30, each)

    def ending(self, action: int) -> Ending:
        printed = self.tables.actions[action]
        return Ending(
            recovered=round(min(self.effects(printed.success, at_fire=False).food, limits.DECK)),
            discarded=round(min(max(0, -self.effects(printed.failure).total), limits.DECK)),
            setback=round(min(self._steps_lost(printed), _LONGEST_FALL)),
        )

    def _stake(self, action: int) -> float:
        printed, card = self.tables.actions[action], self.bearers.get(action)
        loss = -self._outcome(action, printed.failure).total
        loss += _DISPLACEMENT * bool(self.reader.verbs(printed.failure) & TRAVELLING)
        loss += self._setback(printed)
        if card and printed.section and self.tables.sites[self.tables.numbers[card.number].site].downstream:
            loss += _LAP
        return max(0.0, loss if self.can_retry(action) else loss + self.success(action).total)

    def _outlay(self, action: int) -> float:
        printed = self.tables.actions[action]
        stake, retry = self.stake(action), self.can_retry(action)
        return self._odds.outlay(printed.cost, printed.need, locked=printed.locked, stake=stake, retry=retry)

    def net(self, action: int) -> Value:
        success = self.success(action)
        return Value(success.worth - self.outlay(action), success.food)

    def in_hand(self, card: Card) -> float:
        """A Skill card that must be crafted is worth its item less the cost, with resources at hand half the time."""
        if card.kind == Kind.CURSE:
            return _CURSE_IN_HAND
        if not card.durability:
            return self.card(card).total
        crafts = [action for action in self.tables.actions[card.first_action : card.end_action] if action.crafts]
        costs = [max(0, action.cost + action.need - max(action.discounts, default=0) / 2) for action in crafts]
        return max(self._means.worth(card), self.card(card).total - min(costs, default=1e3))
