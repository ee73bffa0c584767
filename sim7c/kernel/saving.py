"""Clears cards from the board, when the party saves the game or the table has too many terrains.

See rules B4, B5 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import (
    has_terrain,
    lay_events,
    leave_board,
    rebuild_regions,
    set_fire,
    set_fog,
    spread_fog,
)
from sim7c.kernel.cards import Removal, dispose, put_away
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState
from sim7c.kernel.stock import return_past


@kernel
def _remove_events_and_fires(game: GameState, site: int, removal: int) -> None:
    """Remove the permanent events and the fire figures from a map site."""
    while game.places[site].events:
        event = game.places[site].events
        leave_board(game, event)
        put_away(game, event, removal)
    for seat in range(game.seats):
        if game.players[seat].fire == site:
            set_fire(game, seat, 0)


@kernel
def _remove_site(game: GameState, site: int, removal: int) -> None:
    """Remove all the cards and fires at a map site from the board. The caller must then call `_compact_board`."""
    _remove_events_and_fires(game, site, removal)
    card = game.places[site].card
    if card:
        leave_board(game, card)
        put_away(game, card, removal)
    game.places[site].laid = False
    game.places[site].region = 0


@kernel
def _touches_terrain(game: GameState, site: int) -> bool:
    """Return whether one of a site's arrows leads to a terrain on the board."""
    for direction in range(limits.ARROWS):
        if has_terrain(game, game.tables.sites[site].arrows[direction]):
            return True
    return False


@kernel
def _compact_board(game: GameState) -> None:
    """Drop the removed sites from the list `game.board`, and recompute the regions and the fog."""
    kept = 0
    for index in range(game.board_count):
        site = game.board[index]
        for direction in range(limits.ARROWS):
            set_fog(game, game.tables.sites[site].arrows[direction], 0)
        if game.places[site].laid:
            game.board[kept] = site
            kept += 1
    game.board_count = kept
    rebuild_regions(game)
    for index in range(game.board_count):
        if has_terrain(game, game.board[index]):
            spread_fog(game, game.board[index])


@rare
def save(game: GameState, seat: int) -> None:
    """Apply the rules for saving the game (rule B4).

    Everything but the party's terrain leaves the board, the discarded Adventure and Exploration cards (the Past) return
    to their decks, and the events that come with the party's terrain are laid again.
    """
    log_event(game, LogEvent.SAVE, 0, 0, 0, 0)
    game.last_save = game.actions
    home = party_site(game)
    _remove_events_and_fires(game, home, Removal.DISCARDED)
    for index in range(game.board_count):
        if game.board[index] != home:
            _remove_site(game, game.board[index], Removal.DISCARDED)
    if game.weather:
        dispose(game, game.weather, Removal.RETURNED, seat)
    return_past(game)
    _compact_board(game)
    lay_events(game, home, seat)


@kernel
def is_table_full(game: GameState) -> bool:
    """Return whether there are more terrains on the board than the setting `rules.table_size` allows (rule B5)."""
    return 0 < game.tables.rules.table_size < game.terrains


@kernel
def _flood(game: GameState, start: int, without: int) -> None:
    """Mark in `game.reached` the sites connected to the site `start` by paths that avoid the site `without`."""
    for index in range(game.board_count):
        game.reached[game.board[index]] = game.board[index] == start
    growing = True
    while growing:
        growing = False
        for index in range(game.board_count):
            site = game.board[index]
            for direction in range(limits.ARROWS):
                other = game.tables.sites[site].arrows[direction]
                if site != without and other != without and game.places[other].laid:
                    growing |= game.reached[site] != game.reached[other]
                    game.reached[site] = game.reached[other] = game.reached[site] or game.reached[other]


@rare
def may_return(game: GameState, site: int) -> bool:
    """Return whether the terrain at `site` can be removed without disconnecting another terrain from the party.

    See rule B5 in docs/rules.md.
    """
    home = party_site(game)
    if site == home or not has_terrain(game, site):
        return False
    _flood(game, home, 0)
    before = _terrains_reached(game) - game.reached[site]
    _flood(game, home, site)
    return _terrains_reached(game) == before


@kernel
def _terrains_reached(game: GameState) -> int:
    """Return the number of terrains that the latest flood fill marked in `game.reached`."""
    count = 0
    for index in range(game.board_count):
        count += game.reached[game.board[index]] and has_terrain(game, game.board[index])
    return count


@rare
def return_terrain(game: GameState, site: int) -> None:
    """Return a terrain and its events to their decks, with any obstacle that no longer touches a terrain (rule B5)."""
    _remove_site(game, site, Removal.RETURNED)
    for direction in range(limits.ARROWS):
        other = game.tables.sites[site].arrows[direction]
        if game.places[other].laid and not has_terrain(game, other):
            cleared = game.places[other].card == 0
            if cleared or not _touches_terrain(game, other):
                _remove_site(game, other, Removal.RETURNED)
    _compact_board(game)
