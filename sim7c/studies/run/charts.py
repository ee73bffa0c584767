"""The figures of a run. A panel draws one chart; a page shows panels singly, and a sheet sets them side by side."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from sim7c.report import style
from sim7c.runner import LOST, WON, CellResult
from sim7c.studies.run import tables as survival
from sim7c.words import counted, percent, shortened

Cells = Sequence[CellResult]

OUTCOME_LOOKS = {
    "won": ("won", style.BLUE),
    "playing": ("still playing", style.PALE),
    "stalled": ("stalled", style.GREY),
    "lost_doom": ("lost: curse beyond lifting", style.INK),
    "lost_party": ("lost: party eliminated", style.PINK),
    "lost_discard": ("lost: in forced discards", style.ORANGE),
    "lost_draw": ("lost: in a draw", style.RED),
}
_MOST_POINTS = 240
_MOST_TYPES = 14


@dataclass(frozen=True)
class Panel:
    """One chart. Its size, in inches, leaves the text readable at the width of a phone."""

    title: str
    draw: Callable[[Axes], None]
    width: float = 4.2
    height: float = 3.1


def sheet(panels: Sequence[Panel], *, footnote: str, title: str = "") -> Figure:
    """Return the panels in one figure."""
    columns = min(len(panels), 2 if len(panels) <= 4 else 4)
    rows = math.ceil(len(panels) / columns)
    width, height = max(panel.width for panel in panels), max(panel.height for panel in panels)
    with style.new_figure(width * columns, height * rows + 0.3 * bool(title), footnote=footnote) as figure:
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            panel.draw(axes)
            axes.set_title(textwrap.fill(panel.title, int(width * 8), max_lines=2))
        if title:
            figure.suptitle(shortened(title, int(width * columns * 9)), x=0.01, ha="left")
    return figure


def survival_panels(cells: Cells) -> list[Panel]:
    """Survival with its band, a line for each player count."""
    return [Panel(title, partial(_survival, group, _horizon(cells))) for title, group in _by_mode(cells).items()]


def deck_panels(cells: Cells) -> list[Panel]:
    """Return the size of the Action Deck over time, a line for each player count."""
    fullest = max(survival.deck(cell)["mean_deck"].to_numpy().max(initial=1) for cell in cells)
    return [Panel(title, partial(_deck, group, _horizon(cells), fullest)) for title, group in _by_mode(cells).items()]


def share_panels(cells: Cells) -> list[Panel]:
    """Return the shares won, playing and lost by cause over time, a panel for each cell."""
    return [Panel(cell_name(cell), partial(_shares, cell, _horizon(cells)), height=3.4) for cell in cells]


def revival_panels(cells: Cells) -> list[Panel]:
    """Games by revivals used, for the modes that have any."""
    revived = [cell for cell in cells if cell.counts.mean("revivals")]
    return [Panel(title, partial(_revivals, group)) for title, group in _by_mode(revived, among=cells).items()]


def outcome_panel(cells: Cells) -> Panel:
    """How the games of each cell ended."""
    return Panel("How games end", partial(_outcomes, cells), width=4.8, height=1.7 + 0.23 * len(cells))


def win_rate_panel(cells: Cells) -> Panel:
    """Return the win-rate grid of one curse and agent."""
    return Panel("Win rate", partial(_win_rates, cells), width=5.2, height=1.3 + 0.5 * len(_by_mode(cells)))


def spending_panel(table: pd.DataFrame) -> Panel:
    """Cards spent and recovered, from a table of them indexed by action type."""
    table = table.loc[table.sum(axis="columns").sort_values(ascending=False).index]
    if len(table) > _MOST_TYPES + 1:
        table = pd.concat([table[:_MOST_TYPES], table[_MOST_TYPES:].sum().to_frame("all others").T])
    return Panel("Cards by action type", partial(_spending, table), width=4.8, height=1.7 + 0.23 * len(table))


def ranking_panels(cells: Cells) -> list[Panel]:
    """Curses from hardest to easiest, with an interval for each player count: a panel for each mode and agent."""
    ranking = survival.ranking(survival.summary(cells))
    panels = []
    for (mode, agent), ranked in ranking.groupby(["mode", "agent"], sort=False):
        group = [cell for cell in cells if (cell.key.mode, cell.key.agent) == (mode, agent)]
        title = mode_name(group[0]) + f", {agent}" * (ranking["agent"].nunique() > 1)
        panels.append(Panel(title, partial(_ranking, group, list(ranked["curse"])), height=1.5 + 0.5 * len(ranked)))
    return panels


def game_panel(turns: pd.DataFrame, *, title: str) -> Panel:
    """Return the deck and the discard pile over one game."""

    def draw(axes: Axes) -> None:
        for column, label in (("deck", "Action Deck"), ("pile", "discard pile")):
            axes.plot(turns["number"], turns[column], label=label)
        _over_time(axes, max(len(turns), 1), "cards")
        axes.set_ylim(bottom=0)
        _legend_below(axes, 2)

    return Panel(title, draw, width=7, height=3.6)


def mode_name(cell: CellResult) -> str:
    """Return the cell's mode as a label, such as `easy` or `hardcore (stand-in)`."""
    return cell.key.mode + " (stand-in)" * bool(cell.stand_ins.modes)


def cell_name(cell: CellResult) -> str:
    """Return a label such as `normal, 2 players`."""
    return f"{cell.key.mode}, {counted(cell.key.players, 'player')}"


def _by_mode(cells: Cells, *, among: Cells = ()) -> dict[str, list[CellResult]]:
    """Cells that differ only in their player count, under a title that says what sets them apart."""
    several = [name for name in ("curse", "agent") if len({getattr(cell.key, name) for cell in among or cells}) > 1]
    groups: dict[str, list[CellResult]] = {}
    for cell in cells:
        groups.setdefault(", ".join([mode_name(cell), *(getattr(cell.key, name) for name in several)]), []).append(cell)
    return groups


def _horizon(cells: Cells) -> int:
    """The actions by which nearly every win and loss has come, so that a few long games do not squeeze the rest."""
    decided = [cell.counts.spread("actions", WON) + cell.counts.spread("actions", LOST) for cell in cells]
    lengths = [games for games in decided if games.any()] or [cell.counts.spread("actions") for cell in cells]
    return max(1, *(math.ceil(1.02 * survival.quantile(games, 0.998)) for games in lengths))


def _color(cell: CellResult) -> str:
    return style.COLORS[cell.key.players - 1]


def _sampled(cell: CellResult, horizon: int) -> pd.DataFrame:
    curve = survival.curve(cell)
    actions = np.unique(np.linspace(0, horizon, _MOST_POINTS).round().astype(int))
    return curve.take(np.minimum(actions, len(curve) - 1)).assign(actions=actions)


def _step(horizon: int) -> Literal["post"] | None:
    """Return matplotlib's `step` style: short games are drawn as steps, and long ones as lines."""
    return "post" if horizon < _MOST_POINTS // 2 else None


def _over_time(axes: Axes, horizon: int, label: str) -> None:
    axes.set(xlim=(0, horizon), xlabel="actions taken", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))


def _legend_below(axes: Axes, columns: int) -> None:
    below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-30, units="points")
    axes.legend(
        loc="upper right", bbox_to_anchor=(1, 0), bbox_transform=below, ncols=columns, columnspacing=1, handlelength=1
    )


def _survival(cells: Cells, horizon: int, axes: Axes) -> None:
    step = _step(horizon)
    for cell in cells:
        curve, color = _sampled(cell, horizon), _color(cell)
        label = f"{counted(cell.key.players, 'player')}: {percent(cell.counts.wins / cell.counts.games, 0)} win"
        axes.plot(curve["actions"], curve["survival"], color=color, label=label, ds="steps-post" if step else "default")
        axes.fill_between(curve["actions"], curve["low"], curve["high"], color=color, alpha=0.2, lw=0, step=step)
    _over_time(axes, horizon, "games not lost")
    axes.set_ylim(0, 1.02)
    style.as_percent(axes.yaxis)
    clear_below = all(_sampled(cell, horizon // 2 + 1)["survival"].min() > 0.4 for cell in cells)
    axes.legend(loc="lower left" if clear_below else "best", handlelength=1.2)


def _deck(cells: Cells, horizon: int, fullest: float, axes: Axes) -> None:
    for cell in cells:
        sizes = survival.deck(cell)
        sizes = sizes[(sizes["games"] >= cell.counts.games / 20) & (sizes["actions"] <= horizon)]
        sizes = sizes[:: max(len(sizes) // _MOST_POINTS, 1)]
        axes.plot(sizes["actions"], sizes["mean_deck"], color=_color(cell), label=counted(cell.key.players, "player"))
    _over_time(axes, horizon, "mean cards in the deck")
    axes.set_ylim(0, 1.04 * fullest)
    axes.legend(loc="best", handlelength=1.2, ncols=2, columnspacing=1)


def _shares(cell: CellResult, horizon: int, axes: Axes) -> None:
    curve = _sampled(cell, horizon)
    shown = [name for name in OUTCOME_LOOKS if curve[name].any()]
    labels, colors = zip(*(OUTCOME_LOOKS[name] for name in shown), strict=True)
    axes.stackplot(curve["actions"], curve[shown].T, labels=labels, colors=colors, linewidth=0, step=_step(horizon))
    _over_time(axes, horizon, "games")
    axes.set_ylim(0, 1)
    style.as_percent(axes.yaxis)
    _legend_below(axes, 2)


def _outcomes(cells: Cells, axes: Axes) -> None:
    cells = [cell for group in _by_mode(cells).values() for cell in group]
    table = survival.summary(cells).rename(columns={"wins": "won"})
    rows, left = np.arange(len(cells)), np.zeros(len(cells))
    for name, (label, color) in OUTCOME_LOOKS.items():
        if name in table and table[name].any():
            shares = (table[name] / table["games"]).to_numpy()
            axes.barh(rows, shares, left=left, color=color, label=label)
            left = left + shares
    axes.set_yticks(rows, [shortened(cell_name(cell), 30) for cell in cells])
    axes.set(xlim=(0, 1), ylim=(len(cells) - 0.4, -0.6), xlabel="games")
    axes.grid(False)
    style.as_percent(axes.xaxis)
    _legend_below(axes, 2)


def _win_rates(cells: Cells, axes: Axes) -> None:
    rates = survival.summary(cells).pivot(index="mode", columns="players", values="win_rate")
    rates = rates.loc[list(dict.fromkeys(cell.key.mode for cell in cells))]
    axes.pcolormesh(rates.to_numpy(), cmap="Blues", vmin=0, vmax=1.15, edgecolors="white", linewidth=2)
    for cell in cells:
        rate = cell.counts.wins / cell.counts.games
        x, y = rates.columns.astype(int).tolist().index(cell.key.players), list(rates.index).index(cell.key.mode)
        text = f"{percent(rate)}\n±{cell.counts.interval.half_width * 100:.1f}"
        axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color="white" if rate > 0.7 else style.INK, size=9)
    axes.set_xticks(np.arange(rates.shape[1]) + 0.5, map(str, rates.columns))
    axes.set_yticks(np.arange(rates.shape[0]) + 0.5, [shortened(mode, 20) for mode in rates.index])
    axes.set(xlabel="players", ylim=(len(rates), 0))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _revivals(cells: Cells, axes: Axes) -> None:
    spreads = [cell.counts.spread("revivals") for cell in cells]
    last = min(max(survival.quantile(games, 0.99) for games in spreads) or 1, 9)
    width = 0.8 / len(cells)
    for place, (cell, games) in enumerate(zip(cells, spreads, strict=True)):
        shares = np.bincount(np.minimum(np.arange(len(games)), last), games, last + 1) / games.sum()
        middles = np.arange(last + 1) - 0.4 + width * (place + 0.5)
        axes.bar(middles, shares, width, color=_color(cell), label=counted(cell.key.players, "player"))
    more = "+" if any(games[last + 1 :].any() for games in spreads) else ""
    axes.set_xticks(range(last + 1), [*map(str, range(last)), f"{last}{more}"])
    axes.set(xlabel="revivals used", ylabel="games")
    axes.grid(False, axis="x")
    style.as_percent(axes.yaxis)
    _legend_below(axes, 4)


def _spending(table: pd.DataFrame, axes: Axes) -> None:
    rows = np.arange(len(table))
    axes.barh(rows, -table["drawn"], color=style.RED, label="drawn")
    axes.barh(rows, -table["discarded"], left=-table["drawn"], color=style.ORANGE, label="forced discards")
    axes.barh(rows, table["recovered"], color=style.GREEN, label="recovered")
    axes.axvline(0, color=style.GREY, linewidth=0.8)
    axes.set_yticks(rows, [shortened(name, 20) for name in table.index])
    axes.set(xlabel="cards a game", ylim=(len(table) - 0.4, -0.6))
    axes.use_sticky_edges = False
    axes.xaxis.set_major_formatter(lambda cards, _: f"{abs(cards):g}")
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)
    _legend_below(axes, 3)


def _ranking(cells: Cells, order: list[str], axes: Axes) -> None:
    counts = sorted({cell.key.players for cell in cells})
    for place, players in enumerate(counts):
        group = [cell for cell in cells if cell.key.players == players]
        rates = np.array([cell.counts.wins / cell.counts.games for cell in group])
        reach = np.abs(np.array([cell.counts.interval for cell in group]).T - rates)
        rows = [order.index(cell.key.curse) + 0.16 * (place - (len(counts) - 1) / 2) for cell in group]
        axes.errorbar(rates, rows, xerr=reach, fmt="o", ms=4, color=_color(group[0]), label=counted(players, "player"))
    titles = {cell.key.curse: textwrap.fill(cell.title, 16, max_lines=2, placeholder="…") for cell in cells}
    axes.set_yticks(range(len(order)), [titles[curse] for curse in order], size=9)
    axes.set_yticks(np.arange(len(order) - 1) + 0.5, minor=True)
    axes.set(xlim=(-0.02, 1.02), ylim=(len(order) - 0.5, -0.5), xlabel="win rate")
    axes.grid(False, axis="y")
    axes.grid(True, axis="y", which="minor")
    axes.tick_params(axis="y", which="both", length=0)
    style.as_percent(axes.xaxis)
    _legend_below(axes, 4)
