"""`sim7c.table_cards`: where the Action cards of a real game are, as far as its players can know."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Unpack

from sim7c.companion import wording
from sim7c.companion.table import TableOptions, given_table
from sim7c.content.language.faces import Face
from sim7c.odds.position import DeckState


@dataclass(frozen=True)
class TableCards:
    """Where the Action cards of a real game are. Each dictionary maps a face, such as `*L`, to its number of copies.

    Attributes:
        deck: The cards in the deck. Unless `certain` is true, the numbers are averages over the possible decks.
        pile: The cards in the discard pile, in the same way.
        held: The cards in hands and items.
        certain: Whether the players can know exactly which cards are in the deck.
        cursed: Whether the moves drew a Curse card from the discard pile, and no revival has followed.
        danger: What such a card would mean now: `death`, `spending card 777` or `spending a revival`.
    """

    deck: dict[str, float]
    pile: dict[str, float]
    held: dict[str, float]
    certain: bool
    cursed: bool
    danger: str

    @classmethod
    def of(cls, position: DeckState) -> "TableCards":
        """Describe the cards of a position."""
        known, knowledge = position.certain, position.knowledge
        deck: Mapping[Face, float] = known.deck if known else position.decks.average_deck()
        pile = {face: round(copies - deck.get(face, 0), 9) for face, copies in position.decks.cards.items()}
        zones = _by_name(deck), _by_name(pile), _by_name(knowledge.held)
        return cls(*zones, bool(known), knowledge.cursed, wording.danger(position))

    @property
    def deck_size(self) -> int:
        """The number of cards in the deck."""
        return round(sum(self.deck.values()))

    @property
    def pile_size(self) -> int:
        """The number of cards in the discard pile."""
        return round(sum(self.pile.values()))


def table_cards(**table: Unpack[TableOptions]) -> TableCards:
    """Work out where the Action cards of a real game are, without computing any odds.

    Args:
        **table: The options that say where the cards are, as for `draw_odds`: `table`, `players`, `mode`,
            `curse_count`, `deck`, `pile`, `held`, `extra`, `unseen`, `moves`, `left`, `pile_curses`, `revivals_used`,
            `scenario` and `overrides`.

    Returns:
        The cards in the deck, in the discard pile and in the players' hands.

    Example:
        >>> sim7c.table_cards(deck="", pile="* curse", unseen=1).deck
        {'curse': 0.5, '*': 0.5}
    """
    return TableCards.of(given_table(**table)[0])


def _by_name(cards: Mapping[Face, float]) -> dict[str, float]:
    return {str(face): copies for face, copies in cards.items() if copies}
