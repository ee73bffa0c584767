"""The human-readable names of the cards, actions and other things that the tables refer to by index."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Design(NamedTuple):
    """The ID, display name and kind of a card as the content defines it. All copies of the card share them."""

    id: str  # the card's key in the content; for a card that has only symbols, those symbols
    name: str
    kind: str


class ActionName(NamedTuple):
    """The names by which users and reports refer to one action."""

    id: str  # the action's short ID, in the form `card.action`
    path: str  # the action's full dotted path in the content, such as `cards.shore.actions.climb`
    type: str
    design: int  # the index in `Names.designs` of the action's card, or 0 for exploring and murder


class SiteName(NamedTuple):
    """The names of a position on the map, which are taken from the first card with that position's number."""

    id: str
    name: str
    number: str
    area: str


@dataclass
class Names:
    """The names for the indices used in a scenario's tables, as one list for each kind of thing.

    Index 0 means "none" in every list except `counters`, `keywords` and `curses`.
    """

    designs: list[Design] = field(default_factory=lambda: [Design("", "", "")])
    cards: list[int] = field(default_factory=lambda: [0])  # for each physical card, its index in `designs`
    faces: list[str] = field(default_factory=lambda: [""])  # the symbols on each card as text, such as "*L"
    actions: list[ActionName] = field(default_factory=lambda: [ActionName("", "", "", 0)])
    modifiers: list[str] = field(default_factory=lambda: [""])
    sites: list[SiteName] = field(default_factory=lambda: [SiteName("", "", "", "")])
    # The printed card numbers. An area's Exploration deck is listed as "area ID".
    numbers: list[str] = field(default_factory=lambda: [""])
    areas: list[str] = field(default_factory=lambda: [""])
    characters: list[str] = field(default_factory=lambda: [""])
    counters: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    curses: list[str] = field(default_factory=list)
    # A description of each option that a card's `may` or `either` effect lets the players choose.
    options: list[str] = field(default_factory=lambda: [""])

    @cached_property
    def action_of_id(self) -> dict[str, int]:
        """The index of each action that is printed on a card, by its `card.action` ID. The lists must be complete."""
        return {name.id: index for index, name in enumerate(self.actions) if name.path.startswith("cards.")}

    @cached_property
    def site_of_number(self) -> dict[str, int]:
        """The index of each position on the map, by its card number. The lists must be complete."""
        return {name.number: index for index, name in enumerate(self.sites) if index}
