"""Short ways to write the cards of a ruling."""

HOPELESS = 40  # a need that no draw here can meet


def does(*success, **keys):
    """An action that cannot fail, unless `keys` say so."""
    return {"type": "search", "success": list(success), **keys}


def fails(*failure, **keys):
    return {"type": "search", "need": HOPELESS, "failure": list(failure), **keys}


def card(kind, number, *effects, **keys):
    return {"kind": kind, "number": number, "effects": list(effects), **keys}


def item(number, *effects, durability=3, **keys):
    return card("item", number, *effects, durability=durability, **keys)


def skill(*effects, face="-", **keys):
    return {"kind": "skill", "face": face, "effects": list(effects), **keys}


def terrain(number, *, move=0, actions=None, keys=None, **arrows):
    return card("terrain", number, arrows=arrows, actions={"move": {"cost": move}, **(actions or {})}, **(keys or {}))


def strip(length, *, move=0):
    """Terrains 011, 012 ... in a row, east of the shore. They are named `t011`, `t012` ..."""
    cards = {}
    for index in range(1, length + 1):
        onward = {"east": f"0{11 + index}"} if index < length else {}
        cards[f"t0{10 + index}"] = terrain(f"0{10 + index}", move=move, west=f"0{9 + index:02d}", **onward)
    return cards


PARANOID = card("state", "100", copies=5)
