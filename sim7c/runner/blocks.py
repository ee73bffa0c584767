"""The units of work that a pool plays: a *span* of consecutive games, and the short *blocks* that it is cut into."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Protocol, TypeVar

from sim7c import limits

T = TypeVar("T")


@dataclass
class PlayedBlock(Generic[T]):
    """The result of playing games `first` to `first + count - 1`."""

    first: int
    count: int
    result: T


class BlockStore(Protocol[T]):
    """A store for the results of runs of consecutive games (blocks), so that they need not be played again."""

    def earliest(self, first: int, end: int) -> PlayedBlock[T] | None:
        """Return the earliest stored batch of games that lies within games `first` to `end - 1`, if there is one."""

    def keep(self, block: PlayedBlock[T]) -> None:
        """Store the results of a batch of games that has just been played."""


@dataclass(frozen=True)
class Span(Generic[T]):
    """The work of playing games `first` to `first + count - 1`.

    Attributes:
        play: Plays any part of the span, given its first game and its number of games, on any thread or machine. For
            clusters and checkpoints, it must be something that `fingerprint` accepts, and its result must consist of
            plain data, arrays and the runner's own records.
        first: The number of the first game.
        count: The number of games.
        grain: The number of games in every block but the last is a multiple of this, unless the games are `slow`.
        saved: Returns a copy of a block's result for a checkpoint, without the parts that a resumed call does not need.
        join: Merges the results of two consecutive blocks, to keep checkpoints small. It may change the first.
        most_joined: The most games that `join` may merge into one block.
        prepare: Is called before each block on the machine that plays it. Its time does not count as play.
        slow: Whether a single game may take longer than a whole block should.
        cache: Where the blocks of this work are kept in memory, if anywhere.
    """

    play: Callable[[int, int], T]
    first: int
    count: int
    _: KW_ONLY
    grain: int = 1
    saved: Callable[[T], T] = deepcopy
    join: Callable[[T, T], T] | None = None
    most_joined: int = limits.GAMES
    prepare: Callable[[], object] = tuple
    slow: bool = False
    cache: BlockStore[T] | None = None


class Backend(Protocol):
    """Where batches of games (blocks) are played: on threads of this process, or on a cluster."""

    block_seconds: float  # how long one batch of games should take to play

    @property
    def workers(self) -> int:
        """The number of batches of games that can be played at once."""

    def submit(self, span: Span[T], first: int, count: int) -> Callable[[], tuple[T, float]]:
        """Start playing a batch of games. Returns a function that waits for its result and the seconds it took."""

    def close(self) -> None:
        """Drop the batches of games that have not begun, and release the workers."""
