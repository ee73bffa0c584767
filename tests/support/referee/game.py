"""A whole game: set-up, and all that happens between actions (S1-S4, A7, I5, B4, B5, V2, E2-E4)."""

import sys
from collections import Counter
from functools import partial

from sim7c.content.language.effects import parse_effects
from sim7c.engine.events import Narrator
from sim7c.engine.games import Outcome
from sim7c.kernel.log import LogEvent
from tests.support.referee import actions, board, cards, effects, taking
from tests.support.referee.box import Box
from tests.support.referee.record import Foul, Over
from tests.support.referee.table import Scene, Seat, Table

_DEEPEST_CHAIN = 100_000  # of calls, in a chain of effects that stalls


def referee(cell, seed, games, too_long=None):
    """Check these games of a cell, and that their rows say the same. Gives a count of what happened in them.

    A game is skipped if its log has `too_long` events or more.
    """
    box, seen = Box(cell.scenario, cell.players, cell.mode), Counter()
    for game in games:
        log = cell.log(seed, game, with_choices=True)
        if too_long and len(log) >= too_long:
            continue
        try:
            table, outcome = check(box, Narrator(cell.built).events(log.tolist()))
            [row] = cell.play(seed, game, 1).rows
            told = Outcome(row["outcome"]).name.lower(), row["actions"], row["cards"], row["revivals"]
            found = outcome, table.actions, table.cards_drawn, table.revivals
            if told != found or (outcome != "stalled_chain" and row["deck"] != table.count("deck")):
                raise Foul(f"the row {row} does not match the log: {found}")
        except Foul as foul:
            foul.add_note(f"{cell.scenario.name}, {cell.players} players, {cell.mode}, {cell.agent}: {seed=} {game=}")
            raise
        seen += table.seen + Counter({outcome: 1, "games": 1, "actions": table.actions})
    return seen


def check_choices(cell, seed, games):
    """Only that the agent's choices in these games were among those listed."""
    for game in games:
        log = cell.log(seed, game, with_choices=True)
        if not log[log[:, 0] == LogEvent.CHOICE, 3].all():
            raise Foul(f"game {game} has a choice that is not a legal one")
    return Counter(games=len(games))


def check(box, events):
    """The table at the end of a game, and its outcome. Raises Foul at the first event that breaks a rule."""
    table, limit = Table(box, events), sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEPEST_CHAIN)
    try:
        _set_up(table)
        while True:
            _close(table)
            _take_turn(table, _prepare(table))
    except Over as over:
        return table, over.args[0]
    finally:
        sys.setrecursionlimit(limit)


def _set_up(table):
    box = table.box
    curses = [box.content.curses[name] for name in box.curses]
    start = min((curse.start for curse in curses), key=lambda number: int(number.split()[-1]))
    _shuffle_in(table, None)
    for _ in range(box.players):
        table.require(_add_seat(table, start), "every player has a character")
    traitors = sum(seat.traitor for seat in table.seats)
    loyal = box.players - traitors
    table.require(traitors <= box.mode.traitors, "too many traitors")
    table.require(not box.mode.fates or loyal <= box.mode.fates - box.mode.traitors, "too few traitors")
    first = _stage(table, table.seats[0])

    def begin():
        taking.open_site(table, start, first)
        board.arrive(table, table.involved(), start)
        for curse in curses:
            effects.run(table, parse_effects(curse.setup), None, first)
        if box.mode.start_discards:
            cards.force_discards(table, box.mode.start_discards, first)

    taking.resolve(table, begin)


def _stage(table, seat):
    table.scene = Scene(seat, table.standing(seat.site))
    return seat


def _shuffle_in(table, owner):
    """S1."""
    expected = table.box.skills_of(owner)
    pieces = [table.move_any("stock", "deck") for _ in range(expected.total())]
    table.require(Counter(piece.design.id for piece in pieces) == expected, f"the cards should be {expected}")
    for piece in pieces:
        piece.owner = owner


def _seat_character(table, seat, site, named=None):
    """S4, E2, E4. Says whether a character was left to play."""
    box = table.box
    joining = sum(entry.event == "join" for entry in box.content.schedule.values())
    left = {named} if named else set(box.characters) - table.cast - set(box.rules.characters[: box.players + joining])
    if not (left if box.characters else table.log.is_next("seat", player=seat.player, present=True)):
        return False
    event = table.log.read("seat", player=seat.player, present=True)
    name = event["character"]
    table.require(name in left if box.characters else name not in table.cast, "that character cannot play")
    table.cast.add(name)
    seat.character, seat.traitor, seat.present, seat.site = name, event["traitor"], True, site
    _shuffle_in(table, name)
    piece = table.next_piece()
    table.require((piece.design.kind, piece.design.id) == ("character", name), "the Character card goes to the hand")
    table.move(piece, "hand", seat=seat)
    return True


def _add_seat(table, site):
    seat = Seat(len(table.seats) + 1)
    seated = _seat_character(table, seat, site, *table.rules.characters[seat.player - 1 : seat.player])
    if seated:
        table.seats.append(seat)
        table.at_table += 1
    return seated


def _close(table):
    """Step 7: the strain is paid, the event goes, the barge drifts, and everyone comes down to the limits."""
    scene = table.scene
    if table.rules.strain:
        taking.resolve(table, partial(_pay_strain, table))
    taking.dismiss(table, scene.event)
    if aboard := scene.drifts_from and table.standing(scene.drifts_from):
        table.seen["drift"] += 1
        if table.section == "upstream":
            table.section = "downstream"
        else:
            board.arrive(table, aboard, table.box.sites[scene.drifts_from].downstream)
    scene.event = scene.drifts_from = None
    for seat in table.present():
        while _shed_one(table, seat):
            table.seen["over a limit"] += 1


def _pay_strain(table):
    strain = table.rules.strain
    due = table.cards_drawn * abs(strain) // 100 - table.strain_paid
    if not due:
        return
    table.strain_paid += due
    table.seen["strain"] += 1
    table.log.read("strain", cards=min(due, 256), recovered=strain < 0)
    if strain < 0:
        cards.recover(table, due)
    else:
        cards.survive(table, cards.reveal(table, due)[1], "lost_discard")
        cards.discard_revealed(table)


def _shed_one(table, seat):
    """A7, E4."""
    oversized = [item for item in seat.items.values() if len(item.cards) > table.size_limit(item.cards)]
    if len(seat.holds("skill", "curse")) > table.skill_limit(seat):
        surplus = seat.holds("skill", "curse")
    elif len(seat.holds("bonus")) > table.limits.bonus_hand:
        surplus = seat.holds("bonus")
    elif len(seat.items) > table.limits.items:
        cards.drop_item(table, [seat])
        return True
    elif oversized:
        surplus = [piece for item in oversized for piece in item.cards]
    else:
        return False
    cards.put_away(table, [cards.chosen_from(table, surplus)], "discard")
    return True


def _prepare(table):
    """Everything before the next choice of an action. Gives what a pending card offers, if one waits."""
    while True:
        if table.pending:
            piece = next(iter(table.pending))
            if waiting := actions.event_offers(table, piece):
                return waiting
            _pass_by(table)
            continue
        if table.opening:
            site, table.opening, table.scene.piece = table.opening, None, None
            taking.resolve(table, partial(taking.open_site, table, site, table.scene.active))
        elif table.vacant:
            for seat in sorted(table.vacant, key=lambda seat: seat.player) * table.rules.new_characters:
                table.seen["new character"] += _seat_character(table, seat, table.present()[0].site)
            table.vacant = []
        elif table.schedule and table.schedule[0].after <= table.actions:
            _keep_appointment(table, table.schedule.pop(0))
        elif 0 < table.rules.table_size < len(board.terrains(table)):
            _make_room(table)
        else:
            return {}
        _close(table)


def _pass_by(table):
    piece = next(iter(table.pending))
    del table.pending[piece]
    taking.dismiss(table, piece)


def _keep_appointment(table, entry):
    """E3, E4."""
    site = table.present()[0].site
    seat = table.seats[entry.player - 1] if entry.player <= len(table.seats) else Seat(0)
    if entry.event == "join":
        table.seen["join"] += _add_seat(table, site)
    elif entry.event == "leave" and seat.present and len(table.present()) > 1:
        table.seen["leave"] += 1
        table.log.read("seat", player=seat.player, character=seat.character, present=False)
        seat.present, table.at_table = False, table.at_table - 1
        cards.withdraw(table, seat.character)
    elif entry.event == "return" and seat.character and not seat.present:
        table.seen["come back"] += 1
        table.log.read("seat", player=seat.player, character=seat.character, present=True)
        seat.present, seat.site, table.at_table = True, site, table.at_table + 1
        table.move_all({piece: "deck" for piece in table.cards("away") if piece.owner == seat.character})


def _take_up(table, sites, fate):
    cards.put_away(table, [piece for site in sites for piece in board.cards_at(table, site)], fate)
    for site in sites:
        del table.laid[site]
    for seat in table.seats:
        seat.fire = None if seat.fire in sites else seat.fire


def _joined_terrains(table, home, without):
    def onward(site):
        others = [one for one in table.laid if one in board.beside(table, site) or site in board.beside(table, one)]
        return [other for other in others if other != without]

    return {site for site in board.reach(home, onward) if board.terrain(table, site)}


def _make_room(table):
    """B5."""
    table.seen["full table"] += 1
    home = (table.scene.active if table.scene.active.present else table.present()[0]).site
    for seat in table.present():
        seat.site = home
    site = table.next_piece().site
    table.require(site != home and board.terrain(table, site), "another terrain must go")
    rest = _joined_terrains(table, home, None) - {site}
    table.require(_joined_terrains(table, home, site) == rest, "the rest must stay connected")
    _take_up(table, [site], "return")
    for other in board.beside(table, site):
        if other in table.laid and not board.terrain(table, other):
            touching = any(board.terrain(table, one) for one in board.beside(table, other))
            if not board.obstacle(table, other) or not touching:
                _take_up(table, [other], "return")
    board.spread_fog(table)


def _take_turn(table, waiting):
    log = table.log
    log.read("ready", actions=table.actions)
    _compare_at_rest(table)
    if table.actions >= table.rules.action_cap:
        log.end("stalled_cap")
    kind = log.peek()["event"]
    if kind in ("begin", "secret"):
        taking.resolve(table, partial(actions.take_action, table, waiting))
    elif waiting:
        table.require(not any(deed.printed.mandatory for deed in waiting), "T3: a mandatory action must be taken")
        _pass_by(table)
    elif kind == "trade":
        taking.resolve(table, partial(_trade, table))
    elif kind == "save":
        taking.resolve(table, partial(_save, table))
    elif kind == "card":
        table.seen["drop"] += 1
        cards.drop_item(table, table.present())
    else:
        table.require(not _may_save(table) and not any(map(partial(_may_act, table), table.present())), "not stuck")
        log.end("stalled_stuck")


def _may_act(table, seat):
    """Murder is left out: it is open only when it is the traitor's turn to speak."""
    deeds = [deed for _, deed in actions.offers(table, seat) if deed is not table.box.murder]
    return seat.items or any(actions.may_take(table, deed, seat, table.standing(seat.site)) for deed in deeds)


def _compare_at_rest(table):
    latest = table.log.latest
    table.require(not table.count("revealed") and not table.count("shown"), "a card was left face up")
    table.require(all(piece in table.pending for piece in table.cards("event")), "an event was left on the table")
    table.require(table.log.section == table.section, f"the barge should be {table.section}")
    for seat in table.seats:
        logged = latest["move"][seat.player]["site"], latest["fire"].get(seat.player, {}).get("site")
        if logged != (seat.site, seat.fire):
            table.log.foul(f"player {seat.player} should stand on {seat.site}, with their fire on {seat.fire}")
    counters = Counter({name: event["value"] for name, event in latest["counter"].items()})
    if counters != table.counters:
        table.log.foul(f"the counters should be {table.counters}")
    fog = {site: event["area"] for site, event in latest["fog"].items() if event["laid"]}
    if fog.keys() != table.fog.keys() or any(area not in table.fog[site] for site, area in fog.items()):
        table.log.foul(f"the fog should be {table.fog}, not {fog}")


def _trade(table):
    """I5: items change hands whole, with their dice."""
    table.seen["trade"] += 1
    event = table.log.read("trade")
    giver, receiver = _stage(table, table.seat_of(event)), table.seat_of(event, "receiver")
    table.require(giver is not receiver and {giver, receiver} <= set(table.scene.party), "they must stand together")
    table.require(event["die"] in giver.items, "there is no such item")
    handed = [(giver.items.pop(event["die"]), receiver)]
    if event["swapped"]:
        table.require(table.next_piece() in receiver.in_items(), "the receiver has no such item")
        handed.insert(0, (receiver.items.pop(table.next_piece().item.die), giver))
    for item, seat in handed:
        die = table.log.peek().get("die")
        table.require(die not in seat.items and len(seat.items) < table.limits.items, "it needs a free die")
        for piece in list(item.cards):
            table.move(piece, "item", seat=seat, die=die)
        table.set_durability(seat.items[die], item.durability)
    cards.force_discards(table, table.rules.trade_cost, giver)


def _may_save(table):
    together = len({seat.site for seat in table.present()}) == 1
    return table.rules.saving and together and table.actions - table.last_save >= table.rules.save_interval


def _save(table):
    """B4."""
    table.seen["save"] += 1
    table.require(_may_save(table), "the party may not save now")
    table.log.read("save")
    table.last_save = table.actions
    seat = _stage(table, table.present()[0])
    home = table.laid[seat.site]
    table.move_all(
        {piece: "stock" if piece is table.weather else "past" for piece in table.cards("board") if piece is not home}
    )
    table.laid = {seat.site: home}
    for one in table.seats:
        one.fire = None
    cards.return_past(table)
    board.spread_fog(table)
    taking.lay_events(table, seat.site, seat)
