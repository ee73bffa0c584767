"""95% intervals from whole-number counts."""

import math
from typing import NamedTuple

Z = 1.959963984540054
"""Standard errors on either side of a 95% interval."""


class Interval(NamedTuple):
    """The ends of an interval."""

    low: float
    high: float

    @property
    def half_width(self) -> float:
        """What `--precision` bounds."""
        return (self.high - self.low) / 2


def wilson(hits: int, trials: int, *, z: float = Z) -> Interval:
    """Wilson's score interval for a rate. Unlike the normal one, it keeps a width at 0% and 100%."""
    hits, trials = int(hits), int(trials)
    if not trials:
        return Interval(0.0, 1.0)
    centre = (hits + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return Interval(centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0)
