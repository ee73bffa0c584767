"""Converts a real game that version 0.2.0 saved with a browser tab to the form that the Table view stores today."""

# Version 0.2.0 shared one item among all its questions, and one action between a draw and a craft.
_ITEM = ("reduction", "bonus", "sevens")
_SHARED_NUMBERS = {"hunt_": _ITEM, "craft_": (*_ITEM, "draw", "need")}


def migrated_table(stored: object) -> object:
    """Return a saved game in today's form. One that is already in that form, or is damaged, is returned unchanged.

    The hunt and the craft get their own copies of the numbers that they shared. The selected question opens as a
    dialog, and so does the list of other moves if the next tap was set to anything but a draw.
    """
    if not (isinstance(stored, dict) and "move" in stored and isinstance(stored.get("numbers"), dict)):
        return stored
    table, numbers = dict(stored), dict(stored["numbers"])
    for prefix, keys in _SHARED_NUMBERS.items():
        numbers |= {prefix + key: numbers[key] for key in keys if key in numbers}
    # The two levels of better prey could be entered in either order. Today the poorer one comes first.
    second, third = numbers.get("need_2"), numbers.get("need_3")
    if isinstance(second, int) and isinstance(third, int) and 0 < third < second:
        foods = {"food_2": numbers.get("food_3", 12), "food_3": numbers.get("food_2", 9)}
        numbers |= {"need_2": third, "need_3": second, **foods}
    question, move = table.pop("question", "draw"), table.pop("move")
    dialogs = [] if question == "draw" else [question]
    if move != "drawn":
        dialogs.append("other")
    return table | {"numbers": numbers, "craft_locked": table.get("locked", False), "open_dialogs": dialogs}
