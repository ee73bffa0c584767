"""Keeps the record of a real game for the Table view. A card is identified by its face, or pattern of stars."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import groupby, takewhile
from typing import Any

import sim7c
from sim7c.workbench.state import TrackedCards, TrackedGame

# Faces that an added card may have, even if the starting deck has no such card.
NEW_FACES = ("*7", "**7", "7", "-")
_DEFAULTS = {"players": 1, "mode": "normal", "curse_count": 1, "revivals_used": 0}


@cache
def real_deck() -> sim7c.Scenario:
    """Return the built-in `core` scenario, which contains only known facts about the real game."""
    return sim7c.load("core")


def table_keys(table: TrackedGame, cards: TrackedCards | None = None) -> dict[str, Any]:
    """Return a tracked game's settings and cards, leaving out those that have their default values.

    The dictionary can be written as a table file, or passed as keyword arguments to the functions that compute odds. If
    `cards` is given, it is used instead of the game's own cards.
    """
    cards = cards or table.cards
    # Cards are removed from the game by discarding them first, and then taking them from the pile.
    removals = [f"remove {faces_text(cards.removed)}"] if cards.removed else []
    keys = {
        "players": table.players,
        "mode": table.mode,
        "curse_count": table.curse_count,
        "pile": faces_text(Counter(cards.pile) + Counter(cards.removed)),
        "held": faces_text(cards.held),
        "extra": faces_text(cards.extra),
        "moves": _moves_text([*removals, *cards.moves]),
        "left": cards.left,
        "held_count": cards.held_count,
        "pile_curses": cards.pile_curses,
        "revivals_used": int(table.card_777_used),
    }
    return {key: value for key, value in keys.items() if value not in (None, "", _DEFAULTS.get(key))}


def faces_text(counts: Mapping[str, int]) -> str:
    """Format the number of cards of each face as text, so that `{"*": 5, "*L": 1}` becomes `5x* *L`."""
    return " ".join(f"{copies}x{face}" if copies > 1 else face for face, copies in counts.items() if copies)


def cards_now(table: TrackedGame, cards: TrackedCards | None = None) -> sim7c.TableCards:
    """Return where a game's cards are now, or where they would be with the record `cards`.

    Raises:
        InputError: If the record is impossible with this game's deck.
    """
    return _table_cards(**table_keys(table, cards))


def held_now(table: TrackedGame) -> Counter[str]:
    """Return the cards that are in hands and items now, as far as their faces are recorded."""
    return Counter() if table.is_light else +_whole_numbers(cards_now(table).held)


def all_cards(table: TrackedGame, cards: TrackedCards | None = None) -> Counter[str]:
    """Return the cards of the deck, the discard pile and the hands together."""
    now = cards_now(table, cards)
    return _whole_numbers(now.deck, now.pile, now.held)


def recounted(table: TrackedGame) -> TrackedCards:
    """Return a fresh record of a real game, which lists where its cards are now instead of the moves so far.

    The discard pile is left empty unless it is known exactly which cards are in it.
    """
    now, in_play, at_start = cards_now(table), all_cards(table), all_cards(table, TrackedCards())
    pile = _whole_numbers(now.pile) if now.certain else {}
    return TrackedCards(pile=pile, held=held_now(table), extra=in_play - at_start, removed=at_start - in_play)


def typed_cards(table: TrackedGame, pile: str, held: str, extra: str) -> TrackedCards:
    """Parse the typed lists of discarded, held and added cards. Raises InputError if the deck lacks such cards."""
    removed = Counter(table.cards.removed)
    keys = table_keys(table, TrackedCards(removed=removed))
    found = _table_cards(**keys | {"pile": f"{pile} {faces_text(removed)}", "held": held, "extra": extra})
    return TrackedCards(
        pile=_whole_numbers(found.pile),
        held=_whole_numbers(found.held),
        extra=_whole_numbers(found.deck, found.pile, found.held) + removed - all_cards(table, TrackedCards()),
        removed=removed,
    )


def counted_only(table: TrackedGame, **counts: int | None) -> TrackedCards:
    """Return a copy of a real game's card record with some of its counts changed, for players who only count cards.

    The counts are `left`, `held_count` and `pile_curses`. They are clamped in that order, so that each is possible
    given the earlier ones.
    """
    cards = table.cards.model_copy(update=counts)
    in_play = all_cards(table, TrackedCards(extra=cards.extra, removed=cards.removed))
    total, curses = in_play.total(), in_play["curse"]
    cards.left = left = min(max(cards.left or 0, 0), total)
    if cards.held_count is not None:
        cards.held_count = min(cards.held_count, total - max(left, curses))
    if cards.pile_curses is not None:
        cards.pile_curses = min(max(cards.pile_curses, curses - left), curses, total - left - (cards.held_count or 0))
    return cards


def just_drawn(cards: TrackedCards) -> list[str]:
    """Return the faces of the cards that were drawn since the last move of any other kind, latest first."""
    last_phrases = (move.rpartition(", ")[2] for move in reversed(cards.moves))
    return [phrase.split()[1] for phrase in takewhile(lambda phrase: phrase.startswith("draw "), last_phrases)]


def corrections(table: TrackedGame, face: str) -> dict[str, str]:
    """Return the possible corrections when the players draw a card that, by the game's record, is not in the deck.

    Each key holds the moves that make one correction, and its value is the label to show.
    """
    now, offered = cards_now(table), {}
    if now.pile.get(face):
        # The card that was really drawn when the user recorded the wrong one is unknown, so it leaves the deck unseen.
        offered[f"left {now.deck_size - 1}, return {face}, draw {face}"] = "An earlier tap was wrong"
        offered[f"return {face}, draw {face}"] = "It went back from the pile to the deck"
    if held_now(table)[face]:
        offered[f"discard {face}, return {face}, draw {face}"] = "Nobody holds it any more"
    return offered | {f"add {face}, draw {face}": "It is a new card, such as an Advanced Skill"}


def in_order(faces: Iterable[str]) -> list[str]:
    """Return different faces in this order: Curse, whole stars, stars and halves, halves, and sevens."""
    return sorted(
        set(faces),
        key=lambda face: (face != "curse", "7" in face, "*" not in face, "L" in face or "R" in face, len(face), face),
    )


def _moves_text(moves: Iterable[str]) -> str:
    """Join moves into one text, in which consecutive draws share a phrase."""
    phrases = [phrase for move in moves for phrase in move.split(", ")]
    return ", ".join(
        "draw" + "".join(phrase.removeprefix("draw") for phrase in run) if is_draw else ", ".join(run)
        for is_draw, run in groupby(phrases, lambda phrase: phrase.startswith("draw "))
    )


def _whole_numbers(*zones: Mapping[str, float]) -> Counter[str]:
    """Add up the copies of each face in some places, such as the deck and the pile. The sums must be whole numbers."""
    faces = {face: None for zone in zones for face in zone}
    return Counter({face: round(sum(zone.get(face, 0) for zone in zones)) for face in faces})


@lru_cache(maxsize=64)
def _table_cards(**keys: Any) -> sim7c.TableCards:
    return sim7c.table_cards(scenario=real_deck(), **keys)
