"""The tally: the statistics that are collected over any number of games of one version of the game.

All counts are whole numbers, so the totals are the same however the games were divided into blocks.
"""

from dataclasses import dataclass, field
from enum import Flag, auto
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.stats import Estimate, rate

if TYPE_CHECKING:
    from sim7c.engine.games import Block

Counts = NDArray[np.int64]

OUTCOMES = (
    "won", "lost_draw", "lost_discard", "lost_party", "lost_doom", "stalled_cap", "stalled_stuck", "stalled_chain",
)  # fmt: skip
"""The ways in which a game can end, in the engine's order. Every array that is split by outcome uses this order."""
WON, LOST, STALLED = slice(0, 1), slice(1, 5), slice(5, 8)
OTHER_LOSSES = slice(3, 5)  # the losses to doom or elimination, as opposed to those to a Curse card from the pile

_HISTOGRAM_COLUMNS = ("actions", "revivals", "goals", "traitor", "site", "action")
_NO_GAME = np.iinfo(np.int64).max


class Keep(Flag):
    """Flags for the optional statistics to record about games. Each costs memory, so ask only for those needed."""

    WINS = auto()  # whether each game was won, which is needed to compare two versions game by game
    LENGTHS = auto()  # the number of actions and of revivals in each game
    GOALS = auto()  # the histogram of the goals that were done
    DETAILS = auto()  # histograms of the games, and the engine's statistics for each action, card and terrain


@dataclass
class Tally:
    """The statistics of some consecutive games, all played with the same version of the game.

    Attributes:
        totals: The sums `games`, `actions`, `cards` (cards drawn) and `deck` (cards left at the end), each with an
            entry for each of `OUTCOMES`. A saved result has no `deck`.
        histograms: For some columns of the engine's rows, the number of games by outcome and by that column's value.
        statistics: The engine's sums by name, such as `actions.drawn`. Zeros at the end of each array are dropped.
        first_game: The number of the first game with each outcome and each number of actions.
        per_game: Columns that have a value for each game, each as a list of consecutive parts.
        observed: How often the variant's `log_reader` reported each thing.
    """

    totals: dict[str, Counts] = field(default_factory=lambda: {"games": np.zeros(len(OUTCOMES), np.int64)})
    histograms: dict[str, Counts] = field(default_factory=dict)
    statistics: dict[str, Counts] = field(default_factory=dict)
    first_game: Counts = field(default_factory=lambda: np.zeros((len(OUTCOMES), 0), np.int64))
    per_game: dict[str, list[NDArray[Any]]] = field(default_factory=dict)
    observed: dict[Any, int] = field(default_factory=dict)

    @classmethod
    def of(cls, block: "Block", first: int, keep: Keep) -> "Tally":
        """Count one batch of games, whose first game has the number `first`."""
        rows, outcome = block.rows, outcome_index(block.rows)
        summed = {"games": None, "actions": rows["actions"], "cards": rows["cards"], "deck": rows["deck"]}
        tally = cls({name: np.bincount(outcome, summed[name], len(OUTCOMES)).astype(np.int64) for name in summed})
        if Keep.WINS in keep:
            tally.per_game["won"] = [outcome < WON.stop]
        for name in ("actions", "revivals") if Keep.LENGTHS in keep else ():
            tally.per_game[name] = [rows[name].astype(np.min_scalar_type(rows[name].max()))]
        if Keep.GOALS in keep:
            tally.histograms["goals"] = _histogram(outcome, rows["goals"].astype(np.int64))
        if Keep.DETAILS in keep:
            tally.histograms = {name: _histogram(outcome, rows[name].astype(np.int64)) for name in _HISTOGRAM_COLUMNS}
            tally.first_game = np.full(tally.histograms["actions"].shape, _NO_GAME)
            np.minimum.at(tally.first_game, (outcome, rows["actions"]), first + np.arange(len(rows)))
            for name, sums in block.statistics.items():
                parts = {f"{name}.{part}": sums[part] for part in sums.dtype.names or ()} or {name: sums}
                tally.statistics |= {key: _without_final_zeros(part) for key, part in parts.items()}
        return tally

    def add(self, later: "Tally") -> None:
        """Add the counts of the games that directly follow those counted so far."""
        for kind in ("totals", "histograms", "statistics"):
            own = getattr(self, kind)
            for name, counts in getattr(later, kind).items():
                own[name] = _merged(own[name], counts, np.add, 0) if name in own else counts.copy()
        self.first_game = _merged(self.first_game, later.first_game, np.minimum, _NO_GAME)
        for name, parts in later.per_game.items():
            self.per_game.setdefault(name, []).extend(parts)
        self.observed |= {key: self.observed.get(key, 0) + count for key, count in later.observed.items()}

    def total(self, name: str = "games", outcomes: slice = slice(None)) -> int:
        """Return the number of `games`, `actions` or `cards` drawn, over the games that ended with these outcomes."""
        return int(self.totals[name][outcomes].sum())

    @property
    def games(self) -> int:
        """The number of games counted."""
        return self.total()

    @property
    def wins(self) -> int:
        """The number of games won."""
        return self.total("games", WON)

    @property
    def stalled(self) -> int:
        """The number of games that were neither won nor lost."""
        return self.total("games", STALLED)

    @property
    def win_rate(self) -> Estimate:
        """Wins divided by games, with the 95% interval."""
        return rate(self.wins, self.games)

    @property
    def other_losses(self) -> float:
        """The share of games that were lost to doom or elimination, and not because the deck ran out."""
        return self.total("games", OTHER_LOSSES) / self.games

    def column(self, name: str = "won") -> NDArray[Any]:
        """Return a value for each game: `won` (needs `Keep.WINS`), or `actions` or `revivals` (`Keep.LENGTHS`)."""
        if len(self.per_game[name]) > 1:
            self.per_game[name] = [np.concatenate(self.per_game[name])]
        return self.per_game[name][0]

    def histogram(self, column: str, outcomes: slice = slice(None)) -> Counts:
        """Return how many games with these outcomes had each value of a column. This needs `Keep.DETAILS`."""
        return np.asarray(self.histograms[column][outcomes].sum(axis=0))

    def mean(self, column: str) -> float:
        """Return the mean over all games of a column that has a histogram, such as `revivals`."""
        games = self.histogram(column)
        return int(games @ np.arange(len(games))) / self.games

    def statistic(self, name: str, length: int) -> Counts:
        """Return one of the engine's sums, padded with zeros or cut to this length. This needs `Keep.DETAILS`."""
        return np.pad(self.statistics[name][:length], (0, max(length - len(self.statistics[name]), 0)))

    def to_dict(self) -> dict[str, Any]:
        """Return the detailed counts as JSON data, in the format of a saved result."""
        return {
            "by_outcome": {name: counts.tolist() for name, counts in self.histograms.items()},
            "tally": {name: counts.tolist() for name, counts in self.statistics.items()},
            "first_game": np.where(self.first_game == _NO_GAME, -1, self.first_game).tolist(),
            "cards": self.total("cards"),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Tally":
        """Rebuild a tally from what `to_dict` returned. A saved result does not split the cards drawn by outcome."""
        histograms = {name: np.array(saved["by_outcome"][name], np.int64) for name in _HISTOGRAM_COLUMNS}
        lengths, first_game = histograms["actions"], np.array(saved["first_game"], np.int64)
        totals = {"games": lengths.sum(axis=1), "actions": lengths @ np.arange(lengths.shape[1])}
        statistics = {name: np.array(counts, np.int64) for name, counts in saved["tally"].items()}
        totals["cards"] = np.array([int(saved["cards"])])
        return cls(totals, histograms, statistics, np.where(first_game < 0, _NO_GAME, first_game))


def outcome_index(rows: NDArray[Any]) -> Counts:
    """Return the index in `OUTCOMES` of each game's outcome. The engine itself numbers outcomes from 1."""
    return np.asarray(rows["outcome"], np.int64) - 1


def _histogram(outcome: Counts, values: Counts) -> Counts:
    """Count games in a table that has a row for each outcome and a column for each value."""
    width = int(values.max(initial=0)) + 1
    return np.bincount(outcome * width + values, minlength=len(OUTCOMES) * width).reshape(-1, width).astype(np.int64)


def _without_final_zeros(sums: NDArray[Any]) -> Counts:
    """Return an array without the zeros at its end. `np.trim_zeros` does the same, but many times more slowly."""
    return sums[: sums.nonzero()[0].max(initial=-1) + 1].astype(np.int64)


def _merged(own: Counts, other: Counts, combine: np.ufunc, empty: int) -> Counts:
    """Combine `other` into `own` and return it. If `own` is the narrower array, it is first padded with `empty`."""
    missing = other.shape[-1] - own.shape[-1]
    if missing > 0:
        own = np.concatenate([own, np.full((*own.shape[:-1], missing), empty, np.int64)], axis=-1)
    shared = own[..., : other.shape[-1]]
    combine(shared, other, out=shared)
    return own
