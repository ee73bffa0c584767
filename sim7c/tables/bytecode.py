"""Effect phrases, conditions and lasting effects as the kernel's ops."""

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
"""The row of the table of effects for each opcode. Where two verbs share an opcode, it is the first one's."""

_BLOCKS = {"if": Verb.IF, "else": Verb.JUMP, "everyone": Verb.EVERYONE}
_DECISIONS = {"may": Verb.MAY, "either": Verb.EITHER}
_OUTCOMES_IGNORED = {"": 0, "successful": 1, "failed": 2}


def opcodes_with(traits: Trait) -> frozenset[int]:
    """Return the opcodes of the effects that have any of these traits."""
    return frozenset(opcode for opcode, spec in SPECS.items() if spec.traits & traits)


class Assembler:
    """Collects the ops of one scenario. A number that no card has becomes 0, the empty one."""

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
        """Return the index of a card number, or 0 if no card has it."""
        return self._inventory.number_of.get(key or "", 0)

    def keywords(self, words: Iterable[str]) -> int:
        """Return the set of these keywords, as bits."""
        return sum({1 << self._keyword(word) for word in words})

    def program(self, phrases: tuple[effects.Effect, ...]) -> int:
        """Assemble a list of effects, unless an equal one exists. Returns the index of its first op."""
        if phrases not in self._programs:
            for effect in effects.walk(phrases):  # what an op refers to is assembled first, so that lists stay whole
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
        """Return the indices of conditions that must all hold. Each side of an `and` becomes one of its own."""
        return self._stored([part for one in parsed for part in (one.parts if one.test == "all" else (one,))])

    def _stored(self, parsed: Sequence[effects.Condition]) -> range:
        """Add conditions side by side, after any parts that they have."""
        records = list(map(self._condition, parsed))
        self.conditions += records
        return range(len(self.conditions) - len(records), len(self.conditions))

    def _condition(self, parsed: effects.Condition) -> ConditionRecord:
        unforeseen = not {"successes", "involved"}.isdisjoint(parsed.values_read())
        if parsed.parts:
            stored = self._stored(parsed.leaves())
            sizes = [len(part.leaves()) for part in (parsed.parts if parsed.test == "any" else (parsed,))]
            for index, joined in zip(stored, [at < size - 1 for size in sizes for at in range(size)], strict=True):
                self.conditions[index].needs_next = joined
            return ConditionRecord(test=Test.ANY, subject=stored.start, high=len(stored), unforeseen=unforeseen)
        test, subject = self._measured(parsed)
        low, high = (parsed.low, parsed.high) if parsed.values_read() else (1, 1)
        return ConditionRecord(
            test=test, negated=parsed.negated, subject=subject, low=low, high=high, unforeseen=unforeseen
        )

    def _measured(self, parsed: effects.Condition) -> tuple[Test, int]:
        name = parsed.name
        match parsed.test:
            case "compare":
                return (Test[name.upper()], 0) if name in effects.GAUGES else (Test.COUNTER, self._counter(name))
            case "versus":
                return Test.DIFFERENCE, self._values(name, parsed.other)
            case "near":
                return Test.NEAR, self.resource_bits[name].bit_length() - 1
            case "playing":
                return Test.CONSTANT, int(name in self._scenario.curses)
            case "character" if name in self._inventory.character_of:
                return Test.CHARACTER, self._inventory.character_of[name]
            case "character":  # left out of the game
                return Test.CONSTANT, 0
            case "area":
                return Test.AREA, self._names.areas.index(name, 2)
        if parsed.number:
            return Test.HOLDING_NUMBER, self.number(parsed.number)
        return Test.HOLDING_KEYWORD, self._keyword(name)

    def _values(self, *names: str) -> int:
        """Return the first of the conditions that only measure these counters or gauges."""
        return self._stored([effects.Condition("compare", name, low=1, high=1) for name in names]).start

    def add_modifiers(self, phrases: Sequence[str], area: int) -> list[ModifierRecord]:
        """Add lasting effects that hold in this area alone, or with 0 wherever their card reaches."""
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
            condition=self._stored([parsed.condition]).start if parsed.condition else 0,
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
        """Name what was collected, and refuse it if the kernel cannot hold it."""
        self._names.counters = list(self._counters)
        self._names.keywords = list(self._keywords)
        self.require(len(self.ops), layout.OP_SLOTS - 1, "effect steps")
        self.require(len(self.conditions) - 1, limits.EFFECTS, "conditions")
        self.require(len(self.modifiers) - 1, limits.MODIFIERS, "lasting effects")
        self.require(len(self.options) - 1, layout.OPTION_SLOTS - 1, "options of may and either")
        self.require(len(self._counters), limits.COUNTERS, "counters")

    def require(self, count: int, limit: int, what: str) -> None:
        """Refuse the scenario if it has more of something than the limit."""
        if count > limit:
            raise InputError(
                f"{self._scenario.provenance.label}: {count:,} {what} are more than the limit of {limit:,}"
            )

    def _past_jumps(self, index: int) -> int:
        """Return the op that runs when this one is reached, following any jumps; 0 at the end of a list."""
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
        """Append the ops of these effects. A block's op holds the index at which to go on after it."""
        branch = OpRecord()
        for effect in phrases:
            if effect.verb not in _BLOCKS:
                self.ops.append(self._decision(effect) if effect.body else self._simple(effect))
                continue
            verb = _BLOCKS[effect.verb]
            op = OpRecord(verb=verb, subject=self._stored([effect.condition]).start if effect.condition else 0)
            self.ops.append(op)
            if verb == Verb.JUMP:
                branch.amount = len(self.ops)
            self._emit(effect.body)
            if verb == Verb.EVERYONE:
                self.ops.append(OpRecord(verb=Verb.END))
            op.amount = len(self.ops)
            branch = op

    def _decision(self, effect: effects.Effect) -> OpRecord:
        first = len(self.options)
        self.options += [self._programs[option.body] for option in effect.body]
        self._names.options += [effects.describe(option.body) for option in effect.body]
        return OpRecord(verb=_DECISIONS[effect.verb], amount=first, subject=len(effect.body))

    def _simple(self, effect: effects.Effect) -> OpRecord:
        if effect.per:
            return OpRecord(
                verb=Verb.PER, amount=self._programs[effect._replace(per=""),], subject=self._values(effect.per)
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

    def _bearers(self, banner: str) -> list[tuple[int, int]]:
        """Each card that bears a banner, with its value. Those that cost no durability come first."""
        groups = [(group, group.source) for group in self._inventory.groups if isinstance(group.source, schema.Card)]
        groups = [(group, card) for group, card in groups if banner in card.banners]
        groups.sort(key=lambda pair: bool(pair[1].durability and pair[1].wears))
        return [(group.first + copy, card.banners[banner]) for group, card in groups for copy in range(group.copies)]

    def _banner(self, effect: effects.Effect) -> list[BannerRecord]:
        """C3: the cards that bear this banner, each with the number that it leads to."""
        entries = [
            BannerRecord(card=card, number=self.number(effects.plus(effect.number, value)), value=value)
            for card, value in sorted(self._bearers(effect.name))
        ]
        return [entry for entry in entries if entry.number]

    def _banner_sums(self, effect: effects.Effect) -> list[BannerRecord]:
        """C3: the cards that bear this banner, and then the numbers that their values can add up to."""
        bearers = self._bearers(effect.name)
        totals = effects.banner_totals(value for _, value in bearers)
        targets = [
            BannerRecord(number=self.number(effects.plus(effect.number, total)), value=total) for total in totals
        ]
        return [BannerRecord(card=card, value=value) for card, value in bearers] + [
            one for one in targets if one.number
        ]
