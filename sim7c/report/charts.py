"""The kinds of chart that several studies use: dots with intervals, curves, and heat maps.

Each function returns a `Chart`, which is plotted later. The unit of the estimates decides how its axes are labelled.
"""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim7c.report import style
from sim7c.report.document import Chart
from sim7c.stats import Estimate, Unit
from sim7c.words import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Tick = int | str

_MOST_TICKS = 12
_LABEL_WIDTH = 34  # the most characters in one line of a label in a dot chart


class Dot(NamedTuple):
    """One labelled estimate in a dot chart.

    A `faint` dot is drawn hollow and grey. If `band` is given, that range of values is shaded behind the dot.
    """

    label: str
    estimate: Estimate
    faint: bool = False
    band: tuple[float, float] | None = None


def dot_chart(title: str, axis_label: str, dots: Sequence[Dot]) -> list[Chart]:
    """Return a chart of estimates with their intervals, one under another.

    Estimates that are not known are left out. The chart is returned in a list, which is empty if none is known.
    """
    dots = [dot for dot in dots if dot.estimate.known]
    labels = [_two_lines(dot.label) for dot in dots]

    def draw(axes: "Axes") -> None:
        for place, (_, estimate, faint, band) in enumerate(dots):
            color = style.GREY if faint else style.BLUE
            if band:
                axes.fill_betweenx([place - 0.5, place + 0.5], *band, color=style.GREEN, alpha=0.18, linewidth=0)
            axes.plot([estimate.low, estimate.high], [place, place], color=color)
            axes.plot(estimate.value, place, "o", color=color, markersize=5, mfc="white" if faint else color)
        axes.set_yticks(range(len(dots)), labels, fontsize=9)
        axes.set(ylim=(len(dots) - 0.4, -0.6), xlabel=axis_label)
        axes.tick_params(axis="y", length=0)
        axes.grid(False, axis="y")
        axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
        if dots[0].estimate.unit is Unit.RATE:
            style.as_percent(axes.xaxis)
        else:
            axes.axvline(0, color=style.INK, linewidth=0.8)
        if dots[0].estimate.unit is Unit.RATE_DIFFERENCE:
            axes.xaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):+g}" if value else "0")

    longest = max((len(line) for label in labels for line in label.splitlines()), default=0)
    row_height = 0.36 if any("\n" in label for label in labels) else 0.22
    return [Chart(title, draw, width=3.6 + 0.07 * longest, height=1.4 + row_height * len(dots))] if dots else []


def curve_chart(
    title: str,
    axis_labels: tuple[str, str],
    lines: Mapping[str, Mapping[Tick, Estimate]],
    *,
    present: int | None = None,
    margins: Sequence[Estimate] = (),
    deadlines: Sequence[int] = (),
) -> Chart:
    """Return a line chart of estimates, such as win rates, against one varied value, with their intervals shaded.

    Args:
        title: The chart's heading.
        axis_labels: What the horizontal axis shows, and what the vertical axis shows.
        lines: For each line's name, its estimate at each value. An estimate that is not known breaks the line.
        present: The value that the scenario has now, which is marked.
        margins: Estimates of the horizontal value at which the win rate is 50%. Each is marked with its interval.
        deadlines: The vertical values at which the game is lost. Each is marked with a line.
    """
    ticks = list(dict.fromkeys(tick for line in lines.values() for tick in line))
    numeric = all(isinstance(tick, int) for tick in ticks)
    places = {tick: int(tick) if numeric else index for index, tick in enumerate(ticks)}

    def draw(axes: "Axes") -> None:
        for index, (name, line) in enumerate(lines.items()):
            points = sorted((places[tick], point.value, point.low, point.high) for tick, point in line.items())
            x, y, low, high = zip(*points, strict=True)
            dashes = ("-", "--", ":")[index // len(style.COLORS) % 3]
            (drawn,) = axes.plot(x, y, dashes, marker="o" if len(x) <= 30 else "", markersize=4, label=name)
            axes.fill_between(x, low, high, color=drawn.get_color(), alpha=0.18, linewidth=0)
        if numeric:
            axes.locator_params("x", integer=True)
        else:
            axes.set_xticks(range(len(ticks)), [shortened(str(tick), 16) for tick in ticks])
        if numeric and present is not None and min(places.values()) <= present <= max(places.values()):
            axes.axvline(present, color=style.GREY, linewidth=1, linestyle=":", label="as it is")
        axes.set(xlabel=shortened(axis_labels[0], 64), ylabel=axis_labels[1])
        are_rates = any(estimate.unit is Unit.RATE for line in lines.values() for estimate in line.values())
        if margins or not are_rates:
            axes.axhline(0.5 if margins else 0, color=style.INK, linewidth=0.8)
        for index, margin in enumerate(margins):
            axes.plot([margin.low, margin.high], [0.5, 0.5], color=style.INK, linewidth=3, solid_capstyle="butt")
            axes.plot(margin.value, 0.5, "D", color=style.INK, markersize=5, label="" if index else "margin")
        for deadline in deadlines:
            axes.axhline(deadline, color=style.RED, linewidth=1, linestyle="--", label=f"lost at {deadline}")
        if are_rates:
            axes.set_ylim(-0.02, 1.02)
            style.as_percent(axes.yaxis)
        if axes.get_legend_handles_labels()[0]:
            # Where the curves leave no free corner, a pale backing keeps the legend's text readable.
            axes.legend(ncols=1 + len(lines) // 7, frameon=True, framealpha=0.75, edgecolor="none")

    return Chart(title, draw, width=5.6, height=3.8)


def heat_map(title: str, axis_labels: tuple[str, str], estimates: Mapping[tuple[Tick, Tick], Estimate]) -> Chart:
    """Return a heat map of estimates, such as win rates, against two varied values.

    `estimates` must have an entry for every pair of values (x, y).
    """
    columns, rows = (list(dict.fromkeys(ticks)) for ticks in zip(*estimates, strict=True))
    values = np.array([[estimates[x, y].value for x in columns] for y in rows])
    are_rates = next(iter(estimates.values())).unit is Unit.RATE

    def draw(axes: "Axes") -> None:
        least, most = (0, 1) if are_rates else (None, None)
        image = axes.imshow(
            values, cmap="Blues", vmin=least, vmax=most, origin="lower", aspect="auto", interpolation="nearest"
        )
        for axis, label, ticks in zip((axes.xaxis, axes.yaxis), axis_labels, (columns, rows), strict=True):
            shown = range(0, len(ticks), -(-len(ticks) // _MOST_TICKS))
            axis.set_ticks(shown, [shortened(str(ticks[place]), 12) for place in shown])
            axis.set_label_text(shortened(label, 52))
        axes.grid(False)
        if max(values.shape) > _MOST_TICKS:
            bar = axes.figure.colorbar(image, ax=axes, label="" if are_rates else title)
            if are_rates:
                style.as_percent(bar.ax.yaxis)
            return
        for (y, x), value in np.ndenumerate(values):
            text = "none" if np.isnan(value) else f"{value:.0%}" if are_rates else f"{value:+.0f}"
            color = "white" if np.asarray(image.norm(value)) > 0.55 else style.INK
            axes.text(x, y, text, ha="center", va="center", fontsize=8, color=color)

    return Chart(title, draw, width=5.6, height=4.4)


def text_chart(title: str, text: str) -> Chart:
    """Return a chart that only shows some text, for a result that has no figure to draw."""

    def draw(axes: "Axes") -> None:
        axes.set_axis_off()
        axes.text(0, 1, textwrap.fill(text, 64, max_lines=8), va="top")

    return Chart(title, draw, width=5.6, height=2.4)


def _two_lines(label: str) -> str:
    """Break a long label after a space or a dot, and shorten its second line."""
    if len(label) <= _LABEL_WIDTH:
        return label
    cut = max(label.rfind(sign, 0, _LABEL_WIDTH + 1) for sign in " .") + 1 or _LABEL_WIDTH
    return f"{label[:cut].rstrip()}\n{shortened(label[cut:], _LABEL_WIDTH + 2)}"
