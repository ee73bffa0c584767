"""Finding counters, banners and keywords that an effect uses but nothing provides. The usual cause is a typo."""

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
    """Return a "did you mean" suggestion for a name, or an empty string if no known name is close to it."""
    meant = [other for other in known if other.lower() == name.lower()]
    meant = meant or difflib.get_close_matches(name[:100], sorted(known), n=1)
    return f' (did you mean "{meant[0]}"?)' if meant else ""


def unraised_counters(content: Content) -> Iterator[Fault]:
    """Find counters that an effect or a condition reads or spends, but that no effect ever raises above 0."""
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
    """Find phrases such as `count 2`, which have a number where the name of the counter should be."""
    for keys, effect in _effects(content):
        if effect.verb == "count" and effect.name.isdigit():
            yield keys, f'it raises a counter named "{effect.name}" (did you mean "count NAME {effect.name}"?)'


def unknown_banners(content: Content) -> Iterator[Fault]:
    """Find banners (symbols that link cards to each other) that an effect refers to but that no card shows."""
    known = {banner for card in content.cards.values() for banner in card.banners}
    for keys, effect in _effects(content):
        if effect.has(Trait.TAKES) and effect.name and effect.name not in known:
            yield keys, f'no card has the banner "{effect.name}"{_hint(effect.name, known)}'


def unknown_keywords(content: Content) -> Iterator[Fault]:
    """Find keywords that a condition, an effect or a price refers to but that no card has."""
    known = {keyword.lower() for card in content.cards.values() for keyword in card.keywords}
    named = [(keys, condition.name) for keys, condition in survey.conditions(content) if condition.test == "holding"]
    named += [(keys, effect.name) for keys, effect in _effects(content) if effect.verb in ("fetch", "give up keyword")]
    named += [
        (keys, modifier.paid_with)
        for keys, _, modifier in survey.lasting_effects(content)
        if modifier.paid_with != THIS
    ]
    for keys, keyword in named:
        if keyword and keyword.lower() not in known:
            yield keys, f'no card has the keyword "{keyword}"{_hint(keyword, known)}'
