"""Lists a scenario's physical cards, gives each an index, and groups them into stacks and card numbers.

The cards that can enter the Action Deck come first, so that their indices fit in one byte: the common cards, each
character's own, the Advanced Skills, and the card numbers that include a Skill or Curse card. They are followed by the
Character cards, the remaining numbers, and the virtual cards that carry the areas' lasting effects. Within a number,
green cards come before gold ones. Otherwise cards are sorted by ID, so that their order in the content files does not
affect a game.

See rules S1, C1 in docs/rules.md.
"""

from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from sim7c import limits
from sim7c.content import setup, survey
from sim7c.content.language import schema
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.tables.keys import luck_key
from sim7c.tables.layout import CharacterRecord, NumberRecord, StackRecord

Printed = schema.Card | schema.Character | schema.Area


class CardGroup(NamedTuple):
    """The copies of one card, which have consecutive indices from `first` on."""

    id: str
    source: Printed | None  # the card's definition, or None for a card that has only symbols and no name
    face: str
    first: int
    copies: int
    owner: int = 0
    number: int = 0
    stack: int = 0


class CardInventory:
    """The indexed list of all the physical cards in a scenario, at one player count and game mode."""

    def __init__(self, scenario: Scenario, players: int, mode: schema.Mode) -> None:
        self._scenario = scenario
        self._cards = dict(sorted(survey.cards_in_box(scenario.content).items()))
        self.groups: list[CardGroup] = []
        self.count = 1
        self.stacks = [StackRecord()]
        self.numbers = [NumberRecord()]
        self.number_of: dict[str, int] = {}
        self.characters = [CharacterRecord()]
        self.character_of: dict[str, int] = {}
        self._add_common_cards(mode)
        self.common_cards = self.count - 1
        self._add_own_cards(players, mode)
        advanced = {name: card for name, card in self._cards.items() if card.kind == "advanced"}
        self.advanced = self._add_stack(advanced, luck_key("advanced"))
        deck_card_numbers = {card.key for card in self._cards.values() if card.key and card.deck_face}
        self._add_numbers({name: card for name, card in self._cards.items() if card.key in deck_card_numbers})
        if self.count - 1 > limits.ACTION_CARDS:
            cause = f"{self.count - 1:,} Skill and Curse cards in all are more than the limit of {limits.ACTION_CARDS}"
            raise InputError(scenario.fault(("deck",), cause))
        for name, index in self.character_of.items():
            self.characters[index].card = self.count
            self._add(name, scenario.content.characters.get(name, schema.Character()), "", 1, owner=index)
        self._add_numbers(
            {name: card for name, card in self._cards.items() if not card.face and card.key not in deck_card_numbers}
        )
        self.area_cards: dict[str, int] = {}
        for name, area in sorted(scenario.content.areas.items()):
            if area.effects:
                self.area_cards[name] = self.count
                self._add(name, area, "", 1)
        for key, index in self.number_of.items():
            if key.startswith("white "):
                self.numbers[index].ground = self.number_of.get(key.removeprefix("white "), 0)

    def _add(self, name: str, source: Printed | None, face: str, copies: int, **more: int) -> None:
        if copies:
            self.groups.append(CardGroup(name, source, face, self.count, copies, **more))
            self.count += copies

    def _add_skills(self, owner: str | None, faces: Mapping[str, int]) -> None:
        index = self.character_of[owner] if owner else 0
        for name, card in self._cards.items():
            if card.kind == "skill" and card.owner == owner and not card.number:
                self._add(name, card, card.face or "", card.copies, owner=index)
        for face, copies in sorted(faces.items()):
            self._add(face, None, face, copies, owner=index)

    def _add_common_cards(self, mode: schema.Mode) -> None:
        self._add_skills(None, self._scenario.content.deck.common)
        self._add("curse", None, "curse", len(self._scenario.curses))
        for face, copies in sorted(mode.deck.items()):
            self._add(face, None, face, copies)

    def _add_own_cards(self, players: int, mode: schema.Mode) -> None:
        content = self._scenario.content
        seats = setup.seats(content, players, mode)
        cards_per_character = sum(content.deck.character.values())
        spare = min(seats, max(0, (limits.ACTION_CARDS - self.count) // max(1, cards_per_character) - seats))
        blanks = [f"character {index + 1}" for index in range(seats + spare)]
        for name in sorted(survey.characters_in_box(content)) or blanks:
            self.character_of[name] = len(self.characters)
            first = self.count
            self._add_skills(name, content.deck.character)
            self.characters.append(CharacterRecord(first_skill=first, end_skill=self.count))
        sizes = {
            name: self.characters[index].end_skill - self.characters[index].first_skill
            for name, index in self.character_of.items()
        }
        largest = list(dict.fromkeys([*content.rules.characters, *sorted(sizes, key=lambda name: -sizes[name])]))
        deck = self.largest_deck = self.common_cards + sum(sizes[name] for name in largest[:players])
        if deck > limits.DECK:
            cause = f"{deck:,} cards in the Action Deck are more than the limit of {limits.DECK}"
            raise InputError(self._scenario.fault(("deck",), cause))

    def _add_stack(self, cards: Mapping[str, schema.Card], key: int, number: int = 0) -> int:
        if not cards:
            return 0
        stack, first = len(self.stacks), self.count
        for name, card in cards.items():
            self._add(name, card, card.deck_face, card.copies, number=number, stack=stack)
        self.stacks.append(
            StackRecord(key=key, first=first, size=self.count - first, has_distinct_cards=len(cards) > 1)
        )
        return stack

    def _add_numbers(self, cards: Mapping[str, schema.Card]) -> None:
        groups: dict[str, tuple[dict[str, schema.Card], dict[str, schema.Card]]] = defaultdict(lambda: ({}, {}))
        for name, card in cards.items():
            groups[card.key or f"area {card.area}"][card.color == "gold"][name] = card
        for key, (green, gold) in sorted(groups.items(), key=itemgetter(0)):
            index, first = len(self.numbers), self.count
            self.number_of[key] = index
            stacks = {
                color: self._add_stack(own, luck_key(color, key), index)
                for color, own in (("green", green), ("gold", gold))
            }
            self.numbers.append(NumberRecord(**stacks, first_card=first, end_card=self.count))
