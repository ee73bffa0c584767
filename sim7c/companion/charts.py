"""The charts for a real table: the odds of each draw, the cards that a hunt or a craft gains, and a route."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from sim7c.companion.route_rows import RouteRow
from sim7c.content.readers.routes import RouteStep
from sim7c.odds.chances import Chances
from sim7c.report import Chart, style
from sim7c.words import percent, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NEEDS, _MOST_DRAWS = 40, 24  # a larger heat map has no room for a percentage in each square
_MOST_NAMED_STEPS = 30


def odds_chart(title: str, chances: Chances) -> Chart:
    """Return a heat map of the chance of success by successes needed and cards drawn, above the chance of death."""
    death = chances.death[None, 1:]
    success = chances.grid() if len(chances.grid()) else np.zeros_like(death)
    needs, draws = success.shape
    rows, columns = min(needs, _MOST_NEEDS), min(draws, _MOST_DRAWS)

    def draw(axes: "Axes") -> None:
        grid, strip = _stacked(axes, [rows, 1])
        for panel, values, colors in ((grid, success, "Blues"), (strip, death, "Oranges")):
            extent = (0.5, draws + 0.5, len(values) + 0.5, 0.5)
            panel.imshow(values, cmap=colors, vmin=0, vmax=1, aspect="auto", extent=extent)
            panel.grid(False)
            panel.tick_params(length=0)
            panel.spines[:].set_visible(False)
            for (row, column), chance in np.ndenumerate(values):
                if (rows, columns) == (needs, draws) and (chance or len(values) == 1):
                    color = "white" if chance > 0.6 else style.INK
                    panel.text(column + 1, row + 1, percent(chance, 0), ha="center", va="center", size=8.5, color=color)
        if (rows, columns) != (needs, draws):
            style.as_percent(axes.figure.colorbar(grid.images[0], ax=[grid, strip]).ax.yaxis)
        grid.set(ylabel="Successes needed", yticks=range(1, needs + 1, -(-needs // rows)))
        strip.set(yticks=[1], yticklabels=["Death"], xticks=range(1, draws + 1, -(-draws // columns)))
        strip.set_xlabel("Cards drawn")

    heading = f"Chance to survive the draw and succeed. {title}"
    return Chart(heading, draw, width=max(7.0, 1.5 + 0.52 * columns), height=2.1 + 0.3 * rows)


def gains_chart(title: str, axis_label: str, gains: Mapping[int, float], marked: int) -> Chart:
    """Return a bar chart of the cards gained for each number of draws or uses. The bar at `marked` is darker."""

    def draw(axes: "Axes") -> None:
        colors = [style.BLUE if number == marked else style.SKY for number in gains]
        axes.bar(list(gains), list(gains.values()), color=colors)
        axes.axhline(0, color=style.INK, linewidth=0.8)
        axes.set(xlabel=axis_label, ylabel="Net cards gained, on average")
        axes.locator_params("x", integer=True, min_n_ticks=1)

    return Chart(title, draw, width=5.9, height=4.2)


def route_chart(title: str, cells: Sequence[RouteRow]) -> Chart:
    """Return a chart of survival, success and deck size after each action, for each player count and mode."""

    def draw(axes: "Axes") -> None:
        alive, success, cards = panels = _stacked(axes, [1, 1, 1])
        for index, cell in enumerate(cells):
            color, dashes = style.COLORS[index % 7], ("-", "--", ":", "-.")[index // 7 % 4]
            figures = np.array([(row.alive, row.success, row.cards_left) for row in cell.actions], float)
            alive.plot(figures[:, 0], color=color, linestyle=dashes, label=cell.name)
            success.plot(np.arange(len(figures)) - 0.5, figures[:, 1], "o", color=color, markersize=4, clip_on=False)
            cards.plot(figures[:, 2], color=color, linestyle=dashes)
        span = max(1 - min(cell.survival.value for cell in cells), 0.01)
        alive.set(ylabel="Still alive", ylim=(max(1 - 1.15 * span, -0.02), 1 + 0.04 * span))
        success.set(ylabel="Action succeeds", ylim=(0, 1.04))
        cards.set(ylabel="Cards in the deck, mean", ylim=(0, None), xlabel="Actions taken", xlim=(0, len(figures) - 1))
        cards.locator_params("x", integer=True)
        style.as_percent(alive.yaxis)
        style.as_percent(success.yaxis)
        if len(cells) > 1:
            alive.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=-(-len(cells) // 10))
        if len(steps := [step for step in cells[0].route if step.repeat]) <= _MOST_NAMED_STEPS:
            _mark_steps(panels, steps)

    return Chart(title, draw, width=8.5, height=8.0)


def _stacked(axes: "Axes", heights: Sequence[int]) -> "list[Axes]":
    """Split the room of `axes` into panels of these relative heights that share an x axis. The top one is `axes`."""
    grid = axes.get_subplotspec().subgridspec(len(heights), 1, height_ratios=heights)  # type: ignore[union-attr]
    axes.set_subplotspec(grid[0])
    panels = [axes, *(axes.figure.add_subplot(grid[index], sharex=axes) for index in range(1, len(heights)))]
    for panel in panels[:-1]:
        panel.tick_params(labelbottom=False)
    return panels


def _mark_steps(panels: "Sequence[Axes]", steps: Sequence[RouteStep]) -> None:
    """Shade every other step of a route, and write the steps' names above the top panel where there is room."""
    bounds = list(pairwise(accumulate((step.repeat for step in steps), initial=0)))
    for panel in panels:
        panel.grid(False, axis="x")
        for start, end in bounds[::2]:
            panel.axvspan(start, end, color=style.PALE, alpha=0.45, linewidth=0)
    labels: dict[float, str] = {}
    for (start, end), step in zip(bounds, steps, strict=True):
        if not labels or (start + end) / 2 - max(labels) >= bounds[-1][1] / (_MOST_NAMED_STEPS + 5):
            labels[(start + end) / 2] = shortened("".join(filter(str.isprintable, step.action)), 24)
    above = panels[0].secondary_xaxis("top")
    above.set_xticks(list(labels), list(labels.values()), rotation=40, ha="left", rotation_mode="anchor", fontsize=8.5)
