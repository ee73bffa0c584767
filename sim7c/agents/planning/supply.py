"""Goals, and which actions bring the cards and counts that they need."""

from collections import defaultdict

from sim7c import limits
from sim7c.agents.plan import SUPPLIER_SLOTS, Goal, Span
from sim7c.agents.planning.reading import TAKING, Reader
from sim7c.tables.layout import Card, Condition, Kind, Op, Test, Verb

_MOST_SUPPLIERS = 8
_PROGRESS = (Verb.LIFT, Verb.COUNT, Verb.GO, Verb.CROSS, Verb.LAND, Verb.GILD, Verb.BANISH_THIS, *TAKING)


class Supply:
    """For each number and counter, the actions whose success gives it. Goals come first."""

    def __init__(self, reader: Reader, goals: list[int]) -> None:
        self._reader, self._tables, self._bearers = reader, reader.tables, reader.bearers
        self._givers: dict[tuple[Test, int], list[int]] = defaultdict(list)
        self.suppliers = [0]
        for action in dict.fromkeys([*goals, *reader.bearers]):
            for gift in self._gifts(action):
                self._givers[gift].append(action)
        self.homes = self._homes()

    def _gifts(self, action: int) -> set[tuple[Test, int]]:
        """What a success gives, itself or through the `on_reveal` of the cards that it takes."""
        tables, bearer = self._tables, self._bearers[action]
        gifts: set[tuple[Test, int]] = set()
        programs, seen = [tables.actions[action].success], set[int]()
        while programs and len(seen) < 32:
            first = programs.pop()
            seen.add(first)
            for op, _, _ in self._reader.likely(first):
                if op.verb == Verb.COUNT and op.amount > 0:
                    gifts.add((Test.COUNTER, op.subject))
                keywords = bearer.keywords if op.verb == Verb.CRAFT else 0
                for number in self._numbers_taken(op, bearer):
                    gifts.add((Test.HOLDING_NUMBER, number))
                    cards = tables.cards[tables.numbers[number].first_card : tables.numbers[number].end_card]
                    programs += {card.on_reveal for card in cards} - seen - {0}
                    keywords |= cards[0].keywords if cards else 0
                gifts |= {(Test.HOLDING_KEYWORD, bit) for bit in range(keywords.bit_length()) if keywords >> bit & 1}
        return gifts

    def _numbers_taken(self, op: Op, bearer: Card) -> list[int]:
        numbers = [bearer.number] if op.verb == Verb.GILD else [op.subject] if op.verb in TAKING else []
        index = op.amount if op.verb == Verb.BANNER else 0
        while self._tables.banners[index].card:
            numbers.append(self._tables.banners[index].number)
            index += 1
        return numbers

    def _homes(self) -> dict[int, list[int]]:
        """For each number, the sites where exploring lays it."""
        tables = self._tables
        homes: dict[int, list[int]] = defaultdict(list)
        for index, site in enumerate(tables.sites):
            homes[site.number].append(index)
            stack = tables.stacks[tables.numbers[site.number].green]
            first = stack.first * limits.EVENTS_ON_TERRAIN
            numbers = tables.events[first : first + limits.EVENTS_ON_TERRAIN]
            numbers += [
                op.subject
                for op, _, _ in self._reader.likely(tables.cards[stack.first].on_reveal)
                if op.verb == Verb.TAKE
            ]
            for number in numbers:
                if tables.cards[tables.numbers[number].first_card].kind == Kind.PERMANENT:
                    homes[number].append(index)
        return homes

    def stops(self, route: list[int]) -> list[int]:
        """The sites where a route's goals are, for those that are laid by exploring."""
        numbers = [self._bearers[action].number for action in route]
        return [self.homes[number][0] for number in numbers if number and self.homes.get(number)]

    def of_card(self, card: Card) -> list[int]:
        return self._givers.get((Test.HOLDING_NUMBER, card.number), [])[:_MOST_SUPPLIERS] if card.number else []

    def of_condition(self, condition: Condition) -> list[int]:
        wants_more = condition.low > 0 and not condition.negated
        return self._givers.get((Test(condition.test), condition.subject), [])[:_MOST_SUPPLIERS] if wants_more else []

    def span(self, actions: list[int]) -> Span:
        if len(self.suppliers) + len(actions) > SUPPLIER_SLOTS:
            return Span()
        self.suppliers += actions
        return Span(first=len(self.suppliers) - len(actions), end=len(self.suppliers))

    def wanted(self, goals: list[int]) -> set[int]:
        """The goals, and the first supplier of all that they need, at any remove."""
        wanted: set[int] = set()
        waiting = list(goals)
        while waiting:
            action = waiting.pop()
            if action not in wanted:
                wanted.add(action)
                printed = self._tables.actions[action]
                waiting += self.of_card(self._bearers[action])[:1]
                for condition in self._tables.conditions[printed.first_condition : printed.end_condition]:
                    waiting += self.of_condition(condition)[:1]
        return wanted

    def goals(self, route: list[int]) -> list[Goal]:
        """A goal that raises a counter is repeated up to the mark that it tests, or later goals need of it."""
        raised = [{subject for test, subject in self._gifts(action) if test == Test.COUNTER} for action in route]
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

    def _marks(self, action: int) -> dict[int, int]:
        """Counter: the highest value from which the action opens, or its success leads on."""
        printed = self._tables.actions[action]
        conditions = self._tables.conditions[printed.first_condition : printed.end_condition]
        conditions += [test for test, body in self._reader.tests(printed.success) if any(map(self._leads_on, body))]
        marks: dict[int, int] = {}
        for condition in conditions:
            if condition.test == Test.COUNTER and not condition.negated and condition.low > 0:
                marks[condition.subject] = max(condition.low, marks.get(condition.subject, 0))
        return marks

    def _leads_on(self, op: Op) -> bool:
        tables = self._tables
        harms = op.verb in TAKING and tables.cards[tables.numbers[op.subject].first_card].kind == Kind.STATE
        return op.verb in _PROGRESS and not harms
