"""Checking that every name in the content exists, and that each effect is allowed on its kind of card.

These checks run whenever a scenario is loaded, and anything that they find is an error.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language.effects import walk
from sim7c.content.language.fields import is_terrain_number
from sim7c.content.language.modifiers import ANY, THIS
from sim7c.content.language.schema import Card, Content
from sim7c.content.language.verbs import VERBS, Trait
from sim7c.content.paths import Keys
from sim7c.errors import unknown

Fault = tuple[Keys, str]
"""The path of a faulty value, and the cause in words."""


def faults(content: Content) -> Iterator[Fault]:
    """Yield a path and a cause for each name that does not exist and each effect that its card cannot have."""
    yield from _card_faults(content)
    yield from _lasting_effect_faults(content)
    yield from _action_faults(content)
    yield from _effect_faults(content)
    yield from _condition_faults(content)
    yield from _curse_faults(content)
    yield from _setting_faults(content)


def _missing(keys: Keys, what: str, names: Iterable[str | None], known: Collection[str]) -> Iterator[Fault]:
    """Yield a fault for each name that is not among the known ones. `what` is the kind of name, such as "area"."""
    for name in names:
        if name is not None and name not in known:
            yield keys, unknown(what, name, known)


def _card_faults(content: Content) -> Iterator[Fault]:
    total = sum(card.copies for card in content.cards.values() if not card.deck_face)
    if total > limits.CARDS:
        yield ("cards",), f"{total:,} Adventure and Exploration cards are more than the limit of {limits.CARDS:,}"
    layouts: dict[str, tuple[str, object]] = {}
    for name, card in content.cards.items():
        yield from _missing(("cards", name, "area"), "area", [card.area], content.areas)
        yield from _missing(("cards", name, "owner"), "character", [card.owner], content.characters)
        yield from _missing(("cards", name, "resources"), "resource", card.resources, content.resources)
        if card.arrows:
            first, layout = layouts.setdefault(card.key, (name, (card.arrows, card.wind, card.flow)))
            if layout != (card.arrows, card.wind, card.flow):
                yield ("cards", name, "arrows"), f'"{first}" has the same number, so repeat its arrows or give none'


def _lasting_effect_faults(content: Content) -> Iterator[Fault]:
    yield from _missing(("moving_types",), "action type", content.moving_types, content.action_types)
    types = [*content.action_types, ANY]
    for keys, card, modifier in survey.lasting_effects(content):
        yield from _missing(keys, "action type", (*modifier.types, *modifier.forbids, *modifier.after), types)
        yield from _missing(keys, "resource", modifier.supplies, content.resources)
        if modifier.area_wide and (not card or card.kind not in ("terrain", "permanent")):
            yield keys, '"in this area" works only on terrain or permanent cards (elsewhere write "if in area ID")'
        if keys[0] == "areas" and (modifier.paid_with == THIS or modifier.item_size or modifier.skill_hand):
            yield keys, "this lasting effect needs a card, so an area cannot have it"


def _action_faults(content: Content) -> Iterator[Fault]:
    for keys, _, action, kind, _, _ in survey.actions(content):
        if kind not in content.action_types:
            yield (*keys, "type"), unknown("action type", kind, content.action_types) + "; action_types adds more"
        if action.alone and action.everyone:
            yield keys, 'it cannot be both "alone" and for "everyone"'
        yield from _missing((*keys, "discounts"), "resource", action.discounts, content.resources)


def _effect_faults(content: Content) -> Iterator[Fault]:
    for keys, card, effects in survey.effect_lists(content):
        for effect in (effect for effect in walk(effects) if not effect.body):
            spec = VERBS[effect.verb]
            if effect.has(Trait.SETTLES_CURSE):
                yield from _missing(keys, "curse", [effect.name], content.curses)
            elif spec.kinds and (not card or card.kind not in spec.kinds):
                words = spec.phrases[0].partition(" this")[0].partition(" with")[0]
                yield keys, f'"{words}" works only on {" or ".join(spec.kinds)} cards'
            elif effect.verb == "craft" and card and not card.durability:
                yield keys, 'a card that is crafted needs a "durability"'
            elif effect.verb == "fly" and card and not getattr(card.actions.get(str(keys[-2])), "direction", None):
                yield keys, '"fly" needs an action with a "direction"'
            elif effect.has(Trait.REMOVES_THIS) and not card:
                yield keys, f'"{effect.verb}" needs a card to act on'


def _condition_faults(content: Content) -> Iterator[Fault]:
    named: dict[str, tuple[str, Collection[str]]] = {
        "near": ("resource", content.resources),
        "character": ("character", content.characters),
        "area": ("area", content.areas),
    }
    for keys, condition in survey.conditions(content):
        if condition.test in named:
            what, known = named[condition.test]
            yield from _missing(keys, what, [condition.name], known)


def _curse_faults(content: Content) -> Iterator[Fault]:
    cards = survey.cards_in_box(content)
    terrains = {card.key for card in cards.values() if card.kind == "terrain"}
    for name, curse in content.curses.items():
        if curse.start not in terrains:
            yield ("curses", name, "start"), f'no terrain has the number "{curse.start}"'
        for keys, directions in survey.directions(content, name):
            avoided = {*curse.avoid, *directions.avoid}
            for entry in directions.route:
                if cause := _entry_fault(entry, content, cards, terrains, avoided):
                    yield (*keys, "route"), cause
            for number in directions.avoid:
                if number not in terrains:
                    yield (*keys, "avoid"), _no_terrain(number, cards)
                elif number == curse.start:
                    yield (*keys, "avoid"), f'the party starts on terrain "{number}", so it cannot avoid it'


def _entry_fault(
    entry: str, content: Content, cards: Mapping[str, Card], terrains: Collection[str], avoided: Collection[str]
) -> str:
    """Return what is wrong with one entry of a curse's `route`, or an empty text if nothing is.

    Args:
        entry: A goal as `card.action`, or a terrain's number.
        content: The scenario's content.
        cards: The cards that are not left out of the game.
        terrains: The numbers of the terrains among those cards.
        avoided: The numbers of the terrains that the party avoids while it follows this `route`.
    """
    card, dot, action = entry.partition(".")
    if not dot:
        if entry in terrains:
            return f'terrain "{entry}" is in "avoid" too' if entry in avoided else ""
        if is_terrain_number(entry):
            return _no_terrain(entry, cards)
        return f'goal "{entry}" must be written as card.action, and a terrain by its number'
    if card not in content.cards:
        return f'goal "{entry}": {unknown("card", card, content.cards)}'
    if action not in content.cards[card].actions:
        return f'goal "{entry}": {unknown("action", action, content.cards[card].actions)}'
    if card not in cards:
        return f'goal "{entry}": that card is left out of the game'
    number = cards[card].key
    homes = {other.key for other in cards.values() if number in (other.key, *other.events)} if avoided else set()
    homes.intersection_update(terrains)
    return (
        f'goal "{entry}" lies on terrain "{min(homes)}", which is in "avoid"' if homes and homes <= {*avoided} else ""
    )


def _no_terrain(number: str, cards: Mapping[str, Card]) -> str:
    """Return the error text for a number that no terrain has. It names any other card with that number."""
    owner = next((f' ("{name}" is of kind {card.kind})' for name, card in cards.items() if card.key == number), "")
    return f'no terrain has the number "{number}"{owner}'


def _setting_faults(content: Content) -> Iterator[Fault]:
    rules = content.rules
    yield from _missing(("rules", "characters"), "character", rules.characters, survey.characters_in_box(content))
    if len(set(rules.characters)) < len(rules.characters):
        yield ("rules", "characters"), "a character can take only one seat"
    tags = {tag for card in content.cards.values() for tag in card.tags}
    tags |= {tag for character in content.characters.values() for tag in character.tags}
    yield from _missing(("rules", "leave_out"), "tag", rules.leave_out, sorted(tags))
    if 0 < rules.table_size < 3:
        yield ("rules", "table_size"), "the table must hold 3 terrains or more (0 is no limit)"
    for name, area in content.areas.items():
        yield from _missing(("areas", name, "forbids"), "action type", area.forbids, content.action_types)
    for name, mode in content.modes.items():
        if mode.traitors > mode.fates:
            yield ("modes", name, "traitors"), f"there are only {mode.fates} Fate cards"
