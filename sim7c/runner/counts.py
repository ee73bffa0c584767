"""What is kept of any number of games: whole-number counts, which merge in any order to the same totals."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.runner.intervals import Interval, wilson

if TYPE_CHECKING:
    from sim7c.engine.games import Block

Table = NDArray[np.int64]

OUTCOMES = (
    "won", "lost_draw", "lost_discard", "lost_party", "lost_doom", "stalled_cap", "stalled_stuck", "stalled_chain",
)  # fmt: skip
"""The engine's outcomes in its order, which it numbers from 1. They are the rows of every table by outcome."""
WON, LOST, STALLED = slice(0, 1), slice(1, 5), slice(5, 8)
OFF_DECK = slice(3, 5)  # the losses that do not come from the deck

_BY_OUTCOME = ("actions", "revivals", "goals", "traitor", "site", "action")
_NEVER = np.iinfo(np.int64).max


@dataclass
class Counts:
    """Totals over one cell's games. Each table ends at its last count, so memory does not grow with the games."""

    by_outcome: dict[str, Table] = field(default_factory=dict)  # column of the rows = games [outcome, value]
    tally: dict[str, Table] = field(default_factory=dict)  # the engine's sums: `actions.drawn`, `designs.kept` ...
    first_game: Table = field(default_factory=lambda: np.zeros((len(OUTCOMES), 0), np.int64))  # [outcome, actions]
    cards: int = 0

    @classmethod
    def of(cls, block: "Block", first: int) -> "Counts":
        """The counts of one block, whose first game has this number."""
        rows = block.rows
        outcome = outcome_of(rows)
        by_outcome = {name: _crossed(outcome, rows[name].astype(np.int64)) for name in _BY_OUTCOME}
        first_game = np.full(by_outcome["actions"].shape, _NEVER)
        np.minimum.at(first_game, (outcome, rows["actions"]), first + np.arange(len(rows)))
        parts = {"actions": block.tally.actions, "designs": block.tally.designs, "stages": block.tally.stages}
        tally = {
            f"{part}.{name}": _trimmed(sums[name]) for part, sums in parts.items() for name in sums.dtype.names or ()
        }
        tally |= {"deck_sizes": _trimmed(block.tally.deck_sizes), "visits": _trimmed(block.tally.visits)}
        return cls(by_outcome, tally, first_game, int(rows["cards"].sum(dtype=np.int64)))

    def add(self, other: "Counts") -> None:
        """Take in the counts of other games."""
        for mine, theirs in ((self.by_outcome, other.by_outcome), (self.tally, other.tally)):
            for name, table in theirs.items():
                mine[name] = _merged(mine[name], table, np.add, 0) if name in mine else table.copy()
        self.first_game = _merged(self.first_game, other.first_game, np.minimum, _NEVER)
        self.cards += other.cards

    @property
    def outcomes(self) -> Table:
        """Games by outcome."""
        ended = self.by_outcome.get("actions", np.zeros((len(OUTCOMES), 0), np.int64))
        return np.asarray(ended.sum(axis=1))

    @property
    def games(self) -> int:
        """How many games are counted."""
        return int(self.outcomes.sum())

    @property
    def wins(self) -> int:
        """How many of them were won."""
        return int(self.outcomes[WON].sum())

    @property
    def interval(self) -> Interval:
        """The 95% interval of the win rate."""
        return wilson(self.wins, self.games)

    def spread(self, column: str, outcomes: slice = slice(None)) -> Table:
        """Return a histogram of one column of the rows, over the games with these outcomes."""
        return np.asarray(self.by_outcome[column][outcomes].sum(axis=0))

    def mean(self, column: str) -> float:
        """Return the mean of a column of the rows."""
        games = self.spread(column)
        return int(games @ np.arange(len(games))) / self.games

    def summed(self, name: str, length: int) -> Table:
        """Return one of the engine's sums, padded or cut to this length."""
        return np.pad(self.tally[name][:length], (0, max(length - len(self.tally[name]), 0)))

    def to_dict(self) -> dict[str, Any]:
        """Return the counts as JSON data."""
        return {
            "by_outcome": {name: table.tolist() for name, table in self.by_outcome.items()},
            "tally": {name: table.tolist() for name, table in self.tally.items()},
            "first_game": np.where(self.first_game == _NEVER, -1, self.first_game).tolist(),
            "cards": self.cards,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Counts":
        """The inverse of `to_dict`."""
        first_game = np.array(saved["first_game"], np.int64)
        return cls(
            {name: np.array(saved["by_outcome"][name], np.int64) for name in _BY_OUTCOME},
            {name: np.array(table, np.int64) for name, table in saved["tally"].items()},
            np.where(first_game < 0, _NEVER, first_game),
            int(saved["cards"]),
        )


def outcome_of(rows: NDArray[Any]) -> Table:
    """Each game's place in `OUTCOMES`."""
    return np.asarray(rows["outcome"], np.int64) - 1


def _crossed(outcome: Table, values: Table) -> Table:
    width = int(values.max(initial=0)) + 1
    return np.bincount(outcome * width + values, minlength=len(OUTCOMES) * width).reshape(-1, width).astype(np.int64)


def _trimmed(sums: Table) -> Table:
    return sums[: int(np.flatnonzero(sums).max(initial=-1)) + 1].astype(np.int64)


def _merged(mine: Table, theirs: Table, combine: np.ufunc, empty: int) -> Table:
    missing = theirs.shape[-1] - mine.shape[-1]
    if missing > 0:
        mine = np.concatenate([mine, np.full((*mine.shape[:-1], missing), empty, np.int64)], axis=-1)
    shared = mine[..., : theirs.shape[-1]]
    combine(shared, theirs, out=shared)
    return mine
