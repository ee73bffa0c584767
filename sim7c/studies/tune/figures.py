"""The quantities (figures) for which a designer can set balance targets, and how each is estimated from games."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from typing_extensions import override

from sim7c import limits
from sim7c.report import CellRow, figure
from sim7c.runner import LOST, WON, Budget, CellSpec, Variant
from sim7c.runner.margin_search import FIRST_GAMES
from sim7c.stats import Z_95, Estimate, Unit, mean, rate
from sim7c.studies.common import Margins
from sim7c.studies.tune.editions import Edition

_STRAINS = 4  # the search for one margin (the handicap for a 50% win rate) tries about this many handicaps
_RAREST = 0.002  # a rate is kept this far from 0 and 1, so that its log-odds are finite
# One more card discarded by force per 100 drawn changes the log-odds of a win by about this much.
_LOG_ODDS_PER_POINT = 0.1
# For a quantity other than the win rate, we guess that a change of this much in the log-odds of a win moves the
# quantity by half the width of its target range.
_LOG_ODDS_PER_MISS = 0.1


class Band(NamedTuple):
    """The range of values that meet a balance target. One of its ends may be infinite."""

    low: float
    high: float
    # How far inside the range a value must lie to count as ideal. It is half of the range's width, unless one end is
    # infinite. It is also the unit in which `miss` measures distances.
    tolerance: float

    def miss(self, value: float) -> float:
        """Return how far a value is from the target: 0 at the range's centre, 1 at its edge, and more outside it."""
        return round(max(1 + max(self.low - value, value - self.high) / self.tolerance, 0), 9)

    def ideal(self, value: float) -> float:
        """Return the value to aim for: the centre of the target range.

        If an end of the range is infinite, return the value nearest to `value` that lies well inside the range.
        """
        return min(max(value, self.low + self.tolerance), self.high - self.tolerance)

    def miss_interval(self, estimate: Estimate, z: float = Z_95) -> tuple[float, float]:
        """Return the least and greatest distance from the target within `z` standard errors of an estimate.

        The distance is 0 at the centre of the target range and 1 at its edge.
        """
        low, high = (estimate.value + (end - estimate.value) * z / Z_95 for end in (estimate.low, estimate.high))
        return self.miss(min(max(self.ideal(estimate.value), low), high)), max(self.miss(low), self.miss(high))


class GoalRow(CellRow):
    """One of the designer's balance targets (a goal) at one player count, mode and agent, and whether it is met.

    Attributes:
        figure: The kind of figure that the goal is about, such as "win rate".
        close: Whether the figure's interval crosses an edge of the target.
        cards: For a goal about dead or dominant cards, the IDs of the cards that break it.
    """

    goal: str
    target_low: float | None
    target_high: float | None
    value: Estimate = figure()
    met: bool
    close: bool = False
    figure: str
    cards: list[str] | None = None


@dataclass(frozen=True)
class Figure:
    """A measured quantity that a balance target wants within a range (its band), for one player count, mode and agent.

    This class measures the win rate, and subclasses measure other quantities.
    """

    goal: str  # the balance target in the user's words
    cell: CellSpec
    band: Band

    name: ClassVar[str] = "win rate"

    @property
    def games(self) -> int:
        """The number of games after which this quantity's 95% interval is about half as wide as its target range."""
        share = min(max(0.5, self.band.low), self.band.high)
        return math.ceil(max(share * (1 - share), self.band.tolerance / 2) * (2 * Z_95 / self.band.tolerance) ** 2)

    def variants(self, edition: Edition) -> list[Variant]:
        """Return the versions of the game whose ordinary games must be played to estimate this quantity."""
        return [edition.variant(self.cell)]

    def margin_variants(self, edition: Edition) -> list[Variant]:
        """Return the versions of the game whose margins are needed to estimate this quantity.

        The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
        """
        return []

    def estimate(self, edition: Edition) -> Estimate:
        """Return the estimate of this quantity for an edited scenario, which `play_figures` must have played."""
        return edition.tally(self.cell).win_rate

    def hardening_needed(self, value: float) -> list[float]:
        """Guess how much harder the game must get to move this quantity from `value` to the centre of its target range.

        Returns:
            The fall in the log-odds of a win, which is negative if the game must get easier. If the direction cannot
            be guessed, the list has an entry for each direction.
        """
        rates = np.clip([value, self.band.ideal(value)], _RAREST, 1 - _RAREST)
        now, ideal = np.log(rates / (1 - rates)).tolist()
        return [round(now - ideal, 9)]

    def is_about(self, keys: Sequence[str | int]) -> bool:
        """Return whether this quantity measures one card, and the value at the path `keys` belongs to that card."""
        return False

    def row(self, edition: Edition) -> GoalRow:
        """Return the table row that compares this quantity with its target, for a played, edited scenario."""
        estimate = self.estimate(edition)
        low, high = (round(end, 12) if math.isfinite(end) else None for end in (self.band.low, self.band.high))
        least_miss, greatest_miss = self.band.miss_interval(estimate)
        return GoalRow(
            cell=self.cell.key,
            goal=self.goal,
            figure=self.name,
            target_low=low,
            target_high=high,
            value=estimate,
            met=self.band.miss(estimate.value) <= 1,
            close=least_miss <= 1 < greatest_miss,
        )


def play_figures(figures: Sequence[Figure], editions: Sequence[Edition], budget: Budget) -> None:
    """Play the games needed to estimate each measured quantity (figure) for each edited scenario (edition).

    The editions must share one `scale` object.
    """
    pairs, scale = [(figure, edition) for edition in editions for figure in figures], editions[0].scale
    scale.runner.play(_distinct(figure.variants(edition) for figure, edition in pairs), budget)
    games = max(budget.most_games // _STRAINS, min(budget.most_games, FIRST_GAMES))
    scale.play(_distinct(figure.margin_variants(edition) for figure, edition in pairs), Budget(games))


def _distinct(groups: Iterable[list[Variant]]) -> list[Variant]:
    return list(dict.fromkeys(variant for group in groups for variant in group))


class UndirectedFigure(Figure):
    """A measured quantity with a balance target, for which it is unknown whether a harder game raises or lowers it."""

    @override
    def hardening_needed(self, value: float) -> list[float]:
        return [direction * _LOG_ODDS_PER_MISS * self.band.miss(value) for direction in (1, -1)]


@dataclass(frozen=True)
class LossShare(UndirectedFigure):
    """The share of all losses that happen at the deadliest stage, on the deadliest terrain, or early in the game."""

    # How losses are grouped: "stage" (by the number of goals completed), "terrain", or "early" for those before half of
    # the curse's goals are done.
    where: str

    name = "share of losses"

    @property
    @override
    def games(self) -> int:
        return 2 * super().games  # only about half of the games are losses

    @override
    def estimate(self, edition: Edition) -> Estimate:
        losses = edition.tally(self.cell).histogram("site" if self.where == "terrain" else "goals", LOST)
        counted = losses.max()
        if self.where == "early":
            goals = sum(map(len, edition.variant(self.cell).unplanned().built.routes))
            counted = losses[: math.ceil(goals / 2)].sum()
        return rate(counted, losses.sum()) if losses.any() else Estimate(Unit.RATE, 0.0).exact()


class StallRate(UndirectedFigure):
    """The share of games that are neither won nor lost."""

    name = "stall rate"

    @override
    def estimate(self, edition: Edition) -> Estimate:
        return rate(edition.tally(self.cell).stalled, edition.tally(self.cell).games)


class Length(UndirectedFigure):
    """The mean number of actions in a game that is won. It is 0 if no game is won."""

    name = "length"

    @property
    @override
    def games(self) -> int:
        # Estimate the games needed by assuming that game lengths vary by about a fifth, and that half of the games are
        # won.
        actions = self.band.low if math.isfinite(self.band.low) else self.band.high
        return math.ceil(2 * (2 * Z_95 * actions / 5 / self.band.tolerance) ** 2)

    @override
    def estimate(self, edition: Edition) -> Estimate:
        tally = edition.tally(self.cell)
        if tally.wins < 2:
            length = float(tally.total("actions", WON))
            return Estimate(Unit.COUNT, length, 0.0, 2 * max(length, tally.mean("actions")))
        wins_by_length = tally.histogram("actions", WON)
        return mean(np.repeat(np.arange(len(wins_by_length)), wins_by_length))


class MarginFigure(Figure):
    """The margin, as a quantity for which a designer can set a target.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    name = "margin"

    @property
    @override
    def games(self) -> int:
        return _STRAINS * Margins.fixed_games(Budget(limits.GAMES, self.band.tolerance / 2))

    @override
    def margin_variants(self, edition: Edition) -> list[Variant]:
        return [edition.variant(self.cell).edited()]

    @override
    def estimate(self, edition: Edition) -> Estimate:
        return edition.margin(*self.margin_variants(edition))

    @override
    def hardening_needed(self, value: float) -> list[float]:
        return [(value - self.band.ideal(value)) * _LOG_ODDS_PER_POINT]


@dataclass(frozen=True)
class MarginGap(MarginFigure):
    """The margin at one player count minus the margin with the fewest players, which shows how evenly a curse scales.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    fewest: CellSpec

    name = "gap in margin"

    @override
    def margin_variants(self, edition: Edition) -> list[Variant]:
        return [edition.variant(cell).edited() for cell in (self.cell, self.fewest)]
