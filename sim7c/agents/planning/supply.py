"""Goals, and which actions bring the cards and counts that they need."""

import copy
from collections import Counter, defaultdict
from functools import cache, cached_property

from sim7c import limits
from sim7c.agents.plan import SUPPLIER_SLOTS, Goal, Span
from sim7c.agents.planning.reading import TAKING, Reader
from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.codes import Kind, Ongoing, Test, Verb
from sim7c.tables.layout import CardRecord, OpRecord, Tables

Gift = tuple[Test, int]
"""Something that an effect gives and a condition can ask for: a test and its subject."""

LIFT: Gift = (Test.CONSTANT, -1)
_MOST_SUPPLIERS = 8
_REPLACING = opcodes_with(Trait.REPLACES)
_PROGRESS = opcodes_with(Trait.PROGRESS)


def lifting(curse: int) -> Gift:
    """Return the gift that stands for the lifting of this one of the curses played."""
    return Test.CONSTANT, -2 - curse


def spent_by(op: OpRecord) -> Gift | None:
    """Return what an op takes away that a goal might need."""
    if op.verb == Verb.COUNT and op.amount < 0:
        return Test.COUNTER, op.subject
    if op.verb in (Verb.RETURN, Verb.GIVE_UP):
        return Test.HOLDING_NUMBER, op.subject
    return (Test.HOLDING_KEYWORD, op.subject) if op.verb == Verb.GIVE_UP_KEYWORD else None


class Supply:
    """For each number and counter, the actions whose success gives it. Goals come first."""

    def __init__(self, reader: Reader, goals: list[int]) -> None:
        self.reader, self.tables, self._bearers, self._goals = reader, reader.tables, reader.bearers, goals
        self.gifts_of = cache(lambda action: self.gifts(self.tables.actions[action].success, self._bearers[action]))
        self.givers: dict[Gift, list[int]] = defaultdict(list)
        self.suppliers = [0]
        for action in dict.fromkeys([*goals, *reader.bearers]):
            for gift in self.gifts_of(action):
                self.givers[gift].append(action)
        self.homes = self._homes()
        self.actions_at: dict[int, list[int]] = defaultdict(list)  # those of the cards that are first laid at a site
        for number, sites in self.homes.items():
            card = self.tables.cards[self.tables.stacks[self.tables.numbers[number].green].first]
            for site in sites:
                self.actions_at[site] += range(card.first_action, card.end_action)
        tables = self.tables
        self.asked_for = {*map(spent_by, tables.ops), *((one.test, one.subject) for one in tables.conditions)}
        self.bannered = {tables.cards[entry.card] for entry in tables.banners if entry.card}
        self.pays_from_hand = any(tables.ops[first].verb == Verb.DISCARD_FROM_HAND for first in tables.options)

    def copy_for(self, tables: Tables) -> "Supply":
        """Return a copy that can be changed by itself, for tables that may have other costs and needs."""
        other = copy.copy(self)
        other.tables, other.suppliers = tables, list(self.suppliers)
        other.givers = defaultdict(list, {gift: list(givers) for gift, givers in self.givers.items()})
        return other

    def prefer(self, actions: list[int]) -> None:
        """Put these actions first among the suppliers of whatever they give."""
        preferred = set(actions)
        for givers in self.givers.values():
            givers.sort(key=lambda action: action not in preferred)

    def amount(self, action: int, gift: Gift) -> int:
        """Return how much of a gift one success of an action gives."""
        ops = self.reader.likely(self.tables.actions[action].success) if gift[0] == Test.COUNTER else []
        counts = [op.amount for op, *_ in ops if op.verb == Verb.COUNT and op.subject == gift[1]]
        return max([1, *counts]) if gift in self.gifts_of(action) else 0

    def chance_to_pay(self, card: CardRecord) -> float:
        """Return the chance that an effect which is paid for with one of this card's keywords is in play."""
        return max((chance for keyword, chance in self._prices if keyword & card.keywords), default=0.0)

    @cached_property
    def _prices(self) -> list[tuple[int, float]]:
        seated = self.tables.seated[: self.tables.rules.players]
        dealt = seated.count(0) / self.tables.character_count
        return [
            (modifier.paid_with, dealt if card.owner and card.owner not in seated else 1.0)
            for card in self.reader.first_copy
            for modifier in self.tables.modifiers[card.first_modifier : card.end_modifier]
            if modifier.paid_with
        ]

    def gifts(self, first: int, bearer: CardRecord) -> set[Gift]:
        """Return what a list of effects gives, itself or through the `on_reveal` of the cards that it takes."""
        tables = self.tables
        gifts: set[Gift] = set()
        programs, seen = [first], set[int]()
        while programs and len(seen) < 32:
            first = programs.pop()
            seen.add(first)
            for op, *_ in self.reader.likely(first):
                if op.verb == Verb.COUNT and op.amount > 0:
                    gifts.add((Test.COUNTER, op.subject))
                elif op.verb == Verb.LIFT and op.subject:
                    gifts |= {LIFT, lifting(op.subject.bit_length() - 1)}
                elif op.verb == Verb.CRAFT:
                    gifts |= self.by_holding(bearer)
                for number in self._numbers_taken(op, bearer):
                    gifts.add((Test.HOLDING_NUMBER, number))
                    cards = tables.cards[tables.numbers[number].first_card : tables.numbers[number].end_card]
                    programs += {card.on_reveal for card in cards} - seen - {0}
                    gifts |= self.by_holding(cards[0]) if cards else set()
        return gifts

    def by_holding(self, card: CardRecord) -> set[Gift]:
        """Return a card's keywords, and the resources that it supplies."""
        modifiers = self.tables.modifiers[card.first_modifier : card.end_modifier]
        sets = [(Test.HOLDING_KEYWORD, card.keywords)]
        sets += [(Test.NEAR, modifier.concerns) for modifier in modifiers if modifier.ongoing == Ongoing.SUPPLIES]
        return {(test, bit) for test, bits in sets for bit in range(bits.bit_length()) if bits >> bit & 1}

    def _numbers_taken(self, op: OpRecord, bearer: CardRecord) -> list[int]:
        numbers = [bearer.number] if op.verb == Verb.GILD else [op.subject] if op.verb in TAKING else []
        index = op.amount if op.verb in (Verb.BANNER, Verb.BANNER_EACH) else 0
        while self.tables.banners[index].card or self.tables.banners[index].number:
            numbers.append(self.tables.banners[index].number)
            index += 1
        return list(filter(None, numbers))

    def _replacements(self) -> set[int]:
        """Return the sites of terrains that only ever take the place of another."""
        tables = self.tables
        subjects = {verb: {op.subject for op in tables.ops if op.verb == verb} for verb in (*_REPLACING, Verb.GO)}
        led_to = {tables.start, *(other for site in tables.sites for other in site.arrows)}
        led_to |= {tables.numbers[number].site for number in subjects[Verb.GO]}
        led_to |= {tables.numbers[number.ground].site for number in tables.numbers}
        return {tables.numbers[number].site for verb in _REPLACING for number in subjects[verb]} - led_to

    def _homes(self) -> dict[int, list[int]]:
        """Return for each number, the sites where exploring lays it."""
        tables = self.tables
        homes: dict[int, list[int]] = defaultdict(list)
        replacements = self._replacements()
        for index, site in enumerate(tables.sites):
            if index in replacements:
                continue
            homes[site.number].append(index)
            stack = tables.stacks[tables.numbers[site.number].green]
            first = stack.first * limits.EVENTS_ON_TERRAIN
            numbers = tables.events[first : first + limits.EVENTS_ON_TERRAIN]
            numbers += [
                op.subject for op, *_ in self.reader.likely(tables.cards[stack.first].on_reveal) if op.verb == Verb.TAKE
            ]
            for number in numbers:
                if tables.cards[tables.numbers[number].first_card].kind == Kind.PERMANENT:
                    homes[number].append(index)
        return homes

    def of_card(self, card: CardRecord) -> list[int]:
        return self.givers.get((Test.HOLDING_NUMBER, card.number), [])[:_MOST_SUPPLIERS] if card.number else []

    def enablers(self, action: int) -> list[int]:
        """Return the actions that bring a card which bears one of this action's banners, or helps to meet its need."""
        tables, printed = self.tables, self.tables.actions[action]
        cards = [card for card, types in self._helpers if types & printed.type_bit] if printed.need else []
        for op, *_ in self.reader.likely(printed.success):
            index = op.amount if op.verb in (Verb.BANNER, Verb.BANNER_EACH) else 0
            while tables.banners[index].card:
                cards.append(tables.cards[tables.banners[index].card])
                index += 1
        return list(dict.fromkeys(other for card in cards for other in self.of_card(card)))[:_MOST_SUPPLIERS]

    @cached_property
    def _helpers(self) -> list[tuple[CardRecord, int]]:
        """Return each numbered card that adds successes, with the action types that it adds them to."""
        return [
            (card, modifier.early_types | modifier.late_types)
            for card in {card.design: card for card in self.tables.cards if card.number}.values()
            for modifier in self.tables.modifiers[card.first_modifier : card.end_modifier]
            if modifier.successes > 0
        ]

    def _asked(self, index: int) -> Gift | None:
        """Return what a simple condition asks for more of, if anything."""
        condition = self.tables.conditions[index]
        if condition.test == Test.DIFFERENCE:
            wants_first = (condition.low >= 0) != condition.negated
            return self._asked(condition.subject if wants_first else condition.subject + 1)
        return (Test(condition.test), condition.subject) if condition.low > 0 and not condition.negated else None

    def of_condition(self, index: int) -> list[int]:
        asked = filter(None, map(self._asked, self.reader.parts(index)))
        return [action for gift in asked for action in self.givers.get(gift, [])][:_MOST_SUPPLIERS]

    def needs(self, actions: set[int]) -> dict[Gift, int]:
        """Return all that these actions need or test for, each with the condition that asks for it, or else 0."""
        needs: dict[Gift, int] = {}
        for action in sorted(actions):
            parts = [part for index in self._conditions(action) for part in self.reader.parts(index)]
            needs |= {gift: part for part in parts if (gift := self._asked(part))}
            needs[Test.HOLDING_NUMBER, self._bearers[action].number] = 0
            for op, *_ in self.reader.likely(self.tables.actions[action].success):
                if gift := spent_by(op):
                    needs.setdefault(gift, 0)
        needs.pop((Test.HOLDING_NUMBER, 0), None)
        return needs

    def requirements(self, action: int, have: Counter[Gift]) -> dict[Gift, int]:
        """Return how much of each gift an action needs, to be taken and to lead on. Of an `or`, the easiest side."""
        number = self._bearers[action].number
        needs = {(Test.HOLDING_NUMBER, number): 1} if number and not self.homes.get(number) else {}
        for index in self._conditions(action):
            sides: list[dict[Gift, int]] = [{}]
            for part in self.reader.parts(index):
                if gift := self._asked(part):
                    sides[-1][gift] = max(1, self.tables.conditions[part].low)
                sides += [] if self.tables.conditions[part].needs_next else [{}]
            lacking = [[gift for gift, amount in side.items() if have[gift] < amount] for side in sides[:-1]]
            efforts = [
                len(gifts) + len(sides) * 100 * any(gift not in self.givers for gift in gifts) for gifts in lacking
            ]
            needs |= sides[efforts.index(min(efforts))]
        return needs

    def span(self, actions: list[int]) -> Span:
        if len(self.suppliers) + len(actions) > SUPPLIER_SLOTS:
            return Span()
        self.suppliers += actions
        return Span(first=len(self.suppliers) - len(actions), end=len(self.suppliers))

    def wanted(self) -> set[int]:
        """Return the goals, and the first supplier of all that they need, at any remove."""
        wanted: set[int] = set()
        waiting = list(self._goals)
        while waiting:
            action = waiting.pop()
            if action not in wanted:
                wanted.add(action)
                printed = self.tables.actions[action]
                waiting += self.of_card(self._bearers[action])[:1]
                for condition in range(printed.first_condition, printed.end_condition):
                    waiting += self.of_condition(condition)[:1]
        return wanted

    def goals(self, route: list[int]) -> list[Goal]:
        """A goal that raises a counter is repeated up to the mark that it tests, or later goals need of it."""
        raised = [{subject for test, subject in self.gifts_of(action) if test == Test.COUNTER} for action in route]
        marks = [self._marks(action) for action in route]
        goals = []
        for index, action in enumerate(route):
            until = []
            for counter in sorted(raised[index]):
                raised_later = any(counter in later for later in raised[index + 1 :])
                tested = marks[index : index + 1 if raised_later else None]
                repeated_later = action in route[index + 1 :]
                until += [(mark[counter], counter) for mark in tested if counter in mark and not repeated_later]
            low, counter = max(until, default=(0, 0))
            others = set().union(*raised[:index]) - raised[index]
            again = index == len(route) - 1 and others.isdisjoint(marks[index])
            goals.append(Goal(action=action, until=low, counter=counter, again=again))
        return goals

    def _conditions(self, action: int) -> list[int]:
        """Return those from which the action opens, or its success leads on."""
        printed = self.tables.actions[action]
        tested = [index for index, body in self.reader.tests(printed.success) if any(map(self.leads_on, body))]
        return [*range(printed.first_condition, printed.end_condition), *tested]

    def _marks(self, action: int) -> dict[int, int]:
        """Return for each counter the highest value from which the action opens, or its success leads on."""
        marks: dict[int, int] = {}
        for part in (part for index in self._conditions(action) for part in self.reader.parts(index)):
            condition = self.tables.conditions[part]
            if condition.test == Test.COUNTER and not condition.negated and condition.low > 0:
                marks[condition.subject] = max(condition.low, marks.get(condition.subject, 0))
        return marks

    def leads_on(self, op: OpRecord) -> bool:
        """Whether an op can be a step toward a goal."""
        tables = self.tables
        if inner := self.reader.inner(op):
            return any(self.leads_on(one.op) for first in inner for one in self.reader.likely(first))
        harms = op.verb in TAKING and tables.cards[tables.numbers[op.subject].first_card].kind == Kind.STATE
        return op.verb in _PROGRESS and not harms
