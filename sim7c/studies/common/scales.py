"""What a scale for measuring variants must do, and the scale of win rates. `margins.py` has the other scales.

A study calls the methods of `Scale`, and never asks which scale it has. The estimates that it gets carry their unit,
which decides how they are written and charted.

A variant is a version of the game with some edits. The margin is the strain (cards discarded by force for every 100
drawn) at which half of the games are won.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from typing_extensions import override

from sim7c.report import Columns, Finding, estimate_columns
from sim7c.runner import (
    Budget,
    CellSpec,
    Runner,
    Variant,
    progress_columns,
    until_precise,
)
from sim7c.stats import Z_95, Estimate, Unit, rate
from sim7c.studies.common.rows import MarginRow, WinRateRow
from sim7c.words import percent

Pairs = Iterable[tuple[Variant, Variant]]
"""Variants, each with the baseline that it is compared with."""

# If a study compares at most `_FEW_PAIRS` pairs of game versions, it plays them in growing rounds so as to show early
# figures, and the first round has `_FIRST_ROUND` games. Otherwise all games are played at once.
_FEW_PAIRS, _FIRST_ROUND = 16, 128
# The typical variance of the per-game difference between two versions, divided by the variance for one version.
_TYPICAL_VARIANCE = 0.8


class Scale(ABC):
    """A way to measure versions of the game (variants): by win rate or by margin.

    It plays the variants, and then gives their values and their differences on the same games. The margin is the strain
    (cards discarded by force for every 100 drawn) at which half of the games are won.

    Attributes:
        name: The value of the option `scale`.
        noun: What is measured, for use in a sentence.
        points: The unit of a difference, for use in a sentence.
        about: What a reader must know to understand a table on this scale.
        columns: The table columns for what `row` returns.
        unmeasured: What stands in a row for a difference that was not played.
        runner: The runner that plays the games.
        counter: The name of the clock in whose ticks the scale measures, if it does.
    """

    name: ClassVar[str]
    noun: ClassVar[str]
    points: ClassVar[str]
    about: ClassVar[str] = ""
    columns: ClassVar[Columns[Any]]
    unmeasured: ClassVar[Estimate]
    counter: str | None = None

    def __init__(self, runner: Runner) -> None:
        self.runner = runner

    @staticmethod
    @abstractmethod
    def budget(games: int | None, precision: float | None, *, default: int) -> Budget:
        """Check the user's `games` and `precision`. The precision is in the unit that this class measures."""

    @staticmethod
    @abstractmethod
    def fixed_games(budget: Budget) -> int:
        """Return a fixed number of games that usually gives the precision that the budget asks for."""

    @classmethod
    def cost(cls, budget: Budget) -> int:
        """Return about how many games it takes to measure one version of the game."""
        return cls.fixed_games(budget)

    @abstractmethod
    def play(self, variants: Iterable[Variant], budget: Budget) -> None:
        """Play each version of the game until it has the budget's number of games, or is measured to its precision."""

    @abstractmethod
    def play_unstrained(self, variants: Iterable[Variant], budget: Budget) -> None:
        """Play these versions of the game with no added handicap, so that their statistics describe ordinary games."""

    @abstractmethod
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        """Play each edited game and its baseline for the budget's games, or until their difference is precise."""

    @abstractmethod
    def value(self, variant: Variant) -> Estimate:
        """Return the measured value of a version of the game: its win rate, or the handicap for a 50% win rate."""

    @abstractmethod
    def difference(self, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
        """Return an edited game's measured value minus its baseline's, with an interval of ±`z` standard errors."""

    @abstractmethod
    def row(self, variant: Variant) -> WinRateRow | MarginRow:
        """Return the row of results for a version of the game that `play` has played."""

    def on_the_limit(self, cells: Sequence[CellSpec]) -> "Scale":
        """Return the scale on which to measure these cells, which is usually this one.

        A scale of margins returns a scale of spare time instead if a deadline, and not the deck, limits the party in
        the first cell. All the other cells must have that deadline too.
        """
        return self

    def decides_nothing(self, variant: Variant, baseline: Variant) -> bool:
        """Return whether an edit made no measured difference at all to the result.

        With win rates, the answer is False if the baseline wins or loses nearly every game, since that hides effects.
        """
        return self.difference(variant, baseline).value == 0

    def stopping_early(self, budget: Budget, baseline: Variant) -> Budget:
        """Return a budget that lets a comparison with `baseline` stop early if the edit does little.

        The new budget has a precision: the half-width that a typical edit would reach after all of the games. An edit
        that changes the outcome of few games reaches that precision sooner.
        """
        return budget

    def play_side_by_side(self, variant: Variant, baseline: Variant, budget: Budget) -> None:
        """Play an edited game and the unedited one, until their difference and both their win rates are measured."""
        self.play_against([(variant, baseline)], budget)

    @abstractmethod
    def paired_values(self, variant: Variant, baseline: Variant) -> list[Estimate]:
        """Return the measured values of an edited game and its baseline, from the games used for their difference."""

    def most_sensitive(self, variant: Variant) -> Variant:
        """Return a played version of the game, adjusted so that an edit's effect shows most clearly in its win rate.

        If the study measures margins, the copy that is returned has the handicap at which half of its games are won.
        With win rates, or if there is no such handicap, the variant is returned unchanged.
        """
        return variant

    @classmethod
    def hints(cls, win_rates: Iterable[float]) -> list[Finding]:
        """Return advice to use `--scale margin`, if any of these win rates is too extreme to show differences."""
        return []

    def _show(self, variant: Variant, name: str, estimate: Estimate) -> Estimate:
        """Put an estimate into the progress updates, and return it."""
        labels = variant.cell.key._asdict() | {"changes": variant.edits}
        self.runner.progress.show(variant, lambda: labels | progress_columns(name, estimate), leading=True)
        return estimate


class WinRates(Scale):
    """Measures each version of the game by its win rate."""

    name, noun, points, unmeasured = "win-rate", "win rate", "percentage points", Estimate(Unit.RATE_DIFFERENCE)
    columns: ClassVar[Columns[WinRateRow]] = {
        **estimate_columns("win rate", lambda row: row.win_rate),
        "games": lambda row: f"{row.games:,}",
        "stalled": lambda row: f"{row.stalled:,}",
    }
    budget = staticmethod(Budget.of)

    @staticmethod
    @override
    def fixed_games(budget: Budget) -> int:
        return budget.most_games

    @override
    def play(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.play(variants, budget)

    @override
    def play_unstrained(self, variants: Iterable[Variant], budget: Budget) -> None:
        self.runner.play(variants, budget.next_total(0, 1))

    @override
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        def measure(variant: Variant, baseline: Variant) -> Estimate:
            return self._show(variant, "difference", self.difference(variant, baseline))

        pairs = list(pairs)
        first_round = _FIRST_ROUND if len(pairs) <= _FEW_PAIRS else budget.games
        rules = [until_precise(pair[::-1], budget, partial(measure, *pair), first_round=first_round) for pair in pairs]
        self.runner.follow(rules, all_at_once=budget.precision is None)

    @override
    def value(self, variant: Variant) -> Estimate:
        return self.runner.tally(variant).win_rate

    @override
    def difference(self, variant: Variant, baseline: Variant, z: float = Z_95) -> Estimate:
        return self.runner.difference(variant, baseline, z)

    @override
    def paired_values(self, variant: Variant, baseline: Variant) -> list[Estimate]:
        wins = [self.runner.tally(side).column() for side in (variant, baseline)]
        games = min(map(len, wins))
        return [rate(won[:games].sum(), games) for won in wins]

    @override
    def row(self, variant: Variant) -> WinRateRow:
        return WinRateRow.of(variant.cell.key, self.runner.tally(variant))

    @override
    def decides_nothing(self, variant: Variant, baseline: Variant) -> bool:
        difference = self.difference(variant, baseline)
        return difference.value == difference.variance == 0 and not is_extreme(self.value(baseline).value)

    @override
    def stopping_early(self, budget: Budget, baseline: Variant) -> Budget:
        rate = min(max(self.value(baseline).value, 0.01), 0.99)
        return Budget(budget.games, Z_95 * math.sqrt(_TYPICAL_VARIANCE * rate * (1 - rate) / budget.games))

    @classmethod
    @override
    def hints(cls, win_rates: Iterable[float]) -> list[Finding]:
        advice = "a win rate of {} hides most differences. --scale margin measures them at break-even."
        return [Finding("Try the margin:", advice.format(percent(won))) for won in win_rates if is_extreme(won)][:1]


def is_extreme(win_rate: float) -> bool:
    """Return whether a win rate is so near 0% or 100% that a change to the game hardly shows in it."""
    return not 0.05 <= win_rate <= 0.95
