"""Parsing effect phrases, such as `recover 3` or `if foothold >= 5: lift ledge`, and their conditions."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from sim7c import limits
from sim7c.content.language.verbs import FORMS, VERBS, Trait, worded
from sim7c.errors import InputError, unknown

GAUGES = ("successes", "players", "involved", "deck", "experience")
"""The names of values that conditions can read from the state of the game. A counter cannot have one of these names."""


class Condition(NamedTuple):
    """One parsed condition, such as `foothold >= 5` or `not holding food`.

    Attributes:
        test: The kind of condition. `compare` holds if the value called `name` lies between `low` and `high`, and
            `versus` if that value minus the one called `other` does. `holding`, `near`, `playing`, `character` and
            `area` test for the thing that `name` or `number` gives. `any` and `all` combine `parts`.
        name: The counter, game value, keyword, resource, curse, character or area that is tested.
        number: The card number, for a `holding` test on a card.
        low: The lowest value for which a comparison holds.
        high: The highest value for which a comparison holds.
        negated: Whether the condition starts with `not`.
        other: The second counter or game value of a `versus` test.
        parts: The conditions that `any` or `all` combines.
    """

    test: str
    name: str = ""
    number: str = ""
    low: int = 0
    high: int = 0
    negated: bool = False
    other: str = ""
    parts: tuple["Condition", ...] = ()

    def leaves(self) -> list["Condition"]:
        """Return the simple conditions that this one joins with `and` or `or`, or just itself if it is simple."""
        return [leaf for part in self.parts for leaf in part.leaves()] or [self]

    def values_read(self) -> list[str]:
        """Return the names of the counters and game values, such as `players`, that this condition compares."""
        compared = [leaf for leaf in self.leaves() if leaf.test in ("compare", "versus")]
        return [name for leaf in compared for name in (leaf.name, leaf.other) if name]


class Effect(NamedTuple):
    """One parsed effect, which may contain other effects.

    Attributes:
        verb: A key of `VERBS` for a simple effect. Otherwise `if`, `else`, `everyone`, `may`, `either` or `option`.
        amount: The number in the phrase, such as 3 in `recover 3`.
        name: The counter, curse, keyword or banner that the phrase names.
        number: The card number that the phrase names.
        condition: The condition of an `if`.
        body: The nested effects. The body of `may` is one `option`, and the body of `either` is several.
        per: The counter or game value that multiplies the effect, as in `discard 1 per player`.
    """

    verb: str
    amount: int = 1
    name: str = ""
    number: str = ""
    condition: Condition | None = None
    body: tuple["Effect", ...] = ()
    per: str = ""

    def has(self, traits: Trait) -> bool:
        """Return whether this effect has any of the given properties, such as `Trait.RECOVERS`.

        The result is False for an effect that only wraps others, such as `if` or `may`.
        """
        return self.verb in VERBS and bool(VERBS[self.verb].traits & traits)

    def values_read(self) -> list[str]:
        """Return the names of the counters and game values that this effect's condition or `per` suffix reads."""
        if self.condition:
            return self.condition.values_read()
        return [self.per] if self.per else []


_NAME = r"[^\s:;<>=]+"
_CARD = r"(?:white )?[0-9]{1,5}"
_SLOTS = {"NAME": f"(?P<name>{_NAME})", "N": "(?P<amount>[0-9]{1,9})", "CARD": f"(?P<number>{_CARD})"}
_PATTERNS = [
    (re.compile(" ".join(_SLOTS.get(word, word) for word in form.split()), re.IGNORECASE), verb)
    for form, verb in FORMS.items()
]
_PER = re.compile(rf"(.+) per (involved character|{_NAME})", re.IGNORECASE)
_UNITS = {"player": "players", "involved character": "involved", "success": "successes"}
_DECISION = re.compile(r"(may|either)\b:? ?(.*)", re.IGNORECASE)
_BETWEEN_EFFECTS = re.compile(r"([;:]|,? or |(?<![^\s;:])(?:may|either)(?![^\s:]))", re.IGNORECASE)
_COMPARISON = re.compile(rf"({_NAME}) ?(>=|<=|==|=|>|<) ?({_NAME})")
_TEST = re.compile(rf"(holding|near|playing|character is|in area) ({_CARD}|{_NAME})", re.IGNORECASE)
_TESTS = {"character is": "character", "in area": "area"}
_HIGHEST = 2**31 - 1


def card_number(text: str) -> str:
    """Return the standard spelling of a card number: `63` becomes `063`, and `White 7` becomes `white 007`."""
    if not re.fullmatch(_CARD, text.strip(), re.IGNORECASE):
        raise InputError(f'"{text[:40]}" is not a card number (write digits, as in "063" or "white 012")')
    *series, digits = text.lower().split()
    return " ".join([*series, f"{int(digits):03d}"])


def plus(number: str, value: int) -> str:
    """Return the card number that is `value` higher than `number`, so that `010` plus 5 gives `015`.

    This is used when a held card's banner symbol raises the number of the card to take (rule C3).
    """
    *series, digits = number.split()
    return " ".join([*series, f"{int(digits) + value:03d}"])


def banner_totals(values: Iterable[int]) -> list[int]:
    """Return every positive sum of a subset of these values, up to `limits.BANNER_TOTAL`, in ascending order.

    The values are those shown beside a banner symbol on cards, which players may add to a card number (rule C3).
    """
    totals = {0}
    for value in values:
        totals |= {total + value for total in totals if total + value <= limits.BANNER_TOTAL}
    return sorted(totals - {0})


def tidy(phrase: str) -> str:
    """Collapse a phrase's whitespace and replace signs such as `≥` with ASCII. Raise InputError if it is too long."""
    if len(phrase) > limits.PHRASE_LENGTH:
        raise InputError(f"longer than the limit of {limits.PHRASE_LENGTH} characters")
    return " ".join(phrase.replace("≥", ">=").replace("≤", "<=").replace("−", "-").split())


@lru_cache(maxsize=4096)
def parse_condition(phrase: str) -> Condition:
    """Parse a condition such as `foothold >= 3` or `not near fire`. `and` binds more tightly than `or`."""
    text = tidy(phrase)
    if simple := _simple_condition(text):
        return simple
    for test, word in (("any", "or"), ("all", "and")):
        if len(parts := _split_at(word, text)) > 1:
            return Condition(test, parts=tuple(map(parse_condition, parts)))
    raise InputError(
        f'cannot read the condition "{text}" (write NAME >= N, holding CARD, near RESOURCE, playing CURSE, '
        "character is ID or in area ID)"
    )


def _split_at(word: str, text: str) -> list[str]:
    return re.split(rf",? {word} ", text, flags=re.IGNORECASE)


def _simple_condition(text: str) -> Condition | None:
    """Parse a condition that has no `and` or `or`. Return None if the text is not one."""
    negated = text.lower().startswith("not ") and not _COMPARISON.fullmatch(text)
    text = text[4:] if negated else text
    if match := _COMPARISON.fullmatch(text):
        return _comparison(*match.groups(), negated=negated)
    if not (match := _TEST.fullmatch(text)):
        return None
    test, subject = match[1].lower(), match[2]
    if test == "holding" and re.fullmatch(_CARD, subject, re.IGNORECASE):
        return Condition(test, number=card_number(subject), negated=negated)
    return Condition(_TESTS.get(test, test), subject, negated=negated)


def _comparison(name: str, sign: str, bound: str, *, negated: bool) -> Condition | None:
    """Build the condition `name sign bound`. Return None if `bound` is neither a whole number nor a name."""
    fixed = re.fullmatch("[0-9]{1,9}", bound)
    if not fixed and not bound[0].isalpha():
        return None
    value = _amount(bound) if fixed else 0
    low = {">=": value, ">": value + 1, "=": value, "==": value}.get(sign, 0 if fixed else -_HIGHEST)
    high = {"<=": value, "<": value - 1, "=": value, "==": value}.get(sign, _HIGHEST)
    return Condition("compare" if fixed else "versus", name, "", low, high, negated, "" if fixed else bound)


@lru_cache(maxsize=4096)
def parse_effect(phrase: str, depth: int = 0) -> tuple[Effect, ...]:
    """Parse one phrase into its effects, which are separated by `;`.

    Everything after a colon, `may` or `either` is nested inside that construct. `depth` is the current level of
    nesting.
    """
    if depth > limits.NESTING:
        raise InputError(f"effects are nested deeper than the limit of {limits.NESTING}")
    effects: list[Effect] = []
    parts = tidy(phrase).split(";")
    for index, part in enumerate(parts):
        if ":" in part or _DECISION.fullmatch(part.strip()):
            return (*effects, _compound_effect(";".join(parts[index:]).strip(), depth + 1))
        effects.append(_simple_effect(part.strip()))
    return tuple(effects)


def _compound_effect(text: str, depth: int) -> Effect:
    """Parse a phrase that starts with `if`, `else`, `everyone`, `may` or `either`."""
    if decision := _DECISION.fullmatch(text):
        return _decision(decision[1].lower(), decision[2], depth)
    head, _, rest = (part.strip() for part in text.partition(":"))
    if head.lower() in ("else", "everyone"):
        return Effect(head.lower(), body=_with_else_checked(parse_effect(rest, depth)))
    if head.lower().startswith("if "):
        return Effect("if", condition=parse_condition(head[3:]), body=_with_else_checked(parse_effect(rest, depth)))
    raise InputError(f'cannot read "{head}:" (only if CONDITION, else and everyone take a colon)')


def _decision(verb: str, text: str, depth: int) -> Effect:
    """Parse the options that follow `may` or `either`."""
    if not text:
        raise InputError(f'"{verb}" needs an effect after it, as in "either recover 2 or take 001"')
    options = [text] if verb == "may" else _split_at("or", text)
    if verb == "may" and ":" not in text and "either" not in text.lower() and len(_split_at("or", text)) > 1:
        raise InputError(f'cannot read "may {text}" (write "may either {text}")')
    if verb == "either" and (len(options) < 2 or ":" in text):
        raise InputError(f'cannot read "either {text}" (write either EFFECT or EFFECT, with no colon in them)')
    return Effect(
        verb, body=tuple(Effect("option", body=_with_else_checked(parse_effect(option, depth))) for option in options)
    )


def parse_effects(phrases: Iterable[str]) -> tuple[Effect, ...]:
    """Parse a list of phrases into one sequence of effects, in the order in which they happen."""
    return _parse_effects_cached(tuple(phrases))


@lru_cache(maxsize=4096)
def _parse_effects_cached(phrases: tuple[str, ...]) -> tuple[Effect, ...]:
    return _with_else_checked(tuple(effect for phrase in phrases for effect in parse_effect(phrase)))


def without(phrase: str, unwanted: Callable[[Effect], bool]) -> str:
    """Return the phrase with each unwanted simple effect replaced by `discard 0`, which does nothing.

    The conditions and the choices in the phrase are kept.
    """
    return rewritten(phrase, lambda effect, text: "discard 0" if unwanted(effect) else text)


def rewritten(phrase: str, rewrite: Callable[[Effect, str], str]) -> str:
    """Return the phrase with each simple effect replaced by what `rewrite` returns for that effect and its text."""
    pieces = _BETWEEN_EFFECTS.split(tidy(phrase))
    for index in range(0, len(pieces), 2):
        with suppress(InputError):  # A piece that cannot be parsed as an effect is a condition, and it is kept.
            text = pieces[index].strip()
            pieces[index] = pieces[index].replace(text, rewrite(_simple_effect(text), text))
    return "".join(pieces)


def walk(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Yield each of these effects and all the effects nested inside them."""
    for effect in effects:
        yield effect
        yield from walk(effect.body)


def describe(effects: Iterable[Effect]) -> str:
    """Describe effects in words, to label an option that a player can choose. Conditions are not spelled out."""
    return ", then ".join(map(_described, effects))


def _described(effect: Effect) -> str:
    if effect.verb == "either":
        return "either " + " or ".join(describe(option.body) for option in effect.body)
    if effect.body:
        lead = {"if": "on a condition, ", "else": "otherwise ", "everyone": "for everyone, ", "may": "optionally "}
        return lead.get(effect.verb, "") + describe(effect.body)
    unit = next((word for word, gauge in _UNITS.items() if gauge == effect.per), effect.per)
    return worded(effect.verb, effect.amount, effect.name, effect.number) + (f" per {unit}" if unit else "")


def _with_else_checked(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Return the effects unchanged, after checking that each `else` directly follows an `if`."""
    for index, effect in enumerate(effects):
        if effect.verb == "else" and (index == 0 or effects[index - 1].verb != "if"):
            raise InputError('"else:" must come right after an "if" phrase')
    return effects


def _simple_effect(text: str) -> Effect:
    """Parse one effect that has no nested effects, with an optional suffix such as `per player`."""
    if effect := _match_effect(text):
        return effect
    if (scaled := _PER.fullmatch(text)) and (effect := _match_effect(scaled[1])):
        if not effect.has(Trait.SCALES | Trait.REPEATS):
            raise InputError(f'"{scaled[1]}" happens once, and takes no "per"')
        return effect._replace(per=_UNITS.get(scaled[2].lower(), scaled[2]))
    word, _, rest = text.lower().partition(" ")
    if word == "you" and rest:
        raise InputError(f'cannot read "{text}" (leave out "you", as in "may recover 2")')
    if forms := [form for form in FORMS if form.split()[0] == word]:
        raise InputError(f'cannot read "{text}" (write {" or ".join(forms)}; N is a whole number, 0 or more)')
    if word == "if":
        raise InputError(f'"{text}" needs a colon, as in "if foothold >= 5: lift ledge"')
    raise InputError(unknown("effect", word, sorted({"may", "either", *(form.split()[0] for form in FORMS)})))


def _match_effect(text: str) -> Effect | None:
    """Return the effect whose phrase pattern matches the text, or None if no pattern does."""
    for pattern, verb in _PATTERNS:
        if match := pattern.fullmatch(text):
            slots = match.groupdict()
            number = card_number(slots["number"]) if "number" in slots else ""
            effect = Effect(verb, _amount(slots.get("amount", "1")), slots.get("name", ""), number)
            if effect.has(Trait.COUNTS) and effect.name in GAUGES:
                raise InputError(f'"{effect.name}" is read from the game, so a counter needs another name')
            if "amount" in slots and not effect.has(Trait.SCALES) and effect.amount > limits.SHOWN:
                raise InputError(f'"{text}" shows more than the limit of {limits.SHOWN} cards')
            return effect
    return None


def _amount(digits: str) -> int:
    if int(digits) > limits.AMOUNT:
        raise InputError(f"{digits} is more than the limit of {limits.AMOUNT:,}")
    return int(digits)
