"""Tracks where the Action cards of a real game are. A card is identified by its face, which is its pattern of stars."""

from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sim7c
from sim7c.workbench.state import TrackedCards, TrackedGame


class CardMove(NamedTuple):
    """A way of moving a card from one zone to another, with its button label and its instruction to the user.

    The zones are `deck`, `pile` (the discard pile), `held` (hands and items) and `box` (not in the game).
    """

    name: str
    source: str
    target: str
    about: str


MOVES = {
    "drawn": CardMove("Drawn", "deck", "pile", "Tap each card that is drawn or discarded from the deck."),
    "kept": CardMove("Kept", "pile", "held", "Tap the drawn card that goes to a hand."),
    "recovered": CardMove("Recovered", "pile", "deck", "Tap each card that goes back from the pile to the deck."),
    "spent": CardMove("Spent", "held", "pile", "Tap each card that is discarded from a hand or an item."),
    "added": CardMove("Added", "box", "deck", "Tap each new card of the deck, such as an Advanced Skill."),
}
# Faces that an added card may have, even if the starting deck has no such card.
_NEW_FACES = ("*7", "**7", "7", "-")


@cache
def real_deck() -> sim7c.Scenario:
    """Return the built-in `core` scenario, which contains only known facts about the real game."""
    return sim7c.load("core")


def table_keys(table: TrackedGame, cards: TrackedCards | None = None) -> dict[str, Any]:
    """Return a tracked game's settings and cards, leaving out those that have their default values.

    The dictionary can be written as a table file, or passed as keyword arguments to the functions that compute odds. If
    `cards` is given, it is used instead of the game's own cards.
    """
    faces = {zone: faces_text(counts) for zone, counts in (cards or table.cards).model_dump().items()}
    keys = {"players": table.players, "mode": table.mode, "curse_count": table.curse_count, **faces}
    return {key: value for key, value in keys.items() if value not in (1, "normal", "")}


def faces_text(counts: dict[str, int]) -> str:
    """Format the number of cards of each face as text, so that `{"*": 5, "*L": 1}` becomes `5x* *L`."""
    return " ".join(f"{copies}x{face}" if copies > 1 else face for face, copies in counts.items() if copies)


def cards_from(table: TrackedGame, pile: str, held: str, extra: str) -> TrackedCards:
    """Parse the typed lists of discarded, held and added cards. Raises InputError if the deck lacks such cards."""
    keys = table_keys(table, TrackedCards()) | {"extra": extra}
    deck, _ = _deck_and_pile(**keys, pile=pile, held=held)
    all_cards, in_pile = Counter(_deck_and_pile(**keys)[0]), Counter(_deck_and_pile(**keys, pile=pile)[1])
    added = all_cards - Counter(_deck_and_pile(**table_keys(table, TrackedCards()))[0])
    return TrackedCards(pile=in_pile, held=all_cards - in_pile - Counter(deck), extra=added)


def zones(table: TrackedGame) -> dict[str, dict[str, int]]:
    """Return the number of cards of each face in each zone: the deck, the discard pile, held cards and the box.

    Every zone lists the same faces in the same order. Raises InputError if the tracked cards cannot come from the deck.
    """
    deck, _ = _deck_and_pile(**table_keys(table))
    new_faces = _NEW_FACES if table.move == "added" else ()
    faces = sorted({*deck, *table.cards.pile, *table.cards.held, *new_faces}, key=_face_sort_key)
    counts = {"deck": deck, "pile": table.cards.pile, "held": table.cards.held, "box": dict.fromkeys(faces, 1)}
    return {zone: {face: zone_counts.get(face, 0) for face in faces} for zone, zone_counts in counts.items()}


def can_move(counts: dict[str, dict[str, int]], move: CardMove, face: str) -> bool:
    """Return whether a card with this face is available to be moved. A Curse card can never go to a hand."""
    return counts[move.source].get(face, 0) > 0 and (face, move.target) != ("curse", "held")


def moved(table: TrackedGame, move: CardMove, face: str) -> TrackedCards:
    """Return the tracked cards after moving one card with this face. Raises InputError if the deck gets too large."""
    counts = {zone: Counter(zone_counts) for zone, zone_counts in table.cards.model_dump().items()}
    for zone, change in ((move.source, -1), (move.target, 1)):
        if zone != "deck":
            counts["extra" if zone == "box" else zone][face] += -change if zone == "box" else change
    cards = TrackedCards(**{zone: +zone_counts for zone, zone_counts in counts.items()})
    _deck_and_pile(**table_keys(table, cards))
    return cards


@lru_cache(maxsize=64)
def _deck_and_pile(**keys: Any) -> tuple[dict[str, int], dict[str, int]]:
    found = sim7c.draw_odds(scenario=real_deck(), max_draw=1, **keys).to_dict()
    return found["deck"], found["pile"]


def _face_sort_key(face: str) -> tuple[object, ...]:
    """Return a sort key that lists faces in this order: whole stars, stars and halves, halves, sevens, Curse."""
    return face == "curse", "7" in face, "*" not in face, "L" in face or "R" in face, len(face), face
