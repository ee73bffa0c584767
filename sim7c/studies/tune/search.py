"""The search of one problem. It plays what the model favours, and then every smaller candidate if they are few."""

import math
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from sim7c.studies.tune.problem import Edits, undone
from sim7c.studies.tune.proposals import proposals
from sim7c.studies.tune.race import FIRST_LOOK, Race, Stopped
from sim7c.studies.tune.response import LEAST_STEP, Response, guessed_steps

# Work is in actions.
_ALLOWANCE = 2_000_000  # for playing every smaller candidate
_FIRST_ANSWER, _FEWER_EDITS, _FEWER_STEPS = 20_000_000, 2_000_000, 700_000  # the work that each is worth
_THINKING = 40_000  # one fit and its proposals
_SHORTLIST = 32  # knobs, at first
_AT_ONCE = 3  # candidates between two fits
_PATIENCE = 5  # fits without coming closer, after which the goals seem out of reach
_FOR_AN_EDIT, _FOR_A_STEP = 0.6, 0.96  # what each does to a candidate's place in the queue


class Found(NamedTuple):
    """The result of a search."""

    edits: Edits  # the closest, if nothing meets the goals
    safest: Edits  # of all that meet them, the one with the most room
    exhaustive: bool  # every smaller candidate was played; or, if nothing meets the goals, every candidate
    met: bool


def search(race: Race, *, smallest: bool = True) -> Found:
    """Return the smallest candidate that meets the goals, or else the closest. Without `smallest`, any will do."""
    exhaustive, closest = False, None
    try:
        race.settle([()])
        if race.best() is None and _all_within_allowance(race) is None:
            _follow_the_model(race, smallest=smallest)
        if (rest := _all_within_allowance(race)) is not None:
            for size, equals in groupby(rest, race.problem.size):
                if (best := race.best()) is None or (smallest and size <= race.problem.size(best)):
                    race.settle(equals)
            exhaustive = True
        best = None
        while smallest and best != (best := race.best()) and best:
            race.settle(undone(best))
        if smallest and race.best() is None:
            closest = race.closest(list(race.games))
            while not exhaustive and (smaller := race.closest([closest, *undone(closest)])) != closest:
                closest = smaller
    except Stopped:
        exhaustive = False
    edits = race.nearest() if closest is None or race.best() is not None else closest
    safest = min(filter(race.meets, race.games), key=race.miss, default=edits)
    return Found(edits, safest, exhaustive, race.meets(edits))


def _all_within_allowance(race: Race) -> list[Edits] | None:
    """Return every candidate that is no larger than the best, the smallest first; or None if they are too many."""
    problem, best = race.problem, race.best()
    affordable = int(_ALLOWANCE / (race.building + FIRST_LOOK * race.effort))
    turned = sum(knob.start != 0 for knob in problem.knobs)
    counts = range(len(problem.knobs) + 1 if best is None else problem.size(best)[0] + turned + 1)
    listed = list(islice(chain.from_iterable(map(problem.candidates, counts)), 20 * affordable + 2))
    rest = [one for one in listed if best is None or problem.size(one) <= problem.size(best)]
    return sorted(rest, key=problem.size) if len(listed) < 20 * affordable + 2 and len(rest) <= affordable else None


def _follow_the_model(race: Race, *, smallest: bool) -> None:
    """Play the candidates that are likeliest to be better than the best, for as long as one is worth its work."""
    problem, guesses = race.problem, guessed_steps(race)
    spans = np.abs(guesses).max(axis=0) * [knob.steps[-1] - knob.steps[0] for knob in problem.knobs]
    strongest = [knob for knob in np.argsort(-spans, kind="stable").tolist() if len(problem.knobs[knob].steps) > 1]
    in_play = [knob for knob in strongest if np.abs(guesses[:, knob]).max() > LEAST_STEP]
    strongest = in_play if len(strongest) > _SHORTLIST / 2 and in_play else strongest
    listed, least, patience = _SHORTLIST, math.inf, _PATIENCE
    while race.work_left > 0 and patience:
        best, anchor = race.best(), race.nearest()
        if best is not None and not smallest:
            return
        listed *= 2 if len(anchor) > listed / 2 else 1
        shortlist = sorted({*strongest[:listed], *dict(anchor)})
        model, race.work_left = Response(race, guesses, shortlist), race.work_left - _THINKING
        pool = proposals(problem, model, shortlist, anchor, len(shortlist) if best is None else len(best) + 1)
        pool += [edits for edits in race.games if dict(edits).keys() <= set(shortlist)]
        pool = [one for one in dict.fromkeys(pool) if best is None or problem.size(one) < problem.size(best)]
        if not (pool := list(filter(race.is_open, pool))):
            return
        means, errors = model.forecast(pool)
        chosen = _worth_playing(race, pool, model.chances(means, errors).tolist())
        if not chosen and best is None:
            nearer = np.argsort(model.distances(means), kind="stable").tolist()
            chosen = [pool[index] for index in nearer if pool[index] not in race.games][:_AT_ONCE]
            miss = race.miss_between(anchor, 1)[1]
            least, patience = (miss, _PATIENCE) if miss < 0.95 * least else (least, patience - 1)
        if not chosen:
            return
        race.look(chosen)


def _worth_playing(race: Race, pool: list[Edits], chances: list[float]) -> list[Edits]:
    best, ranked = race.best(), []
    for edits, chance in zip(pool, chances, strict=True):
        (count, steps), work = race.problem.size(edits), race.work(edits)
        worth = _FIRST_ANSWER if best is None else _FEWER_EDITS if count < race.problem.size(best)[0] else _FEWER_STEPS
        proof = min(race.ceiling * race.effort, 30 * work) if edits in race.games else 0  # what a look leads to
        if chance * (worth + proof) > work + _THINKING / _AT_ONCE:
            ranked.append((round(chance * _FOR_AN_EDIT**count * _FOR_A_STEP**steps / work**0.25, 12), edits))
    ranked.sort(key=lambda entry: -entry[0])
    chosen = [edits for score, edits in ranked[:_AT_ONCE] if score >= ranked[0][0] / 2]
    return chosen[:1] if chosen and race.games.get(chosen[0], 0) > 2 * FIRST_LOOK else chosen
