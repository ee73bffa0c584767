"""The phrases that say what happens (`recover 3`, `if foothold >= 5: lift ledge`) and their conditions."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sim7c import limits
from sim7c.errors import InputError, unknown

GAUGES = ("successes", "players", "involved", "deck", "experience")
"""Names that a condition reads from the game, and that no counter may have."""


class Condition(NamedTuple):
    """`compare` (a counter or gauge lies in low..high), `holding`, `near` or `playing`."""

    test: str
    name: str = ""
    number: str = ""
    low: int = 0
    high: int = 0
    negated: bool = False


class Effect(NamedTuple):
    """One parsed phrase. `if`, `else` and `everyone` hold their effects in `body`."""

    verb: str
    amount: int = 1
    name: str = ""
    number: str = ""
    condition: Condition | None = None
    body: tuple["Effect", ...] = ()


FORMS = {
    "count NAME": "count",
    "count NAME N": "count",
    "spend NAME N": "spend",
    "lift NAME": "lift",
    "doom NAME": "doom",
    "recover N": "recover",
    "discard N": "discard",
    "restore N": "restore",
    "fetch": "fetch",
    "fetch NAME": "fetch",
    "take CARD": "take",
    "take CARD banner NAME": "take",
    "reveal N of CARD": "reveal",
    "discard this": "discard this",
    "banish this": "banish this",
    "return this": "return this",
    "banish CARD": "banish",
    "return CARD": "return",
    "give up CARD": "give up",
    "replace this with gold": "gild",
    "replace this with CARD": "replace",
    "craft": "craft",
    "light fire": "light fire",
    "lose N durability": "wear",
    "learn N": "learn",
    "move": "move",
    "cross": "cross",
    "go CARD": "go",
    "fly": "fly",
    "land": "land",
    "eliminate": "eliminate",
    "murder": "murder",
}
"""Every simple phrase, and its verb."""

_NAME = r"[^\s:;<>=]+"
_CARD = r"(?:white )?[0-9]{1,5}"
_SLOTS = {"NAME": f"(?P<name>{_NAME})", "N": "(?P<amount>[0-9]{1,9})", "CARD": f"(?P<number>{_CARD})"}
_PATTERNS = [
    (re.compile(" ".join(_SLOTS.get(word, word) for word in form.split()), re.IGNORECASE), verb)
    for form, verb in FORMS.items()
]
_COMPARISON = re.compile(rf"({_NAME}) ?(>=|<=|==|=|>|<) ?([0-9]{{1,9}})")
_HIGHEST = 2**31 - 1


def card_number(text: str) -> str:
    """The one spelling of a card number: `63` is `063`, and `White 7` is `white 007`."""
    if not re.fullmatch(_CARD, text.strip(), re.IGNORECASE):
        raise InputError(f'"{text[:40]}" is not a card number (write digits, as in "063" or "white 012")')
    *series, digits = text.lower().split()
    return " ".join([*series, f"{int(digits):03d}"])


def tidy(phrase: str) -> str:
    """The phrase with single spaces and plain signs, refused if it is too long."""
    if len(phrase) > limits.PHRASE_LENGTH:
        raise InputError(f"longer than the limit of {limits.PHRASE_LENGTH} characters")
    return " ".join(phrase.replace("≥", ">=").replace("≤", "<=").replace("−", "-").split())


@lru_cache(maxsize=4096)
def parse_condition(phrase: str) -> Condition:
    """Read `foothold >= 3`, `holding 063`, `holding food`, `near fire`, `playing ledge` or `not ...`."""
    text = tidy(phrase)
    negated = text.lower().startswith("not ") and not _COMPARISON.fullmatch(text)
    text = text[4:] if negated else text
    if match := _COMPARISON.fullmatch(text):
        value = _amount(match[3])
        low = {">=": value, ">": value + 1, "=": value, "==": value}.get(match[2], 0)
        high = {"<=": value, "<": value - 1, "=": value, "==": value}.get(match[2], _HIGHEST)
        return Condition("compare", match[1], low=low, high=high, negated=negated)
    test, _, subject = text.partition(" ")
    test = test.lower()
    if test == "holding" and re.fullmatch(_CARD, subject, re.IGNORECASE):
        return Condition(test, number=card_number(subject), negated=negated)
    if test in ("holding", "near", "playing") and re.fullmatch(_NAME, subject):
        return Condition(test, subject, negated=negated)
    raise InputError(
        f'cannot read the condition "{text}" (write NAME >= N, holding CARD, near RESOURCE or playing CURSE)'
    )


@lru_cache(maxsize=4096)
def parse_effect(phrase: str, depth: int = 0) -> tuple[Effect, ...]:
    """Read one phrase. `;` joins several, and all that follows a colon belongs to what opened it."""
    if depth > limits.NESTING:
        raise InputError(f"effects are nested deeper than the limit of {limits.NESTING}")
    effects: list[Effect] = []
    head, colon, rest = tidy(phrase).partition(":")
    *simple, last = (part.strip() for part in head.split(";"))
    effects.extend(map(_simple_effect, simple))
    if not colon:
        effects.append(_simple_effect(last))
    elif last.lower() in ("else", "everyone"):
        effects.append(Effect(last.lower(), body=_checked(parse_effect(rest, depth + 1))))
    elif last.lower().startswith("if "):
        body = _checked(parse_effect(rest, depth + 1))
        effects.append(Effect("if", condition=parse_condition(last[3:]), body=body))
    else:
        raise InputError(f'cannot read "{last}:" (only if CONDITION, else and everyone take a colon)')
    return tuple(effects)


def parse_effects(phrases: Iterable[str]) -> tuple[Effect, ...]:
    """Read a list of phrases, which run in order."""
    return _parsed(tuple(phrases))


@lru_cache(maxsize=4096)
def _parsed(phrases: tuple[str, ...]) -> tuple[Effect, ...]:
    return _checked(tuple(effect for phrase in phrases for effect in parse_effect(phrase)))


def walk(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Every effect, nested ones too."""
    for effect in effects:
        yield effect
        yield from walk(effect.body)


def _checked(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    for index, effect in enumerate(effects):
        if effect.verb == "else" and (index == 0 or effects[index - 1].verb != "if"):
            raise InputError('"else:" must come right after an "if" phrase')
    return effects


def _simple_effect(text: str) -> Effect:
    for pattern, verb in _PATTERNS:
        if match := pattern.fullmatch(text):
            slots = match.groupdict()
            number = card_number(slots["number"]) if "number" in slots else ""
            effect = Effect(verb, _amount(slots.get("amount", "1")), slots.get("name", ""), number)
            if verb in ("count", "spend") and effect.name in GAUGES:
                raise InputError(f'"{effect.name}" is read from the game, so a counter needs another name')
            if verb in ("reveal", "learn") and effect.amount > limits.SHOWN:
                raise InputError(f'"{text}" shows more than the limit of {limits.SHOWN} cards')
            return effect
    word = text.partition(" ")[0].lower()
    if forms := [form for form in FORMS if form.split()[0] == word]:
        raise InputError(f'cannot read "{text}" (write {" or ".join(forms)}; N is a whole number, 0 or more)')
    if word == "if":
        raise InputError(f'"{text}" needs a colon, as in "if foothold >= 5: lift ledge"')
    raise InputError(unknown("effect", word, sorted({form.split()[0] for form in FORMS})))


def _amount(digits: str) -> int:
    if int(digits) > limits.AMOUNT:
        raise InputError(f"{digits} is more than the limit of {limits.AMOUNT:,}")
    return int(digits)
