"""The ready-made pieces that the map editor offers, such as a hunting ground. They are data, in assets/pieces.toml."""

import copy
import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import sim7c
from sim7c import limits
from sim7c.workbench.design.model import FIRST_OTHER_NUMBER, CurseDesign, Entry


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((files("sim7c.workbench") / "assets" / "pieces.toml").read_text(encoding="utf-8"))


def starting_entry(name: str) -> Entry:
    """Return the values that a new `terrain`, `obstacle`, `goal`, `area` or `exploration` card starts with."""
    return dict(copy.deepcopy(_data()["new"][name]))


def offered(design: CurseDesign) -> dict[str, Entry]:
    """Return the ready-made groups of cards, such as a hunting ground, that can be added to this map, by name.

    If two have the same name, the first that suits the scenario is returned.
    """
    numbers, found = design.names_by_number(), dict[str, Entry]()
    for piece in _data()["pieces"]:
        if all(number in numbers for number in piece.get("uses", ())):
            found.setdefault(piece["name"], piece)
    return found


def add_piece(design: CurseDesign, name: str, number: str) -> None:
    """Add a ready-made group of cards, such as a hunting ground, and give them card numbers that are not in use.

    Its first card is laid with the terrain that has this number, unless the piece is taken at the start of the game.
    """
    piece, free = offered(design)[name], design.free_numbers(FIRST_OTHER_NUMBER)
    first, text = next(free), json.dumps(piece["cards"])
    for slot, value in {"FIRST": first, "SECOND": next(free), "CURSE": json.dumps(design.curse_id)[1:-1]}.items():
        text = text.replace(f"${slot}", value)
    if piece.get("at_start"):
        design.curse["setup"] = [*design.curse["setup"], f"take {first}"]
    else:
        terrain = design.map_card(number)
        if terrain["kind"] != "terrain":
            raise sim7c.InputError("A piece must lie on a terrain.")
        if len(terrain.get("events", ())) >= limits.EVENTS_ON_TERRAIN:
            raise sim7c.InputError(f"A terrain has room for {limits.EVENTS_ON_TERRAIN} pieces. Remove one first.")
        terrain["events"] = [*terrain.get("events", ()), first]
    for card in json.loads(text):
        design.add_card(card)
