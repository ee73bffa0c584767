"""What the numbers in the tables stand for."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Design(NamedTuple):
    """A card as the content defines it, whatever its copies."""

    id: str  # its key under `cards`; characters and plain faces get one of their own
    name: str
    kind: str


class ActionName(NamedTuple):
    """An action."""

    id: str  # `card.action`, as in a route
    path: str  # the dotted path of its table
    type: str
    design: int  # 0 for fog and murder


class SiteName(NamedTuple):
    """A place on the map, named for the green card of its number."""

    id: str
    name: str
    number: str
    area: str


@dataclass
class Names:
    """Lists by index. Entry 0 stands for none, except among counters, keywords and curses."""

    designs: list[Design] = field(default_factory=lambda: [Design("", "", "")])
    cards: list[int] = field(default_factory=lambda: [0])  # the design of each physical card
    faces: list[str] = field(default_factory=lambda: [""])  # of each Action card
    actions: list[ActionName] = field(default_factory=lambda: [ActionName("", "", "", 0)])
    modifiers: list[str] = field(default_factory=lambda: [""])
    sites: list[SiteName] = field(default_factory=lambda: [SiteName("", "", "", "")])
    numbers: list[str] = field(default_factory=lambda: [""])  # an Exploration deck is "area ID"
    areas: list[str] = field(default_factory=lambda: [""])
    characters: list[str] = field(default_factory=lambda: [""])
    counters: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    curses: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=lambda: [""])  # in words
