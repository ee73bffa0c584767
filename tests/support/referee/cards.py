"""Drawing, discarding and holding cards (D1-D4, C1, C2, C5, I2, I3, E2)."""


class Revival(Exception):
    """Breaks off an action. On its way out it gathers the cards to put away, and what is still to be laid."""

    def __init__(self):
        self.put_away, self.unlaid = {}, []


def reveal(table, count):
    """D2: the cards from the deck, and then those from the pile."""
    from_deck = [table.move_any("deck", "revealed") for _ in range(min(count, table.count("deck")))]
    from_pile = [table.move_any("pile", "revealed") for _ in range(min(count - len(from_deck), table.count("pile")))]
    return from_deck, from_pile


def survive(table, from_pile, loss):
    """D2, M: a Curse card from the pile ends the game, or uses a revival."""
    if not any(piece.design.kind == "curse" for piece in from_pile):
        return
    if not table.box.mode.endless and table.revivals >= table.box.mode.revivals:
        table.log.end(loss)
    table.revivals += 1
    table.seen["revival"] += 1
    table.log.read("revival", revivals=table.revivals)
    discard_revealed(table)
    table.move_all(dict.fromkeys(table.cards("pile"), "deck"))
    raise Revival


def discard_revealed(table):
    table.move_all(dict.fromkeys(table.cards("revealed"), "pile"))


def force_discards(table, count, seat):
    """D3."""
    table.announce("discard", seat, amount=count)
    survive(table, reveal(table, count)[1], "lost_discard")
    discard_revealed(table)


def recovery(table, count):
    return count and max(1, count - table.box.mode.recovery_penalty)


def recover(table, count):
    for _ in range(min(count, table.count("pile"))):
        table.move_any("pile", "deck")


def return_past(table):
    table.move_all(dict.fromkeys(table.cards("past"), "stock"))


def show_from(table, stack):
    if not table.left_in(stack):
        return None
    table.require(table.next_piece().design.stack == stack, f"the card should be one of {stack}")
    piece = table.move_any("stock", "shown")
    table.require(table.taken[piece.design.id] <= piece.design.printed.copies, "there are not so many copies")
    return piece


def show(table, number):
    """C1, C2."""
    if not table.left_in((number, "green")) and not table.left_in((number, "gold")):
        return_past(table)
    return show_from(table, (number, "green")) or show_from(table, (number, "gold"))


def destination(table, piece, fate):
    """C5, E2, E3: where a card goes that is discarded, banished or returned."""
    spared = piece.design.printed.hunting_ground and not table.rules.banish_grounds
    if fate == "banish" and not spared:
        return "banished"
    if piece.design.kind not in ("skill", "curse"):
        return "stock" if fate == "return" else "past"
    if piece.owner and all(seat.character != piece.owner for seat in table.present()):
        return "away"
    return "deck" if fate == "return" else "pile"


def put_away(table, pieces, fate):
    """V3: a card that leaves a hand takes one companion with it."""
    for piece in pieces:
        if (number := piece.design.printed.companion) and piece.zone == "hand":
            companions = [other for other in piece.seat.hand if other.design.number == number and other is not piece]
            table.require(not companions or table.move_any("hand", "stock") in companions, "its companion must go")
    table.move_all({piece: destination(table, piece, fate) for piece in pieces})


def chosen_from(table, pieces):
    """The one of these that a player lets go. Its companion may be logged first."""
    piece = table.next_piece()
    if table.log.peek()["to"] == "stock":
        piece = table.pieces.get(table.log.events[table.log.index + 1].get("uid"))
    table.require(piece in pieces, f"expected one of {[one.design.id for one in pieces]} to go")
    return piece


def drop_item(table, seats):
    """I3: an item goes whole."""
    piece = chosen_from(table, [piece for seat in seats for piece in seat.in_items()])
    put_away(table, list(piece.item.cards), "discard")


def discard_worn(table):
    """A5."""
    worn = [piece for piece in table.cards("item") if piece.item.durability == 0]
    put_away(table, worn, "discard")


def wear_chosen(table):
    """C3, I6: an involved character's item loses a point. Gives that item."""
    event = table.log.peek()
    table.require(event["event"] == "durability", "an item should lose durability")
    seat = table.seat_of(event)
    table.require(seat in table.involved() and event["die"] in seat.items, "that is no involved character's item")
    item = seat.items[event["die"]]
    table.set_durability(item, item.durability - 1)
    discard_worn(table)
    return item


def repair(table, count):
    for _ in range(count):
        worn = {(seat.player, die): item for seat in table.involved() for die, item in seat.items.items()}
        if not (worn := {where: item for where, item in worn.items() if item.durability < 6}):
            break
        event = table.log.peek()
        item = worn.get((event.get("player"), event.get("die")))
        table.require(item, "an involved character's item should regain durability")
        table.set_durability(item, item.durability + 1)


def place_item(table, piece):
    """I2: a free die, an item with room, or the discards. Items may be dropped to make way."""
    while table.next_piece() is not piece:
        drop_item(table, table.involved())
    event = table.log.peek()
    if event["to"] != "item":
        put_away(table, [piece], "discard")
        return
    seat, durability = table.seat_of(event), piece.design.printed.durability
    table.require(seat in table.involved(), "an item goes to someone involved")
    if item := seat.items.get(event["die"]):
        table.seen["stack"] += 1
        table.require(len(item.cards) < table.size_limit([*item.cards, piece]), "the item is full")
        shared = piece.design.keywords & item.cards[0].design.keywords
        durability = min(6, item.durability + durability) if shared else item.durability
    else:
        table.require(len(seat.items) < table.limits.items, "there is no free die")
    table.move(piece, "item", seat=seat, die=event["die"])
    table.set_durability(piece.item, durability)


def keep(table, origin, seats, kinds=("skill",)):
    """A4, D4: one Skill card may go to a hand."""
    if not table.is_moving(origin, "hand"):
        return None
    piece, seat = table.next_piece(), table.seat_of(table.log.peek())
    table.require(piece.design.kind in kinds, "only a Skill card is kept")
    table.seen["Curse card kept"] += piece.design.kind == "curse"
    table.require(seat in seats and piece.owner in (None, seat.character), "that character may not have it")
    table.require(table.skill_limit(seat) > 0, "nothing is kept with a Skill limit of 0")
    table.move(piece, "hand", seat=seat)
    return piece


def payments(seats, keyword=None, *, items=True, more=()):
    """I3: the cards that can pay a price."""
    pieces = [piece for seat in seats for piece in seat.holds("skill", "curse", "bonus") + seat.in_items() * items]
    return [piece for piece in [*pieces, *more] if not keyword or keyword.lower() in piece.design.keywords]


def pay_with(table, count, payers):
    """Cards of the players' choice go, one at a time, while `payers()` gives any."""
    for _ in range(count):
        if not payers():
            break
        piece = chosen_from(table, payers())
        table.seen["paid from an item"] += piece.zone == "item"
        put_away(table, [piece], "discard")


def pay(table, seat, piece, effect):
    """The price of a lasting effect. A terrain or Character card stays where it is."""
    if effect.paid_with == "this":
        table.seen["card leaves its item"] += piece.zone == "item"
        if piece.design.kind not in ("terrain", "character"):
            put_away(table, [piece], "discard")
    elif effect.price:
        table.require(len(payments([seat], effect.paid_with)) >= effect.price, "the price cannot be paid")
        pay_with(table, effect.price, lambda: payments([seat], effect.paid_with))


def withdraw(table, character):
    """E2, E3."""
    own = [piece for piece in table.cards("deck") + table.cards("pile") if piece.owner == character]
    table.move_all(dict.fromkeys(own, "away"))


def eliminate(table, seat):
    """E2."""
    if not seat.present:
        return
    table.log.read("seat", player=seat.player, character=None, present=False)
    character, seat.character, seat.present, seat.fire = seat.character, None, False, None
    table.vacant.append(seat)
    moves = {piece: destination(table, piece, "discard") for piece in seat.hand + seat.in_items()}
    moves |= dict.fromkeys(seat.holds("state") + seat.holds("companion"), "stock")
    table.move_all(moves | dict.fromkeys(seat.holds("character"), "away"))
    withdraw(table, character)
    if not table.present():
        table.log.end("lost_party")
