"""A route as a curse, so that the full kernel can play it."""

import json

from sim7c.content.readers.routes import read_route

COMMON = {"*": 7, "**": 2, "***": 1, "*L": 5, "*R": 8, "L": 4, "R": 4, "*L7": 1, "L7": 2, "R7": 1, "curse": 4}
TYPES = {(0, 0): "search", (1, 0): "hunt", (2, 0): "fish", (0, 1): "dig"}  # by sevens and bonus


def as_scenario(steps, folder):
    """A curse of one terrain that offers the route's actions one at a time, and is lifted after the last."""
    actions = [step for step in read_route(steps).steps for _ in range(step.repeat)]
    lines = [
        "format = 1\ninclude = []",  # the real faces, with no skill and no ability
        "[deck.common]",
        *(f'"{face}" = {copies}' for face, copies in COMMON.items()),
        "[deck.character]",
        *(f'"{face}" = 1' for face in ("*L", "*R", "L", "R7", "LR")),
        "[rules]\nskill_hand = 0\nparanoia = false\nsaving = false",
        f'[curses.walk]\nstart = "010"\nroute = ["road.leg{len(actions) - 1}"]',
        '[cards.road]\nnumber = "010"\nkind = "terrain"',
        'effects = ["hunt, fish: seven = star", "fish: seven = star", "dig: +1 successes"]',
    ]
    for number, step in enumerate(actions):
        onward = ["count legs"] + ["lift walk"] * (number == len(actions) - 1)
        keys = {
            "type": TYPES[step.sevens, step.bonus],
            "cost": step.draw,
            "need": step.need,
            "locked": True,
            "requires": [f"legs == {number}"],
            "success": [f"recover {step.recover}"] * bool(step.recover) + onward,
            "failure": [f"discard {step.penalty}"] * bool(step.penalty) + onward * (not step.retry),
        }
        lines += [f"[cards.road.actions.leg{number}]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]
    path = folder / "walk.toml"
    path.write_text("\n".join(lines))
    return path
