"""The one place where games are played: in blocks of a few tens of milliseconds, on a pool of threads.

Compiled code ignores Ctrl-C, so the caller's thread only waits, and blocks are short. A game depends on its number
alone, so how a span is cut into blocks never shows in a result.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from sim7c import limits
from sim7c.runner.choices import whole_number

T = TypeVar("T")

_BLOCK_SECONDS = 0.03
_FIRST_BLOCK = 8
_MOST_GROWTH = 16
_MOST_GRAINS = 1 << 16  # bounds the memory of one block's rows
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Span(Generic[T]):
    """Games `first` to `first + count - 1`. `play(first, count)` plays any part of them, on any thread."""

    play: Callable[[int, int], T]
    first: int
    count: int
    grain: int = 1  # every block but the last is a multiple of this


@dataclass(frozen=True)
class Played(Generic[T]):
    """One finished block."""

    span: int  # its span's place among those given
    first: int
    count: int
    result: T


class Pool:
    """Threads that play spans of games. Use it in a `with` block. `block` fixes the games in a block."""

    def __init__(self, threads: int | None = None, *, block: int | None = None) -> None:
        self.workers = _cores() if threads is None else whole_number("threads", threads, 1, limits.THREADS)
        self._block = block
        self._executor: Executor = ThreadPoolExecutor(self.workers, thread_name_prefix="sim7c")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def play(self, spans: Iterable[Span[T]]) -> Iterator[Played[T]]:
        """Yield every block, in the order of spans and of games. Only a few are held at a time."""
        pending: deque[tuple[int, int, int, Future[tuple[T, float]]]] = deque()
        sizes: dict[int, int] = {}

        def oldest() -> Played[T]:
            index, first, count, future = pending.popleft()
            result, seconds = _awaited(future)
            sizes[index] = int(count * min(_BLOCK_SECONDS / max(seconds, 1e-6), _MOST_GROWTH))
            return Played(index, first, count, result)

        for index, span in enumerate(spans):
            first, end = span.first, span.first + span.count
            while first < end:
                grains = min(max(sizes.get(index, _FIRST_BLOCK) // span.grain, 1), _MOST_GRAINS)
                count = min(self._block or grains * span.grain, end - first)
                pending.append((index, first, count, self._executor.submit(_timed, span.play, first, count)))
                first += count
                if len(pending) > 2 * self.workers:
                    yield oldest()
        while pending:
            yield oldest()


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
