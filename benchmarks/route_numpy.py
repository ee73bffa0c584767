"""A route in NumPy, with one array element for each game. It plays one life with the `chain` reading.

The layout is that of the lanes: a row of bytes for each face, holding the deck's cards up to that face.
"""

import numpy as np
from numpy.typing import NDArray

from sim7c.lanes.routes import Trip

Counts = NDArray[np.int8]

_BLOCK = 16_384  # games whose rows fit in the second-level cache


def survivors(trip: Trip, games: int) -> int:
    """How many games are not lost."""
    random = np.random.Generator(np.random.SFC64(1))
    return sum(_block(trip, min(_BLOCK, games - first), random) for first in range(0, games, _BLOCK))


def _block(trip: Trip, games: int, random: np.random.Generator) -> int:
    faces = sorted(trip.deck, key=lambda face: not face.curse)
    in_play = np.cumsum([trip.deck[face] for face in faces]).astype(np.int8)[:, None]
    signs = np.array(
        [(f.stars, f.sevens, f.left > f.right, f.right > f.left, f.left and f.right) for f in faces], np.float32
    )
    weights = -np.diff(signs, axis=0, append=np.zeros_like(signs[:1])).T
    deck, alive = np.repeat(in_play, games, axis=1), np.ones(games, bool)

    def without(rows: Counts, counts: Counts) -> Counts:
        rows = rows.copy()
        for card in range(counts.max()):
            places = (random.random(games, np.float32) * rows[-1]).astype(np.int8)
            rows -= (rows > (places | (counts <= card) * np.int8(127))).view(np.int8)
        return rows

    def draw(counts: Counts) -> Counts:
        before = deck.copy()
        deck[:] = without(before, counts)
        revealed, beyond = before - deck, np.maximum(counts - before[-1], 0)
        if beyond.any():
            pile = in_play - before
            from_pile = pile - without(pile, beyond)
            alive[:] &= from_pile[0] == 0
            revealed += from_pile
        return revealed

    for action in trip.actions:
        revealed, succeeded = draw(alive * np.int8(action.draw)), alive
        if action.need:
            stars, sevens, left, right, both = weights @ revealed
            pairs = np.minimum(left, right) + both - ((both > 0) & (left + right == 0))
            succeeded = alive & (stars + pairs + sevens * action.sevens >= action.need)
            if action.penalty:
                draw((alive & ~succeeded) * np.int8(action.penalty))
        if action.recover:
            deck[:] = in_play - without(in_play - deck, succeeded * np.int8(action.recover))
    return int(alive.sum())
