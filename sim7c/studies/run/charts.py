"""The charts of a run's games. Each function takes the results to show, and returns a list of charts to plot later."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim7c.report import Chart, Dot, Tick, curve_chart, dot_chart, grouped, heat_map, style
from sim7c.runner import LOST, WON, CellResult
from sim7c.stats import Estimate, Unit, rate
from sim7c.studies.run import tables
from sim7c.studies.run.tables import Arrays, Cells
from sim7c.words import counted, percent, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Line = dict[Tick, Estimate]  # the estimate at each point of a curve
_OUTCOME_STYLES = {
    "won": ("won", style.BLUE),
    "playing": ("still playing", style.PALE),
    "stalled": ("stalled", style.GREY),
    "lost_doom": ("lost: curse beyond lifting", style.INK),
    "lost_party": ("lost: party eliminated", style.PINK),
    "lost_discard": ("lost: in forced discards", style.ORANGE),
    "lost_draw": ("lost: in a draw", style.RED),
}
_MOST_POINTS = 240  # the most points to plot along one curve
_MOST_TYPES = 14  # the most types of action that get a bar of their own in the chart of cards spent


def survival_charts(cells: Cells) -> list[Chart]:
    """Return a chart of survival curves for each mode, with a line and a 95% band for each player count."""
    last_action = _last_action(cells)

    def line(cell: CellResult) -> _Line:
        curve = _thinned_curve(cell, last_action)
        points = zip(*(curve[name].tolist() for name in ("actions", "survival", "low", "high")), strict=True)
        return {actions: Estimate(Unit.RATE, *figures) for actions, *figures in points}

    return _curves_by_mode(cells, ("actions taken", "games not lost"), line)


def deck_charts(cells: Cells) -> list[Chart]:
    """Return a chart of the Action Deck's mean size over time for each mode, with a line for each player count."""
    return _means_over_time(cells, "mean cards in the deck", lambda cell: tables.deck_sizes(cell)["mean_deck"])


def clock_charts(cells: Cells) -> list[Chart]:
    """Return a chart for each mode of how each deadline counter's mean rises over time, with the value that loses."""

    def means(name: str, cell: CellResult) -> NDArray[np.float64]:
        values = tables.clock_values(cell)
        return np.asarray(values["mean"][values["counter"] == name])

    return [
        chart
        for name in dict.fromkeys(name for cell in cells for name in cell.labels.clocks)
        for chart in _means_over_time(cells, f"mean value of “{name}”", partial(means, name), name)
    ]


def _means_over_time(
    cells: Cells, label: str, means: Callable[[CellResult], NDArray[np.float64]], clock: str = ""
) -> list[Chart]:
    """Return charts of a mean against the number of actions taken. A line stops when under 5% of the games are left."""

    def line(cell: CellResult) -> _Line:
        values = means(cell)[: np.count_nonzero(tables.deck_sizes(cell)["games"] >= cell.tally.games / 20)]
        shown = range(0, len(values), max(len(values) // _MOST_POINTS, 1))
        return {action: Estimate(Unit.COUNT, values[action]) for action in shown}

    return _curves_by_mode([cell for cell in cells if line(cell)], ("actions taken", label), line, clock)


def revival_charts(cells: Cells) -> list[Chart]:
    """Return a chart of the share of games that used each number of revivals, for each mode in which any did."""

    def line(cell: CellResult) -> _Line:
        games = cell.tally.histogram("revivals")
        return {used: rate(games[used], cell.tally.games) for used in range(max(tables.quantile(games, 0.99), 1) + 1)}

    return _curves_by_mode([cell for cell in cells if cell.tally.mean("revivals")], ("revivals used", "games"), line)


def share_charts(cells: Cells) -> list[Chart]:
    """Return a chart for each party and mode of the shares of games won, still playing and lost after each action."""
    last_action = _last_action(cells)

    def draw(cell: CellResult, axes: "Axes") -> None:
        curve = _thinned_curve(cell, last_action)
        shown = [(curve[name], label, color) for name, (label, color) in _OUTCOME_STYLES.items() if curve[name].any()]
        shares, labels, colors = zip(*shown, strict=True)
        axes.stackplot(curve["actions"], shares, labels=labels, colors=colors, lw=0)
        axes.set(xlim=(0, last_action), ylim=(0, 1), xlabel="actions taken", ylabel="games")
        axes.locator_params("x", nbins=6, integer=True, steps=[1, 2, 5, 10])
        style.as_percent(axes.yaxis)
        _legend_below(axes, columns=2)

    return [Chart(cell_label(cell), partial(draw, cell), height=3.4) for cell in cells]


def outcome_charts(cells: Cells) -> list[Chart]:
    """Return one chart with a bar for each player count, mode and agent, which is divided by how its games ended."""

    def draw(axes: "Axes") -> None:
        curves, left = [tables.survival_curve(cell) for cell in cells], np.zeros(len(cells))
        for name, (label, color) in _OUTCOME_STYLES.items():
            if (shares := np.array([curve[name][-1] for curve in curves])).any():
                axes.barh(range(len(cells)), shares, left=left, color=color, label=label)
                left = left + shares
        _label_rows(axes, [shortened(cell_label(cell), 30) for cell in cells], legend_columns=2)
        axes.set(xlim=(0, 1), xlabel="games")
        style.as_percent(axes.xaxis)

    return [Chart("How games end", draw, width=4.8, height=1.7 + 0.23 * len(cells))]


def win_rate_charts(cells: Cells) -> list[Chart]:
    """Return one heat map of the win rate by player count and mode, for results of one curse and agent."""
    rates = {(cell.key.players, cell.key.mode): cell.tally.win_rate for cell in cells}
    grid: dict[tuple[Tick, Tick], Estimate] = {
        (players, mode): rates.get((players, mode), Estimate(Unit.RATE))
        for players, _ in sorted(rates)
        for _, mode in reversed(rates)
    }
    return [heat_map("Win rate", ("players", "mode"), grid)]


def spending_charts(cells: Cells) -> list[Chart]:
    """Return one chart of the cards spent and recovered by each type of action, or none if no card was."""
    cards = defaultdict[str, NDArray[np.float64]](partial(np.zeros, 3))
    for table in map(tables.spending, cells):
        for kind, *means in zip(*table.values(), strict=True):
            cards[str(kind)] += np.array(means) / len(cells)
    bars = sorted(cards.items(), key=lambda item: -item[1].sum())
    if len(bars) > _MOST_TYPES + 1:
        bars[_MOST_TYPES:] = [("all others", np.sum([means for _, means in bars[_MOST_TYPES:]], axis=0))]

    def draw(axes: "Axes") -> None:
        rows, (drawn, discarded, recovered) = range(len(bars)), np.transpose([means for _, means in bars])
        axes.barh(rows, -drawn, color=style.RED, label="drawn")
        axes.barh(rows, -discarded, left=-drawn, color=style.ORANGE, label="forced discards")
        axes.barh(rows, recovered, color=style.GREEN, label="recovered")
        axes.axvline(0, color=style.GREY, linewidth=0.8)
        axes.use_sticky_edges = False
        axes.set_xlabel("cards in a game")
        axes.xaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
        _label_rows(axes, [shortened(kind, 20) for kind, _ in bars], legend_columns=3)

    return [Chart("Cards by action type", draw, width=4.8, height=1.7 + 0.23 * len(bars))] if bars else []


def ranking_charts(cells: Cells) -> list[Chart]:
    """Return a chart for each mode and agent of the curses from hardest to easiest, by their mean win rate."""
    titles = curse_titles(cells)
    return [
        chart
        for title, group in _by_mode(cells, also_by=("agent",)).items()
        for chart in dot_chart(
            title, "win rate", [Dot(titles[row.curse], row.win_rate) for row in tables.ranking_rows(group)]
        )
    ]


def curse_titles(cells: Cells) -> dict[str, str]:
    """Return the title of each curse in these results under its ID. If two have the same title, their IDs are used."""
    titles = {cell.key.curse: cell.title for cell in cells}
    return {curse: title if list(titles.values()).count(title) == 1 else curse for curse, title in titles.items()}


def mode_label(cell: CellResult) -> str:
    """Return the mode of these results as a label, such as `easy` or `hardcore (stand-in)`."""
    return f"{cell.key.mode} (stand-in)" if cell.stand_ins.modes else cell.key.mode


def cell_label(cell: CellResult) -> str:
    """Return a label such as `normal, 2 players`."""
    return f"{cell.key.mode}, {counted(cell.key.players, 'player')}"


def _curves_by_mode(
    cells: Cells, axis_labels: tuple[str, str], line: Callable[[CellResult], _Line], clock: str = ""
) -> list[Chart]:
    """Return a chart for each mode, with a line for each player count. `line` turns one set of results into points.

    If the lines are the values of a `clock`, its name is in the title and its deadline is marked.
    """
    charts = []
    for title, group in _by_mode(cells).items():
        labels = [
            f"{counted(cell.key.players, 'player')}: {percent(cell.tally.win_rate.value, 0)} win" for cell in group
        ]
        deadlines = sorted({cell.labels.deadlines[clock] for cell in group if clock in cell.labels.deadlines})
        lines = dict(zip(labels, map(line, group), strict=True))
        chart = curve_chart(f"“{clock}”, {title}" if clock else title, axis_labels, lines, deadlines=deadlines)
        charts.append(replace(chart, width=4.2, height=3.1))
    return charts


def _by_mode(cells: Cells, also_by: tuple[str, ...] = ("curse", "agent")) -> dict[str, list[CellResult]]:
    """Group results by their mode and by the `also_by` fields of their key, under a title for each group."""
    varying = [name for name in also_by if len({getattr(cell.key, name) for cell in cells}) > 1]
    return grouped(cells, lambda cell: ", ".join([mode_label(cell), *(getattr(cell.key, name) for name in varying)]))


def _last_action(cells: Cells) -> int:
    """Return where a time axis should end: after nearly every win and loss, so that a few long games are cut off."""
    decided = [cell.tally.histogram("actions", slice(WON.start, LOST.stop)) for cell in cells]
    lengths = [games for games in decided if games.any()] or [cell.tally.histogram("actions") for cell in cells]
    return max(1, *(math.ceil(1.02 * tables.quantile(games, 0.998)) for games in lengths))


def _thinned_curve(cell: CellResult, last_action: int) -> Arrays:
    """Return the survival table at evenly spaced actions up to `last_action`, with few enough points to plot."""
    actions = np.unique(np.linspace(0, last_action, _MOST_POINTS).round().astype(int))
    columns = {name: column.take(actions, mode="clip") for name, column in tables.survival_curve(cell).items()}
    return columns | {"actions": actions}


def _label_rows(axes: "Axes", labels: list[str], *, legend_columns: int) -> None:
    """Label the rows of a horizontal bar chart from the top down, and put its legend below it."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)
    _legend_below(axes, columns=legend_columns)


def _legend_below(axes: "Axes", *, columns: int) -> None:
    from matplotlib.transforms import offset_copy

    below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-30, units="points")
    axes.legend(
        loc="upper right", bbox_to_anchor=(1, 0), bbox_transform=below, ncols=columns, columnspacing=1, handlelength=1
    )
