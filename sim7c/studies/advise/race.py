"""First actions raced on the same game numbers. One that falls clearly behind the leader plays no further.

"Clearly" allows for every rival and for several looks, so the truly best action is called worse under 5% of the time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.runner import Budget
from sim7c.runner.blocks import Span
from sim7c.runner.pairs import Pairs, joint_z
from sim7c.runner.progress import rate_estimate
from sim7c.runner.trials import GRAIN, Trials, stalls_of, wins_of
from sim7c.stats.intervals import wilson

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Wins = NDArray[np.bool_]

_FIRST_ROUND = 400
_GROWTH = 4
_LOOKS = 4


@dataclass(eq=False)
class Candidate:
    """A cell whose games open with one action, and which of them were won."""

    cell: "Cell"
    description: str  # of the action
    wins: int = 0
    won: Wins = field(default_factory=lambda: np.zeros(0, bool))
    worse: bool = False

    def against(self, other: "Candidate") -> Pairs:
        """Pair its wins with another candidate's, over the games that both have played."""
        games = min(len(self.won), len(other.won))
        return Pairs.of(other.won[:games], self.won[:games])

    def row(self, leader: "Candidate") -> dict[str, Any]:
        """Return its win rate, and its difference from the leader."""
        games, wins, pairs = len(self.won), self.wins, self.against(leader)
        low, high = (0.0, 0.0) if self is leader else pairs.rate_interval()
        return {
            "games": games,
            "wins": wins,
            "win_rate": wins / games,
            **wilson(wins, games)._asdict(),
            "difference": pairs.difference,
            "difference_low": low,
            "difference_high": high,
            "worse": self.worse,
        }


def race(candidates: Sequence[Candidate], trials: Trials, budget: Budget) -> tuple[Candidate, float]:
    """Return the best candidate, and the widest half-width among the differences that are still undecided."""
    z, left = joint_z(_LOOKS * (len(candidates) - 1)), list(candidates)
    leader, played, half_width = left[0], 0, 1.0
    while (total := budget.next_total(played, half_width)) > played:
        trials.expected = trials.played + len(left) * (max(total, budget.expected_total(played, half_width)) - played)
        total = total if budget.precision else min(total, max(_FIRST_ROUND, _GROWTH * played))
        _play(left, trials, played, total)
        leader, played = max(left, key=lambda candidate: candidate.wins), total
        for candidate in left:
            candidate.worse = candidate.against(leader).rate_interval(z).high < 0
        left = [candidate for candidate in left if not candidate.worse]
        widths = [candidate.against(leader).rate_interval().half_width for candidate in left if candidate is not leader]
        half_width = max(widths, default=0.0)
    return leader, half_width


def _play(candidates: Sequence[Candidate], trials: Trials, played: int, total: int) -> None:
    for candidate in candidates:
        candidate.won = np.pad(candidate.won, (0, total - played))
    spans = [
        Span(partial(_won, candidate.cell, trials.seed), played, total - played, GRAIN, join=_joined)
        for candidate in candidates
    ]
    for block in trials.blocks(spans):
        won, stalled = block.result
        candidate, games = candidates[block.span], block.first + block.count
        candidate.won[block.first : games] = won
        candidate.wins += int(won.sum())
        trials.stalled += stalled
        labels = {"description": candidate.description}
        trials.progress.estimate(candidate, partial(rate_estimate, labels, candidate.wins, games))


def _won(cell: "Cell", seed: int, first: int, count: int) -> tuple[Wins, int]:
    """Whether each game was won, and how many stalled."""
    rows = cell.play(seed, first, count).rows
    return wins_of(rows), int(stalls_of(rows).sum())


def _joined(earlier: tuple[Wins, int], later: tuple[Wins, int]) -> tuple[Wins, int]:
    return np.concatenate([earlier[0], later[0]]), earlier[1] + later[1]
