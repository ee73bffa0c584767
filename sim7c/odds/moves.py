"""Follows the moves that the players of a real game have recorded, to find out what is known of their cards now."""

import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from sim7c import limits
from sim7c.content.language.faces import CURSE, Face
from sim7c.content.readers.tablefiles import TableMove
from sim7c.errors import InputError
from sim7c.odds.unseen import DECK, PILE, PossibleDecks

# The results after this many of a record's last moves are cached, so adding or undoing a move replays nothing.
_CACHED_MOVES = 12


@dataclass(frozen=True)
class Knowledge:
    """What the players can know about their Action cards.

    Attributes:
        decks: The possible decks and discard piles.
        held: The cards in hands and items.
        revivals: The number of revivals that the moves have used.
        cursed: Whether a Curse card was drawn from the discard pile, and no revival has followed.
    """

    decks: PossibleDecks
    held: Counter[Face]
    revivals: int = 0
    cursed: bool = False


_cache: LRUCache[Hashable, Knowledge] = LRUCache(3 * _CACHED_MOVES)
_cache_lock = threading.Lock()


def after_moves(deck: Counter[Face], pile: Counter[Face], held: Counter[Face], moves: Sequence[TableMove]) -> Knowledge:
    """Return what is known after some moves, which start from a known deck, discard pile and held cards.

    Raises:
        InputError: If a move takes a card from a place where no such card can be.
    """
    start, moves = tuple(frozenset(cards.items()) for cards in (deck, pile, held)), tuple(moves)
    done, knowledge = 0, Knowledge(PossibleDecks.known(deck, pile), held)
    with _cache_lock:
        for count in range(len(moves), max(len(moves) - 8 * _CACHED_MOVES, 0), -1):
            if cached := _cache.get((start, moves[:count])):
                done, knowledge = count, cached
                break
    for count, move in enumerate(moves[done:], done + 1):
        try:
            knowledge = after_move(knowledge, move)
        except InputError as error:
            raise InputError(f'moves: "{move}" (move {count}, counting each card): {error}') from None
        if count > len(moves) - _CACHED_MOVES:
            with _cache_lock:
                _cache[start, moves[:count]] = knowledge
    return knowledge


def after_move(before: Knowledge, move: TableMove) -> Knowledge:
    """Return what is known after one more move. Raises InputError if the move is impossible."""
    decks, face = before.decks, move.face
    match move.verb:
        case "recover":
            return replace(before, decks=decks.with_deck_size(decks.deck_size + move.cards))
        case "left":
            if move.cards > decks.cards.total():
                raise InputError(f"the deck and the pile have only {decks.cards.total()} cards together")
            return replace(before, decks=decks.with_deck_size(move.cards))
        case "revive":
            return Knowledge(decks.with_deck_size(decks.cards.total()), before.held, before.revivals + 1)
        case "draw":
            zone = DECK if decks.deck_size else PILE
            cursed = before.cursed or (zone, face) == (PILE, CURSE)
            return replace(before, decks=_without(decks, face, zone).with_card(face, PILE), cursed=cursed)
        case "keep":
            return replace(before, decks=_without(decks, face, PILE), held=before.held + Counter([face]))
        case "return":
            return replace(before, decks=_without(decks, face, PILE).with_card(face, DECK))
        case "remove":
            return replace(before, decks=_without(decks, face, PILE))
        case "discard":
            if not before.held[face]:
                raise InputError("nobody holds such a card")
            return replace(before, decks=_with(decks, face, PILE), held=before.held - Counter([face]))
        case _:
            return replace(before, decks=_with(decks, face, DECK))


def _with(decks: PossibleDecks, face: Face, zone: int) -> PossibleDecks:
    if decks.deck_size + decks.pile_size >= limits.DECK:
        raise InputError(f"the deck and the pile would have more cards than the limit of {limits.DECK}")
    return decks.with_card(face, zone)


def _without(decks: PossibleDecks, face: Face, zone: int) -> PossibleDecks:
    if after := decks.without_card(face, zone):
        return after
    raise InputError(
        f"no such card can be in the {'deck' if zone == DECK else 'pile'} "
        f'(to correct the record, put "return {face}", "discard {face}" or "add {face}" before this move)'
    )
