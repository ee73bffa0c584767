"""Effect phrases, conditions and lasting effects as the kernel's ops."""

from collections.abc import Iterable, Sequence

from sim7c import limits
from sim7c.content import effects, schema
from sim7c.content.modifiers import ANY, THIS, parse_modifier
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.tables.inventory import Inventory
from sim7c.tables.layout import BANNER_SLOTS, OP_SLOTS, WARD, Banner, Condition, Modifier, Op, Test, Verb
from sim7c.tables.names import Names

_RENAMED = {"spend": Verb.COUNT, "fly": Verb.MOVE}


class Assembler:
    """Collects the ops of one scenario. A number that no card has becomes 0, the empty one."""

    def __init__(self, scenario: Scenario, inventory: Inventory, names: Names) -> None:
        self._scenario, self._inventory, self._names = scenario, inventory, names
        self._counters: dict[str, int] = {}
        self._keywords: dict[str, int] = {}
        self._programs: dict[tuple[effects.Effect, ...], int] = {(): 0}
        self.type_bits = {name: 1 << index for index, name in enumerate(scenario.content.action_types)}
        self.resource_bits = {name: 1 << index for index, name in enumerate(scenario.content.resources)}
        self.ops = [Op()]
        self.conditions = [Condition()]
        self.modifiers = [Modifier()]
        self.banners = [Banner()]

    def number(self, key: str | None) -> int:
        return self._inventory.number_of.get(key or "", 0)

    def keywords(self, words: Iterable[str]) -> int:
        return sum({1 << self._keyword(word) for word in words})

    def program(self, phrases: tuple[effects.Effect, ...]) -> int:
        """The first op of these effects."""
        if phrases not in self._programs:
            self._programs[phrases] = len(self.ops)
            self._emit(phrases)
            self.ops.append(Op(verb=Verb.END))
            for index in range(self._programs[phrases], len(self.ops) - 1):
                op = self.ops[index]
                op.then = self._past_jumps(index + 1)
                op.otherwise = self._past_jumps(op.amount) if op.verb in (Verb.IF, Verb.EVERYONE) else 0
        return self._programs[phrases]

    def condition(self, parsed: effects.Condition) -> int:
        test, subject, low, high = Test.CONSTANT, 0, 1, 1
        if parsed.test == "compare":
            low, high = parsed.low, parsed.high
            if parsed.name in effects.GAUGES:
                test = Test[parsed.name.upper()]
            else:
                test, subject = Test.COUNTER, self._counter(parsed.name)
        elif parsed.test == "near":
            test, subject = Test.NEAR, self.resource_bits[parsed.name].bit_length() - 1
        elif parsed.test == "playing":
            subject = int(parsed.name in self._scenario.curses)
        elif parsed.number:
            test, subject = Test.HOLDING_NUMBER, self.number(parsed.number)
        else:
            test, subject = Test.HOLDING_KEYWORD, self._keyword(parsed.name)
        self.conditions.append(Condition(test=test, negated=parsed.negated, subject=subject, low=low, high=high))
        return len(self.conditions) - 1

    def add_modifiers(self, phrases: Sequence[str]) -> list[Modifier]:
        first = len(self.modifiers)
        for parsed in map(parse_modifier, phrases):
            types = sum({self.type_bits.get(name, 0) for name in parsed.types})
            types = sum(self.type_bits.values()) if ANY in parsed.types else types
            late = parsed.price and not (parsed.cards or parsed.mastery or parsed.recovered)
            self.modifiers.append(
                Modifier(
                    early_types=0 if late else types,
                    late_types=WARD if parsed.prevents or parsed.shields else types if late else 0,
                    paid_with=self.keywords([parsed.paid_with]) if parsed.paid_with not in ("", THIS) else 0,
                    prevents=self.number(parsed.prevents),
                    cut=max(0, -parsed.cards),
                    more=max(0, parsed.cards),
                    successes=parsed.successes,
                    seven_worth=parsed.seven_worth,
                    sevens=parsed.sevens,
                    mastery=parsed.mastery,
                    recovered=parsed.recovered,
                    price=parsed.price,
                    shields=parsed.shields,
                    hinders=not parsed.price and min(-parsed.cards, parsed.successes, parsed.recovered) < 0,
                )
            )
        self._names.modifiers += phrases
        return self.modifiers[first:]

    def finish(self) -> None:
        """Name what was collected, and refuse it if the kernel cannot hold it."""
        self._names.counters = list(self._counters)
        self._names.keywords = list(self._keywords)
        self.require(len(self.ops), OP_SLOTS - 1, "effect steps")
        self.require(len(self.conditions) - 1, limits.EFFECTS, "conditions")
        self.require(len(self.modifiers) - 1, limits.MODIFIERS, "lasting effects")
        self.require(len(self.banners), BANNER_SLOTS, "choices under banners")
        self.require(len(self._counters), limits.COUNTERS, "counters")

    def require(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise InputError(
                f"{self._scenario.provenance.label}: {count:,} {what} are more than the limit of {limit:,}"
            )

    def _past_jumps(self, index: int) -> int:
        while self.ops[index].verb == Verb.JUMP:
            index = self.ops[index].amount
        return 0 if self.ops[index].verb == Verb.END else index

    def _counter(self, name: str) -> int:
        return self._counters.setdefault(name, len(self._counters))

    def _keyword(self, word: str) -> int:
        index = self._keywords.setdefault(word.lower(), len(self._keywords))
        self.require(len(self._keywords), limits.KEYWORDS, "keywords")
        return index

    def _emit(self, phrases: tuple[effects.Effect, ...]) -> None:
        branch = Op()
        for effect in phrases:
            if not effect.body:
                self.ops.append(self._simple(effect))
                continue
            verb = {"if": Verb.IF, "else": Verb.JUMP, "everyone": Verb.EVERYONE}[effect.verb]
            op = Op(verb=verb, subject=self.condition(effect.condition) if effect.condition else 0)
            self.ops.append(op)
            if verb == Verb.JUMP:
                branch.amount = len(self.ops)
            self._emit(effect.body)
            if verb == Verb.EVERYONE:
                self.ops.append(Op(verb=Verb.END))
            op.amount = len(self.ops)
            branch = op

    def _simple(self, effect: effects.Effect) -> Op:
        verb = _RENAMED.get(effect.verb) or Verb[effect.verb.upper().replace(" ", "_")]
        if verb == Verb.COUNT:
            amount = -effect.amount if effect.verb == "spend" else effect.amount
            return Op(verb=verb, amount=amount, subject=self._counter(effect.name))
        if verb in (Verb.LIFT, Verb.DOOM):
            curses = self._scenario.curses
            return Op(verb=verb, subject=1 << curses.index(effect.name) if effect.name in curses else 0)
        if verb == Verb.FETCH:
            return Op(verb=verb, amount=1, subject=self._keyword(effect.name) if effect.name else -1)
        if verb == Verb.TAKE and effect.name:
            return Op(verb=Verb.BANNER, amount=self._banner(effect), subject=self.number(effect.number))
        return Op(verb=verb, amount=effect.amount, subject=self.number(effect.number))

    def _banner(self, effect: effects.Effect) -> int:
        """C3: the list of the cards that bear this banner, each with the number that it leads to."""
        first = len(self.banners)
        *series, digits = effect.number.split()
        for lot in self._inventory.lots:
            if isinstance(lot.source, schema.Card) and effect.name in lot.source.banners:
                number = self.number(" ".join([*series, f"{int(digits) + lot.source.banners[effect.name]:03d}"]))
                cards = range(lot.first, lot.first + lot.copies) if number else ()
                self.banners += [Banner(card=card, number=number) for card in cards]
        self.banners.append(Banner())
        self.require(len(self.banners), BANNER_SLOTS, "choices under banners")
        return first
