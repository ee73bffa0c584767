"""`sim7c.table_cards`: where the Action cards of a real game are, as far as its players can know."""

from dataclasses import dataclass
from typing import Unpack

from sim7c.companion import wording
from sim7c.companion.table import TableOptions, given_table, with_table_options
from sim7c.content.language.faces import CURSE, Face
from sim7c.odds.position import DeckState


@dataclass(frozen=True)
class TableCards:
    """Where the Action cards of a real game are. Each dictionary maps a face, such as `*L`, to its number of copies.

    Attributes:
        deck: The cards in the deck. Unless `certain` is true, the numbers are averages over the possible decks.
        pile: The cards in the discard pile, in the same way.
        held: The cards in hands and items. If the players gave only their number, the figures are averages. If the
            players did not give even that, the held cards are included in `pile` instead.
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
        known, knowledge, cards = position.certain, position.knowledge, position.decks.cards
        deck: dict[Face, float] = dict(known.deck) if known else position.decks.average_deck()
        # If the players only counted their held cards, assume that every Skill card is equally likely to be held.
        share = 0 if position.assumes_full_hands else position.held_unseen / max(cards.total() - cards[CURSE], 1)
        unseen = {face: copies * share if share and not face.curse else 0 for face, copies in cards.items()}
        pile = {face: copies - deck.get(face, 0) - unseen[face] for face, copies in cards.items()}
        held = {face: knowledge.held[face] + unseen.get(face, 0) for face in (*knowledge.held, *cards)}
        return cls(
            _by_name(deck), _by_name(pile), _by_name(held), bool(known), knowledge.cursed, wording.danger(position)
        )

    @property
    def deck_size(self) -> int:
        """The number of cards in the deck."""
        return round(sum(self.deck.values()))

    @property
    def pile_size(self) -> int:
        """The number of cards in the discard pile."""
        return round(sum(self.pile.values()))


@with_table_options
def table_cards(**options: Unpack[TableOptions]) -> TableCards:
    """Work out where the Action cards of a real game are, without computing any odds.

    Args:
        **options: The keys of a table file, which docs/content.md describes: `players`, `mode`, `curse_count`, `deck`,
            `pile`, `held`, `extra`, `unseen`, `moves`, `left`, `held_count`, `pile_curses` and `revivals_used`. `table`
            is such a file, or a dictionary of its keys. `scenario` and `overrides` give the deck, rules and modes.

    Returns:
        The cards in the deck, in the discard pile and in the players' hands.

    Example:
        >>> sim7c.table_cards(deck="", pile="* curse", unseen=1).deck
        {'curse': 0.5, '*': 0.5}
    """
    return TableCards.of(given_table(options)[0])


def _by_name(cards: dict[Face, float]) -> dict[str, float]:
    return {str(face): round(copies, 9) for face, copies in cards.items() if round(copies, 8)}
