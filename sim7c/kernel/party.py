"""E1-E4: characters who come into play, leave it, and are eliminated."""

from sim7c.kernel.board import set_fire, stand
from sim7c.kernel.cards import Fate, discard_item, send
from sim7c.kernel.deck import enter_deck, take_out
from sim7c.kernel.hands import hold, leave_hand
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.log import Event, finish, note, put
from sim7c.kernel.machine import count_bits, lowest_bit
from sim7c.kernel.rng import stock_index
from sim7c.kernel.state import Game, Outcome, Zone
from sim7c.tables.layout import Call, Kind


@kernel
def _note_seat(game: Game, seat: int) -> None:
    hero = game.heroes[seat]
    note(game, Event.SEAT, seat, hero.character, game.present >> seat & 1, int(hero.traitor))


@kernel
def party_site(game: Game) -> int:
    return game.heroes[lowest_bit(game.present)].site


@kernel
def deal_character(game: Game) -> int:
    """A random character who has not played and has no seat waiting; 0 if there is none."""
    free = (2 << game.tables.character_count) - 2 & ~game.characters_used
    if not free:
        return 0
    for _ in range(stock_index(game, 0, count_bits(free))):
        free &= free - 1
    return lowest_bit(free)


@kernel
def _come_into_play(game: Game, seat: int, site: int) -> None:
    game.present |= 1 << seat
    game.crowded = game.present
    _note_seat(game, seat)
    stand(game, 1 << seat, site)
    character = game.tables.characters[game.heroes[seat].character]
    for card in range(character.first_skill, character.end_skill):
        if game.zone[card] == Zone.STOCK or game.zone[card] == Zone.AWAY:
            enter_deck(game, card)


@kernel
def seat_character(game: Game, seat: int, character: int, site: int) -> None:
    """S4, E4: a character stands on a terrain, and their own cards are shuffled into the deck."""
    game.heroes[seat].character = character
    game.characters_used |= 1 << character
    _come_into_play(game, seat, site)
    hold(game, seat, game.tables.characters[character].card)


@kernel
def add_seat(game: Game, site: int) -> None:
    seat = game.seats
    character = game.tables.seated[seat] or deal_character(game)
    if character:
        game.seats += 1
        game.at_table += 1
        seat_character(game, seat, character, site)


@kernel
def _withdraw_cards(game: Game, character: int) -> None:
    own = game.tables.characters[character]
    for card in range(own.first_skill, own.end_skill):
        zone = game.zone[card]
        if zone == Zone.DECK or zone == Zone.PILE:
            take_out(game, game.deck if zone == Zone.DECK else game.pile, card)
            put(game, card, Zone.AWAY)


@rare
def eliminate(game: Game, seat: int) -> None:
    """E2."""
    hero = game.heroes[seat]
    if not game.present >> seat & 1:
        return
    character = hero.character
    hero.character = 0
    game.present &= ~(1 << seat)
    game.vacant |= 1 << seat
    _note_seat(game, seat)
    while hero.dice:
        discard_item(game, seat, lowest_bit(hero.dice))
    while hero.count:
        card = hero.hand[hero.count - 1]
        kind = game.tables.cards[card].kind
        leave_hand(game, card)
        if kind == Kind.CHARACTER:
            put(game, card, Zone.AWAY)
        else:
            send(game, card, Fate.RETURNED if kind == Kind.STATE or kind == Kind.COMPANION else Fate.DISCARDED)
    _withdraw_cards(game, character)
    set_fire(game, seat, 0)
    if not game.present:
        finish(game, Outcome.LOST_PARTY)


@rare
def fill_vacancies(game: Game) -> None:
    """E2: a player goes on with a new character, if the rules allow it and one is left."""
    while game.vacant:
        seat = lowest_bit(game.vacant)
        game.vacant &= game.vacant - 1
        character = deal_character(game) if game.tables.rules.new_characters else 0
        if character:
            seat_character(game, seat, character, party_site(game))


@rare
def keep_appointment(game: Game) -> None:
    """E3, E4. The last character in play does not leave."""
    appointment = game.tables.appointments[game.next_appointment]
    game.next_appointment += 1
    seat = appointment.seat
    here = game.present >> seat & 1 != 0
    if appointment.call == Call.JOIN:
        add_seat(game, party_site(game))
    elif appointment.call == Call.LEAVE and here and game.present != 1 << seat:
        game.present &= ~(1 << seat)
        game.at_table -= 1
        game.crowded = game.present
        _note_seat(game, seat)
        _withdraw_cards(game, game.heroes[seat].character)
    elif appointment.call == Call.RETURN and not here and game.heroes[seat].character:
        game.at_table += 1
        _come_into_play(game, seat, party_site(game))
