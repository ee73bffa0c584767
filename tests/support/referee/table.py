"""Where everything is. A card changes place only through `Table.move`, so it is always in exactly one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.support.referee.record import Over, Record

_A_LONG_CHAIN = 100  # events since the last action, or half as many cards waiting
_AFTER_ALL_CARDS = 1 << 20


@dataclass(eq=False)
class Piece:
    """One physical card."""

    uid: int
    design: object
    zone: str = "stock"
    owner: str | None = None
    seat: object = None
    item: object = None
    site: str | None = None
    placed_by: object = None


@dataclass(eq=False)
class Item:
    seat: object
    die: int
    durability: int = 0
    cards: list = field(default_factory=list)


@dataclass(eq=False)
class Seat:
    player: int
    character: str | None = None
    traitor: bool = False
    present: bool = False
    site: str | None = None
    fire: str | None = None
    hand: list = field(default_factory=list)
    items: dict = field(default_factory=dict)

    def in_items(self):
        return [piece for item in self.items.values() for piece in item.cards]

    def working(self):
        """The cards whose effects it has: a Skill card with a durability must be crafted first."""
        return [piece for piece in self.hand if not piece.design.printed.durability] + self.in_items()

    def holds(self, *kinds):
        return [piece for piece in self.hand if piece.design.kind in kinds]


@dataclass
class Scene:
    """The action under way, or the last one."""

    active: Seat
    party: list
    deed: object = None
    piece: Piece | None = None
    target: str | None = None
    area: str | None = None
    victim: Seat | None = None
    event: Piece | None = None
    drifts_from: str | None = None
    successes: int = 0
    recovered: int = 0
    site: str | None = None


class Table:
    def __init__(self, box, events):
        self.box, self.rules, self.log = box, box.rules, Record(events)
        self.log.on_stall = self._stall
        self.require = self.log.require
        self.pieces, self.zones = {}, defaultdict(dict)
        self.areas = {name: Piece(_AFTER_ALL_CARDS, design) for name, design in box.areas.items()}
        self.taken = Counter()  # copies that are out of their own deck, by ID
        self.seats, self.at_table, self.cast, self.vacant = [], 0, set(), []
        self.laid, self.attached, self.fog = {}, defaultdict(list), {}  # a cleared way is laid with None
        self.weather = self.opening = self.section = self.scene = None
        self.pending = {}  # card: the seats that it met
        self.schedule = sorted(box.content.schedule.values(), key=lambda entry: entry.after)
        self.counters, self.lifted, self.done = Counter(), set(), set()
        self.actions = self.cards_drawn = self.strain_paid = self.revivals = self.last_save = 0
        self.seen = Counter()  # what happened, for tests that ask whether the games reached everything

    def _stall(self):
        chain = self.log.index - self.log.last_action
        self.require(max(chain, 2 * len(self.pending)) >= _A_LONG_CHAIN, "a short chain of effects was called endless")
        raise Over("stalled_chain")

    def cards(self, zone):
        return list(self.zones[zone].values())

    def count(self, zone):
        return len(self.zones[zone])

    def present(self):
        return [seat for seat in self.seats if seat.present]

    def standing(self, site):
        return [seat for seat in self.seats if seat.present and seat.site == site]

    def involved(self):
        return [seat for seat in self.scene.party if seat.present]

    def seat_of(self, event, key="player"):
        self.require(1 <= event[key] <= len(self.seats), "no such player")
        return self.seats[event[key] - 1]

    @property
    def limits(self):
        return self.box.limits[self.at_table]

    def skill_limit(self, seat):
        return max(0, self.limits.skill_hand + sum(piece.design.skill_hand for piece in seat.working()))

    def size_limit(self, cards):
        return self.limits.item_size + sum(piece.design.item_size for piece in cards)

    def left_in(self, stack):
        return sum(copies - self.taken[name] for name, copies in self.box.stacks.get(stack, {}).items())

    def held(self, seats):
        return self.cards("satchel") + [piece for seat in seats for piece in seat.working()]

    def next_piece(self):
        """The card that the next event moves."""
        event = self.log.peek()
        self.require(event["event"] == "card", "a card should move")
        if event["uid"] not in self.pieces:
            self.pieces[event["uid"]] = Piece(event["uid"], self.box.design_of(event))
        return self.pieces[event["uid"]]

    def piece_named(self, event):
        """The card, or the area, whose effect an event names."""
        return self.pieces.get(event["uid"]) or self.areas[event["card"]]

    def is_moving(self, origin, destination):
        return self.log.is_next("card", to=destination) and self.next_piece().zone == origin

    def move_any(self, origin, destination):
        """Chance or a player picks the card."""
        piece = self.next_piece()
        self.require(piece.zone == origin, f"the card should come from the {origin}, and is in the {piece.zone}")
        self.move(piece, destination)
        return piece

    def move_all(self, destinations):
        """These cards go to these zones, in any order."""
        while destinations:
            piece = self.next_piece()
            if piece not in destinations:
                self.log.foul(f"expected { {one.design.id: zone for one, zone in destinations.items()} }")
            self.move(piece, destinations.pop(piece))

    def move(self, piece, zone, *, seat=None, die=None, site=None):
        where = {"player": seat and seat.player, "die": die, "site": site}
        self.log.read("card", uid=piece.uid, to=zone, **{key: value for key, value in where.items() if value})
        self._lift(piece)
        piece.zone, piece.seat, piece.site = zone, seat, site or piece.site
        self.zones[zone][piece.uid] = piece
        if zone == "hand":
            seat.hand.append(piece)
        elif zone == "item":
            piece.item = seat.items.setdefault(die, Item(seat, die))
            piece.item.cards.append(piece)
        elif zone == "stock":
            self.taken[piece.design.id] -= 1
        elif zone == "board" and piece.design.kind == "weather":
            self.weather = piece
        elif zone == "board" and piece.design.kind == "permanent":
            self.attached[site].insert(0, piece)
        elif zone == "board":
            self.laid[site] = piece

    def _lift(self, piece):
        self.zones[piece.zone].pop(piece.uid, None)
        if piece.zone == "stock":
            self.taken[piece.design.id] += 1
        elif piece.zone == "hand":
            piece.seat.hand.remove(piece)
        elif piece.zone == "item":
            piece.item.cards.remove(piece)
            if not piece.item.cards and piece.seat.items.get(piece.item.die) is piece.item:
                del piece.seat.items[piece.item.die]
        elif piece is self.weather:
            self.weather = None
        elif piece.zone == "board" and piece.design.kind == "permanent":
            self.attached[piece.site].remove(piece)
        elif piece.zone == "board":
            self.laid[piece.site] = None

    def set_durability(self, item, durability):
        self.require(0 <= durability <= 6, "a die shows 0 to 6")
        self.log.read("durability", player=item.seat.player, die=item.die, durability=durability)
        item.durability = durability

    def announce(self, verb, seat, **fields):
        return self.log.read("effect", effect=verb, player=seat.player, **fields)
