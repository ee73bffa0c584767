"""Edits that can only help a party or only hurt it, for checking that no measured difference has the wrong sign."""

import random

from sim7c.content import survey
from sim7c.content.paths import dotted
from tests.support.curses import break_even
from tests.support.playing import played_cell


def at_break_even(scenario, agent):
    """The scenario at the strain where the agent wins about half of its games."""
    return scenario.changed([f"rules.strain={break_even(played_cell(scenario, agent))}"])


def directed_edits(scenario, agent, count, seed=0):
    """Up to `count` edits of one cost or need by 1, each with its direction: 1 if it helps, and -1 if it hurts.

    Two in three are to actions that the party takes. The others are to moves that it does not take, which may tempt it
    to another way. A locked action's cost is also its draw, so that has no certain direction.
    """
    cell, chance = played_cell(scenario, agent), random.Random(seed)
    times = cell.play(0, 0, 100).statistics["actions"]["taken"]
    taken = {action.path: number for action, number in zip(cell.names.actions, times, strict=True)}
    used, unused = [], []
    for placed in survey.actions(scenario.content):
        path, action = dotted(placed.keys), placed.action
        amounts = {} if action.locked else {"cost": action.cost}
        amounts |= {"need": action.need} if action.need else {}
        edits = [
            (f"{path}.{key}={amount + step}", -step)
            for key, amount in amounts.items()
            for step in (1, -1)
            if isinstance(amount, int) and amount + step >= 0
        ]
        if taken.get(path, 0) >= 30:
            used += edits
        elif path in taken and placed.type == "move":
            unused += edits
    chosen = chance.sample(unused, min(count // 3, len(unused)))
    return dict(chance.sample(used, min(count - len(chosen), len(used))) + chosen)


def wrong_by(row, direction):
    """How far the whole interval of a row of `compare` lies on the wrong side of 0. It is negative if it does not."""
    return -row["high"] if direction > 0 else row["low"]
