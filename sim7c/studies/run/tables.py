"""The tables of a run, each worked out from one cell's counts. docs/results.md lists their columns.

A win is an outcome, not censoring, and a stalled game is never dropped or called a loss: after any number of actions
the shares playing, won, lost and stalled add up to 1, and survival is the share not lost.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from sim7c.runner import LOST, OUTCOMES, STALLED, WON, CellResult
from sim7c.runner.tally import Counts, Table
from sim7c.stats.intervals import wilson
from sim7c.studies.run import stages

CAUSES = OUTCOMES[LOST]


def stacked(table: Callable[[CellResult], pd.DataFrame], cells: Iterable[CellResult]) -> pd.DataFrame:
    """Return one table for all the cells, with each cell's key in the first columns."""
    parts = []
    for cell in cells:
        part = table(cell)
        parts.append(pd.concat([pd.DataFrame(cell.key._asdict(), index=part.index), part], axis=1))
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def summary(cells: Iterable[CellResult]) -> pd.DataFrame:
    """Return a row for each cell."""
    return pd.DataFrame([cell.summary() for cell in cells])


def curve(cell: CellResult) -> pd.DataFrame:
    """Return the shares of games after each number of actions, with a pointwise 95% band for survival."""
    games = cell.counts.games
    ended = cell.counts.by_outcome["actions"].cumsum(axis=1)
    alive = games - ended[LOST].sum(axis=0)
    low, high = zip(*(wilson(count, games) for count in alive), strict=True)
    return pd.DataFrame(
        {
            "actions": np.arange(ended.shape[1]),
            "survival": alive / games,
            "low": low,
            "high": high,
            "playing": (games - ended.sum(axis=0)) / games,
            "won": ended[WON].sum(axis=0) / games,
            **dict(zip(CAUSES, ended[LOST] / games, strict=True)),
            "stalled": ended[STALLED].sum(axis=0) / games,
        }
    )


def revivals(cell: CellResult) -> pd.DataFrame:
    """Games and wins by the number of revivals used."""
    games, wins = cell.counts.spread("revivals"), cell.counts.spread("revivals", WON)
    used = np.flatnonzero(games)
    return pd.DataFrame(
        {"revivals": used, "games": games[used], "wins": wins[used], "share": games[used] / games.sum()}
    )


def deck(cell: CellResult) -> pd.DataFrame:
    """Return the mean size of the Action Deck as each action begins, over the games that got that far."""
    games = cell.counts.games - cell.counts.spread("actions").cumsum()[:-1]
    sizes = cell.counts.summed("deck_sizes", len(games))
    return pd.DataFrame({"actions": np.arange(len(games)), "games": games, "mean_deck": sizes / games})


def spending(cell: CellResult) -> pd.DataFrame:
    """Cards a game that each action type draws, forces to be discarded, and recovers."""
    types, counts = pd.Index(cell.labels.action_types, name="type"), cell.counts
    sums = {name: counts.summed(f"actions.{name}", len(types)) for name in ("drawn", "discarded", "recovered")}
    table = pd.DataFrame(sums, index=types).groupby("type").sum() / counts.games
    return table[table.any(axis="columns")].reset_index()


def lost_at(cell: CellResult) -> pd.DataFrame:
    """Losses by the terrain where they happened, worst first."""
    return _losses(cell.counts, "site", cell.labels.sites, cell.labels.site_names)


def lost_on(cell: CellResult) -> pd.DataFrame:
    """Losses by the action in which they happened, worst first."""
    return _losses(cell.counts, "action", cell.labels.actions, cell.labels.action_names)


def _losses(counts: Counts, column: str, ids: list[str], names: list[str]) -> pd.DataFrame:
    losses = counts.spread(column, LOST)
    order = np.argsort(-losses, kind="stable")[: np.count_nonzero(losses)]
    return pd.DataFrame(
        {
            column: [ids[index] for index in order],
            "name": [names[index] for index in order],
            "losses": losses[order],
            "share": losses[order] / max(counts.outcomes[LOST].sum(), 1),
        }
    )


def examples(cell: CellResult) -> pd.DataFrame:
    """Games worth a replay: a win and a loss of median length, the quickest loss, and a stalled game."""
    counts = cell.counts
    wanted = (("typical win", WON, 0.5), ("typical loss", LOST, 0.5), ("worst loss", LOST, 0), ("stalled", STALLED, 0))
    found = []
    for what, outcomes, share in wanted:
        lengths = counts.spread("actions", outcomes)
        if lengths.any():
            actions = quantile(lengths, share)
            found.append((what, int(counts.first_game[outcomes, actions].min()), actions))
    return pd.DataFrame(found, columns=["example", "game", "actions"])


def quantile(games: Table, share: float) -> int:
    """Return the least value that this share of the games do not exceed, given the games at each value."""
    return int(np.searchsorted(games.cumsum(), max(share * games.sum(), 1)))


def ranking(rates: pd.DataFrame) -> pd.DataFrame:
    """Curses from hardest to easiest in each mode, by their mean win rate over the player counts.

    Cells share their seeds and so are not independent. The interval is the mean of theirs, which holds even so.
    """
    means = rates.groupby(["mode", "agent", "curse"], sort=False)[["win_rate", "low", "high"]].mean().reset_index()
    groups = means.groupby(["mode", "agent"], sort=False)
    means["rank"] = groups["win_rate"].rank(method="min").astype(int)
    return means.iloc[np.lexsort((means["rank"], groups.ngroup()))].reset_index(drop=True)


TABLES = {
    "survival": curve,
    "revivals": revivals,
    "deck": deck,
    "spending": spending,
    "lost_at": lost_at,
    "lost_on": lost_on,
    "examples": examples,
    "stages": lambda cell: pd.DataFrame(stages.stage_rows(cell)),
    "visits": lambda cell: pd.DataFrame(stages.visit_rows(cell)),
}
