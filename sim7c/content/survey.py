"""Iterating over all the actions, effects and conditions of a scenario's content, each with its path."""

from collections.abc import Iterator
from typing import NamedTuple

from sim7c.content.language.effects import Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.language.fields import type_name
from sim7c.content.language.modifiers import Modifier, parse_modifier
from sim7c.content.language.schema import Action, Card, Content, Directions
from sim7c.content.paths import Keys

_DEFAULT_EXPLORE_TYPE = "pathfind"


class PlacedAction(NamedTuple):
    """An action together with its path, its card if it has one, its action type and its parsed effects."""

    keys: Keys
    card: Card | None
    action: Action
    type: str
    success: tuple[Effect, ...]
    failure: tuple[Effect, ...]


def placed(content: Content, keys: Keys, action: Action, card: Card | None = None) -> PlacedAction:
    """Return an action together with its path, its type and its parsed effects, with defaults filled in.

    If the action has no `success` list, it gets the usual effect for its card. For example, a moving action on a
    terrain moves the party, and a craft action on an item card crafts the item.
    """
    kind = action.type or (_DEFAULT_EXPLORE_TYPE if keys[0] == "areas" else str(keys[-1]))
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
    """Yield every action of the cards and characters, each area's `explore` action, and each mode's `murder` action."""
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
    """Yield the path, the card and the parsed effects of every list of effects. The card is None if there is none."""
    for action in actions(content):
        yield (*action.keys, "success"), action.card, action.success
        yield (*action.keys, "failure"), action.card, action.failure
    for name, card in content.cards.items():
        yield ("cards", name, "on_reveal"), card, parse_effects(card.on_reveal)
    for name, curse in content.curses.items():
        yield ("curses", name, "setup"), None, parse_effects(curse.setup)
    for keys, bearer, modifier in lasting_effects(content):
        if modifier.effects:
            yield keys, bearer, modifier.effects


def lasting_effects(content: Content) -> Iterator[tuple[Keys, Card | None, Modifier]]:
    """Yield the path, the card (or None) and the parsed form of each lasting effect of a card, character or area."""
    for section, holders in (("cards", content.cards), ("characters", content.characters), ("areas", content.areas)):
        for name, holder in holders.items():
            card = holder if isinstance(holder, Card) else None
            for index, phrase in enumerate(holder.effects):
                yield (section, name, "effects", index), card, parse_modifier(phrase)


def conditions(content: Content) -> Iterator[tuple[Keys, Condition]]:
    """Return every condition in the content with its path. Conditions joined by `and` or `or` are split up."""
    found = [
        ((*placed_action.keys, "requires"), parse_condition(text))
        for placed_action in actions(content)
        for text in placed_action.action.requires
    ]
    for keys, _, effects in effect_lists(content):
        found += [(keys, effect.condition) for effect in walk(effects) if effect.condition]
    found += [(keys, modifier.condition) for keys, _, modifier in lasting_effects(content) if modifier.condition]
    return ((keys, leaf) for keys, condition in found for leaf in condition.leaves())


def cards_in_box(content: Content) -> dict[str, Card]:
    """Return the cards that can come into play.

    A card is left out if it has no copies, or if `rules.leave_out` lists one of its tags or one of its owner's tags.
    """
    left_out = set(content.rules.leave_out)
    absent = {name for name, character in content.characters.items() if left_out & set(character.tags)}
    return {
        name: card
        for name, card in content.cards.items()
        if card.copies and left_out.isdisjoint(card.tags) and card.owner not in absent
    }


def characters_in_box(content: Content) -> list[str]:
    """Return the IDs of the characters that `rules.leave_out` does not exclude."""
    left_out = set(content.rules.leave_out)
    return [name for name, character in content.characters.items() if left_out.isdisjoint(character.tags)]


def directions(content: Content, curse: str) -> Iterator[tuple[Keys, Directions]]:
    """Yield the path and the `Directions` (a `route`, and terrains to `avoid`) of each way to play a curse.

    The curse's own directions come first, followed by each entry of its `ways`.
    """
    yield ("curses", curse), content.curses[curse]
    for name, way in content.curses[curse].ways.items():
        yield ("curses", curse, "ways", name), way


def goals(content: Content, curse: str) -> list[str]:
    """Return the actions that a party must complete to lift a curse, each written as `card.action`.

    They are the actions in the curse's `route`. If it has none, they are the actions with an effect that lifts it.
    """
    return content.curses[curse].goals or [
        f"{action.keys[1]}.{action.keys[3]}"
        for action in actions(content)
        if action.card and any(effect.verb == "lift" and effect.name == curse for effect in walk(action.success))
    ]
