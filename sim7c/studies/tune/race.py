"""A race between sets of edits: each plays more games for as long as it is unclear whether it meets the targets.

A set of edits is called a candidate. Its *miss* is its distance from the balance target that it meets worst, on a scale
where 0 is the centre of the target range and 1 is its edge. Work is counted in actions played and not in seconds, so
that a search always repeats exactly.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from sim7c.runner import Budget
from sim7c.stats import Estimate
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import Figure, play_figures
from sim7c.studies.tune.knobs import Knob, Steps

FIRST_GAMES = 320  # the games that every set of edits plays when it is first tried
_GROWTH = 3  # the factor by which the games for a set of edits grow from one round to the next
# A set of edits is accepted or rejected when its result is this many standard errors inside or outside the target
# range. The large numbers allow for testing after every round; the small one applies once all its games are played.
_Z_TO_ACCEPT, _Z_TO_ACCEPT_AT_LAST, _Z_TO_REJECT = 2.6, 1.3, 3.0
# A set of edits plays further games only if it may be near the centre of every target range. "Near" means at most
# `_LIKELY_MISS` of the distance from the centre to the edge. Its estimates may miss that zone by `_Z_TO_DROP` standard
# errors.
_LIKELY_MISS, _Z_TO_DROP = 0.7, 2.0
# A set of edits may always play about this many actions in all. Short games are thus measured more precisely.
_MOST_ACTIONS = 1_000_000
_MOST_GAMES = 2_000_000
# The search checks whether it must stop after about this many games, or after one set of edits if that plays more.
_GAMES_BETWEEN_CHECKS = 2000
# The time to deal a game, to build an edited version of the game, and to build each card of it. Each is given as the
# number of actions that could be played in that time.
_DEALING, _BUILDING, _BUILDING_A_CARD = 4, 4000, 220


class Stopped(Exception):
    """The user or the time budget has ended the search."""


class Race:
    """The sets of edits (candidates) that have been played in a search to meet some balance targets.

    Creating a race plays its starting candidate.

    Attributes:
        figures: The measured quantities that must lie within their target ranges.
        knobs: The values that may be edited. A candidate gives the amount to add to each.
        start: The candidate that makes no further edit.
        games: The number of games that each candidate has played.
        estimates: For each candidate that has played, its estimate of each figure.
        most_games: The most games that one candidate plays.
        entry_cost: The work, in actions, of building a new candidate and playing its first games.
    """

    def __init__(
        self, figures: Sequence[Figure], knobs: Sequence[Knob], base: Edition, watch: Callable[["Race"], None]
    ) -> None:
        """Start comparing sets of edits to the scenario `base`, and play the set that changes nothing further.

        `figures` are the quantities that have targets, and `knobs` are the values that may be edited. `watch` is called
        before any further games, and may raise `Stopped`.
        """
        self.figures, self.knobs, self._base, self._watch = figures, knobs, base, watch
        self.start = tuple(knob.start for knob in knobs)
        self.games, self.estimates = dict[Steps, int](), dict[Steps, list[Estimate]]()
        self._record([self.start], FIRST_GAMES)
        tallies = [self.edition(self.start).tally(figure.cell) for figure in figures]
        game_cost = sum(tally.mean("actions") + _DEALING for tally in tallies)
        building = _BUILDING + _BUILDING_A_CARD * len(figures[0].cell.scenario.content.cards)
        self.entry_cost = len(figures) * building + FIRST_GAMES * game_cost
        needed = (FIRST_GAMES, int(_MOST_ACTIONS / game_cost), *(figure.games for figure in figures))
        self.most_games = min(max(needed), _MOST_GAMES)

    def edition(self, candidate: Steps) -> Edition:
        """Return the scenario with a candidate's edits applied. The candidate gives the amount to add to each value."""
        edits = (edit for knob, step in zip(self.knobs, candidate, strict=True) for edit in knob.overrides(step))
        return replace(self._base, edits=tuple(edits))

    def size(self, candidate: Steps) -> tuple[int, int]:
        """Return the size of a set of edits: the number of values newly changed, and then the total change."""
        moved = [(step, start) for step, start in zip(candidate, self.start, strict=True) if step != start]
        return sum(not start for _, start in moved), sum(abs(step - start) for step, start in moved)

    def miss(self, candidate: Steps, z: float = 0) -> float:
        """Return how far a set of edits is from the balance target that it meets worst.

        The distance is 0 at the centre of the target range and 1 at its edge, so 1 or less means that all targets are
        met.

        With a positive `z` this is the upper end of an interval of `z` standard errors, and with a negative `z` the
        lower end.
        """
        pairs = zip(self.figures, self.estimates[candidate], strict=True)
        return max(figure.band.miss_interval(estimate, abs(z))[1 if z > 0 else 0] for figure, estimate in pairs)

    def worst(self, candidate: Steps) -> tuple[Figure, Estimate]:
        """Return the measured quantity that is furthest from its target under this set of edits, and its estimate."""
        pairs = zip(self.figures, self.estimates[candidate], strict=True)
        return max(pairs, key=lambda pair: pair[0].band.miss(pair[1].value))

    def meets(self, candidate: Steps) -> bool:
        """Return whether a set of edits meets every balance target, by more than chance would explain."""
        finished = self.games[candidate] >= self.most_games
        return self.miss(candidate, _Z_TO_ACCEPT_AT_LAST if finished else _Z_TO_ACCEPT) <= 1

    def winner(self) -> Steps | None:
        """Return the smallest set of edits that meets the targets, or None.

        Ties go to the set that comes nearest to the centres of the target ranges.
        """
        accepted = filter(self.meets, self.games)
        return min(accepted, key=lambda candidate: (self.size(candidate), self.miss(candidate)), default=None)

    def leader(self) -> Steps:
        """Return the smallest set of edits that meets the targets, or else the one that comes closest.

        One standard error is added to each set's distance from the targets, which counts against sets that have played
        few games.
        """
        return self.winner() or min(self.games, key=lambda candidate: self.miss(candidate, 1))

    def play(self, candidates: Iterable[Steps], games: int = FIRST_GAMES) -> None:
        """Play each of these sets of edits until it has this many games."""
        due = [candidate for candidate in candidates if self.games.get(candidate, 0) < games]
        at_once = max(_GAMES_BETWEEN_CHECKS // games, 1)
        for first in range(0, len(due), at_once):
            self._watch(self)
            self._record(due[first : first + at_once], games)

    def settle(self, candidates: Sequence[Steps], *, thorough: bool = False) -> None:
        """Play some sets of edits in rounds, keeping fewer each round, until one meets the targets or none is left.

        Only those that are likely to meet the targets are kept, or with `thorough` any that has not clearly missed one.
        """
        z, greatest_miss, finalists = (_Z_TO_REJECT, 1, 2) if thorough else (_Z_TO_DROP, _LIKELY_MISS, 1)
        self.play(candidates, games := FIRST_GAMES)
        while candidates and games < self.most_games and not any(map(self.meets, candidates)):
            games = min(games * _GROWTH, self.most_games)
            possible = (candidate for candidate in candidates if self.miss(candidate, -z) <= greatest_miss)
            candidates = sorted(possible, key=self.miss)[: finalists * self.most_games // games]
            self.play(candidates, games)

    def closest(self, candidates: Sequence[Steps]) -> Steps:
        """Return the set of edits that comes closest to the targets, or a smaller one that is about as close."""
        self.play(candidates, games := FIRST_GAMES)
        for kept in (16, 8, 4, 3):
            bar, games = self.miss(min(candidates, key=self.miss), 2), min(games * _GROWTH, self.most_games)
            rivals = (candidate for candidate in candidates if self.miss(candidate, -2) <= bar)
            candidates = sorted(rivals, key=lambda candidate: (self.miss(candidate), self.size(candidate)))[:kept]
            self.play(candidates, games)
        bar = self.miss(min(candidates, key=self.miss), 1)
        return min((candidate for candidate in candidates if self.miss(candidate) <= bar), key=self.size)

    def _record(self, candidates: Sequence[Steps], games: int) -> None:
        play_figures(self.figures, editions := list(map(self.edition, candidates)), Budget(games))
        for candidate, edition in zip(candidates, editions, strict=True):
            self.games[candidate] = games
            self.estimates[candidate] = [figure.estimate(edition) for figure in self.figures]
