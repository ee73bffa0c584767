"""Summarizes a replayed game, and picks its key moments."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim7c.words import counted
from sim7c.workbench.curves import Row

_FACE = r"(?:curse|-|[*LR7]+)"
_LINE_OF_FACES = re.compile(rf"((?:draws|must discard|recovers|shuffles back)[^:]*:)((?: {_FACE})+)( \.\.\.)?")
_MOST_REPEATS = 3  # The most revivals that are listed.


class Moment(NamedTuple):
    """A key moment of a replayed game: the number of the action, and what happens in it."""

    action: int
    text: str


def deck_sizes(steps: Sequence[Row]) -> list[int]:
    """Return the size of the Action Deck after the set-up and after each action, given a replay's steps."""
    return [sum(step["deck"].values()) for step in steps]


def summary(steps: Sequence[Row], goals: Sequence[Row]) -> str:
    """Describe how a game ends and how far the party gets. `goals` has a run's row for each goal, if known."""
    ending, tried = str(steps[-1]["lines"][-1]), {step["path"] for step in steps}
    if ending.startswith("Won") or not goals:
        return ending
    if reached := [(place, goal) for place, goal in enumerate(goals, 1) if goal["path"] in tried]:
        place, goal = reached[-1]
        return f"{ending} The party got as far as trying goal {place} of {len(goals)}, “{goal['name']}”."
    return f"{ending} The party never reached a goal."


def key_moments(steps: Sequence[Row], goals: Sequence[Row]) -> list[Moment]:
    """Return a game's arrivals at goals, the turning points of its deck, and its end, in the order of the game."""
    first_tries = {step["path"]: step["number"] for step in reversed(steps)}
    moments = [
        Moment(first_tries[goal["path"]], f"First try at {goal['name']}")
        for goal in goals
        if goal["path"] in first_tries
    ]
    moments += [*_turning_points(steps), Moment(len(steps) - 1, "The end")]
    return sorted(moments, key=lambda moment: moment.action)


def with_faces(line: str) -> tuple[str, list[str]]:
    """Split a line of a transcript into its words and the card faces that it lists, which are shown as icons."""
    found = _LINE_OF_FACES.fullmatch(line)
    return (found[1], found[2].split()) if found else (line, [])


def _turning_points(steps: Sequence[Row]) -> Iterator[Moment]:
    sizes = deck_sizes(steps)
    revivals = [step["number"] for step in steps if any(line.startswith("REVIVAL") for line in step["lines"])]
    yield from (Moment(number, "The party is revived") for number in revivals[:_MOST_REPEATS])
    if 0 in sizes:
        yield Moment(sizes.index(0), "The deck is empty for the first time")
    changes = {number: after - before for number, (before, after) in enumerate(pairwise(sizes), 1)}
    changes = {number: change for number, change in changes.items() if number not in revivals}
    if (loss := min(changes.values(), default=0)) < 0:
        yield Moment(min(changes, key=changes.__getitem__), f"The worst blow: the deck loses {counted(-loss, 'card')}")
    if (gain := max(changes.values(), default=0)) > 0:
        yield Moment(max(changes, key=changes.__getitem__), f"The best recovery: {counted(gain, 'card')} back")
