"""The games that this process has played lately, so that a later question about the same content does not replay them.

The cache holds the engine's raw results. A tally that is counted from them equals one counted from fresh games, so the
cache never changes an answer.
"""

import threading
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cachetools import LRUCache

from sim7c.runner.blocks import PlayedBlock
from sim7c.runner.tally import Keep, Tally

if TYPE_CHECKING:
    from sim7c.engine.games import Block

CACHED_GAMES = 1 << 17  # the cache keeps about this many games of each version of the game, starting with its first
_MOST_BYTES = 100_000_000

# For each version of the game and each seed: the bytes held, and each batch of results under the number of its first
# game.
_games = LRUCache[Hashable, tuple[int, dict[int, "Block"]]](_MOST_BYTES, getsizeof=lambda entry: entry[0])
_lock = threading.Lock()


@dataclass(frozen=True)
class CachedGames:
    """The in-memory cache of the games that one version of the game (a variant) has played on one seed.

    Attributes:
        key: All that decides the games.
        first_game: The number of the variant's first game.
        keep_in_tally: Which optional statistics to compute from cached games, or None if the cached results are not
            enough for them.
    """

    key: Hashable
    first_game: int
    keep_in_tally: Keep | None

    def earliest(self, first: int, end: int) -> PlayedBlock | None:
        """Return the earliest cached games within `first` to `end - 1`, if there are any.

        The engine's statistics are sums over a whole block, so a caller that needs them cannot use part of a block.
        """
        if self.keep_in_tally is None:
            return None
        with _lock:
            _, blocks = _games.get(self.key, (0, {}))
        for start, block in sorted(blocks.items()):
            rows, from_game = block.rows[max(first - start, 0) : max(end - start, 0)], max(first, start)
            if len(rows) and (len(rows) == len(block.rows) or Keep.DETAILS not in self.keep_in_tally):
                tally = Tally.of(block._replace(rows=rows), from_game, self.keep_in_tally)
                return PlayedBlock(from_game, tally, rows)
        return None

    def keep(self, block: PlayedBlock) -> None:
        """Cache a batch of games that has just been played, unless its game numbers are too high to be kept."""
        from sim7c.engine.games import Block

        rows, statistics = block.rows, block.statistics
        if rows is None or statistics is None or block.first >= self.first_game + CACHED_GAMES:
            return
        with _lock, suppress(ValueError):  # the library refuses an entry that is larger than the whole cache
            size, blocks = _games.get(self.key, (0, {}))
            if block.first not in blocks or len(blocks[block.first].rows) < len(rows):
                size += rows.nbytes + sum(sums.nbytes for sums in statistics.values())
                _games[self.key] = size, blocks | {block.first: Block(rows, statistics)}


def forget_games() -> None:
    """Empty the cache, as a benchmark must before it times a first question."""
    with _lock:
        _games.clear()
