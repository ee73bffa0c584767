"""Statistical functions on numbers and arrays: estimates, confidence intervals and paired differences.

The package also estimates margins, which say how much harder a curse could be before half of the games are lost.
"""

from sim7c.stats.estimates import Z_95, Estimate, Unit, bonferroni_z
from sim7c.stats.intervals import mean, paired_rate_difference, rate
from sim7c.stats.margins import Margin, margin_difference

__all__ = [
    "Z_95",
    "Estimate",
    "Margin",
    "Unit",
    "bonferroni_z",
    "margin_difference",
    "mean",
    "paired_rate_difference",
    "rate",
]
