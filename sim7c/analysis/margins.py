"""The margin: the strain at which half of the games are won. docs/methods.md gives the method.

A strain is a whole number, so the win rate between two strains is taken to lie on the straight line between theirs.
Every strain plays the same game numbers. The search is written as generators, which yield the games that they need,
so that `run_searches` can play the games of many curves together.
"""

import math
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from statistics import NormalDist
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.engine.units import SURE
from sim7c.runner.intervals import Interval, Z
from sim7c.runner.trials import BATCH, Trial, Trials

T = TypeVar("T")
Search = Generator[dict[Trial, int], None, T]
"""Yields trials with the games that each must have, and is resumed once they are played."""

FIRST_GAMES = 100  # at each strain of the first rough search
GROWTH = 4  # of the games, from one search to the next
_FIRST_STEP = 16
_ERRORS = Z * np.linspace(1, -1, 33)  # standard errors, from the low end of an interval to its high end
_NORMAL_GRID = [NormalDist().inv_cdf((index + 0.5) / 60) for index in range(60)]  # equally likely errors
_WIDEST_GAP = 8  # standard errors between the win rates of two strains that a straight line may join
_NEAR = 0.2  # a variant whose win rate is this close to a half at its baseline's break-even needs no rough search

NEVER_WON = f"no game is won, even at a strain of {limits.LEAST_STRAIN}"
ALWAYS_WON = f"most games are won at any strain up to {limits.STRAIN:,}, so the deck is no danger"
LOST_OTHERWISE = "most games are lost to doom or by elimination, which no strain changes"
STALLING = f"games stall so often that fewer than half are won, even at a strain of {limits.LEAST_STRAIN}"
SELDOM_WON = f"fewer than half of the games are won, even at a strain of {limits.LEAST_STRAIN}"
TOO_FLAT = "at one end of the scale of strains, these games cannot tell the win rate from a half"


class Place(NamedTuple):
    """A point on the line between two played strains."""

    left: int
    right: int
    fraction: float

    @property
    def strain(self) -> float:
        """Where it is."""
        return self.left + self.fraction * (self.right - self.left)


@dataclass(frozen=True)
class Margin:
    """A margin with its 95% interval, or the reason why there is none."""

    games: int  # at each strain
    reason: str | None = None
    places: tuple[Place, ...] = ()  # the low end, the estimate and the high end
    profile: tuple[float, ...] = ()  # where the win rate is each of `_ERRORS` above a half
    cards_per_point: float = 0.0  # a hundredth of the cards that a won game draws there
    settled: bool = True  # false if more games might find the margin that these did not

    @property
    def value(self) -> float:
        """The estimate, if there is no `reason`."""
        return self.places[1].strain

    @property
    def interval(self) -> Interval:
        """The interval, if there is no `reason`."""
        return Interval(self.places[0].strain, self.places[2].strain)

    def given(self, errors: NDArray[Any]) -> NDArray[Any]:
        """Return the true margin, if luck had lowered the win rates by so many standard errors."""
        slopes = np.diff(self.profile) / -np.diff(_ERRORS)
        beyond = np.minimum(errors + Z, 0) * slopes[0] + np.maximum(errors - Z, 0) * slopes[-1]
        return np.asarray(np.interp(errors, -_ERRORS, self.profile) + beyond)

    @property
    def strains(self) -> list[int]:
        """The played strains that it rests on."""
        return sorted({strain for place in self.places for strain in place[:2]})


class StrainCurve:
    """One variant's games at several strains. `trial` holds those at the strain that its rules give."""

    def __init__(self, trial: Trial, trials: Trials) -> None:
        self.trial, self._trials = trial, trials
        self._points: dict[int, Trial] = {}
        self._found: dict[int, Margin] = {}  # by the games at each strain

    @cached_property
    def own_strain(self) -> int:
        """The `rules.strain` of the variant."""
        return self._trials.strain_of(self.trial)

    @property
    def margin(self) -> Margin:
        """The margin from the most games so far."""
        return self._found[max(self._found)]

    def at(self, strain: int) -> Trial:
        """Return the trial at this strain, which may have no games yet."""
        if strain == self.own_strain:
            return self.trial
        if strain not in self._points:
            own = self.trial
            self._points[strain] = Trial(own.spec, own.changes, own.first, added_strain=strain - self.own_strain)
        return self._points[strain]

    def scores(self, margin: Margin) -> NDArray[Any]:
        """Return each game's part in a margin: its scores at the two nearest strains, weighted by their nearness."""
        left, right, fraction = margin.places[1]
        return (1 - fraction) * self._scores(left, margin.games) + fraction * self._scores(right, margin.games)

    def search(self, games: int, near: Sequence[int] = ()) -> Search[Margin]:
        """Find the margin with this many games at each strain. `near` are strains that it is expected to lie among."""
        if games not in self._found:
            found = yield from self._search(games, near)
            self._found.setdefault(games, found)
        return self._found[games]

    def _search(self, games: int, near: Sequence[int]) -> Search[Margin]:
        if self.trial.games >= min(games, FIRST_GAMES) and self.trial.other_losses > 0.5:
            return Margin(games, LOST_OTHERWISE)
        earlier = max((count for count in self._found if count < games), default=0)
        if near and not earlier:
            rough = min(games, FIRST_GAMES)
            yield {self.at(strain): rough for strain in near}
            if min(abs(self._scores(strain, rough).mean() - 0.5) for strain in near) < _NEAR:
                return (yield from self._narrow(games, near))
        if games <= 2 * FIRST_GAMES and not earlier:
            return (yield from self._narrow(games, near or [0]))
        if earlier * GROWTH < games:
            earlier = math.ceil(games / GROWTH)
        before = yield from self.search(earlier)
        if before.reason:
            return Margin(games, before.reason) if before.settled else (yield from self._narrow(games, [0]))
        low, high = math.floor(before.interval.low), math.ceil(before.interval.high)
        if near and near[0] <= before.value <= near[-1]:
            return (yield from self._narrow(games, near))
        return (yield from self._narrow(games, before.strains if games < 2 * earlier else [low, high]))

    def _narrow(self, games: int, start: Iterable[int]) -> Search[Margin]:
        """Play further strains until the ends of the interval lie between played ones, and close enough to them."""
        strains = sorted(set(start))
        while True:
            yield {self.at(strain): games for strain in strains}
            step = strains[-1] - strains[0] or _FIRST_STEP
            first, last = (self._scores(strain, games).mean() - 0.5 for strain in (strains[0], strains[-1]))
            reach = Z * 0.5 / math.sqrt(games)
            if last > reach and strains[-1] == limits.STRAIN:
                return Margin(games, ALWAYS_WON)
            if first < -reach and strains[0] == limits.LEAST_STRAIN:
                return Margin(games, self._why_not_won(), settled=first < -2 * reach)
            more = {max(strains[0] - step, limits.LEAST_STRAIN)} if first <= reach else set()
            more |= {min(strains[-1] + step, limits.STRAIN)} if last >= -reach else set()
            if more and more <= set(strains):
                return Margin(games, TOO_FLAT, settled=False)
            if not more:
                crossings = self._crossings(strains, games)
                places = crossings[0], crossings[len(crossings) // 2], crossings[-1]
                cards = self._cards_in_a_win(places[1])
                more = {self._middle(place) for place in places if not self._is_straight(place, games, cards)}
                if not more:
                    return Margin(games, None, places, tuple(one.strain for one in crossings), cards / 100)
            strains = sorted({*strains, *more})

    def _scores(self, strain: int, games: int) -> NDArray[np.float64]:
        return self.at(strain).scores[:games] / SURE

    def _crossings(self, strains: Sequence[int], games: int) -> list[Place]:
        """Return, for each of `_ERRORS`, where the win rate lies that many standard errors above a half.

        Luck can make the curve cross more than once. Then the first crossing counts, and below a half the last.
        """
        scores = np.array([self._scores(strain, games) for strain in strains])
        rates, discordant = scores.mean(axis=1).tolist(), np.square(np.diff(scores, axis=0)).mean(axis=1).tolist()
        variances, places = [_variance_at_a_half(own) for own in scores], []
        for errors in _ERRORS.tolist():
            levels = [0.5 + errors * math.sqrt(variance / games) for variance in variances]
            above = [rate > level for rate, level in zip(rates, levels, strict=True)]
            falls = [at for at, (before, after) in enumerate(pairwise(above)) if before and not after]
            at, fraction = falls[-1 if errors < 0 else 0], 0.5
            for _ in range(8):  # between two strains the variance is lower, by an amount that depends on the fraction
                variance = variances[at] + fraction * (variances[at + 1] - variances[at])
                level = 0.5 + errors * math.sqrt(max(variance - fraction * (1 - fraction) * discordant[at], 0) / games)
                fraction = min(max((rates[at] - level) / max(rates[at] - rates[at + 1], 1e-12), 0), 1)
            places.append(Place(strains[at], strains[at + 1], fraction))
        return places

    def _is_straight(self, place: Place, games: int, cards: float) -> bool:
        """Whether a line between the two strains errs by little beside luck.

        The curve bends over a wide gap. It also falls in steps, one for each card due, which are wide if few are drawn.
        """
        width = place.right - place.left
        left, right = self._scores(place.left, games), self._scores(place.right, games)
        gap, error = left.mean() - right.mean(), math.sqrt(max(map(_variance_at_a_half, (left, right))) / games)
        return width == 1 or bool(gap <= min(error * min(_WIDEST_GAP, width * cards / 100), 0.25))

    @staticmethod
    def _middle(place: Place) -> int:
        """Return a strain strictly between the two, near the place but within their middle half."""
        strain = round(place._replace(fraction=min(max(place.fraction, 0.25), 0.75)).strain)
        return min(max(strain, place.left + 1), place.right - 1)

    def _cards_in_a_win(self, place: Place) -> float:
        both = self.at(place.left), self.at(place.right)
        return sum(trial.cards_in_wins for trial in both) / max(sum(trial.wins for trial in both), 1)

    def _why_not_won(self) -> str:
        easiest = self.at(limits.LEAST_STRAIN)
        unwon = 1 - easiest.rate
        if easiest.other_losses > unwon / 2:
            return LOST_OTHERWISE
        if not easiest.wins and not self.trial.wins:
            return NEVER_WON
        return STALLING if easiest.stalled / easiest.games > unwon / 2 else SELDOM_WON


def _variance_at_a_half(scores: NDArray[np.float64]) -> float:
    """Return the variance that such scores have at a win rate of a half. For plain wins it is 0.25.

    A few games that are won or lost outright are added, since these games may have missed them.
    """
    return 0.25 - float(scores @ (1 - scores)) / (len(scores) + Z * Z)


def paired_interval(after: Margin, before: Margin, correlation: float, z: float = Z) -> Interval:
    """Return the interval of a difference of margins: its middle 95% over the correlated errors of the win rates.

    On straight curves this is the usual interval of a paired difference. Unlike that, it also holds where they fall in
    steps. The correlation is capped, since games that never differed so far still might.
    """
    correlation = min(correlation, max(1 - 2 * Z * Z / min(after.games, before.games), 0))
    shared, apart = np.meshgrid(_NORMAL_GRID, _NORMAL_GRID)
    differences = after.given(shared) - before.given(correlation * shared + math.sqrt(1 - correlation**2) * apart)
    estimate = after.value - before.value
    below, above = ((np.quantile(differences, [0.025, 0.975]) - estimate) * z / Z).tolist()
    return Interval(estimate + min(below, 0), estimate + max(above, 0))


def run_searches(searches: Iterable[Search[Any]], trials: Trials) -> None:
    """Run the searches to their ends, a batch at a time. The games that a batch needs next are played together."""
    waiting = iter(searches)
    while running := list(islice(waiting, BATCH)):
        trials.progress.margins.clear()
        while running:
            wanted = [(search, next(search, None)) for search in running]
            running = [search for search, games in wanted if games is not None]
            totals: dict[Trial, int] = {}
            for trial, total in (item for _, games in wanted for item in (games or {}).items()):
                totals[trial] = max(total, totals.get(trial, 0))
            trials.extend(totals)
