"""What becomes of a card that is taken, laid, replaced or put away (B1, C5-C8).

A card that is taken runs its effects, and an effect may take a card, so this module and `effects` call each other.
"""

from functools import partial

from tests.support.referee import board, cards, effects, lasting
from tests.support.referee.cards import Revival


def resolve(table, job):
    """M: a revival ends the job. Cards are still put away, and the board is still laid."""
    try:
        job()
    except Revival as revival:
        table.scene.drifts_from = None
        cards.discard_worn(table)
        table.move_all(revival.put_away)
        resolve(table, partial(lay_all, revival.unlaid))


def lay_all(jobs):
    for index, job in enumerate(jobs):
        try:
            job()
        except Revival as revival:
            revival.unlaid += jobs[index + 1 :]
            raise


def explore(table, seat):
    """B1."""
    table.announce("explore", seat)
    site = table.opening = table.scene.target
    deck = f"area {table.scene.area}"
    table.fog.pop(site, None)
    if deck in table.box.numbered:
        _take_for(table, deck, seat, None)


def take(table, number, seat):
    table.announce("take", seat, number=number if number in table.box.numbered else None)
    _take_for(table, number, seat, None)


def _take_for(table, number, seat, site):
    if piece := cards.show(table, number):
        settle(table, piece, seat, site)


def open_site(table, site, seat):
    """B1."""
    if site in table.laid:
        return
    if piece := cards.show(table, site):
        settle(table, piece, seat)
    elif site and table.box.sites[site].obstacle:
        _clear_way(table, site, seat)


def _clear_way(table, site, seat):
    table.seen["way cleared"] += 1
    table.laid[site] = None
    table.fog.pop(site, None)
    lay_all([partial(open_site, table, other, seat) for other in reversed(board.beside(table, site))])


def _lay(table, piece, site, seat):
    table.move(piece, "board", site=site)
    table.fog.pop(site, None)
    if piece.design.kind == "terrain":
        for other in board.beside(table, site):
            if other not in table.laid and other != table.opening:
                table.fog.setdefault(other, {piece.design.printed.area})
        lay_events(table, site, seat)


def lay_events(table, site, seat):
    numbers = [number for number in table.laid[site].design.printed.events if number in table.box.numbered]
    lay_all([partial(_take_for, table, number, seat, site) for number in numbers])


def settle(table, piece, seat, site=None):
    """C6. A permanent event goes to `site`, or without one to the character's terrain."""
    design = piece.design
    match design.kind:
        case "state":
            if not _suffer(table, piece, seat):
                return
        case "terrain" | "obstacle":
            if table.laid.get(design.number):
                table.move(piece, "stock")
                return
            _lay(table, piece, design.number, seat)
        case "temporary":
            _meet_event(table, piece, seat)
            return
        case "permanent":
            _attach(table, piece, seat, site)
        case "item":
            cards.place_item(table, piece)
        case "bonus" | "companion":
            _give(table, piece, seat)
        case "skill" | "curse":
            table.seen[f"{design.kind} joins the deck"] += 1
            table.move(piece, "deck")
        case "weather":
            cards.put_away(table, [table.weather] if table.weather else [], "discard")
            table.move(piece, "board")
        case _:
            table.move(piece, "satchel")
    effects.run(table, design.on_reveal, piece, seat)


def _attach(table, piece, seat, site):
    """T4 bars the action that placed it, unless that was on fog or a temporary event."""
    source = table.scene.piece
    piece.placed_by = table.scene.deed if not site and source and source.design.kind != "temporary" else None
    _put_beside(table, piece, site or seat.site)


def _put_beside(table, piece, site):
    table.move(piece, "board", site=site)
    if piece.design.mandatory and table.standing(piece.site):
        board.meet(table, piece, table.standing(piece.site))


def _give(table, piece, seat):
    if piece.design.kind == "bonus":
        seat = table.seat_of(table.log.peek()) if table.log.is_next("card", to="hand") else None
        table.require(seat in (None, *table.involved()), "a Bonus card goes to someone involved")
    if not seat or not seat.present:
        cards.put_away(table, [piece], "discard")
        return
    table.move(piece, "hand", seat=seat)
    if piece.design.printed.companion in table.box.numbered:
        table.seen["companion"] += 1
        take(table, piece.design.printed.companion, seat)


def _meet_event(table, piece, seat):
    table.move(piece, "event")
    if table.scene.event is piece:
        table.scene.event = None
    if piece.design.deeds:
        board.meet(table, piece, table.scene.party)
        effects.run(table, piece.design.on_reveal, piece, seat)
        return
    try:
        effects.run(table, piece.design.on_reveal, piece, seat)
    except Revival as revival:
        if piece.zone == "event":
            revival.put_away[piece] = _resting_place(table, piece)
        raise
    dismiss(table, piece)


def _resting_place(table, piece):
    return cards.destination(table, piece, "banish" if piece.design.printed.banish else "discard")


def dismiss(table, piece):
    if piece and piece.zone == "event":
        table.move(piece, _resting_place(table, piece))


def _suffer(table, piece, seat):
    """C7. Says whether the State reaches the hand."""
    traits = {(one, phrase): effect for _, one, phrase, effect in lasting.in_force(table, [seat], seat.site)}

    def read_trait():
        event = table.log.read("use", player=seat.player)
        named = table.piece_named(event), event.get("effect")
        table.require(named in traits, "the character has no such effect")
        return named[0], traits[named]

    prevented = any(effect.prevents == piece.design.number for effect in traits.values())
    if prevented:
        table.seen["prevented"] += 1
        table.require(read_trait()[1].prevents == piece.design.number, "that does not prevent it")
    if prevented or not seat.present:
        table.move(piece, "stock")
        return False
    if piece.design.printed.discards and table.log.is_next("use"):
        table.seen["shielded"] += 1
        source, effect = read_trait()
        table.require(effect.shields, "that does not skip a State's discards")
        cards.pay(table, seat, source, effect)
    elif piece.design.printed.discards:
        try:
            cards.force_discards(table, 1 + len(seat.holds("state")), seat)
        except Revival as revival:
            revival.put_away[piece] = "stock"
            raise
    cards.put_away(table, [one for one in seat.holds("state") if one.design.number == piece.design.number], "return")
    table.move(piece, "hand", seat=seat)
    return True


def dispose(table, piece, fate, seat):
    """C5. Terrains and Character cards stay, and a card that is already discarded can be banished or returned."""
    in_play = piece.zone in ("item", "hand", "board", "satchel", "shown", "event")
    on_board = piece.zone == "board"
    if piece.design.kind == "character" or (piece.design.kind == "terrain" and on_board):
        return
    if in_play or (piece.zone in ("past", "pile") and fate != "discard"):
        cards.put_away(table, [piece], fate)
    if piece.design.kind == "obstacle" and on_board:
        _clear_way(table, piece.site, seat)


def replace(table, effect, this, seat):
    """C5, C8."""
    if this.zone != "board":
        return
    kind, site = this.design.kind, this.site
    fate = "banish" if effect.verb == "gild" or kind == "permanent" else "discard"
    if effect.verb == "gild" and not table.left_in((this.design.number, "gold")):
        cards.return_past(table)
    gilded = effect.verb == "gild"
    other = cards.show_from(table, (this.design.number, "gold")) if gilded else cards.show(table, effect.number)
    if not other:
        dispose(table, this, fate, seat)
    elif kind != "permanent" and other.design.kind in ("terrain", kind):
        cards.put_away(table, [this], fate)
        _lay(table, other, site, seat)
        effects.run(table, other.design.on_reveal, other, seat)
    elif kind == "permanent" == other.design.kind:
        other.placed_by = this.placed_by
        cards.put_away(table, [this], fate)
        _put_beside(table, other, site)
        effects.run(table, other.design.on_reveal, other, seat)
    else:
        home = site if kind == "permanent" else None
        lay_all([partial(dispose, table, this, fate, seat), partial(settle, table, other, seat, home)])
