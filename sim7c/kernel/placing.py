"""Setting up a position in place of S3 and S4. No card has its `on_reveal`, and what is left open is dealt anew."""

from sim7c.kernel.action import take_stage
from sim7c.kernel.board import attach, clear_way, lay, put_on_board, set_fire
from sim7c.kernel.deck import enter_deck, shuffle_in, take_out
from sim7c.kernel.hands import hold, stow
from sim7c.kernel.items import add_to_item, set_durability
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.log import Event, note, put
from sim7c.kernel.machine import lowest_bit
from sim7c.kernel.party import add_seat
from sim7c.kernel.rng import stock_index
from sim7c.kernel.state import Game, Step, Zone
from sim7c.kernel.stock import left_in, restock, send_to_past, show_from, unstock
from sim7c.kernel.work import queue
from sim7c.tables.layout import Kind, Pick, Placement, Put


@kernel
def _fits(game: Game, placement: Placement, card: int) -> bool:
    printed = game.tables.cards[card]
    own = printed.owner == 0 or printed.owner == game.heroes[placement.seat].character
    if placement.verb == Put.HAND and not (own and (printed.kind == Kind.SKILL or placement.pick == Pick.FACE)):
        return False
    if placement.pick == Pick.FACE:
        return printed.face == game.tables.cards[placement.card].face
    return placement.pick == Pick.ANY or (printed.kind == Kind.CURSE) == (placement.pick == Pick.CURSE)


@kernel
def _random_card(game: Game, placement: Placement) -> int:
    """One of the cards in the deck that fit, or 0."""
    fitting = 0
    for index in range(game.deck.count):
        fitting += _fits(game, placement, game.deck.cards[index])
    skipped = stock_index(game, 0, fitting)
    for index in range(game.deck.count):
        skipped -= _fits(game, placement, game.deck.cards[index])
        if skipped < 0:
            return game.deck.cards[index]
    return 0


@kernel
def _lift(game: Game, card: int) -> None:
    """Take a card from where it starts. Any Action card passes through the deck, which enrols it."""
    printed = game.tables.cards[card]
    if game.zone[card] == Zone.STOCK and printed.stack:
        unstock(game, card)
    if printed.kind <= Kind.CURSE:
        if game.zone[card] != Zone.DECK:
            enter_deck(game, card)
        take_out(game, game.deck, card)


@kernel
def _lay_event(game: Game, card: int, site: int, action: int) -> None:
    kind = game.tables.cards[card].kind
    if kind == Kind.PERMANENT:
        attach(game, site, card, action)
    elif kind == Kind.WEATHER and not game.weather:
        game.weather = card
        put_on_board(game, card, 0)
    elif card:
        restock(game, card)


@kernel
def _place_card(game: Game, placement: Placement, card: int) -> None:
    verb = placement.verb
    _lift(game, card)
    if verb == Put.LAY:
        lay(game, placement.subject, card, 0)
    elif verb == Put.ATTACH:
        _lay_event(game, card, placement.subject, placement.amount)
    elif verb == Put.MEET:
        put(game, card, Zone.EVENT)
    elif verb == Put.HAND:
        hold(game, placement.seat, card)
    elif verb == Put.ITEM:
        add_to_item(game, placement.seat, placement.subject, card)
    elif verb == Put.SATCHEL:
        stow(game, card)
    elif verb == Put.PAST:
        send_to_past(game, card)
    elif verb == Put.BANISH:
        put(game, card, Zone.BANISHED)
    elif verb == Put.RESERVE:
        game.revealed[game.revealed_count] = card
        game.revealed_count += 1
        game.zone[card] = Zone.REVEALED
    elif verb == Put.PILE:
        shuffle_in(game, game.pile, card, Zone.PILE)
    else:
        shuffle_in(game, game.deck, card, Zone.DECK)


@kernel
def _send_away(game: Game, seat: int) -> None:
    """E3."""
    hero = game.heroes[seat]
    game.present &= ~(1 << seat)
    game.at_table -= 1
    note(game, Event.SEAT, seat, hero.character, 0, int(hero.traitor))
    own = game.tables.characters[hero.character]
    for card in range(own.first_skill, own.end_skill):
        if game.zone[card] == Zone.DECK:
            take_out(game, game.deck, card)
            put(game, card, Zone.AWAY)


@kernel
def _arrange(game: Game, placement: Placement) -> None:
    verb, seat, subject, amount = placement.verb, placement.seat, placement.subject, placement.amount
    if verb == Put.SEAT:
        add_seat(game, subject)
    elif verb == Put.EMPTY_SEAT:
        game.seats += 1
        game.at_table += 1
    elif verb == Put.AWAY:
        _send_away(game, seat)
    elif verb == Put.RETIRE:
        game.characters_used |= 1 << subject
    elif verb == Put.FATE:
        game.heroes[seat].traitor = amount != 0
    elif verb == Put.CLEAR:
        clear_way(game, subject, 0)
    elif verb == Put.OPENING:
        game.opening = subject
    elif verb == Put.FIRE:
        set_fire(game, seat, subject)
    elif verb == Put.SECTION:
        game.section = amount
        note(game, Event.SECTION, amount, 0, 0, 0)
    elif verb == Put.PRINTED_EVENT:
        stacks = game.tables.numbers[amount]
        _lay_event(game, show_from(game, stacks.green if left_in(game, stacks.green) else stacks.gold), subject, 0)
    elif verb == Put.DURABILITY:
        set_durability(game, seat, subject, amount)
    elif verb == Put.WINS:
        game.wins[subject] = amount
    elif verb == Put.COUNTER:
        game.counters[subject] = amount
        note(game, Event.COUNTER, subject, amount, 0, 0)
    elif verb == Put.LIFTED:
        game.lifted = amount
    elif verb == Put.REVIVALS:
        game.revivals = amount
    elif verb == Put.CLOCK:
        game.next_appointment = subject
        game.last_save = amount


@rare
def set_position(game: Game) -> None:
    """The common cards are in the deck. Afterwards the limits are checked, as at the end of an action."""
    tables = game.tables
    for index in range(tables.placement_count):
        placement = tables.placements[index]
        if placement.verb >= Put.SEAT:
            _arrange(game, placement)
        else:
            for _ in range(1 if placement.pick == Pick.NAMED else placement.amount):
                card = placement.card if placement.pick == Pick.NAMED else _random_card(game, placement)
                if card:
                    _place_card(game, placement, card)
        game.depth = game.pending_count = 0  # what laying a card sets off has happened already
    for index in range(game.revealed_count):
        shuffle_in(game, game.deck, game.revealed[index], Zone.DECK)
    game.revealed_count = 0
    for index in range(tables.placement_count):
        if tables.placements[index].verb == Put.QUEUE:
            queue(game, tables.placements[index].card, tables.placements[index].amount)
    take_stage(game, lowest_bit(game.present))
    game.crowded = game.present
    game.step = Step.CLOSE
