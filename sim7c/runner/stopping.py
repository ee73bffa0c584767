"""How many games to play: a fixed number, or until the interval is narrow enough.

The rule looks at the interval only after game counts that follow from the earlier looks, so the count that it stops at
is the same on any number of threads and with any block size. It looks at the interval's width and never at where it
lies, and not before a rare event has had its chance to show, so the interval still covers about 95% of the time
(Chow and Robbins' fixed-width procedure).

    played = 0
    while (total := budget.next_total(played, half_width_so_far())) > played:
        ...  # play games played..total-1
        played = total
"""

import math
from dataclasses import dataclass
from numbers import Real

from sim7c import limits
from sim7c.errors import InputError
from sim7c.runner.arguments import whole_number
from sim7c.runner.intervals import Z

_FIRST_LOOK = 200
_LEAST_GROWTH = 1.02
_MOST_GROWTH = 8
_LEAST_CAP, _CAP_AT_ONE_POINT = 100_000, 30_000  # games at each strain; one point usually takes about 1,500


@dataclass(frozen=True)
class Budget:
    """`games` exactly; or, with a `precision`, that many at most."""

    games: int
    precision: float | None = None

    @classmethod
    def of(cls, games: int | None, precision: float | None, *, default: int) -> "Budget":
        """The budget that a user's `--games` and `--precision` mean, checked."""
        if precision is not None and not (isinstance(precision, Real) and limits.PRECISION <= precision < 0.5):
            raise InputError(
                f"precision: must be at least {limits.PRECISION:.5f} and below 0.5, not {precision} (0.01 is 1 point)"
            )
        if games is None:
            games = default if precision is None else limits.GAMES
        return cls(whole_number("games", games, 1, limits.GAMES), precision and float(precision))

    @classmethod
    def of_margin(cls, games: int | None, precision: float | None, *, default: int) -> "Budget":
        """As `of`, with `precision` in points of margin. The games are capped, as a curve may lie flat at 50%."""
        if precision is None:
            return cls.of(games, None, default=default)
        if not (isinstance(precision, Real) and limits.MARGIN_PRECISION <= precision <= limits.STRAIN):
            raise InputError(
                f"precision: must be from {limits.MARGIN_PRECISION} to {limits.STRAIN:,}, not {precision} "
                "(for a margin it is in points of strain, so 1 is 1 point)"
            )
        cap = max(_LEAST_CAP, math.ceil(_CAP_AT_ONE_POINT / precision**2))
        return cls(cls.of(games, None, default=cap).games, float(precision))

    def next_total(self, played: int, half_width: float) -> int:
        """Return the games to have played at the next check of the interval; `played` itself if it is time to stop."""
        if self.precision is None:
            return self.games
        if not played:
            # An event unseen in this many games is, with 97.5% confidence, rarer than the precision.
            return min(self.games, max(_FIRST_LOOK, math.ceil(Z * Z / self.precision)))
        if half_width <= self.precision:
            return played
        growth = min(max((half_width / self.precision) ** 2, _LEAST_GROWTH), _MOST_GROWTH)
        return min(self.games, math.ceil(played * growth))

    def expected_total(self, played: int, half_width: float) -> int:
        """Return a guess at the final count, for a progress bar."""
        if self.precision is None or not played:
            return self.next_total(played, half_width)
        return min(self.games, max(played, math.ceil(played * (half_width / self.precision) ** 2)))

    def met(self, half_width: float) -> bool:
        """Whether an interval of this half-width is as narrow as was asked."""
        return self.precision is None or half_width <= self.precision
