"""Which actions may be taken, and the steps of one (T1-T4, A1-A8, F1-F4)."""

from tests.enumeration import successes
from tests.referee import board, cards, effects
from tests.referee.table import Scene

_LARGEST_DRAW = 60


def offers(table, seat):
    """T2: each (card, action) that is printed where this character can use it."""
    site = seat.site
    pieces = board.cards_at(table, site) + seat.hand + seat.in_items() + table.cards("satchel")
    pieces += [piece for other in board.beside(table, site) if (piece := board.obstacle(table, other))]
    if table.box.sites[site].wind and table.weather:
        pieces.append(table.weather)
    for piece in pieces:
        for deed in piece.design.deeds:
            if not piece.design.printed.durability or deed.crafts == (piece.zone == "hand"):
                yield piece, deed
    for other in board.beside(table, site):
        if other in table.fog:
            yield None, table.box.exploring(board.fog_area(table, other))
    if seat.traitor and table.box.murder:
        yield None, table.box.murder


def targets(table, deed, seat):
    match deed.aim:
        case "move":
            return board.walks(table, seat.site)
        case "fly":
            return board.flights(table, seat.site, deed.printed.direction)
        case "murder":
            return [other.player for other in table.standing(seat.site) if other is not seat]
        case "explore":
            fogs = [site for site in board.beside(table, seat.site) if site in table.fog]
            return [site for site in fogs if table.box.exploring(board.fog_area(table, site)) is deed]
    return [None]


def is_open(table, deed, seat, seats):
    """T3, T4, V2."""
    printed, area = deed.printed, table.laid[seat.site].design.printed.area
    return (
        not (printed.once and deed in table.done)
        and all(piece.placed_by is not deed for piece in table.zones["board"].values())
        and not (printed.everyone and not printed.mandatory and len(seats) < len(table.present()))
        and printed.section in (None, table.section)
        and not (area and deed.type in table.box.content.areas[area].forbids)
        and all(board.holds(table, condition, seats, seat.site) for condition in deed.requires)
        and bool(targets(table, deed, seat))
    )


def event_offers(table, piece):
    """T3: action = who may take it, for a card that waits. A mandatory one rules out the others."""
    met = [seat for seat in table.present() if seat in table.pending[piece]]
    temporary = piece.design.kind == "temporary"
    if not met or piece.zone != ("event" if temporary else "board"):
        return {}
    there = table.standing(met[0].site if temporary else piece.site)
    found = {}
    for deed in piece.design.deeds:
        if temporary:
            seats = [seat for seat in there if seat in met or not deed.printed.mandatory]
        else:
            seats = there if deed.printed.mandatory and set(met) & set(there) else []
        if seats and is_open(table, deed, seats[0], seats):
            found[deed] = seats
    return {deed: seats for deed, seats in found.items() if deed.printed.mandatory} or found


def take_action(table, waiting):
    """From the choice of an action to the end of its consequence. `waiting` is what a pending card offers."""
    hidden = table.log.is_next("secret")
    event = table.log.read("secret" if hidden else "begin")
    seat, deed, piece = table.seat_of(event), table.box.deeds[event["path"]], table.pieces.get(event.get("uid"))
    table.require(hidden == (deed.printed.secret == "hidden"), "only a hidden number is no action")
    if waiting:
        able = waiting.get(deed, [])
        table.require(piece is next(iter(table.pending)) and seat in able, "the card that waits comes first")
        del table.pending[piece]
    else:
        able = table.standing(seat.site)
        table.require(seat.present and (piece, deed) in offers(table, seat), "nothing offers that action")
        table.require(is_open(table, deed, seat, able), "that action is not open")
    scene = table.scene = Scene(seat, able, deed, piece, event=piece if waiting else None)
    if hidden:
        table.seen["hidden number"] += 1
        _consequence(table, succeeded=True)
        return
    aimed = event.get("victim") or event.get("target")
    table.require(aimed in targets(table, deed, seat), "it cannot be aimed there")
    scene.target, scene.victim = event.get("target"), table.seat_of(event, "victim") if "victim" in event else None
    scene.area = board.fog_area(table, aimed) if deed.aim == "explore" else None
    if table.box.sites[seat.site].downstream and not deed.printed.mandatory:
        scene.drifts_from = seat.site
    table.actions += 1
    table.log.last_action = table.log.index
    _join(table, able)
    _consequence(table, succeeded=Attempt(table).play())


def _join(table, able):
    """T1, T3."""
    scene, printed = table.scene, table.scene.deed.printed
    players = table.log.read("party")["players"]
    scene.party = [seat for seat in able if seat.player in players]
    table.require(len(scene.party) == len(players) and scene.active in scene.party, "they cannot all be involved")
    if printed.alone:
        table.require(len(players) == 1, "nobody may help")
    elif printed.everyone or scene.deed.aim == "fly":
        table.require(scene.party == able, "everyone must take part")


def _consequence(table, *, succeeded):
    """A6."""
    scene = table.scene
    if succeeded:
        table.done.add(scene.deed)
    if succeeded and scene.deed.aim == "explore":
        effects.explore(table, scene.active)
    effects.run(table, scene.deed.success if succeeded else scene.deed.failure, scene.piece, scene.active)
    if not succeeded and len(scene.party) > 1 and table.rules.paranoia and table.rules.paranoid in table.box.numbered:
        table.seen["paranoia"] += 1
        effects.take(table, table.rules.paranoid, scene.active)


class Attempt:
    """A1-A5."""

    def __init__(self, table):
        self.table, self.scene, self.deed = table, table.scene, table.scene.deed
        self.applied, self.used = [], []
        self.free, self.priced = [], []
        for seat, piece in self._sources():
            for phrase, effect in self._bearing(piece):
                (self.priced if effect.price else self.free).append((seat.player, piece.uid, phrase, effect))
        here = board.resources(table, self.scene.active.site)
        self.cuts = [saved for name, saved in self.deed.printed.discounts.items() if name in here]
        target = self.scene.target
        if self.deed.aim == "move" and (board.has_fire(table, target) or table.standing(target)):
            self.cuts += [1] * len(self.scene.party)  # B3

    def _sources(self):
        table, active = self.table, self.scene.active
        around = board.surroundings(table, active.site) + table.cards("satchel")
        held = [(seat, piece) for seat in self.scene.party for piece in seat.hand]
        return [pair for pair in held + [(active, piece) for piece in around] if not pair[1].design.printed.durability]

    def _bearing(self, piece):
        return [pair for pair in piece.design.effects if self.deed.type in pair[1].types or "any" in pair[1].types]

    def _total(self, part):
        return sum(getattr(effect, part) for effect in self.applied)

    def play(self):
        """Says whether it succeeded."""
        table, piece = self.table, self.scene.piece
        self._read_uses(late=False)
        table.require(not self.free, f"these effects were left out: {self.free}")
        table.require(not piece or piece.zone != "item" or piece.item in self.used, "I4: its item must be used")
        self.scene.recovered = self._total("recovered")
        count, need = self._read_draw()
        from_deck, from_pile = cards.reveal(table, count)
        table.cards_drawn += len(from_deck + from_pile)
        cards.survive(table, from_pile, "lost_draw")
        self._read_uses(late=True)
        succeeded = self._read_result(from_deck + from_pile, need)
        mastery = max((effect.mastery for effect in self.applied), default=0)
        while succeeded and len(from_deck) <= mastery and table.is_moving("revealed", "deck"):
            table.seen["mastery"] += 1
            table.require(table.move_any("revealed", "deck") in from_deck, "A8: that card came from the pile")
        cards.keep(table, "revealed", self.scene.party)
        cards.discard_revealed(table)
        cards.discard_worn(table)
        if self.deed.type == "eat" and piece and piece.zone == "item":
            cards.put_away(table, [piece], "discard")
        return succeeded

    def _read_uses(self, *, late):
        table = self.table
        while table.log.is_next("use"):
            event = table.log.read("use")
            seat = table.seat_of(event)
            if "die" in event:
                table.require(not late, "A1: items are chosen before the draw")
                self._use_item(seat, seat.items.get(event["die"]))
                continue
            named = seat.player, event["uid"], event["effect"]
            entry = next((entry for entry in self.free + self.priced if entry[:3] == named), None)
            table.require(entry, "that effect does not bear on the action, or was used already")
            piece, effect = table.pieces[event["uid"]], entry[3]
            (self.priced if effect.price else self.free).remove(entry)
            self.applied.append(effect)
            if effect.price:
                table.seen["priced effect"] += 1
                table.require(piece.zone in ("hand", "satchel", "board"), "that card is gone")
                table.require(late != bool(effect.cards or effect.mastery or effect.recovered), "not at this step")
                cards.pay(table, seat, piece, effect)

    def _use_item(self, seat, item):
        table = self.table
        table.require(seat in self.scene.party and item and item not in self.used, "A1: that item cannot be used")
        bearing = [effect for piece in item.cards for _, effect in self._bearing(piece)]
        table.require(bearing or self.scene.piece in item.cards, "the item does nothing for this action")
        table.seen["item used"] += 1
        table.set_durability(item, item.durability - 1)
        self.used.append(item)
        self.applied += bearing

    def _read_draw(self):
        """A2."""
        table, printed = self.table, self.deed.printed
        cost = min(_LARGEST_DRAW, printed.cost + sum(effect.cards for effect in self.applied if effect.cards > 0))
        cuts = self.cuts + [-effect.cards for effect in self.applied if effect.cards < 0]
        count = table.log.peek().get("cards", 0)
        traded = max(0, cost - sum(cuts) - count)
        if printed.locked:
            draws = {cost}
            for cut in cuts:
                draws |= {max(0, draw - cut) for draw in draws}
            table.require(count in draws, f"A2: a locked action draws one of {draws}")
        else:
            table.require(not traded or len(self.scene.party) > 1, "A2: one character cannot draw fewer")
            table.require(count <= max(cost, table.count("deck") + table.count("pile")), "there are not so many")
        table.seen["group trade"] += traded > 0
        table.log.read("draw", need=printed.need + traded, traded=traded)
        return count, printed.need + traded

    def _read_result(self, revealed, need):
        """A3."""
        rules, worth = self.table.rules, self._total("seven_worth")
        shown = successes([piece.design.face for piece in revealed], worth, rules.halves)
        total = self.scene.successes = max(0, shown + worth * self._total("sevens") + self._total("successes"))
        succeeded = total >= need or 0 < rules.auto_success <= len(revealed)
        self.table.log.read("result", successes=total, need=need, success=succeeded)
        return succeeded
