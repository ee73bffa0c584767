"""The greedy search for the fewest and smallest edits that meet some goals. docs/methods.md describes it.

The search chooses what to play from a rough guess at each knob's effect. Only games decide which candidate wins.
"""

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, groupby, islice, product
from typing import NamedTuple

from sim7c.content.paths import dotted
from sim7c.studies.tune.knobs import Steps
from sim7c.studies.tune.race import Race, Stopped

_EXHAUSTIVE_ACTIONS = 2_000_000  # every smaller candidate is played if that takes no more work than this
_AT_ONCE = 6  # the number of new candidates in one round of the greedy search
# The search gives up after this many rounds without progress: before any candidate meets the goals, and afterwards.
_PATIENCE, _PATIENCE_WITH_A_WINNER = 8, 3
_CLEARLY_SMALLER = 0.97  # a miss counts as progress only if it is below this share of the least miss so far
_MOST_CANDIDATES = 400
_FEW_KNOBS = 16  # with more knobs than this, those of actions that the party never takes are not tried
_PARENTS = 12  # a new candidate differs in one knob from one of this many candidates that are closest to the goals
# The numbers of places by which one change may move a knob along its list of allowed steps.
_DISTANCES = frozenset({1, 2, 3, 4, 5, 6, *(2**power for power in range(3, 11))})
_GUESS_ERROR = 0.3  # a guessed effect is typically wrong by this share of its size
_NOISE = 0.2  # the typical sampling error in the log-odds of a win, after a candidate's first games
_EDIT_PENALTY = 0.3  # a candidate with one more edit is played first only if its guessed log-odds are this much nearer
_UNKNOWN_EFFECT = 0.3  # the guessed effect of one step in a value that belongs to no action, such as a rule
_CARDS_PER_STEP = {"need": 1.2, "failure": 0.3}  # what one step costs each time that its action is taken, if not 1 card


class SearchOutcome(NamedTuple):
    """What a search found."""

    best: Steps  # the smallest candidate that meets the goals, or else the closest one
    runner_up: Steps  # the closest other candidate whose estimates meet the goals; or `best` again, if there is none
    exhaustive: bool  # whether every smaller candidate was played; or, if none meets the goals, every candidate
    met: bool


def search(race: Race, *, smallest: bool = True) -> SearchOutcome:
    """Find the smallest candidate that meets the goals, or else the closest. Without `smallest`, any winner will do."""
    try:
        race.settle([race.start], thorough=True)
        if not race.winner() and not _affordable_candidates(race):
            _bisect(race)
            _improve_greedily(race, smallest=smallest)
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


def guessed_effects(race: Race) -> list[float]:
    """Guess how much one step up in each knob lowers the log-odds of a win, from how often its action is taken.

    The actions are counted at the start and in the leading candidate, whose games may get further.
    """
    samples = list(product(race.figures, map(race.edition, (race.start, race.leader()))))
    card_effect = defaultdict[str, float](float)
    for figure, edition in samples:
        tally, actions = edition.tally(figure.cell), edition.variant(figure.cell).unplanned().names.actions
        # The more cards a game draws, the more it depends on luck, and so the less one card decides.
        weight = (1 + tally.total("cards") / tally.games) ** -0.5 / tally.games / len(samples)
        for action, taken in zip(actions, tally.statistic("actions.taken", len(actions)).tolist(), strict=True):
            card_effect[action.path] += weight * taken

    def effect(keys: Sequence[str | int]) -> float:
        depth = 3 if keys[0] in ("areas", "modes") else 4
        if dotted(keys[:depth]) not in card_effect:
            return _UNKNOWN_EFFECT
        return card_effect[dotted(keys[:depth])] * _CARDS_PER_STEP.get(str(keys[depth]), 1)

    return [round(sum(value.hardening * effect(value.keys) for value in knob.values), 9) for knob in race.knobs]


def _bisect(race: Race) -> None:
    """Move the strongest knobs to their limits one after another, and find by bisection where that passes the goals.

    This needs only to know whether a candidate is too easy or too hard, so it also works when every game is won.
    """
    (figure, estimate), effects = race.worst(race.start), guessed_effects(race)
    needed, place = figure.hardening_needed(estimate.value), race.figures.index(figure)
    helpful = {
        index: [step for step in knob.steps if (step - knob.start) * effects[index] * sum(needed) > 0]
        for index, knob in enumerate(race.knobs)
    }
    # A knob that was edited for fewer players comes first, because moving it further adds no edit.
    order = sorted(helpful, key=lambda index: (not race.start[index], -abs(effects[index]) * len(helpful[index])))
    moves = [
        (index, step) for index in order for step in helpful[index][:: 1 if effects[index] * needed[0] > 0 else -1]
    ]

    def passes_the_goal(move: int) -> bool:
        race.play([candidate := _moved(race.start, dict(moves[: move + 1]))])
        return figure.hardening_needed(race.estimates[candidate][place].value)[0] * needed[0] <= 0

    bisect_left(range(len(moves)), True, key=passes_the_goal)
    race.settle(list(race.games))


def _improve_greedily(race: Race, *, smallest: bool) -> None:
    """Race new candidates near the closest so far, for as long as that finds a closer one or a smaller winner."""
    record, idle_rounds = (True, math.inf), 0
    while len(race.games) < _MOST_CANDIDATES and (not (winner := race.winner()) or smallest):
        # A round makes progress if it finds a winner with fewer edits, or until there is one, a clearly smaller miss.
        score = race.size(winner)[0] if winner else race.miss(race.leader(), 1)
        if (not winner, score / _CLEARLY_SMALLER) < record:
            record, idle_rounds = (not winner, score), 0
        if idle_rounds == (_PATIENCE_WITH_A_WINNER if winner else _PATIENCE):
            break
        simpler = _with_one_edit_undone(race, winner or race.start) + _with_one_edit_shrunk(race, race.leader())
        race.settle([new for new in dict.fromkeys(simpler) if new not in race.games] or _promising(race))
        idle_rounds += 1


def _promising(race: Race) -> list[Steps]:
    """Return the new candidates, smaller than any winner, whose guessed effect is nearest to what the goals need."""
    winner, effects, errors = race.winner(), guessed_effects(race), dict[Steps, float]()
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
    """Yield each of these knobs' indices with each step to try: all those near the parent's, and a few far off."""
    for index in knobs:
        steps = race.knobs[index].steps
        here = steps.index(parent[index])
        yield from ((index, step) for place, step in enumerate(steps) if abs(place - here) in _DISTANCES)


def _affordable_candidates(race: Race) -> list[Steps]:
    """Return every candidate that is no larger than the winner, the smallest first; or none, if they are too many."""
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
    """Return each candidate that results from moving one edited knob a single step back towards its start."""
    return [
        _moved(candidate, {index: knob.steps[knob.steps.index(step) + (1 if step < knob.start else -1)]})
        for index, (knob, step) in enumerate(zip(race.knobs, candidate, strict=True))
        if step != knob.start
    ]


def _moved(candidate: Steps, steps: dict[int, int]) -> Steps:
    """Return a copy of a candidate in which the knobs with these indices have these steps."""
    return tuple(steps.get(index, step) for index, step in enumerate(candidate))
