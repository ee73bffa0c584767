"""Compiles card effects, conditions and lasting effects into the records that the rules kernel interprets.

A list of effects becomes a run of instructions, called ops, that ends with an END op.
"""

from collections.abc import Iterable, Sequence

from sim7c import limits
from sim7c.content.language import effects, modifiers, schema
from sim7c.content.language.verbs import VERBS, Trait, VerbSpec
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.tables import layout
from sim7c.tables.codes import Ongoing, Test, Verb
from sim7c.tables.inventory import CardInventory
from sim7c.tables.layout import BannerRecord, ConditionRecord, ModifierRecord, OpRecord
from sim7c.tables.names import Names

SPECS: dict[int, VerbSpec] = {Verb[spec.opcode]: spec for spec in reversed(VERBS.values())}
"""The specification of the effect verb for each opcode. If several verbs share an opcode, the first one is used."""

_BLOCKS = {"if": Verb.IF, "else": Verb.JUMP, "everyone": Verb.EVERYONE}
_DECISIONS = {"may": Verb.MAY, "either": Verb.EITHER}
_OUTCOMES_IGNORED = {"": 0, "successful": 1, "failed": 2}


def opcodes_with(traits: Trait) -> frozenset[int]:
    """Return the opcodes of the card effects that have at least one of the given traits."""
    return frozenset(opcode for opcode, spec in SPECS.items() if spec.traits & traits)


class Assembler:
    """Compiles one scenario's card effects, and collects the resulting instructions and conditions.

    A reference to a card number that no card has is compiled to index 0, which stands for no card.
    """

    def __init__(self, scenario: Scenario, inventory: CardInventory, names: Names) -> None:
        self._scenario, self._inventory, self._names = scenario, inventory, names
        self._counters: dict[str, int] = {}
        self._keywords: dict[str, int] = {}
        self._programs: dict[tuple[effects.Effect, ...], int] = {(): 0}
        self.type_bits = {name: 1 << index for index, name in enumerate(scenario.content.action_types)}
        self.resource_bits = {name: 1 << index for index, name in enumerate(scenario.content.resources)}
        self.ops = [OpRecord()]
        self.conditions = [ConditionRecord()]
        self.modifiers = [ModifierRecord()]
        self.banners = [BannerRecord()]
        self.options = [0]

    def number(self, key: str | None) -> int:
        """Return the index in `Tables.numbers` of a printed card number, or 0 if no card has that number."""
        return self._inventory.number_of.get(key or "", 0)

    def keywords(self, words: Iterable[str]) -> int:
        """Return a bit mask of the given keywords, assigning a bit to each keyword not seen before."""
        return sum({1 << self._keyword(word) for word in words})

    def program(self, phrases: tuple[effects.Effect, ...]) -> int:
        """Compile a list of effects, and return the index of its first instruction. Equal lists are compiled once."""
        if phrases not in self._programs:
            # Compile the nested lists first, so that the instructions of this list stay contiguous.
            for effect in effects.walk(phrases):
                if effect.verb == "option":
                    self.program(effect.body)
                elif effect.per:
                    self.program((effect._replace(per=""),))
            self._programs[phrases] = len(self.ops)
            self._emit(phrases)
            self.ops.append(OpRecord(verb=Verb.END))
            for index in range(self._programs[phrases], len(self.ops) - 1):
                op = self.ops[index]
                op.then = self._past_jumps(index + 1)
                op.otherwise = self._past_jumps(op.amount) if op.verb in (Verb.IF, Verb.EVERYONE) else 0
        return self._programs[phrases]

    def prerequisites(self, parsed: Sequence[effects.Condition]) -> range:
        """Store an action's prerequisites, and return their indices in `conditions`.

        Each side of an `and` is stored as a separate condition.
        """
        return self._store_conditions(
            [part for condition in parsed for part in (condition.parts if condition.test == "all" else (condition,))]
        )

    def _store_conditions(self, parsed: Sequence[effects.Condition]) -> range:
        """Append conditions consecutively to `self.conditions`, after their parts, and return their indices."""
        records = list(map(self._condition, parsed))
        self.conditions += records
        return range(len(self.conditions) - len(records), len(self.conditions))

    def _condition(self, parsed: effects.Condition) -> ConditionRecord:
        unforeseen = not {"successes", "involved"}.isdisjoint(parsed.values_read())
        if parsed.parts:
            stored = self._store_conditions(parsed.leaves())
            sizes = [len(part.leaves()) for part in (parsed.parts if parsed.test == "any" else (parsed,))]
            for index, joined in zip(
                stored, [position < size - 1 for size in sizes for position in range(size)], strict=True
            ):
                self.conditions[index].needs_next = joined
            return ConditionRecord(test=Test.ANY, subject=stored.start, high=len(stored), unforeseen=unforeseen)
        test, subject = self._test_and_subject(parsed)
        low, high = (parsed.low, parsed.high) if parsed.values_read() else (1, 1)
        return ConditionRecord(
            test=test, negated=parsed.negated, subject=subject, low=low, high=high, unforeseen=unforeseen
        )

    def _test_and_subject(self, parsed: effects.Condition) -> tuple[Test, int]:
        name = parsed.name
        match parsed.test:
            case "compare":
                return (Test[name.upper()], 0) if name in effects.GAUGES else (Test.COUNTER, self._counter(name))
            case "versus":
                return Test.DIFFERENCE, self._store_measurements(name, parsed.other)
            case "near":
                return Test.NEAR, self.resource_bits[name].bit_length() - 1
            case "playing":
                return Test.CONSTANT, int(name in self._scenario.curses)
            case "character" if name in self._inventory.character_of:
                return Test.CHARACTER, self._inventory.character_of[name]
            case "character":  # the named character is not in this game, so the test is always false
                return Test.CONSTANT, 0
            case "area":
                return Test.AREA, self._names.areas.index(name, 2)
        if parsed.number:
            return Test.HOLDING_NUMBER, self.number(parsed.number)
        return Test.HOLDING_KEYWORD, self._keyword(name)

    def _store_measurements(self, *names: str) -> int:
        """Store a condition record for each named quantity, such as a counter, and return the first record's index.

        The kernel uses these records only to read the current values of the quantities.
        """
        return self._store_conditions([effects.Condition("compare", name, low=1, high=1) for name in names]).start

    def add_modifiers(self, phrases: Sequence[str], area: int) -> list[ModifierRecord]:
        """Compile a card's lasting effects, append them to `self.modifiers`, and return their records.

        An `area` other than 0 limits the effects to that area of the map.
        """
        added = [self._modifier(modifiers.parse_modifier(phrase), area) for phrase in phrases]
        self.modifiers += added
        self._names.modifiers += phrases
        return added

    def _types(self, names: Sequence[str]) -> int:
        return sum(self.type_bits.values() if modifiers.ANY in names else {self.type_bits[name] for name in names})

    def _modifier(self, parsed: modifiers.Modifier, area: int) -> ModifierRecord:
        types = self._types(parsed.types)
        late = parsed.redraws or (parsed.price and not parsed.shapes_the_draw)
        sums = 1
        for cards in parsed.reductions or (max(0, -parsed.cards),):
            sums |= sums << cards
        curse_rules = layout.CURSE_IS_STAR * parsed.curse_is_star | layout.CURSE_IS_KEPT * parsed.keeps_curse
        concerns = {
            Ongoing.FORBIDS: self._types(parsed.forbids),
            Ongoing.SUPPLIES: sum({self.resource_bits[name] for name in parsed.supplies}),
            Ongoing.TRIGGERS: self._types(parsed.after),
        }
        return ModifierRecord(
            early_types=0 if late else types,
            late_types=layout.PROTECTS if parsed.prevents or parsed.shields else types if late else 0,
            paid_with=self.keywords([parsed.paid_with]) if parsed.paid_with not in ("", modifiers.THIS) else 0,
            concerns=sum(concerns.values()),
            cuts=sums,
            effects=self.program(parsed.effects),
            condition=self._store_conditions([parsed.condition]).start if parsed.condition else 0,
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
            unusual=bool(parsed.reductions or curse_rules),
            curse_rules=curse_rules,
            redraw=layout.DRAW_AGAIN if parsed.draws_again else parsed.draws_more,
            area=layout.OWN_AREA if parsed.area_wide else area,
            ongoing=next((sort for sort, bits in concerns.items() if bits), Ongoing.NOTHING),
            ignores=_OUTCOMES_IGNORED[parsed.outcome],
        )

    def finish(self) -> None:
        """Record the names of the counters and keywords, and raise InputError if any table is over its size limit."""
        self._names.counters = list(self._counters)
        self._names.keywords = list(self._keywords)
        self.require(len(self.ops), layout.OP_SLOTS - 1, "effect steps")
        self.require(len(self.conditions) - 1, limits.EFFECTS, "conditions")
        self.require(len(self.modifiers) - 1, limits.MODIFIERS, "lasting effects")
        self.require(len(self.options) - 1, layout.OPTION_SLOTS - 1, "options of may and either")
        self.require(len(self._counters), limits.COUNTERS, "counters")

    def require(self, count: int, limit: int, what: str) -> None:
        """Raise InputError if `count` exceeds `limit`. `what` names the things counted, for the message."""
        if count > limit:
            raise InputError(
                f"{self._scenario.provenance.label}: {count:,} {what} are more than the limit of {limit:,}"
            )

    def _past_jumps(self, index: int) -> int:
        """Follow any jump instructions from `index`, and return the index of the instruction that they lead to.

        Returns 0 if that instruction is END, which closes a list of effects.
        """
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
        """Append the instructions for a list of effects.

        The instruction that opens an `if`, `else` or `everyone` block stores the index to jump to in its `amount`.
        """
        branch = OpRecord()
        for effect in phrases:
            if effect.verb not in _BLOCKS:
                self.ops.append(self._decision_op(effect) if effect.body else self._simple_op(effect))
                continue
            verb = _BLOCKS[effect.verb]
            op = OpRecord(
                verb=verb, subject=self._store_conditions([effect.condition]).start if effect.condition else 0
            )
            self.ops.append(op)
            if verb == Verb.JUMP:
                branch.amount = len(self.ops)
            self._emit(effect.body)
            if verb == Verb.EVERYONE:
                self.ops.append(OpRecord(verb=Verb.END))
            op.amount = len(self.ops)
            branch = op

    def _decision_op(self, effect: effects.Effect) -> OpRecord:
        first = len(self.options)
        self.options += [self._programs[option.body] for option in effect.body]
        self._names.options += [effects.describe(option.body) for option in effect.body]
        return OpRecord(verb=_DECISIONS[effect.verb], amount=first, subject=len(effect.body))

    def _simple_op(self, effect: effects.Effect) -> OpRecord:
        if effect.per:
            return OpRecord(
                verb=Verb.PER,
                amount=self._programs[effect._replace(per=""),],
                subject=self._store_measurements(effect.per),
            )
        if effect.verb == "explore":
            return OpRecord(verb=Verb.EXPLORE, amount=1)
        op = OpRecord(verb=Verb[VERBS[effect.verb].opcode], amount=effect.amount, subject=self.number(effect.number))
        if effect.has(Trait.COUNTS):
            op.amount *= -1 if effect.has(Trait.PRICE) else 1
            op.subject = self._counter(effect.name)
        elif effect.has(Trait.SETTLES_CURSE):
            curses = self._scenario.curses
            op.subject = 1 << curses.index(effect.name) if effect.name in curses else 0
        elif op.verb in (Verb.FETCH, Verb.GIVE_UP_KEYWORD):
            op.subject = self._keyword(effect.name) if effect.name else -1
        elif op.verb in (Verb.BANNER, Verb.BANNER_EACH):
            op.amount = len(self.banners)
            self.banners += [
                *(self._banner(effect) if op.verb == Verb.BANNER else self._banner_sums(effect)),
                BannerRecord(),
            ]
            self.require(len(self.banners), layout.BANNER_SLOTS, "choices under banners")
        return op

    def _cards_with_banner(self, banner: str) -> list[tuple[int, int]]:
        """Return a (card, value) pair for each card with a banner symbol, listing those that do not wear out first."""
        groups = [(group, group.source) for group in self._inventory.groups if isinstance(group.source, schema.Card)]
        groups = [(group, card) for group, card in groups if banner in card.banners]
        groups.sort(key=lambda pair: bool(pair[1].durability and pair[1].wears))
        return [(group.first + copy, card.banners[banner]) for group, card in groups for copy in range(group.copies)]

    def _banner(self, effect: effects.Effect) -> list[BannerRecord]:
        """Return the card numbers that a banner effect can lead to, with one entry for each card with its symbol.

        A banner lets the party add the value on a card that it holds to the number of the card that it takes.

        See rule C3 in docs/rules.md.
        """
        entries = [
            BannerRecord(card=card, number=self.number(effects.plus(effect.number, value)), value=value)
            for card, value in sorted(self._cards_with_banner(effect.name))
        ]
        return [entry for entry in entries if entry.number]

    def _banner_sums(self, effect: effects.Effect) -> list[BannerRecord]:
        """Return the table entries for a banner effect that adds the values of several held cards to a card number.

        The entries list each card with the banner's symbol, and then each card number that their sums can reach.

        See rule C3 in docs/rules.md.
        """
        bearers = self._cards_with_banner(effect.name)
        totals = effects.banner_totals(value for _, value in bearers)
        targets = [
            BannerRecord(number=self.number(effects.plus(effect.number, total)), value=total) for total in totals
        ]
        return [BannerRecord(card=card, value=value) for card, value in bearers] + [
            target for target in targets if target.number
        ]
