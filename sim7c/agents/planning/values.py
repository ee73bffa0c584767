"""What cards, numbers and actions are worth, worked out from their effects."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sim7c import limits
from sim7c.agents.plan import Ending
from sim7c.agents.planning.demand import Demand, best_uses
from sim7c.agents.planning.odds import Odds
from sim7c.agents.planning.reading import Reader
from sim7c.content.weights import Agent
from sim7c.tables.layout import WARD, Action, Card, Kind, Op, Secret, Tables, Verb

_LONGEST_FALL = 30
_DEEPEST = 12  # cards that bring cards are followed this far
_FLAT = {
    Verb.DOOM: -150.0,
    Verb.ELIMINATE: -25.0,
    Verb.FETCH: 1.5,
    Verb.LEARN: 3.0,
    Verb.GIVE_UP: -1.0,
}
_FIRE_USE = 2.5  # what lighting a fire from an item saves
_WARD = 1.0
_FIND = 1.0  # a hidden number is free, and seldom for the worse
_ROOM = 0.8  # of one more place in a hand or an item
_WEAR = 0.8
_DISPLACEMENT = 5.0  # of a failure that puts those involved elsewhere
_LAP = 20.0  # of a failure after which the current carries the barge past
_LEAVING = {Verb.DISCARD_THIS, Verb.BANISH_THIS, Verb.RETURN_THIS, Verb.GILD, Verb.REPLACE}
_TRAVELLING = {Verb.MOVE, Verb.CROSS, Verb.GO, Verb.LAND}


class Value(NamedTuple):
    """Food stands apart, since it is worth no more than the discard pile holds."""

    worth: float = 0.0
    food: float = 0.0

    @property
    def total(self) -> float:
        return self.worth + self.food


class Values:
    """The valuations for one set of tables and one agent."""

    def __init__(self, reader: Reader, odds: Odds, demand: Demand, agent: Agent) -> None:
        self.tables: Tables = reader.tables
        self.reader, self._odds, self._demand, self._agent = reader, odds, demand, agent
        self._known: dict[tuple[str, int], Value] = {}
        self._depth = 0
        self.effects, self.success = cache(self._effects), cache(self._success)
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
        values = [(self._op(op), times) for op, times, _ in self.reader.likely(first, at_fire)]
        return Value(
            sum(value.worth * times for value, times in values), sum(value.food * times for value, times in values)
        )

    def _op(self, op: Op) -> Value:
        if op.verb in (Verb.RECOVER, Verb.RESTORE):
            return Value(food=min(op.amount, 60, max(1, op.amount - self.tables.rules.recovery_penalty)))
        if op.verb == Verb.DISCARD:
            return Value(-min(op.amount, 100))
        if op.verb == Verb.WEAR:
            return Value(-_WEAR * min(op.amount, 10))
        if op.verb in (Verb.TAKE, Verb.BANNER, Verb.REVEAL):
            return self.number(op.subject)
        if op.verb == Verb.DOOM and not op.subject:
            return Value()
        if op.verb == Verb.ELIMINATE and self.tables.rules.players == 1:
            return Value(_FLAT[Verb.DOOM])
        return Value(_FLAT.get(Verb(op.verb), 0.0))

    def number(self, index: int) -> Value:
        """The mean over the cards that `take` would draw from."""

        def mean() -> Value:
            number = self.tables.numbers[index]
            stack = self.tables.stacks[number.green or number.gold]
            values = [self.card(card) for card in self.tables.cards[stack.first : stack.first + stack.size]]
            return Value(*(sum(part) / len(values) for part in zip(*values, strict=True)))

        return self._remembered(("number", index), mean)

    def card(self, card: Card) -> Value:
        """On meeting it; for a card with a durability, as an item."""

        def work_out() -> Value:
            own, more = self._by_kind(card), self.effects(card.on_reveal)
            return Value(own.worth + more.worth, own.food + more.food)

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
        return Value(best.worth + self._lasting(card) + companion, best.food)

    def _cure_cost(self, action: int) -> float:
        printed = self.tables.actions[action]
        return self._odds.outlay(printed.cost, printed.need, locked=printed.locked, stake=0, retry=True)

    def _lasting(self, card: Card) -> float:
        modifiers = self.tables.modifiers[card.first_modifier : card.end_modifier]
        traits = _WARD * any(modifier.late_types == WARD for modifier in modifiers) + _ROOM * (
            card.item_size + card.skill_hand
        )
        if card.durability:
            uses = best_uses(self._demand.savings(modifiers), card.durability)
            return (traits + max(uses, _FIRE_USE * card.durability * self.lights(card))) * self._agent.tool_worth
        free = self._demand.savings([modifier for modifier in modifiers if not modifier.price])
        priced = [best_uses(self._demand.savings([modifier]), 1) for modifier in modifiers if modifier.price]
        return traits + sum(saved * times for saved, times in free) / 2 + max(priced, default=0)

    def dread(self, state: Card) -> float:
        """What holding a State costs: its penalties, and one more discard with each State to come."""
        return self._agent.state_dread - self._lasting(state) / math.sqrt(self.tables.rules.players)

    def lights(self, card: Card) -> bool:
        actions = self.tables.actions[card.first_action : card.end_action]
        return any(Verb.LIGHT_FIRE in self.reader.verbs(action.success) for action in actions)

    def _outcome(self, action: int, first: int) -> Value:
        value = self.effects(first)
        card = self.bearers.get(action)
        if card and card.kind == Kind.STATE and self.reader.verbs(first) & _LEAVING:
            return Value(value.worth + self.dread(card), value.food)
        return value

    def _success(self, action: int) -> Value:
        printed = self.tables.actions[action]
        value = self._outcome(action, printed.success)
        return Value(value.worth + _FIND * (printed.secret == Secret.HIDDEN), value.food)

    def travels(self, action: int) -> bool:
        return bool(self.reader.verbs(self.tables.actions[action].success) & _TRAVELLING)

    def opens(self, action: int) -> bool:
        return bool(self.reader.verbs(self.tables.actions[action].success) & (_LEAVING | {Verb.CROSS}))

    def is_quarry(self, action: int) -> bool:
        printed = self.tables.actions[action]
        verbs = self.reader.verbs(printed.success)
        return verbs.isdisjoint((Verb.RECOVER, Verb.RESTORE)) and (printed.once or not verbs.isdisjoint(_LEAVING))

    def can_retry(self, action: int) -> bool:
        """Whether the action is still there after a failure, to be taken for its own sake."""
        printed, card = self.tables.actions[action], self.bearers.get(action)
        passing = card is not None and card.kind == Kind.TEMPORARY
        return not passing and not printed.mandatory and not self.reader.verbs(printed.failure) & _LEAVING

    def _steps_lost(self, printed: Action) -> float:
        """How far a failure lowers a counter that a success raises."""
        success, failure = self.reader.likely(printed.success), self.reader.likely(printed.failure)
        raised = {op.subject for op, _, _ in success if op.verb == Verb.COUNT and op.amount > 0}
        counts = [(op.amount, times) for op, times, _ in failure if op.verb == Verb.COUNT and op.subject in raised]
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
        loss += _DISPLACEMENT * bool(self.reader.verbs(printed.failure) & _TRAVELLING)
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
        if not card.durability:
            return self.card(card).total
        crafts = [action for action in self.tables.actions[card.first_action : card.end_action] if action.crafts]
        costs = [max(0, action.cost + action.need - max(action.discounts, default=0) / 2) for action in crafts]
        return max(0.0, self.card(card).total - min(costs, default=1e3))
