"""A copy of a scenario's cards, areas and curses as plain dictionaries, which the editors read and change."""

import itertools
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import sim7c

Entry = dict[str, Any]
"""A card, an action, an area or a curse, with the keys that docs/content.md describes."""

Point = tuple[int, int]
"""A square of the map, as the number of columns to the east and of rows to the south."""

MAP_KINDS = ("terrain", "obstacle")
FIRST_TERRAIN_NUMBER, FIRST_OTHER_NUMBER = 10, 200


@dataclass
class CurseDesign:
    """The content that the editors work on. A key that an entry lacks has its default value.

    Attributes:
        content: The scenario's content, as `Scenario.to_dict` gives it.
        curse_id: The ID of the curse that is being edited, which is the first one that the scenario plays.
        places: The square of each terrain and obstacle, by its card number.
    """

    content: dict[str, Any]
    curse_id: str
    places: dict[str, Point] = field(default_factory=dict)

    @classmethod
    def of(cls, scenario: sim7c.Scenario) -> "CurseDesign":
        """Return a new copy of a scenario's content, in which no card has a square yet."""
        return cls(scenario.to_dict()["content"], scenario.curses[0])

    @property
    def cards(self) -> dict[str, Entry]:
        """The cards, by their IDs."""
        return self.content["cards"]  # type: ignore[no-any-return]

    @property
    def areas(self) -> dict[str, Entry]:
        """The areas, by their IDs."""
        return self.content["areas"]  # type: ignore[no-any-return]

    @property
    def curse(self) -> Entry:
        """The curse that is being edited."""
        return self.content["curses"][self.curse_id]  # type: ignore[no-any-return]

    def numbered(self, number: str) -> list[str]:
        """Return the IDs of the cards that have this number."""
        return [card_id for card_id, card in self.cards.items() if number_of(card) == number]

    def map_card_id(self, number: str) -> str:
        """Return the ID of the terrain or obstacle that the map shows for a card number, or raise InputError."""
        if not (card_id := self.first_laid(self.numbered(number))):
            raise sim7c.InputError(f"There is no terrain {number} any more.")
        return card_id

    def first_laid(self, card_ids: Iterable[str]) -> str:
        """Return which of some cards with one number goes on the map first (green before gold), or "" if none does."""
        found = [card_id for card_id in card_ids if self.cards[card_id]["kind"] in MAP_KINDS]
        return min(found, key=lambda card_id: self.cards[card_id].get("color") == "gold", default="")

    def map_card(self, number: str) -> Entry:
        """Return the terrain or obstacle that the map shows for a card number. Raises InputError if there is none."""
        return self.cards[self.map_card_id(number)]

    def cards_at(self, number: str) -> list[str]:
        """Return the IDs of the cards at one place of the map: the terrain or obstacle, and the events laid with it."""
        own = list(dict.fromkeys([self.map_card_id(number), *self.numbered(number)]))
        events = [event for card_id in own for event in self.cards[card_id].get("events", ())]
        return list(dict.fromkeys(own + [card_id for event in events for card_id in self.numbered(event)]))

    def name_of(self, card_id: str) -> str:
        """Return the name that a card shows, which is its ID if it has no other."""
        return str(self.cards[card_id].get("name") or card_id)

    def label_of(self, card_id: str) -> str:
        """Return a card's number and name, such as `012 Wreck`, to tell it from the others in a list."""
        number, name = number_of(self.cards[card_id]), self.name_of(card_id)
        return name if number in name else f"{number} {name}"

    def names_by_number(self) -> dict[str, str]:
        """Return a short name for each card number, such as `Injured`, or `Dune hare or another` if cards share it."""
        names: dict[str, list[str]] = {}
        for card_id, card in self.cards.items():
            if number := number_of(card):
                names.setdefault(number, []).append(self.name_of(card_id))
        return {number: found[0] + (" or another" if len({*found}) > 1 else "") for number, found in names.items()}

    def free_numbers(self, first: int) -> Iterator[str]:
        """Yield the card numbers from `first` upwards that no card has and no arrow points to."""
        used = {card.get("number") for card in self.cards.values()}
        used |= {number for card in self.cards.values() for number in card.get("arrows", {}).values()}
        return (number for number in map("{:03d}".format, itertools.count(first)) if number not in used)

    def add_card(self, card: Entry) -> str:
        """Add a card under a new ID that is made from its name, and return the ID."""
        card_id = free_id(card.get("name") or card["kind"], self.cards)
        self.cards[card_id] = card
        return card_id


def number_of(card: Entry) -> str:
    """Return a card's number as arrows and effects write it, such as `012` or `white 012`, or "" if it has none."""
    number = card.get("number") or ""
    return f"white {number}" if card.get("color") == "white" and number.isdigit() else number


def phrases_of(card: Entry) -> list[str]:
    """Return every effect, lasting effect and condition that is written on a card or its actions."""
    own = [*card.get("effects", ()), *card.get("on_reveal", ())]
    actions = card.get("actions", {}).values()
    lists = [action.get(key, ()) for action in actions for key in ("success", "failure", "requires")]
    return own + [phrase for phrases in lists for phrase in phrases]


def numbered_names(stem: str) -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on without end, as candidates for a name that is not yet in use."""
    yield stem
    for number in itertools.count(2):
        yield f"{stem}-{number}"


def free_id(name: str, taken: Container[str]) -> str:
    """Return an ID that is made from a name, such as `rock-pool` for `Rock pool`, and that is not taken."""
    stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60].strip("-") or "unnamed"
    # A spreadsheet would read an ID of digits alone as a card number.
    stem = f"no-{stem}" if stem.isdigit() else stem
    return next(candidate for candidate in numbered_names(stem) if candidate not in taken)
