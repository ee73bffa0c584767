"""Trials: variants of a cell that play the same game numbers, so that their results can be compared in pairs."""

import math
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim7c import cancellation, limits
from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.runner.blocks import Played, Span
from sim7c.runner.counts import LOST, OFF_DECK, OUTCOMES, STALLED, WON, Counts, outcome_of
from sim7c.runner.intervals import Interval, ScoreSums, Z
from sim7c.runner.pairs import Pairs
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressTracker, score_estimate
from sim7c.runner.specs import CellSpec, grid
from sim7c.runner.stopping import Budget
from sim7c.runner.variants import Edited, Variant, as_baseline

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

T = TypeVar("T")
Sums = dict[str, NDArray[np.int64]]

GRAIN = 128
"""The fewest games in a block: enough to keep the threads busy while the next variant is built."""
_CELLS_KEPT = 32  # each holds some megabytes
BATCH = _CELLS_KEPT // 2
"""The most variants to play by turns, so that they and their baselines are built only once."""
_SEARCH_SEED = 0x5EA2C4 << 36


@dataclass(eq=False)
class Trial:
    """A cell with some values changed, and its games so far, which are numbered from `first`."""

    spec: CellSpec
    changes: tuple[str, ...] = ()
    first: int = 0
    tallied: bool = False  # keep the engine's sums by action and by card
    weights: Agent | None = None  # in place of those of the cell's agent
    added_strain: int = 0  # on top of `rules.strain`; it needs no new tables or plan
    weighted: bool = True  # score its games as engine/scoring.py does; a table that shows `wins` is of plain games
    scores: NDArray[np.int16] = field(default_factory=lambda: np.zeros(0, np.int16))
    sums: ScoreSums = field(default_factory=ScoreSums)
    outcomes: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(OUTCOMES), np.int64))
    actions: int = 0
    cards: int = 0
    cards_in_wins: int = 0
    lengths_of_wins: NDArray[np.int64] = field(default_factory=lambda: np.zeros(2, np.int64))  # actions; their squares
    losses: Counter[int] = field(default_factory=Counter)  # by the number of goals done
    loss_sites: Counter[int] = field(default_factory=Counter)  # by where the last action was begun
    tally: Sums = field(default_factory=dict)

    @property
    def games(self) -> int:
        """The number of games played."""
        return self.sums.games

    @property
    def wins(self) -> int:
        """The number of games that were won as they fell, whatever their scores."""
        return int(self.outcomes[WON].sum())

    @property
    def stalled(self) -> int:
        """The number of games neither won nor lost."""
        return int(self.outcomes[STALLED].sum())

    @property
    def other_losses(self) -> float:
        """The share of games lost otherwise than by the deck: to doom, or with the last character."""
        return int(self.outcomes[OFF_DECK].sum()) / self.games

    @property
    def rate(self) -> float:
        """The estimate of the win rate."""
        return self.sums.rate

    def interval(self, z: float = Z) -> Interval:
        """Return the confidence interval of the win rate."""
        return self.sums.interval(z)

    def against(self, base: "Trial") -> Pairs:
        """Pair its scores with those of another trial, over the games that both have played."""
        games = min(self.games, base.games)
        return Pairs.of_scores(base.scores[:games], self.scores[:games])

    def summary(self) -> dict[str, Any]:
        """Return its row in a table of win rates."""
        counts = {"games": self.games, "wins": self.wins, "stalled": self.stalled, "win_rate": self.rate}
        return {
            **self.spec.key._asdict(),
            **counts,
            **self.interval()._asdict(),
            "mean_actions": self.actions / self.games,
            "mean_cards": self.cards / self.games,
        }


def most_games(budget: Budget) -> int:
    """Return the most games that a budget can need, which is at a win rate of one half."""
    return budget.games if budget.precision is None else min(budget.games, math.ceil((Z / 2 / budget.precision) ** 2))


def require_finishable(command: str, games: int) -> None:
    """Refuse a study that would play for days."""
    if games > limits.STUDY_GAMES:
        raise InputError(
            f"{command}: too large to finish: about {games:,} games in all are more than the limit of "
            f"{limits.STUDY_GAMES:,} (ask for fewer games, cells or values, or for less precision)"
        )


def require_playable(specs: Sequence[CellSpec], changes: Iterable[str]) -> None:
    """Raise InputError if the changes would make any of these cells, all of one scenario, unplayable."""
    variant = cancellation.cancellable(partial(specs[0].scenario.changed, changes))
    for cell in specs:
        grid([variant], players=cell.players, modes=cell.mode, agents=cell.agent)


class Trials:
    """Plays trials on one pool and one seed, and reports their progress. A study sets `expected`, its games in all."""

    def __init__(self, pool: Pool, seed: int, progress: ProgressTracker) -> None:
        self.seed = seed
        self.played = 0
        self.stalled = 0
        self.expected = 0
        self._pool, self.progress = pool, progress
        self._variants: OrderedDict[Hashable, tuple[Scenario, Variant]] = OrderedDict()
        self._latest: Edited | None = None

    def cell(self, trial: Trial) -> "Cell":
        """Return the trial's cell, built and ready to play."""
        return cancellation.cancellable(self.variant(trial).built)

    def include(self, totals: Iterable[Counts]) -> None:
        """Add games that the study played in another way to `played` and `stalled`."""
        for counts in totals:
            self.played += counts.games
            self.stalled += int(counts.outcomes[STALLED].sum())

    def strain_of(self, trial: Trial) -> int:
        """Return the `rules.strain` of the trial's scenario, with its changes made."""
        edited = self.variant(trial).edited
        return cancellation.cancellable(lambda: edited.scenario.content.rules.strain)

    def variant(self, trial: Trial) -> Variant:
        """Return the recipe for the trial's cell."""
        scenario, players, mode, agent = trial.spec
        key = id(scenario), players, mode, agent, trial.changes, id(trial.weights)  # the entry keeps both alive
        if key not in self._variants:
            if not self._latest or self._latest.base is not scenario or self._latest.changes != trial.changes:
                self._latest = Edited(scenario, trial.changes)
            variant = Variant(self._latest, players, mode, agent, trial.weights)
            self._variants[key] = scenario, variant if trial.changes or trial.weights else as_baseline(variant)
            if len(self._variants) > _CELLS_KEPT:
                self._variants.popitem(last=False)
        self._variants.move_to_end(key)
        return self._variants[key][1]

    @contextmanager
    def searching(self) -> Iterator[None]:
        """Within the block, play on another seed, so that the user's seed can confirm a search on unseen games."""
        seed = self.seed
        self.seed ^= _SEARCH_SEED
        try:
            yield
        finally:
            self.seed = seed

    def blocks(self, spans: Iterable[Span[T]], *, variants: int = 1) -> Iterator[Played[T]]:
        """Play any spans and yield their blocks. Each game number counts as this many games, one for each variant.

        A block's progress update is sent once the caller has dealt with it, and so includes the caller's estimates.
        """
        for block in self._pool.play(spans):
            self.played += block.count * variants
            yield block
            self.progress.advance(block.count * variants, remaining=self.expected - self.played)

    def play(self, trials: Iterable[Trial], games: int) -> None:
        """Bring each trial up to this many games."""
        self.extend(dict.fromkeys(trials, games))

    def play_to(self, trials: Sequence[Trial], budget: Budget) -> None:
        """Play each trial until the budget is met by its win rate."""
        self._until(dict.fromkeys(trials), budget, lambda trial: trial.interval())

    def play_against(self, bases: dict[Trial, Trial], budget: Budget) -> None:
        """Play each trial until the budget is met by its difference from its base, which plays as many games."""
        self._until(dict(bases), budget, lambda trial: trial.against(bases[trial]).rate_interval())

    def _until(self, bases: dict[Trial, Trial | None], budget: Budget, interval: Callable[[Trial], Interval]) -> None:
        trials = list(bases)
        step = BATCH if budget.precision else max(len(trials), 1)  # each is built once for all its looks
        for start in range(0, len(trials), step):
            while True:
                totals: dict[Trial, int] = {}
                for trial in trials[start : start + step]:
                    total = budget.next_total(trial.games, interval(trial).half_width)
                    for one in filter(None, (bases[trial], trial)):
                        totals[one] = max(total, totals.get(one, 0))
                if not self.extend(totals):
                    break
            self.expected -= sum(max(most_games(budget) - trial.games, 0) for trial in trials[start : start + step])

    def extend(self, totals: dict[Trial, int]) -> bool:
        """Bring each trial up to its total of games. Returns whether any had games left to play."""
        due = [(trial, trial.games, total) for trial, total in totals.items() if total > trial.games]
        if due:
            self.progress.clear_estimates()
        for block in self.blocks(self._span(*one) for one in due):
            (trial, had, total), part = due[block.span], block.result
            start = block.first - trial.first
            if start == had:
                trial.scores = np.concatenate([trial.scores, np.zeros(total - had, np.int16)])
            trial.scores[start : start + block.count] = part.scores
            trial.sums = trial.sums.plus(part.scores)
            trial.outcomes += part.outcomes
            trial.actions += part.actions
            trial.cards += part.cards
            trial.cards_in_wins += part.cards_in_wins
            trial.lengths_of_wins += part.lengths_of_wins
            trial.losses.update(part.losses)
            trial.loss_sites.update(part.loss_sites)
            self.stalled += int(part.outcomes[STALLED].sum())
            trial.tally = {name: sums + trial.tally.get(name, 0) for name, sums in part.tally.items()}
            labels = trial.spec.key._asdict() | {"changes": trial.changes, "added_strain": trial.added_strain}
            self.progress.estimate(trial, partial(score_estimate, labels, trial.sums))
        return bool(due)

    def _span(self, trial: Trial, had: int, total: int) -> "Span[_Part]":
        variant = self.variant(trial)
        work = partial(_scored, variant, self.seed, trial.added_strain, tallied=trial.tallied, weighted=trial.weighted)
        return Span(work, trial.first + had, total - had, GRAIN, join=_joined, prepare=variant.built)


def stalls_of(rows: NDArray[Any]) -> NDArray[np.bool_]:
    """Return whether each game stalled."""
    return np.asarray(outcome_of(rows) >= STALLED.start)


def wins_of(rows: NDArray[Any]) -> NDArray[np.bool_]:
    """Return whether each game was won."""
    return np.asarray(outcome_of(rows) < WON.stop)


class _Part(NamedTuple):
    scores: NDArray[np.int16]
    outcomes: NDArray[np.int64]
    actions: int
    cards: int
    cards_in_wins: int
    lengths_of_wins: NDArray[np.int64]
    losses: dict[int, int]
    loss_sites: dict[int, int]
    tally: Sums


def _scored(
    variant: Variant, seed: int, added_strain: int, first: int, count: int, *, tallied: bool, weighted: bool
) -> _Part:
    parts: tuple[NDArray[Any], ...] = ()
    if tallied:
        rows, counts = variant.built().play(seed, first, count, added_strain, weighted=weighted)
        parts = counts.actions, counts.designs
    else:
        rows = variant.rows(seed, first, count, added_strain, weighted=weighted)
    outcomes, won = outcome_of(rows), wins_of(rows)
    lengths = rows["actions"][won].astype(np.int64)
    lost = rows[(outcomes >= LOST.start) & (outcomes < LOST.stop)]
    return _Part(
        rows["score"].copy(),
        np.bincount(outcomes, minlength=len(OUTCOMES)),
        int(rows["actions"].sum(dtype=np.int64)),
        int(rows["cards"].sum(dtype=np.int64)),
        int(rows["cards"][won].sum(dtype=np.int64)),
        np.array([lengths.sum(), lengths @ lengths]),
        dict(Counter(lost["goals"].tolist())),
        dict(Counter(lost["site"].tolist())),
        {name: sums[name] for sums in parts for name in sums.dtype.names or ()},
    )


def _joined(earlier: _Part, later: _Part) -> _Part:
    return _Part(
        np.concatenate([earlier.scores, later.scores]),
        earlier.outcomes + later.outcomes,
        earlier.actions + later.actions,
        earlier.cards + later.cards,
        earlier.cards_in_wins + later.cards_in_wins,
        earlier.lengths_of_wins + later.lengths_of_wins,
        dict(Counter(earlier.losses) + Counter(later.losses)),
        dict(Counter(earlier.loss_sites) + Counter(later.loss_sites)),
        {name: sums + later.tally[name] for name, sums in earlier.tally.items()},
    )
