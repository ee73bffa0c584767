"""The runner: the one loop through which every study plays its games."""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Any, Protocol

from numpy.typing import NDArray

from sim7c.runner.base_variants import CELLS_KEPT, BaseVariant
from sim7c.runner.blocks import Span
from sim7c.runner.pool import Pool
from sim7c.runner.progress import ProgressRow, ProgressTracker
from sim7c.runner.stopping import Budget, Request, StoppingRule, until_precise
from sim7c.runner.tally import Tally
from sim7c.stats import Z_95, Estimate, paired_rate_difference

# The most stopping rules, such as searches, that request games at the same time. The limit lets the engine's tables for
# all of those games stay in memory from one round to the next.
_RULES_AT_ONCE = CELLS_KEPT // 2
_SEARCH_SEED = 0x5EA2C4 << 36


class Playable(Hashable, Protocol):
    """What the runner can play: a version of the game (a variant), or a fixed list of draws from a real deck."""

    @property
    def first_game(self) -> int:
        """The number of the first game to play. A game's number and the seed determine its shuffles."""

    def span(self, seed: int, first: int, count: int, *, with_rows: bool) -> Span:
        """Return the work of playing games `first` to `first + count - 1`, with each game's row if `with_rows`."""

    def progress_row(self, tally: Tally) -> ProgressRow:
        """Return the row that shows these games' results so far, given in `tally`, in a progress update."""


class Runner:
    """Plays versions of the game (variants) on one seed, and holds the counts of each one's games.

    Games that a variant has already played are not played again.

    Attributes:
        seed: The random seed.
        progress: The tracker that reports the games. Wrap a loop over cells in its `each`, for a good forecast.
        each_rows: If set, it is called with a variant, a game's number, and the engine's rows from that game on.
    """

    def __init__(self, pool: Pool, seed: int, progress: ProgressTracker) -> None:
        self.seed, self.progress, self._pool = seed, progress, pool
        self.each_rows: Callable[[Any, int, NDArray[Any]], None] | None = None
        self._tallies = defaultdict[tuple[int, Playable], Tally](Tally)

    @cached_property
    def search(self) -> "Runner":
        """A runner on another seed. A study searches with it, and confirms its finding on the user's own seed."""
        other = copy.copy(self)
        other.seed ^= _SEARCH_SEED
        return other

    @property
    def tallies(self) -> Iterable[Tally]:
        """The counts of all the games that the call has played, including those played on the separate search seed.

        Variants that differ only in which statistics they record play the same games, so only the one with the most
        games is included.
        """
        by_length = sorted(self._tallies.items(), key=lambda item: item[1].games)
        return {
            (seed, variant.edited() if isinstance(variant, BaseVariant) else variant): tally
            for (seed, variant), tally in by_length
        }.values()

    def tally(self, variant: Playable) -> Tally:
        """Return the statistics so far for one version of the game. They are updated if it plays more games."""
        return self._tallies[self.seed, variant]

    def difference(self, variant: BaseVariant, baseline: BaseVariant, z: float = Z_95) -> Estimate:
        """Return the win rate of an edited game minus that of `baseline`, over the games that both have played."""
        return paired_rate_difference(self.tally(variant).column(), self.tally(baseline).column(), z)

    def play(self, variants: Iterable[Playable], budget: Budget | int) -> list[Tally]:
        """Play each version of the game until it meets the budget's games or precision. Return their statistics."""
        variants, budget = list(variants), budget if isinstance(budget, Budget) else Budget(budget)
        tallies = [self.tally(variant) for variant in variants]
        rules = (until_precise([variant], budget, partial(_win_rate, self.tally(variant))) for variant in variants)
        self.follow(rules, all_at_once=budget.precision is None)
        return tallies

    def playing_ahead(self, variant: Playable, games: int) -> AbstractContextManager[None]:
        """Return a context during which a spare thread plays a version's next few games, while the caller works.

        Those games are only cached. They count in no statistics until they are asked for in the usual way.
        """
        first = variant.first_game + self.tally(variant).games
        return self._pool.playing_ahead(variant.span(self.seed, first, games, with_rows=False))

    def follow(self, rules: Iterable[StoppingRule[Any]], *, all_at_once: bool = False) -> None:
        """Play the games that some stopping rules ask for, until all of them have ended.

        A stopping rule is a generator that yields requests for games, and ends once it has seen enough.

        Args:
            rules: The rules. The requests of several rules are played together, and a shared variant is played once.
            all_at_once: Follow all the rules together, and not in groups. This suits rules that make only one request.
        """
        rules = list(rules)
        size = max(len(rules), 1) if all_at_once else _RULES_AT_ONCE
        for group in self.progress.each([rules[start : start + size] for start in range(0, len(rules), size)]):
            while requests := {rule: request for rule in group if (request := next(rule, None)) is not None}:
                self._play(requests.values())

    def _play(self, requests: Iterable[Request]) -> None:
        """Play the requested games that have not been played yet, and add them to the statistics of their versions."""
        lacking, expected = defaultdict[Playable, int](int), defaultdict[Playable, int](int)
        for variants, games, final_games in requests:
            for variant in variants:
                lacking[variant] = max(lacking[variant], games - self.tally(variant).games)
                expected[variant] = max(expected[variant], lacking[variant], final_games - self.tally(variant).games)
        due = [(variant, self.tally(variant), games) for variant, games in lacking.items() if games]
        spans = (
            variant.span(self.seed, variant.first_game + tally.games, games, with_rows=self.each_rows is not None)
            for variant, tally, games in due
        )
        remaining = sum(expected.values())
        for index, block in self._pool.play(spans, sum(lacking.values())):
            (variant, tally, _), remaining = due[index], remaining - block.tally.games
            tally.add(block.tally)
            if self.each_rows and block.rows is not None:
                self.each_rows(variant, block.first, block.rows)
            self.progress.show(variant, partial(variant.progress_row, tally))
            self.progress.advance(block.tally.games, remaining=remaining)


def _win_rate(tally: Tally) -> Estimate:
    return tally.win_rate
