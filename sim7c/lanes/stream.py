"""Random places in a deck, for every lane at once.

Each batch of games has its own SFC64 generators (Chris Doty-Humphrey's, as in NumPy), seeded from the key and the
batch's number. Their counter makes every cycle at least 2^64 words long.

A place among n cards is n times a random fraction of 32 bits. The first 16 bits are the lane's own. The last 16, which
change about one place in 3,000, are fresh for each card but common to the lanes. That halves the work, and leaves each
game as free of bias as with 32 bits of its own; 16 bits alone would favour some cards by one part in 1,500.
"""

import numpy as np

from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import inlined
from sim7c.compiler.vectors import WORDS, Rows, Vector, cast, fill, load, new_rows, store, view

_A, _B, _C, _COMMON = range(4)  # rows
_COUNTER, _KEY = range(2)  # in the last row
_SEEDS = 3 * WORDS + 1
_WARM_UP = 6  # cards' worth of words thrown away: the seeds have 63 bits, so the first words are not uniform


def new_stream() -> Rows:
    """Allocate the state of the generators."""
    return new_rows(4, np.int64)


@inlined
def seed_stream(stream: Rows, bits: Rows, key: int, batch: int) -> None:
    """Start the generators of this batch. No other batch of the key gets any of their seeds. `bits` is scratch."""
    for row in range(_COMMON):
        for generator in range(WORDS):
            stream[row, generator] = mix(key, batch * _SEEDS + row * WORDS + generator)
    stream[_COMMON, _KEY] = mix(key, (batch + 1) * _SEEDS - 1)
    stream[_COMMON, _COUNTER] = 0
    make_bits(stream, bits, _WARM_UP)


@inlined
def make_bits(stream: Rows, bits: Rows, cards: int) -> int:
    """Fill two rows of `bits` for each card. Returns the key of the bits that are common to the lanes."""
    a, b, c = view(load(stream, _A), np.uint64), view(load(stream, _B), np.uint64), view(load(stream, _C), np.uint64)
    counter = int(stream[_COMMON, _COUNTER])
    for row in range(2 * cards):
        words = a + b + (counter + row)
        a, b, c = b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + words
        store(bits, row, view(words, np.int8))
    store(stream, _A, view(a, np.int64))
    store(stream, _B, view(b, np.int64))
    store(stream, _C, view(c, np.int64))
    stream[_COMMON, _COUNTER] = counter + 2 * cards
    return mix(int(stream[_COMMON, _KEY]), counter)


@inlined
def random_places(bits: Rows, common_key: int, card: int, among: Vector) -> Vector:
    """Return a random position below `among` in each lane.

    Even and odd lanes are multiplied apart, which avoids shuffling the vector.
    """
    word = fill(mix(common_key, card), np.uint64)  # its top bit is 0
    sizes, last_bits = view(among, np.uint16), view(word ^ (word << 32), np.uint16)
    even = _scaled(view(load(bits, 2 * card), np.uint16), last_bits, sizes & 0xFF)
    odd = _scaled(view(load(bits, 2 * card + 1), np.uint16), last_bits, sizes >> 8)
    return view(even | (odd << 8), np.int8)


@inlined
def _scaled(first_bits: Vector, last_bits: Vector, sizes: Vector) -> Vector:
    """Return the whole part of `sizes` times the random fraction, by long multiplication."""
    wide = cast(sizes, np.uint32)
    whole, part = cast((cast(first_bits, np.uint32) * wide) >> 16, np.uint16), first_bits * sizes
    carry = (part & ~(part + cast((wide * cast(last_bits, np.uint32)) >> 16, np.uint16))) >> 15
    return whole + carry
