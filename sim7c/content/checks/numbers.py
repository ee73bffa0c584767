"""Checking card numbers and arrows: numbers that name no card or the wrong kind of card, and maps that do not fit."""

from collections.abc import Iterator, Mapping, Sequence

from sim7c.content import survey
from sim7c.content.language.effects import parse_effects, walk
from sim7c.content.language.schema import Card, Content
from sim7c.content.language.verbs import Trait
from sim7c.content.paths import Keys
from sim7c.content.references import Fault

_BOARD_KINDS = ("terrain", "obstacle")
_STEPS = {"north": 1j, "south": -1j, "east": 1, "west": -1}
_OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}
_HELD_KINDS = ("item", "quest", "bonus", "skill", "advanced", "companion")


def by_number(cards: dict[str, Card]) -> dict[str, dict[str, Card]]:
    """Group cards by their card number. Each group maps IDs to cards, and cards without a number are left out."""
    numbered: dict[str, dict[str, Card]] = {}
    for name, card in cards.items():
        if card.key:
            numbered.setdefault(card.key, {})[name] = card
    return numbered


def is_met_once(card: Card) -> bool:
    """Return whether a card is banished as soon as it is resolved, so that a party can meet it only once."""
    return card.banish or any(effect.has(Trait.BANISHES_THIS) for effect in parse_effects(card.on_reveal))


def clashes(content: Content) -> Iterator[Fault]:
    """Find terrain and obstacle cards that share their number and colour with a card of another kind.

    The game picks at random among such cards, so the terrain or obstacle might never be placed on the board.
    """
    for number, cards in by_number(survey.cards_in_box(content)).items():
        for name, card in cards.items():
            others = [
                other for other, rival in cards.items() if rival.color == card.color and rival.kind not in _BOARD_KINDS
            ]
            if card.kind in _BOARD_KINDS and others:
                yield (
                    ("cards", name, "number"),
                    f'the {card.kind} "{name}" shares the number "{number}" with {_describe_cards(cards, others)}, '
                    "which may be taken in its place (give one of them another number)",
                )


def shared_with_packs(content: Content, shipped: Mapping[str, str]) -> Iterator[Fault]:
    """Find the user's cards that have the same number as a built-in card, so that either may be taken.

    `shipped` maps the ID of each built-in card to the name of its pack.
    """
    known = {keys for keys, _ in clashes(content)}
    for number, cards in by_number(survey.cards_in_box(content)).items():
        theirs = [name for name in cards if name in shipped]
        for name in (name for name in cards if theirs and name not in shipped):
            if ("cards", name, "number") not in known:
                yield (
                    ("cards", name, "number"),
                    f'"{name}" shares the number "{number}" with {_describe_cards(cards, theirs)} of the shipped '
                    f'{shipped[theirs[0]]}, so "take {number}" may give either',
                )


def _describe_cards(cards: Mapping[str, Card], names: Sequence[str]) -> str:
    """Describe the first of these cards and count the rest, as in `the item card "rope" and 2 more`."""
    more = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return f'the {cards[names[0]].kind} card "{names[0]}"{more}'


def dangling(content: Content) -> Iterator[Fault]:
    """Find references to card numbers that no card has, or that belong to the wrong kind of card.

    A card still counts as existing if a house rule leaves it out of the game.
    """
    numbered = by_number(content.cards)
    for keys, number, kinds in _mentions(content):
        if number not in numbered:
            yield keys, f'no card has the number "{number}"'
        elif kinds and not any(card.kind in kinds for card in numbered[number].values()):
            yield keys, f'"{number}" is not a {" or ".join(kinds)} card'
    for keys, card, effects in survey.effect_lists(content):
        gilded = card and any(effect.verb == "gild" for effect in walk(effects))
        if card and gilded and not any(other.color == "gold" for other in numbered.get(card.key, {}).values()):
            yield keys, f'no gold card has the number "{card.key}"'


def one_way_arrows(content: Content) -> Iterator[Fault]:
    """Find arrows whose target has no arrow back. Two terrains are joined only if each points to the other."""
    numbered = by_number(content.cards)
    for name, card in content.cards.items():
        for direction, number in card.arrows.items():
            others = [other for other in numbered.get(number, {}).values() if other.kind in _BOARD_KINDS]
            carried = card.wind or card.flow
            if others and not carried and not any(card.key in other.arrows.values() for other in others):
                yield ("cards", name, "arrows", direction), f'"{number}" has no arrow back, so the two are not joined'


def contradictory_arrows(content: Content) -> Iterator[Fault]:
    """Find arrows that cannot all be right, however the cards are arranged on the table."""
    return iter(list(_between_neighbours(content)) or _around_loops(content))


def _around_loops(content: Content) -> Iterator[Fault]:
    """Place each connected group of terrains on a grid, and report the first arrow of the group that does not fit."""
    terrains = {
        card.key: (name, card) for name, card in content.cards.items() if card.kind == "terrain" and card.arrows
    }
    places: dict[str, complex] = {}
    for first in terrains:
        if first in places:
            continue
        waiting, faults = [first], []
        places[first] = 0
        while waiting:
            name, card = terrains[waiting.pop()]
            for direction, number in card.arrows.items():
                if number not in terrains or card.key not in terrains[number][1].arrows.values():
                    continue
                if number not in places:
                    waiting.append(number)
                expected = places[card.key] + _STEPS[direction]
                if places.setdefault(number, expected) != expected:
                    cause = f'"{number}" cannot lie {direction}, since the other arrows put it elsewhere'
                    faults.append((("cards", name, "arrows", direction), cause))
        yield from faults[:1]


def _between_neighbours(content: Content) -> Iterator[Fault]:
    """Find arrows that point to their own card, repeat a target, or disagree with the arrow that points back."""
    numbered = by_number(content.cards)
    for name, card in content.cards.items():
        for direction, number in card.arrows.items():
            keys = ("cards", name, "arrows", direction)
            first = next(way for way, other in card.arrows.items() if other == number)
            others = numbered.get(number, {}).values()
            back = [way for other in others for way, to in other.arrows.items() if to == card.key]
            if number == card.key:
                yield keys, f'"{number}" is the number of this card itself'
            elif first != direction:
                yield keys, f'"{number}" cannot lie both {first} and {direction}'
            elif back and _OPPOSITES[direction] not in back and card.key < number:
                yield (
                    keys,
                    f'"{number}" lies {direction}, so its arrow back should be {_OPPOSITES[direction]}, not {back[0]}',
                )


def dead_ends(content: Content, curses: Sequence[str]) -> Iterator[Fault]:
    """Find terrains that have an arrow to a neighbour, but no action by which the party can leave.

    The terrain on which a curse's last step is completed is not reported, because the party need not leave it.
    """
    numbered = by_number(content.cards)
    exits = [
        card
        for _, card, effects in survey.effect_lists(content)
        if any(effect.has(Trait.TRAVELS) for effect in walk(effects))
    ]
    if any(card is None or card.kind in _HELD_KINDS for card in exits):
        return
    last_goals = {
        content.cards[goal.partition(".")[0]].key for curse in curses for goal in survey.goals(content, curse)[-1:]
    }
    for name, card in survey.cards_in_box(content).items():
        alike = numbered.get(card.key, {}).values()
        beside = {
            other.kind
            for nearby in alike
            for target in nearby.arrows.values()
            for other in numbered.get(target, {}).values()
        }
        here = [card, *(event for number in card.events for event in numbered.get(number, {}).values())]
        carried = any(nearby.wind or nearby.flow for nearby in alike)
        harmless = carried or any(nearby in exits or nearby.key in last_goals for nearby in here)
        if card.kind == "terrain" and beside == {"terrain"} and not harmless:
            yield ("cards", name), "nobody can leave this terrain (give it actions.move = { cost = 1 })"


def _mentions(content: Content) -> Iterator[tuple[Keys, str, tuple[str, ...]]]:
    """Yield each reference to a card number: its path, the number, and the kinds of card allowed (empty for any)."""
    for keys, _, effects in survey.effect_lists(content):
        for effect in walk(effects):
            if effect.number:
                yield keys, effect.number, ("terrain",) if effect.verb in ("go", "replace terrain") else ()
    for keys, condition in survey.conditions(content):
        if condition.number:
            yield keys, condition.number, ()
    for name, card in content.cards.items():
        for direction, number in card.arrows.items():
            yield ("cards", name, "arrows", direction), number, _BOARD_KINDS
        for number in card.events:
            yield ("cards", name, "events"), number, ("permanent", "weather")
        if card.companion:
            yield ("cards", name, "companion"), card.companion, ()
    for keys, _, modifier in survey.lasting_effects(content):
        if modifier.prevents:
            yield keys, modifier.prevents, ("state",)
