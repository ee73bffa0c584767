"""The effect language, and what becomes of a card that is taken (A6, C3-C9, B1), by plain recursion."""

from functools import partial

from tests.support.referee import board, cards, lasting
from tests.support.referee.box import ADVANCED
from tests.support.referee.cards import Revival

_LOGGED_AS = {"spend": "count", "fly": "move"}
_MULTIPLIED = (
    "count",
    "spend",
    "recover",
    "restore",
    "discard",
    "discard from hand",
    "give up keyword",
    "wear",
    "repair",
)
_MOST = 1_000_000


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


def run(table, effects, this, seat):
    held = False
    for effect in effects:
        if effect.verb == "if":
            held = board.holds(table, effect.condition, table.involved(), seat.site, [seat])
            run(table, effect.body if held else (), this, seat)
        elif effect.verb == "else":
            run(table, () if held else effect.body, this, seat)
        elif effect.verb == "everyone":
            active = table.scene.active
            for one in [active, *(other for other in table.involved() if other is not active)]:
                run(table, effect.body, this, one)
        elif effect.verb in ("may", "either"):
            _decide(table, effect, this, seat)
        elif effect.per:
            table.seen["per"] += 1
            for one in _spelled_out(table, effect):
                run(table, [one], this, seat)
        elif effect.verb == "discard":
            cards.force_discards(table, effect.amount, seat)
        elif effect.verb in ("take", "banner", "banner each"):
            take(table, _follow_banner(table, effect, seat) if effect.name else effect.number, seat)
        else:
            table.announce(_LOGGED_AS.get(effect.verb, effect.verb), seat)
            _perform(table, effect, this, seat)
        table.seen[effect.verb] += 1


def _spelled_out(table, effect):
    """An effect with `per`, as plain ones."""
    units = min(board.measure(table, effect.per, table.involved()), _MOST)
    if effect.verb in _MULTIPLIED:
        return [effect._replace(per="", amount=min(effect.amount * units, _MOST))]
    return [effect._replace(per="")] * units


def _payers(table, effect, seat):
    if effect.verb == "discard from hand":
        return cards.payments([seat] * seat.present, items=False)
    return cards.payments(table.involved(), effect.name, more=table.cards("satchel"))


def _can_afford(table, option, seat):
    """Whether each of the prices that an option begins with can be paid."""
    for priced in option.body:
        plain = _spelled_out(table, priced) if priced.per else [priced]
        due = sum(one.amount for one in plain)
        match priced.verb:
            case "spend" if priced.amount:
                enough = table.counters[priced.name] >= due
            case "return" | "give up":
                enough = not due or any(one.design.number == priced.number for one in table.held(table.involved()))
            case "give up keyword" | "discard from hand":
                enough = len(_payers(table, priced, seat)) >= due
            case "wear":
                enough = sum(item.durability for one in table.involved() for item in one.items.values()) >= due
            case "discard":
                enough = True
            case _:
                return True
        if not enough:
            return False
    return True


def _decide(table, effect, this, seat):
    place = table.log.read("option", player=seat.player)["option"]
    affordable = [_can_afford(table, option, seat) for option in effect.body]
    table.require(place or effect.verb == "may", "one of the options must be taken")
    if place:
        table.require(affordable[place - 1] or (effect.verb == "either" and not any(affordable)), "it cannot be paid")
        run(table, effect.body[place - 1].body, this, seat)


def _perform(table, effect, this, seat):
    scene = table.scene
    match effect.verb:
        case "count":
            table.counters[effect.name] += effect.amount
        case "spend":
            table.counters[effect.name] = max(0, table.counters[effect.name] - effect.amount)
        case "lift":
            table.lifted.add(effect.name)
            if table.lifted >= set(table.box.curses):
                table.log.end("won")
        case "doom":
            if effect.name in table.box.curses and effect.name not in table.lifted:
                table.log.end("lost_doom")
        case "recover":
            cards.recover(table, cards.recovery(table, effect.amount and max(0, effect.amount + scene.recovered)))
        case "restore":
            _restore(table, cards.recovery(table, effect.amount))
        case "fetch":
            piece = cards.keep(table, "pile", [seat] if seat.present and table.count("deck") else [])
            table.require(not (piece and effect.name) or effect.name.lower() in piece.design.keywords, "wrong keyword")
        case "reveal":
            _face_one(table, effect, seat)
        case "discard this" | "banish this" | "return this":
            dispose(table, this, effect.verb.split()[0], seat)
        case "banish":
            if piece := cards.show_from(table, (effect.number, "green")):
                cards.put_away(table, [piece], "banish")
        case "return" | "give up":
            _part_with(table, effect, seat)
        case "gild" | "replace":
            _replace(table, effect, this, seat)
        case "replace terrain":
            site = this.site if this.zone == "board" else seat.site
            if board.terrain(table, site):
                _replace(table, effect, board.terrain(table, site), seat)
        case "give up keyword" | "discard from hand":
            cards.pay_with(table, effect.amount, partial(_payers, table, effect, seat))
        case "repair":
            cards.repair(table, effect.amount)
        case "craft":
            if this.zone == "hand":
                table.move(this, "shown")
                cards.place_item(table, this)
        case "light fire":
            seat.fire = seat.site
        case "wear":
            for _ in range(effect.amount):
                if any(one.items for one in table.involved()):
                    cards.wear_chosen(table)
        case "learn":
            _learn(table, effect.amount)
        case "move" | "fly":
            board.arrive(table, table.involved(), scene.target)
        case "cross":
            far = next((site for site in board.beside(table, this.site) if site != seat.site), None)
            open_site(table, far, seat)
            board.arrive(table, table.involved(), far)
        case "go":
            _go(table, effect.number, seat)
        case "land":
            _go(table, seat.site.removeprefix("white ") if seat.site.startswith("white ") else None, seat)
        case "eliminate":
            cards.eliminate(table, seat)
        case "murder":
            if scene.victim:
                cards.eliminate(table, scene.victim)
        case verb:
            raise NotImplementedError(f"the referee does not know the effect {verb}")


def _restore(table, count):
    """D2, D4: up to so many chosen cards; with the deck empty the pile may not be looked through."""
    if not table.count("deck"):
        cards.recover(table, count)
        return
    for _ in range(min(count, table.count("pile"))):
        if table.is_moving("pile", "deck"):
            table.move_any("pile", "deck")


def _part_with(table, effect, seat):
    for seats in ([seat], table.involved()):
        if pieces := [piece for piece in table.held(seats) if piece.design.number == effect.number]:
            first = min(pieces, key=lambda piece: piece.uid)
            cards.put_away(table, [first], "return" if effect.verb == "return" else "discard")
            return


def _follow_banner(table, effect, seat):
    """C3: the printed number, or that plus the values of cards held. Each item so used loses a point."""
    table.announce(effect.verb, seat)
    used = []
    while table.log.is_next("banner"):
        piece = table.piece_named(table.log.peek())
        table.require(piece in table.held(table.involved()) and piece not in used, "the party has no such card left")
        table.log.read("banner", value=piece.design.printed.banners.get(effect.name))
        used.append(piece)
    table.require(len(used) <= 1 or effect.verb == "banner each", "only one value may be added")
    table.seen["banner followed"] += len(used) == 1
    table.seen["banners added up"] += len(used) > 1
    series, _, digits = effect.number.rpartition(" ")
    number = f"{series} {int(digits) + sum(piece.design.printed.banners[effect.name] for piece in used):03d}".strip()
    table.require(not used or number in table.box.numbered, "no card has that number")
    items = {piece.item for piece in used if piece.zone == "item" and piece.design.printed.wears}
    table.require({cards.wear_chosen(table) for _ in items} == items, "the items that were used lose a point")
    return number


def _face_one(table, effect, seat):
    shown = [piece for _ in range(effect.amount) if (piece := cards.show(table, effect.number))]
    predators = [piece for piece in shown if piece.design.printed.predator]
    while len(shown) > 1:
        shown.remove(piece := cards.chosen_from(table, shown))
        table.move(piece, "past")
    if shown:
        table.require(not predators or shown[0] in predators, "a predator must be faced")
        settle(table, shown[0], seat)


def _learn(table, count):
    """C9."""
    shown = [piece for _ in range(count) if (piece := cards.show_from(table, ADVANCED))]
    while True:
        paid = 0
        while table.is_moving("satchel", "stock"):
            paid += 1
            table.require(table.move_any("satchel", "stock").design.kind == "experience", "that is no experience")
        if not paid and not table.is_moving("shown", "deck"):
            break
        table.require(table.next_piece() in shown, "only a card shown is bought")
        shown.remove(piece := table.move_any("shown", "deck"))
        table.require(paid == piece.design.printed.price, "that is not its price")
        table.seen["purchase"] += 1
    table.move_all(dict.fromkeys(shown, "stock"))


def _go(table, number, seat):
    if number in table.box.numbered and not board.find_terrain(table, number):
        take(table, number, seat)
    board.arrive(table, table.involved(), board.find_terrain(table, number))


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
    run(table, design.on_reveal, piece, seat)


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
        run(table, piece.design.on_reveal, piece, seat)
        return
    try:
        run(table, piece.design.on_reveal, piece, seat)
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


def _replace(table, effect, this, seat):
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
        run(table, other.design.on_reveal, other, seat)
    elif kind == "permanent" == other.design.kind:
        other.placed_by = this.placed_by
        cards.put_away(table, [this], fate)
        _put_beside(table, other, site)
        run(table, other.design.on_reveal, other, seat)
    else:
        home = site if kind == "permanent" else None
        lay_all([partial(dispose, table, this, fate, seat), partial(settle, table, other, seat, home)])
