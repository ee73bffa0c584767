"""The contents of the Action Deck and the discard pile, from which odds are computed (rules S1 and M)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

from sim7c import limits, notes
from sim7c.content import setup
from sim7c.content.language.faces import CURSE, Face, parse_faces
from sim7c.content.language.schema import Mode
from sim7c.content.readers.tablefiles import TableFile, TableMove, moves_as_text, parse_moves
from sim7c.content.scenario import Scenario
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError
from sim7c.odds.moves import Knowledge, after_moves
from sim7c.odds.unseen import DECK, PossibleDecks

Faces = str | Iterable[str] | Mapping[str, int]
"""Action cards given by their star icons: a text like `"2x* *L curse"`, a list, or a mapping to numbers of copies."""

Moves = str | Sequence[str]
"""The recorded moves of a real game: a text like `"recover 6, draw * *L, keep *"`, or a list of such texts."""

# The odds are exact if the number of possible decks, times their cards plus an allowance for overhead, is at most this.
_EXACT_WORK, _OVERHEAD_IN_CARDS = 2000, 5


@dataclass(frozen=True)
class KnownCards:
    """The players' description of their deck, discard pile and held cards.

    If `deck` is None, the deck is a full one without the cards in `pile` and `held`. `extra` lists cards to add to it.
    Then `unseen` cards of the pile go back, the `moves` are made, and cards are discarded unseen until `left` remain.
    """

    deck: Faces | None = None
    pile: Faces = ""
    held: Faces = ""
    extra: Faces = ""
    curse_count: int | None = None
    unseen: int | None = None
    moves: Moves = ""
    left: int | None = None
    pile_curses: int | None = None
    revivals_used: int | None = None

    def over(self, file: TableFile) -> "KnownCards":
        """Return these cards combined with those that a saved table file describes.

        A deck or a number given here replaces the file's, the other cards are added together, and these moves follow
        the file's. A deck lists its own Curse cards, so it replaces the file's count of curses too.

        Raises:
            InputError: If there are both a deck and held cards, since the deck may or may not include those cards.
                Only a table file may have both, and its held cards are then taken out of its deck.
        """
        deck = file.deck if self.deck is None else self.deck
        own_held = _counted("held", self.held)
        if deck is not None and (own_held or _counted("held", file.held)):
            if own_held or self.deck is not None:
                raise InputError(
                    "deck and held: it is not clear whether the deck includes the held cards "
                    "(list only the cards that are in the deck now, and leave out held)"
                )
            notes.warn("the table has both deck and held, so the held cards are taken out of that deck")

        def both(name: str) -> dict[str, int]:
            cards = _counted(name, getattr(file, name)) + _counted(name, getattr(self, name))
            return {str(face): copies for face, copies in cards.items()}

        curse_count = file.curse_count if self.curse_count is None and self.deck is None else self.curse_count
        numbers = {
            name: getattr(file if getattr(self, name) is None else self, name)
            for name in ("unseen", "left", "pile_curses", "revivals_used")
        }
        moves = f"{file.moves}, {moves_as_text(self.moves)}"
        return KnownCards(deck, both("pile"), both("held"), both("extra"), curse_count, moves=moves, **numbers)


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

    @property
    def decks(self) -> PossibleDecks:
        """The decks and discard piles that are possible."""
        return self.knowledge.decks

    @property
    def cards(self) -> int:
        """The number of cards in the deck and the discard pile together."""
        return self.decks.deck_size + self.decks.pile_size

    @property
    def whole_deck(self) -> int:
        """The number of Action cards that the party has, counting those in hands and items."""
        return self.cards + self.knowledge.held.total()

    @property
    def revivals_left(self) -> int:
        """How many more times a Curse card from the pile would be undone, in a mode that limits that number."""
        return max(self.mode.revivals - self.knowledge.revivals, 0)

    @cached_property
    def splits(self) -> list[Split] | None:
        """Every possible deck with its discard pile, or None if there are so many that the odds must be sampled."""
        decks, cards = self.decks.listed(_EXACT_WORK // (self.cards + _OVERHEAD_IN_CARDS)), self.decks.cards
        return None if decks is None else [Split(chance, deck, cards - deck) for chance, deck in decks]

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
        return replace(self, knowledge=replace(self.knowledge, decks=self.decks.with_deck_size(size)))

    def always_succeeds(self, draw: int) -> bool:
        """Return whether the house rule `rules.auto_success` makes a draw of `draw` cards succeed."""
        return 0 < self.auto_success <= draw


def position(scenario: Scenario, known: KnownCards, *, players: int, mode: str) -> DeckState:
    """Return the deck and discard pile for a scenario, player count and mode, given what the players know of them."""
    content = scenario.content
    modes = setup.combined_mode(content, mode)
    pile, held = _counted("pile", known.pile), _counted("held", known.held)
    if known.deck is None:
        curses = len(scenario.curses) or 1 if known.curse_count is None else known.curse_count
        deck = setup.deck_faces(content, players, modes, curses)
        gone = pile + held
    elif known.curse_count is not None:
        raise InputError("curse-count: a given deck is the whole deck, so list its Curse cards in it")
    else:
        setup.seats(content, players, modes)
        deck, gone = _counted("deck", known.deck), held
    deck += _counted("extra", known.extra)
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
    return DeckState(_knowledge(deck, pile, held, known), players, modes, single, content.rules.auto_success, assumed)


def _knowledge(deck: Counter[Face], pile: Counter[Face], held: Counter[Face], known: KnownCards) -> Knowledge:
    """Return what is known once the unseen cards, the moves and the counts in `known` are applied to these cards."""
    if (known.unseen or 0) > pile.total():
        raise InputError(f"unseen: {known.unseen} cards cannot have gone back from a pile of {pile.total()}")
    try:
        moves = parse_moves(str(moves_as_text(known.moves)))
    except InputError as error:
        raise InputError(f"moves: {error}") from None
    if known.unseen:
        moves.insert(0, TableMove("recover", cards=known.unseen))
    if known.pile_curses is not None and (moves or known.left is None):
        raise InputError("pile-curses: it needs --left, and cannot be combined with unseen or moves")
    knowledge = after_moves(deck, pile, held, moves)
    decks = knowledge.decks
    if known.left is not None:
        if known.left > decks.deck_size:
            raise InputError(f"left: the deck has only {decks.deck_size} cards, not {known.left}")
        if known.pile_curses is None:
            decks = decks.with_deck_size(known.left)
        else:
            decks = _with_counted_curses(deck, pile, known.left, known.pile_curses)
    return replace(knowledge, decks=decks, revivals=knowledge.revivals + (known.revivals_used or 0))


def _with_counted_curses(deck: Counter[Face], pile: Counter[Face], left: int, pile_curses: int) -> PossibleDecks:
    """Discard cards unseen until the deck has `left`, given that the pile then has `pile_curses` Curse cards."""
    curses, skills = deck[CURSE] + pile[CURSE], deck - Counter({CURSE: deck[CURSE]})
    fewest, most = max(pile[CURSE], curses - left), min(curses, curses - left + skills.total())
    if not fewest <= pile_curses <= most:
        raise InputError(f"pile-curses: with {left} cards in the deck it is from {fewest} to {most}, not {pile_curses}")
    deck_curses = curses - pile_curses
    decks = PossibleDecks.known(skills, {**pile, CURSE: pile_curses}).with_deck_size(left - deck_curses)
    for _ in range(deck_curses):
        decks = decks.with_card(CURSE, DECK)
    return decks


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
