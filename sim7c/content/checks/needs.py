"""Finding locked actions that need more successes than their fixed number of cards can ever show."""

from collections.abc import Collection, Iterator

from sim7c.content import survey
from sim7c.content.language.faces import Face, parse_face
from sim7c.content.language.modifiers import ANY, Modifier
from sim7c.content.language.schema import Content
from sim7c.content.references import Fault

# The estimate of the best possible draw uses at most this many general lasting effects. An effect is general if it
# applies to every type of action, or if it does not come from a numbered card.
_MAX_GENERAL_EFFECTS = 2


def beyond_any_draw(content: Content, usable: Collection[str]) -> Iterator[Fault]:
    """Find actions with a fixed number of cards to draw (locked actions) that can never get enough successes.

    Each player count is checked, assuming the best possible draw. The party is assumed to hold every numbered card that
    helps with that specific type of action. It also gets the two best of the remaining lasting effects. `usable` holds
    the IDs of the cards to check.
    """
    faces = _faces(content)
    effects = [(bearer, modifier) for _, bearer, modifier in survey.lasting_effects(content)]
    for keys, card, action, kind, _, _ in survey.actions(content):
        if not action.locked or not action.need or (card and keys[1] not in usable):
            continue
        specific: list[Modifier] = []
        others: list[Modifier] = []
        for bearer, effect in effects:
            if kind in effect.types or ANY in effect.types:
                helps = specific if bearer and bearer.number and kind in effect.types else others
                helps += [effect] * (bearer.copies if bearer else 1)
        for cost, need in dict.fromkeys((action.cost_for(count), action.need_for(count)) for count in range(1, 5)):
            shown = _max_successes(faces, cost, Modifier())
            if shown >= need or 0 < content.rules.auto_success <= cost:
                continue
            gain = {effect: max(0, _max_successes(faces, cost, effect) - shown) for effect in {*specific, *others}}
            added = sum(gain[effect] for effect in specific) + sum(
                sorted(gain[effect] for effect in others)[-_MAX_GENERAL_EFFECTS:]
            )
            if shown + added < need:
                cause = f"it is locked and needs {need}, but a draw of {cost} shows {shown} at most"
                yield (*keys, "need"), f"{cause}, and the best effects add only {added}" if gain else cause
                break


def _faces(content: Content) -> list[Face]:
    """Return the face of every card that the Action Deck can ever contain with four players in normal mode."""
    copies = [*content.deck.common.items(), *((face, 4 * count) for face, count in content.deck.character.items())]
    copies += [(card.deck_face, card.copies) for card in survey.cards_in_box(content).values() if card.deck_face]
    return [face for text, count in [*copies, ("curse", 1)] for face in [parse_face(text)] * count]


def _max_successes(faces: list[Face], cost: int, effect: Modifier) -> int:
    """Return an upper bound on the successes of drawing `cost` cards with one lasting effect.

    The bound assumes that every half-star can be paired with another.
    """
    halves = [
        2 * (face.stars + face.sevens * effect.seven_worth + face.curse * effect.curse_is_star) + face.left + face.right
        for face in faces
    ]
    drawn = cost + max(0, effect.cards) + effect.draws_more
    return (
        sum(sorted(halves, reverse=True)[:drawn]) // 2 + effect.successes + effect.sevens * max(1, effect.seven_worth)
    )
