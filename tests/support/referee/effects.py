"""The effect language (A6, C3, C4, C9), by plain recursion."""

from collections import Counter
from functools import partial

from tests.support.referee import board, cards, taking
from tests.support.referee.box import ADVANCED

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
            taking.take(table, _follow_banner(table, effect, seat) if effect.name else effect.number, seat)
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
    bill = Counter()
    for priced in option.body:
        plain = _spelled_out(table, priced) if priced.per else [priced]
        entry = priced.verb, priced.name, priced.number
        bill[entry] += sum(one.amount for one in plain)
        due = bill[entry]
        match priced.verb:
            case "spend" if priced.amount:
                enough = table.counters[priced.name] >= due
            case "return" | "give up":
                enough = sum(one.design.number == priced.number for one in table.held(table.involved())) >= due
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
            taking.dispose(table, this, effect.verb.split()[0], seat)
        case "banish":
            if piece := cards.show_from(table, (effect.number, "green")):
                cards.put_away(table, [piece], "banish")
        case "return" | "give up":
            _part_with(table, effect, seat)
        case "gild" | "replace":
            taking.replace(table, effect, this, seat)
        case "replace terrain":
            site = this.site if this.zone == "board" else seat.site
            if board.terrain(table, site):
                taking.replace(table, effect, board.terrain(table, site), seat)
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
            taking.open_site(table, far, seat)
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
        taking.settle(table, shown[0], seat)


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
        taking.take(table, number, seat)
    board.arrive(table, table.involved(), board.find_terrain(table, number))
