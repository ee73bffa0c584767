"""Converts a real game that version 0.2.0 saved with a browser tab to the form that the Table view stores today."""

# In version 0.2.0, all the forms shared the item's fields, and the draw and craft forms shared the action's fields.
_ITEM = ("reduction", "bonus", "sevens")
_SHARED_NUMBERS = {"hunt_": _ITEM, "craft_": (*_ITEM, "draw", "need")}


def migrated_table(stored: object) -> object:
    """Convert a saved game to the current format. A game that is damaged or already converted is returned unchanged.

    The hunt and craft forms get their own copies of the input values that the forms used to share. If the hunt or
    another question besides the draw was selected, its dialog is marked as open. The "Other moves" dialog is marked as
    open if the user was recording a move other than a draw.
    """
    if not (isinstance(stored, dict) and "move" in stored and isinstance(stored.get("numbers"), dict)):
        return stored
    table, numbers = dict(stored), dict(stored["numbers"])
    for prefix, keys in _SHARED_NUMBERS.items():
        numbers |= {prefix + key: numbers[key] for key in keys if key in numbers}
    # Version 0.2.0 accepted a hunt's second and third reward tiers in either order. Put the easier tier first.
    second, third = numbers.get("need_2"), numbers.get("need_3")
    if isinstance(second, int) and isinstance(third, int) and 0 < third < second:
        foods = {"food_2": numbers.get("food_3", 12), "food_3": numbers.get("food_2", 9)}
        numbers |= {"need_2": third, "need_3": second, **foods}
    question, move = table.pop("question", "draw"), table.pop("move")
    dialogs = [] if question == "draw" else [question]
    if move != "drawn":
        dialogs.append("other")
    return table | {"numbers": numbers, "craft_locked": table.get("locked", False), "open_dialogs": dialogs}
