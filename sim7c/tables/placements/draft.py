"""The working state used while a saved position is converted into set-up instructions (placements)."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from sim7c.content.paths import Keys, dotted
from sim7c.content.readers.position import Player, Position
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError, unknown
from sim7c.tables.codes import Kind, Pick, PlacementKind
from sim7c.tables.layout import PlacementRecord, Tables
from sim7c.tables.names import Names
from sim7c.tables.placements.box import Box


class PlacementDraft:
    """The set-up instructions built so far for a saved position, and what later instructions need to know.

    Cards given by name are placed at once. Cards given only by their face wait in `by_face` until all the named cards
    are placed, so that they cannot take a card that is named later.
    """

    def __init__(self, scenario: Scenario, position: Position, tables: Tables, names: Names) -> None:
        self.scenario, self.position, self.tables, self.names = scenario, position, tables, names
        self.box = Box(tables, names)
        self.placements: list[PlacementRecord] = []
        self.by_face: list[tuple[Keys, PlacementRecord]] = []
        self.players = position.players or [Player()] * (tables.rules.players + position.joined(scenario.content))
        self.present = [seat for seat, player in enumerate(self.players) if player.status == "playing"]
        self.cast = [0] * len(self.players)  # each player's character, or 0 if it is to be dealt at random
        self.eliminated: list[int] = []
        self.standing: list[int] = []  # the map site where each player's character stands
        self.laid: dict[int, int] = {}  # the terrain or obstacle card laid at each map site
        self._actions = {name.id: index for index, name in enumerate(names.actions) if index}

    def fault(self, keys: Keys, cause: str) -> InputError:
        """Return an InputError for a mistake in a saved position. It gives the path `keys` and the cause."""
        return InputError(": ".join(filter(None, [self.scenario.provenance.position, dotted(keys), cause])))

    @contextmanager
    def reading(self, *keys: str | int) -> Iterator[None]:
        """Add the position's name and the path `keys` to any InputError raised inside the `with` block."""
        try:
            yield
        except InputError as error:
            raise self.fault(keys, str(error)) from None

    def put(self, verb: PlacementKind, **fields: int) -> None:
        """Append one set-up instruction with the given kind and fields."""
        self.placements.append(PlacementRecord(verb=verb, **fields))

    def put_cards(self, names: Iterable[str], like: PlacementRecord, keys: Keys, kinds: Collection[int]) -> list[int]:
        """Add a set-up instruction to place each card in `names`. An entry is a card's name or its symbols (face).

        The instructions copy their kind and their player from the template `like`.

        Returns the indices of the cards that were given by name.
        """
        cards = []
        for name in names:
            if Kind.SKILL in kinds and (face := self.box.face_in(name)):
                if face not in self.names.faces:
                    raise self.fault(keys, f'no card has the face "{face}"')
                card = self.names.faces.index(face)
                self.by_face.append(
                    (keys, PlacementRecord(verb=like.verb, seat=like.seat, pick=Pick.FACE, card=card, amount=1))
                )
            else:
                with self.reading(*keys):
                    cards.append(self.box.take(name, kinds))
                self.put(PlacementKind(like.verb), card=cards[-1], seat=like.seat)
        return cards

    def action(self, name: str) -> int:
        """Return the index of the action whose ID is `name`, in the form `card.action`."""
        if name not in self._actions:
            raise InputError(unknown("action", name, self._actions))
        return self._actions[name]

    def owner_fault(self, card: int, keys: Keys, remark: str) -> InputError:
        """Return the InputError for a character's personal card that the position puts where it cannot be."""
        owner = self.names.characters[self.tables.cards[card].owner]
        return self.fault(keys, f'"{self.box.name_of(card)}" is a card of {owner}, {remark}')
