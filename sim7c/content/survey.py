"""Walks over content: every action and list of effects, with where it stands and what it means by default."""

from collections.abc import Iterator
from typing import NamedTuple

from sim7c.content.language.effects import Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.language.modifiers import Modifier, parse_modifier
from sim7c.content.language.schema import Action, Card, Content, type_name
from sim7c.content.paths import Keys

_FOG_TYPE = "pathfind"


class PlacedAction(NamedTuple):
    """An action with its defaults filled in."""

    keys: Keys
    card: Card | None
    action: Action
    type: str
    success: tuple[Effect, ...]
    failure: tuple[Effect, ...]


def placed(content: Content, keys: Keys, action: Action, card: Card | None = None) -> PlacedAction:
    """Return the action with its defaults. With no `success` it moves, crosses, crafts or flies, by its card."""
    kind = action.type or (_FOG_TYPE if keys[0] == "areas" else str(keys[-1]))
    kind = type_name(kind)
    success = action.success
    if card and not success:
        if card.kind == "terrain" and kind in content.moving_types:
            success = ["move"]
        elif card.kind == "obstacle":
            success = ["cross"]
        elif card.face and card.durability and kind == "craft":
            success = ["craft"]
        elif action.direction:
            success = ["fly"]
    return PlacedAction(keys, card, action, kind, parse_effects(success), parse_effects(action.failure))


def actions(content: Content) -> Iterator[PlacedAction]:
    """Yield every action of cards, characters, fog and modes."""
    for name, card in content.cards.items():
        for key, action in card.actions.items():
            yield placed(content, ("cards", name, "actions", key), action, card)
    for name, character in content.characters.items():
        for key, action in character.actions.items():
            yield placed(content, ("characters", name, "actions", key), action)
    for name, area in content.areas.items():
        yield placed(content, ("areas", name, "explore"), area.explore)
    for name, mode in content.modes.items():
        if mode.murder:
            yield placed(content, ("modes", name, "murder"), mode.murder)


def effect_lists(content: Content) -> Iterator[tuple[Keys, Card | None, tuple[Effect, ...]]]:
    """Yield every list of effects, with the card that `this` means in it."""
    for one in actions(content):
        yield (*one.keys, "success"), one.card, one.success
        yield (*one.keys, "failure"), one.card, one.failure
    for name, card in content.cards.items():
        yield ("cards", name, "on_reveal"), card, parse_effects(card.on_reveal)
    for name, curse in content.curses.items():
        yield ("curses", name, "setup"), None, parse_effects(curse.setup)
    for keys, bearer, modifier in lasting_effects(content):
        if modifier.effects:
            yield keys, bearer, modifier.effects


def lasting_effects(content: Content) -> Iterator[tuple[Keys, Card | None, Modifier]]:
    """Yield every lasting effect of cards, characters and areas, with its card."""
    for section, holders in (("cards", content.cards), ("characters", content.characters), ("areas", content.areas)):
        for name, holder in holders.items():
            card = holder if isinstance(holder, Card) else None
            for index, phrase in enumerate(holder.effects):
                yield (section, name, "effects", index), card, parse_modifier(phrase)


def conditions(content: Content) -> Iterator[tuple[Keys, Condition]]:
    """Return every simple condition of prerequisites, effects and lasting effects."""
    found = [
        ((*one.keys, "requires"), parse_condition(text)) for one in actions(content) for text in one.action.requires
    ]
    found += [(keys, one.condition) for keys, _, body in effect_lists(content) for one in walk(body) if one.condition]
    found += [(keys, modifier.condition) for keys, _, modifier in lasting_effects(content) if modifier.condition]
    return ((keys, leaf) for keys, condition in found for leaf in condition.leaves())


def cards_in_box(content: Content) -> dict[str, Card]:
    """Return the cards that can come into play: all but those left out by tag, owner or a count of 0."""
    left_out = set(content.rules.leave_out)
    absent = {name for name, character in content.characters.items() if left_out & set(character.tags)}
    return {
        name: card
        for name, card in content.cards.items()
        if card.copies and left_out.isdisjoint(card.tags) and card.owner not in absent
    }


def characters_in_box(content: Content) -> list[str]:
    """Return the characters that can play."""
    left_out = set(content.rules.leave_out)
    return [name for name, character in content.characters.items() if left_out.isdisjoint(character.tags)]


def goals(content: Content, curse: str) -> list[str]:
    """Return a curse's route; or if it has none, the actions of cards that lift it."""
    return content.curses[curse].goals or [
        f"{one.keys[1]}.{one.keys[3]}"
        for one in actions(content)
        if one.card and any(effect.verb == "lift" and effect.name == curse for effect in walk(one.success))
    ]
