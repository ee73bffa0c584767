"""The contents of the Action Deck and the discard pile, from which odds are computed (rules S1 and M)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from numbers import Integral
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np

from sim7c import limits, notes
from sim7c.content import setup
from sim7c.content.language.faces import CURSE, Face, parse_faces
from sim7c.content.language.schema import Mode
from sim7c.content.readers.tablefiles import TableFile, TableMove, moves_as_text, parse_moves
from sim7c.content.scenario import Scenario
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError
from sim7c.odds.moves import Knowledge, after_moves
from sim7c.odds.unseen import PossibleDecks

Faces = str | Iterable[str] | Mapping[str, int]
"""Action cards given by their star icons: a text like `"2x* *L curse"`, a list, or a mapping to numbers of copies."""

Moves = str | Sequence[str]
"""The recorded moves of a real game: a text like `"recover 6, draw * *L, keep *"`, or a list of such texts."""

# The odds are computed exactly if (possible decks) * (cards + _OVERHEAD_IN_CARDS) is at most _EXACT_WORK.
_EXACT_WORK, _OVERHEAD_IN_CARDS = 2000, 5


class KnownCards(TypedDict, total=False):
    """The options that describe the cards of a real game. They apply in this order, and None means "not given"."""

    curse_count: int | None  # the curses in play; each adds a Curse card to the full deck
    deck: Faces | None  # the cards in the deck now, in place of the full deck less `pile` and `held`
    extra: Faces  # cards that were added to the deck, such as Advanced Skills
    pile: Faces  # the cards in the discard pile
    held: Faces  # the cards in hands and items
    unseen: int | None  # how many cards of `pile` have gone back into the deck, with nobody seeing which
    # The draws, recoveries and other moves of cards that the players have recorded since the deck and the pile were as
    # given.
    moves: Moves
    left: int | None  # the size of the deck now, if some cards were drawn from it without being recorded
    # If the deck's size `left` is given, how many of the cards that have left the deck are in hands and items, and not
    # in the discard pile.
    held_count: int | None
    # If the deck's size `left` is given, the number of Curse cards in the discard pile.
    pile_curses: int | None
    revivals_used: int | None  # how many of the mode's revivals are gone


def combined(file: TableFile, given: KnownCards) -> KnownCards:
    """Merge the description of a real game's cards in a table file with the options `given` by the caller.

    The caller's deck and numbers replace the file's. The caller's discarded, held and extra cards are added to the
    file's, and the caller's moves follow the file's. If the caller gives a deck, the file's `curse_count` is ignored,
    because a deck lists its own Curse cards.

    Raises:
        InputError: If there are both a deck and held cards, since the deck may or may not include those cards.
            Only a table file may have both, and its held cards are then taken out of its deck.
    """
    own: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    known = file.model_dump() | ({"curse_count": None} if "deck" in own else {}) | own
    for name in ("pile", "held", "extra"):
        cards = _counted(name, getattr(file, name)) + _counted(name, own.get(name, ""))
        known[name] = {str(face): copies for face, copies in cards.items()}
    if known["deck"] is not None and known["held"]:
        if "deck" in own or _counted("held", own.get("held", "")):
            raise InputError(
                "deck and held: it is not clear whether the deck includes the held cards "
                "(list only the cards that are in the deck now, and leave out held)"
            )
        notes.warn("the table has both deck and held, so the held cards are taken out of that deck")
    return cast(KnownCards, known | {"moves": f"{file.moves}, {moves_as_text(own.get('moves', ''))}"})


class Split(NamedTuple):
    """One way in which the cards may be split between the deck and the discard pile, with its probability."""

    chance: float
    deck: Counter[Face]
    pile: Counter[Face]


@dataclass(frozen=True)
class DeckState:
    """What is known of the Action Deck and the discard pile, and the rules on which the odds of a draw depend."""

    knowledge: Knowledge
    players: int
    mode: Mode
    # Whether a card with both half-stars can complete only one star (`rules.halves` is "single").
    single: bool
    auto_success: int
    # The settings of the rules and modes in play whose values are assumptions, such as "rules.halves".
    assumed: tuple[str, ...] = ()
    # The number of cards in hands and items whose faces nobody recorded. `decks` counts them as part of the pile.
    held_unseen: int = 0
    # Whether the players did not say how many cards are in their hands and items, so that `held_unseen` is assumed to
    # be the most that the rules allow.
    assumes_full_hands: bool = False

    @property
    def decks(self) -> PossibleDecks:
        """The decks and discard piles that are possible."""
        return self.knowledge.decks

    @property
    def cards(self) -> int:
        """The number of cards in the deck and the discard pile together."""
        return self.decks.deck_size + self.decks.pile_size - self.held_unseen

    @property
    def whole_deck(self) -> int:
        """The number of Action cards that the party has, counting those in hands and items."""
        return self.cards + self.held_unseen + self.knowledge.held.total()

    @property
    def revivals_left(self) -> int:
        """How many more times the game mode will revive the party after a fatal draw, if revivals are limited."""
        return max(self.mode.revivals - self.knowledge.revivals, 0)

    @cached_property
    def splits(self) -> list[Split] | None:
        """Every possible deck with its discard pile, or None if there are so many that the odds must be sampled."""
        decks, cards = self.decks.listed(_EXACT_WORK // (self.cards + _OVERHEAD_IN_CARDS)), self.decks.cards
        return (
            None if decks is None or self.held_unseen else [Split(chance, deck, cards - deck) for chance, deck in decks]
        )

    @property
    def certain(self) -> Split | None:
        """The deck and the discard pile if the players can know them, and otherwise None."""
        return self.splits[0] if self.splits and len(self.splits) == 1 else None

    @property
    def halves_matter(self) -> bool:
        """Whether any card has both half-stars, so that the setting `rules.halves` can change the odds."""
        return any(face.left and face.right for face in self.decks.cards)

    def with_deck_size(self, size: int) -> "DeckState":
        """Return the position after cards have moved unseen between the deck and the pile until the deck has `size`."""
        return replace(self, knowledge=self.knowledge._replace(decks=self.decks.with_deck_size(size)))

    def reshuffled(self) -> "DeckState":
        """Return the position after the whole discard pile has been shuffled back into the deck.

        Cards that were only assumed to be in the players' hands go back too.
        """
        held, whole = 0 if self.assumes_full_hands else self.held_unseen, PossibleDecks.known(self.decks.copies, {})
        decks = _counted_only(whole, whole.deck_size - held, held, None)
        return replace(self, knowledge=self.knowledge._replace(decks=decks), held_unseen=held)

    def always_succeeds(self, draw: int) -> bool:
        """Return whether the house rule `rules.auto_success` makes a draw of `draw` cards succeed."""
        return 0 < self.auto_success <= draw


def position(scenario: Scenario, known: KnownCards, *, players: int, mode: str) -> DeckState:
    """Return the deck and discard pile for a scenario, player count and mode, given what the players know of them."""
    content = scenario.content
    modes = setup.combined_mode(content, mode)
    pile, held = _counted("pile", known.get("pile", "")), _counted("held", known.get("held", ""))
    given_deck, curse_count = known.get("deck"), known.get("curse_count")
    if given_deck is None:
        curses = len(scenario.curses) or 1 if curse_count is None else curse_count
        deck = setup.deck_faces(content, players, modes, curses)
        gone = pile + held
    elif curse_count is not None:
        raise InputError("curse-count: a given deck is the whole deck, so list its Curse cards in it")
    else:
        setup.seats(content, players, modes)
        deck, gone = _counted("deck", given_deck), held
    deck += _counted("extra", known.get("extra", ""))
    for face, copies in gone.items():
        if copies > deck[face]:
            options = " and ".join(name for name, cards in (("pile", pile), ("held", held)) if cards[face])
            raise InputError(
                f'{options}: {copies} of "{face}" cannot come from a deck that has {deck[face]} '
                "(give other cards with --extra, or the whole deck with --deck)"
            )
    deck -= gone
    if (cards := deck.total() + pile.total()) > limits.DECK:
        raise InputError(f"deck: {cards} cards in the deck and pile are more than the limit of {limits.DECK}")
    assumed = tuple(
        assumption.path
        for assumption in assumptions_in_play(scenario, [mode])
        if assumption.path.startswith(("rules", "modes"))
    )
    single = content.rules.halves == "single"
    state = DeckState(_knowledge(deck, pile, held, known), players, modes, single, content.rules.auto_success, assumed)
    each = content.rules.limits_for(players)
    return _after_counts(state, known, most_held=players * (each.skill_hand + each.items * each.item_size))


def _knowledge(deck: Counter[Face], pile: Counter[Face], held: Counter[Face], known: KnownCards) -> Knowledge:
    """Return what is known once the unseen cards, the moves and the revivals in `known` are applied to these cards."""
    if (unseen := known.get("unseen") or 0) > pile.total():
        raise InputError(f"unseen: {unseen} cards cannot have gone back from a pile of {pile.total()}")
    try:
        moves = parse_moves(str(moves_as_text(known.get("moves", ""))))
    except InputError as error:
        raise InputError(f"moves: {error}") from None
    knowledge = after_moves(deck, pile, held, [TableMove("recover", cards=unseen), *moves] if unseen else moves)
    return knowledge._replace(revivals=knowledge.revivals + (known.get("revivals_used") or 0))


def _after_counts(state: DeckState, known: KnownCards, *, most_held: int) -> DeckState:
    """Return `state` updated with the card counts `left`, `held_count` and `pile_curses` from `known`.

    The players may give the deck's size without saying where any of the missing cards are. Their hands and items are
    then assumed to be full, with up to `most_held` cards. This assumption gives the highest possible risk of death, and
    does not change the odds of draws from the deck.
    """
    decks, left, held, pile_curses = state.decks, known.get("left"), known.get("held_count"), known.get("pile_curses")
    if held is not None and (left is None or decks.pile_size):
        raise InputError("held-count: it needs --left, and cannot be combined with a recorded pile")
    if pile_curses is not None and (left is None or not state.certain):
        raise InputError("pile-curses: it needs --left, and cannot be combined with cards that moved unseen")
    if left is None:
        return state
    if left > decks.deck_size:
        raise InputError(f"left: the deck has only {decks.deck_size} cards, not {left}")
    counted = _counted_only(decks, left, held or 0, pile_curses)
    is_assumed = held is None and known.get("deck") is None and not (decks.pile_size or state.knowledge.held.total())
    if is_assumed:
        held = min(most_held, counted.pile_size - int(np.flatnonzero(counted.pile_curses())[-1]))
    knowledge = state.knowledge._replace(decks=counted)
    return replace(state, knowledge=knowledge, held_unseen=held or 0, assumes_full_hands=is_assumed and bool(held))


def _counted_only(decks: PossibleDecks, left: int, held: int, pile_curses: int | None) -> PossibleDecks:
    """Return the possible decks after unseen cards have left the deck, until only `left` cards remain in it.

    First `held` random Skill cards go to the players' hands, and then random cards go to the discard pile. The pile
    ends up with `pile_curses` Curse cards, unless that is None. If either `held` or `pile_curses` is given, `decks`
    must allow only one deck.
    """
    after = decks.with_deck_size(left)
    if not held and pile_curses is None:
        return after
    in_all, in_deck = decks.copies[CURSE], round(decks.average_deck()[CURSE])
    skills = decks.deck_size - in_deck - held
    if held > (most := decks.deck_size - max(left, in_deck)):
        raise InputError(f"held-count: with {left} cards in the deck it is at most {most}, not {held}")
    # The Curse cards that stay in the deck follow a hypergeometric distribution.
    ways = np.array(
        [comb(in_deck, n) * comb(skills, left - n) if n <= left else 0 for n in range(in_all, -1, -1)], float
    )
    if pile_curses is not None:
        fewest, most = np.flatnonzero(ways)[[0, -1]].tolist()
        if not fewest <= pile_curses <= most:
            cause = f"with {left} cards in the deck it is from {fewest} to {most}, not {pile_curses}"
            raise InputError(f"pile-curses: {cause}")
        ways *= np.arange(in_all + 1) == pile_curses
    return after.with_pile_curses(ways / ways.sum())


def _counted(option: str, faces: Faces) -> Counter[Face]:
    """Parse cards given by their star icons, and count the copies of each. Errors start with the name `option`."""
    cards: Counter[Face] = Counter()
    if not isinstance(faces, Iterable):
        raise InputError(f'{option}: must be faces such as "* *L curse", not {faces!r:.40}')
    texts = [faces] if isinstance(faces, str) else faces
    for text, copies in texts.items() if isinstance(texts, Mapping) else ((text, 1) for text in texts):
        if not isinstance(copies, Integral) or not 0 <= int(copies) <= limits.DECK:
            raise InputError(f'{option}: the copies of "{text}" must be a whole number from 0 to {limits.DECK}')
        try:
            for face in parse_faces(str(text)):
                cards[face] += int(copies)
        except InputError as error:
            raise InputError(f"{option}: {error}") from None
    return +cards
