"""Drawing a study's charts, and its page."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim7c.report import style, terrain_map
from sim7c.report.figures import Panel, sheet
from sim7c.report.page import Block, Gallery, Page, Paragraph, Picture, Points, Section, Table
from sim7c.report.studies.model import Chart, Curves, Dots, Heat, Part, StudyReport, TerrainMap
from sim7c.words import shortened

_MOST_TICKS = 12
_FOLDED_FROM = 25  # rows


def panel(chart: Chart) -> Panel:
    """Return the chart, ready to draw."""
    if isinstance(chart, Dots):
        longest = max(len(line) for dot in chart.dots for line in _label(dot.label).splitlines() or [""])
        lines = max(_label(dot.label).count("\n") for dot in chart.dots)
        height = 1.4 + (0.22 + 0.14 * lines) * len(chart.dots)
        return Panel(chart.title, partial(_dots, chart), width=3.6 + 0.07 * longest, height=height)
    if isinstance(chart, Curves):
        return Panel(chart.title, partial(_curves, chart), width=5.6, height=3.8)
    if isinstance(chart, TerrainMap):
        return replace(terrain_map.map_panel(chart.scenario, chart.shares, chart.visited), title=chart.title)
    return Panel(chart.title, partial(_heat, chart), width=5.6, height=4.4)


def words(report: StudyReport) -> Panel:
    """Return a panel with the first finding, for a study that has no figure to chart."""

    def draw(axes: Axes) -> None:
        axes.set_axis_off()
        axes.text(0, 1, textwrap.fill(" ".join(report.findings[0]), 64, max_lines=8), va="top")

    return Panel(report.title, draw, width=5.6, height=2.4)


def sections(report: StudyReport) -> list[Section]:
    """Return the findings, and a section for each part."""
    return [Section("What the games show", [Points(report.findings)]), *map(section, report.parts)]


def section(part: Part) -> Section:
    """Return a part as a section: how to read it, its charts, and its table."""
    blocks: list[Block] = [Paragraph(part.about)]
    if part.charts:
        blocks.append(Gallery([Picture.of(sheet([panel(chart)], footnote=""), chart.title) for chart in part.charts]))
    table = Table(list(part.columns), part.cells(), part.left)
    long = len(part.rows) >= _FOLDED_FROM
    blocks.append(Section(f"All {len(part.rows):,} rows", [table], folded=True) if long else table)
    return Section(part.title, blocks)


def with_study(page: Page, report: StudyReport, *, title: str) -> Page:
    """Return the page with a study in it, just before its last section."""
    findings, *parts = sections(report)
    study = Section(title, [*findings.blocks, *(replace(part, folded=True) for part in parts)])
    return replace(page, sections=[*page.sections[:-1], study, *page.sections[-1:]])


def _label(text: str) -> str:
    if len(text) <= 34:
        return text
    cut = max(text.rfind(sign, 0, 35) for sign in " .") + 1 or 34
    return f"{text[:cut].rstrip()}\n{shortened(text[cut:], 36)}"


def _dots(chart: Dots, axes: Axes) -> None:
    dots = chart.dots
    for place, dot in enumerate(dots):
        color = style.GREY if dot.faint else style.BLUE
        if dot.band:
            axes.fill_betweenx([place - 0.5, place + 0.5], *dot.band, color=style.GREEN, alpha=0.18, linewidth=0)
        axes.plot([dot.low, dot.high], [place, place], color=color)
        axes.plot(dot.value, place, "o", color=color, markersize=5, markerfacecolor="white" if dot.faint else color)
    axes.set_yticks(range(len(dots)), [_label(dot.label) for dot in dots], fontsize=9)
    axes.set_ylim(len(dots) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    axes.set_xlabel(chart.axis)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if chart.unit == "percent":
        style.as_percent(axes.xaxis)
    else:
        axes.axvline(0, color=style.INK, linewidth=0.8)
    if chart.unit == "points":
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(100 * value, 6):+g}" if value else "0"))


def _curves(chart: Curves, axes: Axes) -> None:
    numeric = all(isinstance(tick, int) for tick in chart.ticks)
    places = np.array(chart.ticks if numeric else range(len(chart.ticks)))
    order = np.argsort(places)
    for index, (name, dots) in enumerate(chart.lines.items()):
        figures = np.array([dot[1:4] for dot in dots], float)[order]
        shown = ~np.isnan(figures[:, 0]) | (chart.scale == "margin")  # a missing margin breaks the line
        at, (rate, low, high) = places[order][shown], figures[shown].T
        dashes = ("-", "--", ":")[index // len(style.COLORS) % 3]
        (line,) = axes.plot(at, rate, dashes, marker="o" * (len(at) <= 30), markersize=4, label=name)
        axes.fill_between(at, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.set_xticks(places, [shortened(str(tick), 16) for tick in chart.ticks])
    if numeric and chart.present is not None and places.min() <= chart.present <= places.max():
        axes.axvline(chart.present, color=style.GREY, linewidth=1, linestyle=":", label="as it is")
    axes.set(xlabel=shortened(chart.axis, 64), ylabel=chart.scale)
    if chart.scale == "margin" or chart.marks:
        axes.axhline(0.5 if chart.marks else 0, color=style.INK, linewidth=0.8)
    for mark in chart.marks:
        axes.plot([mark.low, mark.high], [0.5, 0.5], color=style.INK, linewidth=3, solid_capstyle="butt")
        axes.plot(mark.value, 0.5, "D", color=style.INK, markersize=5, label=mark.label)
    if chart.scale != "margin":
        axes.set_ylim(-0.02, 1.02)
        style.as_percent(axes.yaxis)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(ncols=1 + len(chart.lines) // 7)


def _heat(chart: Heat, axes: Axes) -> None:
    rates, in_points = np.array(chart.rates, float), chart.scale == "margin"
    least, most = (None, None) if in_points else (0, 1)
    image = axes.imshow(
        rates, cmap="Blues", vmin=least, vmax=most, origin="lower", aspect="auto", interpolation="nearest"
    )
    for axis, name, ticks in zip((axes.xaxis, axes.yaxis), chart.axes, chart.ticks, strict=True):
        shown = _thinned(ticks)
        axis.set_ticks(shown, [shortened(str(ticks[place]), 12) for place in shown])
        axis.set_label_text(shortened(name, 52))
    axes.grid(False)
    if max(rates.shape) <= _MOST_TICKS:
        for (y, x), rate in np.ndenumerate(rates):
            text = "none" if np.isnan(rate) else f"{rate:+.0f}" if in_points else f"{rate:.0%}"
            color = "white" if np.asarray(image.norm(rate)) > 0.55 else style.INK
            axes.text(x, y, text, ha="center", va="center", fontsize=8, color=color)
    else:
        bar = axes.figure.colorbar(image, ax=axes, label=chart.scale)
        if not in_points:
            style.as_percent(bar.ax.yaxis)


def _thinned(ticks: Sequence[object]) -> range:
    return range(0, len(ticks), -(-len(ticks) // _MOST_TICKS))
