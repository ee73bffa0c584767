"""Builds the option dictionaries that the ECharts library draws the workbench's charts from.

The colour of the charts' text comes from the style sheet, so they suit both the light and the dark theme.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sim7c.workbench.curves import SurvivalCurve

ChartOptions = dict[str, Any]

# Each of these colours is easy to see on both the light and the dark background.
COLORS = ("#1f8fc4", "#d97a1a", "#2f9e6e", "#b86bc4", "#d1495b")
GREY = "#8a9099"
_GRID_LINES = {"lineStyle": {"color": "rgba(128, 128, 128, 0.22)"}}
_POINTS = 100
_ROUND_STEPS: list[int] = [first * 10**power for power in range(6) for first in (1, 2, 5)]
_AS_PERCENT = "value => value == null ? '' : value.toFixed(1) + '%'"


class ChartLine(NamedTuple):
    """A survival curve, with the name, colour and line style that it has on a chart."""

    name: str
    curve: SurvivalCurve
    color: str
    dashed: bool = False


def survival(lines: Sequence[ChartLine]) -> ChartOptions:
    """Return a chart of survival curves with their 95% confidence bands.

    Clicking anywhere on the plot reports the number of actions at that point of the horizontal axis.
    """
    longest = max((line.curve.length for line in lines), default=0)
    step = _round_step(max(longest, 1) / _POINTS)
    ticks = range(0, math.ceil(max(longest, 1) / step / 10) * step * 10 + 1, step)
    lowest = min((line.curve.low[-1] for line in lines), default=0.0)
    floor = 0 if lowest < 0.5 else min(math.floor(lowest * 10) * 10, 90)
    series = [part for index, line in enumerate(lines) for part in _with_band(line, ticks, f"band {index}")]
    return _frame(ticks, "actions taken", [*series, _click_target(ticks, 100)]) | {
        "legend": _legend([line.name for line in lines]),
        "yAxis": {"min": floor, "max": 100, "axisLabel": {"formatter": "{value}%"}, "splitLine": _GRID_LINES},
    }


def deck_sizes(sizes: Sequence[int], step: int) -> ChartOptions:
    """Return a chart of the size of the Action Deck during one game, with a vertical line at action number `step`."""
    top = math.ceil(max(*sizes, 1) / 10) * 10
    mark = {"silent": True, "symbol": "none", "label": {"show": False}, "data": [{"xAxis": step}]}
    line = _line("cards in the deck", list(sizes), COLORS[0]) | {
        "areaStyle": {"opacity": 0.15},
        "markLine": mark | {"lineStyle": {"color": COLORS[1], "type": "solid", "width": 2}},
    }
    frame = _frame(range(len(sizes)), "action", [line, _click_target(range(len(sizes)), top)])
    return frame | {"yAxis": {"max": top, "splitLine": _GRID_LINES}, "grid": frame["grid"] | {"top": 12}}


def counters(means: Mapping[str, Sequence[float]]) -> ChartOptions:
    """Return a chart of the mean value of each of some counters after each number of actions."""
    ticks = range(max(map(len, means.values()), default=1))
    lines = [
        _line(name, [round(mean, 1) for mean in values], COLORS[place % len(COLORS)])
        for place, (name, values) in enumerate(means.items())
    ]
    return _frame(ticks, "actions taken", lines) | {"legend": _legend(list(means)), "yAxis": {"splitLine": _GRID_LINES}}


def _legend(names: list[str]) -> ChartOptions:
    return {"data": names, "top": 0, "selectedMode": False, "itemWidth": 18}


def _frame(ticks: range, axis: str, series: list[ChartOptions]) -> ChartOptions:
    """Return the options that all charts share: the space around the plot, the tooltip and the horizontal axis."""
    every = _round_step(len(ticks) / 7)
    return {
        "animation": False,
        "grid": {"left": 44, "right": 18, "top": 34, "bottom": 42},
        "tooltip": {"trigger": "axis", "confine": True, "className": "chart-tip"},
        "xAxis": {
            "type": "category",
            "data": list(ticks),
            "boundaryGap": False,
            "name": axis,
            "nameLocation": "middle",
            "nameGap": 26,
            "axisLabel": {"interval": every - 1},
            "axisLine": {"lineStyle": {"color": GREY}},
        },
        "series": series,
    }


def _with_band(line: ChartLine, ticks: range, stack: str) -> list[ChartOptions]:
    """Return the three series that draw a curve: the lower edge of its confidence band, the band, and the line."""

    def at_ticks(values: list[float]) -> list[float]:
        return [round(100 * values[min(tick, len(values) - 1)], 2) for tick in ticks]

    low, high = at_ticks(line.curve.low), at_ticks(line.curve.high)
    widths = [round(top - bottom, 2) for bottom, top in zip(low, high, strict=True)]
    unseen = {"stack": stack, "lineStyle": {"opacity": 0}, "tooltip": {"show": False}}
    style = {"width": 2.2, "type": "dashed" if line.dashed else "solid"}
    return [
        _line("", low, line.color) | unseen,
        _line("", widths, line.color) | unseen | {"areaStyle": {"opacity": 0.18}},
        _line(line.name, at_ticks(line.curve.survival), line.color)
        | {"lineStyle": style, "tooltip": {":valueFormatter": _AS_PERCENT}},
    ]


def _line(name: str, values: Sequence[float], color: str) -> ChartOptions:
    return {"type": "line", "name": name, "data": values, "color": color, "symbol": "none", "silent": True}


def _click_target(ticks: range, height: int) -> ChartOptions:
    """Return a series of transparent bars that cover the plot and receive clicks, as a line is too thin to tap."""
    clear = {"color": "rgba(0, 0, 0, 0)", "emphasis": {"disabled": True}, "tooltip": {"show": False}}
    return {"type": "bar", "data": [height] * len(ticks), "barWidth": "100%", **clear}


def _round_step(least: float) -> int:
    """Return the smallest number in the sequence 1, 2, 5, 10, 20, 50 ... that is not below `least`."""
    return next(step for step in _ROUND_STEPS if step >= least)
