"""The greedy search for the fewest and smallest edits that meet some balance targets. See docs/methods.md.

The search chooses which edits to try from a rough guess at the effect of changing each value. Only the games that are
played decide which set of edits wins.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, groupby, islice, product
from typing import NamedTuple

from sim7c.studies.tune.guesses import Guesses
from sim7c.studies.tune.knobs import Steps
from sim7c.studies.tune.race import Race, Stopped

# All smaller sets of edits are tried if that takes no more work than playing this many actions.
_EXHAUSTIVE_ACTIONS = 2_000_000
_AT_ONCE = 6  # the number of new sets of edits in one round of the greedy search
# The search gives up after this many rounds without progress: before any edits meet the targets, and afterwards.
_PATIENCE, _PATIENCE_WITH_A_WINNER = 8, 3
# A round counts as progress only if the distance from the targets falls below this share of the best so far.
_CLEARLY_SMALLER = 0.97
_MOST_CANDIDATES = 400
_FEW_KNOBS = 16  # with more adjustable values than this, the search skips actions that the party never takes
# A new set of edits is made by changing one value in one of this many sets that are closest to the targets.
_PARENTS = 12
# Each adjustable value has a sorted list of the amounts that may be added to it. One move of the search goes up or down
# that list by one of these numbers of entries.
_DISTANCES = frozenset({1, 2, 3, 4, 5, 6, *(2**power for power in range(3, 11))})
_GUESS_ERROR = 0.3  # the guess at an edit's effect on the log-odds of a win is typically wrong by this share
_NOISE = 0.2  # the typical sampling error in the log-odds of a win, after the first games of a set of edits
# The search tries the sets of edits whose guessed effect on the log-odds of a win is nearest to the effect needed. To
# favour small sets, this much is added to that distance for each edit.
_EDIT_PENALTY = 0.3


class SearchOutcome(NamedTuple):
    """The sets of edits that a search for a balanced game found."""

    best: Steps  # the smallest set of edits that meets the balance targets, or else the closest one
    # The closest other set of edits that appears to meet the targets, or the same as `best` if there is none.
    runner_up: Steps
    exhaustive: bool  # whether every smaller set of edits was played; or, if none meets the targets, every set
    met: bool


def search(race: Race, *, smallest: bool = True) -> SearchOutcome:
    """Find the smallest set of edits that meets the balance targets, or else the one that comes closest.

    If `smallest` is false, any set that meets the targets will do.
    """
    try:
        race.settle([race.start], thorough=True)
        if not race.winner() and not _affordable_candidates(race):
            _bisect(race, guesses := Guesses(race))
            _improve_greedily(race, guesses, smallest=smallest)
        everything = _affordable_candidates(race)
        for size, equals in groupby(everything, race.size):
            if not (winner := race.winner()) or (smallest and size <= race.size(winner)):
                race.settle(list(equals), thorough=True)
        best, exhaustive = race.leader(), bool(everything)
        if smallest and not race.winner():
            best = race.closest(list(race.games))
            while not exhaustive and (smaller := race.closest([best, *_with_one_edit_undone(race, best)])) != best:
                best = smaller
    except Stopped:
        best, exhaustive = race.leader(), False
    best = race.winner() or best
    others = (candidate for candidate in race.games if candidate != best and race.miss(candidate) <= 1)
    runner_up = min(others, key=lambda other: race.miss(other, 1), default=best)
    return SearchOutcome(best, runner_up, exhaustive, race.meets(best))


def _bisect(race: Race, guesses: Guesses) -> None:
    """Search by bisection for edits that reach the target, along a sequence of ever larger changes.

    The sequence moves the most influential value to its limit, then the next, and so on. Bisection needs only to know
    whether a game is too easy or too hard, so it also works when every game is won.
    """
    (figure, estimate), effects = race.worst(race.start), guesses.effects()
    needed, place = figure.hardening_needed(estimate.value), race.figures.index(figure)
    helpful = {
        index: [step for step in knob.steps if (step - knob.start) * effects[index] * sum(needed) > 0]
        for index, knob in enumerate(race.knobs)
    }
    # Sort the adjustable values by influence. One that was already edited for fewer players comes first, because
    # changing it further adds no new edit.
    order = sorted(helpful, key=lambda index: (not race.start[index], -abs(effects[index]) * len(helpful[index])))
    moves = [
        (index, step) for index in order for step in helpful[index][:: 1 if effects[index] * needed[0] > 0 else -1]
    ]

    def passes_the_goal(move: int) -> bool:
        race.play([candidate := _moved(race.start, dict(moves[: move + 1]))])
        return figure.hardening_needed(race.estimates[candidate][place].value)[0] * needed[0] <= 0

    bisect_left(range(len(moves)), True, key=passes_the_goal)
    race.settle(list(race.games))


def _improve_greedily(race: Race, guesses: Guesses, *, smallest: bool) -> None:
    """Try variations of the best sets of edits, until they stop getting closer to the targets or getting smaller."""
    record, idle_rounds = (True, math.inf), 0
    while len(race.games) < _MOST_CANDIDATES and (not (winner := race.winner()) or smallest):
        # Score the progress so far: by the number of edits once some set meets the targets, and until then by the
        # distance from the targets.
        score = race.size(winner)[0] if winner else race.miss(race.leader(), 1)
        if (not winner, score / _CLEARLY_SMALLER) < record:
            record, idle_rounds = (not winner, score), 0
        if idle_rounds == (_PATIENCE_WITH_A_WINNER if winner else _PATIENCE):
            break
        simpler = _with_one_edit_undone(race, winner or race.start) + _with_one_edit_shrunk(race, race.leader())
        race.settle([new for new in dict.fromkeys(simpler) if new not in race.games] or _promising(race, guesses))
        idle_rounds += 1


def _promising(race: Race, guesses: Guesses) -> list[Steps]:
    """Return the untried sets of edits whose guessed effect is nearest to what the balance targets need.

    If some set already meets the targets, only smaller sets are returned.
    """
    winner, effects, errors = race.winner(), guesses.effects(), dict[Steps, float]()
    relevant = [index for index, effect in enumerate(effects) if effect or len(effects) <= _FEW_KNOBS]
    parents = [candidate for candidate in race.games if not winner or race.size(candidate) <= race.size(winner)]
    for parent in heapq.nsmallest(_PARENTS, parents, key=lambda candidate: race.miss(candidate, 1)):
        figure, estimate = race.worst(parent)
        needed = figure.hardening_needed(estimate.value)
        own = [index for index, knob in enumerate(race.knobs) if figure.is_about(knob.values[0].keys)]
        for index, step in _nearby_steps(race, parent, own or relevant):
            candidate, effect = _moved(parent, {index: step}), effects[index] * (step - parent[index])
            if candidate not in race.games and (not winner or race.size(candidate) < race.size(winner)):
                gap = min(abs(amount - effect) for amount in needed)
                error = gap + _GUESS_ERROR * abs(effect) + _EDIT_PENALTY * race.size(candidate)[0]
                if not winner or gap <= _NOISE + 2 * _GUESS_ERROR * abs(effect):
                    errors[candidate] = min(error, errors.get(candidate, error))
    return heapq.nsmallest(_AT_ONCE, errors, key=errors.__getitem__)


def _nearby_steps(race: Race, parent: Steps, knobs: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield pairs of an adjustable value's index (one of `knobs`) and an amount to try adding to that value.

    The amounts are all those near the one in the set of edits `parent`, and a few that are far from it.
    """
    for index in knobs:
        steps = race.knobs[index].steps
        here = steps.index(parent[index])
        yield from ((index, step) for place, step in enumerate(steps) if abs(place - here) in _DISTANCES)


def _affordable_candidates(race: Race) -> list[Steps]:
    """Return every set of edits no larger than the best that meets the targets, the smallest first.

    The list is empty if there are too many to play them all.
    """
    winner, affordable = race.winner(), int(_EXHAUSTIVE_ACTIONS / race.entry_cost)
    most_knobs = race.size(winner)[0] + sum(map(bool, race.start)) if winner else len(race.knobs)
    moves = [[(index, step) for step in knob.steps if step != knob.start] for index, knob in enumerate(race.knobs)]
    knob_sets = chain.from_iterable(combinations(filter(None, moves), count) for count in range(most_knobs + 1))
    candidates = (_moved(race.start, dict(chosen)) for knob_set in knob_sets for chosen in product(*knob_set))
    listed = list(islice(candidates, 20 * affordable + 2))
    small = [candidate for candidate in listed if not winner or race.size(candidate) <= race.size(winner)]
    return sorted(small, key=race.size) if next(candidates, None) is None and len(small) <= affordable else []


def _with_one_edit_undone(race: Race, candidate: Steps) -> list[Steps]:
    return [_moved(candidate, {index: start}) for index, start in enumerate(race.start) if candidate[index] != start]


def _with_one_edit_shrunk(race: Race, candidate: Steps) -> list[Steps]:
    """Return each set of edits that results from making one of the edits in `candidate` one notch smaller."""
    return [
        _moved(candidate, {index: knob.steps[knob.steps.index(step) + (1 if step < knob.start else -1)]})
        for index, (knob, step) in enumerate(zip(race.knobs, candidate, strict=True))
        if step != knob.start
    ]


def _moved(candidate: Steps, steps: dict[int, int]) -> Steps:
    """Return a copy of a set of edits with some amounts replaced. `steps` maps a value's index to its new amount."""
    return tuple(steps.get(index, step) for index, step in enumerate(candidate))
