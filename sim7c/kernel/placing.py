"""Sets up a game from a saved mid-game position, in place of the normal set-up (rules S3, S4).

The position comes as a list of placements, each of which puts a card somewhere or sets one value (see
tables/placements/). Cards placed like this do not run their `on_reveal` effects. Whatever the position leaves
unspecified is dealt at random in each game.
"""

from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.action import make_active
from sim7c.kernel.board import attach, clear_way, lay, put_on_board, set_fire
from sim7c.kernel.deck import enter_deck, shuffle_in, take_out
from sim7c.kernel.hands import add_to_hand, add_to_satchel
from sim7c.kernel.items import add_to_item, set_durability
from sim7c.kernel.log import LogEvent, log_event, set_zone
from sim7c.kernel.party import add_seat, withdraw_own_cards
from sim7c.kernel.rng import dealt_index
from sim7c.kernel.state import GameState, GameStep, Zone
from sim7c.kernel.stock import left_in, restock, send_to_past, show_from, unstock
from sim7c.kernel.work import queue
from sim7c.tables.codes import Kind, Pick, PlacementKind
from sim7c.tables.layout import PlacementRecord


@kernel
def _fits_placement(game: GameState, placement: PlacementRecord, card: int) -> bool:
    """Return whether a card qualifies for a set-up instruction (placement) that picks a random card from the deck."""
    printed_card = game.tables.cards[card]
    own = printed_card.owner == 0 or printed_card.owner == game.players[placement.seat].character
    if placement.verb == PlacementKind.HAND and not (
        own and (printed_card.kind == Kind.SKILL or placement.pick == Pick.FACE)
    ):
        return False
    if placement.pick == Pick.FACE:
        return printed_card.face == game.tables.cards[placement.card].face
    return placement.pick == Pick.ANY or (printed_card.kind == Kind.CURSE) == (placement.pick == Pick.CURSE)


@kernel
def _random_card(game: GameState, placement: PlacementRecord) -> int:
    """Return a random card of the deck that qualifies for a set-up instruction (placement), or 0 if none does."""
    fitting = 0
    for index in range(game.deck.count):
        fitting += _fits_placement(game, placement, game.deck.cards[index])
    left_to_skip = dealt_index(game, fitting)
    for index in range(game.deck.count):
        left_to_skip -= _fits_placement(game, placement, game.deck.cards[index])
        if left_to_skip < 0:
            return game.deck.cards[index]
    return 0


@kernel
def _take_from_start(game: GameState, card: int) -> None:
    """Remove a card from the deck where it starts the game, so that it can be placed elsewhere.

    A Skill or Curse card is first added to the Action Deck, which registers it for random draws (see rng.py).
    """
    printed_card = game.tables.cards[card]
    if game.zone[card] == Zone.STOCK and printed_card.stack:
        unstock(game, card)
    if printed_card.kind <= Kind.CURSE:
        if game.zone[card] != Zone.DECK:
            enter_deck(game, card)
        take_out(game, game.deck, card)


@kernel
def _lay_event(game: GameState, card: int, site: int, action: int) -> None:
    """Attach a permanent event to a site, or lay the Weather card if none is out.

    Any other card returns to its deck.
    """
    kind = game.tables.cards[card].kind
    if kind == Kind.PERMANENT:
        attach(game, site, card, action)
    elif kind == Kind.WEATHER and not game.weather:
        game.weather = card
        put_on_board(game, card, 0)
    elif card:
        restock(game, card)


@kernel
def _place_card(game: GameState, placement: PlacementRecord, card: int) -> None:
    """Move one card to the location that a set-up instruction (placement) gives."""
    verb = placement.verb
    _take_from_start(game, card)
    if verb == PlacementKind.LAY:
        lay(game, placement.subject, card, 0)
    elif verb == PlacementKind.ATTACH:
        _lay_event(game, card, placement.subject, placement.amount)
    elif verb == PlacementKind.MEET:
        set_zone(game, card, Zone.EVENT)
    elif verb == PlacementKind.HAND:
        add_to_hand(game, placement.seat, card)
    elif verb == PlacementKind.ITEM:
        add_to_item(game, placement.seat, placement.subject, card)
    elif verb == PlacementKind.SATCHEL:
        add_to_satchel(game, card)
    elif verb == PlacementKind.PAST:
        send_to_past(game, card)
    elif verb == PlacementKind.BANISH:
        set_zone(game, card, Zone.BANISHED)
    elif verb == PlacementKind.RESERVE:
        game.revealed[game.revealed_count] = card
        game.revealed_count += 1
        game.zone[card] = Zone.REVEALED
    elif verb == PlacementKind.PILE:
        shuffle_in(game, game.pile, card, Zone.PILE)
    else:
        shuffle_in(game, game.deck, card, Zone.DECK)


@kernel
def _send_away(game: GameState, seat: int) -> None:
    """Mark a player as away from the table, and take their own Skill cards out of the deck (rule E3)."""
    player = game.players[seat]
    game.present &= ~(1 << seat)
    game.at_table -= 1
    log_event(game, LogEvent.SEAT, seat, player.character, 0, int(player.traitor))
    withdraw_own_cards(game, player.character)


@kernel
def _apply_setting(game: GameState, placement: PlacementRecord) -> None:
    """Apply a set-up instruction (placement) that does not move a named card, such as seating a player."""
    verb, seat, subject, amount = placement.verb, placement.seat, placement.subject, placement.amount
    if verb == PlacementKind.SEAT:
        add_seat(game, subject)
    elif verb == PlacementKind.EMPTY_SEAT:
        game.seats += 1
        game.at_table += 1
    elif verb == PlacementKind.AWAY:
        _send_away(game, seat)
    elif verb == PlacementKind.RETIRE:
        game.characters_used |= 1 << subject
    elif verb == PlacementKind.FATE:
        game.players[seat].traitor = amount != 0
    elif verb == PlacementKind.CLEAR:
        clear_way(game, subject, 0)
    elif verb == PlacementKind.OPENING:
        game.opening = subject
    elif verb == PlacementKind.FIRE:
        set_fire(game, seat, subject)
    elif verb == PlacementKind.SECTION:
        game.section = amount
        log_event(game, LogEvent.SECTION, amount, 0, 0, 0)
    elif verb == PlacementKind.PRINTED_EVENT:
        stacks = game.tables.numbers[amount]
        _lay_event(game, show_from(game, stacks.green if left_in(game, stacks.green) else stacks.gold), subject, 0)
    elif verb == PlacementKind.DURABILITY:
        set_durability(game, seat, subject, amount)
    elif verb == PlacementKind.WINS:
        game.wins[subject] = amount
    elif verb == PlacementKind.COUNTER:
        game.counters[subject] = amount
        log_event(game, LogEvent.COUNTER, subject, amount, 0, 0)
    elif verb == PlacementKind.LIFTED:
        game.lifted = amount
    elif verb == PlacementKind.REVIVALS:
        game.revivals = amount
    elif verb == PlacementKind.CLOCK:
        game.next_scheduled = subject
        game.last_save = amount


@rare
def set_position(game: GameState) -> None:
    """Set up the game from the scenario's saved position, by applying every entry of `tables.placements`.

    The common cards must already be in the deck. The hand and item limits are checked in the game's next step.
    """
    tables = game.tables
    for index in range(tables.placement_count):
        placement = tables.placements[index]
        if placement.verb >= PlacementKind.SEAT:
            _apply_setting(game, placement)
        else:
            for _ in range(1 if placement.pick == Pick.NAMED else placement.amount):
                card = placement.card if placement.pick == Pick.NAMED else _random_card(game, placement)
                if card:
                    _place_card(game, placement, card)
        # Drop the effects that placing the card queued, because in a saved position they have already happened.
        game.work_count = game.pending_count = 0
    for index in range(game.revealed_count):
        shuffle_in(game, game.deck, game.revealed[index], Zone.DECK)
    game.revealed_count = 0
    for index in range(tables.placement_count):
        if tables.placements[index].verb == PlacementKind.QUEUE:
            queue(game, tables.placements[index].card, tables.placements[index].amount)
    make_active(game, lowest_bit(game.present))
    game.over_limit = game.present
    game.step = GameStep.CLOSE
