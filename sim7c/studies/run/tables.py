"""The tables of a run, which are worked out from the statistics of its games. docs/results.md lists their columns.

After any number of actions, the shares of games that are still playing, won, lost and stalled add up to 1. Survival is
the share that is not lost, so a game that was won or stalled stays in it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.report import CellRow, Row, data_frame, figure, grouped
from sim7c.runner import LOST, OUTCOMES, STALLED, WON, CellKey, CellResult
from sim7c.stats import Estimate, rate
from sim7c.studies.run.stages import stage_rows, visit_rows

if TYPE_CHECKING:
    import pandas as pd

Cells = Sequence[CellResult]
Arrays = dict[str, NDArray[Any]]
"""A table of one cell that is held as an array for each column."""

# Each kind of example game, with its outcomes and the quantile of those games' lengths at which it is picked.
_EXAMPLES = (("typical win", WON, 0.5), ("typical loss", LOST, 0.5), ("worst loss", LOST, 0), ("stalled", STALLED, 0))


class ExampleRow(CellRow):
    """A game that is worth replaying, with its number and its length in actions."""

    example: str
    game: int
    actions: int


class RankingRow(Row):
    """A curse's mean win rate over the player counts, and its rank in one mode with one agent. Rank 1 is hardest."""

    mode: str
    agent: str
    curse: str
    win_rate: Estimate = figure()
    rank: int


def survival_curve(cell: CellResult) -> Arrays:
    """Return the share of games in each state after each number of actions, with a 95% interval for survival."""
    games, ended = cell.tally.games, cell.tally.histograms["actions"].cumsum(axis=1)
    survival = [rate(count, games) for count in games - ended[LOST].sum(axis=0)]
    return {
        "actions": np.arange(ended.shape[1]),
        "survival": np.array([share.value for share in survival]),
        "low": np.array([share.low for share in survival]),
        "high": np.array([share.high for share in survival]),
        "playing": (games - ended.sum(axis=0)) / games,
        "won": ended[WON].sum(axis=0) / games,
        **dict(zip(OUTCOMES[LOST], ended[LOST] / games, strict=True)),
        "stalled": ended[STALLED].sum(axis=0) / games,
    }


def revivals(cell: CellResult) -> Arrays:
    """Return the number of games and of wins for each number of revivals that a game used."""
    games, wins = cell.tally.histogram("revivals"), cell.tally.histogram("revivals", WON)
    used = np.flatnonzero(games)
    return {"revivals": used, "games": games[used], "wins": wins[used], "share": games[used] / games.sum()}


def deck_sizes(cell: CellResult) -> Arrays:
    """Return the mean size of the Action Deck as each action begins, over the games that got that far."""
    games = cell.tally.games - cell.tally.histogram("actions").cumsum()[:-1]
    sizes = cell.tally.statistic("deck_sizes", len(games))
    return {"actions": np.arange(len(games)), "games": games, "mean_deck": sizes / games}


def clock_values(cell: CellResult) -> Arrays:
    """Return the mean value of each clock's counter as each action begins, over the games that got that far."""
    names, games = cell.labels.clocks, deck_sizes(cell)["games"]
    sums = cell.tally.statistic("clock_values", len(games) * limits.CLOCKS) if names else np.zeros(0)
    return {
        "counter": np.repeat(np.array(names, object), len(games)),
        "actions": np.tile(np.arange(len(games)), len(names)),
        "games": np.tile(games, len(names)),
        "mean": np.array([sums[index :: limits.CLOCKS] / games for index in range(len(names))]).ravel(),
    }


def spending(cell: CellResult) -> Arrays:
    """Return the mean number of cards in a game that each type of action draws, discards by force and recovers."""
    types, type_of_action = np.unique(cell.labels.action_types, return_inverse=True)
    cards = {
        name: np.bincount(type_of_action, cell.tally.statistic(f"actions.{name}", len(type_of_action)))
        for name in ("drawn", "discarded", "recovered")
    }
    used = np.flatnonzero(sum(cards.values()))
    return {"type": types[used], **{name: totals[used] / cell.tally.games for name, totals in cards.items()}}


def losses_by(column: str, cell: CellResult) -> Arrays:
    """Return the number of games that were lost at each `site` or in each `action`, as `column` says, most first."""
    labels, losses = cell.labels, cell.tally.histogram(column, LOST)
    keys, names = (labels.sites, labels.site_names) if column == "site" else (labels.actions, labels.action_names)
    order = np.argsort(-losses, kind="stable")[: np.count_nonzero(losses)]
    return {
        column: np.array(keys, object)[order],
        "name": np.array(names, object)[order],
        "losses": losses[order],
        "share": losses[order] / max(losses.sum(), 1),
    }


def example_rows(cell: CellResult) -> list[ExampleRow]:
    """Return a win and a loss of median length, the quickest loss, and a stalled game, where such games were played."""
    rows = []
    for example, outcomes, share in _EXAMPLES:
        if cell.tally.total("games", outcomes):
            actions = quantile(cell.tally.histogram("actions", outcomes), share)
            game = int(cell.tally.first_game[outcomes, actions].min())
            rows.append(ExampleRow(cell=cell.key, example=example, game=game, actions=actions))
    return rows


def quantile(histogram: NDArray[np.int64], share: float) -> int:
    """Return the least value that this share of the games do not exceed. `histogram` counts the games at each value."""
    return int(np.searchsorted(histogram.cumsum(), max(share * histogram.sum(), 1)))


def mean_win_rate(cells: Cells) -> Estimate:
    """Return the mean win rate over the results of several player counts, modes or agents."""
    return Estimate.mean_of([cell.tally.win_rate for cell in cells])


def ranking_rows(cells: Cells) -> list[RankingRow]:
    """Return the curses from hardest to easiest for each mode and agent, by their mean win rate."""
    rows = []
    for (mode, agent), group in grouped(cells, lambda cell: (cell.key.mode, cell.key.agent)).items():
        curses = grouped(group, lambda cell: cell.key.curse)
        rates = {curse: mean_win_rate(played) for curse, played in curses.items()}
        for curse, win_rate in sorted(rates.items(), key=lambda item: item[1].value):
            rank = 1 + sum(other.value < win_rate.value for other in rates.values())
            rows.append(RankingRow(mode=mode, agent=agent, curse=curse, win_rate=win_rate, rank=rank))
    return rows


def _from_arrays(table: Callable[[CellResult], Arrays], cells: Cells) -> "pd.DataFrame":
    """Call `table` for each result, and stack the tables in one DataFrame that starts with the identifying columns."""
    import pandas as pd

    parts = [pd.DataFrame(cell.key._asdict() | table(cell)) for cell in cells]
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def _from_rows(table: Callable[[CellResult], Sequence[CellRow]], cells: Cells) -> "pd.DataFrame":
    """Return the rows of all these results as one DataFrame. If it is empty, it still has the identifying columns."""
    rows = [row for cell in cells for row in table(cell)]
    return data_frame(rows, None if rows else list(CellKey._fields))


TABLES: "dict[str, Callable[[Cells], pd.DataFrame]]" = {
    "survival": partial(_from_arrays, survival_curve),
    "revivals": partial(_from_arrays, revivals),
    "deck": partial(_from_arrays, deck_sizes),
    "clocks": partial(_from_arrays, clock_values),
    "spending": partial(_from_arrays, spending),
    "lost_at": partial(_from_arrays, partial(losses_by, "site")),
    "lost_on": partial(_from_arrays, partial(losses_by, "action")),
    "examples": partial(_from_rows, example_rows),
    "stages": partial(_from_rows, stage_rows),
    "visits": partial(_from_rows, visit_rows),
    "ranking": lambda cells: data_frame(ranking_rows(cells)),
}
"""The name of each table of a run except its summary, with the function that makes it from the run's cells."""
