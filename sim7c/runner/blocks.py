"""The units of work that a pool plays: a span of games, and the blocks that it is cut into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Span(Generic[T]):
    """Games `first` to `first + count - 1`. `play(first, count)` plays any part of them, on any thread or machine.

    To run on a cluster or be saved in a checkpoint, `play` must be something that `fingerprint` accepts, and its
    result must consist of plain data, arrays and the runner's own records.
    """

    play: Callable[[int, int], T]
    first: int
    count: int
    grain: int = 1  # every block but the last is a multiple of this, unless the games are `slow`
    join: Callable[[T, T], T] | None = None  # merges consecutive results to keep checkpoints small; may alter the first
    prepare: Callable[[], object] = tuple  # called before each block, on the machine that plays it, and not timed

    @property
    def slow(self) -> bool:
        """Whether an argument of `play` says that one game may take longer than a block should."""
        return any(getattr(part, "slow", False) for part in getattr(self.play, "args", ()))


@dataclass(frozen=True)
class Played(Generic[T]):
    """One finished block."""

    span: int  # the index of its span among those given to the pool
    first: int
    count: int
    result: T


class Backend(Protocol):
    """Where blocks are played: threads of this process, or a cluster."""

    block_seconds: float  # how long a block should take

    @property
    def workers(self) -> int:
        """How many blocks can be played at once."""

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        """Start a block. Returns a function that waits for its result and the seconds that it took."""

    def close(self) -> None:
        """Drop the blocks that have not begun, and release the workers."""
