"""The search of `tune`. It tries all candidates from the smallest up if that is affordable, or follows a forecast."""

import math
from bisect import bisect_left
from functools import partial
from itertools import chain, groupby, islice
from typing import NamedTuple

from sim7c.analysis.tuning.forecast import Forecast
from sim7c.analysis.tuning.problem import Edits, Knob
from sim7c.analysis.tuning.race import FIRST_ROUND, Race

_ALLOWANCE = 60_000_000  # actions, for trying every candidate
_FORECASTS, _ROUNDS = 3, 5
_HOPELESS = 0.02  # this near to 0 or 1, single edits show no effect
_ROUND = ((0.6, 6), (1.1, 4))  # for each bound on the forecast miss, how many of the smallest candidates to race
_NEAREST, _NEAR = 4, 2.5
_FORECAST_COST = 0.4  # of the work that a search may take
_TRIAL_GAMES = 16 * FIRST_ROUND
_WELL_INSIDE = 0.6  # a miss
_FEW, _MANY = 8, 50  # edits: so few are always trimmed, and trimming so many once would use up the work allowed


class Found(NamedTuple):
    """The result of a search."""

    edits: Edits  # the closest, if nothing meets the target
    safest: Edits  # of all that meet it, the one with the most room
    exhaustive: bool  # every smaller candidate was raced; or, if nothing meets the target, every candidate


def search(race: Race) -> Found:
    """Return the smallest candidate that meets the target, or else the closest."""
    problem = race.problem
    affordable = int(_ALLOWANCE / (race.building + 4 * FIRST_ROUND * race.effort))
    best = race.winner([()])
    if best is None and math.prod(len(knob.values) for knob in problem.knobs) > affordable:
        best = _guided(race)
    counts = range(len(problem.knobs) + 1 if best is None else len(best) + 1)
    rest = list(islice(chain.from_iterable(map(problem.candidates, counts)), 20 * affordable + 1))
    listed = len(rest) <= 20 * affordable
    rest = sorted((one for one in rest if best is None or problem.size(one) <= problem.size(best)), key=problem.size)
    exhaustive = listed and len(rest) <= affordable
    for _, equals in groupby(rest if exhaustive else (), problem.size):
        if (winner := race.winner(equals)) is not None:
            best = winner
            break
    if best is None:
        closest = race.closest(list(race.tried))
        while not exhaustive and _may_trim(race, closest):
            if (smaller := race.closest([closest, *problem.undone(closest)])) == closest:
                break
            closest = smaller
        return Found(closest, closest, exhaustive)
    return Found(best, min(filter(race.meets, race.tried), key=race.miss, default=best), exhaustive)


def _guided(race: Race) -> Edits | None:
    anchor, best = _starting_point(race), None
    for _ in range(_FORECASTS):
        forecast, start = Forecast(race, anchor), anchor
        raced: set[Edits] = set()
        for _ in range(_ROUNDS):
            chosen = _next_candidates(race, forecast.candidates(anchor), best, raced)
            if not chosen:
                break
            raced.update(chosen)
            winner = race.winner(chosen if best is None else [best, *chosen])
            best = best if winner is None else winner
            anchor = best if best is not None else min([anchor, *chosen], key=race.miss)
            race.play([anchor], min(16 * FIRST_ROUND, race.ceiling))
        if best is None and not start:
            best = _many_weak_edits(race, anchor)
        if best is not None:
            return _prefer_clearly_needed(race, _trimmed(race, best))
        if race.miss(anchor) >= race.miss_between(start, 2)[0] or race.work_left < _FORECAST_COST:
            break
    return None


def _many_weak_edits(race: Race, anchor: Edits) -> Edits | None:
    """Try adding edits, the most used values first, until the target is met. For when a few fall short."""
    chosen = []
    for start in dict.fromkeys([anchor, ()]):
        progress = partial(_progress, race, start)
        series = max(
            (_cumulative_edits(race, start, harder=way) for way in (True, False)), key=lambda one: progress(one[-1])
        )
        if progress(series[-1]) >= 1 or race.may_meet(series[-1]):
            enough = bisect_left(series, 1.0, hi=len(series) - 1, key=progress)
            chosen += [series[min(round(enough * share), len(series) - 1)] for share in (0.85, 1, 1.15, 1.4)]
    return race.winner(chosen)


def _progress(race: Race, start: Edits, edits: Edits) -> float:
    """Return the share of the way from `start` to the target that these edits cover."""
    race.play([edits], min(_TRIAL_GAMES, race.ceiling))
    wanted, made = race.centres - race.rates(start), race.rates(edits) - race.rates(start)
    return 1.0 if race.miss(edits) <= _WELL_INSIDE else float(made @ wanted / max(wanted @ wanted, 1e-12))


def _cumulative_edits(race: Race, start: Edits, *, harder: bool) -> list[Edits]:
    """Return `start`, followed by candidates that each set one more knob to its extreme."""
    knobs, series = race.problem.knobs, [start]
    turns = {i: knob.end(harder=harder) for i, knob in enumerate(knobs) if i not in dict(start)}
    weights = {i: race.uses[i] * abs(value - knobs[i].now) for i, value in turns.items()}
    for knob in sorted(filter(weights.get, turns), key=lambda i: -weights[i]):
        series.append(race.problem.edited(series[-1], {knob: turns[knob]}))
    return series


def _starting_point(race: Race) -> Edits:
    """Return no edits; or, if all games or none are won, edits of all knobs at which the rate can move."""
    if any(_HOPELESS < rate < 1 - _HOPELESS for rate in race.rates(())):
        return ()
    knobs = list(enumerate(race.problem.knobs))
    starts = [
        race.problem.edited((), {i: _part_way(knob, harder, eighths, i % 8) for i, knob in knobs})
        for harder in (True, False)
        for eighths in range(9)
    ]
    race.play(starts, 2 * FIRST_ROUND)
    informative = [one for one in starts if any(_HOPELESS < rate < 1 - _HOPELESS for rate in race.rates(one))]
    return min(informative or starts, key=race.miss)


def _part_way(knob: Knob, harder: bool, eighths: int, lead: int) -> int:
    """Return a value so many eighths of the way to an extreme. `lead` staggers the rounding between knobs."""
    here, end = knob.values.index(knob.now), knob.values.index(knob.end(harder=harder))
    steps = (abs(end - here) * eighths + lead) // 8
    return knob.values[here + steps if end > here else here - steps]


def _next_candidates(
    race: Race, forecasts: list[tuple[Edits, float]], best: Edits | None, raced: set[Edits]
) -> list[Edits]:
    size = race.problem.size
    open_ = [(edits, miss) for edits, miss in forecasts if edits not in raced]
    if best is not None:
        open_ = [(edits, miss) for edits, miss in open_ if miss <= _NEAR and size(edits) < size(best)]
    open_.sort(key=lambda entry: entry[1])
    chosen = [edits for edits, _ in open_[:_NEAREST]]
    chosen += [edits for edits, _ in open_ if best is not None and len(edits) < len(best)][:_NEAREST]
    for bound, count in _ROUND:
        chosen += sorted((edits for edits, miss in open_ if miss <= bound), key=size)[:count]
    return list(dict.fromkeys(chosen))


def _trimmed(race: Race, best: Edits) -> Edits:
    """Undo an edit, or else shorten one by a step, for as long as the target is still met."""
    problem = race.problem
    while _may_trim(race, best):
        smaller = race.winner(problem.undone(best))
        if smaller is None and race.work_left > 0:
            smaller = race.winner([best, *_shortened(race, best)])
        if smaller is None or smaller == best:
            break
        best = smaller
    return best


def _may_trim(race: Race, edits: Edits) -> bool:
    """Whether the work left allows trying to undo each of these edits."""
    return len(edits) <= _FEW or race.work_left > len(edits) / _MANY


def _prefer_clearly_needed(race: Race, best: Edits) -> Edits:
    """If an edit of `best` may be needless, return a candidate as small whose edits all matter."""
    undone, size = race.problem.undone, race.problem.size
    if len(best) > _FEW or not any(map(race.may_meet, undone(best))):
        return best
    others = [one for one in race.tried if len(one) == len(best) and one != best and race.miss(one) <= _WELL_INSIDE]
    for other in sorted(others, key=size)[:_NEAREST]:
        race.play(undone(other), min(_TRIAL_GAMES, race.ceiling))
        if not any(map(race.may_meet, undone(other))) and race.winner([other]) is not None:
            return other
    return best


def _shortened(race: Race, edits: Edits) -> list[Edits]:
    shorter = []
    for index, value in edits:
        knob = race.problem.knobs[index]
        nearer = knob.values[knob.values.index(value) + (1 if value < knob.now else -1)]
        shorter.append(race.problem.edited(edits, {index: nearer}))
    return shorter
