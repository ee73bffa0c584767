"""The slack of a clock, which takes the place of the margin where a clock limits the party more than the deck does."""

from dataclasses import dataclass

from sim7c.report import figure
from sim7c.runner import Budget, Runner, Variant
from sim7c.runner.way_choice import limiting_counter
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import MarginRow, Margins


@dataclass(frozen=True, kw_only=True)
class LimitRow(MarginRow):
    """A cell's margin, and the slack of the clock that limits its party, if one does.

    Attributes:
        counter: The name of that clock's counter, or None.
        slack: The number of ticks by which its deadline could come sooner before half of the games are lost. It is
            negative if the party needs more time than it has.
    """

    counter: str | None
    slack: Estimate = figure("slack_")


def measure_limits(runner: Runner, variant: Variant, budget: Budget) -> LimitRow:
    """Search for a variant's margin, and for the slack of any clock that limits it. The budget is for each strain."""
    scale, counter, slack = Margins(runner), limiting_counter(variant.cell), Estimate(Unit.COUNT)
    scale.play([variant], budget)
    if counter:
        scale.play([on_the_clock := Variant(variant.cell, strained_counter=counter)], budget)
        ticks = scale.value(on_the_clock)
        slack = Estimate(Unit.COUNT, ticks.value, ticks.low, ticks.high, ticks.games)
    return LimitRow(**vars(scale.row(variant)), counter=counter or None, slack=slack)
