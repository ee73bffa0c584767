"""Playing spans of games in short blocks, on threads or on a cluster.

Compiled code ignores Ctrl-C and cancelling, so the caller's thread only waits, and each block is kept short. A game
depends only on its seed and number, so a result never shows how a span was cut, or where each block was played.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import chain, pairwise
from typing import Any, Self, TypeVar

from sim7c import cancellation, limits
from sim7c.errors import Cancelled
from sim7c.runner.arguments import whole_number
from sim7c.runner.blocks import Backend, PlayedBlock, Span
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.fingerprints import fingerprint

T = TypeVar("T")

_FIRST_BLOCK = 8  # the games in the first batch of a requested range, before their speed is known
_MOST_GROWTH = 16  # a batch has at most this many times the games of the batch that was timed before it
# The largest block of games, in multiples of the smallest block size (`Span.grain`). This limits its memory.
_MOST_GRAINS = 1 << 16
# The most games in the blocks of all threads together, in multiples of the smallest block size. This limits memory.
_MOST_GRAINS_ON_THREADS = 1 << 17

usual_threads = ContextVar[int | None]("usual_threads", default=None)
"""The number of threads for a pool that is given none. A call sets it, so that its search for a way obeys it too."""


class _Threads:
    """The `Backend` that plays on threads of this process."""

    block_seconds = 0.03

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="sim7c")
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="sim7c-build")
        self._prepared_ahead: Span[Any] | None = None

    def prepare_ahead(self, span: Span[T]) -> None:
        """Start building what the next range of games needs on another thread, while the current games are played."""
        if self.workers > 1 and span is not self._prepared_ahead:
            self._prepared_ahead = span
            self._builder.submit(copy_context().run, span.prepare)

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        span.prepare()
        return partial(cancellation.wait_for, self._executor.submit(_timed, span.play, first, count))

    def close(self) -> None:
        for executor in (self._executor, self._builder):
            executor.shutdown(wait=False, cancel_futures=True)


class Pool:
    """Plays ranges of games (spans) in short blocks, on threads or a cluster. Use it in a `with` block.

    Args:
        threads: The number of threads, or of processes for a local cluster. None uses every core.
        cluster: A Dask scheduler's address, or `local` to start a cluster on this machine. None plays on threads.
        checkpoint: Played blocks are saved here, and blocks that it already holds are not played again.
        block: If given, every block has this many games. Otherwise the size follows from how long blocks take.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        cluster: str | None = None,
        checkpoint: Checkpoint | None = None,
        block: int | None = None,
    ) -> None:
        threads = (
            usual_threads.get() or _cores() if threads is None else whole_number("threads", threads, 1, limits.THREADS)
        )
        self._block, self._checkpoint, self._remote = block, checkpoint, cluster is not None
        self._latest_size = _FIRST_BLOCK
        self._backend: Backend
        if cluster is None:
            self._backend = _Threads(threads)
        else:
            from sim7c.runner import cluster as dask

            self._backend = dask.connect(cluster, threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._remote and isinstance(error, Cancelled):  # close in the background, since that can take seconds
            threading.Thread(target=self._backend.close, name="sim7c-close").start()
        else:
            self._backend.close()

    def play(self, spans: Iterable[Span[T]], games: int = limits.GAMES) -> Iterator[tuple[int, PlayedBlock[T]]]:
        """Yield every block with the index of its span, in the order of the spans and of their games.

        A block is a short run of consecutive games, and a span is the whole range of games that was requested.

        Args:
            spans: The work to do. Only a few spans and blocks are held at a time.
            games: The number of games in all the spans, which lets a cluster share out a small job evenly.
        """
        pending: deque[Callable[[], tuple[int, PlayedBlock[T]]]] = deque()
        for wait_for_block, is_ready in self._started(spans, games):
            cancellation.check()
            pending.append(wait_for_block)
            while len(pending) > (0 if is_ready else 2 * self._backend.workers):
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()

    def _started(
        self, spans: Iterable[Span[T]], games: int
    ) -> Iterator[tuple[Callable[[], tuple[int, PlayedBlock[T]]], bool]]:
        """For each batch of games, yield a function that waits for it, and whether it was cached or checkpointed."""
        checkpoint, sizes = self._checkpoint, dict[int, int]()

        def finished(index: int, span: Span[T], work: str, block: PlayedBlock[T]) -> tuple[int, PlayedBlock[T]]:
            if checkpoint and work:
                checkpoint.keep(work, block, span)
            return index, block

        def awaited(
            index: int, span: Span[T], work: str, first: int, count: int, wait: Callable[[], tuple[T, float]]
        ) -> tuple[int, PlayedBlock[T]]:
            result, seconds = wait()
            growth = min(self._backend.block_seconds / max(seconds, 1e-6), _MOST_GROWTH)
            sizes[index] = self._latest_size = int(count * growth)
            if span.cache:
                span.cache.keep(PlayedBlock(first, count, result))
            return finished(index, span, work, PlayedBlock(first, count, result))

        for index, (span, following) in enumerate(pairwise(chain(spans, [None]))):
            assert span
            first, end = span.first, span.first + span.count
            work = fingerprint(span.play) if checkpoint else ""
            while first < end:
                saved = checkpoint.earliest(work, first, end) if checkpoint else None
                kept = (span.cache and span.cache.earliest(first, saved.first if saved else end)) or saved
                while first < (stop := kept.first if kept else end):
                    count = min(self._block or self._block_size(span, sizes.get(index), games), stop - first)
                    wait = self._backend.submit(span, first, count)
                    if following and isinstance(self._backend, _Threads) and not (checkpoint and checkpoint.resuming):
                        self._backend.prepare_ahead(following)
                    yield partial(awaited, index, span, work, first, count, wait), False
                    first += count
                if kept:
                    yield partial(finished, index, span, "" if kept is saved else work, kept), True
                    first += kept.count

    def _block_size(self, span: Span[T], measured: int | None, games_in_all: int) -> int:
        """Return how many games of a requested range (`span`) to play in its next block.

        `measured` is the size suggested by the speed of its earlier blocks, or None if none has been timed.
        """
        workers = max(self._backend.workers, 1)
        if span.slow:
            return min(measured or 1, _FIRST_BLOCK)
        # On a cluster each task has a high overhead, so blocks start large, but small enough to give every worker one.
        if self._remote:
            games = min(self._latest_size if measured is None else measured, -(-games_in_all // workers))
        else:
            most = max(_MOST_GRAINS_ON_THREADS // workers, 2048) * span.grain
            games = min(_FIRST_BLOCK if measured is None else measured, most)
        return min(max(games // span.grain, 1), _MOST_GRAINS) * span.grain


def _timed(play: Callable[[int, int], T], first: int, count: int) -> tuple[T, float]:
    start = time.perf_counter()
    return play(first, count), time.perf_counter() - start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
