"""The phrases for a card's lasting effects: `climb, balance: -2 cards, seven = star`, `prevent 102`."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content.effects import card_number, tidy
from sim7c.errors import InputError

ANY = "any"
THIS = "this"


class Modifier(NamedTuple):
    """One parsed phrase. It has `types` if it bears on actions, and none if it is a standing trait."""

    types: tuple[str, ...] = ()
    cards: int = 0
    successes: int = 0
    seven_worth: int = 0
    sevens: int = 0
    mastery: int = 0
    recovered: int = 0
    prevents: str = ""
    item_size: int = 0
    skill_hand: int = 0
    shields: bool = False
    price: int = 0  # cards discarded from the hand to use it
    paid_with: str = ""  # THIS, or their keyword


_N = "[0-9]{1,2}"
_BENEFITS = {
    "cards": rf"([+-]{_N}) cards?",
    "successes": rf"([+-]{_N}) success(?:es)?",
    "seven_worth": r"(?:seven|7) ?= ?(?:star|\*|★)()",
    "sevens": rf"(\+{_N}) sevens?",
    "mastery": rf"mastery ({_N})",
    "recovered": rf"([+-]{_N}) recovered",
}
_PRICE = re.compile(r"(.*) by discarding (?:this|([1-4]) (\S+))", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_modifier(phrase: str) -> Modifier:
    """Read one entry of a card's `effects`."""
    text = tidy(phrase)
    fields: dict[str, Any] = {}
    if priced := _PRICE.fullmatch(text):
        text = priced[1]
        fields.update(price=int(priced[2] or 1), paid_with=priced[3] or THIS)
    when, colon, benefits = text.lower().partition(":")
    if not colon:
        return _trait(when, fields)
    for benefit in benefits.split(","):
        name, amount = _benefit(benefit.strip())
        if name in fields:
            raise InputError(f'"{benefit.strip()}" repeats a part of this effect; give it a phrase of its own')
        fields[name] = amount
    return Modifier(types=tuple(name.strip() for name in when.split(",")), **fields)


def _benefit(text: str) -> tuple[str, int]:
    for name, pattern in _BENEFITS.items():
        if match := re.fullmatch(pattern, text):
            amount = int(match[1] or 1)
            if abs(amount) > limits.COST:
                raise InputError(f'"{text}" is more than the limit of {limits.COST}')
            return name, amount
    raise InputError(
        f'cannot read "{text}" (write -N cards, +N successes, seven = star, +N sevens, mastery N or +N recovered)'
    )


def _trait(text: str, price: dict[str, Any]) -> Modifier:
    if text == "skip state discards":
        return Modifier(shields=True, **price)
    if not price:
        if text.startswith("prevent "):
            return Modifier(prevents=card_number(text.removeprefix("prevent ")))
        if match := re.fullmatch(r"\+([0-9]) item size", text):
            return Modifier(item_size=int(match[1]))
        if match := re.fullmatch(r"([+-][0-9]) skill hand", text):
            return Modifier(skill_hand=int(match[1]))
    raise InputError(
        f'cannot read "{text}" (write TYPE: BENEFIT as in "climb: -1 card", or prevent CARD, +N item size, '
        "+N skill hand or skip state discards; only the first and last may have a price)"
    )
