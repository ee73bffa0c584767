"""The values of effects, cards and actions, estimated from a scenario's tables before play.

All values are measured in cards drawn for an action.
"""

from collections.abc import Callable, Collection
from functools import cache, reduce
from typing import NamedTuple

from sim7c.agents.plan import HUGE_COST, Purpose
from sim7c.agents.planning.fitted import FittedAgent
from sim7c.agents.planning.odds import FullDeckOdds
from sim7c.agents.planning.reading import REMOVING, TRAVELLING
from sim7c.agents.planning.supply import Supply
from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import SPECS
from sim7c.tables.codes import Kind, Ongoing, Secret, TargetKind, Test, Verb
from sim7c.tables.layout import FIRE, PROTECTS, ActionRecord, CardRecord, OpRecord

HELD = (Kind.SKILL, Kind.ITEM, Kind.QUEST, Kind.EXPERIENCE, Kind.BONUS, Kind.COMPANION)
# The cost, in cards, of failing a goal that cannot be tried again.
GOAL_STAKE = 60.0
# The most earlier successes that one failure is assumed to undo.
_MAX_SETBACK = 30
# How many levels of cards that bring further cards are followed.
_MAX_DEPTH = 24
# The extra successes to aim for in an action whose reward grows with every success.
_MORE_SUCCESSES = 4

# The values below, in cards, are set by hand, because their cases are too rare in generated curses to be fitted.

# The value of taking the card whose number is hidden in a terrain's artwork, which is free and seldom harmful.
_HIDDEN_NUMBER = 1.0
# The cost of a failure that moves the involved characters elsewhere.
_DISPLACEMENT = 5.0
# The cost of a failure after which the current carries the barge past the action.
_DRIFTING_PAST = 20.0
# The value of adding a Curse card to the deck.
_NEW_CURSE = -3.0
# The value of holding a Curse card, which keeps it out of the discard pile.
_CURSE_IN_HAND = 2.0
_NEW_SKILL = 1.5
# The minimum value of a card that a goal needs.
FOR_A_GOAL = 12.0
# The minimum value, in cards, of a card that another card, a payment or a condition requires the party to hold.
_ASKED_FOR = 2.5
# The minimum value of a card in hand, if some option can be paid for with any card.
_ANY_CARD = 1.0
# The value that a first-time player expects from a card that it has not seen.
_UNSEEN = 3.0
# The number of meals that a first-time player expects from a hunting ground.
_UNSEEN_MEALS = 2.0


class Value(NamedTuple):
    """A value in cards, split into the parts that the agent weighs differently during play.

    The parts include changes in deck size, food, and a card that is found. `plan.ActionValue` describes each field.
    """

    worth: float = 0.0
    life: float = 0.0
    recovered: float = 0.0
    food: float = 0.0
    meals: float = 0.0
    find: int = 0
    copies: float = 0.0
    # The usual value of the cards found, which are `copies` copies of the card `find`.
    found: float = 0.0

    @property
    def total(self) -> float:
        """The value as one number of cards, assuming no handicap and enough room to carry all food."""
        return self.worth + self.life + self.recovered + self.food + self.found

    def plus(self, other: "Value", times: float = 1.0) -> "Value":
        """Return this value plus `times` times `other`.

        A `Value` can record only one found card. If the two values record different cards, the card whose value is
        nearer to 0 is left out, and its value is added to `worth`.
        """
        if not any(other):
            return self
        own, new = (self.find, self.copies, self.found), (other.find, other.copies * times, other.found * times)
        rest = 0.0
        if self.find == other.find:
            new = self.find, own[1] + new[1], own[2] + new[2]
        elif not other.find or (self.find and abs(own[2]) >= abs(new[2])):
            new, rest = own, new[2]
        else:
            rest = own[2]
        return Value(
            self.worth + other.worth * times + rest,
            self.life + other.life * times,
            self.recovered + other.recovered * times,
            self.food + other.food * times,
            self.meals + other.meals * times,
            *new,
        )


def _best(values: list[Value]) -> Value:
    return max(values, key=lambda value: value.total)


class Values:
    """Estimates the values of a scenario's effects, cards and actions for one agent.

    The argument `lasting` gives the cards that each card's lasting effects usually save.
    """

    def __init__(
        self, supply: Supply, odds: FullDeckOdds, agent: FittedAgent, lasting: Callable[[CardRecord], float]
    ) -> None:
        self.reader, self.tables, self.supply = supply.reader, supply.tables, supply
        self.odds, self.agent, self._lasting = odds, agent, lasting
        self.wanted = supply.wanted()
        self.needs = supply.needs(self.wanted)
        self._numbers: dict[int, Value] = {}
        self._depth = 0
        self.effects, self.success, self.stake = cache(self._effects), cache(self._success), cache(self._stake)
        self.expected_cost, self.purpose, self.net = cache(self._expected_cost), cache(self._purpose), cache(self._net)
        self.best_prize, self.worst_event = cache(self._best_prize), cache(self._worst_event)
        self.offered, self.floor, self.repeats = cache(self._offered), cache(self._floor), cache(self._repeats)

    def _effects(self, first: int, at_fire: bool = True, successes: int = 1) -> Value:
        """Return the expected value of the list of effects that starts at the instruction `first`."""
        total = Value()
        for op, times, _ in self.reader.expected_ops(first, at_fire, successes):
            total = total.plus(self.op(op, at_fire), times) if times else total
        return total

    def op(self, op: OpRecord, at_fire: bool = True) -> Value:
        """Return the value of one effect instruction. A `may` or `either` has the value of its best option."""
        if op.verb not in SPECS:
            options = [self.effects(first, at_fire) for first in self.reader.inner(op)]
            return _best(options if op.verb == Verb.EITHER else [Value(), *options])
        spec = SPECS[Verb.DOOM if op.verb == Verb.ELIMINATE and self.tables.rules.players == 1 else op.verb]
        if spec.traits & Trait.TAKES:
            return self.number(op.subject)
        if spec.traits & Trait.RECOVERS:
            return Value(recovered=min(op.amount, spec.most, max(1, op.amount - self.tables.rules.recovery_penalty)))
        worth = spec.value * min(op.amount, spec.most) * (op.verb != Verb.DOOM or op.subject != 0)
        if op.verb == Verb.LEARN:
            worth = self.agent.learning
        return Value(life=worth) if op.verb == Verb.DISCARD else Value(worth)

    def number(self, index: int) -> Value:
        """Return the mean value of taking a card with the number `index`.

        If such a card leads back to its own number, the repetition adds nothing.
        """
        if index not in self._numbers and self._depth < _MAX_DEPTH:
            self._numbers[index] = total = Value()
            self._depth += 1
            for card, chance in self.reader.chances_of(index).items():
                total = total.plus(self._taken(card), chance)
            self._depth -= 1
            self._numbers[index] = total
        return self._numbers.get(index, Value())

    def _taken(self, card: CardRecord) -> Value:
        """Return the value that the agent expects from taking a card.

        A first-time player knows only States, food and experience, which every party meets early. It expects a fixed
        value from any other card.
        """
        common = card.kind in (Kind.STATE, Kind.EXPERIENCE) or self.reader.meal_of(card)
        return Value(_UNSEEN) if self.agent.knowledge == "first-time" and not common else self.card(card)

    def card(self, card: CardRecord) -> Value:
        """Return the value of taking a card, including its effects when revealed."""
        return self._by_kind(card).plus(self.effects(card.on_reveal))

    def _by_kind(self, card: CardRecord) -> Value:
        """Return the value of taking a card, not counting its effects when revealed."""
        actions = range(card.first_action, card.end_action)
        if card.kind in (Kind.SKILL, Kind.CURSE):  # Taking such a card adds it to the Action Deck.
            return Value(_NEW_CURSE if card.kind == Kind.CURSE else _NEW_SKILL)
        if card.kind == Kind.STATE:
            cures = [self.unaided_cost(action, 0.0) for action in actions]
            return Value(-min([-self.held(card), *cures]), -self.agent.state_discards * card.discards)
        if meal := self.reader.meal_of(card):
            return Value(food=self.success(meal).recovered, meals=1)
        if card.kind in HELD:
            return Value(find=self.reader.first_copy[card], copies=1, found=self.held(card))
        forced = [self.net(action) for action in actions if self.tables.actions[action].mandatory]
        if card.kind in (Kind.TEMPORARY, Kind.PERMANENT):
            return _best(forced or [Value(), *map(self.net, actions)])
        return _best(forced or [Value()])

    def held(self, card: CardRecord) -> float:
        """Return the usual value, in cards, of holding `card`."""
        return max(self.floor(card), self.base(card) + self._lasting(card))

    def base(self, card: CardRecord) -> float:
        """Return the value of holding `card`, not counting what its lasting effects do to actions."""
        if card.kind not in HELD:
            return -self.agent.state_dread if card.kind == Kind.STATE else _CURSE_IN_HAND * (card.kind == Kind.CURSE)
        actions = [
            action for action in range(card.first_action, card.end_action) if self.purpose(action) == Purpose.GAIN
        ]
        own = max([0.0, *(self.net(action).total for action in actions)])
        traits = sum(
            (effect.late_types == PROTECTS or effect.paid_with != 0)
            + (effect.ongoing == Ongoing.SUPPLIES) * (1 + 3 * (effect.concerns & FIRE))
            for effect in self.reader.lasting(card)
        )
        return (
            own
            + self.agent.trait * (traits + card.item_size + card.skill_hand)
            + (self.number(card.companion).total if card.companion else 0)
        )

    def _floor(self, card: CardRecord) -> float:
        """Return a card's minimum value, which it has if a goal, another card or a payment may require holding it."""
        if card.kind not in HELD:
            return -HUGE_COST
        assets = self.supply.by_holding(card) | {(Test.HOLDING_NUMBER, card.number)}
        if not assets.isdisjoint(self.needs):
            return FOR_A_GOAL
        if card.kind not in (Kind.SKILL, Kind.ITEM, Kind.BONUS):
            return -HUGE_COST
        asked = card.kind != Kind.SKILL and (
            card in self.supply.bannered or not assets.isdisjoint(self.supply.asked_for)
        )
        pays = self.supply.pays_from_hand and card.kind != Kind.ITEM
        return max(_ASKED_FOR * asked, _ANY_CARD * pays, self.agent.payer * self.supply.chance_to_pay(card))

    def certain_harm(self, first: int) -> Value:
        """Return the value of the harmful effects that run every time in the list of effects starting at `first`."""
        certain = ((self.op(op), times) for op, times, _ in self.reader.expected_ops(first) if times >= 1)
        return reduce(lambda total, part: total.plus(*part), (part for part in certain if part[0].total < 0), Value())

    def relief(self, card: CardRecord) -> Value:
        """Return the value of getting rid of a harmful card such as a State; zero for any other card."""
        burden = card.kind == Kind.STATE or (self._lasting(card) < 0 and self.floor(card) < 0)
        found = self.agent.state_dread * (card.kind == Kind.STATE) - self._lasting(card)
        return Value(find=self.reader.first_copy[card], copies=-1, found=found) if burden else Value()

    def _outcome(self, action: int, first: int, at_fire: bool = True, successes: int = 0) -> Value:
        """Return the value of an action's effects starting at `first`, including the removal of a harmful card."""
        value, card = self.effects(first, at_fire, successes), self.reader.card_of_action.get(action)
        if card and self.reader.verbs(first) & REMOVING and (card.kind == Kind.STATE or self._lasting(card) < 0):
            return value.plus(self.relief(card))
        return value

    def _usual_successes(self, printed: ActionRecord) -> int:
        """Return the typical successes of an action whose effects depend on their number; otherwise 0."""
        return max(printed.need, round(printed.cost * self.odds.successes_per_card)) if printed.reads_successes else 0

    def _success(self, action: int) -> Value:
        """Return the value of one success of `action`, not counting the action's cost."""
        printed, card = self.tables.actions[action], self.reader.card_of_action.get(action)
        value = self._outcome(action, printed.success, True, self._usual_successes(printed))
        if card and card.hunting_ground and self.agent.knowledge == "first-time" and not value.meals:
            return Value(food=_UNSEEN_MEALS * (1 + _UNSEEN), meals=_UNSEEN_MEALS)
        return value.plus(Value(_HIDDEN_NUMBER * (printed.secret == Secret.HIDDEN)))

    def raw_food(self, action: int) -> float:
        """Return the number of cards that a success of `action` recovers immediately when there is no fire."""
        printed = self.tables.actions[action]
        return self.effects(printed.success, False, self._usual_successes(printed)).recovered

    def tier(self, action: int, counter_worth: dict[int, float]) -> tuple[int, float]:
        """Return how many successes beyond an action's need are most worth drawing for, and the value they add.

        `counter_worth` gives the value of one point of each counter. The result is (0, 0.0) if extra successes add
        nothing.
        """
        printed = self.tables.actions[action]

        def worth(successes: int) -> float:
            ops = self.reader.expected_ops(printed.success, True, successes)
            counts = [(op.subject, op.amount * times) for op, times, _ in ops if op.verb == Verb.COUNT]
            progress = sum(counter_worth.get(counter, 0.0) * amount for counter, amount in counts)
            return self.effects(printed.success, True, successes).total + progress

        usual = self._usual_successes(printed)
        tested = (
            self.tables.conditions[part]
            for index, _ in self.reader.tests(printed.success)
            for part in self.reader.parts(index)
        )
        thresholds = [condition.low for condition in tested if condition.test == Test.SUCCESSES]
        gains = [
            (threshold - printed.need, worth(threshold) - worth(usual))
            for threshold in thresholds or [usual + _MORE_SUCCESSES]
        ]
        gains = [(more, min(gain, GOAL_STAKE)) for more, gain in gains if 0 < more < 100 and gain > 0]
        return max(gains, key=lambda pair: pair[1] - pair[0], default=(0, 0.0))

    def has_verb(self, action: int, verbs: Collection[int]) -> bool:
        """Return whether a success of `action` may run an effect with any of `verbs`."""
        return not self.reader.verbs(self.tables.actions[action].success).isdisjoint(verbs)

    def turns_back_a_clock(self, action: int) -> bool:
        """Return whether a success of `action` moves a counter away from a harmful threshold."""
        return any(
            op.verb == Verb.COUNT and op.subject == clock.counter and op.amount * clock.direction < 0
            for clock in self.tables.clocks
            for op, *_ in self.reader.expected_ops(self.tables.actions[action].success)
        )

    def opens(self, action: int) -> bool:
        """Return whether a success of `action` crosses an obstacle, or removes the card it is printed on."""
        return self.has_verb(action, REMOVING | {Verb.CROSS})

    def can_retry(self, action: int) -> bool:
        """Return whether the party may choose to try `action` again after failing it."""
        printed, card = self.tables.actions[action], self.reader.card_of_action.get(action)
        passing = card is not None and card.kind == Kind.TEMPORARY
        return not passing and not printed.mandatory and not self.reader.verbs(printed.failure) & REMOVING

    def steps_lost(self, printed: ActionRecord) -> float:
        """Return by how much a failure of an action lowers the counters that its success raises."""
        success, failure = self.reader.expected_ops(printed.success), self.reader.expected_ops(printed.failure)
        raised = {op.subject for op, *_ in success if op.verb == Verb.COUNT and op.amount > 0}
        counts = [(op.amount, times) for op, times, _ in failure if op.verb == Verb.COUNT and op.subject in raised]
        return sum(min(-amount, _MAX_SETBACK) * times for amount, times in counts if amount < 0)

    def _stake(self, action: int) -> tuple[float, float]:
        """Return the cost of failing an action, as a value in cards drawn and a number of deck cards lost."""
        printed, card = self.tables.actions[action], self.reader.card_of_action.get(action)
        if not printed.need:
            return 0.0, 0.0
        loss = Value().plus(self._outcome(action, printed.failure), -1)
        more = _DISPLACEMENT * bool(self.reader.verbs(printed.failure) & TRAVELLING)
        more += self.agent.wear * bool(card and card.durability and not card.keeps_durability and not printed.crafts)
        if lost := self.steps_lost(printed):
            more += min(lost, 3) * min(30, self.unaided_cost(action, 0.0))
        if card and printed.section and self.tables.sites[self.tables.numbers[card.number].site].downstream:
            more += _DRIFTING_PAST
        if not self.can_retry(action):
            loss = loss.plus(self.success(action))
            more += GOAL_STAKE * (action in self.wanted)
        life = loss.life + loss.recovered + loss.food
        return loss.total - life + more, life

    def unaided_cost(self, action: int, stake: float, retry: bool = True) -> float:
        """Return the expected cost in cards of an action without any help, if a failure costs `stake`."""
        printed = self.tables.actions[action]
        return self.odds.expected_cost(printed.cost, printed.need, printed.locked, max(0.0, stake), retry)

    def _expected_cost(self, action: int) -> float:
        """Return the expected cost in cards of an action, with the help that a party usually has.

        Some help is assumed because an action that cannot succeed unaided would otherwise have no finite cost.
        """
        printed, stake = self.tables.actions[action], max(0.0, sum(self.stake(action)))
        return self.odds.usual_cost(
            self.reader.cost(printed), printed.need, printed.locked, stake, self.can_retry(action)
        )

    def _repeats(self, action: int) -> float:
        """Return how many times the party is expected to succeed at `action` during one visit."""
        printed = self.tables.actions[action]
        removals = sum(times for op, times, _ in self.reader.expected_ops(printed.success) if op.verb in REMOVING)
        return self.agent.repeats if self.success(action).food and not printed.once and removals < 1 else 1.0

    def _net(self, action: int) -> Value:
        """Return the value of a success of `action` minus the action's expected cost."""
        return self.success(action).plus(Value(-self.expected_cost(action)))

    def _purpose(self, action: int) -> Purpose:
        printed, card = self.tables.actions[action], self.reader.card_of_action.get(action)
        if printed.target_kind != TargetKind.NOTHING or card is None:
            return Purpose.NONE
        if printed.crafts:
            return Purpose.CRAFT
        if self.has_verb(action, {Verb.LIGHT_FIRE}):
            return Purpose.FIRE
        if action == self.reader.meal_of(card):
            return Purpose.EAT
        gain = self.success(action)
        voluntary = not printed.mandatory and not self.has_verb(action, TRAVELLING)
        tempting = gain.total > 0 or gain.copies or (printed.reads_successes and self.tier(action, {})[0])
        tempting = tempting or self.turns_back_a_clock(action)
        useful = gain.food + gain.recovered > 0 or action not in self.wanted
        return Purpose.GAIN if voluntary and tempting and useful else Purpose.NONE

    def _offered(self, site: int, purpose: Purpose) -> list[int]:
        """Return the actions with this purpose that are available when `site` is first explored."""
        return [action for action in self.supply.actions_at.get(site, ()) if self.purpose(action) == purpose]

    def _worst_event(self, area: int) -> float:
        """Return the cost in cards of the worst event that exploring in an area can bring."""
        return max([0.0, *(-self.card(card).total for card in self.reader.chances_of(self.tables.areas[area].number))])

    def _best_prize(self, site: int) -> int:
        """Return the optional action at `site` with the highest net value, or 0 if there is none."""
        return max(self.offered(site, Purpose.GAIN), key=lambda action: self.net(action).total, default=0)
