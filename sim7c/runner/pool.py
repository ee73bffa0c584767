"""The one place where games are played: in short blocks, on threads or on a cluster, with a checkpoint or without.

Compiled code ignores Ctrl-C, so the caller's thread only waits, and blocks are short. A game depends on its number
alone, so how a span is cut into blocks, and where and when each was played, never shows in a result.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from sim7c import limits
from sim7c.runner.checkpoints import Checkpoint, Kept
from sim7c.runner.choices import whole_number
from sim7c.runner.fingerprints import fingerprint

if TYPE_CHECKING:
    from sim7c.runner.cluster import Cluster

T = TypeVar("T")

_FIRST_BLOCK = 8
_MOST_GROWTH = 16
_MOST_GRAINS = 1 << 16  # bounds the memory of one block's rows
_MOST_GRAINS_KEPT = 1 << 17  # of those that a checkpoint joins
_MOST_GRAINS_ON_THREADS = 1 << 17  # and of the blocks that all threads are playing
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Span(Generic[T]):
    """Games `first` to `first + count - 1`. `play(first, count)` plays any part of them, on any thread or machine.

    For a cluster or a checkpoint, `play` is what `fingerprint` can name, and its result is made of plain data, arrays
    and the runner's own records.
    """

    play: Callable[[int, int], T]
    first: int
    count: int
    grain: int = 1  # every block but the last is a multiple of this, unless the games are `slow`
    join: Callable[[T, T], T] | None = None  # of consecutive results, to keep checkpoints small; may alter the first
    prepare: Callable[[], object] = tuple  # called before each block, on the machine that plays it, and not timed

    @property
    def slow(self) -> bool:
        """Whether an argument of `play` says that one game may outlast a block."""
        return any(getattr(part, "slow", False) for part in getattr(self.play, "args", ()))


@dataclass(frozen=True)
class Played(Generic[T]):
    """One finished block."""

    span: int  # its span's place among those given
    first: int
    count: int
    result: T


class _Threads:
    """This process's own workers. `Cluster` has the same four members."""

    block_seconds = 0.03

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="sim7c")

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        span.prepare()
        return partial(_awaited, self._executor.submit(_timed, span.play, first, count))

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


class Pool:
    """Plays spans of games. Use it in a `with` block. `block` fixes the games in a block.

    `cluster` is a Dask scheduler's address, or `local` for `threads` new processes.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        cluster: str | None = None,
        checkpoint: Checkpoint | None = None,
        block: int | None = None,
    ) -> None:
        threads = _cores() if threads is None else whole_number("threads", threads, 1, limits.THREADS)
        self._block, self._checkpoint, self._remote = block, checkpoint, cluster is not None
        self._size = _FIRST_BLOCK
        self._crew: _Threads | Cluster
        if cluster is None:
            self._crew = _Threads(threads)
        else:
            from sim7c.runner import cluster as dask

            dask.require_usable(cluster)
            self._crew = dask.Cluster(cluster, threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        try:
            if self._checkpoint:
                self._checkpoint.pause(cut_short=raised is not None)
        finally:
            self._crew.close()

    def play(self, spans: Iterable[Span[T]]) -> Iterator[Played[T]]:
        """Yield every block, in the order of spans and of games. Only a few are held at a time."""
        pending: deque[Callable[[], Played[T]]] = deque()
        for block, ready in self._started(spans):
            pending.append(block)
            while len(pending) > (0 if ready else 2 * self._crew.workers):
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()

    def _started(self, spans: Iterable[Span[T]]) -> Iterator[tuple[Callable[[], Played[T]], bool]]:
        """Start each block that the checkpoint lacks. Yields what waits for a block, and whether that was kept."""
        checkpoint, sizes = self._checkpoint, dict[int, int]()

        def finished(index: int, span: Span[T], block: Kept, awaited: Callable[[], tuple[T, float]]) -> Played[T]:
            block.result, seconds = awaited()
            growth = min(self._crew.block_seconds / max(seconds, 1e-6), _MOST_GROWTH)
            sizes[index] = self._size = int(block.count * growth)
            if checkpoint:
                join = span.join if block.first > span.first else None  # what is kept must lie within one span
                checkpoint.keep(block, join, _MOST_GRAINS_KEPT * span.grain)
            return Played(index, block.first, block.count, block.result)

        for index, span in enumerate(spans):
            first, end = span.first, span.first + span.count
            work = fingerprint(span.play) if checkpoint else ""
            while first < end:
                kept = checkpoint.next_kept(work, first, end) if checkpoint else None
                while first < (stop := kept.first if kept else end):
                    count = min(self._block or self._block_size(span, sizes.get(index), spans), stop - first)
                    awaited = self._crew.submit(span, first, count)
                    yield partial(finished, index, span, Kept(work, first, count, None), awaited), False
                    first += count
                if kept:
                    yield partial(Played, index, kept.first, kept.count, kept.result), True
                    first += kept.count

    def _block_size(self, span: Span[T], measured: int | None, spans: Iterable[Span[T]]) -> int:
        if span.slow:
            return min(measured or 1, _FIRST_BLOCK)
        games = _FIRST_BLOCK if measured is None else measured
        if self._remote:  # a task costs too much to start small in every span, yet no worker should stand idle
            games = self._size if measured is None else measured
            if isinstance(spans, Sized):
                games = min(games, -(-span.count * len(spans) // max(self._crew.workers, 1)))
        else:
            games = min(games, max(_MOST_GRAINS_ON_THREADS // self._crew.workers, 2048) * span.grain)
        return min(max(games // span.grain, 1), _MOST_GRAINS) * span.grain


def interruptibly(work: Callable[[], T]) -> T:
    """Do long work that ignores Ctrl-C, such as compiling, on another thread, so that this one can be stopped."""
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return _awaited(future)


def _awaited(future: Future[T]) -> T:
    while not future.done():  # a wait without a timeout cannot be interrupted on Windows
        wait([future], timeout=_POLL_SECONDS)
    return future.result()


def _timed(play: Callable[[int, int], T], first: int, count: int) -> tuple[T, float]:
    start = time.perf_counter()
    return play(first, count), time.perf_counter() - start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
