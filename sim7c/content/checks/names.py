"""Counters, banners and keywords that an effect asks for and nothing provides: most often a misspelling."""

import difflib
from collections.abc import Collection, Iterator

from sim7c.content import survey
from sim7c.content.language.effects import GAUGES, Effect, walk
from sim7c.content.language.modifiers import THIS
from sim7c.content.language.schema import Content
from sim7c.content.language.verbs import Trait
from sim7c.content.paths import Keys
from sim7c.content.references import Fault

_UNIT_HINTS = {
    "character": ' (did you mean "per player" or "per involved character"?)',
    "star": ' (did you mean "per success" or "successes"?)',
}


def _effects(content: Content) -> list[tuple[Keys, Effect]]:
    return [(keys, effect) for keys, _, effects in survey.effect_lists(content) for effect in walk(effects)]


def _hint(name: str, known: Collection[str]) -> str:
    meant = [other for other in known if other.lower() == name.lower()]
    meant = meant or difflib.get_close_matches(name[:100], sorted(known), n=1)
    return f' (did you mean "{meant[0]}"?)' if meant else ""


def unraised_counters(content: Content) -> Iterator[Fault]:
    """Counters that are tested, spent or multiplied by, and stay at 0."""
    effects = _effects(content)
    known = {*GAUGES, *(effect.name for _, effect in effects if effect.verb == "count")}
    read = [(keys, name) for keys, condition in survey.conditions(content) for name in condition.values_read()]
    read += [(keys, effect.per) for keys, effect in effects if effect.per]
    read += [(keys, effect.name) for keys, effect in effects if effect.has(Trait.COUNTS)]
    for keys, name in read:
        if name not in known:
            hint = _UNIT_HINTS.get(name.lower().removesuffix("s")) or _hint(name, known)
            yield keys, f'nothing raises the counter "{name}", so it is always 0{hint}'


def numeric_counters(content: Content) -> Iterator[Fault]:
    """Phrases such as `count 2`, in which an amount stands where the counter's name belongs."""
    for keys, effect in _effects(content):
        if effect.verb == "count" and effect.name.isdigit():
            yield keys, f'it raises a counter named "{effect.name}" (did you mean "count NAME {effect.name}"?)'


def unborne_banners(content: Content) -> Iterator[Fault]:
    """Banners that an effect offers and no card bears."""
    known = {banner for card in content.cards.values() for banner in card.banners}
    for keys, effect in _effects(content):
        if effect.has(Trait.TAKES) and effect.name and effect.name not in known:
            yield keys, f'no card bears the banner "{effect.name}"{_hint(effect.name, known)}'


def unborne_keywords(content: Content) -> Iterator[Fault]:
    """Keywords that a condition, an effect or a price names, and no card has."""
    known = {keyword.lower() for card in content.cards.values() for keyword in card.keywords}
    named = [(keys, one.name) for keys, one in survey.conditions(content) if one.test == "holding"]
    named += [(keys, one.name) for keys, one in _effects(content) if one.verb in ("fetch", "give up keyword")]
    named += [(keys, one.paid_with) for keys, _, one in survey.lasting_effects(content) if one.paid_with != THIS]
    for keys, keyword in named:
        if keyword and keyword.lower() not in known:
            yield keys, f'no card has the keyword "{keyword}"{_hint(keyword, known)}'
