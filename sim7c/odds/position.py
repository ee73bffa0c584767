"""The contents of the Action Deck and the discard pile, from which exact odds are computed (rules S1 and M)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral

from sim7c import limits, notes
from sim7c.content import setup
from sim7c.content.language.faces import CURSE, Face, parse_faces
from sim7c.content.language.schema import Mode
from sim7c.content.readers.tablefiles import TableFile
from sim7c.content.scenario import Scenario
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError

Faces = str | Iterable[str] | Mapping[str, int]
"""Action cards given by their star icons: a text like `"2x* *L curse"`, a list, or a mapping to numbers of copies."""


@dataclass(frozen=True)
class KnownCards:
    """The players' description of their deck, discard pile and held cards.

    If `deck` is None, the deck is a full one without the cards in `pile` and `held`. `extra` lists cards to add to it.
    """

    deck: Faces | None = None
    pile: Faces = ""
    held: Faces = ""
    extra: Faces = ""
    curse_count: int | None = None

    def over(self, file: TableFile) -> "KnownCards":
        """Return these cards combined with those that a saved table file describes.

        A deck or a count of curses given here replaces the file's, and the other cards are added together. A deck lists
        its own Curse cards, so it replaces the file's count of curses too.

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
        return KnownCards(deck, both("pile"), both("held"), both("extra"), curse_count)


@dataclass(frozen=True)
class DeckState:
    """The Action Deck, the discard pile and the rules on which the odds of a draw depend."""

    deck: Counter[Face]
    pile: Counter[Face]
    players: int
    mode: Mode
    # Whether a card with both half-stars can complete only one star (`rules.halves` is "single").
    single: bool
    auto_success: int
    # The settings of the rules and modes in play whose values are assumptions, such as "rules.halves".
    assumed: tuple[str, ...] = ()

    @property
    def cards(self) -> int:
        """The number of cards in the deck and the discard pile together."""
        return self.deck.total() + self.pile.total()

    @property
    def halves_matter(self) -> bool:
        """Whether any card has both half-stars, so that the setting `rules.halves` can change the odds."""
        return any(face.left and face.right for face in self.deck + self.pile)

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
    if held[CURSE]:
        raise InputError("held: a Curse card is never kept")
    assumed = tuple(
        assumption.path
        for assumption in assumptions_in_play(scenario, [mode])
        if assumption.path.startswith(("rules", "modes"))
    )
    single = content.rules.halves == "single"
    found = DeckState(deck - gone, pile, players, modes, single, content.rules.auto_success, assumed)
    if found.cards > limits.DECK:
        raise InputError(f"deck: {found.cards} cards in the deck and pile are more than the limit of {limits.DECK}")
    return found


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
