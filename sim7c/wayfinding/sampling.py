"""Choosing which changed ways through a curse to play next, by Thompson sampling (Thompson, 1933).

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

Each new way starts from one of the best ways so far. For each of its possible changes, an effect is drawn at random
from the model's estimate and its uncertainty. The changes that gain most in that draw are made together. Changes that
look good are therefore tried often, and so are changes about which little is known.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim7c.stats.hazards import Belief
from sim7c.wayfinding.changes import Changes
from sim7c.wayfinding.outlines import Outline

# Draws are made in up to _LAPS laps, each with one draw for every way that is wanted. If a lap finds too few different
# ways, the next one widens the spread of the draws by the share _WIDENING of its first value.
_LAPS, _WIDENING = 3, 0.5


class Boldness(NamedTuple):
    """How far one round of the search looks.

    Attributes:
        ways: How many changed ways are wanted.
        changes: The most changes that are made together.
        spread: The factor by which the uncertainty of each change's effect is multiplied.
    """

    ways: int
    changes: int
    spread: float


def changed_ways(
    leaders: Sequence[Outline],
    changes: Changes,
    belief_about: Callable[[Sequence[Outline]], Belief],
    boldness: Boldness,
    random: np.random.Generator,
) -> list[Outline]:
    """Return changed copies of the `leaders` that may be better than they are. Some may have been played already."""
    results = [list(changes.of(leader)) for leader in leaders]
    belief = belief_about([*leaders, *(result for own in results for result in own)])
    starts, found = np.cumsum([len(leaders), *map(len, results)]), dict[Outline, None]()
    deviations = belief.deviations(random, _LAPS * boldness.ways)
    deviations[: len(leaders)] = 0  # the first copy of each leader has the changes that are expected to gain most
    for draw, deviation in enumerate(deviations):
        turn, lap = draw % len(leaders), draw // boldness.ways
        values = belief.means + deviation * boldness.spread * (1 + _WIDENING * lap)
        gains = values[starts[turn] : starts[turn + 1]] - values[turn]
        if gaining := [results[turn][index] for index in np.argsort(-gains, kind="stable") if gains[index] > 0]:
            found[changes.combined(leaders[turn], gaining, boldness.changes)] = None
        if len(found) == boldness.ways:
            break
    return list(found)
