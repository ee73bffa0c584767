"""The candidates that are worth a forecast: small sets of edits whose effects add up to the goals."""

from collections.abc import Sequence

import numpy as np

from sim7c.studies.tune.problem import Edits, Problem, edited
from sim7c.studies.tune.response import Floats, Response

_BEAM = 16  # sets that are carried on from each number of edits
_KEPT = 60  # and that are proposed
_MOST_STEPS = 24  # of one knob; of more, those nearest to the anchor's and an even spread are tried
_FURTHER = 1  # edits beyond the fewest that seem to be enough


def proposals(problem: Problem, model: Response, shortlist: Sequence[int], anchor: Edits, most: int) -> list[Edits]:
    """Return candidates of at most so many edits. Single effects are read from the model around `anchor`."""
    held = dict(anchor)
    turns = [(knob, step) for knob in shortlist for step in _spread(problem.knobs[knob].steps, held.get(knob, 0))]
    around = [edited(anchor, *turn) for turn in turns]
    forecasts = dict(zip(turns, model.forecast(around)[0], strict=True))
    turns = [turn for turn in turns if turn[1]]
    effects = np.array([forecasts[knob, step] - forecasts[knob, 0] for knob, step in turns])
    knobs, place = np.array([knob for knob, _ in turns]), {turn: index for index, turn in enumerate(turns)}
    start = model.forecast([anchor])[0][0] - sum(effects[place[turn]] for turn in anchor)
    found, beam, means, least = dict.fromkeys(around), [Edits()], start[None], np.inf
    count = 0
    while count < most and beam:
        count += 1
        distances = model.distances(means[:, None] + effects)
        for row, edits in enumerate(beam):
            distances[row, np.isin(knobs, [knob for knob, _ in edits])] = np.inf
        order = np.argsort(distances, axis=None, kind="stable")[: _KEPT * count]
        grown: dict[Edits, Floats] = {}
        for row, index in zip(*np.unravel_index(order, distances.shape), strict=True):
            if np.isfinite(distances[row, index]) and len(grown) < _KEPT:
                grown[edited(beam[row], *turns[index])] = means[row] + effects[index]
        found |= dict.fromkeys(grown)
        beam, means = list(grown)[:_BEAM], np.array(list(grown.values())[:_BEAM])
        if distances.min() <= 1 or distances.min() >= least:
            most = min(most, count + _FURTHER)
        least = min(least, distances.min())
    return list(found)


def _spread(steps: Sequence[int], held: int) -> list[int]:
    if len(steps) <= _MOST_STEPS:
        return list(steps)
    here, last = steps.index(held), len(steps) - 1
    places = {here + side * 2**power for side in (-1, 1) for power in range(last.bit_length())}
    places |= {here, steps.index(0), *(last * part // 8 for part in range(9))}
    return [steps[place] for place in sorted(places) if 0 <= place <= last]
