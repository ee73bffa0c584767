"""The heat map of a draw's odds, the gain of a hunt or a craft, and the course of a route."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sim7c.odds.exact import Table
from sim7c.report import style
from sim7c.words import percent

if TYPE_CHECKING:
    import pandas as pd

_MOST_LABELLED = (40, 24)  # needs and draws whose cells still have room for a figure
_MOST_NAMED = 30  # steps
_NAME_LENGTH = 24
_NARROW = 5.9  # inches, which a page can shrink to a phone's width
_LETTERS_AN_INCH = 9  # of a title
_DASHES = ("-", "--", ":", "-.")


def heat_map(success: Table, death: Table, *, title: str, footnote: str) -> Figure:
    """Needs down and draws across, above a strip with each draw's chance of death."""
    success = success if len(success) else np.zeros((1, len(death)))
    needs, draws = success.shape
    rows, columns = min(needs, _MOST_LABELLED[0]), min(draws, _MOST_LABELLED[1])
    with style.new_figure(max(7.0, 1.5 + 0.52 * columns), 2.1 + 0.3 * rows, footnote=footnote) as figure:
        grid, strip = figure.subplots(2, sharex=True, height_ratios=[rows, 1])
        labelled = (rows, columns) == (needs, draws)
        _cells(grid, success, colors="Blues", labelled=labelled)
        _cells(strip, death[None], colors="Oranges", labelled=labelled)
        if not labelled:
            figure.colorbar(grid.images[0], ax=[grid, strip], format=lambda chance, _: f"{chance:.0%}")
        grid.set_title(f"Chance to survive the draw and succeed\n{_wrapped(title, figure)}")
        grid.set_ylabel("Successes needed")
        grid.set_yticks(range(1, needs + 1, -(-needs // rows)))
        strip.set_yticks([1], ["Death"])
        strip.set_xticks(range(1, draws + 1, -(-draws // columns)))
        strip.set_xlabel("Cards drawn")
    return figure


def _cells(axes: Axes, chances: Table, *, colors: str, labelled: bool) -> None:
    rows, columns = chances.shape
    axes.imshow(chances, cmap=colors, vmin=0, vmax=1, aspect="auto", extent=(0.5, columns + 0.5, rows + 0.5, 0.5))
    axes.grid(False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), chance in np.ndenumerate(chances if labelled else chances[:0]):
        if chance or rows == 1:
            color = "white" if chance > 0.6 else style.INK
            axes.text(column + 1, row + 1, percent(chance, 0), ha="center", va="center", fontsize=8.5, color=color)


def gains(nets: Mapping[int, float], marked: int, *, axis: str, title: str, footnote: str) -> Figure:
    """Return a bar of net cards for each whole number, with one bar marked."""
    with style.new_figure(_NARROW, footnote=footnote) as figure:
        axes = figure.subplots()
        axes.bar(list(nets), list(nets.values()), color=[style.BLUE if one == marked else style.SKY for one in nets])
        axes.axhline(0, color=style.INK, linewidth=0.8)
        axes.set(title=f"Cards gained, on average\n{_wrapped(title, figure)}", xlabel=axis, ylabel="Net cards")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure


def no_gains(reason: str, *, title: str, footnote: str) -> Figure:
    """Return a figure that says why there is no gain to chart."""
    with style.new_figure(_NARROW, 2.0, footnote=footnote) as figure:
        axes = figure.subplots()
        axes.set_axis_off()
        axes.set_title(_wrapped(title, figure))
        axes.text(0, 0.5, reason, va="center", wrap=True)
    return figure


def _wrapped(title: str, figure: Figure) -> str:
    return textwrap.fill(title, int(_LETTERS_AN_INCH * figure.get_figwidth()))


def route_course(actions: Mapping[str, "pd.DataFrame"], *, title: str, footnote: str) -> Figure:
    """Survival, success and the deck's size, action by action, with a line for each named cell."""
    with style.new_figure(8.5, 8.0, footnote=footnote) as figure:
        alive, success, cards = panels = figure.subplots(3, sharex=True)
        for index, (name, table) in enumerate(actions.items()):
            color, dashes = style.COLORS[index % 7], _DASHES[index // 7 % len(_DASHES)]
            alive.plot(table["number"], table["alive"], color=color, linestyle=dashes, label=name)
            success.plot(table["number"] - 0.5, table["success"], "o", color=color, markersize=4, clip_on=False)
            cards.plot(table["number"], table["cards_left"], color=color, linestyle=dashes)
        figure.suptitle(title, x=0.01, ha="left")
        alive.set_ylabel("Still alive")
        lowest = min(table["alive"].min() for table in actions.values())
        span = max(1 - lowest, 0.01)
        alive.set_ylim(max(1 - 1.15 * span, -0.02), 1 + 0.04 * span)
        success.set(ylabel="Action succeeds", ylim=(0, 1.04))
        cards.set(ylabel="Cards in the deck, mean", xlabel="Actions taken")
        cards.set_ylim(bottom=0)
        cards.xaxis.set_major_locator(MaxNLocator(integer=True))
        style.as_percent(alive.yaxis)
        style.as_percent(success.yaxis)
        if len(actions) > 1:
            alive.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=-(-len(actions) // 10))
        _name_steps(list(panels), next(iter(actions.values())))
    return figure


def _name_steps(panels: Sequence[Axes], actions: "pd.DataFrame") -> None:
    """Shade every other step, and name above the top panel those that have room."""
    steps = actions[actions["step"] > 0].groupby("step")
    starts, ends, names = steps["number"].min() - 1, steps["number"].max(), steps["action"].first()
    panels[0].set_xlim(0, ends.max())
    if len(names) > _MOST_NAMED:
        return
    for axes in panels:
        axes.grid(False, axis="x")
        for start, end in zip(starts.iloc[::2], ends.iloc[::2], strict=True):
            axes.axvspan(start, end, color=style.PALE, alpha=0.45, linewidth=0)
    labels: dict[float, str] = {}
    for middle, name in zip((starts + ends) / 2, names, strict=True):
        if not labels or middle - max(labels) >= ends.max() / (_MOST_NAMED + 5):
            shown = "".join(filter(str.isprintable, name))  # a control code would spoil an SVG file
            labels[middle] = shown if len(shown) <= _NAME_LENGTH else shown[: _NAME_LENGTH - 1] + "…"
    above = panels[0].secondary_xaxis("top")
    above.set_xticks(list(labels), list(labels.values()), rotation=40, ha="left", rotation_mode="anchor", fontsize=8.5)
