"""Which actions may be taken, and the steps of one (T1-T4, A1-A8, F1-F4)."""

from tests.support.enumeration import successes
from tests.support.referee import board, cards, effects, lasting, taking
from tests.support.referee.table import Scene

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
    together = printed.everyone or deed.aim == "fly"
    return (
        not (printed.once and deed in table.done)
        and all(piece.placed_by is not deed for piece in table.zones["board"].values())
        and not (printed.everyone and not printed.mandatory and len(seats) < len(table.present()))
        and printed.section in (None, table.section)
        and not (area and deed.type in table.box.content.areas[area].forbids)
        and len(lasting.allowed(table, deed, seats, seat.site)) >= (len(seats) if together else 1)
        and all(board.holds(table, condition, seats, seat.site, seats) for condition in deed.requires)
        and bool(targets(table, deed, seat))
    )


def may_take(table, deed, seat, seats):
    return is_open(table, deed, seat, seats) and bool(lasting.allowed(table, deed, [seat], seat.site))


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
            found[deed] = lasting.allowed(table, deed, seats, seats[0].site)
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
        table.require(may_take(table, deed, seat, able), "that action is not open")
    scene = table.scene = Scene(seat, able, deed, piece, event=piece if waiting else None, site=seat.site)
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
    allowed = lasting.allowed(table, deed, able, seat.site)
    table.seen["forbidden to help"] += allowed != able
    _join(table, allowed)
    succeeded = Attempt(table).play()
    triggers = lasting.triggered(table, succeeded=succeeded)
    _consequence(table, succeeded=succeeded)
    for holder, source, phrase, effect, zone in triggers:
        if source.zone == zone:
            table.seen["trigger"] += 1
            table.log.read("trigger", player=holder.player, card=source.design.id, effect=phrase)
            effects.run(table, effect.effects, source, holder)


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
        taking.explore(table, scene.active)
    effects.run(table, scene.deed.success if succeeded else scene.deed.failure, scene.piece, scene.active)
    if not succeeded and len(scene.party) > 1 and table.rules.paranoia and table.rules.paranoid in table.box.numbered:
        table.seen["paranoia"] += 1
        taking.take(table, table.rules.paranoid, scene.active)


def _is_optional(effect):
    return effect.price or effect.draws_again or effect.draws_more


class Attempt:
    """A1-A5."""

    def __init__(self, table):
        self.table, self.scene, self.deed = table, table.scene, table.scene.deed
        self.applied, self.used, self.from_deck = [], [], []
        self.free = []
        for seat, piece, phrase, effect in self._bearing():
            if piece.zone != "item" and not _is_optional(effect):
                self.free.append((seat.player, piece, phrase, effect))
        here = board.resources(table, self.scene.active.site)
        self.cuts = [saved for name, saved in self.deed.printed.discounts.items() if name in here]
        target = self.scene.target
        if self.deed.aim == "move" and (board.has_fire(table, target) or table.standing(target)):
            self.cuts += [1] * len(self.scene.party)  # B3

    def _bearing(self):
        scene = self.scene
        in_force = lasting.in_force(self.table, scene.party, scene.site, scene.active)
        return [entry for entry in in_force if lasting.concerns(entry[3].types, self.deed)]

    def _total(self, part):
        return sum(getattr(effect, part) for effect in self.applied)

    def play(self):
        """Says whether it succeeded."""
        table, piece = self.table, self.scene.piece
        if piece and piece.zone == "item":
            table.require(table.log.is_next("use", die=piece.item.die), "I4: its item must be used")
        self._read_uses(late=False)
        table.require(not self.free, f"these effects were left out: {self.free}")
        self.scene.recovered = self._total("recovered")
        count, need = self._read_draw()
        self._reveal(count)
        self._read_uses(late=True)
        from_deck = self.from_deck
        succeeded = self._read_result(table.cards("revealed"), need)
        mastery = max((effect.mastery for effect in self.applied), default=0)
        while succeeded and len(from_deck) <= mastery and table.is_moving("revealed", "deck"):
            table.seen["mastery"] += 1
            table.require(table.move_any("revealed", "deck") in from_deck, "A8: that card came from the pile")
        cards.keep(table, "revealed", self.scene.party, ("skill", "curse")[: 1 + bool(self._total("keeps_curse"))])
        cards.discard_revealed(table)
        cards.discard_worn(table)
        if self.deed.type == "eat" and piece and piece.zone == "item":
            cards.put_away(table, [piece], "discard")
        return succeeded

    def _reveal(self, count):
        from_deck, from_pile = cards.reveal(self.table, count)
        self.from_deck += from_deck
        self.table.cards_drawn += len(from_deck + from_pile)
        cards.survive(self.table, from_pile, "lost_draw")

    def _read_uses(self, *, late):
        table = self.table
        optional = [(seat.player, *rest) for seat, *rest in self._bearing() if _is_optional(rest[2])]
        while table.log.is_next("use"):
            event = table.log.read("use")
            seat = table.seat_of(event)
            if "die" in event:
                table.require(not late, "A1: items are chosen before the draw")
                self._use_item(seat, seat.items.get(event["die"]))
                continue
            named = seat.player, table.piece_named(event), event["effect"]
            entry = next((entry for entry in self.free + optional if entry[:3] == named), None)
            table.require(entry, "that effect does not bear on the action, or was used already")
            _, piece, _, effect = entry
            (optional if _is_optional(effect) else self.free).remove(entry)
            self.applied.append(effect)
            table.seen["area effect"] += piece.design.kind == "area" or effect.area_wide
            table.seen["conditional effect"] += bool(effect.condition)
            if _is_optional(effect):
                self._use_optional(seat, piece, effect, late=late)

    def _use_optional(self, seat, piece, effect, *, late):
        table = self.table
        table.seen["priced effect"] += bool(effect.price)
        in_play = piece.zone in ("hand", "item", "satchel", "board") or piece.design.kind == "area"
        table.require(in_play, "that card is gone")
        early = effect.cards or effect.mastery or effect.recovered or effect.keeps_curse
        table.require(late != bool(early), "not at this step")
        if not effect.price and piece.zone == "item" and piece.item not in self.used:
            self._wear(piece.item)
        cards.pay(table, seat, piece, effect)
        if effect.draws_again or effect.draws_more:
            table.seen["draw again" if effect.draws_again else "draw more"] += 1
            count = effect.draws_more or table.count("revealed")
            table.log.read("redraw", cards=count, again=bool(effect.draws_again))
            if effect.draws_again:
                cards.discard_revealed(table)
                self.from_deck = []
            self._reveal(count)

    def _use_item(self, seat, item):
        table = self.table
        table.require(seat in self.scene.party and item and item not in self.used, "A1: that item cannot be used")
        bearing = [one for _, piece, _, one in self._bearing() if piece in item.cards and not _is_optional(one)]
        table.require(bearing or self.scene.piece in item.cards, "the item does nothing for this action")
        table.seen["item used"] += 1
        self._wear(item)
        self.applied += bearing

    def _wear(self, item):
        """A1, I3: no point is lost if none of the cards that have a part in the action wears."""
        parts = [
            piece
            for piece in item.cards
            if piece is self.scene.piece
            or any(lasting.concerns(one.types, self.deed) for _, one in piece.design.effects)
        ]
        wears = any(piece.design.printed.wears for piece in parts)
        self.table.seen["item spared"] += not wears
        self.table.set_durability(item, item.durability - wears)
        self.used.append(item)

    def _read_draw(self):
        """A2."""
        table, printed = self.table, self.deed.printed
        cost = min(_LARGEST_DRAW, self.deed.cost + sum(effect.cards for effect in self.applied if effect.cards > 0))
        cuts = self.cuts + [cut for one in self.applied if one.cards < 0 for cut in one.reductions or [-one.cards]]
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
        table.log.read("draw", need=self.deed.need + traded, traded=traded)
        return count, self.deed.need + traded

    def _read_result(self, revealed, need):
        """A3."""
        rules, worth = self.table.rules, self._total("seven_worth")
        shown = successes([piece.design.face for piece in revealed], worth, rules.halves)
        if self._total("curse_is_star"):
            curses = sum(piece.design.kind == "curse" for piece in revealed)
            self.table.seen["Curse card as a star"] += curses
            shown += curses
        total = self.scene.successes = max(0, shown + worth * self._total("sevens") + self._total("successes"))
        succeeded = total >= need or 0 < rules.auto_success <= len(revealed)
        self.table.log.read("result", successes=total, need=need, success=succeeded)
        return succeeded
