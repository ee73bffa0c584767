"""Builds the instructions that set up the board of a saved position: its terrains, obstacles and events.

A position does not list the fog, because fog lies on every empty site that a terrain points to.
"""

from sim7c import limits
from sim7c.errors import InputError
from sim7c.tables.codes import CanalSection, Kind, PlacementKind
from sim7c.tables.placements.draft import PlacementDraft


def lay_terrains(draft: PlacementDraft) -> None:
    """Add the instructions that lay a saved position's terrains and obstacles.

    Besides the listed ones, this lays the terrains under a character or a fire, and those beside a cleared obstacle.
    """
    position, box, sites = draft.position, draft.box, draft.tables.sites
    with draft.reading("terrains"):
        wanted = box.sites(position.terrains)
    with draft.reading("replaced"):
        replaced = {box.site(where): name for where, name in position.replaced.items()}
    wanted |= replaced
    with draft.reading("cleared"):
        cleared = list(dict.fromkeys(map(box.site, position.cleared)))
        if wrong := [site for site in cleared if site in wanted or not sites[site].obstacle]:
            raise InputError(f'"{draft.names.sites[wrong[0]].number}" is on the board, or is no obstacle')
    with draft.reading("exploring"):
        opening = box.site(position.exploring) if position.exploring else 0
    draft.put(PlacementKind.OPENING, subject=opening)
    fires = []
    for seat, player in enumerate(draft.players):
        with draft.reading("players", seat, "fire"):
            fires.append(box.site(player.fire) if player.fire else 0)
    standing = [draft.standing[seat] for seat in draft.present]
    beside = [side for way in cleared for side in sites[way].arrows]
    for site in filter(None, standing + fires + beside):
        if site not in cleared:
            wanted.setdefault(site, draft.names.sites[site].number)
    for site, name in wanted.items():
        with draft.reading("replaced" if site in replaced else "terrains"):
            draft.laid[site] = box.take(name, [Kind.TERRAIN, Kind.OBSTACLE])
        draft.put(PlacementKind.LAY, card=draft.laid[site], subject=site)
    for site in filter(None, standing + fires):
        if draft.tables.cards[draft.laid.get(site, 0)].kind != Kind.TERRAIN:
            raise draft.fault((), f'"{draft.names.sites[site].number}" is an obstacle, so nothing can stand on it')
    for site in cleared:
        draft.put(PlacementKind.CLEAR, subject=site)
    for seat, site in enumerate(fires):
        draft.put(PlacementKind.FIRE, seat=seat, subject=site)
    if any(sites[site].downstream for site in standing):
        draft.put(PlacementKind.SECTION, amount=CanalSection[position.section.upper()])


def lay_events(draft: PlacementDraft) -> None:
    """Add the instructions that set up a saved position's events, its Weather and the cards not yet resolved.

    If the position lists no events for a terrain, the terrain gets the events that normally come with it, as long as
    such cards are left.
    """
    position, box, tables = draft.position, draft.box, draft.tables
    given = set()
    for where, events in position.events.items():
        with draft.reading("events", where):
            given.add(site := box.site(where))
            if site not in draft.laid:
                raise InputError('that terrain is not among "terrains"')
            for event in events:
                action = draft.action(event.placed_by) if event.placed_by else 0
                draft.put(
                    PlacementKind.ATTACH, card=box.take(event.card, [Kind.PERMANENT]), subject=site, amount=action
                )
    if position.weather:
        with draft.reading("weather"):
            draft.put(PlacementKind.ATTACH, card=box.take(position.weather, [Kind.WEATHER]))
    for index in range(len(position.pending)):
        _queue(draft, index)
    for site in sorted(draft.laid, key=lambda site: site not in draft.standing):
        first = draft.laid[site] * limits.EVENTS_ON_TERRAIN
        for number in filter(None, tables.events[first : first + limits.EVENTS_ON_TERRAIN]):
            is_weather = tables.cards[tables.numbers[number].first_card].kind == Kind.WEATHER
            if position.weather is None if is_weather else site not in given:
                draft.put(PlacementKind.PRINTED_EVENT, subject=site, amount=number)


def _queue(draft: PlacementDraft, index: int) -> None:
    pending = draft.position.pending[index]
    on_board = {
        placement.card for placement in draft.placements if placement.verb in (PlacementKind.LAY, PlacementKind.ATTACH)
    }
    with draft.reading("pending", index):
        card = next((card for card in draft.box.copies(pending.card) if card in on_board), 0)
        if not card:
            card = draft.box.take(pending.card, [Kind.TEMPORARY])
            draft.put(PlacementKind.MEET, card=card)
    seats = {player - 1 for player in pending.players} or set(draft.present)
    if max(seats) >= len(draft.players):
        raise draft.fault(("pending", index, "players"), f"there is no player {max(seats) + 1}")
    draft.put(PlacementKind.QUEUE, card=card, amount=sum(1 << seat for seat in seats))
