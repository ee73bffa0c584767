"""Progress updates: how many games a call has played, how many it expects to play, and its estimates so far."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Protocol, TypeVar

from sim7c import cancellation, notes
from sim7c.stats import Estimate

T = TypeVar("T")
ProgressRow = Mapping[str, Any]

# A progress update holds at most this many win rates, and this many other estimates. The oldest are dropped.
_MOST_ROWS = 128


class _TableRow(Protocol):
    def to_dict(self) -> ProgressRow: ...


@dataclass(frozen=True)
class Progress:
    """One update, as it is passed to the function that a call was given as its `progress` option.

    Attributes:
        done: The games played so far, or read from the cache or a checkpoint. It never goes down.
        total: The games expected in all. It may change, and equals `done` in the last update.
        estimates: A row for each version of the game that was played recently, with its figure so far and the interval
            `low` to `high`.
        best: Only from `tune`: the `changes` of its best candidate so far, whether it has `met` the goals, and a
            `summary`.
        result: Only from `run`: returns the `RunResult` of the games so far. Call it before your function returns.
        tables: The rows of the result's tables so far, by table name and with the keys that `to_dict()` gives them. The
            most important rows for a player count, mode and agent come first, and a row may be replaced by one that
            rests on more games.
    """

    done: int
    total: int
    estimates: tuple[ProgressRow, ...]
    best: ProgressRow | None = None
    result: Callable[[], Any] | None = field(default=None, compare=False, repr=False)
    tables: Mapping[str, tuple[ProgressRow, ...]] = field(default_factory=dict, repr=False)


class ProgressTracker:
    """Counts the games of one call, and passes each update to the caller's function, if there is one.

    A study may set `best` and `result`, which are then sent with every update.

    Args:
        callback: The function that receives the updates.
        with_rows: Whether the updates have `estimates` and `tables`. A progress bar needs neither, and they take time.
    """

    def __init__(self, callback: Callable[[Progress], object] | None = None, *, with_rows: bool = True) -> None:
        self._callback, self._with_rows = callback, with_rows and callback is not None
        self._done, self._total = 0, -1
        # The rows of estimates to put in progress updates. The main figures, such as differences, are under True. They
        # are listed before the plain win rates, which are under False.
        self._rows: dict[bool, dict[Hashable, ProgressRow]] = {True: {}, False: {}}
        # For each of the nested loops that are under way: the games played before it began, how many of its items have
        # begun, and its number of items. These give the forecast of the total games.
        self._loops: list[list[int]] = []
        # The result's rows so far, by table name and then by the player count, mode and agent that they are for.
        self._tables: dict[str, dict[Hashable, list[ProgressRow]]] = {}
        self.best: ProgressRow | None = None
        self.result: Callable[[], Any] | None = None

    def each(self, items: Collection[T]) -> Iterator[T]:
        """Yield the items of a loop that plays games, and use the loop's progress to estimate the total games.

        Each remaining item is expected to take as many games as the earlier ones did on average.
        """
        self._loops.append(loop := [self._done, 0, len(items)])
        try:
            for item in items:
                loop[1] += 1
                yield item
        finally:
            self._loops = [other for other in self._loops if other is not loop]

    def show(self, key: Hashable, row: Callable[[], ProgressRow], *, leading: bool = False) -> None:
        """Set the row for one version of the game in the coming updates. `row` is called only if rows are wanted.

        A `leading` row, such as a margin or a difference, comes before the win rates that it is worked out from.
        """
        if self._with_rows:
            rows = self._rows[leading]
            rows[key] = row()
            if len(rows) > _MOST_ROWS:
                del rows[next(iter(rows))]

    def publish(self, table: str, cell: Hashable, rows: Callable[[], Iterable[_TableRow]]) -> None:
        """Send a progress update with the rows that one table of the result has so far.

        They replace the rows sent earlier for the same `cell` (player count, mode and agent). `rows` is called only if
        rows are wanted.
        """
        if self._with_rows:
            self._tables.setdefault(table, {})[cell] = [row.to_dict() for row in rows()]
            self._send()

    def advance(self, games: int, *, remaining: int) -> None:
        """Count games that were just played, and send an update. `remaining` more are expected in the current step."""
        self._done += games
        self._total = self._done + max(remaining, 0)
        for done_before, begun, items in reversed(self._loops):
            self._total += (self._total - done_before) * (items - begun) // begun
        self._send()

    def _send(self) -> None:
        if self._callback:
            rows = (*self._rows[True].values(), *self._rows[False].values())
            tables = {name: tuple(chain(*cells.values())) for name, cells in self._tables.items()}
            self._callback(Progress(self._done, max(self._total, 0), rows, self.best, self.result, tables))
        cancellation.check()

    def finish(self) -> None:
        """Send a last update, unless the one before already said that all is done."""
        self._loops = []
        if self._done != self._total:
            self.advance(0, remaining=0)


def progress_columns(name: str, estimate: Estimate) -> dict[str, Any]:
    """Return the entries of a progress row for an estimate: `games`, `low`, `high`, and its value under `name`.

    The value and the ends of the interval are None if the estimate is not known.
    """
    figures = (estimate.value, estimate.low, estimate.high) if estimate.known else (None, None, None)
    return {"games": estimate.games, **dict(zip((name, "low", "high"), figures, strict=True))}


def announce_compiling(what: str = "the game engine") -> None:
    """Tell the user why the first run on a machine is slow."""
    notes.announce(f"Compiling {what} for this machine. This happens once; later runs start at once.")
