"""Agents against the best possible play."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from sim7c.report import style
from sim7c.studies.run.charts import Panel
from sim7c.words import counted, percent, shortened

Row = Mapping[str, Any]


def gap_panels(optima: Sequence[Row], cells: Sequence[Row]) -> list[Panel]:
    """Return a panel for each player count and mode, with a bar for the optimum and one for each agent."""
    panels = []
    for best in optima:
        agents = [cell for cell in cells if (cell["players"], cell["mode"]) == (best["players"], best["mode"])]
        title = f"{best['curse']}: {counted(best['players'], 'player')}, {best['mode']}"
        draw = partial(_bars, best["optimum"], sorted(agents, key=lambda cell: cell["gap"]))
        panels.append(Panel(title, draw, height=1.7 + 0.3 * len(agents)))
    return panels


def _bars(optimum: float, agents: Sequence[Row], axes: Axes) -> None:
    axes.barh(0, optimum, color=style.GREY)
    axes.annotate(percent(optimum), (optimum, 0), (4, 0), textcoords="offset points", va="center")
    for place, cell in enumerate(agents, 1):
        rate = cell["win_rate"]
        axes.barh(place, rate, color=style.BLUE, xerr=[[max(0, rate - cell["low"])], [max(0, cell["high"] - rate)]])
        axes.annotate(percent(rate), (cell["high"], place), (4, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(agents) + 1), ["best play", *(shortened(cell["agent"], 18) for cell in agents)])
    axes.set(xlim=(0, 1), xlabel="win rate")
    axes.grid(axis="y", visible=False)
    axes.invert_yaxis()
    style.as_percent(axes.xaxis)
