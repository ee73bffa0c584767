"""Locked actions whose need is more than their draw can show."""

from collections.abc import Collection, Iterator

from sim7c.content import survey
from sim7c.content.language.faces import Face, parse_face
from sim7c.content.language.modifiers import ANY, Modifier
from sim7c.content.language.schema import Content
from sim7c.content.references import Fault

_HELPS = 2  # the effects of Skill cards and for any action that a party is taken to have at hand


def beyond_any_draw(content: Content, usable: Collection[str]) -> Iterator[Fault]:
    """Find locked actions whose need no draw can meet at some player count, even with lasting effects.

    The help is every copy of each numbered card that names the action's type, and the two best other effects.
    """
    faces = _faces(content)
    effects = [(bearer, modifier) for _, bearer, modifier in survey.lasting_effects(content)]
    for keys, card, action, kind, _, _ in survey.actions(content):
        if not action.locked or not action.need or (card and keys[1] not in usable):
            continue
        sought: list[Modifier] = []
        others: list[Modifier] = []
        for bearer, one in effects:
            if kind in one.types or ANY in one.types:
                helps = sought if bearer and bearer.number and kind in one.types else others
                helps += [one] * (bearer.copies if bearer else 1)
        for cost, need in dict.fromkeys((action.cost_for(count), action.need_for(count)) for count in range(1, 5)):
            shown = _most_shown(faces, cost, Modifier())
            if shown >= need or 0 < content.rules.auto_success <= cost:
                continue
            gain = {one: max(0, _most_shown(faces, cost, one) - shown) for one in {*sought, *others}}
            added = sum(gain[one] for one in sought) + sum(sorted(gain[one] for one in others)[-_HELPS:])
            if shown + added < need:
                cause = f"it is locked and needs {need}, but a draw of {cost} shows {shown} at most"
                yield (*keys, "need"), cause + f", and the best effects add only {added}" * bool(gain)
                break


def _faces(content: Content) -> list[Face]:
    """Return every face that the Action Deck of a full table can come to hold, in normal mode."""
    copies = [*content.deck.common.items(), *((face, 4 * count) for face, count in content.deck.character.items())]
    copies += [(card.deck_face, card.copies) for card in survey.cards_in_box(content).values() if card.deck_face]
    return [face for text, count in [*copies, ("curse", 1)] for face in [parse_face(text)] * count]


def _most_shown(faces: list[Face], cost: int, effect: Modifier) -> int:
    """Return an upper bound, which takes every half-star to find a partner."""
    halves = [
        2 * (face.stars + face.sevens * effect.seven_worth + face.curse * effect.curse_is_star) + face.left + face.right
        for face in faces
    ]
    drawn = cost + max(0, effect.cards) + effect.draws_more
    return (
        sum(sorted(halves, reverse=True)[:drawn]) // 2 + effect.successes + effect.sevens * max(1, effect.seven_worth)
    )
