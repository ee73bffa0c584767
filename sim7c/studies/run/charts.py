"""The charts of a run's games. Each function takes the cells to show, and returns a list of charts to draw later."""

import math
import textwrap
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from sim7c.report import Chart, Tick, heat_map, style
from sim7c.runner import LOST, WON, CellResult
from sim7c.stats import Estimate, Unit
from sim7c.studies.run import tables
from sim7c.studies.run.tables import Arrays, Cells
from sim7c.words import counted, percent, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OUTCOME_STYLES = {
    "won": ("won", style.BLUE),
    "playing": ("still playing", style.PALE),
    "stalled": ("stalled", style.GREY),
    "lost_doom": ("lost: curse beyond lifting", style.INK),
    "lost_party": ("lost: party eliminated", style.PINK),
    "lost_discard": ("lost: in forced discards", style.ORANGE),
    "lost_draw": ("lost: in a draw", style.RED),
}
_MOST_POINTS = 240  # the most points to draw along one curve
_MOST_TYPES = 14  # the most types of action that get a bar of their own in the chart of cards spent


def survival_charts(cells: Cells) -> list[Chart]:
    """Return a chart of survival curves for each mode, with a line and a 95% band for each player count."""
    last_action = _last_action(cells)
    step = _step_style(last_action)

    def draw(group: Cells, axes: "Axes") -> None:
        curves = [_thinned_curve(cell, last_action) for cell in group]
        for cell, curve in zip(group, curves, strict=True):
            label, color = f"{_party_label(cell)}: {percent(cell.tally.win_rate.value, 0)} win", _party_color(cell)
            axes.plot(curve["actions"], curve["survival"], color=color, label=label, ds="steps-post" if step else None)
            axes.fill_between(curve["actions"], curve["low"], curve["high"], color=color, alpha=0.2, lw=0, step=step)
        _set_time_axes(axes, last_action, "games not lost", 1.02)
        style.as_percent(axes.yaxis)
        corner_is_free = all(curve["survival"][len(curve["survival"]) // 2] > 0.4 for curve in curves)
        axes.legend(loc="lower left" if corner_is_free else "best", handlelength=1.2)

    return [Chart(title, partial(draw, group)) for title, group in _by_mode(cells).items()]


def deck_charts(cells: Cells) -> list[Chart]:
    """Return a chart of the Action Deck's mean size over time for each mode, with a line for each player count."""
    last_action = _last_action(cells)
    largest_deck = max(tables.deck_sizes(cell)["mean_deck"].max(initial=1) for cell in cells)

    def draw(group: Cells, axes: "Axes") -> None:
        for cell in group:
            sizes = tables.deck_sizes(cell)
            actions = np.flatnonzero(sizes["games"][: last_action + 1] >= cell.tally.games / 20)
            actions = actions[:: max(len(actions) // _MOST_POINTS, 1)]
            axes.plot(actions, sizes["mean_deck"][actions], color=_party_color(cell), label=_party_label(cell))
        _set_time_axes(axes, last_action, "mean cards in the deck", 1.04 * largest_deck)
        axes.legend(loc="best", handlelength=1.2, ncols=2, columnspacing=1)

    return [Chart(title, partial(draw, group)) for title, group in _by_mode(cells).items()]


def share_charts(cells: Cells) -> list[Chart]:
    """Return a chart for each cell of the shares of games that are won, still playing and lost after each action."""
    last_action = _last_action(cells)

    def draw(cell: CellResult, axes: "Axes") -> None:
        curve = _thinned_curve(cell, last_action)
        shown = [(curve[name], label, color) for name, (label, color) in _OUTCOME_STYLES.items() if curve[name].any()]
        shares, labels, colors = zip(*shown, strict=True)
        axes.stackplot(curve["actions"], shares, labels=labels, colors=colors, lw=0, step=_step_style(last_action))
        _set_time_axes(axes, last_action, "games", 1)
        style.as_percent(axes.yaxis)
        _legend_below(axes, columns=2)

    return [Chart(cell_label(cell), partial(draw, cell), height=3.4) for cell in cells]


def outcome_charts(cells: Cells) -> list[Chart]:
    """Return one chart with a bar for each cell, which is divided by how its games ended."""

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
    """Return one heat map of the win rate by player count and mode, for cells of one curse and agent."""
    rates = {(cell.key.players, cell.key.mode): cell.tally.win_rate for cell in cells}
    grid: dict[tuple[Tick, Tick], Estimate] = {
        (players, mode): rates.get((players, mode), Estimate(Unit.RATE))
        for players, _ in sorted(rates)
        for _, mode in reversed(rates)
    }
    return [heat_map("Win rate", ("players", "mode"), grid)]


def revival_charts(cells: Cells) -> list[Chart]:
    """Return a bar chart of the games by the number of revivals that they used, for each mode that has revivals."""

    def draw(group: Cells, axes: "Axes") -> None:
        histograms = [cell.tally.histogram("revivals") for cell in group]
        last, width = min(max(tables.quantile(games, 0.99) for games in histograms) or 1, 9), 0.8 / len(group)
        for place, (cell, games) in enumerate(zip(group, histograms, strict=True)):
            shares = np.bincount(np.minimum(np.arange(len(games)), last), games, last + 1) / games.sum()
            middles = np.arange(last + 1) - 0.4 + width * (place + 0.5)
            axes.bar(middles, shares, width, color=_party_color(cell), label=_party_label(cell))
        last_label = f"{last}+" if any(games[last + 1 :].any() for games in histograms) else str(last)
        axes.set_xticks(range(last + 1), [*map(str, range(last)), last_label])
        axes.set(xlabel="revivals used", ylabel="games")
        axes.grid(False, axis="x")
        style.as_percent(axes.yaxis)
        _legend_below(axes, columns=4)

    revived = [cell for cell in cells if cell.tally.mean("revivals")]
    return [Chart(title, partial(draw, group)) for title, group in _by_mode(revived).items()]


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
    """Return a chart for each mode and agent of the curses from hardest to easiest, with a dot for each party size."""
    titles = {cell.key.curse: textwrap.fill(cell.title, 16, max_lines=2, placeholder="…") for cell in cells}

    def draw(group: Cells, axes: "Axes") -> None:
        order, counts = [row.curse for row in tables.ranking_rows(group)], sorted({cell.key.players for cell in group})
        for cell in group:
            row = order.index(cell.key.curse) + 0.16 * (counts.index(cell.key.players) - (len(counts) - 1) / 2)
            rate, label = cell.tally.win_rate, _party_label(cell) if cell.key.curse == order[0] else ""
            axes.plot([rate.low, rate.high], [row, row], color=_party_color(cell))
            axes.plot(rate.value, row, "o", markersize=4, color=_party_color(cell), label=label)
        axes.hlines(np.arange(len(order) - 1) + 0.5, -1, 2, color=style.PALE, linewidth=0.8)
        _label_rows(axes, [titles[curse] for curse in order], legend_columns=4)
        axes.set(xlim=(-0.02, 1.02), xlabel="win rate")
        style.as_percent(axes.xaxis)

    groups = _by_mode(cells, also_by=("agent",))
    return [Chart(title, partial(draw, group), height=1.5 + 0.5 * len(titles)) for title, group in groups.items()]


def mode_label(cell: CellResult) -> str:
    """Return the cell's mode as a label, such as `easy` or `hardcore (stand-in)`."""
    return f"{cell.key.mode} (stand-in)" if cell.stand_ins.modes else cell.key.mode


def cell_label(cell: CellResult) -> str:
    """Return a label such as `normal, 2 players`."""
    return f"{cell.key.mode}, {_party_label(cell)}"


def _party_label(cell: CellResult) -> str:
    return counted(cell.key.players, "player")


def _party_color(cell: CellResult) -> str:
    return style.COLORS[cell.key.players - 1]


def _by_mode(cells: Cells, also_by: tuple[str, ...] = ("curse", "agent")) -> dict[str, list[CellResult]]:
    """Group cells by their mode and by the `also_by` fields of their key. Each group is under a title that names it."""
    varying = [name for name in also_by if len({getattr(cell.key, name) for cell in cells}) > 1]
    groups = defaultdict[str, list[CellResult]](list)
    for cell in cells:
        groups[", ".join([mode_label(cell), *(getattr(cell.key, name) for name in varying)])].append(cell)
    return groups


def _last_action(cells: Cells) -> int:
    """Return where a time axis should end: after nearly every win and loss, so that a few long games are cut off."""
    decided = [cell.tally.histogram("actions", slice(WON.start, LOST.stop)) for cell in cells]
    lengths = [games for games in decided if games.any()] or [cell.tally.histogram("actions") for cell in cells]
    return max(1, *(math.ceil(1.02 * tables.quantile(games, 0.998)) for games in lengths))


def _thinned_curve(cell: CellResult, last_action: int) -> Arrays:
    """Return a cell's survival table at evenly spaced actions up to `last_action`, with few enough points to draw."""
    actions = np.unique(np.linspace(0, last_action, _MOST_POINTS).round().astype(int))
    columns = {name: column.take(actions, mode="clip") for name, column in tables.survival_curve(cell).items()}
    return columns | {"actions": actions}


def _step_style(last_action: int) -> Literal["post"] | None:
    """Return matplotlib's option `step`, such that short games are drawn as steps and long ones as lines."""
    return "post" if last_action < _MOST_POINTS // 2 else None


def _set_time_axes(axes: "Axes", last_action: int, label: str, top: float) -> None:
    """Set up a chart whose horizontal axis counts actions, and whose vertical axis shows `label` from 0 to `top`."""
    axes.set(xlim=(0, last_action), ylim=(0, top), xlabel="actions taken", ylabel=label)
    axes.locator_params("x", nbins=6, integer=True, steps=[1, 2, 5, 10])


def _label_rows(axes: "Axes", labels: list[str], *, legend_columns: int) -> None:
    """Label the rows of a horizontal bar or dot chart from the top down, and put its legend below it."""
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
