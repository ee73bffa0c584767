"""The figures that goals are about, each for one cell, and the bench on which versions of a game are played for them.

A figure's miss is 0 at the centre of its band and 1 at an edge, so a version meets it with a miss of 1 or less.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from sim7c import limits
from sim7c.analysis.margins import ALWAYS_WON, FIRST_GAMES
from sim7c.content.language.schema import Card
from sim7c.content.paths import dotted
from sim7c.runner import Budget, CellKey, CellSpec
from sim7c.runner.trials import Trial, Trials
from sim7c.stats.intervals import Z, wilson
from sim7c.studies.cards.subjects import Subject
from sim7c.studies.cards.worth import times_at_work, usage_of
from sim7c.studies.common import Margins

Row = dict[str, Any]
Version = Callable[[CellSpec], tuple[str, ...]]
"""Gives the overrides with which a cell is played."""

_STRAINS = 4  # the games of a margin are spread over about this many strains
_SUREST = 0.002  # rates are taken to lie this far from 0 and 1, or further


class Estimate(NamedTuple):
    """A value and its interval."""

    value: float
    low: float
    high: float


class Band(NamedTuple):
    """The values that meet a goal. One end may be infinite."""

    low: float
    high: float
    reach: float  # half of the width; for an open band, a distance that matters

    def miss(self, values: Any) -> Any:
        """Return the miss of a value, or of each in an array."""
        return np.maximum(1 + np.maximum(self.low - values, values - self.high) / self.reach, 0).round(9)

    def miss_between(self, found: Estimate) -> tuple[float, float]:
        """Return the least and the greatest miss within an interval."""
        ends = self.miss(found.low), self.miss(found.high)
        return 0.0 if found.low <= (self.low + self.high) / 2 <= found.high else float(min(ends)), float(max(ends))


class Bench:
    """The games of every version that has been played. All versions play the same game numbers."""

    def __init__(self, trials: Trials, *, weighted: bool = True) -> None:
        self.trials, self.margins, self._weighted = trials, Margins(), weighted
        self.played: dict[tuple[CellKey, tuple[str, ...], bool], Trial] = {}

    def trial(self, cell: CellSpec, changes: tuple[str, ...], *, tallied: bool = False) -> Trial:
        """Return the trial of a cell with these overrides, which may have no games yet."""
        key = cell.key, changes, tallied
        if key not in self.played:
            self.played[key] = Trial(cell, changes, tallied=tallied, weighted=self._weighted)
        return self.played[key]

    def play(self, figures: Sequence["Figure"], versions: Iterable[Version], games: int) -> None:
        """Play each version until it has this many games for each figure."""
        pairs = [(figure, version) for version in versions for figure in figures]
        self.trials.play((trial for figure, version in pairs for trial in figure.trials(self, version)), games)
        searched = dict.fromkeys(trial for figure, version in pairs for trial in figure.searched(self, version))
        self.margins.play(self.trials, list(searched), Budget(max(games // _STRAINS, min(games, FIRST_GAMES))))

    def margin(self, trial: Trial, z: float) -> Estimate:
        """Return a margin. One that is off the scale counts as the end of the scale."""
        found = self.margins.value(trial)
        if not found.known:
            return Estimate(*[limits.STRAIN if found.reason == ALWAYS_WON else limits.LEAST_STRAIN] * 3)
        return Estimate(found.value, *(found.value + (end - found.value) * z / Z for end in (found.low, found.high)))

    def margin_gap(self, trial: Trial, base: Trial, z: float) -> Estimate:
        """Return the one margin less the other."""
        found = self.margins.difference(trial, base, z)
        if found.known:
            return Estimate(found.value, found.low, found.high)
        return Estimate(*[self.margin(trial, z).value - self.margin(base, z).value] * 3)


@dataclass(frozen=True)
class Figure:
    """The win rate of a cell. The subclasses are the other figures."""

    goal: str  # in the user's words
    cell: CellSpec
    band: Band

    name: ClassVar[str] = "win rate"
    is_share: ClassVar[bool] = True
    falls_with_costs: ClassVar[bool] = True  # if not, nothing is known beforehand of how it moves

    @property
    def focus(self) -> str:
        """The path of the card whose own values move it most, if it is about one."""
        return ""

    @property
    def games(self) -> int:
        """The games after which its 95% interval is about half as wide as its band."""
        rate = min(max(0.5, self.band.low), self.band.high)
        return math.ceil(max(rate * (1 - rate), self.band.reach / 2) * (2 * Z / self.band.reach) ** 2)

    def linked(self, values: Any) -> Any:
        """Return values on the scale on which effects about add up. One unit of it is a large effect."""
        rates = np.clip(values, _SUREST, 1 - _SUREST)
        return np.log(rates / (1 - rates))

    def own(self, bench: Bench, version: Version) -> Trial:
        """Return the version's trial in the figure's cell."""
        return bench.trial(self.cell, version(self.cell))

    def trials(self, bench: Bench, version: Version) -> list[Trial]:
        """Return the trials that it needs played as they are."""
        return [self.own(bench, version)]

    def searched(self, bench: Bench, version: Version) -> list[Trial]:
        """Return the trials whose margins it needs."""
        return []

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """Return the figure of a version that has been played, with an interval of `z` standard errors."""
        trial = self.own(bench, version)
        return Estimate(trial.rate, *trial.interval(z))

    def row(self, found: Estimate) -> Row:
        """Return its row in a table of goals."""
        ends = [round(end, 12) if math.isfinite(end) else None for end in self.band[:2]]
        least, most = self.band.miss_between(found)
        return {
            "goal": self.goal,
            **self.cell.key._asdict(),
            "figure": self.name,
            **dict(zip(("target_low", "target_high"), ends, strict=True)),
            **found._asdict(),
            "met": bool(self.band.miss(found.value) <= 1),
            "close": least <= 1 < most,
        }


class StageShare(Figure):
    """The largest share of the losses that falls between one goal of the route and the next."""

    name, falls_with_costs = "share of losses", False

    @property
    def games(self) -> int:
        """See `Figure`. About half of the games are losses."""
        return 2 * super().games

    def counted(self, bench: Bench, trial: Trial) -> int:
        """Return how many of a trial's losses make up the share."""
        return max(trial.losses.values())

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`. With no loss it is 0."""
        trial = self.own(bench, version)
        if not (losses := trial.losses.total()):
            return Estimate(0.0, 0.0, 0.0)
        counted = self.counted(bench, trial)
        return Estimate(counted / losses, *wilson(counted, losses, z=z))


class TerrainShare(StageShare):
    """The largest share of the losses that falls on one terrain."""

    def counted(self, bench: Bench, trial: Trial) -> int:
        """See `StageShare`."""
        return max(trial.loss_sites.values())


class EarlyShare(StageShare):
    """The share of the losses that come before half of the route's goals are done."""

    def counted(self, bench: Bench, trial: Trial) -> int:
        """See `StageShare`."""
        goals = sum(map(len, bench.trials.cell(trial).built.routes))
        return sum(losses for done, losses in trial.losses.items() if 2 * done < goals)


class StallRate(Figure):
    """The share of games that are neither won nor lost."""

    name, falls_with_costs = "stall rate", False

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`."""
        trial = self.own(bench, version)
        return Estimate(trial.stalled / trial.games, *wilson(trial.stalled, trial.games, z=z))


class Length(Figure):
    """The mean number of actions in a game that is won."""

    name, is_share, falls_with_costs = "length", False, False

    @property
    def games(self) -> int:
        """See `Figure`. Lengths vary by about a fifth, and about half of the games are won."""
        actions = self.band.low if math.isfinite(self.band.low) else self.band.high
        return math.ceil(2 * (2 * Z * actions / 5 / self.band.reach) ** 2)

    def linked(self, values: Any) -> Any:
        """See `Figure`."""
        return 10 * np.log(np.maximum(values, 0.5))

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`. With no win it is 0."""
        trial = self.own(bench, version)
        mean, mean_square = (trial.lengths_of_wins / max(trial.wins, 1)).tolist()
        if trial.wins < 2:
            return Estimate(mean, 0.0, 2 * max(mean, trial.actions / trial.games))
        reach = z * math.sqrt(max(mean_square - mean * mean, 0) / (trial.wins - 1))
        return Estimate(mean, mean - reach, mean + reach)


class Margin(Figure):
    """The margin of a cell."""

    name, is_share = "margin", False

    @property
    def games(self) -> int:
        """See `Figure`."""
        return _STRAINS * Margins().games(Budget(limits.GAMES, self.band.reach / 2))

    def linked(self, values: Any) -> Any:
        """See `Figure`. Ten points of margin move the log-odds of a win by about 1."""
        return 10 * np.arcsinh(np.asarray(values) / 100)

    def searched(self, bench: Bench, version: Version) -> list[Trial]:
        """See `Figure`."""
        return [self.own(bench, version)]

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`."""
        return bench.margin(self.own(bench, version), z)


@dataclass(frozen=True)
class MarginGap(Margin):
    """The margin of a cell, less that of the same cell with the fewest players."""

    fewest: CellSpec

    name, falls_with_costs = "gap in margin", False

    def searched(self, bench: Bench, version: Version) -> list[Trial]:
        """See `Figure`."""
        return [self.own(bench, version), bench.trial(self.fewest, version(self.fewest))]

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`."""
        more, fewest = self.searched(bench, version)
        return bench.margin_gap(more, fewest, z)


@dataclass(frozen=True)
class CardWorth(Margin):
    """What a card is worth, in points of margin."""

    card: Subject

    name, falls_with_costs = "worth", False

    @property
    def focus(self) -> str:
        """See `Figure`."""
        return dotted(("cards", self.card.id))

    def searched(self, bench: Bench, version: Version) -> list[Trial]:
        """See `Figure`."""
        return [bench.trial(self.cell, version(self.cell) + one.changes) for one in (self.card.base, self.card.blank)]

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`."""
        with_it, without = self.searched(bench, version)
        return bench.margin_gap(with_it, without, z)


@dataclass(frozen=True)
class CardUse(Figure):
    """How often in a game a card is at work."""

    card: Subject

    name, is_share, falls_with_costs = "uses", False, False
    focus = CardWorth.focus

    def linked(self, values: Any) -> Any:
        """See `Figure`."""
        return np.log(np.maximum(values, _SUREST))

    def trials(self, bench: Bench, version: Version) -> list[Trial]:
        """See `Figure`."""
        changes = version(self.cell) + self.card.base.changes
        return [self.own(bench, version), bench.trial(self.cell, changes, tallied=True)]

    def estimate(self, bench: Bench, version: Version, z: float = Z) -> Estimate:
        """See `Figure`. The interval is that of a Poisson count."""
        trial, printed = self.trials(bench, version)[1], self.card.printed
        assert isinstance(printed, Card)
        count = trial.games * times_at_work(printed, usage_of(replace(self.card, base=trial), bench.trials))
        low, high = (max(math.sqrt(count + 0.5) + side * z / 2, 0) ** 2 for side in (-1, 1))
        return Estimate(count / trial.games, min(low, count) / trial.games, high / trial.games)
