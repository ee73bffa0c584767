"""First actions raced on the same game numbers. One that falls clearly behind the leader plays no further.

"Clearly" allows for every rival and for several looks, so the truly best action is called worse under 5% of the time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.runner.intervals import wilson
from sim7c.runner.pairs import Pairs, joint_z
from sim7c.runner.pool import Span
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import GRAIN, Trials, stalls_of, wins_of

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

Wins = NDArray[np.bool_]

_FIRST_HEAT = 400
_GROWTH = 4
_LOOKS = 4


@dataclass(eq=False)
class Runner:
    """A cell whose games open with one action, and which of them were won."""

    cell: "Cell"
    won: Wins = field(default_factory=lambda: np.zeros(0, bool))
    worse: bool = False

    def against(self, other: "Runner") -> Pairs:
        """Over the games that both have played."""
        games = min(len(self.won), len(other.won))
        return Pairs.of(other.won[:games], self.won[:games])

    def row(self, leader: "Runner") -> dict[str, Any]:
        """Its win rate, and its difference from the leader."""
        games, wins, pairs = len(self.won), int(self.won.sum()), self.against(leader)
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


def race(runners: Sequence[Runner], trials: Trials, budget: Budget) -> tuple[Runner, float]:
    """The leader, which is the earliest among equals; and the widest half-width of a difference that is still open."""
    z, left = joint_z(_LOOKS * (len(runners) - 1)), list(runners)
    leader, played, half_width = left[0], 0, 1.0
    while (total := budget.next_total(played, half_width)) > played:
        trials.expected = trials.played + len(left) * (max(total, budget.expected_total(played, half_width)) - played)
        total = total if budget.precision else min(total, max(_FIRST_HEAT, _GROWTH * played))
        _play(left, trials, played, total)
        leader, played = max(left, key=lambda runner: runner.won.sum()), total
        for runner in left:
            runner.worse = runner.against(leader).rate_interval(z).high < 0
        left = [runner for runner in left if not runner.worse]
        widths = [runner.against(leader).rate_interval().half_width for runner in left if runner is not leader]
        half_width = max(widths, default=0.0)
    return leader, half_width


def _play(runners: Sequence[Runner], trials: Trials, played: int, total: int) -> None:
    for runner in runners:
        runner.won = np.pad(runner.won, (0, total - played))
    spans = [
        Span(partial(_won, runner.cell, trials.seed), played, total - played, GRAIN, join=_joined) for runner in runners
    ]
    for block in trials.blocks(spans):
        won, stalled = block.result
        runners[block.span].won[block.first : block.first + block.count] = won
        trials.stalled += stalled


def _won(cell: "Cell", seed: int, first: int, count: int) -> tuple[Wins, int]:
    """Whether each game was won, and how many stalled."""
    rows = cell.play(seed, first, count).rows
    return wins_of(rows), int(stalls_of(rows).sum())


def _joined(earlier: tuple[Wins, int], later: tuple[Wins, int]) -> tuple[Wins, int]:
    return np.concatenate([earlier[0], later[0]]), earlier[1] + later[1]
