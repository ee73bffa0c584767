"""Parsing lasting effects, which apply while a card is in play, such as `climb: -2 cards` or `prevent 102`."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from sim7c import limits
from sim7c.content.language.effects import Condition, Effect, card_number, parse_condition, parse_effects, tidy
from sim7c.errors import InputError

ANY = "any"
THIS = "this"


class Modifier(NamedTuple):
    """One parsed lasting effect. docs/effects.md explains each form.

    If the effect changes how actions are resolved, `types` lists the action types that it applies to. For the other
    forms, such as `prevent 102` or `after each move: discard 1`, `types` is empty.
    """

    types: tuple[str, ...] = ()
    cards: int = 0
    # The cost reductions, in cards, of an effect that offers several. `-1 card and/or -2 cards` gives (1, 2).
    reductions: tuple[int, ...] = ()
    successes: int = 0
    seven_worth: int = 0
    sevens: int = 0
    mastery: int = 0
    recovered: int = 0
    curse_is_star: bool = False
    keeps_curse: bool = False
    draws_again: bool = False
    draws_more: int = 0
    prevents: str = ""
    item_size: int = 0
    skill_hand: int = 0
    shields: bool = False
    forbids: tuple[str, ...] = ()  # The action types that the effect forbids.
    supplies: tuple[str, ...] = ()  # The resources that the effect supplies.
    after: tuple[str, ...] = ()  # The action types after which `effects` happen.
    outcome: str = ""  # "failed" or "successful" if `effects` happen only after actions with that outcome.
    effects: tuple[Effect, ...] = ()
    condition: Condition | None = None
    area_wide: bool = False
    price: int = 0  # The number of cards that must be discarded to use the effect.
    paid_with: str = ""  # The keyword of the cards that pay the price, or `THIS` if the card itself is discarded.

    @property
    def redraws(self) -> bool:
        """Whether the effect lets the player draw again, or draw more cards, after seeing the first draw."""
        return self.draws_again or self.draws_more > 0

    @property
    def shapes_the_draw(self) -> bool:
        """Whether the player must decide to use the effect before seeing the drawn cards."""
        return bool(self.cards or self.mastery or self.recovered or self.keeps_curse)


_N = "[0-9]{1,2}"
_STAR = r" ?= ?(?:star|\*|★)"
_BENEFITS = {
    "cards": rf"([+-]{_N}) cards?",
    "successes": rf"([+-]{_N}) success(?:es)?",
    "seven_worth": rf"(?:seven|7){_STAR}()",
    "sevens": rf"(\+{_N}) sevens?",
    "mastery": rf"mastery ({_N})",
    "recovered": rf"([+-]{_N}) recovered",
    "curse_is_star": rf"curse{_STAR}()",
    "keeps_curse": "keep curse()",
    "draws_again": "draw again()",
    "draws_more": rf"draw ({_N}) more",
}
_PRICE = re.compile(r"(.*) by discarding (?:this|([1-4]) (\S+))", re.IGNORECASE)
_CONDITION = re.compile(r"if ([^:]+): ?((?:[^:]*:|prevent |forbid |skip |supply |[+-][0-9] (?:item|skill) ).*)", re.I)
_AREA_WIDE = re.compile(r"in this area ?: ?(.*)", re.IGNORECASE)
_TRIGGER = re.compile(r"after each (?:(failed|successful) )?([^:]+):(.*)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_modifier(phrase: str) -> Modifier:
    """Parse one entry of the `effects` list of a card, character or area."""
    text = tidy(phrase)
    if wide := _AREA_WIDE.fullmatch(text):
        return _restricted(wide[1], area_wide=True)
    if guarded := _CONDITION.fullmatch(text):
        condition = parse_condition(guarded[1])
        if "successes" in condition.values_read():
            raise InputError('a lasting effect is decided before the draw, so its condition cannot read "successes"')
        return _restricted(guarded[2], condition=condition)
    if trigger := _TRIGGER.fullmatch(text):
        if trigger[2].strip().lower() in ("failure", "success"):
            raise InputError('write "after each failed action: EFFECT" or "after each successful action: EFFECT"')
        after = tuple(ANY if name == "action" else name for name in _split_names(trigger[2].lower()))
        return Modifier(after=after, outcome=(trigger[1] or "").lower(), effects=parse_effects([trigger[3]]))
    if text.lower().startswith("after "):
        raise InputError(f'cannot read "{text}" (write after each TYPE: EFFECT, as in "after each move: discard 1")')
    price: dict[str, Any] = {}
    if priced := _PRICE.fullmatch(text):
        text, price = priced[1], {"price": int(priced[2] or 1), "paid_with": priced[3] or THIS}
    when, colon, benefits = text.lower().partition(":")
    return Modifier(_split_names(when), **_benefits(benefits), **price) if colon else _standalone_effect(text, price)


def _split_names(text: str) -> tuple[str, ...]:
    """Split a list of names that are separated by commas, `and` or `or`."""
    return tuple(name.strip() for name in re.split(",? (?:and|or) |,", text))


def _restricted(text: str, **scope: Any) -> Modifier:
    """Parse the lasting effect that follows `if CONDITION:` or `in this area:`, and add that restriction to it."""
    inner = parse_modifier(text)
    if any(getattr(inner, name) for name in scope):
        raise InputError('a lasting effect has one "in this area:" and one "if" at most (join conditions with "and")')
    if inner.item_size or inner.skill_hand or (inner.supplies and "condition" in scope):
        raise InputError(f'"{text}" holds for as long as its card is in play, and cannot be restricted in this way')
    return inner._replace(**scope)


def _benefits(text: str) -> dict[str, Any]:
    """Parse the text after the action types, such as `-2 cards, seven = star`, into fields of a `Modifier`."""
    separate = "and/or" in text
    fields: dict[str, Any] = {}
    reductions: list[int] = []
    for part in (part.strip() for part in re.split(",? ?and/or|,", text)):
        name, amount = _benefit(part)
        if separate and (amount > 0 if name == "cards" else amount < 0):
            raise InputError(f'"{part}" is a penalty, and any part of an "and/or" effect may be left out')
        if name in fields and not (separate and name == "cards"):
            raise InputError(f'"{part}" repeats a part of this effect; give it a phrase of its own')
        fields[name] = fields.get(name, 0) + amount
        if name == "cards":
            reductions.append(-amount)
    parts = Modifier(**fields)
    if -parts.cards > limits.COST:
        raise InputError(f'"{text.strip()}" saves more than the limit of {limits.COST} cards')
    if parts.redraws and (parts.shapes_the_draw or (parts.draws_again and parts.draws_more)):
        raise InputError("a further draw is chosen once the cards are seen; give it a phrase of its own")
    return fields | {"reductions": tuple(reductions) if len(reductions) > 1 else ()}


def _benefit(text: str) -> tuple[str, int]:
    """Parse one part such as `-2 cards`, and return the name of the `Modifier` field that it sets and the amount."""
    for name, pattern in _BENEFITS.items():
        if match := re.fullmatch(pattern, text):
            amount = int(match[1] or 1)
            if abs(amount) > limits.COST:
                raise InputError(f'"{text}" is more than the limit of {limits.COST}')
            return name, amount
    raise InputError(
        f'cannot read "{text}" (write -N cards, +N successes, seven = star, +N sevens, mastery N, +N recovered, '
        "curse = star, keep curse, draw again or draw N more)"
    )


def _standalone_effect(phrase: str, price: dict[str, Any]) -> Modifier:
    """Parse a lasting effect that is not tied to a type of action, such as `prevent 102` or `+1 item size`."""
    text = phrase.lower()
    if text == "skip state discards":
        return Modifier(shields=True, **price)
    if not price:
        if text.startswith("prevent "):
            return Modifier(prevents=card_number(text.removeprefix("prevent ")))
        if text.startswith("forbid "):
            return Modifier(forbids=_split_names(text.removeprefix("forbid ")))
        if text.startswith("supply "):
            return Modifier(supplies=_split_names(phrase[len("supply ") :]))
        if match := re.fullmatch(r"\+([0-9]) item size", text):
            return Modifier(item_size=int(match[1]))
        if match := re.fullmatch(r"([+-][0-9]) skill hand", text):
            return Modifier(skill_hand=int(match[1]))
    raise InputError(
        f'cannot read "{text}" (write TYPE: BENEFIT as in "climb: -1 card", or after each TYPE: EFFECT, prevent CARD, '
        "forbid TYPE, supply RESOURCE, +N item size, +N skill hand or skip state discards; only the first and last "
        "may have a price)"
    )
