"""Keeping track of a real game's cards, by their faces."""

from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sim7c
from sim7c.workbench.state import Cards, Table


class Move(NamedTuple):
    """One way in which a card moves. A zone is deck, pile, held or box."""

    name: str
    source: str
    target: str
    about: str


MOVES = {
    "drawn": Move("Drawn", "deck", "pile", "Tap each card that is drawn or discarded from the deck."),
    "kept": Move("Kept", "pile", "held", "Tap the drawn card that goes to a hand."),
    "recovered": Move("Recovered", "pile", "deck", "Tap each card that goes back from the pile to the deck."),
    "spent": Move("Spent", "held", "pile", "Tap each card that is discarded from a hand or an item."),
    "added": Move("Added", "box", "deck", "Tap each new card of the deck, such as an Advanced Skill."),
}
_NEW_FACES = ("*7", "**7", "7", "-")  # offered for cards that are added, beside those of the deck


@cache
def real_deck() -> sim7c.Scenario:
    """Return the pack that holds only what is known of the real game."""
    return sim7c.load("core")


def table_keys(table: Table, cards: Cards | None = None) -> dict[str, Any]:
    """Return the keys of a table file, which are also options of the odds. Those at their defaults are left out."""
    faces = {zone: faces_text(counts) for zone, counts in (cards or table.cards).model_dump().items()}
    keys = {"players": table.players, "mode": table.mode, "curse_count": table.curse_count, **faces}
    return {key: value for key, value in keys.items() if value not in (1, "normal", "")}


def faces_text(counts: dict[str, int]) -> str:
    """Write face = copies as `5x* *L`."""
    return " ".join(f"{copies}x{face}" if copies > 1 else face for face, copies in counts.items() if copies)


def cards_from(table: Table, pile: str, held: str, extra: str) -> Cards:
    """Read the three lists of faces. Raises InputError if these players' deck cannot give those cards."""
    keys = table_keys(table, Cards()) | {"extra": extra}
    deck, _ = _deck_and_pile(**keys, pile=pile, held=held)
    whole, in_pile = Counter(_deck_and_pile(**keys)[0]), Counter(_deck_and_pile(**keys, pile=pile)[1])
    added = whole - Counter(_deck_and_pile(**table_keys(table, Cards()))[0])
    return Cards(pile=in_pile, held=whole - in_pile - Counter(deck), extra=added)


def zones(table: Table) -> dict[str, dict[str, int]]:
    """Count the faces in each zone. Each zone lists every face, in one order. Raises InputError as `cards_from`."""
    deck, _ = _deck_and_pile(**table_keys(table))
    faces = sorted({*deck, *table.cards.pile, *table.cards.held, *_NEW_FACES * (table.move == "added")}, key=_place)
    counts = {"deck": deck, "pile": table.cards.pile, "held": table.cards.held, "box": dict.fromkeys(faces, 1)}
    return {zone: {face: own.get(face, 0) for face in faces} for zone, own in counts.items()}


def can_move(counts: dict[str, dict[str, int]], move: Move, face: str) -> bool:
    """Whether there is such a card to move. A Curse card is never kept."""
    return counts[move.source].get(face, 0) > 0 and (face, move.target) != ("curse", "held")


def moved(table: Table, move: Move, face: str) -> Cards:
    """Return the cards after one has moved. Raises InputError if the deck would pass its limit."""
    counts = {zone: Counter(own) for zone, own in table.cards.model_dump().items()}
    for zone, change in ((move.source, -1), (move.target, 1)):
        if zone != "deck":
            counts["extra" if zone == "box" else zone][face] += -change if zone == "box" else change
    cards = Cards(**{zone: +own for zone, own in counts.items()})
    _deck_and_pile(**table_keys(table, cards))
    return cards


@lru_cache(maxsize=64)
def _deck_and_pile(**keys: Any) -> tuple[dict[str, int], dict[str, int]]:
    found = sim7c.draw_odds(scenario=real_deck(), max_draw=1, **keys).to_dict()
    return found["deck"], found["pile"]


def _place(face: str) -> tuple[object, ...]:
    """Order faces as: whole stars, stars with halves, halves alone, sevens, and the Curse card."""
    return face == "curse", "7" in face, "*" not in face, "L" in face or "R" in face, len(face), face
