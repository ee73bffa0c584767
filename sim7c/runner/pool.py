"""Playing games in short blocks, on threads or on a cluster. Every call that plays many games goes through here.

Compiled code ignores Ctrl-C and cancelling, so the caller's thread only waits, and blocks are short. A game depends on
its number alone, so how a span is cut into blocks, and where and when each was played, never shows in a result.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import chain, pairwise
from typing import Self, TypeVar

from sim7c import cancellation, limits
from sim7c.errors import Cancelled
from sim7c.runner.arguments import whole_number
from sim7c.runner.blocks import Backend, Played, Span
from sim7c.runner.checkpoints import Checkpoint, SavedBlock
from sim7c.runner.fingerprints import fingerprint

T = TypeVar("T")

_FIRST_BLOCK = 8
_MOST_GROWTH = 16
_MOST_GRAINS = 1 << 16  # bounds the memory of one block's rows
_MOST_GRAINS_KEPT = 1 << 17  # in one joined block of a checkpoint
_MOST_GRAINS_ON_THREADS = 1 << 17  # in the blocks of all threads together


class _Threads:
    """The `Backend` that plays on threads of this process."""

    block_seconds = 0.03

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="sim7c")
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="sim7c-build")
        self._building: dict[object, Future[object]] = {}

    def expect(self, span: Span[T]) -> None:
        """Start preparing a span that is to come, while the threads play."""
        if self.workers > 1 and span.prepare not in self._building:
            self._building[span.prepare] = self._builder.submit(copy_context().run, span.prepare)

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        if building := self._building.pop(span.prepare, None):
            cancellation.wait_for(building)
        cancellation.cancellable(span.prepare)
        return partial(cancellation.wait_for, self._executor.submit(_timed, span.play, first, count))

    def close(self) -> None:
        for executor in (self._executor, self._builder):
            executor.shutdown(wait=False, cancel_futures=True)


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
        self._backend: Backend
        if cluster is None:
            self._backend = _Threads(threads)
        else:
            from sim7c.runner import cluster as dask

            self._backend = dask.connect(cluster, threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._remote and isinstance(error, Cancelled):  # leaving a cluster can take seconds
            threading.Thread(target=self._backend.close, name="sim7c-close").start()
        else:
            self._backend.close()

    def play(self, spans: Iterable[Span[T]]) -> Iterator[Played[T]]:
        """Yield every block, in the order of spans and of games. Only a few are held at a time."""
        pending: deque[Callable[[], Played[T]]] = deque()
        for block, ready in self._started(spans):
            cancellation.check()
            pending.append(block)
            while len(pending) > (0 if ready else 2 * self._backend.workers):
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()

    def _started(self, spans: Iterable[Span[T]]) -> Iterator[tuple[Callable[[], Played[T]], bool]]:
        """Start each unsaved block. For every block, yield a function that waits for it, and whether it is saved."""
        checkpoint, sizes = self._checkpoint, dict[int, int]()

        def finished(index: int, span: Span[T], block: SavedBlock, awaited: Callable[[], tuple[T, float]]) -> Played[T]:
            block.result, seconds = awaited()
            growth = min(self._backend.block_seconds / max(seconds, 1e-6), _MOST_GROWTH)
            sizes[index] = self._size = int(block.count * growth)
            if checkpoint:
                join = span.join if block.first > span.first else None  # a saved block must lie within one span
                checkpoint.keep(block, join, _MOST_GRAINS_KEPT * span.grain)
            return Played(index, block.first, block.count, block.result)

        for index, (span, following) in enumerate(pairwise(chain(spans, [None]))):
            assert span
            first, end = span.first, span.first + span.count
            work = fingerprint(span.play) if checkpoint else ""
            while first < end:
                kept = checkpoint.next_saved(work, first, end) if checkpoint else None
                while first < (stop := kept.first if kept else end):
                    count = min(self._block or self._block_size(span, sizes.get(index), spans), stop - first)
                    awaited = self._backend.submit(span, first, count)
                    if following and isinstance(self._backend, _Threads) and not (checkpoint and checkpoint.resuming):
                        self._backend.expect(following)
                    yield partial(finished, index, span, SavedBlock(work, first, count, None), awaited), False
                    first += count
                if kept:
                    yield partial(Played, index, kept.first, kept.count, kept.result), True
                    first += kept.count

    def _block_size(self, span: Span[T], measured: int | None, spans: Iterable[Span[T]]) -> int:
        """Return the games in a span's next block. `measured` is the size that its earlier blocks suggest."""
        if span.slow:
            return min(measured or 1, _FIRST_BLOCK)
        games = _FIRST_BLOCK if measured is None else measured
        if self._remote:  # a task costs too much to start small in every span, yet no worker should stand idle
            games = self._size if measured is None else measured
            if isinstance(spans, Sized):
                games = min(games, -(-span.count * len(spans) // max(self._backend.workers, 1)))
        else:
            games = min(games, max(_MOST_GRAINS_ON_THREADS // self._backend.workers, 2048) * span.grain)
        return min(max(games // span.grain, 1), _MOST_GRAINS) * span.grain


def _timed(play: Callable[[int, int], T], first: int, count: int) -> tuple[T, float]:
    start = time.perf_counter()
    return play(first, count), time.perf_counter() - start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
