"""The board: terrains, obstacles, fog, permanent events, fires and the characters' figures.

A site is a position on the map that can hold one terrain or obstacle card, and its arrows point to the adjacent sites.
Fog is a face-down Exploration card on a site that is not yet explored. A region is a set of connected sites with no
obstacle between them, so that one move can reach any terrain in it.

See rules B1, B2 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, activate_effects, deactivate_effects, supplied_at
from sim7c.kernel.log import LogEvent, log_event, set_zone_and_holder
from sim7c.kernel.state import GameState, Zone
from sim7c.kernel.work import push, queue
from sim7c.tables.codes import CanalSection, Kind, Verb
from sim7c.tables.layout import FIRE


@kernel
def has_terrain(game: GameState, site: int) -> bool:
    """Return whether a terrain card lies at a map site."""
    return game.tables.cards[game.places[site].card].kind == Kind.TERRAIN


@kernel
def has_obstacle(game: GameState, site: int) -> bool:
    """Return whether an obstacle card lies at a map site."""
    return game.tables.cards[game.places[site].card].kind == Kind.OBSTACLE


@kernel
def resources_at(game: GameState, site: int) -> int:
    """Return a bit mask of the resources available at a map site (rule I1).

    They come from the terrain, its permanent events and lasting effects. A fire figure provides the fire resource.
    """
    resources = game.places[site].resources | FIRE * (game.places[site].fires > 0)
    return resources | supplied_at(game, site) if unlikely(game.supplied != 0) else resources


@kernel
def seats_at(game: GameState, site: int) -> int:
    """Return a bit mask of the seats whose characters are in play and stand at a map site."""
    return game.places[site].seats & game.present


@kernel
def points_at(game: GameState, site: int, other: int) -> bool:
    """Return whether one of the direction arrows of `site` points to the site `other`."""
    arrows = game.tables.sites[site].arrows
    return (arrows[0] == other) | (arrows[1] == other) | (arrows[2] == other) | (arrows[3] == other)


@kernel
def far_side(game: GameState, obstacle: int, site: int) -> int:
    """Return the site across an obstacle from `site`, or 0 if there is none. `obstacle` is the obstacle's own site."""
    for direction in range(limits.ARROWS):
        other = game.tables.sites[obstacle].arrows[direction]
        if other and other != site:
            return other
    return 0


@kernel
def site_of(game: GameState, number: int) -> int:
    """Return the map site of the terrain with a given card number, or 0 if that terrain is not on the board.

    If the terrain has been replaced by another, the site of the replacement is returned.
    """
    numbered = game.tables.numbers[number]
    for card in range(numbered.first_card, numbered.end_card):
        if game.zone[card] == Zone.BOARD and game.tables.cards[card].kind == Kind.TERRAIN:
            return game.holder[card]
    return numbered.site if has_terrain(game, numbered.site) else 0


@kernel
def join_regions(game: GameState, site: int) -> None:
    """Mark a map site as passable, and merge the regions (groups of connected sites) that it touches into one."""
    region = site
    for direction in range(limits.ARROWS):
        adjacent_region = game.places[game.tables.sites[site].joins[direction]].region
        if adjacent_region and region == site:
            region = adjacent_region
        elif adjacent_region and adjacent_region != region:
            for index in range(game.board_count):
                if game.places[game.board[index]].region == adjacent_region:
                    game.places[game.board[index]].region = region
    game.places[site].region = region


@rare
def rebuild_regions(game: GameState) -> None:
    """Recompute which sites are connected to each other, after a site was blocked or removed."""
    for index in range(game.board_count):
        game.places[game.board[index]].region = 0
    for index in range(game.board_count):
        if not has_obstacle(game, game.board[index]):
            join_regions(game, game.board[index])


@inlined
def set_fog(game: GameState, site: int, area: int) -> None:
    """Put an area's fog (a face-down Exploration card) on a map site. An `area` of 0 removes the fog."""
    if game.places[site].fog != area:
        game.places[site].fog = area
        log_event(game, LogEvent.FOG, site, area, 0, 0)


@kernel
def spread_fog(game: GameState, site: int) -> None:
    """Put fog (a face-down Exploration card) on each empty site that the terrain at `site` points to (rules S3, B1)."""
    area = game.tables.cards[game.places[site].card].area
    for direction in range(limits.ARROWS):
        other = game.tables.sites[site].arrows[direction]
        if other and other != game.opening and not game.places[other].laid and not game.places[other].fog:
            set_fog(game, other, area)


@kernel
def _total_resources(game: GameState, site: int) -> None:
    """Recompute the resources at a map site from its terrain card and its permanent events."""
    place = game.places[site]
    place.resources = game.tables.cards[place.card].resources
    event = place.events
    while event:
        place.resources |= game.tables.cards[event].resources
        event = game.next_event[event]


@inlined
def put_on_board(game: GameState, card: int, site: int) -> None:
    """Record a card as lying at a map site, and add its resources and lasting effects.

    The Weather card covers the whole board, and is put at site 0.
    """
    set_zone_and_holder(game, card, Zone.BOARD, site, 0)
    game.places[site].resources |= game.tables.cards[card].resources
    if game.tables.cards[card].active_when_held:
        activate_effects(game, card, EVERY_SEAT, site, NO_DIE)


@kernel
def occupy(game: GameState, site: int) -> None:
    """Remove the fog from a map site, and add the site to `game.board`, the list of uncovered sites."""
    set_fog(game, site, 0)
    if not game.places[site].laid:
        game.places[site].laid = True
        game.board[game.board_count] = site
        game.board_count += 1


@kernel
def lay_events(game: GameState, site: int, seat: int) -> None:
    """Queue the tasks that draw and attach the event cards that come with the terrain at a map site."""
    first = game.places[site].card * limits.EVENTS_ON_TERRAIN
    for index in range(limits.EVENTS_ON_TERRAIN if game.tables.cards[game.places[site].card].lays else 0):
        number = game.tables.events[first + limits.EVENTS_ON_TERRAIN - 1 - index]
        if number:
            push(game, Verb.ATTACH, number, site, 0, seat)


@kernel
def lay(game: GameState, site: int, card: int, seat: int) -> None:
    """Put a terrain or obstacle card on an empty map site. A terrain also brings its surrounding fog and its events."""
    occupy(game, site)
    game.places[site].card = card
    put_on_board(game, card, site)
    if has_terrain(game, site):
        game.places[site].forbids = game.tables.areas[game.tables.cards[card].area].forbids
        game.terrains += 1
        if not game.places[site].region:
            join_regions(game, site)
        spread_fog(game, site)
        lay_events(game, site, seat)
    elif game.places[site].region:
        rebuild_regions(game)


@kernel
def attach(game: GameState, site: int, card: int, action: int) -> None:
    """Attach a permanent event card to the terrain at a map site (rule C6).

    `action` is the action that brought the event. It cannot be taken again until the event is gone (rule T4).
    """
    game.next_event[card] = game.places[site].events
    game.places[site].events = card
    game.placed_by[card] = action
    game.blocked[action] += 1
    put_on_board(game, card, site)
    if game.tables.cards[card].mandatory and seats_at(game, site):
        queue(game, card, seats_at(game, site))


@kernel
def leave_board(game: GameState, card: int) -> None:
    """Take a card off the board. If it was a terrain or obstacle, the caller must refill or clear its site."""
    kind = game.tables.cards[card].kind
    site = game.holder[card]
    if game.tables.cards[card].active_when_held:
        deactivate_effects(game, card)
    if kind == Kind.WEATHER:
        game.weather = 0
        return
    if kind == Kind.PERMANENT:
        game.blocked[game.placed_by[card]] -= 1
        previous_event = game.places[site].events
        if previous_event == card:
            game.places[site].events = game.next_event[card]
        else:
            while game.next_event[previous_event] != card:
                previous_event = game.next_event[previous_event]
            game.next_event[previous_event] = game.next_event[card]
    else:
        game.terrains -= kind == Kind.TERRAIN
        game.places[site].card = 0
    if game.tables.cards[card].resources:
        _total_resources(game, site)


@inlined
def visit(game: GameState, site: int) -> None:
    """Mark a map site as visited, and count it in the statistics if this is its first visit in the game."""
    game.tally.visits[site] += not game.places[site].visited
    game.places[site].visited = True


@rare
def clear_way(game: GameState, site: int, seat: int) -> None:
    """Make the site of a removed obstacle passable, and queue the effects that lay the terrains on both sides of it."""
    occupy(game, site)
    join_regions(game, site)
    visit(game, site)
    log_event(game, LogEvent.CLEARED, site, 0, 0, 0)
    for direction in range(limits.ARROWS):
        if game.tables.sites[site].arrows[direction]:
            push(game, Verb.OPEN, 0, game.tables.sites[site].arrows[direction], 0, seat)


@kernel
def set_fire(game: GameState, seat: int, site: int) -> None:
    """Move a character's fire figure to a map site. A `site` of 0 takes the figure off the board (rule I1)."""
    player = game.players[seat]
    if player.fire == site:
        return
    if player.fire:
        game.places[player.fire].fires -= 1
    if site:
        game.places[site].fires += 1
    player.fire = site
    log_event(game, LogEvent.FIRE, seat, site, 0, 0)


@kernel
def place_characters(game: GameState, seats: int, site: int) -> None:
    """Move the characters in the bit mask `seats` to a map site, without triggering anything there."""
    for seat in range(game.seats):
        if seats >> seat & 1:
            game.places[game.players[seat].site].seats &= ~(1 << seat)
            game.players[seat].site = site
            log_event(game, LogEvent.MOVE, seat, site, 0, 0)
    game.places[site].seats |= seats
    visit(game, site)


@kernel
def arrive(game: GameState, seats: int, site: int) -> None:
    """Move characters onto a terrain, and queue the mandatory actions of the terrain and its events (rule T3)."""
    if not seats or not has_terrain(game, site):
        return
    place_characters(game, seats, site)
    if game.tables.sites[site].downstream:
        game.section = CanalSection.UPSTREAM
        log_event(game, LogEvent.SECTION, game.section, 0, 0, 0)
    if game.tables.cards[game.places[site].card].mandatory:
        queue(game, game.places[site].card, seats)
    event = game.places[site].events
    while event:
        if game.tables.cards[event].mandatory:
            queue(game, event, seats)
        event = game.next_event[event]
