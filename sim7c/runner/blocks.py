"""The units of work that a pool plays: a *span* of consecutive games, and the short *blocks* that it is cut into."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sim7c.runner.tally import Tally


@dataclass
class PlayedBlock:
    """The results of some consecutive games.

    Attributes:
        first: The number of the first game.
        tally: The counts of the games.
        rows: The engine's row for each game, if a saved run or the cache needs them.
        statistics: The engine's sums over these games, if the cache needs them.
    """

    first: int
    tally: Tally
    rows: NDArray[Any] | None = None
    statistics: dict[str, NDArray[Any]] | None = None

    @property
    def end(self) -> int:
        """The number of the game that follows the last of these games."""
        return self.first + self.tally.games

    def extend(self, later: "PlayedBlock", *, with_rows: bool) -> None:
        """Add the counts of the games that directly follow these, and if `with_rows` each game's own row too."""
        self.tally.add(later.tally)
        if with_rows and later.rows is not None:
            self.rows = later.rows if self.rows is None else np.concatenate([self.rows, later.rows])


class BlockStore(Protocol):
    """A store for the results of runs of consecutive games (blocks), so that they need not be played again."""

    def earliest(self, first: int, end: int) -> PlayedBlock | None:
        """Return the earliest stored batch of games that lies within games `first` to `end - 1`, if there is one."""

    def keep(self, block: PlayedBlock) -> None:
        """Store the results of a batch of games that has just been played."""


@dataclass(frozen=True)
class Span:
    """The work of playing games `first` to `first + count - 1`.

    Attributes:
        play: Plays any part of the span, given its first game and its number of games, on any thread or machine. For
            clusters and checkpoints, it must be something that `fingerprint` accepts.
        first: The number of the first game.
        count: The number of games.
        grain: The number of games in every block but the last is a multiple of this, unless the games are `slow`.
        with_rows: Whether the caller needs each game's own row, so that a checkpoint must keep those too.
        prepare: Is called before each block on the machine that plays it. Its time does not count as play.
        slow: Whether a single game may take longer than a whole block should.
        cache: Where the blocks of this work are kept in memory, if anywhere.
    """

    play: Callable[[int, int], PlayedBlock]
    first: int
    count: int
    _: KW_ONLY
    grain: int = 1
    with_rows: bool = False
    prepare: Callable[[], object] = tuple
    slow: bool = False
    cache: BlockStore | None = None
