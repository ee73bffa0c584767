"""The two scales on which a study can measure a variant: the win rate, and the margin."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from sim7c.analysis.margins import FIRST_GAMES, GROWTH, Margin, Search, StrainCurve, paired_interval, run_searches
from sim7c.errors import InputError, unknown
from sim7c.runner.intervals import Z
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trial, Trials, most_games

WIN_RATE, MARGIN = "win-rate", "margin"
_GAMES_AS_IT_IS = 2000  # at most, for the win rate that stands beside a margin
_GAMES_FOR_A_POINT = 1500  # at each strain, for a typical margin to within one point
_STRAINS = 4  # a typical search plays as much as this many strains at its full number of games
_LEAST_GROWTH = 1.25


class Measure(NamedTuple):
    """A value or a difference with its interval; or, if it is not `known`, the reason."""

    games: int
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    variance: float = math.nan  # of the estimate
    cards_per_point: float | None = None  # on the scale of margins
    reason: str | None = None

    @property
    def known(self) -> bool:
        """Whether there is a figure."""
        return not math.isnan(self.value)

    def negated(self) -> "Measure":
        """Return the same difference, taken the other way."""
        return self._replace(value=0.0 - self.value, low=0.0 - self.high, high=0.0 - self.low)

    def columns(self, name: str, prefix: str = "") -> dict[str, Any]:
        """Return the figure under this name, and `low` and `high` after the prefix. They are None if not known."""
        figures = (self.value, self.low, self.high) if self.known else (None,) * 3
        return dict(zip((name, f"{prefix}low", f"{prefix}high"), figures, strict=True))

    def ends(self, prefix: str) -> dict[str, Any]:
        """Return only the `low` and `high` of `columns`."""
        return {name: end for name, end in self.columns("", prefix).items() if name}

    @property
    def cards(self) -> float | None:
        """A margin, or a difference of margins, in cards."""
        return None if self.cards_per_point is None else self.value * self.cards_per_point


class Scale(Protocol):
    """Plays variants, and then gives their values and their paired differences."""

    name: str

    def budget(self, games: int | None, precision: float | None, *, default: int) -> Budget:
        """Check the user's `games` and `precision`, which is in the units of this scale."""

    def games(self, budget: Budget) -> int:
        """Return a fixed number of games that meets the budget."""

    def cost(self, budget: Budget) -> int:
        """Return about how many games one variant takes."""

    def play(self, trials: Trials, variants: Sequence[Trial], budget: Budget) -> None:
        """Play each variant until the budget is met by its value."""

    def play_against(self, trials: Trials, bases: Mapping[Trial, Trial], budget: Budget) -> None:
        """Play each variant until the budget is met by its difference from its base."""

    def value(self, variant: Trial) -> Measure:
        """Return the value of a variant that was played."""

    def difference(self, variant: Trial, base: Trial, z: float = Z) -> Measure:
        """Return the variant's value less the base's, with an interval of `z` standard errors."""

    def row(self, variant: Trial) -> dict[str, Any]:
        """Return the row of a variant that was played, with its cell, its value, `low` and `high`."""


class WinRates:
    """The `Scale` of win rates."""

    name = WIN_RATE
    budget = staticmethod(Budget.of)
    games = cost = staticmethod(most_games)

    def play(self, trials: Trials, variants: Sequence[Trial], budget: Budget) -> None:
        """See `Scale`."""
        trials.play_to(variants, budget)

    def play_against(self, trials: Trials, bases: Mapping[Trial, Trial], budget: Budget) -> None:
        """See `Scale`."""
        trials.play_against(dict(bases), budget)

    def value(self, variant: Trial) -> Measure:
        """See `Scale`."""
        return Measure(variant.games, variant.rate, *variant.interval(), variant.sums.variance / variant.games)

    def difference(self, variant: Trial, base: Trial, z: float = Z) -> Measure:
        """See `Scale`."""
        pairs = variant.against(base)
        return Measure(pairs.games, pairs.difference, *pairs.rate_interval(z), pairs.variance / pairs.games)

    def row(self, variant: Trial) -> dict[str, Any]:
        """See `Scale`."""
        return variant.summary()


class Margins:
    """The `Scale` of margins. A variant is first played at its base's break-even, and further off only if need be."""

    name = MARGIN
    budget = staticmethod(Budget.of_margin)

    def __init__(self) -> None:
        self.curves: dict[Trial, StrainCurve] = {}
        self._pairs: dict[tuple[Trial, Trial], tuple[Margin, Margin]] = {}

    def games(self, budget: Budget) -> int:
        """See `Scale`. It holds for a curse of the usual length."""
        if budget.precision is None:
            return budget.games
        return min(budget.games, max(math.ceil(_GAMES_FOR_A_POINT / budget.precision**2), FIRST_GAMES))

    def cost(self, budget: Budget) -> int:
        """See `Scale`."""
        return _STRAINS * self.games(budget)

    def play(self, trials: Trials, variants: Sequence[Trial], budget: Budget) -> None:
        """See `Scale`. Each variant also plays at its own strain, for its win rate and its other losses."""
        run_searches((self._alone(trials, variant, budget) for variant in variants), trials)

    def play_as_they_are(self, trials: Trials, variants: Iterable[Trial], budget: Budget) -> None:
        """Play the variants at their own strain, as `play` does and `play_against` does not."""
        trials.play(variants, min(budget.games, _GAMES_AS_IT_IS))

    def play_against(self, trials: Trials, bases: Mapping[Trial, Trial], budget: Budget) -> None:
        """See `Scale`."""
        run_searches((self._paired(trials, variant, base, budget) for variant, base in bases.items()), trials)

    def value(self, variant: Trial) -> Measure:
        """See `Scale`."""
        return _measure(self.curves[variant].margin)

    def difference(self, variant: Trial, base: Trial, z: float = Z) -> Measure:
        """See `Scale`. The two may also have been played apart, by `play`."""
        after, before = self._pairs.get((variant, base)) or (self.curves[variant].margin, self.curves[base].margin)
        if before.reason or after.reason:
            return Measure(after.games, reason=before.reason or after.reason)
        shared, most = sorted((after.games, before.games))
        scores = np.array([self.curves[variant].scores(after)[:shared], self.curves[base].scores(before)[:shared]])
        correlation = float(np.corrcoef(scores)[0, 1]) * (shared / most) ** 0.5 if scores.var(axis=1).all() else 0.0
        interval = paired_interval(after, before, correlation, z)
        variance = (interval.half_width / z) ** 2
        return Measure(after.games, after.value - before.value, *interval, variance, before.cards_per_point)

    def sides(self, variant: Trial, base: Trial) -> tuple[Measure, Measure]:
        """Return the margins of the base and of the variant, from the games that their difference rests on."""
        after, before = self._pairs[variant, base]
        return _measure(before), _measure(after)

    def break_even(self, variant: Trial) -> Trial | None:
        """Return the variant's trial at the whole strain nearest to its margin, if it has one."""
        curve = self.curves[variant]
        return None if curve.margin.reason else curve.at(round(curve.margin.value))

    def row(self, variant: Trial) -> dict[str, Any]:
        """See `Scale`. Beside the margin stands what it does not show: the win rate and the losses not by the deck."""
        margin, rate = self.value(variant), variant.interval()
        return {
            **variant.spec.key._asdict(),
            **margin.columns("margin"),
            "cards": margin.cards,
            "reason": margin.reason,
            "games": margin.games,
            "strain": self.curves[variant].own_strain,
            "win_rate": variant.rate,
            "win_rate_low": rate.low,
            "win_rate_high": rate.high,
            "other_losses": variant.other_losses,
            "stalled_share": variant.stalled / variant.games,
        }

    def _curve(self, variant: Trial, trials: Trials) -> StrainCurve:
        return self.curves.setdefault(variant, StrainCurve(variant, trials))

    def _alone(self, trials: Trials, variant: Trial, budget: Budget) -> Search[None]:
        curve = self._curve(variant, trials)
        yield {variant: min(budget.games, _GAMES_AS_IT_IS)}
        games = _first_games(budget)
        while games:
            found = yield from curve.search(games)
            measure = _measure(found)
            _announce(trials, variant, "margin", measure)
            games = _next_games(budget, measure, settled=found.settled)

    def _paired(self, trials: Trials, variant: Trial, base: Trial, budget: Budget) -> Search[None]:
        curve, base_curve = self._curve(variant, trials), self._curve(base, trials)
        games = _first_games(budget)
        while games:
            before = yield from base_curve.search(games)
            after = yield from curve.search(games, before.strains)
            self._pairs[variant, base] = after, before
            found = self.difference(variant, base)
            _announce(trials, variant, "difference", found)
            games = _next_games(budget, found, settled=any(one.reason and one.settled for one in (before, after)))


def hides_differences(win_rate: float) -> bool:
    """Whether a win rate is so near 0% or 100% that a change to the game hardly shows in it."""
    return not 0.05 <= win_rate <= 0.95


def scale_named(name: str) -> Scale:
    """Return a new scale for one study."""
    scales: dict[str, type[WinRates | Margins]] = {WIN_RATE: WinRates, MARGIN: Margins}
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    if key not in scales:
        raise InputError(f"scale: {unknown('scale', str(name), scales)}")
    return scales[key]()


def _measure(margin: Margin) -> Measure:
    if margin.reason:
        return Measure(margin.games, reason=margin.reason)
    variance = (margin.interval.half_width / Z) ** 2
    return Measure(margin.games, margin.value, *margin.interval, variance, margin.cards_per_point)


def _first_games(budget: Budget) -> int:
    return budget.games if budget.precision is None else min(budget.games, GROWTH * FIRST_GAMES)


def _next_games(budget: Budget, found: Measure, *, settled: bool) -> int:
    """Return the games at each strain for the next search, or 0 if the budget is met."""
    if budget.precision is None or found.games >= budget.games:
        return 0
    if not found.known:
        return 0 if settled else min(found.games * GROWTH, budget.games)
    excess = (found.high - found.low) / 2 / budget.precision
    growth = min(max(1.1 * excess**2, _LEAST_GROWTH), GROWTH)
    return 0 if excess <= 1 else min(math.ceil(found.games * growth), budget.games)


def _announce(trials: Trials, variant: Trial, name: str, found: Measure) -> None:
    """Put an estimate into the progress updates."""
    labels = variant.spec.key._asdict() | {"changes": variant.changes, "games": found.games}
    trials.progress.margins[variant] = labels | found.columns(name)
