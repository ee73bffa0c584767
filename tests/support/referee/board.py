"""The map: chains, fog, arrivals and conditions (B1-B3, T3, V1, V2)."""


def terrain(table, site):
    piece = table.laid.get(site)
    return piece if piece and piece.design.kind == "terrain" else None


def obstacle(table, site):
    piece = table.laid.get(site)
    return piece if piece and piece.design.kind == "obstacle" else None


def terrains(table):
    return [site for site in table.laid if terrain(table, site)]


def beside(table, site):
    return list(table.box.sites[site].arrows.values())


def cards_at(table, site):
    return [piece for piece in (table.laid.get(site), *table.attached[site]) if piece]


def area_of(table, site):
    return table.laid[site].design.printed.area if terrain(table, site) else None


def shared_cards(table, site):
    """The cards whose lasting effects may serve whoever stands on this terrain, and its area."""
    area = table.areas.get(area_of(table, site))
    return [*table.cards("board"), *table.cards("satchel"), *[area] * bool(area)]


def in_range(table, piece, effect, site):
    if piece.zone != "board" or piece is table.weather:
        return True
    return area_of(table, piece.site) == area_of(table, site) if effect.area_wide else piece.site == site


def has_fire(table, site):
    return any(seat.fire == site for seat in table.seats)


def resources(table, site):
    found = {name for piece in cards_at(table, site) for name in piece.design.printed.resources}
    bearers = shared_cards(table, site) + [piece for seat in table.standing(site) for piece in seat.working()]
    effects = [effect for one in bearers for _, effect in one.design.effects if in_range(table, one, effect, site)]
    found |= {name for effect in effects for name in effect.supplies}
    return found | {"fire"} if has_fire(table, site) else found


def reach(start, onward):
    reached, waiting = {start}, [start]
    while waiting:
        new = set(onward(waiting.pop())) - reached
        reached |= new
        waiting += new
    return reached


def walks(table, start):
    """B2: the terrains that an unbroken chain joins to this one."""

    def passable(site):
        layout = table.box.sites[site]
        return site in table.laid and not (obstacle(table, site) or layout.wind or layout.downstream)

    def onward(site):
        return [other for other in beside(table, site) if passable(other) and site in beside(table, other)]

    return [site for site in reach(start, onward) - {start} if terrain(table, site)] if passable(start) else []


def flights(table, start, way):
    """V1: the terrains in an unbroken line."""
    line, site = [], table.box.sites[start].arrows.get(way)
    while terrain(table, site) and site not in line:
        line.append(site)
        site = table.box.sites[site].arrows.get(way)
    return [site for site in line if site != start]


def spread_fog(table):
    """Fog anew at every free arrow. Between two areas it may be of either."""
    table.fog = {}
    for site in terrains(table):
        for other in beside(table, site):
            if other not in table.laid:
                table.fog.setdefault(other, set()).add(table.laid[site].design.printed.area)


def fog_area(table, site):
    return table.log.latest["fog"][site]["area"]


def meet(table, piece, seats):
    """T3: the card's actions come before any other."""
    table.pending[piece] = {*table.pending.get(piece, ()), *seats}


def arrive(table, seats, site):
    if not seats or not terrain(table, site):
        return
    for seat in seats:
        seat.site = site
    if table.box.sites[site].downstream:
        table.section = "upstream"
    for piece in cards_at(table, site):
        if piece.design.mandatory:
            meet(table, piece, seats)


def find_terrain(table, number):
    """Where the terrain of this number lies, or what has replaced it."""
    sites = [site for site in terrains(table) if table.laid[site].design.number == number]
    return min(sites, key=lambda site: table.laid[site].uid) if sites else number if terrain(table, number) else None


def holds(table, condition, seats, site, actors):
    if condition.parts:
        verdicts = [holds(table, part, seats, site, actors) for part in condition.parts]
        true = any(verdicts) if condition.test == "any" else all(verdicts)
        table.seen[f"condition with {condition.test}"] += 1
    elif condition.test == "versus":
        true = (
            condition.low
            <= measure(table, condition.name, seats) - measure(table, condition.other, seats)
            <= condition.high
        )
    elif condition.test == "character":
        true = any(seat.character == condition.name for seat in actors)
    elif condition.test == "area":
        true = area_of(table, site) == condition.name
    elif condition.test == "compare":
        true = condition.low <= measure(table, condition.name, seats) <= condition.high
    elif condition.test == "near":
        true = condition.name in resources(table, site)
    elif condition.test == "playing":
        true = condition.name in table.box.curses
    elif condition.number:
        true = any(piece.design.number == condition.number for piece in table.held(seats))
    else:
        true = any(condition.name.lower() in piece.design.keywords for piece in table.held(seats))
    return true != condition.negated


def measure(table, name, seats):
    match name:
        case "successes":
            return table.scene.successes
        case "players":
            return len(table.present())
        case "involved":
            return len(seats)
        case "deck":
            return table.count("deck")
        case "experience":
            return sum(piece.design.kind == "experience" for piece in table.cards("satchel"))
    return table.counters[name]
