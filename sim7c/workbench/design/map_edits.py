"""The changes that the map editor makes to terrains, obstacles, arrows and areas.

Each function changes the design that it is given, or raises InputError with a sentence for the user.
"""

import sim7c
from sim7c.workbench.design import goals
from sim7c.workbench.design.layout import OPPOSITES, beside, neighbours
from sim7c.workbench.design.model import (
    FIRST_OTHER_NUMBER,
    FIRST_TERRAIN_NUMBER,
    MAP_KINDS,
    CurseDesign,
    Entry,
    Point,
    free_id,
    number_of,
)
from sim7c.workbench.design.pieces import starting_entry


def arrows_of(design: CurseDesign, number: str) -> dict[str, str]:
    """Return the arrows of a place on the map, taken from the first card with this number that has any."""
    return dict(next(filter(None, (design.cards[card_id].get("arrows") for card_id in design.numbered(number))), {}))


def add_terrain(design: CurseDesign, point: Point, preferred: str = "") -> str:
    """Put a new terrain on an empty square, and return its number.

    It is joined to one neighbouring terrain, whose area it shares: the one numbered `preferred`, if possible.
    """
    _require_empty(design, point)
    origin = _origin(design, point, preferred)
    number = next(design.free_numbers(FIRST_TERRAIN_NUMBER))
    area = design.map_card(origin or design.curse["start"]).get("area")
    design.add_card(starting_entry("terrain") | {"name": f"Terrain {number}", "number": number, "area": area})
    design.places[number] = point
    if origin:
        _join(design, number, origin)
    return number


def add_obstacle(design: CurseDesign, point: Point, preferred: str = "") -> str:
    """Put a new obstacle on an empty square beside a terrain, and return its number.

    An obstacle lies between two terrains. If the square touches only one, a new terrain is added on the far side.
    """
    _require_empty(design, point)
    number = next(design.free_numbers(FIRST_OTHER_NUMBER))
    design.add_card(starting_entry("obstacle") | {"name": f"Obstacle {number}", "number": number})
    _place_obstacle(design, number, point, preferred)
    return number


def toggle_link(design: CurseDesign, first: str, second: str) -> None:
    """Join two neighbouring terrains by an arrow on each, or remove both arrows if they are joined already."""
    if any(design.map_card(number)["kind"] == "obstacle" for number in (first, second)):
        raise sim7c.InputError("An obstacle always lies between two terrains. Move it or remove it instead.")
    if second in arrows_of(design, first).values() and first in arrows_of(design, second).values():
        _separate(design, first, second)
    else:
        _join(design, first, second)


def move(design: CurseDesign, number: str, point: Point) -> None:
    """Move a terrain or an obstacle to an empty square. It loses its links, and is joined to a new neighbour."""
    _require_empty(design, point)
    if obstacles := _obstacles_beside(design, number):
        raise sim7c.InputError(f"Obstacle {obstacles[0]} leads to this terrain. Move or remove the obstacle first.")
    _detach(design, number)
    del design.places[number]
    if design.map_card(number)["kind"] == "obstacle":
        _place_obstacle(design, number, point)
        return
    origin = _origin(design, point)
    design.places[number] = point
    if origin:
        _join(design, number, origin)


def remove_place(design: CurseDesign, number: str) -> None:
    """Remove a terrain or an obstacle, with the arrows and obstacles that lead to it and its own event cards."""
    if any(curse["start"] == number for curse in design.content["curses"].values()):
        raise sim7c.InputError("A curse starts on this terrain. Make another terrain the start first.")
    for obstacle in _obstacles_beside(design, number):
        remove_place(design, obstacle)
    _detach(design, number)
    events = [event for card_id in design.numbered(number) for event in design.cards[card_id].get("events", ())]
    for card_id in design.numbered(number):
        if design.cards[card_id]["kind"] in MAP_KINDS:
            del design.cards[card_id]
    still_laid = {event for card in design.cards.values() for event in card.get("events", ())}
    for card_id in [card_id for event in {*events} - still_laid for card_id in design.numbered(event)]:
        del design.cards[card_id]
    design.places.pop(number, None)
    goals.tidy(design)


def remove_card(design: CurseDesign, card_id: str) -> None:
    """Remove any card. If it is the last one of its number, the map no longer points to that number."""
    if card_id not in design.cards:
        return
    number, kind = number_of(design.cards[card_id]), design.cards[card_id]["kind"]
    is_last = design.numbered(number) == [card_id]
    if is_last and kind in MAP_KINDS:
        remove_place(design, number)
        return
    del design.cards[card_id]
    if number and is_last:
        for card in design.cards.values():
            if number in card.get("events", ()):
                card["events"].remove(number)
        design.curse["setup"] = [effect for effect in design.curse["setup"] if effect != f"take {number}"]
    goals.tidy(design)


def put_card(design: CurseDesign, card_id: str, card: Entry, *, laid_on: str = "") -> str:
    """Store a card from the card editor, update its neighbours' arrows to match, and return its ID.

    Args:
        design: The design to change.
        card_id: The ID of the card that it replaces, or "" for a new card.
        card: The card. Each arrow that it gains or loses is also added or removed on the card at the other end.
        laid_on: The number of a terrain with which the card is laid, if it is a permanent event or Weather.
    """
    old = design.cards.get(card_id, {})
    if old:
        design.cards[card_id] = card
    else:
        card_id = design.add_card(card)
    number, old_number = number_of(card), number_of(old)
    if number and old_number and not design.numbered(old_number):
        _renumber(design, old_number, number)
    # The wind and the current carry a party in one direction only, so they get no arrow back.
    if not (card.get("wind") or card.get("flow")):
        _mirror_arrows(design, number, old.get("arrows", {}), card.get("arrows", {}))
    if laid_on and number and card["kind"] in ("permanent", "weather"):
        terrain = design.map_card(laid_on)
        terrain["events"] = list(dict.fromkeys([*terrain.get("events", ()), number]))
    goals.tidy(design)
    return card_id


def set_start(design: CurseDesign, number: str) -> None:
    """Make a terrain the one on which the party starts."""
    if design.map_card(number)["kind"] != "terrain":
        raise sim7c.InputError("The party cannot start on an obstacle.")
    design.curse["start"] = number
    for way in (design.curse, *design.curse["ways"].values()):
        way["avoid"] = [avoided for avoided in way["avoid"] if avoided != number]


def add_area(design: CurseDesign, name: str) -> str:
    """Add an area with a small Exploration deck of its own, and return the area's ID."""
    if not (name := name.strip()):
        raise sim7c.InputError("Give the area a name.")
    area_id = free_id(name, design.areas)
    design.areas[area_id] = starting_entry("area") | {"name": name}
    design.add_card(starting_entry("exploration") | {"name": f"{name}: nothing stirs", "area": area_id})
    return area_id


def paint(design: CurseDesign, number: str, area_id: str) -> None:
    """Make a terrain part of an area, whose Exploration deck then gives the fog around it."""
    if design.map_card(number)["kind"] != "terrain":
        raise sim7c.InputError("Only terrains belong to an area.")
    for card_id in design.numbered(number):
        if design.cards[card_id]["kind"] == "terrain":
            design.cards[card_id]["area"] = area_id


def _require_empty(design: CurseDesign, point: Point) -> None:
    if point in design.places.values():
        raise sim7c.InputError("There is a card on that square already.")


def _open_neighbours(design: CurseDesign, point: Point) -> dict[str, str]:
    """Return the terrains beside a square that have no arrow towards it yet, by their direction from the square."""
    return {
        direction: number
        for direction, number in neighbours(design.places, point).items()
        if design.map_card(number)["kind"] == "terrain"
        and arrows_of(design, number).get(OPPOSITES[direction]) not in design.places
    }


def _origin(design: CurseDesign, point: Point, preferred: str = "") -> str:
    """Return the terrain to which a new card on this square is joined: `preferred`, or else the highest number."""
    return max(_open_neighbours(design, point).values(), key=lambda number: (number == preferred, number), default="")


def _place_obstacle(design: CurseDesign, number: str, point: Point, preferred: str = "") -> None:
    sides, near = _open_neighbours(design, point), _origin(design, point, preferred)
    if not near:
        raise sim7c.InputError("An obstacle must lie beside a terrain.")
    across = next(OPPOSITES[direction] for direction, other in sides.items() if other == near)
    far = sides.get(across) or next((other for other in sides.values() if other != near), "")
    design.places[number] = point
    if not far:
        if beside(point, across) in design.places.values():
            raise sim7c.InputError("There is no room for a terrain on the far side of the obstacle.")
        far = add_terrain(design, beside(point, across))
        _detach(design, far)
        design.map_card(far)["area"] = design.map_card(near).get("area")
    _join(design, number, near)
    _join(design, number, far)


def _obstacles_beside(design: CurseDesign, number: str) -> list[str]:
    obstacles = (card for card in design.cards.values() if card["kind"] == "obstacle")
    return list(dict.fromkeys(number_of(card) for card in obstacles if number in card.get("arrows", {}).values()))


def _join(design: CurseDesign, first: str, second: str) -> None:
    sides = neighbours(design.places, design.places[first])
    direction = next((direction for direction, number in sides.items() if number == second), "")
    if not direction:
        raise sim7c.InputError(f"{first} and {second} do not lie side by side.")
    for here, way, there in ((first, direction, second), (second, OPPOSITES[direction], first)):
        arrows = arrows_of(design, here)
        if arrows.get(way, there) != there and arrows[way] in design.places:
            raise sim7c.InputError(f"The {way} arrow of {here} leads to {arrows[way]} already.")
        _set_arrows(design, here, {key: other for key, other in arrows.items() if other != there} | {way: there})


def _separate(design: CurseDesign, first: str, second: str) -> None:
    for here, there in ((first, second), (second, first)):
        _set_arrows(design, here, {way: other for way, other in arrows_of(design, here).items() if other != there})


def _detach(design: CurseDesign, number: str) -> None:
    """Remove a card's arrows, and all the arrows that point to it."""
    for card in list(design.cards.values()):
        if number in card.get("arrows", {}).values():
            _separate(design, number, number_of(card))
    _set_arrows(design, number, {})


def _set_arrows(design: CurseDesign, number: str, arrows: dict[str, str]) -> None:
    holders = [design.cards[card_id] for card_id in design.numbered(number) if design.cards[card_id].get("arrows")]
    for card in holders or [design.map_card(number)]:
        card["arrows"] = dict(arrows)
        if card.get("flow") and card["flow"] not in arrows:
            card["flow"] = None


def _mirror_arrows(design: CurseDesign, number: str, old: dict[str, str], new: dict[str, str]) -> None:
    """Give the terrains at the far ends of a card's changed arrows the matching arrows back."""
    terrains = {number_of(card) for card in design.cards.values() if card["kind"] == "terrain"} - {number}
    for _, other in old.items() - new.items():
        if other in terrains:
            _set_arrows(design, other, {way: to for way, to in arrows_of(design, other).items() if to != number})
    for direction, other in new.items():
        if other in terrains and old.get(direction) != other:
            _set_arrows(design, other, {OPPOSITES[direction]: number} | arrows_of(design, other))


def _renumber(design: CurseDesign, old: str, new: str) -> None:
    """Replace a card's old number with its new one in all arrows, events, starts, and `route` and `avoid` lists."""

    def renamed(number: str) -> str:
        return new if number == old else number

    for card in design.cards.values():
        if old in card.get("arrows", {}).values():
            card["arrows"] = {way: renamed(number) for way, number in card["arrows"].items()}
        if old in card.get("events", ()):
            card["events"] = list(map(renamed, card["events"]))
    for curse in design.content["curses"].values():
        curse["start"] = renamed(curse["start"])
        for way in (curse, *curse["ways"].values()):
            way["route"], way["avoid"] = list(map(renamed, way["route"])), list(map(renamed, way["avoid"]))
    if old in design.places:
        design.places[new] = design.places.pop(old)
