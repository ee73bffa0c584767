"""B1, B2: terrains, fog, permanent events, and which terrains an unbroken chain joins."""

from sim7c import limits
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, activate_effects, deactivate_effects, supplied_at
from sim7c.kernel.log import LogEvent, log_event, set_zone_and_holder
from sim7c.kernel.state import GameState, Zone
from sim7c.kernel.work import push, queue
from sim7c.tables.codes import Kind, Section, Verb
from sim7c.tables.layout import FIRE


@kernel
def has_terrain(game: GameState, site: int) -> bool:
    """Whether a terrain lies at this site."""
    return game.tables.cards[game.places[site].card].kind == Kind.TERRAIN


@kernel
def has_obstacle(game: GameState, site: int) -> bool:
    """Whether an obstacle lies at this site."""
    return game.tables.cards[game.places[site].card].kind == Kind.OBSTACLE


@kernel
def resources_at(game: GameState, site: int) -> int:
    """I1: return the resources of a terrain, its events and lasting effects, with fire for a fire figure."""
    resources = game.places[site].resources | FIRE * (game.places[site].fires > 0)
    return resources | supplied_at(game, site) if unlikely(game.supplied != 0) else resources


@kernel
def seats_at(game: GameState, site: int) -> int:
    """Return the seats of the characters in play who stand on this terrain."""
    return game.places[site].seats & game.present


@kernel
def points_at(game: GameState, site: int, other: int) -> bool:
    """Whether one of a site's arrows leads to the other site."""
    arrows = game.tables.sites[site].arrows
    return (arrows[0] == other) | (arrows[1] == other) | (arrows[2] == other) | (arrows[3] == other)


@kernel
def far_side(game: GameState, obstacle: int, site: int) -> int:
    """Return the site on the other side of an obstacle from this one, or 0."""
    for direction in range(limits.ARROWS):
        other = game.tables.sites[obstacle].arrows[direction]
        if other and other != site:
            return other
    return 0


@kernel
def site_of(game: GameState, number: int) -> int:
    """Return the site where the terrain of this number lies, or what replaced it; 0 if it is not on the board."""
    numbered = game.tables.numbers[number]
    for card in range(numbered.first_card, numbered.end_card):
        if game.zone[card] == Zone.BOARD and game.tables.cards[card].kind == Kind.TERRAIN:
            return game.holder[card]
    return numbered.site if has_terrain(game, numbered.site) else 0


@kernel
def join_regions(game: GameState, site: int) -> None:
    """Make a site passable, and merge it into one region with the passable sites beside it."""
    region = site
    for direction in range(limits.ARROWS):
        other = game.places[game.tables.sites[site].joins[direction]].region
        if other and region == site:
            region = other
        elif other and other != region:
            for index in range(game.board_count):
                if game.places[game.board[index]].region == other:
                    game.places[game.board[index]].region = region
    game.places[site].region = region


@rare
def rebuild_regions(game: GameState) -> None:
    """Work out every region again, after a site was closed."""
    for index in range(game.board_count):
        game.places[game.board[index]].region = 0
    for index in range(game.board_count):
        if not has_obstacle(game, game.board[index]):
            join_regions(game, game.board[index])


@inlined
def set_fog(game: GameState, site: int, area: int) -> None:
    """Lay fog of an area on a site. Area 0 lifts the fog."""
    if game.places[site].fog != area:
        game.places[site].fog = area
        log_event(game, LogEvent.FOG, site, area, 0, 0)


@kernel
def spread_fog(game: GameState, site: int) -> None:
    """S3, B1: lay fog of a terrain's area at its free arrows."""
    area = game.tables.cards[game.places[site].card].area
    for direction in range(limits.ARROWS):
        other = game.tables.sites[site].arrows[direction]
        if other and other != game.opening and not game.places[other].laid and not game.places[other].fog:
            set_fog(game, other, area)


@kernel
def _total_resources(game: GameState, site: int) -> None:
    """Add up a site's resources again from its terrain and events."""
    place = game.places[site]
    place.resources = game.tables.cards[place.card].resources
    event = place.events
    while event:
        place.resources |= game.tables.cards[event].resources
        event = game.next_event[event]


@inlined
def put_on_board(game: GameState, card: int, site: int) -> None:
    """Put a card at a site, with its resources and lasting effects. The Weather goes to site 0, the whole board."""
    set_zone_and_holder(game, card, Zone.BOARD, site, 0)
    game.places[site].resources |= game.tables.cards[card].resources
    if game.tables.cards[card].active_when_held:
        activate_effects(game, card, EVERY_SEAT, site, NO_DIE)


@kernel
def occupy(game: GameState, site: int) -> None:
    """Lift the fog from a site, and add it to the list of sites that are laid."""
    set_fog(game, site, 0)
    if not game.places[site].laid:
        game.places[site].laid = True
        game.board[game.board_count] = site
        game.board_count += 1


@kernel
def lay_events(game: GameState, site: int, seat: int) -> None:
    """Queue the taking of the events that are printed on the terrain at this site."""
    first = game.places[site].card * limits.EVENTS_ON_TERRAIN
    for index in range(limits.EVENTS_ON_TERRAIN if game.tables.cards[game.places[site].card].lays else 0):
        number = game.tables.events[first + limits.EVENTS_ON_TERRAIN - 1 - index]
        if number:
            push(game, Verb.ATTACH, number, site, 0, seat)


@kernel
def lay(game: GameState, site: int, card: int, seat: int) -> None:
    """Put a terrain or obstacle on a site that holds none."""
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
    """C6: attach a permanent event. T4 bars `action` until it is gone."""
    game.next_event[card] = game.places[site].events
    game.places[site].events = card
    game.placed_by[card] = action
    game.blocked[action] += 1
    put_on_board(game, card, site)
    if game.tables.cards[card].mandatory and seats_at(game, site):
        queue(game, card, seats_at(game, site))


@kernel
def leave_board(game: GameState, card: int) -> None:
    """Take a card off the board. If that leaves its site bare, the caller must fill or clear it."""
    kind = game.tables.cards[card].kind
    site = game.holder[card]
    if game.tables.cards[card].active_when_held:
        deactivate_effects(game, card)
    if kind == Kind.WEATHER:
        game.weather = 0
        return
    if kind == Kind.PERMANENT:
        game.blocked[game.placed_by[card]] -= 1
        before = game.places[site].events
        if before == card:
            game.places[site].events = game.next_event[card]
        else:
            while game.next_event[before] != card:
                before = game.next_event[before]
            game.next_event[before] = game.next_event[card]
    else:
        game.terrains -= kind == Kind.TERRAIN
        game.places[site].card = 0
    if game.tables.cards[card].resources:
        _total_resources(game, site)


@inlined
def visit(game: GameState, site: int) -> None:
    """Count a game once among those in which a terrain was stood on, or an obstacle was passed."""
    game.tally.visits[site] += not game.places[site].visited
    game.places[site].visited = True


@rare
def clear_way(game: GameState, site: int, seat: int) -> None:
    """Open the site of an obstacle that is gone, and lay the terrains on both sides of it."""
    occupy(game, site)
    join_regions(game, site)
    visit(game, site)
    log_event(game, LogEvent.CLEARED, site, 0, 0, 0)
    for direction in range(limits.ARROWS):
        if game.tables.sites[site].arrows[direction]:
            push(game, Verb.OPEN, 0, game.tables.sites[site].arrows[direction], 0, seat)


@kernel
def set_fire(game: GameState, seat: int, site: int) -> None:
    """I1: move a character's one fire figure; site 0 takes it off the board."""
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
    """Put the figures of these seats on a site, with no further effect."""
    for seat in range(game.seats):
        if seats >> seat & 1:
            game.places[game.players[seat].site].seats &= ~(1 << seat)
            game.players[seat].site = site
            log_event(game, LogEvent.MOVE, seat, site, 0, 0)
    game.places[site].seats |= seats
    visit(game, site)


@kernel
def arrive(game: GameState, seats: int, site: int) -> None:
    """Put characters on a terrain, where its mandatory actions meet them (T3)."""
    if not seats or not has_terrain(game, site):
        return
    place_characters(game, seats, site)
    if game.tables.sites[site].downstream:
        game.section = Section.UPSTREAM
        log_event(game, LogEvent.SECTION, game.section, 0, 0, 0)
    if game.tables.cards[game.places[site].card].mandatory:
        queue(game, game.places[site].card, seats)
    event = game.places[site].events
    while event:
        if game.tables.cards[event].mandatory:
            queue(game, event, seats)
        event = game.next_event[event]
