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
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Self

from sim7c import cancellation, limits
from sim7c.errors import Cancelled
from sim7c.runner.arguments import whole_number
from sim7c.runner.blocks import PlayedBlock, Span
from sim7c.runner.checkpoints import Checkpoint
from sim7c.runner.fingerprints import fingerprint

if TYPE_CHECKING:
    from sim7c.runner.cluster import DaskBackend

_FIRST_BLOCK = 8  # the games in a pool's first batch, before any speed is known
# Until a range of games has been timed, it is taken to be as quick as the last one, but a batch has at most this many
# games in case it is much slower.
_MOST_UNTIMED = 100
_MOST_GROWTH = 16  # a batch has at most this many times the games of the batch that was timed before it
# The last batches are up to this many times smaller than the others, so that the threads finish at about the same time.
_MOST_SHRINKING = 8
# The most games in one block, in multiples of the smallest block size (`Span.grain`). This limits memory.
_MOST_GRAINS = 1 << 16
# The most games in the blocks of all threads together, in multiples of the smallest block size. This limits memory.
_MOST_GRAINS_ON_THREADS = 1 << 17

usual_threads = ContextVar[int | None]("usual_threads", default=None)
"""The default number of threads for a pool. An API call sets it, so that its nested searches obey `threads` too."""


class _Threads:
    """Plays batches of games on threads of this process. `DaskBackend` does the same on a cluster."""

    block_seconds = 0.08  # how long one batch of games should take to play

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="sim7c")
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="sim7c-build")
        self._prepared_ahead: Span | None = None

    def prepare_ahead(self, span: Span) -> None:
        """Start building what the next range of games needs on another thread, while the current games are played."""
        if self.workers > 1 and span is not self._prepared_ahead:
            self._prepared_ahead = span
            self._builder.submit(copy_context().run, span.prepare)

    def submit(self, span: Span, first: int, count: int) -> Callable[[], tuple[PlayedBlock, float]]:
        """Start playing a batch of games. Returns a function that waits for its result and the seconds it took."""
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
        self._backend = _Threads(threads) if cluster is None else _connect(cluster, threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._remote and isinstance(error, Cancelled):  # close in the background, since that can take seconds
            threading.Thread(target=self._backend.close, name="sim7c-close").start()
        else:
            self._backend.close()

    def play(self, spans: Iterable[Span], games: int = limits.GAMES) -> Iterator[tuple[int, PlayedBlock]]:
        """Yield every block with the index of its span, in the order of the spans and of their games.

        A block is a short run of consecutive games, and a span is the whole range of games that was requested.

        Args:
            spans: The work to do. Only a few spans and blocks are held at a time.
            games: The number of games in all the spans, which lets the workers share the last of them evenly.
        """
        pending: deque[Callable[[], tuple[int, PlayedBlock]]] = deque()
        for index, (span, following) in enumerate(pairwise(chain(spans, [None]))):
            assert span
            for wait_for_block, is_ready in self._started(index, span, following, games):
                cancellation.check()
                pending.append(wait_for_block)
                while len(pending) > (0 if is_ready else 2 * self._backend.workers):
                    yield pending.popleft()()
            games -= 0 if self._remote else span.count
        while pending:
            yield pending.popleft()()

    @contextmanager
    def playing_ahead(self, span: Span) -> Iterator[None]:
        """Play a short span on a spare thread during the `with` block, and put its games in the span's cache.

        Nothing is played if there is only one thread, or if the cache already has some of those games.
        """
        if self._backend.workers < 2 or not span.cache or span.cache.earliest(span.first, span.first + span.count):
            yield
            return
        wait = self._backend.submit(span, span.first, span.count)
        yield
        span.cache.keep(wait()[0])

    def _started(
        self, index: int, span: Span, following: Span | None, games: int
    ) -> Iterator[tuple[Callable[[], tuple[int, PlayedBlock]], bool]]:
        """Start playing a range of games in batches.

        For each batch, yield a function that waits for its result, and a flag that says whether it was stored already.

        Args:
            index: The number that each function returns with its batch.
            span: The range of games.
            following: The range that comes next, whose tables and plan are built meanwhile.
            games: The number of games to share out: those of this range and the later ones, or on a cluster of all.
        """
        checkpoint, measured = self._checkpoint, None
        work = fingerprint(span.play) if checkpoint else ""

        def finished(block: PlayedBlock, *, is_saved: bool = False) -> tuple[int, PlayedBlock]:
            if checkpoint and not is_saved:
                checkpoint.keep(work, block, span)
            return index, block

        def awaited(wait: Callable[[], tuple[PlayedBlock, float]]) -> tuple[int, PlayedBlock]:
            nonlocal measured
            block, seconds = wait()
            growth = min(self._backend.block_seconds / max(seconds, 1e-6), _MOST_GROWTH)
            measured = self._latest_size = int(block.tally.games * growth)
            if span.cache:
                span.cache.keep(block)
            return finished(block)

        first, end = span.first, span.first + span.count
        while first < end:
            saved = checkpoint.earliest(work, first, end) if checkpoint else None
            kept = (span.cache and span.cache.earliest(first, saved.first if saved else end)) or saved
            while first < (stop := kept.first if kept else end):
                to_share = games if self._remote else games - (first - span.first)
                count = min(self._block or self._block_size(span, measured, to_share), stop - first)
                wait = self._backend.submit(span, first, count)
                if following and isinstance(self._backend, _Threads) and not (checkpoint and checkpoint.resuming):
                    self._backend.prepare_ahead(following)
                yield partial(awaited, wait), False
                first += count
            if kept:
                yield partial(finished, kept, is_saved=kept is saved), True
                first = kept.end

    def _block_size(self, span: Span, measured: int | None, to_share: int) -> int:
        """Return how many games of a requested range (`span`) to play in its next block.

        `measured` is the size suggested by the speed of its earlier blocks, or None if none has been timed. `to_share`
        is the number of games that the workers should share evenly.
        """
        workers = max(self._backend.workers, 1)
        if span.slow:
            return min(measured or 1, _FIRST_BLOCK)
        # On a cluster each task has a high overhead, so blocks start large, but small enough to give every worker one.
        if self._remote:
            games = min(self._latest_size if measured is None else measured, -(-to_share // workers))
        else:
            most = max(_MOST_GRAINS_ON_THREADS // workers, 2048) * span.grain
            games = min(self._latest_size, _MOST_UNTIMED) if measured is None else min(measured, most)
            games = min(games, max(to_share // (2 * workers), self._latest_size // _MOST_SHRINKING))
        return min(max(games // span.grain, 1), _MOST_GRAINS) * span.grain


def _connect(address: str, processes: int) -> "DaskBackend":
    from sim7c.runner import cluster  # it imports asyncio, for which a call without a cluster should not wait

    return cluster.connect(address, processes)


def _timed(play: Callable[[int, int], PlayedBlock], first: int, count: int) -> tuple[PlayedBlock, float]:
    start = time.perf_counter()
    return play(first, count), time.perf_counter() - start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
