"""The candidates that have been played, and what their games show.

A candidate's miss is the greatest of its figures' misses, so it meets the goals with a miss of 1 or less. Work is
counted in actions and not in seconds, so that a search repeats exactly.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sim7c.studies.tune.figures import Bench, Estimate
from sim7c.studies.tune.problem import Edits, Problem

FIRST_LOOK, GROWTH = 320, 3  # a candidate's first games, and their growth from one look to the next
_SURE, _SURE_AT_LAST, _SURELY_NOT = 2.6, 1.3, 3.0  # standard errors; before the ceiling they allow for many looks
_EFFORT = 1_500_000  # where games are quick, a close call may take this much work
_MOST_WORK = 60_000_000  # after which a search of one cell stops refining
_BUILDING, _BUILDING_A_CARD = 4000, 220  # making one variant takes about as long as this many actions
_SET_UP = 4  # dealing a game takes about as long as this many actions
_MOST_GAMES = 2_000_000
_WIDTH = 2  # a round plays at most this many times the games of a close call


class Stopped(Exception):
    """The user or the budget has ended the search."""


class Look(NamedTuple):
    """A candidate's figures after so many games, with intervals of two standard errors."""

    edits: Edits
    games: int
    estimates: list[Estimate]


class Race:
    """Every candidate of one problem so far. `watch` is called before any games, and may raise `Stopped`."""

    def __init__(self, problem: Problem, bench: Bench, watch: Callable[["Race"], None]) -> None:
        self.problem, self.bench, self._watch = problem, bench, watch
        self.games: dict[Edits, int] = {(): FIRST_LOOK}
        self._estimates: dict[tuple[Edits, int, float], list[Estimate]] = {}
        figures, unedited = problem.figures, problem.version(())
        bench.play(figures, [unedited], FIRST_LOOK)
        own = {trial for one in figures for trial in one.trials(bench, unedited) + one.searched(bench, unedited)}
        searched = {trial for one in figures for trial in one.searched(bench, unedited)}
        self.effort = sum(trial.actions / trial.games + _SET_UP for trial in [*own, *searched] if trial.games)
        """The work of one game in every cell."""
        self.effort = round(self.effort, 3)
        self.building = sum(_BUILDING + _BUILDING_A_CARD * len(trial.spec.scenario.content.cards) for trial in own)
        self.ceiling = int(min(max(_EFFORT / self.effort, *(one.games for one in figures), FIRST_LOOK), _MOST_GAMES))
        """The most games that a candidate plays."""
        self.looks = [Look((), FIRST_LOOK, self.estimates((), 2))]
        self.work_left = _MOST_WORK * len(own) ** 0.5 + 4 * self.ceiling * self.effort

    def next_games(self, edits: Edits) -> int:
        """Return the games that a candidate has after its next look."""
        return min(self.games[edits] * GROWTH, self.ceiling) if edits in self.games else FIRST_LOOK

    def work(self, edits: Edits) -> float:
        """Return the work of a candidate's next look."""
        more = self.next_games(edits) - self.games.get(edits, 0)
        return more * self.effort + self.building * (edits not in self.games)

    def look(self, candidates: Iterable[Edits]) -> None:
        """Play each candidate's next games."""
        due: dict[int, list[Edits]] = {}
        for edits in dict.fromkeys(candidates):
            self.work_left -= self.work(edits)
            due.setdefault(self.next_games(edits), []).append(edits)
        for games, alike in due.items():
            at_once = max(int(_EFFORT / (self.building + games * self.effort)), 1)  # so that a stop is seen soon
            for first in range(0, len(alike), at_once):
                self._watch(self)
                self.bench.play(self.problem.figures, map(self.problem.version, alike[first : first + at_once]), games)
                self.games |= dict.fromkeys(alike[first : first + at_once], games)
                self.looks += [Look(edits, games, self.estimates(edits, 2)) for edits in alike[first : first + at_once]]

    def estimates(self, edits: Edits, z: float = _SURE) -> list[Estimate]:
        """Return the candidate's figures, with intervals of `z` standard errors."""
        key, version = (edits, self.games[edits], z), self.problem.version(edits)
        if key not in self._estimates:
            self._estimates[key] = [figure.estimate(self.bench, version, z) for figure in self.problem.figures]
        return self._estimates[key]

    def miss(self, edits: Edits) -> float:
        """Return the best estimate of the candidate's miss."""
        found = zip(self.problem.figures, self.estimates(edits), strict=True)
        return float(max(figure.band.miss(estimate.value) for figure, estimate in found))

    def miss_between(self, edits: Edits, z: float) -> tuple[float, float]:
        """Return the confidence interval of the candidate's miss."""
        found = zip(self.problem.figures, self.estimates(edits, z), strict=True)
        least, most = zip(*(figure.band.miss_between(estimate) for figure, estimate in found), strict=True)
        return max(least), max(most)

    def meets(self, edits: Edits) -> bool:
        """Whether it lies within every band, with room for its error."""
        return self.miss_between(edits, _SURE_AT_LAST if self.games[edits] >= self.ceiling else _SURE)[1] <= 1

    def is_open(self, edits: Edits) -> bool:
        """Whether more games might show that it meets the goals."""
        if edits not in self.games:
            return True
        return self.games[edits] < self.ceiling and not self.meets(edits) and not self._is_out(edits)

    def _is_out(self, edits: Edits) -> bool:
        return self.miss_between(edits, _SURELY_NOT)[0] > 1

    def best(self) -> Edits | None:
        """Return the smallest candidate that meets the goals; among equals, the one nearest their centre."""
        met = filter(self.meets, self.games)
        return min(met, key=lambda edits: (self.problem.size(edits), self.miss(edits)), default=None)

    def nearest(self) -> Edits:
        """Return the best candidate so far, whether or not it meets the goals. One with few games is trusted less."""
        best = self.best()
        return min(self.games, key=lambda edits: self.miss_between(edits, 1)[1]) if best is None else best

    def settle(self, candidates: Iterable[Edits]) -> None:
        """Play these until none is open. If many stay close, only the closest go on."""
        alive = list(candidates)
        while alive := list(filter(self.is_open, alive)):
            self.look(alive)
            alive = sorted(filter(self.is_open, alive), key=self.miss)
            alive = [one for rank, one in enumerate(alive) if rank * self.next_games(one) < _WIDTH * self.ceiling]

    def closest(self, candidates: Sequence[Edits]) -> Edits:
        """Return the candidate with the least miss; or a smaller one, if the games cannot tell them apart."""
        alive = list(candidates)
        self.look(edits for edits in alive if edits not in self.games)
        for kept in (16, 8, 4, 3):
            alive = sorted(alive, key=lambda edits: (self.miss(edits), self.problem.size(edits)))[:kept]
            bar = self.miss_between(alive[0], 2)[1]
            alive = [edits for edits in alive if self.miss_between(edits, 2)[0] <= bar]
            fewest = min(self.games[edits] for edits in alive)
            self.look(edits for edits in alive if self.games[edits] == fewest < self.ceiling)
        bar = self.miss_between(min(alive, key=self.miss), 1)[1]
        return min((edits for edits in alive if self.miss(edits) <= bar), key=self.problem.size, default=alive[0])
