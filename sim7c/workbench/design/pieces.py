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
    """Return the pieces (ready-made groups of cards) that can be added to this map, keyed by name.

    A piece is offered only if the scenario has all the card numbers that the piece uses. If several such pieces share a
    name, the first is offered.
    """
    numbers, found = design.names_by_number(), dict[str, Entry]()
    for piece in _data()["pieces"]:
        if all(number in numbers for number in piece.get("uses", ())):
            found.setdefault(piece["name"], piece)
    return found


def add_piece(design: CurseDesign, name: str, number: str) -> None:
    """Add the cards of the piece called `name`, such as a hunting ground, and give them unused card numbers.

    The piece's first card is laid with the terrain numbered `number`. If the piece is marked `at_start`, the party
    takes that card during set-up instead.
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
