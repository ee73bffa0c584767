"""Which actions provide the cards, counters and resources that the goals need.

An "asset" is anything that an effect can give and a condition can ask for. A "supplier" of an action is another action
whose success gives an asset that it needs.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from sim7c import limits
from sim7c.agents.plan import SUPPLIER_SLOTS, IndexRange, RouteGoal
from sim7c.agents.planning.reading import TAKING, EffectReader
from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.codes import Kind, Ongoing, Test, Verb
from sim7c.tables.layout import CardRecord, OpRecord, Tables

Asset = tuple[Test, int]
"""Something that an effect gives and a condition can ask for, such as a card or a counter, as (test, subject)."""

LIFT: Asset = (Test.CONSTANT, -1)
_MOST_SUPPLIERS = 8  # the most actions listed as sources of one card or condition, not counting the curse's own goals
_REPLACING = opcodes_with(Trait.REPLACES)
_PROGRESS = opcodes_with(Trait.PROGRESS)


def lifting(curse: int) -> Asset:
    """Return the marker that stands for "the curse with this index is lifted" among the things an effect gives."""
    return Test.CONSTANT, -2 - curse


def spent_by(op: OpRecord) -> Asset | None:
    """Return the counter, card or keyword that the effect instruction `op` takes from the party, or None."""
    if op.verb == Verb.COUNT and op.amount < 0:
        return Test.COUNTER, op.subject
    if op.verb in (Verb.RETURN, Verb.GIVE_UP):
        return Test.HOLDING_NUMBER, op.subject
    return (Test.HOLDING_KEYWORD, op.subject) if op.verb == Verb.GIVE_UP_KEYWORD else None


class Supply:
    """An index from each card, counter or resource to the actions whose success provides it, with goals first."""

    def __init__(self, reader: EffectReader) -> None:
        self.reader, self.tables, self._card_of_action = reader, reader.tables, reader.card_of_action
        self._goals, self.suppliers = list[int](), [0]
        self.assets_of = cache(
            lambda action: self.assets(self.tables.actions[action].success, self._card_of_action[action])
        )
        self.providers: dict[Asset, list[int]] = defaultdict(list)
        for action in reader.card_of_action:
            for asset in self.assets_of(action):
                self.providers[asset].append(action)
        self.homes = self._homes()
        # For each site, the actions on the cards that are laid when it is explored.
        self.actions_at: dict[int, list[int]] = defaultdict(list)
        for number, sites in self.homes.items():
            card = self.tables.cards[self.tables.stacks[self.tables.numbers[number].green].first]
            for site in sites:
                self.actions_at[site] += range(card.first_action, card.end_action)
        tables = self.tables
        # The lasting effects that add successes or are paid for with other cards, each with its card.
        self._effects = [
            (card, effect)
            for card in reversed(reader.first_copy)
            for effect in reader.lasting(card)
            if effect.paid_with or (card.number and effect.successes > 0)
        ]
        self.asked_for = {
            *map(spent_by, tables.ops),
            *((condition.test, condition.subject) for condition in tables.conditions),
        }
        meals = filter(reader.meal_of, reader.first_copy)
        self.food = {asset for card in meals for asset in (*self.by_holding(card), (Test.HOLDING_NUMBER, card.number))}
        self.bannered = {tables.cards[entry.card] for entry in tables.banners if entry.card}
        self.pays_from_hand = any(tables.ops[first].verb == Verb.DISCARD_FROM_HAND for first in tables.options)

    def copy_for(self, tables: Tables, goals: list[int]) -> "Supply":
        """Return a copy of this index for other `tables`, which lists `goals` first among the providers.

        The new tables may differ from the current ones only in costs, needs and goals.
        """
        other = copy.copy(self)
        other.tables, other.suppliers, other._goals = tables, [0], goals
        other.prefer(goals)
        return other

    def prefer(self, actions: list[int]) -> None:
        """Move `actions` to the front of every list of providers in which they appear, in their order."""
        ranks = {action: rank for rank, action in enumerate(dict.fromkeys(actions), -len(actions))}
        self.providers = {
            asset: sorted(providers, key=lambda action: ranks.get(action, 0))
            for asset, providers in self.providers.items()
        }

    def amount(self, action: int, asset: Asset) -> int:
        """Return how much of a card, counter or resource one success of `action` provides."""
        ops = self.reader.expected_ops(self.tables.actions[action].success) if asset[0] == Test.COUNTER else []
        counts = [op.amount for op, *_ in ops if op.verb == Verb.COUNT and op.subject == asset[1]]
        return max([1, *counts]) if asset in self.assets_of(action) else 0

    def chance_to_pay(self, card: CardRecord) -> float:
        """Return the chance that an effect is in play which can be paid for by discarding `card`."""
        payers = (bearer for bearer, effect in self._effects if effect.paid_with & card.keywords)
        return max((self.reader.chance_in_play(bearer.owner) for bearer in payers), default=0.0)

    def assets(self, first: int, bearer: CardRecord) -> set[Asset]:
        """Return the cards, counters and resources that the effects starting at `first` can provide.

        This includes what the cards that they take provide when revealed. `bearer` is the card on which the effects are
        printed.
        """
        tables = self.tables
        assets: set[Asset] = set()
        programs, seen = [first], set[int]()
        while programs and len(seen) < 32:
            first = programs.pop()
            seen.add(first)
            for op, *_ in self.reader.expected_ops(first):
                if op.verb == Verb.COUNT and op.amount > 0:
                    assets.add((Test.COUNTER, op.subject))
                elif op.verb == Verb.LIFT and op.subject:
                    assets |= {LIFT, lifting(op.subject.bit_length() - 1)}
                elif op.verb == Verb.CRAFT:
                    assets |= self.by_holding(bearer)
                for number in self._numbers_taken(op, bearer):
                    assets.add((Test.HOLDING_NUMBER, number))
                    cards = tables.cards[tables.numbers[number].first_card : tables.numbers[number].end_card]
                    programs += {card.on_reveal for card in cards} - seen - {0}
                    assets |= self.by_holding(cards[0]) if cards else set()
        return assets

    def by_holding(self, card: CardRecord) -> set[Asset]:
        """Return what a party has by holding `card`: the card's keywords, and the resources that it supplies."""
        supplying = (effect for effect in self.reader.lasting(card) if effect.ongoing == Ongoing.SUPPLIES)
        sets = [(Test.HOLDING_KEYWORD, card.keywords), *((Test.NEAR, effect.concerns) for effect in supplying)]
        return {(test, bit) for test, bits in sets for bit in range(bits.bit_length()) if bits >> bit & 1}

    def _numbers_taken(self, op: OpRecord, bearer: CardRecord) -> list[int]:
        numbers = [bearer.number] if op.verb == Verb.GILD else [op.subject] if op.verb in TAKING else []
        return list(filter(None, [*numbers, *(entry.number for entry in self.reader.banners(op))]))

    def _replacements(self) -> set[int]:
        """Return the sites of the terrains that enter play only by replacing another terrain."""
        tables = self.tables
        subjects = {verb: {op.subject for op in tables.ops if op.verb == verb} for verb in (*_REPLACING, Verb.GO)}
        led_to = {tables.start, *(other for site in tables.sites for other in site.arrows)}
        led_to |= {tables.numbers[number].site for number in subjects[Verb.GO]}
        led_to |= {tables.numbers[number.ground].site for number in tables.numbers}
        return {tables.numbers[number].site for verb in _REPLACING for number in subjects[verb]} - led_to

    def _homes(self) -> dict[int, list[int]]:
        """Return for each card number the sites where exploring lays that card on the board."""
        tables = self.tables
        homes: dict[int, list[int]] = defaultdict(list)
        for index in sorted(set(range(len(tables.sites))) - self._replacements()):
            site = tables.sites[index]
            homes[site.number].append(index)
            stack = tables.stacks[tables.numbers[site.number].green]
            first = stack.first * limits.EVENTS_ON_TERRAIN
            numbers = tables.events[first : first + limits.EVENTS_ON_TERRAIN]
            numbers += [
                op.subject
                for op, *_ in self.reader.expected_ops(tables.cards[stack.first].on_reveal)
                if op.verb == Verb.TAKE
            ]
            for number in numbers:
                if tables.cards[tables.numbers[number].first_card].kind == Kind.PERMANENT:
                    homes[number].append(index)
        return homes

    def of_card(self, card: CardRecord) -> list[int]:
        """Return the first few actions whose success brings `card` into play."""
        return self.providers.get((Test.HOLDING_NUMBER, card.number), [])[:_MOST_SUPPLIERS] if card.number else []

    def enablers(self, action: int) -> list[int]:
        """Return the actions that fetch a card which helps with `action`.

        A card helps if it adds successes, or if holding it changes which card the action leads to (a banner).
        """
        tables, printed = self.tables, self.tables.actions[action]
        helpers = [
            card
            for card, effect in (self._effects if printed.need else ())
            if effect.successes > 0 and (effect.early_types | effect.late_types) & printed.type_bit
        ]
        banners = (entry for op, *_ in self.reader.expected_ops(printed.success) for entry in self.reader.banners(op))
        cards = (*helpers, *(tables.cards[entry.card] for entry in banners))
        return list(dict.fromkeys(other for card in cards for other in self.of_card(card)))[:_MOST_SUPPLIERS]

    def _asked(self, index: int) -> Asset | None:
        """Return the card, counter or resource that the simple condition `index` wants more of, or None."""
        condition = self.tables.conditions[index]
        if condition.test == Test.DIFFERENCE:
            wants_first = (condition.low >= 0) != condition.negated
            return self._asked(condition.subject if wants_first else condition.subject + 1)
        return (Test(condition.test), condition.subject) if condition.low > 0 and not condition.negated else None

    def _asked_by(self, conditions: Iterable[int]) -> dict[Asset, int]:
        """Map each card, counter or resource that `conditions` ask for to the simple condition that asks for most."""
        parts = [part for index in conditions for part in self.reader.parts(index)]
        parts.sort(key=lambda part: self.tables.conditions[part].low)
        return {asset: part for part in parts if (asset := self._asked(part))}

    def of_condition(self, index: int) -> list[int]:
        """Return the goals, and the first few other actions, whose success helps to make the condition `index` true."""
        asked = filter(None, map(self._asked, self.reader.parts(index)))
        providers = [action for asset in asked for action in self.providers.get(asset, [])]
        return [action for place, action in enumerate(providers) if place < _MOST_SUPPLIERS or action in self._goals]

    def required(self, action: int) -> dict[Asset, int]:
        """Return the cards, counters and resources that the party must have before it may take an action."""
        printed = self.tables.actions[action]
        return self._asked_by(range(printed.first_condition, printed.end_condition))

    def needs(self, actions: set[int]) -> dict[Asset, int]:
        """Return every card, counter or resource that `actions` need, mapped to the condition that asks for it.

        The condition is 0 for an action's own card, and for something that an action merely spends.
        """
        ops = (op for action in actions for op, *_ in self.reader.expected_ops(self.tables.actions[action].success))
        asked = self._asked_by(index for action in sorted(actions) for index in self._conditions(action))
        own = [(Test.HOLDING_NUMBER, number) for action in actions if (number := self._card_of_action[action].number)]
        return dict.fromkeys(filter(None, map(spent_by, ops)), 0) | asked | dict.fromkeys(own, 0)

    def requirements(self, action: int, have: Counter[Asset]) -> dict[Asset, int]:
        """Return how much of each card, counter or resource an action needs to be taken and to make progress.

        Of conditions joined by `or`, the alternative that is easiest to meet from what the party has (`have`) is used.
        """
        number = self._card_of_action[action].number
        needs = {(Test.HOLDING_NUMBER, number): 1} if number and not self.homes.get(number) else {}
        for index in self._conditions(action):
            sides: list[dict[Asset, int]] = [{}]
            for part in self.reader.parts(index):
                if asset := self._asked(part):
                    sides[-1][asset] = max(1, self.tables.conditions[part].low)
                sides += [] if self.tables.conditions[part].needs_next else [{}]
            lacking = [[asset for asset, amount in side.items() if have[asset] < amount] for side in sides[:-1]]
            efforts = [
                len(assets) + len(sides) * 100 * any(asset not in self.providers for asset in assets)
                for assets in lacking
            ]
            needs |= sides[efforts.index(min(efforts))]
        return needs

    def span(self, actions: list[int]) -> IndexRange:
        """Append to the plan's list of suppliers as many of `actions` as fit, and return their range of indices."""
        first = len(self.suppliers)
        self.suppliers += actions[: SUPPLIER_SLOTS - first]
        return IndexRange(first=first, end=len(self.suppliers))

    def wanted(self) -> set[int]:
        """Return the goal actions and, recursively, the preferred provider of everything that they need."""
        wanted: set[int] = set()
        waiting = list(self._goals)
        while waiting:
            action = waiting.pop()
            if action not in wanted:
                wanted.add(action)
                printed = self.tables.actions[action]
                conditions = map(self.of_condition, range(printed.first_condition, printed.end_condition))
                waiting += [found[0] for found in (self.of_card(self._card_of_action[action]), *conditions) if found]
        return wanted

    def goals(self, route: list[int]) -> list[RouteGoal]:
        """Return a record for each action of `route`, which says how often to repeat it.

        An action that raises a counter is repeated until the counter has the value that this or a later goal needs.
        """
        raised = [{subject for test, subject in self.assets_of(action) if test == Test.COUNTER} for action in route]
        thresholds = [self._thresholds(action) for action in route]
        goals = []
        for index, action in enumerate(route):
            until = []
            for counter in sorted(raised[index]):
                raised_later = any(counter in later for later in raised[index + 1 :])
                tested = thresholds[index : index + 1 if raised_later else None]
                repeated_later = action in route[index + 1 :]
                until += [
                    (threshold[counter], counter) for threshold in tested if counter in threshold and not repeated_later
                ]
            low, counter = max(until, default=(0, 0))
            others = set().union(*raised[:index]) - raised[index]
            again = index == len(route) - 1 and others.isdisjoint(thresholds[index])
            goals.append(RouteGoal(action=action, until=low, counter=counter, again=again))
        return goals

    def _conditions(self, action: int) -> list[int]:
        """Return the conditions under which an action can be taken, or under which its success makes progress."""
        printed = self.tables.actions[action]
        tested = [index for index, body in self.reader.tests(printed.success) if any(map(self.leads_on, body))]
        return [*range(printed.first_condition, printed.end_condition), *tested]

    def _thresholds(self, action: int) -> dict[int, int]:
        """Return for each counter the highest value that an action requires, to be taken or to make progress."""
        asked = (self.tables.conditions[part] for part in self._asked_by(self._conditions(action)).values())
        return {condition.subject: condition.low for condition in asked if condition.test == Test.COUNTER}

    def leads_on(self, op: OpRecord) -> bool:
        """Return whether the effect instruction `op` can be a step toward a goal."""
        tables = self.tables
        if inner := self.reader.inner(op):
            return any(self.leads_on(nested.op) for first in inner for nested in self.reader.expected_ops(first))
        harms = op.verb in TAKING and tables.cards[tables.numbers[op.subject].first_card].kind == Kind.STATE
        return op.verb in _PROGRESS and not harms
