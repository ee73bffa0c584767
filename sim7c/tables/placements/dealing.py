"""Builds the instructions that set up the Action Deck and the discard pile of a saved position.

Cards given by name are placed first, then those given only by their face, and last those given only as a count.
"""

from sim7c.content.paths import Keys
from sim7c.errors import InputError
from sim7c.tables.codes import Kind, Pick, PlacementKind
from sim7c.tables.layout import PlacementRecord
from sim7c.tables.placements.draft import PlacementDraft


def deal(draft: PlacementDraft) -> None:
    """Add the instructions that fill the deck, the discard pile, and the hands given only by faces or by size."""
    position = draft.position
    playing = [0, *(draft.cast[seat] for seat in draft.present)]
    for key, verb, cards in (
        ("pile", PlacementKind.PILE, position.pile),
        ("deck", PlacementKind.RESERVE, position.deck),
    ):
        named = cards if isinstance(cards, list) else []
        for card in draft.put_cards(named, PlacementRecord(verb=verb), (key,), [Kind.SKILL, Kind.CURSE]):
            if draft.tables.cards[card].owner not in playing:
                raise draft.owner_fault(card, (key,), "who is not playing")
    dealer = _Dealer(draft, _learn(draft))
    for seat, player in enumerate(draft.players):
        if player.status == "away":
            draft.put(PlacementKind.AWAY, seat=seat)
    for keys, placement in draft.by_face:
        dealer.pick(keys, placement)
    for seat, player in enumerate(draft.players):
        if isinstance(player.hand, int):
            hand = PlacementRecord(verb=PlacementKind.HAND, pick=Pick.SKILL, seat=seat, amount=player.hand)
            dealer.pick(("players", seat, "hand"), hand)
    dealer.share_out()


def _learn(draft: PlacementDraft) -> list[int]:
    """Add to the deck the cards that a saved position lists as gained during play (`learned`), and return them.

    These are Advanced Skills, and numbered Skill or Curse cards. Cards that the position puts somewhere else are
    skipped.

    See rule C9 in docs/rules.md.
    """
    named, learned = set(draft.box.taken), []
    with draft.reading("learned"):
        for name in draft.position.learned:
            copies = draft.box.copies(name)
            if not draft.tables.cards[copies[0]].stack or draft.tables.cards[copies[0]].kind > Kind.CURSE:
                raise InputError(f'"{name}" is no Advanced Skill, nor a Skill or Curse card with a number')
            if named.intersection(copies):
                named.remove(min(named.intersection(copies)))
            else:
                learned.append(draft.box.take(name, [Kind.SKILL, Kind.CURSE]))
                draft.put(PlacementKind.DECK, card=learned[-1])
    return learned


class _Dealer:
    """Adds the set-up instructions that pick random cards, and checks that enough suitable cards are left.

    For the check, a player whose character will be dealt at random is assumed to get the first unused character.
    """

    def __init__(self, draft: PlacementDraft, learned: list[int]) -> None:
        self._draft, tables = draft, draft.tables
        others = (
            character
            for character in range(1, len(draft.names.characters))
            if character not in draft.cast + draft.eliminated
        )
        self._party = {seat: draft.cast[seat] or next(others) for seat in draft.present}
        cards = [*range(1, tables.common_cards + 1)]
        for character in self._party.values():
            cards += range(tables.characters[character].first_skill, tables.characters[character].end_skill)
        self._left = [card for card in cards if card not in draft.box.taken] + learned

    def pick(self, keys: Keys, placement: PlacementRecord) -> None:
        draft = self._draft
        for _ in range(placement.amount):
            fitting = [card for card in self._left if self._fits(placement, card)]
            if not fitting:
                face = f' with the face "{draft.names.faces[placement.card]}"' if placement.pick == Pick.FACE else ""
                raise draft.fault(keys, f"too few cards{face} are left that can be here")
            self._left.remove(max(fitting, key=lambda card: draft.tables.cards[card].owner))
        draft.placements.append(placement)

    def share_out(self) -> None:
        """Divide the cards that a saved position has not yet placed between the deck and the discard pile.

        If the position describes only one of those two piles, the other gets all the remaining cards. If it describes
        both, the remaining cards are out of play.
        """
        draft, position, left = self._draft, self._draft.position, len(self._left)
        deck, pile = (0 if isinstance(given, list) else given for given in (position.deck, position.pile))
        if pile is None:
            pile = position.pile_curses or 0 if deck is None else left - deck
        deck = left - pile if deck is None else deck
        key = "deck" if isinstance(position.deck, int) else "pile"
        if min(deck, pile) < 0 or deck + pile > left:
            raise draft.fault((key,), f"that is too many: {left} cards are left for the deck and the pile")
        curses = sum(draft.tables.cards[card].kind == Kind.CURSE for card in self._left)
        if curses > deck + pile:
            raise draft.fault((key,), f"a Curse card is in the deck or the pile, and {curses} are left for neither")
        self.pick((key,), PlacementRecord(verb=PlacementKind.BANISH, pick=Pick.SKILL, amount=left - deck - pile))
        if position.pile_curses is None:
            self.pick((key,), PlacementRecord(verb=PlacementKind.PILE, pick=Pick.ANY, amount=pile))
            return
        if isinstance(position.pile, list):
            raise draft.fault(("pile_curses",), "the pile is given as a list, so name its Curse cards there")
        if not max(0, curses - deck) <= position.pile_curses <= min(curses, pile):
            raise draft.fault(("pile_curses",), f"it must be from {max(0, curses - deck)} to {min(curses, pile)}")
        self.pick((key,), PlacementRecord(verb=PlacementKind.PILE, pick=Pick.CURSE, amount=position.pile_curses))
        self.pick((key,), PlacementRecord(verb=PlacementKind.PILE, pick=Pick.SKILL, amount=pile - position.pile_curses))

    def _fits(self, placement: PlacementRecord, card: int) -> bool:
        """Return whether a card qualifies for a set-up instruction (placement) that picks a random card from the deck.

        This must agree with `_fits_placement` in kernel/placing.py, which makes the same test during a game.
        """
        cards = self._draft.tables.cards
        own = cards[card].owner in (0, self._party.get(placement.seat))
        if placement.verb == PlacementKind.HAND and not (
            own and (cards[card].kind == Kind.SKILL or placement.pick == Pick.FACE)
        ):
            return False
        if placement.pick == Pick.FACE:
            return cards[card].face == cards[placement.card].face
        return placement.pick == Pick.ANY or (cards[card].kind == Kind.CURSE) == (placement.pick == Pick.CURSE)
