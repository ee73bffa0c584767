"""Brings characters into play and takes them out, when players join, step away, return or are eliminated.

See rules E1-E4 in docs/rules.md.
"""

from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import place_characters, set_fire
from sim7c.kernel.cards import Removal, discard_item, put_away
from sim7c.kernel.deck import enter_deck, take_out
from sim7c.kernel.hands import add_to_hand, leave_hand
from sim7c.kernel.log import LogEvent, finish, log_event, set_zone
from sim7c.kernel.rng import next_lottery, ticket
from sim7c.kernel.state import GameState, Outcome, Zone
from sim7c.tables.codes import Kind, ScheduleEvent


@kernel
def _log_seat(game: GameState, seat: int) -> None:
    player = game.players[seat]
    log_event(game, LogEvent.SEAT, seat, player.character, game.present >> seat & 1, int(player.traitor))


@kernel
def party_site(game: GameState) -> int:
    """Return the map site of the character in play with the lowest seat number."""
    return game.players[lowest_bit(game.present)].site


@kernel
def deal_character(game: GameState) -> int:
    """Return a random character that has not been used or reserved in this game, or 0 if there is none."""
    lottery = next_lottery(game, 0)
    winner, highest = 0, -1
    for character in range(1, game.tables.character_count + 1):
        score = ticket(game, lottery, game.tables.characters[character].card)
        if score > highest and not game.characters_used >> character & 1:
            winner, highest = character, score
    return winner


@kernel
def _come_into_play(game: GameState, seat: int, site: int) -> None:
    """Put a seat's character on the terrain at `site`, and shuffle their own Skill cards into the deck."""
    game.present |= 1 << seat
    game.over_limit = game.present
    _log_seat(game, seat)
    place_characters(game, 1 << seat, site)
    character = game.tables.characters[game.players[seat].character]
    for card in range(character.first_skill, character.end_skill):
        if game.zone[card] == Zone.STOCK or game.zone[card] == Zone.AWAY:
            enter_deck(game, card)


@kernel
def seat_character(game: GameState, seat: int, character: int, site: int) -> None:
    """Assign a character to a seat, bring them into play at `site`, and give them their Character card.

    See rules S4, E4 in docs/rules.md.
    """
    game.players[seat].character = character
    game.characters_used |= 1 << character
    _come_into_play(game, seat, site)
    add_to_hand(game, seat, game.tables.characters[character].card)


@kernel
def add_seat(game: GameState, site: int) -> None:
    """Add one more player to the game at a map site, if a character is left for them to play."""
    seat = game.seats
    character = game.tables.seated[seat] or deal_character(game)
    if character:
        game.seats += 1
        game.at_table += 1
        seat_character(game, seat, character, site)


@kernel
def withdraw_own_cards(game: GameState, character: int) -> None:
    """Take a character's own Skill cards out of the Action Deck and the discard pile (rules E2, E3)."""
    own = game.tables.characters[character]
    for card in range(own.first_skill, own.end_skill):
        zone = game.zone[card]
        if zone == Zone.DECK or zone == Zone.PILE:
            take_out(game, game.deck if zone == Zone.DECK else game.pile, card)
            set_zone(game, card, Zone.AWAY)


@rare
def eliminate(game: GameState, seat: int) -> None:
    """Eliminate the character in `seat`. Their cards leave play, and the game is lost if nobody is left (rule E2)."""
    player = game.players[seat]
    if not game.present >> seat & 1:
        return
    character = player.character
    player.character = 0
    game.present &= ~(1 << seat)
    game.vacant |= 1 << seat
    _log_seat(game, seat)
    while player.dice:
        discard_item(game, seat, lowest_bit(player.dice))
    while player.count:
        card = player.hand[player.count - 1]
        kind = game.tables.cards[card].kind
        leave_hand(game, card)
        if kind == Kind.CHARACTER:
            set_zone(game, card, Zone.AWAY)
        else:
            put_away(
                game, card, Removal.RETURNED if kind == Kind.STATE or kind == Kind.COMPANION else Removal.DISCARDED
            )
    withdraw_own_cards(game, character)
    set_fire(game, seat, 0)
    if not game.present:
        finish(game, Outcome.LOST_PARTY)


@rare
def fill_vacancies(game: GameState) -> None:
    """Give each eliminated player a new character, if the rules allow it and one is left (rule E2)."""
    while game.vacant:
        seat = lowest_bit(game.vacant)
        game.vacant &= game.vacant - 1
        character = deal_character(game) if game.tables.rules.new_characters else 0
        if character:
            seat_character(game, seat, character, party_site(game))


@rare
def apply_schedule_entry(game: GameState) -> None:
    """Apply the next entry of the scenario's schedule, in which a player joins, leaves or returns (rules E3, E4).

    The last character in play never leaves.
    """
    entry = game.tables.schedule[game.next_scheduled]
    game.next_scheduled += 1
    seat = entry.seat
    here = game.present >> seat & 1 != 0
    if entry.event == ScheduleEvent.JOIN:
        add_seat(game, party_site(game))
    elif entry.event == ScheduleEvent.LEAVE and here and game.present != 1 << seat:
        game.present &= ~(1 << seat)
        game.at_table -= 1
        game.over_limit = game.present
        _log_seat(game, seat)
        withdraw_own_cards(game, game.players[seat].character)
    elif entry.event == ScheduleEvent.RETURN and not here and game.players[seat].character:
        game.at_table += 1
        _come_into_play(game, seat, party_site(game))
