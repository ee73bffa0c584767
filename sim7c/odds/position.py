"""A position: the Action Deck, the discard pile and the rules that they are drawn under (S1, M)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral

from sim7c import limits
from sim7c.content import setup
from sim7c.content.language.faces import CURSE, Face, parse_faces
from sim7c.content.language.schema import Mode
from sim7c.content.readers.tablefiles import TableFile
from sim7c.content.scenario import Scenario
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError

Faces = str | Iterable[str] | Mapping[str, int]
"""Cards as `"2x* *L curse"`, as a list of faces, or as face = copies."""


@dataclass(frozen=True)
class KnownCards:
    """What the players say of their cards. Without a `deck`, it is a full one, less the pile and the cards held."""

    deck: Faces | None = None
    pile: Faces = ""
    held: Faces = ""
    extra: Faces = ""
    curse_count: int | None = None

    def over(self, file: TableFile) -> "KnownCards":
        """Lay these over a table file. A deck or a count of curses replaces the file's, and the other cards add up.

        A deck lists its own Curse cards, so it replaces the file's count of curses too.
        """

        def both(name: str) -> dict[str, int]:
            cards = _counted(name, getattr(file, name)) + _counted(name, getattr(self, name))
            return {str(face): copies for face, copies in cards.items()}

        curse_count = file.curse_count if self.curse_count is None and self.deck is None else self.curse_count
        deck = file.deck if self.deck is None else self.deck
        return KnownCards(deck, both("pile"), both("held"), both("extra"), curse_count)


@dataclass(frozen=True)
class Position:
    """The deck, the pile and the rules on which the odds of a draw depend."""

    deck: Counter[Face]
    pile: Counter[Face]
    players: int
    mode: Mode
    single: bool  # the reading of `rules.halves`
    auto_success: int
    assumed: tuple[str, ...] = ()  # the paths of the rules and modes in play that are still assumed

    @property
    def cards(self) -> int:
        """The number of cards in the deck and the pile together."""
        return self.deck.total() + self.pile.total()

    @property
    def halves_matter(self) -> bool:
        """Whether some card has both half-stars, so that the two readings can differ."""
        return any(face.left and face.right for face in self.deck + self.pile)

    def always_succeeds(self, draw: int) -> bool:
        """Whether the house rule `rules.auto_success` makes this draw a success."""
        return 0 < self.auto_success <= draw


def position(scenario: Scenario, known: KnownCards, *, players: int, mode: str) -> Position:
    """Return the deck and discard pile that these players draw from."""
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
        one.path for one in assumptions_in_play(scenario, [mode]) if one.path.startswith(("rules", "modes"))
    )
    single = content.rules.halves == "single"
    found = Position(deck - gone, pile, players, modes, single, content.rules.auto_success, assumed)
    if found.cards > limits.DECK:
        raise InputError(f"deck: {found.cards} cards in the deck and pile are more than the limit of {limits.DECK}")
    return found


def _counted(option: str, faces: Faces) -> Counter[Face]:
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
