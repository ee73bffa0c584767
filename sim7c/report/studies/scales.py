"""How a study words its figures on each scale: win rates, or margins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from sim7c.analysis.scales import hides_differences
from sim7c.report.studies.margin import margin_range, margin_text
from sim7c.report.studies.model import Row, points, points_range
from sim7c.words import percent, percent_range


@dataclass(frozen=True)
class Units:
    """The words and formats of one scale."""

    noun: str
    key: str  # of a row's value
    value: Callable[[float], str]
    values: Callable[[float, float], str]  # an interval of them
    difference: Callable[[float | None], str]
    differences: Callable[[float | None, float | None], str]
    points: str  # the unit of a difference
    dots: Literal["points", "plain"]  # how a chart shows a difference


RATES = Units("win rate", "win_rate", percent, percent_range, points, points_range, "percentage points", "points")
MARGINS = Units(
    "margin",
    "margin",
    margin_text,
    margin_range,
    lambda difference: "" if difference is None else margin_text(difference),
    margin_range,
    "points",
    "plain",
)


def units_of(result: Row) -> Units:
    """Return the units of a study's result."""
    return MARGINS if result["scale"] == "margin" else RATES


def suggestion(rates: Iterable[float]) -> list[tuple[str, str]]:
    """Return a finding that suggests the margin, if any of these win rates is too near 0% or 100% to show much."""
    extreme = list(filter(hides_differences, rates))
    if not extreme:
        return []
    rest = f"a win rate of {percent(extreme[0])} hides most differences. --scale margin measures them at break-even."
    return [("Try the margin:", rest)]
