"""Stopping rules, which decide how many games to play with each version of the game.

A stopping rule is a generator. It yields a `Request` for games, is resumed once they have been played, looks at the
tallies, and then asks for more or ends. The runner follows many rules at once, and plays their requests together.

A rule checks the results only at game counts that follow from its earlier checks. It therefore stops at the same count
with any number of threads and any block size.

`until_precise` decides by the width of an interval, never by its position. It also waits until enough games have been
played for rare outcomes to occur. The final interval therefore still covers the true value about 95% of the time (Chow
and Robbins' fixed-width procedure).
"""

import math
from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from sim7c import limits
from sim7c.errors import InputError
from sim7c.runner.arguments import whole_number
from sim7c.stats import Z_95, Estimate

T = TypeVar("T")

_FIRST_LOOK = 200  # the fewest games to play before stopping because a confidence interval is narrow enough
# The bounds on the factor by which the games grow between two checks of the interval's width.
_LEAST_GROWTH, _MOST_GROWTH = 1.02, 8
# A fixed number of games may be played in rounds. The total grows by this factor from one round to the next.
_ROUND_GROWTH = 4


class Request(NamedTuple):
    """A request that each of some versions of the game be played until it has `games` games."""

    variants: Collection[Any]
    games: int
    # A guess at the games that each version of the game will have played in the end, for progress updates.
    expected: int = 0


StoppingRule = Generator[Request, None, T]


@dataclass(frozen=True)
class Budget:
    """How many games to play.

    Attributes:
        games: The exact number of games; or, if there is a `precision`, the most to play.
        precision: If given, play stops once the half-width of the 95% interval is at most this.
        multiple: Play pauses to check the precision only at multiples of this number of games.
    """

    games: int
    precision: float | None = None
    multiple: int = 1

    @classmethod
    def of(cls, games: int | None, precision: float | None, *, default: int) -> "Budget":
        """Validate the user's options, and return a budget for a win rate. With neither set, it is `default` games."""
        if precision is not None and not (isinstance(precision, Real) and limits.PRECISION <= precision < 0.5):
            raise InputError(
                f"precision: must be at least {limits.PRECISION:.5f} and below 0.5, not {precision} (0.01 is 1 point)"
            )
        if games is None:
            games = default if precision is None else limits.GAMES
        return cls(whole_number("games", games, 1, limits.GAMES), precision and float(precision))

    @property
    def most_games(self) -> int:
        """The most games that a win rate can need under this budget, which it does when it is near 50%."""
        return self.games if self.precision is None else min(self.games, math.ceil((Z_95 / 2 / self.precision) ** 2))

    def next_total(self, played: int, half_width: float) -> int:
        """Return the total games to reach before checking the interval's width again, or `played` to stop."""
        if self.precision is None:
            return self.games
        if played and half_width <= self.precision:
            return played
        growth = min(max((half_width / self.precision) ** 2, _LEAST_GROWTH), _MOST_GROWTH)
        # Before checking the interval for the first time, play enough games for rare outcomes to show. If an outcome
        # does not occur in z² / precision games, its probability is below the precision, with 97.5% confidence.
        total = math.ceil(played * growth if played else max(_FIRST_LOOK, Z_95**2 / self.precision))
        return min(self.games, total + -total % self.multiple)

    def met(self, half_width: float) -> bool:
        """Return whether an interval of this half-width is as narrow as was asked."""
        return self.precision is None or not half_width > self.precision


def until_precise(
    variants: Collection[Any], budget: Budget, measure: Callable[[], Estimate], *, first_round: int = limits.GAMES
) -> StoppingRule[None]:
    """Play some versions of the game side by side, until the budget's number of games or its precision is reached.

    Args:
        variants: What to play. `measure` may remove variants from this collection, and they then play no further.
        budget: The number of games, or the precision to reach.
        measure: Is called after each round, and returns the estimate whose interval the precision applies to.
        first_round: The games in the first round if the budget has no precision. By default that round plays them all.
    """
    played, half_width = 0, 1.0
    while (total := budget.next_total(played, half_width)) > played:
        expected = (
            budget.most_games if not played or not budget.precision else played * (half_width / budget.precision) ** 2
        )
        if budget.precision is None:
            total = min(total, max(first_round, _ROUND_GROWTH * played))
        yield Request(variants, total, int(min(expected, budget.games)))
        estimate = measure()
        played, half_width = max(total, estimate.games), estimate.half_width


def require_finishable(command: str, games: int) -> None:
    """Refuse a study that would need this many games in all, if that would take days."""
    if games > limits.STUDY_GAMES:
        raise InputError(
            f"{command}: too large to finish: about {games:,} games in all are more than the limit of "
            f"{limits.STUDY_GAMES:,} (ask for fewer games, cells or values, or for less precision)"
        )
