"""Playing games with their events logged, and collecting a record of each attempt at an action in them."""

import zlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.runner import Runner, Tally, Variant

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_MOST_ATTEMPTS = 600_000  # no further games are read once they have this many attempts, which bounds the memory
_FIRST_GAMES = 50  # the number of games played first, to estimate how many attempts at actions a game has


def logged_attempts(runner: Runner, variant: Variant, games: int) -> tuple[NDArray[Any], int]:
    """Play up to this many games, and return an `ATTEMPT` record for each attempt in them, and the number of games.

    The attempts of one game are consecutive. The order of the games does not depend on how they were played.
    """
    from sim7c.engine.attempts import ATTEMPT

    tally = logged_games(runner, variant, games)
    packed = b"".join(zlib.decompress(game) * count for game, count in sorted(tally.observed.items()))
    return np.frombuffer(packed, ATTEMPT), tally.games


def logged_games(runner: Runner, variant: Variant, games: int) -> Tally:
    """Play up to this many games, and return a tally that holds each game's compressed `ATTEMPT` records."""
    logged = replace(variant, log_reader=_packed_attempts)
    (tally,) = runner.play([logged], min(games, _FIRST_GAMES))
    runner.play([logged], min(games, _MOST_ATTEMPTS * tally.games // max(tally.total("actions"), 1)))
    return tally


def _packed_attempts(cell: "Cell", log: NDArray[Any]) -> list[bytes]:
    """Return a list that holds the compressed `ATTEMPT` records of one game, or is empty if the game had no action."""
    from sim7c.engine.attempts import attempts_in

    attempts = attempts_in(cell, log)
    return [zlib.compress(attempts.tobytes(), 1)] if len(attempts) else []
