"""Works out which cards may be in a real game's deck and discard pile, from the moves that the players recorded."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from sim7c import limits
from sim7c.content.language.faces import CURSE, Face
from sim7c.content.readers.tablefiles import TableMove
from sim7c.errors import InputError
from sim7c.odds.unseen import PossibleDecks


class Knowledge(NamedTuple):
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


# A move's number, the move, the deck's size before it, and the possible decks after it.
_Step = tuple[int, TableMove, int, PossibleDecks]
# A cache of the latest calculations of where the cards may be, each with its starting cards and its recorded moves.
# When the players add or undo a move, the earlier moves then need not be worked through again.
_recent: deque[tuple[object, tuple[TableMove, ...], Knowledge]] = deque(maxlen=32)


def after_moves(deck: Counter[Face], pile: Counter[Face], held: Counter[Face], moves: Sequence[TableMove]) -> Knowledge:
    """Return what is known after some moves, which start from a known deck, discard pile and held cards.

    Raises:
        InputError: If a move takes a card from a place where no such card can be.
    """
    start, moves = (deck, pile, held), tuple(moves)
    unchecked: list[_Step] = []
    done, knowledge = 0, Knowledge(PossibleDecks.known(deck, pile), held)
    for old_start, old_moves, result in list(_recent):
        if len(old_moves) > done and old_start == start and old_moves == moves[: len(old_moves)]:
            done, knowledge = len(old_moves), result
    for number, move in enumerate(moves[done:], done + 1):
        if move.verb in ("recover", "left", "revive"):
            _require_possible(unchecked)
            unchecked.clear()
        try:
            before, knowledge = knowledge, after_move(knowledge, move)
        except InputError as error:
            _require_possible(unchecked)
            raise _refusal(number, move, str(error)) from None
        unchecked.append((number, move, before.decks.deck_size, knowledge.decks))
    _require_possible(unchecked)
    if done < len(moves):
        _recent.append((start, moves, knowledge))
    return knowledge


def after_move(before: Knowledge, move: TableMove) -> Knowledge:
    """Return what is known after one more move. If it takes a card that cannot be there, no deck is possible after it.

    Raises:
        InputError: If the move is impossible in any other way.
    """
    (decks, held, revivals, cursed), face = before, move.face
    match move.verb:
        case "draw" if decks.deck_size:
            decks = decks.after_draw(face)
        case "draw":
            decks, cursed = decks.without_card(face).with_card(face, in_deck=False), cursed or face == CURSE
        case "keep":
            decks, held = decks.without_card(face), Counter({**held, face: held[face] + 1})
        case "discard":
            if not held[face]:
                raise InputError("nobody holds such a card")
            decks, held = decks.with_card(face, in_deck=False), Counter({**held, face: held[face] - 1})
        case "return":
            decks = decks.without_card(face).with_card(face, in_deck=True)
        case "remove":
            decks = decks.without_card(face)
        case "add":
            decks = decks.with_card(face, in_deck=True)
        case "recover":
            decks = decks.with_deck_size(decks.deck_size + move.cards)
        case "left":
            if move.cards > decks.cards.total():
                raise InputError(f"the deck and the pile have only {decks.cards.total()} cards together")
            decks = decks.with_deck_size(move.cards)
        case "revive":
            decks, revivals, cursed = decks.with_deck_size(decks.cards.total()), revivals + 1, False
    if decks.deck_size + decks.pile_size > limits.DECK:
        raise InputError(f"the deck and the pile would have more cards than the limit of {limits.DECK}")
    return Knowledge(decks, held, revivals, cursed)


def _require_possible(steps: Sequence[_Step]) -> None:
    """Raise InputError for the first recorded move that takes a card from a place where the card cannot be.

    Checking a step is slow, so the last step is checked first. If the last step is possible, so are all the others.
    """
    if steps and not steps[-1][-1].is_possible:
        number, move, deck_size, _ = next(step for step in steps if not step[-1].is_possible)
        zone, face = "deck" if move.verb == "draw" and deck_size else "pile", move.face
        verbs = ("return", "add") if zone == "deck" else ("draw", "discard") if deck_size else ("discard", "add")
        advice = f'to correct the record, put "{verbs[0]} {face}" or "{verbs[1]} {face}" before this move'
        raise _refusal(number, move, f"no such card can be in the {zone} ({advice})")


def _refusal(number: int, move: TableMove, cause: str) -> InputError:
    return InputError(f'moves: "{move}" (move {number}, counting each card): {cause}')
