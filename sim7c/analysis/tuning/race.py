"""Racing candidates: all play a few games, and only those that might still win play more.

A candidate's miss is how far its worst cell lies from the centre of its band, in units of the band's reach. So it meets
the target if its miss is 1 or less.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sim7c.analysis.tuning.problem import Edits, Problem
from sim7c.engine.units import SURE
from sim7c.runner.trials import Trial, Trials

Rates = NDArray[np.float64]

FIRST_ROUND = 256
_SURE, _SURE_AT_LAST = 3.3, 2.0  # standard errors: the first must allow for many looks at many candidates
_EFFORT = 12_000_000  # the actions that a close call may take in one cell
_MOST_WORK = 280_000_000  # and those after which a search of one cell stops refining
_BUILDING, _BUILDING_A_CARD = 25_000, 250  # making one variant takes about as long as this many actions
_MOST_GAMES = 2_000_000
_WIDTH = 2  # a round plays at most this many times the games of a close call


class Race:
    """Every candidate tried so far. All play the same game numbers."""

    def __init__(self, problem: Problem, trials: Trials) -> None:
        self.problem, self.trials = problem, trials
        self.tried: dict[Edits, list[Trial]] = {(): [Trial(cell, tallied=True) for cell in problem.cells]}
        self.centres, self._reaches = np.array(problem.bands).T
        self.play([()], 4 * FIRST_ROUND)
        self.effort = sum(trial.effort for trial in self.tried[()])
        affordable = _EFFORT * len(problem.cells) ** 0.5 / self.effort
        self.ceiling = int(min(max(affordable, (2.5 / self._reaches.min()) ** 2, 4 * FIRST_ROUND), _MOST_GAMES))
        """The most games that a candidate plays."""
        self.building = sum(_BUILDING + _BUILDING_A_CARD * len(cell.scenario.content.cards) for cell in problem.cells)

    @property
    def work_left(self) -> float:
        """The share of the search's allowance of work that is not yet spent."""
        played = sum(trial.effort * trial.games for trials in self.tried.values() for trial in trials)
        return float(1 - (played + self.building * len(self.tried)) / (_MOST_WORK * len(self.problem.cells) ** 0.5))

    @cached_property
    def uses(self) -> list[float]:
        """For each knob, how often its action is taken in the unedited games; once, if it belongs to no action."""
        taken: defaultdict[str, float] = defaultdict(float)
        for trial in self.tried[()]:
            for action, count in zip(self.trials.cell(trial).names.actions, trial.tally["taken"], strict=True):
                taken[action.path] += count / trial.games / len(self.problem.cells)
        owners = (list(accumulate(knob.path.split("."), "{}.{}".format)) for knob in self.problem.knobs)
        return [next((taken[path] for path in paths if path in taken), 1.0) for paths in owners]

    def play(self, candidates: Iterable[Edits], games: int) -> None:
        """Bring each candidate up to this many games in every cell."""
        due = []
        for edits in candidates:
            if edits not in self.tried:
                self.tried[edits] = [Trial(cell, self.problem.changes(edits)) for cell in self.problem.cells]
            due += self.tried[edits]
        self.trials.play(due, games)

    def games(self, edits: Edits) -> int:
        """Return how many games the candidate has played in each cell."""
        return self.tried[edits][0].games

    def rates(self, edits: Edits, games: int | None = None) -> Rates:
        """Return the candidate's win rates over its first games, kept just short of 0 and 1."""
        scores = [trial.scores[:games] for trial in self.tried[edits]]
        return np.array([(own.sum() / SURE + 0.5) / (len(own) + 1) for own in scores])

    def misses(self, rates: Rates) -> Rates:
        """Return how far each row of win rates is from the target."""
        return np.asarray((np.abs(rates - self.centres) / self._reaches).max(axis=-1))

    def miss(self, edits: Edits) -> float:
        """Return the best estimate of the candidate's miss."""
        return float(self.misses(self.rates(edits)))

    def miss_between(self, edits: Edits, z: float) -> tuple[float, float]:
        """Return the confidence interval of the candidate's miss."""
        low, high = np.array([trial.interval(z) for trial in self.tried[edits]]).T
        return float(self.misses(np.clip(self.centres, low, high))), float(max(self.misses(low), self.misses(high)))

    def meets(self, edits: Edits) -> bool:
        """Whether it lies within every band, with room for its error."""
        return self.miss_between(edits, _SURE_AT_LAST if self.games(edits) >= self.ceiling else _SURE)[1] <= 1

    def may_meet(self, edits: Edits) -> bool:
        """Whether its games leave it open that it lies within every band."""
        return self.miss_between(edits, _SURE_AT_LAST)[0] <= 1

    def winner(self, candidates: Iterable[Edits]) -> Edits | None:
        """Return the smallest candidate that meets the target; among equals, the one nearest its centre."""
        alive, games = list(dict.fromkeys(candidates)), FIRST_ROUND
        while True:
            self.play(alive, games)
            alive = sorted((one for one in alive if self.miss_between(one, _SURE)[0] <= 1), key=self.miss)
            best = min(filter(self.meets, alive), key=self._rank, default=None)
            rivals = [one for one in alive if one != best and (best is None or self._may_beat(one, best))]
            if not rivals or games >= self.ceiling:
                return best
            games = min(2 * games, self.ceiling)
            alive = rivals[: _WIDTH * self.ceiling // games] + ([] if best is None else [best])

    def _rank(self, edits: Edits) -> tuple[int, bool, int]:
        """Order candidates by their number of edits, then by how surely they meet the target, then by step size."""
        count, steps = self.problem.size(edits)
        return count, self.miss_between(edits, _SURE)[1] > 1, steps

    def _may_beat(self, rival: Edits, best: Edits) -> bool:
        size = self.problem.size
        if size(rival) != size(best):
            return size(rival) < size(best)
        undecided = self.miss_between(rival, _SURE)[0] < self.miss_between(best, _SURE)[1]
        return undecided and self.games(rival) < self.ceiling // 8

    def closest(self, candidates: Sequence[Edits]) -> Edits:
        """Return the candidate with the least miss; or a smaller one, if the games cannot tell them apart."""
        alive, games = list(candidates), 4 * FIRST_ROUND
        for kept in (48, 12, 4):
            self.play(alive, FIRST_ROUND)
            alive = sorted(alive, key=lambda edits: (self.miss(edits), self.problem.size(edits)))[:kept]
            self.play(alive, min(games, self.ceiling))
            games *= 4
        bar = self.miss_between(min(alive, key=self.miss), 1)[1]
        return min((edits for edits in alive if self.miss(edits) <= bar), key=self.problem.size, default=alive[0])
