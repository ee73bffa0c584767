"""Measuring how much time a party has to spare, in curses where a deadline limits it more than the deck does.

A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it. Its slack
is the number of ticks by which the deadline could come sooner before half of the games are lost.
"""

from sim7c.report import figure
from sim7c.runner import Budget, Runner, Variant
from sim7c.runner.way_choice import limiting_counter
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import MarginRow, Margins


class LimitRow(MarginRow):
    """How much a party has to spare: in cards (the margin), and in time if a clock limits it (the slack).

    A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it.

    Attributes:
        counter: The name of that clock's counter, or None.
        slack: The number of ticks by which its deadline could come sooner before half of the games are lost. It is
            negative if the party needs more time than it has.
    """

    counter: str | None
    slack: Estimate = figure("slack_")


def measure_limits(runner: Runner, variant: Variant, budget: Budget) -> LimitRow:
    """Measure how many cards a party has to spare, and also how much time if a deadline limits it.

    Both are found by handicapping the party until it wins half of its games. The budget gives the games to play at each
    level of handicap.
    """
    scale, counter, slack = Margins(runner), limiting_counter(variant.cell), Estimate(Unit.COUNT)
    scale.play([variant], budget)
    if counter:
        scale.play([on_the_clock := Variant(variant.cell, strained_counter=counter)], budget)
        ticks = scale.value(on_the_clock)
        slack = Estimate(Unit.COUNT, ticks.value, ticks.low, ticks.high, ticks.games)
    return LimitRow(**vars(scale.row(variant)), counter=counter or None, slack=slack)
