"""Progress updates: how many games a call has played, and its estimates so far."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim7c import cancellation, notes
from sim7c.runner.intervals import ScoreSums, wilson

Estimate = Mapping[str, Any]


@dataclass(frozen=True)
class Progress:
    """One update, as passed to a call's `progress` function."""

    done: int  # games played or read from a checkpoint; it never goes down
    total: int  # games expected in all; it may change, and equals `done` in the last update
    estimates: tuple[Estimate, ...]  # a row for each cell or variant in play: its figure so far, `low` and `high`
    best: Estimate | None = None  # of `tune`: the `changes` of its best candidate so far, `met`, and a `summary`
    # Of `run`: returns the RunResult of the games so far. It must be called before the progress function returns.
    result: Callable[[], Any] | None = field(default=None, compare=False, repr=False)


class ProgressTracker:
    """Counts the games of one API call, and passes each update to the caller's function, if there is one."""

    def __init__(self, callback: Callable[[Progress], object] | None = None) -> None:
        self._callback = callback
        self._done, self._total = 0, -1
        self._estimates: dict[Hashable, Estimate] = {}
        self.margins: dict[Hashable, Estimate] = {}  # they lead every update, whichever strain is in play
        self.best: Estimate | None = None
        self.result: Callable[[], Any] | None = None

    def estimate(self, key: Hashable, row: Callable[[], Estimate]) -> None:
        """Set the estimate of one cell or variant, for the next update. `row` is called only if anyone listens."""
        if self._callback:
            self._estimates[key] = row()

    def clear_estimates(self) -> None:
        """Forget the estimates, as a search does when it moves on to other variants."""
        self._estimates.clear()

    def advance(self, games: int, *, remaining: int) -> None:
        """Count games that were just played, and send an update."""
        self._done += games
        self._total = self._done + max(remaining, 0)
        if self._callback:
            estimates = (*self.margins.values(), *self._estimates.values())
            self._callback(Progress(self._done, self._total, estimates, self.best, self.result))
        cancellation.check()

    def finish(self) -> None:
        """Send a last update, unless the one before already said that all is done."""
        if self._done != self._total:
            self.advance(0, remaining=0)

    def follow_on(self) -> Callable[[Progress], None]:
        """Return a `progress` function for a nested call, whose games count after those played so far."""
        before = self._done

        def forward(update: Progress) -> None:
            self._estimates = dict(enumerate(update.estimates))
            self.advance(before + update.done - self._done, remaining=update.total - update.done)

        return forward


def rate_estimate(labels: Estimate, hits: int, games: int, name: str = "win_rate") -> Estimate:
    """Return an estimate's row for a rate, with its 95% interval."""
    return {**labels, "games": games, name: hits / games, **wilson(hits, games)._asdict()}


def score_estimate(labels: Estimate, sums: ScoreSums) -> Estimate:
    """As `rate_estimate`, for a win rate that is estimated from scores."""
    return {**labels, "games": sums.games, "win_rate": sums.rate, **sums.interval()._asdict()}


def announce_compiling(what: str = "the game engine") -> None:
    """Log why the first run is slow."""
    notes.announce(f"Compiling {what} for this machine. This happens once; later runs start at once.")
