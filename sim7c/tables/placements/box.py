"""Looks up a scenario's physical cards by what a player would call them: an ID, a name, a number or a face."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from sim7c.content.language.effects import card_number
from sim7c.content.language.faces import parse_face
from sim7c.errors import InputError, unknown
from sim7c.tables.codes import Kind
from sim7c.tables.layout import Tables
from sim7c.tables.names import Names

_KEY_FOR = {
    **dict.fromkeys(["skill", "advanced", "bonus"], "hand"),
    **dict.fromkeys(["quest", "experience"], "satchel"),
    **dict.fromkeys(["terrain", "obstacle"], "terrains"),
    **{"item": "items", "state": "states", "permanent": "events", "temporary": "pending", "weather": "weather"},
}


class Box:
    """Finds a scenario's physical cards by name, and makes sure that each copy is taken only once.

    Its errors say what is wrong, and the caller adds where in the input it is.
    """

    def __init__(self, tables: Tables, names: Names) -> None:
        self._tables, self._names = tables, names
        self.taken: set[int] = set()
        self._ids: dict[str, list[int]] = defaultdict(list)
        self._others: dict[str, list[int]] = defaultdict(list)
        for card in range(1, tables.card_count):
            if tables.cards[card].kind not in (Kind.CHARACTER, Kind.AREA) and not self.is_plain(card):
                self._ids[self.name_of(card)].append(card)
                self._others[_folded(names.designs[names.cards[card]].name)].append(card)
                self._others[names.numbers[tables.cards[card].number]].append(card)

    def is_plain(self, card: int) -> bool:
        """Return whether a card has only symbols on it, and no name or effect of its own."""
        return self.name_of(card) == self._names.faces[card]

    def name_of(self, card: int) -> str:
        """Return the name that a position file uses for a card.

        This is the card's ID. A character's own card that has only symbols is written like `*L of boxer`.
        """
        name, owner = self._names.designs[self._names.cards[card]].id, self._tables.cards[card].owner
        return f"{name} of {self._names.characters[owner]}" if owner and name == self._names.faces[card] else name

    def face_in(self, name: str) -> str:
        """Return `name` as a normalized card face such as "*L", or "" if it is a card's ID or not a valid face."""
        try:
            return "" if name in self._ids else str(parse_face(name))
        except InputError:
            return ""

    def copies(self, name: str) -> list[int]:
        """Return the indices of all the cards with an ID, name or number, with green cards before gold ones."""
        found = (
            self._ids.get(name)
            or self._ids.get(name.casefold())
            or self._others.get(_folded(_tidy_number(name)) or "?")
        )
        if not found:
            raise InputError(unknown("card", name, self._ids))
        return found

    def take(self, name: str, kinds: Collection[int]) -> int:
        """Mark one unused card with the given name and one of the given kinds as taken, and return its index.

        Raises:
            InputError: There is no such card, it is of another kind, or all its copies are taken.
        """
        if found := self.take_any(name, kinds, 1):
            return found[0]
        copies = self.copies(name)
        if any(self._tables.cards[card].kind in kinds for card in copies):
            raise InputError(f'"{name}" is placed more often than it has copies')
        kind = self._names.designs[self._names.cards[copies[0]]].kind
        key = _KEY_FOR.get(kind)
        raise InputError(f'"{name}" is of the kind {kind}, and cannot be here' + (f' (try "{key}")' if key else ""))

    def take_any(self, name: str, kinds: Collection[int], most: int) -> list[int]:
        """Mark up to `most` unused cards with the given name and kinds as taken, and return their indices."""
        left = [card for card in self.copies(name) if card not in self.taken and self._tables.cards[card].kind in kinds]
        self.taken.update(left[:most])
        return left[:most]

    def site(self, name: str) -> int:
        """Return the index of the map site for a terrain, given its card number, ID or name."""
        numbers = [site.number for site in self._names.sites]
        if _tidy_number(name) in numbers[1:]:
            return numbers.index(_tidy_number(name))
        site = self._tables.numbers[self._tables.cards[self.copies(name)[0]].number].site
        if not site:
            raise InputError(f'"{name}" is no place on the map')
        return site

    def sites(self, names: Iterable[str]) -> dict[int, str]:
        """Return a dictionary from map site to name for a list of terrain names.

        A range such as `010-016` stands for every site whose number is in that range.
        """
        found: dict[int, str] = {}
        for name in names:
            span = None if name in self._ids else re.fullmatch(r"(\d{1,9}) *[-–] *(\d{1,9})", name)
            numbers = [site.number for site in self._names.sites if site.number.isdigit()]
            within = [number for number in numbers if span and int(span[1]) <= int(number) <= int(span[2])]
            if span and not within:
                raise InputError(f'no place on the map has a number in "{name}"')
            found |= {self.site(terrain): terrain for terrain in within or [name]}
        return found

    def character(self, name: str) -> int:
        """Return a character's index, by ID or name."""
        for index, key in enumerate(self._names.characters[1:], 1):
            title = self._names.designs[self._names.cards[self._tables.characters[index].card]].name
            if _folded(name) in (_folded(key), _folded(title)):
                return index
        raise InputError(unknown("character", name, self._names.characters[1:]))


def _folded(name: str) -> str:
    return name.casefold().replace("’", "'")


def _tidy_number(name: str) -> str:
    """Return `name` in its standard spelling if it is a card number, and otherwise unchanged."""
    try:
        return card_number(name)
    except InputError:
        return name
