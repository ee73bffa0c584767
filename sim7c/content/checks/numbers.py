"""Card numbers that name no card, or a card of the wrong kind."""

from collections.abc import Iterator, Sequence

from sim7c.content import survey
from sim7c.content.effects import parse_condition, walk
from sim7c.content.modifiers import parse_modifier
from sim7c.content.paths import Keys
from sim7c.content.references import Fault
from sim7c.content.schema import Card, Content

_BOARD = ("terrain", "obstacle")
_HELD = ("item", "quest", "bonus", "skill", "advanced", "companion")


def by_number(cards: dict[str, Card]) -> dict[str, dict[str, Card]]:
    """Number = the cards that bear it, by ID."""
    numbered: dict[str, dict[str, Card]] = {}
    for name, card in cards.items():
        if card.key:
            numbered.setdefault(card.key, {})[name] = card
    return numbered


def dangling(content: Content) -> Iterator[Fault]:
    """A card that is only left out of the game still counts, so that a house rule makes no errors."""
    numbered = by_number(content.cards)
    for keys, number, kinds in _mentions(content):
        if number not in numbered:
            yield keys, f'no card has the number "{number}"'
        elif kinds and not any(card.kind in kinds for card in numbered[number].values()):
            yield keys, f'"{number}" is no {" or ".join(kinds)} card'
    for keys, card, effects in survey.effect_lists(content):
        gilded = card and any(effect.verb == "gild" for effect in walk(effects))
        if card and gilded and not any(other.color == "gold" for other in numbered.get(card.key, {}).values()):
            yield keys, f'no gold card has the number "{card.key}"'


def one_way_arrows(content: Content) -> Iterator[Fault]:
    """Terrains are joined only where each has an arrow to the other."""
    numbered = by_number(content.cards)
    for name, card in content.cards.items():
        for direction, number in card.arrows.items():
            others = [other for other in numbered.get(number, {}).values() if other.kind in _BOARD]
            carried = card.wind or card.flow
            if others and not carried and not any(card.key in other.arrows.values() for other in others):
                yield ("cards", name, "arrows", direction), f'"{number}" has no arrow back, so the two are not joined'


def dead_ends(content: Content, curses: Sequence[str]) -> Iterator[Fault]:
    """Terrains with an arrow to another, but nothing on them or in a hand by which to leave. A route may end on one."""
    numbered = by_number(content.cards)
    exits = [
        card
        for _, card, effects in survey.effect_lists(content)
        if any(effect.verb in ("move", "go", "land") for effect in walk(effects))
    ]
    if any(card is None or card.kind in _HELD for card in exits):
        return
    lasts = {content.cards[content.curses[curse].route[-1].partition(".")[0]].key for curse in curses}
    for name, card in survey.cards_in_box(content).items():
        alike = numbered.get(card.key, {}).values()
        beside = {
            other.kind for one in alike for far in one.arrows.values() for other in numbered.get(far, {}).values()
        }
        here = [card, *(event for number in card.events for event in numbered.get(number, {}).values())]
        carried = any(one.wind or one.flow for one in alike)
        harmless = carried or any(one in exits or one.key in lasts for one in here)
        if card.kind == "terrain" and beside == {"terrain"} and not harmless:
            yield ("cards", name), "nobody can leave this terrain (give it actions.move = { cost = 1 })"


def _mentions(content: Content) -> Iterator[tuple[Keys, str, tuple[str, ...]]]:
    """Where each number is written, and the kinds of card that it must name, if any."""
    for keys, _, effects in survey.effect_lists(content):
        for effect in walk(effects):
            if effect.number:
                yield keys, effect.number, ("terrain",) if effect.verb == "go" else ()
            if effect.condition and effect.condition.number:
                yield keys, effect.condition.number, ()
    for placed in survey.actions(content):
        for condition in map(parse_condition, placed.action.requires):
            if condition.number:
                yield (*placed.keys, "requires"), condition.number, ()
    for name, card in content.cards.items():
        for direction, number in card.arrows.items():
            yield ("cards", name, "arrows", direction), number, _BOARD
        for number in card.events:
            yield ("cards", name, "events"), number, ("permanent", "weather")
        if card.companion:
            yield ("cards", name, "companion"), card.companion, ()
    for section, holders in (("cards", content.cards), ("characters", content.characters)):
        for name, holder in holders.items():
            for index, modifier in enumerate(map(parse_modifier, holder.effects)):
                if modifier.prevents:
                    yield (section, name, "effects", index), modifier.prevents, ("state",)
